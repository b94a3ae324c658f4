// The built-in TR-DOS (rom/trdos.asm), and the start of a disk under it or under a real TR-DOS.
#pragma once

#include <optional>
#include <string>

#include "bench/firmware/basic/interpreter.hpp"
#include "bench/firmware/image.hpp"
#include "bench/spectrum/firmware_interface.hpp"

namespace wick::bench::firmware::trdos {

/// Returns the assembled rom/trdos.asm. The build generates its definition.
const FirmwareImage& get_trdos_rom_image();

// traps.cpp

/// Loads the built-in TR-DOS into `memory`, with its traps.
void install_built_in_rom(bench::spectrum::Memory& memory);
/// Handles the trap at PC in the built-in TR-DOS. Throws Error if a command is invalid.
std::optional<bench::spectrum::Termination> handle_trap(bench::spectrum::HostContext& host,
                                                        basic::BasicInterpreter& interpreter);

// commands.cpp

/// Parses the command after the next REM of the current BASIC line, and prepares the ROM to execute it. Throws Error.
void prepare_command(bench::spectrum::HostContext& host, basic::BasicInterpreter& interpreter);
/// Prepares the ROM to load and start the BASIC program `name`.
void prepare_run(bench::spectrum::HostContext& host, const std::string& name);

// startup.cpp

/// Sets the system variables of TR-DOS, unless the program occupies their memory.
void initialise_variables(bench::spectrum::HostContext& host);
/// Makes the built-in TR-DOS start the disk in the drive. BASIC must be initialised and have no program.
void start_built_in(bench::spectrum::HostContext& host);
/// Resets the machine into a real TR-DOS, which then starts the disk in the drive.
void start_external(bench::spectrum::HostContext& host);
/// Runs `machine` until the disk's BASIC program calls machine code. If the program ends or waits instead, restores the
/// state at the start, so that the whole program is part of the run. Returns false if the machine has crashed.
bool run_disk_loader(bench::spectrum::Spectrum& machine);

}  // namespace wick::bench::firmware::trdos
