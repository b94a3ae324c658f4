# A toolchain file for 64-bit Windows, with the compiler that scripts/fetch-windows-dependencies puts in the build directory.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)

set(WICK_MINGW_PREFIX ${CMAKE_BINARY_DIR}/toolchain/bin/x86_64-w64-mingw32- CACHE STRING "The start of the tools' paths")
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES WICK_MINGW_PREFIX)
set(CMAKE_C_COMPILER ${WICK_MINGW_PREFIX}gcc)
set(CMAKE_CXX_COMPILER ${WICK_MINGW_PREFIX}g++)
set(CMAKE_RC_COMPILER ${WICK_MINGW_PREFIX}windres)
