# Compiles the Lua in WICK_LUA_SOURCE as C++, with the C linkage that lua.hpp declares.

file(GLOB lua_files ${WICK_LUA_SOURCE}/l*.c)
list(FILTER lua_files EXCLUDE REGEX "/(lua|luac|ltests)\\.c$")
if(NOT lua_files)
  message(FATAL_ERROR "WICK_LUA_SOURCE is '${WICK_LUA_SOURCE}', which has none of Lua's C files")
endif()

add_library(wick_lua STATIC)
add_library(Lua::Lua ALIAS wick_lua)
foreach(file IN LISTS lua_files)
  cmake_path(GET file STEM name)
  file(CONFIGURE OUTPUT lua/${name}.cpp CONTENT "extern \"C\" {\n#include \"${name}.c\"\n}\n")
  target_sources(wick_lua PRIVATE ${PROJECT_BINARY_DIR}/lua/${name}.cpp)
endforeach()
set_target_properties(wick_lua PROPERTIES UNITY_BUILD OFF COMPILE_OPTIONS "-w;-ffp-contract=off")
target_compile_definitions(wick_lua PRIVATE LUA_COMPAT_5_3 LUA_USE_POSIX)
target_include_directories(wick_lua SYSTEM PUBLIC ${WICK_LUA_SOURCE})
