#pragma once

#include <array>

#include "bench/st/chipset/board.hpp"
#include "bench/st/chipset/clock.hpp"

namespace wick::bench::st::chipset {

/// The STE's blitter. In hog mode it keeps the bus until the blit ends. Otherwise it and the CPU alternate in bursts of
/// 64 accesses.
///
/// Emulated: all logic and halftone operations, smudge, skew with FXSR and NFSR, end masks, both bus modes, pause and
/// restart.
/// Not emulated: a blit of more than 16 MB.
class Blitter {
public:
    /// Reads the register at the even `offset` from $FF8A00.
    u16 read_register(unsigned offset) const;
    /// Writes the bits of `value` that `lanes` selects, in a bus cycle that ends at `end`. Only the last two registers
    /// accept byte writes. Returns false, and does not start, if the blit is larger than the address space.
    bool write_register(unsigned offset, u16 value, u16 lanes, Cycles end);

    bool is_waiting_for_bus() const { return phase_ == Phase::requesting || phase_ == Phase::yielding; }
    bool is_busy() const { return (control_ & busy_bit) != 0; }
    /// Returns the time at which the next burst begins, or `never` if the blitter has not requested the bus.
    Cycles get_burst_start() const { return phase_ == Phase::requesting ? request_time_ + 4 : never; }
    void count_cpu_access(Cycles end) {
        if (phase_ == Phase::requesting) {
            // The blitter counts a CPU access during bus arbitration as part of its own burst.
            if (end > request_time_) access_count_ = 1;
        } else if (phase_ == Phase::yielding && ++access_count_ == accesses_per_burst) {
            request_bus(end);
        }
    }

    /// The CPU's use of the bus between two bursts.
    struct CpuBusWindow {
        Cycles id = -1;  ///< differs for each window; negative outside one
        int remaining_access_count = 0;
    };
    CpuBusWindow get_cpu_bus_window() const {
        return phase_ == Phase::yielding ? CpuBusWindow{request_time_, accesses_per_burst - access_count_}
                                         : CpuBusWindow{};
    }
    /// Counts `count` accesses, which must be fewer than the current window has left.
    void skip_cpu_accesses(int count) { access_count_ += count; }

    void begin_burst();
    /// Transfers data and advances `now`. Returns true when the burst is complete, or false when `now` reaches
    /// `pause_time`.
    bool transfer_burst(Cycles& now, Cycles pause_time, Board& board);
    void end_burst();

private:
    enum class Phase : u8 { idle, requesting, running, yielding, paused };
    /// The bus accesses for one destination word. Each read is optional.
    enum class Step : u8 { extra_source, source, destination, write };

    class LogicUnit;

    static constexpr int accesses_per_burst = 64;
    static constexpr u8 busy_bit = 0x80;
    static constexpr u8 hog_bit = 0x40;

    bool write_control(u8 value, Cycles end);
    void request_bus(Cycles now);
    bool transfer_middle_words(Cycles& now, Cycles access_limit, const LogicUnit& logic, Board& board);
    void perform_access(Cycles& now, const LogicUnit& logic, Board& board);
    u16 read_word(u32 address, Cycles& now, Board& board);
    void shift_source_buffer(u16 word);
    bool needs_source_read() const;
    bool needs_destination_read() const;
    u16 get_end_mask() const;
    unsigned get_halftone_line() const { return control_ & 15; }
    void advance_to_next_word();

    std::array<u16, 16> halftone_{};
    std::array<u16, 3> end_masks_{};
    i16 source_step_x_ = 0;
    i16 source_step_y_ = 0;
    i16 destination_step_x_ = 0;
    i16 destination_step_y_ = 0;
    u32 source_ = 0;
    u32 destination_ = 0;
    u32 width_ = 0;
    u32 remaining_words_ = 0;
    u32 remaining_lines_ = 0;
    u8 halftone_operation_ = 0;
    u8 operation_ = 0;
    u8 control_ = 0;
    u8 skew_ = 0;

    Phase phase_ = Phase::idle;
    Step step_ = Step::extra_source;
    u32 source_buffer_ = 0;
    u16 destination_word_ = 0;
    u16 bus_word_ = 0;
    int access_count_ = 0;  ///< in the current burst of the blitter or of the CPU
    Cycles request_time_ = 0;
};

}  // namespace wick::bench::st::chipset
