// Finds the video faults that a real machine shows and the emulated picture does not.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "bench/debug/observer.hpp"

namespace wick::bench::debug {

class VideoFaultDetector {
public:
    explicit VideoFaultDetector(const Machine& machine);

    /// Returns the address of the instruction that is at fault, if the I register of a 48K or 128K Spectrum points to
    /// contended memory after `batch`, and did not before it. The refresh cycles then corrupt the ULA's reads: snow.
    std::optional<LinearAddress> detect_snow(const StepBatch& batch, const Machine& machine);
    u8 get_interrupt_register(const Machine& machine) const { return static_cast<u8>(machine.get_register(i_index_)); }

    /// The caller must pass each write to this ST register to `add_frequency_write`, with its step in the batch.
    static constexpr LinearAddress sync_mode_register = 0xFF820A;
    void add_frequency_write(std::size_t step_index) { write_steps_.push_back(step_index); }
    /// Returns the address of the instruction that opened the right border of an ST fullscreen line that has no
    /// stabiliser, if such a line ended during `batch`.
    std::optional<LinearAddress> detect_missing_stabiliser(const StepBatch& batch, const Machine& machine);

    void begin_run(const Machine& machine);

private:
    std::size_t i_index_ = 0;
    bool has_snow_ = false;
    std::optional<Cycles> reported_switch_clock_;
    std::vector<std::size_t> write_steps_;                            ///< of the current batch
    std::vector<std::pair<Cycles, LinearAddress>> frequency_writes_;  ///< the start clock and the PC of the latest ones
};

}  // namespace wick::bench::debug
