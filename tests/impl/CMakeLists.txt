pinproof_add_test(impl_test SOURCES file_store_test.cpp native_test.cpp pool_test.cpp tree_test.cpp)
