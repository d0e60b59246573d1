find_package(pugixml REQUIRED)

pinproof_add_test(
  cli_test
  SOURCES command.cpp command_line_test.cpp docs_test.cpp suite_test.cpp verdict_test.cpp
  LIBRARIES pinproof_scenario absl::strings nlohmann_json::nlohmann_json pugixml::pugixml)
add_dependencies(cli_test pinproof)

# Every scenario file is a test, and a new file becomes one at the next build.
file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/litmus/*.litmus)
list(JOIN scenarios "|" scenarios)
target_compile_definitions(cli_test PRIVATE PINPROOF_SCENARIOS="${scenarios}")
