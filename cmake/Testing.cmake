find_package(GTest REQUIRED)
include(GoogleTest)

# pinproof_add_test(NAME SOURCES file... LIBRARIES target...) adds a GoogleTest program to CTest.
function(pinproof_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE PINPROOF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             PINPROOF_BINARY_DIR="${PROJECT_BINARY_DIR}")
  # Test bodies are slow to optimise and gain nothing from it.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()
