#pragma once

#include <optional>
#include <string>

#include "linker/object/media.hpp"

namespace wick::bench::spectrum {

/// A tape player. The ROM's loader decodes the signal in no time. For a program that times the EAR input itself, the
/// tape plays in real time, from when a loader is detected until it stops polling, as a user would operate the deck.
///
/// Emulated: every pulse, pause and stop of the signal.
/// Not emulated: rewinding and recording.
class TapeDeck {
public:
    using Tape = linker::object::Tape;

    /// Returns a number that increases as the tape advances.
    u32 get_position() const { return segment_index_; }
    /// Returns whether only pauses and the rest of a partly read block remain.
    bool is_at_end(const Tape* tape) const;
    /// Returns the file position of the block that was last played, from 1.
    u32 get_block_number() const { return block_number_; }

    /// Advances past the next pilot tone and sync pulses that the ROM's loader accepts. Returns false if there is none.
    bool find_data(const Tape& tape);
    /// Decodes a byte as the ROM's loader does. Returns nullopt if a pulse is too long.
    std::optional<u8> read_byte(const Tape& tape);

    /// The circumstances of a read of port $FE, from which a loader is detected.
    struct Poll {
        Cycles clock;
        u32 port;
        u32 b;  ///< register B
        bool is_48k;
    };
    bool read_level(const Tape& tape, const Poll& poll);
    /// Returns what a loader is waiting for at `clock`, or nullopt if no loader is polling.
    std::optional<std::string> describe_wait(const Tape& tape, Cycles clock) const;
    /// Adjusts the deck for a clock that is reset from `clock` to 0.
    void reset_clock(Cycles clock);

private:
    using Segment = linker::object::TapeSegment;
    struct Pulse {
        u32 length;
        bool level;
    };

    void skip_segment();
    /// Returns the segment of the next pulse, or null at the end of the tape.
    const Segment* find_segment(const Tape& tape);
    Pulse get_next_pulse(const Tape& tape, const Segment& segment) const;
    /// Starts the next pulse, which is in `segment`, and returns its length.
    u32 start_pulse(const Tape& tape, const Segment& segment);
    /// Advances to the next edge, and returns the time since the previous one.
    Cycles measure_interval(const Tape& tape);

    bool is_loader_poll(const Tape& tape, const Poll& poll);
    void start_playback(const Tape& tape, Cycles clock);
    void stop_playback(const Tape& tape);
    void play_until(const Tape& tape, const Poll& poll);

    u32 segment_index_ = 0;
    u32 pulse_index_ = 0;  ///< of the next pulse in that segment
    u32 block_number_ = 0;
    bool level_ = false;
    bool is_playing_ = false;
    u32 last_b_ = 0;
    u32 poll_count_ = 0;  ///< the loader's reads: consecutive ones while stopped, those of this period while playing
    u32 idle_period_count_ = 0;
    Cycles period_start_ = 0;
    Cycles pulse_end_ = 0;
    Cycles last_read_ = 0;
    std::optional<Cycles> last_loader_read_;
};

}  // namespace wick::bench::spectrum
