if(NOT TARGET pinproof-stress)
  return()
endif()

pinproof_add_test(
  stress_test
  SOURCES command_test.cpp scenario_test.cpp workload_test.cpp
  LIBRARIES pinproof_test_command)
add_dependencies(stress_test pinproof pinproof-stress)
