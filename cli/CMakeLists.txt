file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/player_entry\\.cpp$")
add_library(wick_cli OBJECT ${sources})
target_compile_definitions(wick_cli PRIVATE WICK_VERSION="${PROJECT_VERSION}")
target_link_libraries(wick_cli PUBLIC wick_editor PRIVATE CLI11::CLI11)

add_executable(wick player_entry.cpp)
set_target_properties(wick PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(wick PRIVATE wick_cli)
include(Player.cmake)

# Loading shared libraries would take as long as assembling a small source.
include(CheckLinkerFlag)
check_linker_flag(CXX -static WICK_STATIC)
if(WICK_STATIC AND LINUX AND NOT WICK_SANITIZE)
  # A static program cannot load Lua's C modules, so Lua's dlopen call is redirected to a stub that always fails.
  target_link_options(wick PRIVATE -static LINKER:--wrap=dlopen LINKER:--gc-sections)
  # A libstdc++ that was built for glibc before 2.34 has only weak references to these, which would resolve to null.
  foreach(function IN ITEMS cond_broadcast cond_destroy cond_signal cond_wait create detach join once)
    target_link_options(wick PRIVATE LINKER:--undefined=pthread_${function})
  endforeach()
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC's static start-up code scans all unwind tables, and the first exception sorts them. The linker's index replaces
    # both. The two calls are weak references, so wrapping them without a definition removes them.
    target_link_options(wick PRIVATE LINKER:--eh-frame-hdr LINKER:--wrap=__register_frame_info
                        LINKER:--wrap=__deregister_frame_info)
  endif()
endif()

# The files that `wick new` writes are compiled in as string literals.
file(GLOB templates CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${templates})
set(literals "")
foreach(template IN LISTS templates)
  cmake_path(GET template FILENAME name)
  file(READ ${template} text)
  string(APPEND literals "{\"${name}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT templates.inc CONTENT "@literals@" @ONLY)
target_include_directories(wick_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(WIN32)
  return()
endif()
add_custom_command(TARGET wick POST_BUILD
                   COMMAND wick --man > wick.1
                   COMMAND wick --schema > wick.schema.json
                   COMMAND wick --completion bash > wick.bash
                   COMMAND wick --completion zsh > wick.zsh
                   COMMAND wick --completion fish > wick.fish
                   BYPRODUCTS wick.1 wick.bash wick.zsh wick.fish wick.schema.json VERBATIM)
