#pragma once

#include "linker/object/media.hpp"

namespace wick::linker::formats {

enum class TapeFileType : u8 { program, number_array, character_array, code };

constexpr u8 tape_header_flag = 0x00;
constexpr u8 tape_data_flag = 0xFF;

struct TapeHeader {
    TapeFileType type = TapeFileType::code;
    std::string name;  ///< truncated or padded to ten characters
    u16 length = 0;
    u16 parameter1 = 0;       ///< the load address of code, or the autostart line of a program
    u16 parameter2 = 0x8000;  ///< the length of a program without its variables
};

/// Returns a block of `flag`, `data` and their checksum. Throws Error if `data` is too long for a tape block.
Bytes make_tape_block(u8 flag, ByteView data);
Bytes make_tape_block(const TapeHeader& header);
/// Appends two blocks to `tape`: `header`, with the length of `data`, and `data`.
void add_tape_file(object::Tape& tape, TapeHeader header, ByteView data);
/// Parses `block` as a header, or returns nullopt if it is not one.
std::optional<TapeHeader> parse_tape_header(ByteView block);

/// Returns the XOR of `bytes`, which is 0 for a whole block with a correct checksum.
u8 compute_tape_checksum(ByteView bytes);
/// Throws Error if a header of `tape`, or the block that follows it, has an incorrect checksum or is missing. It is for
/// callers that use the tape's files without running its loader.
void check_tape_files(const object::Tape& tape);

/// The pulse lengths of a data block in T-states. The defaults are the ROM's.
struct TapeBlockTiming {
    u32 pilot_length = 2168, first_sync_length = 667, second_sync_length = 735, zero_length = 855, one_length = 1710;
    u32 pilot_count = 3223;
    u32 last_byte_bit_count = 8;
};
constexpr u32 tape_cycles_per_millisecond = 3500;

/// Returns the timing with which the ROM saves `block`.
TapeBlockTiming get_standard_timing(ByteView block);
/// Appends the signal of `tape.blocks[index]`. Pulses of length 0 are omitted.
void add_block_signal(object::Tape& tape, u32 index, const TapeBlockTiming& timing, u32 block_number);
void add_pause(object::Tape& tape, u32 milliseconds, u32 block_number);
/// Gives a tape that has no signal the one that the ROM would save for its blocks.
void add_standard_signal(object::Tape& tape);

Bytes write_tap(const object::Tape& tape);
object::Tape read_tap(ByteView file);

}  // namespace wick::linker::formats
