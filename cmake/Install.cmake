# Defines the files that `cmake --install` and CPack install, and includes the users' CMake functions for the samples.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_executable(wick::wick ALIAS wick)
include(${CMAKE_CURRENT_LIST_DIR}/wickFunctions.cmake)

set(share ${CMAKE_INSTALL_DATADIR})
set(generated ${PROJECT_BINARY_DIR}/cli)
install(TARGETS wick EXPORT wickTargets)
if(TARGET wick_play)
  install(TARGETS wick_play)
endif()
install(FILES ${generated}/wick.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${generated}/wick.bash DESTINATION ${share}/bash-completion/completions RENAME wick)
install(FILES ${generated}/wick.zsh DESTINATION ${share}/zsh/vendor-completions RENAME _wick)
install(FILES ${generated}/wick.fish DESTINATION ${share}/fish/vendor_completions.d)
install(FILES ${generated}/wick.schema.json DESTINATION ${share}/wick)
install(FILES LICENSE TYPE DOC RENAME copyright)
# These libraries are linked statically, so their licence notices are installed too.
foreach(package libc6 libcli11-dev libdw-dev libfmt-dev libgif-dev liblua5.4-dev libpng-dev libtomlplusplus-dev
        libspeexdsp-dev libxxhash-dev libzstd-dev nlohmann-json3-dev zlib1g-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/libraries RENAME ${package}.txt)
  endif()
endforeach()
install(DIRECTORY docs/ TYPE DOC)

write_basic_package_version_file(wickConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT wickTargets NAMESPACE wick:: DESTINATION ${share}/cmake/wick)
install(FILES cmake/wickConfig.cmake cmake/wickFunctions.cmake ${PROJECT_BINARY_DIR}/wickConfigVersion.cmake
        DESTINATION ${share}/cmake/wick)

set(CMAKE_SKIP_PACKAGE_ALL_DEPENDENCY ON)
set(CPACK_GENERATOR TGZ)
find_program(DPKG dpkg)
if(DPKG AND WICK_STATIC)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The wick authors")
set(CPACK_PACKAGE_DESCRIPTION "Builds ZX Spectrum tapes and Atari ST programs and disks, and checks their cycle
counts and screens on built-in machines that need no ROM or display.")
set(CPACK_PACKAGE_FILE_NAME wick-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
# The package has no dependencies: wick is static, and reports a library that wick-play lacks.
if(TARGET wick_play)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libsdl2-2.0-0)
endif()
include(CPack)
