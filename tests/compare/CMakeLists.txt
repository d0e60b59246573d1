pinproof_add_test(
  compare_test
  SOURCES ../cli/command.cpp compare_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(compare_test pinproof pinproof-compare)
