pinproof_add_test(
  compare_test
  SOURCES compare_test.cpp
  LIBRARIES pinproof_test_command)
add_dependencies(compare_test pinproof pinproof-compare)
