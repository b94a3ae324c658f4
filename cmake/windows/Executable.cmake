# Completes the target `wick` for Windows, where it is one static executable that includes the player.

add_library(wick_resources OBJECT ${CMAKE_CURRENT_LIST_DIR}/wick.rc)
set_property(TARGET wick_resources PROPERTY COMPILE_OPTIONS)
target_link_libraries(wick PRIVATE wick_resources)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/wick.rc PROPERTIES
                            OBJECT_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/wick.manifest)
target_sources(wick PRIVATE ${PROJECT_SOURCE_DIR}/editor/player/sdl/window.cpp)
target_compile_definitions(wick PRIVATE WICK_HAS_SDL)
target_link_libraries(wick PRIVATE SDL2::SDL2)
# The limits on nesting assume the 8 MiB that Linux gives each thread's stack.
target_link_options(wick PRIVATE -static -s LINKER:--stack,8388608 LINKER:--no-insert-timestamp)

# Parsing these headers would take about a third of an unoptimised build's time.
file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(wick_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_precompile_headers(wick_common_headers PRIVATE <algorithm> <chrono> <cmath> <deque> <filesystem> <functional> <map>
                          <memory> <optional> <ranges> <set> <span> <unordered_map> <unordered_set> <variant> <vector>)
foreach(target wick_support wick_linker wick_assembler wick_bench wick_editor wick_cli)
  target_precompile_headers(${target} REUSE_FROM wick_common_headers)
  get_target_property(files ${target} SOURCES)
  foreach(file IN LISTS files)
    # A precompiled header is valid only with the options that it was compiled with.
    get_source_file_property(options ${file} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(options)
      set_source_files_properties(${file} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endforeach()
