find_package(Catch2 REQUIRED)
include(Catch)

# The tests' own code does little, and optimising Catch2's macros takes longer than it saves.
add_compile_options(-Og)

file(GLOB harness_sources CONFIGURE_DEPENDS harness/*.cpp)
add_library(wick_harness STATIC ${harness_sources})
target_link_libraries(wick_harness PUBLIC wick_support Catch2::Catch2 nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(wick_harness PUBLIC WICK_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
target_compile_definitions(wick_harness PUBLIC $<$<BOOL:${WICK_SANITIZE}>:WICK_SANITIZED_BUILD>)
if(Catch2_VERSION_MAJOR GREATER_EQUAL 3 AND LINUX)
  # A shared Catch2 may need a newer libstdc++ than the compiler's, and finds it by its own run path.
  target_link_options(wick_harness INTERFACE LINKER:--allow-shlib-undefined)
endif()
set_source_files_properties(harness/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -fno-sanitize=all)
set(program_directory ${PROJECT_BINARY_DIR})
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES qemu)
  set(program_directory ${CMAKE_CURRENT_BINARY_DIR}/bin)
  # -0 passes the name of a link to the script on to wick, which acts as the assembler of that name. A copy of the script
  # runs a copy of wick, which looks for wick-play in its own directory.
  file(GENERATE OUTPUT ${program_directory}/wick CONTENT "#!/bin/sh
executable='$<TARGET_FILE:wick>'
[ \"$0\" -ef '${program_directory}/wick' ] || { cp \"$executable\" \"$0.arm64\" && executable=$0.arm64; }
exec ${CMAKE_CROSSCOMPILING_EMULATOR} -0 \"$0\" \"$executable\" \"$@\"
"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
endif()
set_source_files_properties(harness/directories.cpp PROPERTIES COMPILE_DEFINITIONS
  "WICK_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";WICK_BINARY_DIR=\"${PROJECT_BINARY_DIR}\";WICK_PROGRAM_DIR=\"${program_directory}\"")

# Each directory that contains a *_test.cpp becomes one program: tests/bench/st is test_bench_st.
file(GLOB_RECURSE test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM test_files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE directories)
list(REMOVE_DUPLICATES directories)
foreach(directory IN LISTS directories)
  string(REPLACE "/" "_" name "test_${directory}")
  string(REGEX MATCH "^[a-z]+" layer ${directory})
  if(layer MATCHES "^(architecture|cases|diagnostics)$")
    set(layer support)
  elseif(NOT layer MATCHES "^(support|linker|assembler|editor)$")
    set(layer bench)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE wick_harness wick_${layer})
  # Instrumenting Catch2's macros more than doubles the compile time. The CPU tests instantiate the cores themselves.
  if(WICK_SANITIZE AND NOT directory MATCHES "^bench/cpu")
    target_compile_options(${name} PRIVATE -fno-sanitize=all)
  endif()
  catch_discover_tests(${name} TEST_PREFIX "${directory}/" PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED:" TIMEOUT 600)
endforeach()

if(NOT CMAKE_CROSSCOMPILING)
  # The system's Python has the packaged PyYAML.
  find_program(WICK_PYTHON python3 HINTS /usr/bin)
  add_test(NAME "packages/the packages, the action and the workflows" WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -E env WICK_BUILD=${PROJECT_BINARY_DIR} ${WICK_PYTHON} -B -m unittest packages.test_packages)
endif()
