#!/bin/sh
# Usage: install_test.sh CMAKE BUILD_DIR EXAMPLE_DIR CXX
# Installs the build, then uses the command and the package as someone without the checkout would.
set -eu
cmake=$1 build=$2 example=$3 compiler=$4

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$cmake" --install "$build" --prefix "$scratch/first prefix" >/dev/null
# An installation can be moved.
prefix="$scratch/my tools"
mv "first prefix" "$prefix"

"$prefix/bin/pinproof" check pin --jobs 1

cp -R "$example" "my seqlock"
"$cmake" -S "my seqlock" -B "my build" -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler" \
  -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
"$cmake" --build "my build"
"my build/seqlock_test"

mkdir headers
cat >headers/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(headers LANGUAGES CXX)
set(CMAKE_DISABLE_FIND_PACKAGE_absl ON)
find_package(pinproof REQUIRED COMPONENTS impl)
add_library(headers OBJECT headers.cpp)
target_link_libraries(headers PRIVATE pinproof::impl)
END
(cd "$prefix/include" && printf '#include <%s>\n' pinproof/impl/*.hpp) >headers/headers.cpp
"$cmake" -S headers -B headers/build -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler"
"$cmake" --build headers/build
