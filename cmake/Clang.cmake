# A toolchain file for Clang 22 on the standard library of the GCC that is on PATH, wherever that is installed.
execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND g++ -print-file-name=libstdc++.so OUTPUT_VARIABLE libstdcxx OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET libgcc PARENT_PATH gcc_directory)
file(REAL_PATH ${libstdcxx} libstdcxx)
cmake_path(GET libstdcxx PARENT_PATH library_directory)

set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_CXX_FLAGS_INIT --gcc-install-dir=${gcc_directory})
set(CMAKE_EXE_LINKER_FLAGS_INIT "-L${library_directory} -Wl,-rpath,${library_directory}")
