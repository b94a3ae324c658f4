# The targets of cmake/Dependencies.cmake for a cross build. They are made from the same Debian packages, so that both
# builds write the same bytes. Only the files that wick needs are compiled.

enable_language(C RC)
find_package(Threads REQUIRED)
set(sources ${PROJECT_BINARY_DIR}/sources)
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})

# The host's header-only libraries are linked into a directory of their own, away from its C library's headers.
foreach(name ar.h boost CLI fmt nlohmann toml++ xxhash.h)
  find_file(WICK_HOST_HEADER_${name} ${name} PATHS /usr/include /usr/local/include NO_DEFAULT_PATH REQUIRED)
  file(CREATE_LINK ${WICK_HOST_HEADER_${name}} ${headers}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers})
set(XXHASH_INCLUDE_DIR ${headers})
foreach(target Boost::headers CLI11::CLI11 Fmt::Headers nlohmann_json::nlohmann_json Toml::Toml)
  add_library(${target} INTERFACE IMPORTED)
endforeach()

# Adds the static library `alias` from the files of sources/`package` that match the patterns in FILES, but not the
# regular expression EXCLUDE. INCLUDES are its public include directories, relative to the package.
function(wick_add_fetched_library alias package)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" EXCLUDE "FILES;INCLUDES;DEFINES;LIBRARIES")
  list(TRANSFORM arg_FILES APPEND .c)
  list(TRANSFORM arg_FILES PREPEND ${sources}/${package}/)
  list(TRANSFORM arg_INCLUDES PREPEND ${sources}/${package}/)
  file(GLOB files ${arg_FILES})
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "/(${arg_EXCLUDE})\\.c$")
  endif()
  add_library(fetched_${package} STATIC ${files})
  add_library(${alias} ALIAS fetched_${package})
  # wick's warning options are replaced.
  set_target_properties(fetched_${package} PROPERTIES UNITY_BUILD OFF COMPILE_OPTIONS "-w;-ffp-contract=off" C_STANDARD 17)
  target_include_directories(fetched_${package} SYSTEM PUBLIC ${arg_INCLUDES})
  target_compile_definitions(fetched_${package} PRIVATE ${arg_DEFINES})
  target_link_libraries(fetched_${package} PUBLIC ${arg_LIBRARIES})
endfunction()

wick_add_fetched_library(ZLIB::ZLIB zlib FILES * EXCLUDE "gz[a-z]+|infback" INCLUDES .)

configure_file(${sources}/libpng1.6/scripts/pnglibconf.h.prebuilt ${headers}/pnglibconf.h COPYONLY)
wick_add_fetched_library(PNG::PNG libpng1.6 FILES png* EXCLUDE pngtest INCLUDES . LIBRARIES ZLIB::ZLIB)

wick_add_fetched_library(GIF::GIF giflib FILES egif_lib gif_err gif_hash gifalloc openbsd-reallocarray INCLUDES .)

# The vector code rounds differently, so it is enabled as in Debian's build.
wick_add_fetched_library(Speex::Dsp speexdsp FILES libspeexdsp/resample INCLUDES include
                         DEFINES FLOATING_POINT USE_SSE USE_SSE2 EXPORT=)

# The C++ build of Lua raises errors as exceptions, so destructors run when a script fails.
wick_add_fetched_library(Lua::Lua lua5.4 FILES src/l* EXCLUDE "luac?" INCLUDES src DEFINES LUA_COMPAT_5_3)
get_target_property(lua_files fetched_lua5.4 SOURCES)
set_source_files_properties(${lua_files} PROPERTIES LANGUAGE CXX)

# elfutils is written for glibc. Each header that MinGW lacks is replaced by elfutils_config.h.
foreach(name byteswap.h config.h endian.h error.h libintl.h sys/mman.h)
  file(CONFIGURE OUTPUT elfutils/${name} CONTENT "#include \"${CMAKE_CURRENT_LIST_DIR}/elfutils_config.h\"\n")
endforeach()
file(CONFIGURE OUTPUT ${headers}/features.h CONTENT "")
file(CONFIGURE OUTPUT ${headers}/elfutils/libdw.h CONTENT "#include <libdw.h>\n")
set(libdw_files abbrev_hash attr begin_elf child end error formstring formudata filesrc get_units getabbrev getsrcdirs getsrclines
    hasattr haschildren next_lines nextcu sig8_hash tag)
list(TRANSFORM libdw_files PREPEND libdw/dwarf_)
set(libelf_files begin compress compress_gnu end error getdata getident getscn getshdrnum getshdrstrndx kind memory nextscn
    rawdata readall strptr version)
list(TRANSFORM libelf_files PREPEND libelf/elf_)
wick_add_fetched_library(Elfutils::Dw elfutils INCLUDES libdw libelf DEFINES HAVE_CONFIG_H LIBRARIES ZLIB::ZLIB pthread
                         FILES ${libdw_files} libdw/libdw_alloc libdw/libdw_findcu libdw/libdw_form lib/next_prime
                               ${libelf_files} libelf/*_get[ces]hdr libelf/*_xlatetof libelf/gelf_fsize libelf/gelf_xlate)
target_sources(fetched_elfutils PRIVATE ${CMAKE_CURRENT_LIST_DIR}/elfutils_stubs.c)
target_compile_definitions(fetched_elfutils INTERFACE gid_t=unsigned uid_t=unsigned)
target_include_directories(fetched_elfutils PRIVATE ${PROJECT_BINARY_DIR}/elfutils ${sources}/elfutils/lib
                           ${sources}/elfutils/libebl ${sources}/elfutils/libdwelf)

set(sdl_directories . atomic audio audio/dummy audio/wasapi audio/winmm core/windows cpuinfo events file joystick
    joystick/windows loadso/windows render render/direct3d render/software stdlib thread thread/windows timer timer/windows
    video video/dummy video/windows)
list(TRANSFORM sdl_directories REPLACE .+ src/\\0/*)
wick_add_fetched_library(SDL2::SDL2 libsdl2 FILES ${sdl_directories} src/thread/generic/SDL_syscond INCLUDES include
                         EXCLUDE "SDL_(egl|vulkan_utils|windows(opengl|opengles|vulkan|_gaming_input)|rawinputjoystick)"
                         LIBRARIES imm32 setupapi version winmm)
target_compile_options(fetched_libsdl2 PRIVATE -include ${CMAKE_CURRENT_LIST_DIR}/sdl_config.h)
