cmake_minimum_required(VERSION 3.25)
project(seqlock LANGUAGES CXX)

find_package(pinproof 0.1 REQUIRED)
find_package(GTest REQUIRED)

add_executable(seqlock_test seqlock_test.cpp)
target_link_libraries(seqlock_test PRIVATE pinproof::check GTest::gtest_main)

enable_testing()
add_test(NAME seqlock COMMAND seqlock_test)
