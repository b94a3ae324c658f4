# Built-in firmware is source for wick's own assembler, assembled while wick is built.
include_guard()

set(WICK_EMBED_FIRMWARE "" CACHE FILEPATH "For a cross build: bench/embed_firmware of a native build of these sources")
if(WICK_EMBED_FIRMWARE)
  add_executable(embed_firmware IMPORTED)
  set_target_properties(embed_firmware PROPERTIES IMPORTED_LOCATION ${WICK_EMBED_FIRMWARE})
elseif(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(FATAL_ERROR "A cross build cannot run its own embed_firmware. Build that target natively, and set "
                      "WICK_EMBED_FIRMWARE to its path.")
else()
  add_executable(embed_firmware ${PROJECT_SOURCE_DIR}/bench/firmware/embedder/main.cpp)
  target_link_libraries(embed_firmware PRIVATE wick_assembler)
endif()

# Adds to `target` the definition of `const FirmwareImage& name()` (see bench/firmware/image.hpp), assembled from `source`, which
# may include the other files of its directory.
function(wick_embed_firmware target name source)
  get_filename_component(source ${source} ABSOLUTE)
  get_filename_component(directory ${source} DIRECTORY)
  file(GLOB included_files CONFIGURE_DEPENDS ${directory}/*.asm ${directory}/*.inc ${directory}/*.s ${directory}/*.i)
  # bench/firmware/tos/rom/tos.s is in the namespace wick::bench::firmware::tos.
  cmake_path(GET directory PARENT_PATH parent)
  cmake_path(GET parent FILENAME namespace)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  add_custom_command(OUTPUT ${output} COMMAND embed_firmware ${namespace}::${name} ${source} ${output}
                     DEPENDS $<TARGET_FILE:embed_firmware> ${included_files}
                     COMMENT "Assembling ${name}" VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
