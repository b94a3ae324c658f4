include(${PROJECT_SOURCE_DIR}/cmake/Firmware.cmake)
wick_embed_firmware(wick_bench get_spectrum_rom_image firmware/spectrum/rom/rom.asm)
wick_embed_firmware(wick_bench get_trdos_rom_image firmware/trdos/rom/trdos.asm)

# The core is optimised in every kind of build, because the tests would otherwise be too slow.
set(spectrum_options -O2)
# Wide loads of the Z80's registers would stall on the narrow stores before them. Stack guards and landing pads, which
# some distributions turn on, would add instructions to every opcode handler.
set(z80_options -fno-tree-vectorize -fno-tree-slp-vectorize -fno-stack-protector -fcf-protection=none
                -falign-functions=64)
if(WICK_SANITIZE)
  set(spectrum_options -O1)
  target_compile_definitions(wick_bench PUBLIC WICK_Z80_CALLS)
endif()
set_source_files_properties(
  spectrum/observed_core.cpp spectrum/plain_core.cpp PROPERTIES COMPILE_OPTIONS "${spectrum_options};${z80_options}")
