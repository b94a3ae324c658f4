# The system's libraries. Archives are preferred to shared objects, because loading those would take longer than
# assembling a small source does, and so that the tarball runs anywhere.

find_package(Boost 1.74 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(GIF 5 REQUIRED)

set(WICK_LUA_SOURCE "" CACHE PATH "The directory of Lua 5.4's C files, on a system that has no C++ build of Lua")
# The C++ build of Lua raises errors as exceptions, so destructors run when a script fails.
if(WICK_LUA_SOURCE)
  include(${CMAKE_CURRENT_LIST_DIR}/Lua.cmake)
else()
  find_path(LUA_INCLUDE_DIR lua.hpp PATH_SUFFIXES lua5.4 REQUIRED)
  find_library(LUA_LIBRARY NAMES lua5.4-c++ lua++-5.4 lua++ REQUIRED)
  add_library(Lua::Lua INTERFACE IMPORTED)
  target_include_directories(Lua::Lua INTERFACE ${LUA_INCLUDE_DIR})
  target_link_libraries(Lua::Lua INTERFACE ${LUA_LIBRARY} ${CMAKE_DL_LIBS})
endif()

option(WICK_ELFUTILS "Read linked ELF files, with elfutils" ${LINUX})
if(WICK_ELFUTILS)
  find_path(DW_INCLUDE_DIR elfutils/libdw.h REQUIRED)
  find_library(DW_LIBRARY dw REQUIRED)
  find_library(ELF_LIBRARY elf REQUIRED)
  # Some distributions build libelf with support for sections that Zstandard compresses. Another directory could
  # have only a shared object, as that of conda's CMake does, which a static link rejects.
  cmake_path(GET ELF_LIBRARY PARENT_PATH elf_directory)
  find_library(ZSTD_LIBRARY zstd PATHS ${elf_directory} NO_DEFAULT_PATH)
  add_library(Elfutils::Dw INTERFACE IMPORTED)
  target_include_directories(Elfutils::Dw INTERFACE ${DW_INCLUDE_DIR})
  target_link_libraries(Elfutils::Dw INTERFACE ${DW_LIBRARY} ${ELF_LIBRARY} ZLIB::ZLIB $<$<BOOL:${ZSTD_LIBRARY}>:${ZSTD_LIBRARY}>)
endif()

find_path(SPEEXDSP_INCLUDE_DIR speex/speex_resampler.h REQUIRED)
find_library(SPEEXDSP_LIBRARY speexdsp REQUIRED)
add_library(Speex::Dsp INTERFACE IMPORTED)
target_include_directories(Speex::Dsp INTERFACE ${SPEEXDSP_INCLUDE_DIR})
target_link_libraries(Speex::Dsp INTERFACE ${SPEEXDSP_LIBRARY})

add_library(Toml::Toml INTERFACE IMPORTED)
target_include_directories(Toml::Toml INTERFACE ${TOMLPLUSPLUS_INCLUDE_DIR})

# Distributions ship fmt as a shared object only; support/fmt_library.cpp compiles it from its headers.
add_library(Fmt::Headers INTERFACE IMPORTED)
target_include_directories(Fmt::Headers INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
