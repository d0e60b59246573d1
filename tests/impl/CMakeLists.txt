pinproof_add_test(impl_test SOURCES native_test.cpp)
