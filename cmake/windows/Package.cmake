# Defines the zip: wick.exe, the manual, the users' CMake functions, and the notices of the libraries that are linked in.

include(CMakePackageConfigHelpers)

install(TARGETS wick EXPORT wickTargets DESTINATION .)
install(FILES README.md CHANGELOG.md DESTINATION .)
install(FILES LICENSE DESTINATION . RENAME LICENSE.txt)
install(DIRECTORY docs DESTINATION .)

file(GLOB notices ${PROJECT_BINARY_DIR}/sources/*/debian/copyright)
foreach(package libboost-dev libcli11-dev libfmt-dev libtomlplusplus-dev libxxhash-dev nlohmann-json3-dev)
  list(APPEND notices /usr/share/doc/${package}/copyright)
endforeach()
foreach(notice IN LISTS notices)
  string(REGEX REPLACE "(/debian)?/copyright$" .txt name ${notice})
  cmake_path(GET name FILENAME name)
  file(REAL_PATH ${notice} notice)
  install(FILES ${notice} DESTINATION licenses RENAME ${name} OPTIONAL)
endforeach()

write_basic_package_version_file(wickConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(EXPORT wickTargets NAMESPACE wick:: DESTINATION cmake)
install(FILES cmake/wickConfig.cmake cmake/wickFunctions.cmake ${PROJECT_BINARY_DIR}/wickConfigVersion.cmake
        DESTINATION cmake)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_FILE_NAME wick-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
