pinproof_add_test(
  graph_test
  SOURCES graph_test.cpp tutorial_test.cpp
  LIBRARIES pinproof_test_command absl::strings)
add_dependencies(graph_test pinproof)
