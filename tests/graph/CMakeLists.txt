pinproof_add_test(
  graph_test
  SOURCES ../cli/command.cpp graph_test.cpp tutorial_test.cpp
  LIBRARIES absl::strings nlohmann_json::nlohmann_json)
add_dependencies(graph_test pinproof)
