#pragma once

#include <array>
#include <vector>

#include "bench/memory_range.hpp"
#include "bench/sound_log.hpp"

namespace wick::bench::sound {

/// Up to 10 ms of the samples that the STE's DMA played. Silence has no blocks.
struct DmaBlock {
    Cycles clock = 0;
    u32 frame = 0;
    u32 checksum = 0;
    // A sound file stores none of the remaining members.
    u32 offset = 0;                      ///< the index of the first byte in SoundTrack::dma_bytes
    u32 size = 0;                        ///< in bytes
    std::array<MemoryRange, 2> sources;  ///< the memory of the first two transfers that it is part of
    u8 mode = 0;
    bool is_partial = false;  ///< the start or the end of the recording cut it, so it is played but not compared
};

/// The sound of a run. Its clock is `frame * cycles_per_frame` at the start of the first frame.
struct SoundTrack {
    Model model = Model::spectrum48;
    Cycles cycles_per_frame = 1;
    i64 first_frame = 0;
    i64 last_frame = 0;  ///< the frame in which the recording ended
    Cycles start_clock = 0;
    Cycles end_clock = 0;
    SoundRegisters initial_registers{};
    std::vector<SoundEvent> events;
    std::vector<DmaBlock> dma_blocks;
    Bytes dma_bytes;

    /// Returns the registers after the events up to and including `clock`.
    SoundRegisters get_registers_at(Cycles clock) const;
    /// Returns whether no output level changes.
    bool is_silent() const;
    /// Returns the number of frames that the recording covers wholly or, if it ended after an event in it, partly.
    i64 count_frames() const;

    /// Calls `visit(registers, written_mask)` after the events of each frame. Bit N of the mask is register N.
    template <typename Visitor>
    void for_each_frame(Visitor visit) const {
        SoundRegisters registers = initial_registers;
        auto event = events.begin();
        for (i64 frame = first_frame, end_frame = frame + count_frames(); frame < end_frame; ++frame) {
            u32 written_mask = 0;
            for (; event != events.end() && event->frame <= frame; ++event) {
                registers[event->register_index] = event->value;
                written_mask |= 1U << event->register_index;
            }
            visit(registers, written_mask);
        }
    }
};

/// Returns the CPU cycles in 8 clocks of the PSG, which is the unit of its half tone period.
constexpr Cycles get_cycles_per_psg_tick(Model model) { return get_model_cpu(model) == Cpu::z80 ? 16 : 32; }

// Each predicate takes a PSG channel from 0 to 2.
constexpr bool has_volume(const SoundRegisters& registers, unsigned channel) {
    return registers[sound_register::volume_a + channel] != 0;
}
constexpr bool is_tone_audible(const SoundRegisters& registers, unsigned channel) {
    return has_volume(registers, channel) && (registers[sound_register::mixer] >> channel & 1) == 0;
}
constexpr bool is_noise_audible(const SoundRegisters& registers, unsigned channel) {
    return has_volume(registers, channel) && (registers[sound_register::mixer] >> channel & 8) == 0;
}
constexpr bool is_envelope_audible(const SoundRegisters& registers, unsigned channel) {
    return (registers[sound_register::volume_a + channel] & 0x10) != 0;
}

}  // namespace wick::bench::sound
