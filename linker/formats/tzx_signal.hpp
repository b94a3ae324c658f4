// Converts the blocks of a TZX file that describe a signal to tape segments.
#pragma once

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/tap.hpp"

namespace wick::linker::formats {

enum class TzxBlockId : u8 {
    standard_data = 0x10,
    turbo_data = 0x11,
    pure_tone = 0x12,
    pulse_sequence = 0x13,
    pure_data = 0x14,
    direct_recording = 0x15,
    c64_data = 0x16,
    c64_turbo_data = 0x17,
    csw_recording = 0x18,
    generalised_data = 0x19,
    pause = 0x20,
    jump = 0x23,
    loop_start = 0x24,
    loop_end = 0x25,
    call_sequence = 0x26,
    return_from_sequence = 0x27,
    stop_48k = 0x2A,
    signal_level = 0x2B,
};

struct TzxBlock {
    TzxBlockId id;
    u32 number;  ///< its position in the file, from 1
    std::size_t offset;
    ByteReader fields;  ///< the fixed fields that precede the length
    ByteReader data;
};

class TzxSignalBuilder {
public:
    /// A direct recording has absolute levels, so the pulses around it need the specification's polarity, in which the
    /// first pulse after a pause is low. Other tapes start with an edge, as in Fuse.
    explicit TzxSignalBuilder(bool has_direct_recording) : has_direct_recording_(has_direct_recording) {
        set_level_after_pause();
    }

    /// Appends the signal of `block`, if it has one. Throws Error once the tape exceeds the unpacked size limit.
    void add_block(TzxBlock block);
    object::Tape take_tape() { return std::move(tape_); }

private:
    /// The symbols of a generalised data block, each as its pulses.
    using SymbolTable = std::vector<std::vector<object::TapePulse>>;

    void count_size(std::size_t size);
    void add_segment(object::TapeSegment segment);
    void add_pulse(object::TapePulse pulse);
    void add_silence(object::TapeSegment::Kind kind, u32 milliseconds = 0);
    void add_pause(u32 milliseconds);
    void set_level_after_pause();
    void apply_next_edge();
    void add_data(ByteView data, const TapeBlockTiming& timing, u32 pause_milliseconds);
    void add_direct_recording(TzxBlock& block);
    void add_csw_recording(ByteReader& reader);
    void add_generalised_data(ByteReader& reader);
    void add_symbol(const SymbolTable& symbols, u32 index);

    object::Tape tape_;
    std::size_t unpacked_size_ = 0;
    std::size_t block_offset_ = 0;
    u32 block_number_ = 0;
    bool has_direct_recording_;
    /// At the start of the next pulse that has no level of its own.
    object::TapeEdge next_edge_ = object::TapeEdge::toggle;
};

}  // namespace wick::linker::formats
