if(NOT TARGET pinproof-report)
  return()
endif()
pinproof_add_test(
  report_test
  SOURCES browser_test.cpp report_test.cpp
  LIBRARIES pinproof_test_command fmt::fmt)
add_dependencies(report_test pinproof-report)
