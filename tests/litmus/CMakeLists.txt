option(PINPROOF_BUILD_FUZZER "Build the litmus language's libFuzzer target; needs Clang" OFF)

if(PINPROOF_BUILD_TESTS)
  pinproof_add_test(litmus_language_test
    SOURCES harness.cpp input_test.cpp language_test.cpp script_test.cpp
    LIBRARIES pinproof_litmus fmt::fmt)
endif()

if(PINPROOF_BUILD_FUZZER)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(pinproof_litmus PUBLIC ${sanitizers} -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
  target_link_options(pinproof_litmus PUBLIC ${sanitizers})
  add_executable(litmus_fuzzer fuzz.cpp harness.cpp)
  target_link_libraries(litmus_fuzzer PRIVATE pinproof_litmus fmt::fmt -fsanitize=fuzzer)
endif()
