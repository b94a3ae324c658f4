#pragma once

#include "bench/cpu/m68k/state.hpp"
#include "bench/st/chipset/chipset.hpp"

namespace wick::bench::st {

/// Detects a loop that only polls a hardware register, and skips its iterations.
///
/// If the CPU has the same state after two reads of a stable register, and has neither written anything nor read
/// another register between them, then every further iteration is identical until the register can change. During
/// a blit, that holds only within one of the CPU's turns on the bus.
class PollingLoopDetector {
public:
    /// Starts detection. Its state is valid only within one run of instructions, during which no interrupt is taken.
    void begin_run() { remaining_attempts_ = max_mismatch_count; }
    void stop_detection() {
        remaining_attempts_ = 0;
        discard_candidate();
    }
    bool is_detecting() const { return remaining_attempts_ != 0; }

    /// Returns whether a loop is being matched. If so, the caller must call `discard_candidate` after any write, and
    /// after any other read whose value can change.
    bool has_candidate() const { return stability_.end_time != 0; }
    void discard_candidate() { stability_ = {}; }

    /// Processes a byte read of the hardware register at `address`, at the end of its bus cycle. May advance the clock
    /// of `cpu` to a time before `deadline`.
    void process_read(cpu::m68k::State& cpu, u32 address, chipset::Chipset& chipset, Cycles deadline);

private:
    /// Detection stops after this many mismatches, because a loop with a counter never repeats its state.
    static constexpr int max_mismatch_count = 6;

    struct ReadSignature {
        u32 instruction = 0;
        u32 irc_address = 0;
        u32 address = 0;
        u32 opcode = 0;
        u32 irc = 0;
        bool operator==(const ReadSignature&) const = default;
    };

    int remaining_attempts_ = 0;
    ReadSignature previous_read_;
    chipset::ReadStability stability_;
    std::array<u32, 16> registers_{};
    u32 other_sp_ = 0;
    u32 sr_ = 0;
    Cycles time_ = 0;
    chipset::Blitter::CpuBusWindow bus_window_;
};

}  // namespace wick::bench::st
