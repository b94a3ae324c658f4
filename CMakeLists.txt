cmake_minimum_required(VERSION 4.4)
project(wick VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Z80 and 68000 assembler, linker and cycle-exact test bench")

option(WICK_TESTS "Build the tests" ON)
option(WICK_WERROR "Treat compiler warnings as errors" OFF)
option(WICK_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(WICK_FUZZ "Build the fuzzers instead of the tests; needs Clang" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(support)
add_subdirectory(linker)
add_subdirectory(assembler)
add_subdirectory(bench)
add_subdirectory(editor)
add_subdirectory(tests/fuzz)
if(WICK_FUZZ)
  return()
endif()
add_subdirectory(cli)

if(WICK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
add_subdirectory(samples)
