find_package(pegtl 3 REQUIRED)

add_library(pinproof_litmus STATIC
  arithmetic.cpp
  builtins.cpp
  bytecode.cpp
  compile_calls.cpp
  compile_expressions.cpp
  compile_statements.cpp
  condition.cpp
  did_you_mean.cpp
  interpreter.cpp
  lexer.cpp
  litmus.cpp
  liveness.cpp
  machine.cpp
  observer.cpp
  parse_expressions.cpp
  parse_statements.cpp
  parse_top_level.cpp
  parse_types.cpp
  preamble.cpp
  prelude.cpp
  preprocessor.cpp
  shared_memory.cpp
  thread_state.cpp
  token_reader.cpp
  types.cpp)
target_link_libraries(pinproof_litmus PRIVATE absl::flat_hash_map fmt::fmt taocpp::pegtl)
