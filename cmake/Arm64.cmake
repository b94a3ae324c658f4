# A toolchain file for 64-bit ARM Linux, with the directory `sysroot` that scripts/create-arm64-sysroot has made in the build
# directory. It uses Clang 22 and libc++, as macOS would, so the tests also run on a second standard library.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_SYSROOT ${CMAKE_BINARY_DIR}/sysroot CACHE PATH "Debian's arm64 packages, unpacked")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSROOT)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)

set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_COMPILER_TARGET aarch64-linux-gnu)
set(CMAKE_CXX_FLAGS_INIT "-stdlib++-isystem \"${CMAKE_SYSROOT}/usr/lib/llvm-22/include/c++/v1\"")
# Debian 12's Boost would use std::unary_function, which libc++ has removed.
string(APPEND CMAKE_CXX_FLAGS_INIT " -DBOOST_NO_CXX98_FUNCTION_BASE")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -stdlib=libc++ -fuse-ld=lld")

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
