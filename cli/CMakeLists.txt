find_package(Boost REQUIRED COMPONENTS program_options)
find_package(pugixml REQUIRED)

add_library(pinproof_subject STATIC subject.cpp)
target_link_libraries(pinproof_subject PUBLIC pinproof_binding)

# All that the helper programs share with the command.
add_library(
  pinproof_cli STATIC
  agreement.cpp
  check_file.cpp
  command_line.cpp
  inbox.cpp
  inputs.cpp
  process.cpp
  progress_line.cpp
  relacy_run.cpp
  result.cpp
  text_format.cpp
  workers.cpp)
target_link_libraries(pinproof_cli PUBLIC pinproof_subject Boost::program_options nlohmann_json::nlohmann_json)

add_executable(pinproof delegate.cpp graph_file.cpp junit_format.cpp main.cpp options.cpp)
target_link_libraries(pinproof PRIVATE pinproof_cli pugixml::pugixml)
target_compile_definitions(pinproof PRIVATE PINPROOF_VERSION="${PROJECT_VERSION}")
# Little here is hot, and optimising the JSON library takes long. Not -O0: the linker would take the command's slow
# copies of library templates for the explorer too.
target_compile_options(pinproof_cli PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(pinproof PRIVATE $<$<CONFIG:Release>:-O1>)
add_dependencies(pinproof pinproof-relacy)

# The built-in suite is read where it lies, so an edit to a scenario needs no rebuild.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pinproof)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/litmus ${PROJECT_BINARY_DIR}/share/pinproof/litmus SYMBOLIC)
