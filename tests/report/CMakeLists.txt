if(NOT TARGET pinproof-report)
  return()
endif()
pinproof_add_test(
  report_test
  SOURCES ${PROJECT_SOURCE_DIR}/tests/cli/command.cpp browser_test.cpp report_test.cpp
  LIBRARIES fmt::fmt nlohmann_json::nlohmann_json)
add_dependencies(report_test pinproof-report)
