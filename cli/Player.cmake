# wick-play is wick with SDL2, which is a shared library. `wick play` runs it, so that wick itself stays static.
if(WIN32)
  return()  # There, wick.exe itself has a static SDL2.
endif()
option(WICK_PLAYER "Build wick-play if SDL2 is found" ON)
if(WICK_PLAYER)
  find_package(SDL2 CONFIG QUIET)
endif()
if(NOT WICK_PLAYER OR NOT TARGET SDL2::SDL2)
  message(STATUS "wick-play is not built, so `wick play` will not work; it needs SDL2 and WICK_PLAYER=ON")
  return()
endif()

add_executable(wick_play player_entry.cpp ${PROJECT_SOURCE_DIR}/editor/player/sdl/window.cpp)
set_target_properties(wick_play PROPERTIES OUTPUT_NAME wick-play RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(wick_play PRIVATE WICK_HAS_SDL)
target_link_libraries(wick_play PRIVATE wick_cli SDL2::SDL2)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT WICK_SANITIZE)
  # The system's libstdc++ may be older than the compiler's.
  target_link_options(wick_play PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
endif()
# Building wick also builds the player, so that the two never assemble differently.
add_dependencies(wick wick_play)
