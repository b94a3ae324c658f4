// The frame timing and memory contention of each model's ULA or gate array.
//
// Emulated: the frame and line lengths, the length of the interrupt, and the contention pattern and banks.
// Board::set_variant adds "late timing", in which a warm ULA contends and displays one T-state later.
#pragma once

#include "support/target.hpp"

namespace wick::bench::spectrum {

constexpr u32 paper_lines = 192;
/// The beam draws two pixels in a T-state.
constexpr u32 paper_cycles = 128;

/// The video timing of a model, in T-states from the frame interrupt. The figures are those of Fuse 1.6.0.
struct Timing {
    u32 cycles_per_line;
    u32 cycles_per_frame;
    u32 interrupt_length;
    u32 first_pixel;
    u32 first_contended;
    /// Ferranti's ULA stops the CPU's clock, so it also delays internal cycles and ports, and its fetches appear on an
    /// idle data bus. Amstrad's gate array delays only memory accesses.
    bool has_ferranti_ula;
    std::array<u8, 8> contention;
    u8 contended_banks;  ///< one bit for each bank
};

constexpr Timing get_timing(Model model) {
    switch (model) {
    case Model::spectrum48: return {224, 69888, 32, 14336, 14335, true, {6, 5, 4, 3, 2, 1, 0, 0}, 0b0010'0000};
    case Model::spectrum128: return {228, 70908, 36, 14362, 14361, true, {6, 5, 4, 3, 2, 1, 0, 0}, 0b1010'1010};
    case Model::plus3: return {228, 70908, 32, 14365, 14361, false, {1, 0, 7, 6, 5, 4, 3, 2}, 0b1111'0000};
    default: return {224, 71680, 36, 17988, 0, false, {}, 0};
    }
}

/// A table of wait states by start cycle. Every line of the paper has the same pattern, so the table covers only a few
/// lines and stays in the host's cache.
class Contention {
public:
    /// The total wait states of `cycles` consecutive contended T-states are in the row at `get_row_offset(cycles)`. One
    /// row is for memory accesses, and three are for the Z80's sequences of 2, 5 and 7 internal cycles.
    static constexpr u32 row_size = 4096;
    static constexpr u32 get_row_offset(u32 cycles) {
        return row_size * (cycles == 1 ? 0 : cycles == 2 ? 1 : cycles == 5 ? 2 : 3);
    }
    /// A bound on the T-states that an instruction runs past the end of its slice. It is less than the horizontal
    /// border.
    static constexpr u32 max_overrun = 80;

    explicit Contention(const Timing& timing);

    /// Return the bounds of the period in which an instruction that starts may incur wait states, or write to the
    /// screen while the beam is in the paper. The Pentagon has this period too, with no wait states.
    u32 get_start() const { return start_; }
    u32 get_end() const { return end_; }
    bool is_active_at(u32 cycle) const { return cycle - start_ < end_ - start_; }

    /// Returns the entry for `cycle`, which must be in that period. The next `max_slice_length` entries are valid too.
    const u8* get_wait_entry(u32 cycle) const { return &waits_[(cycle - start_) % cycles_per_line_]; }
    static constexpr u32 max_slice_length = row_size - 2 * 228;

    u32 get_wait_cycles(u32 cycle) const { return is_active_at(cycle) ? *get_wait_entry(cycle) : 0; }

private:
    u32 cycles_per_line_, start_, end_;
    std::array<u8, 4 * row_size> waits_{};
};

}  // namespace wick::bench::spectrum
