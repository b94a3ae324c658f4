// The sound event stream. The machines filter it at its source, so that a run that checks sound keeps its fast paths.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "support/limits.hpp"
#include "support/target.hpp"

namespace wick::bench {

/// Indices into SoundRegisters. Indices 0 to 13 are the register numbers of the AY-3-8912 and the YM2149.
namespace sound_register {
constexpr u8 noise_period = 6;
constexpr u8 mixer = 7;
constexpr u8 volume_a = 8;
constexpr u8 volume_c = 10;
constexpr u8 envelope_period = 11;
constexpr u8 envelope_shape = 13;
constexpr u8 psg_count = 14;
constexpr u8 beeper = 14;  ///< bit 1 is EAR and bit 0 is MIC
// The LMC1992's settings, in the order of its function addresses.
constexpr u8 mix = 15;
constexpr u8 bass = 16;
constexpr u8 treble = 17;
constexpr u8 master_volume = 18;
constexpr u8 right_volume = 19;
constexpr u8 left_volume = 20;
constexpr u8 dma_mode = 21;  ///< $FF8921, as of the last fetch: bit 7 selects mono, and bits 0 and 1 the rate
constexpr u8 count = 22;

/// Returns whether a write to the register `index` sets an output level directly, as a sample engine does.
constexpr bool is_level(u8 index) { return index == beeper || (index >= volume_a && index <= volume_c); }
}  // namespace sound_register

using SoundRegisters = std::array<u8, sound_register::count>;

constexpr i64 get_dma_sample_rate(u8 mode) { return std::array{6258, 12517, 25033, 50066}[mode & 3]; }
constexpr int get_dma_channel_count(u8 mode) { return (mode & 0x80) != 0 ? 1 : 2; }

/// A write that changed a sound register, or that restarted the envelope.
struct SoundEvent {
    Cycles clock = 0;
    u32 frame = 0;
    u8 register_index = 0;
    u8 value = 0;

    bool operator==(const SoundEvent&) const = default;
};

/// The intervals between the writes to one register, including the writes that do not change it.
struct WriteIntervals {
    i64 count = 0;
    Cycles shortest = std::numeric_limits<Cycles>::max();
    Cycles longest = 0;
    Cycles longest_start_clock = 0;
    i64 longest_frame = 0;  ///< the frame in which the longest interval ended
    Cycles last_write_clock = std::numeric_limits<Cycles>::min() / 2;
};

/// Consecutive words that the STE's sound DMA fetched from consecutive addresses.
struct DmaTransfer {
    Cycles clock = 0;  ///< of the first fetch
    u32 frame = 0;
    u32 address = 0;
    u32 offset = 0;             ///< the index of the first byte in SoundLog::dma_bytes
    u32 playback_position = 0;  ///< the number of bytes fetched before it, since playback started
    u8 mode = 0;
};

/// What the sound hardware was given, in clock order. The machine appends to it; sound::SoundRecorder owns it.
struct SoundLog {
    /// A longer pause between two fetches, 1 ms, means that playback stopped.
    static constexpr Cycles max_dma_fetch_interval = 8192;

    /// Logs a write at the machine's clock value `clock`. `value` has only the bits that the register implements.
    void add_write(Cycles clock, i64 frame, u8 index, u8 value) {
        clock += clock_offset;
        if (sound_register::is_level(index)) add_interval(intervals[index], clock, frame);
        if (value == registers[index] && index != sound_register::envelope_shape) return;
        registers[index] = value;
        // The blitter may take the bus during a CPU access that has wait states.
        last_event_clock = std::max(last_event_clock, clock);
        if (events.size() < limits::sound_events)
            events.emplace_back() = {last_event_clock, static_cast<u32>(frame), index, value};
    }

    /// Logs that the sound DMA fetched `word` from `address`.
    void add_dma_word(Cycles clock, i64 frame, u32 address, u32 playback_position, u8 mode, u16 word) {
        if (dma_bytes.size() >= limits::sound_sample_bytes || dma_transfers.size() >= limits::sound_events) return;
        const Cycles fetch_clock = clock + clock_offset;
        if (address != next_dma_address || playback_position == 0 || mode != registers[sound_register::dma_mode]) {
            add_write(clock, frame, sound_register::dma_mode, mode);
            dma_transfers.push_back({fetch_clock, static_cast<u32>(frame), address, static_cast<u32>(dma_bytes.size()),
                                     playback_position, mode});
        }
        next_dma_address = address + 2;
        last_fetch_clock = fetch_clock;
        dma_bytes.push_back(static_cast<u8>(word >> 8));
        dma_bytes.push_back(static_cast<u8>(word));
    }

    Cycles clock_offset = 0;  ///< added to the machine's clock in all that is logged
    Cycles pause_cycles = 0;  ///< `intervals` excludes intervals of at least this length
    Cycles last_event_clock = 0;
    Cycles last_fetch_clock = 0;
    u32 next_dma_address = 1;  ///< odd before the first fetch
    SoundRegisters registers{};
    std::array<WriteIntervals, sound_register::beeper + 1> intervals;
    std::vector<SoundEvent> events;
    std::vector<DmaTransfer> dma_transfers;
    Bytes dma_bytes;

private:
    void add_interval(WriteIntervals& statistics, Cycles clock, i64 frame) const {
        const Cycles interval = clock - statistics.last_write_clock;
        statistics.last_write_clock = clock;
        if (interval >= pause_cycles) return;
        ++statistics.count;
        statistics.shortest = std::min(statistics.shortest, interval);
        if (interval <= statistics.longest) return;
        statistics.longest = interval;
        statistics.longest_start_clock = clock - interval;
        statistics.longest_frame = frame;
    }
};

}  // namespace wick::bench
