pinproof_add_test(impl_scans_test SOURCES scans_test.cpp)
