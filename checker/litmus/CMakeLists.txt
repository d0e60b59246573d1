find_package(pegtl 3 REQUIRED)

set(reading_sources
  builtins.cpp
  compile_calls.cpp
  compile_expressions.cpp
  compile_statements.cpp
  condition.cpp
  did_you_mean.cpp
  lexer.cpp
  litmus.cpp
  observer.cpp
  parse_expressions.cpp
  parse_statements.cpp
  parse_top_level.cpp
  parse_types.cpp
  preamble.cpp
  prelude.cpp
  preprocessor.cpp
  shared_memory.cpp
  token_reader.cpp
  types.cpp)
set(running_sources
  arithmetic.cpp
  bytecode.cpp
  interpreter.cpp
  liveness.cpp
  machine.cpp
  thread_state.cpp)

add_library(pinproof_litmus STATIC ${reading_sources} ${running_sources})
target_link_libraries(pinproof_litmus PRIVATE absl::flat_hash_map fmt::fmt taocpp::pegtl)
# A file is read once, so a shorter build is worth more than a faster reader.
set_source_files_properties(${reading_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
