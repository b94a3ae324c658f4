#pragma once

#include <deque>

#include "bench/debug/observer.hpp"

namespace wick::bench::debug {

/// Records the most recent jumps, calls, returns and interrupts, for the report of a crash.
class JumpHistory : public Observer {
public:
    struct Jump {
        LinearAddress from = 0;
        LinearAddress to = 0;
        StepKind kind = StepKind::plain;
        i64 repeat_count = 1;  ///< consecutive occurrences
    };

    explicit JumpHistory(std::size_t capacity = 8) : capacity_(capacity) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    /// Returns the recorded jumps, oldest first.
    const std::deque<Jump>& get_jumps() const { return jumps_; }

private:
    std::size_t capacity_;
    std::deque<Jump> jumps_;
};

}  // namespace wick::bench::debug
