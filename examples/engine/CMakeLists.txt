cmake_minimum_required(VERSION 3.25)
project(engine LANGUAGES CXX)

set(PINPROOF_GIT_URL "" CACHE STRING "Fetch pinproof from this repository, instead of using an installed one")
if(PINPROOF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(pinproof GIT_REPOSITORY ${PINPROOF_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(pinproof)
else()
  find_package(pinproof REQUIRED COMPONENTS impl)
endif()

add_executable(engine engine.cpp)
target_link_libraries(engine PRIVATE pinproof::impl)
