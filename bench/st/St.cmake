# Embeds the ST's firmware, and sets the compiler options of the 68000 core.

include(${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake)
wick_embed_firmware(wick_bench get_built_in_tos firmware/tos/rom/tos.s)
wick_embed_firmware(wick_bench get_cartridge firmware/tos/rom/cartridge.s)
add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/get_built_in_tos.cpp APPEND DEPENDS firmware/spectrum/rom/font.asm)

# The core is optimised in every kind of build, because the tests would otherwise be too slow.
set(threaded_options -O2)
if(WICK_SANITIZE)
  set(threaded_options -O1 -DWICK_SANITIZE)
elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  # Clang's `flatten` inlines only one level of calls.
  list(APPEND threaded_options -mllvm -inline-threshold=2000 -fno-slp-vectorize)
else()
  list(APPEND threaded_options -fno-tree-vectorize)
endif()
# Stack guards and landing pads, which some distributions enable, would add code to every handler.
list(APPEND threaded_options -fno-stack-protector -fcf-protection=none -falign-functions=64)
set_source_files_properties(st/fast_bus.cpp PROPERTIES COMPILE_OPTIONS "${threaded_options}")
set_source_files_properties(cpu/m68k/step.cpp PROPERTIES COMPILE_OPTIONS -O2)
