# Compiler options for wick's own code.

set(minimum_version_GNU 16)
if(WIN32)
  set(minimum_version_GNU 15.2)  # the latest MinGW-w64 compiler in conda-forge
endif()
set(minimum_version_Clang 22)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${minimum_version_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "wick needs GCC ${minimum_version_GNU} or Clang ${minimum_version_Clang}, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}. Run `make clean`, and name a newer compiler in CXX.")
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Parsing the standard headers dominates a small file's compile time, so each directory is compiled as one unit.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each directory as one unit")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Sign conversions are off as in GCC, so that Clang reads -Wconversion the same way. Without contraction, real
# arithmetic in sources gives the same bytes on every host.
add_compile_options(-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers -ffp-contract=off)
if(WIN32)
  # An unoptimised unit has more sections than plain COFF allows. The second macro declares gmtime_r.
  add_compile_options(-Wa,-mbig-obj)
  add_compile_definitions(_WIN32_WINNT=0x0A00 _POSIX_THREAD_SAFE_FUNCTIONS)
endif()
# With fewer garbage collections, GCC parses a quarter faster.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
if(WICK_WERROR)
  add_compile_options(-Werror)
endif()
if(WICK_FUZZ)
  set(WICK_SANITIZE ON)
  add_compile_options(-fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -gline-tables-only)
endif()
if(WICK_SANITIZE)
  add_compile_options(-Og -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # With use-after-return detection, each thrown exception scans a shadow stack and takes milliseconds.
  add_compile_options($<IF:$<CXX_COMPILER_ID:GNU>,--param=asan-use-after-return=0,-fsanitize-address-use-after-return=never>)
  add_link_options(-fsanitize=address,undefined)
  if(NOT WICK_FUZZ)
    # These checks are on every pointer use, and take much of the compile time. ASan finds the invalid accesses too.
    add_compile_options(-fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
  endif()
endif()

# Adds a static library of every source file under the current directory, except those whose paths match EXCLUDE.
function(wick_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCLUDE})
  endif()
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    if(WICK_LARGE_UNITS)
      set(directory ${CMAKE_CURRENT_SOURCE_DIR})
      set(siblings ${sources})
      set(max_unit_file_count 80)
    else()
      cmake_path(GET source PARENT_PATH directory)
      file(GLOB siblings ${directory}/*.cpp)
      set(max_unit_file_count 24)
    endif()
    # Many files are split into units of equal file counts, which bounds the rebuild time and the compiler's memory.
    list(LENGTH siblings file_count)
    list(FIND siblings ${source} file_index)
    math(EXPR unit_index "${file_index} * ((${file_count} - 1) / ${max_unit_file_count} + 1) / ${file_count}")
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE "/" "_" group ${directory}_${unit_index})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
