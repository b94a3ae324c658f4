#pragma once

#include "linker/formats/trd.hpp"
#include "linker/object/media.hpp"

namespace wick::linker::loaders {

// Each of these functions converts a Spectrum program to a medium that starts it, or throws Error if that is
// impossible. `screen` is the 6,912-byte loading screen, or empty.

object::Tape make_tape(const object::Program& program, std::string_view title, ByteView screen = {});
formats::TrdosDisk make_trdos_disk(const object::Program& program, std::string_view title, ByteView screen = {});
/// If `program` fills the RAM and sets up no stack, SP is left at $4000, the end of the ROM.
object::Snapshot make_snapshot(const object::Program& program, ByteView screen = {});

/// Returns the state that BASIC leaves after `CLEAR ramtop` and `RANDOMIZE USR`: a white screen, the system variables,
/// the channels, the stack and the registers.
object::Snapshot make_basic_snapshot(Model model, u16 ramtop = 0x5D5B);

/// Returns the memory that the code files of `tape` load, or that `snapshot` holds, as a Program.
object::Program to_program(const object::Tape& tape);
object::Program to_program(const object::Snapshot& snapshot);

}  // namespace wick::linker::loaders
