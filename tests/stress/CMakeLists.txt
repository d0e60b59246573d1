if(NOT TARGET pinproof-stress)
  return()
endif()

pinproof_add_test(
  stress_test
  SOURCES ../cli/command.cpp command_test.cpp scenario_test.cpp workload_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json)
add_dependencies(stress_test pinproof pinproof-stress)
