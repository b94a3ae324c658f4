#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/session/run.hpp"
#include "support/stable_hash.hpp"

namespace wick::bench::testing {

/// The values that `for_each` assigns to one register or memory variable.
struct SweepAxis {
    /// An arithmetic sequence of `count` values.
    struct Sequence {
        i64 first = 0;
        i64 step = 1;
        i64 count = 1;
    };

    session::Cell cell;
    std::vector<Sequence> sequences;
    i64 value_count = 0;

    void add_sequence(Sequence sequence);
    i64 get_value(i64 index) const;
};

/// The calls of a test. Each has an index from which any thread can compute its inputs. The start cycle varies
/// fastest, followed by the last axis.
struct Sweep {
    std::vector<SweepAxis> axes;
    std::optional<i64> sample_size;  ///< the number of inputs to select, if not all combinations are used
    u64 seed = 1;
    std::optional<Cycles> first_start_cycle;
    i64 start_cycle_count = 1;
    Cycles start_cycle_step = 1;

    /// Returns the product of the axis sizes, saturated at the maximum of i64.
    i64 count_combinations() const;
    i64 count_inputs() const { return sample_size.value_or(count_combinations()); }
    i64 count_calls() const { return count_inputs() * start_cycle_count; }

    /// Stores the value of each axis for the call `call_index` in `values`.
    void compute_input(i64 call_index, std::span<i64> values) const;
    std::optional<Cycles> get_start_cycle(i64 call_index) const;
    /// Returns text such as "h=3, e=200, at_cycle=14335", or "" if no input varies.
    std::string format_input(i64 call_index) const;
    /// Returns `request` with the inputs and the start cycle of the call `call_index`.
    session::RunRequest make_call_request(session::RunRequest request, i64 call_index) const;
};

/// Timing statistics over many calls of a sweep, with the index of the first call that had the maximum.
struct SweepTiming {
    session::Timing timing;
    i64 slowest_call_index = 0;

    /// Adds the statistics of calls with higher indices.
    void merge(const SweepTiming& later);
};

}  // namespace wick::bench::testing
