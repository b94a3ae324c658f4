#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "bench/execution_interface.hpp"

namespace wick::editor::history {

struct CheckpointLimits {
    std::size_t max_count = 256;
    /// This many of the newest checkpoints are never evicted, so that going back a short time replays little.
    std::size_t recent_count = 16;
    /// The limit of the sum of `Value::get_size()`, if `Value` has that function.
    std::size_t max_size = std::numeric_limits<std::size_t>::max();
};

/// A bounded set of checkpoints of one deterministic run, ordered by time: a clock value or a frame number. To go back,
/// restore the checkpoint that `find_at_or_before` returns, and replay the run from there.
///
/// Beyond its limits, the store evicts the checkpoint whose removal leaves the shortest gap, and never the first. Old
/// checkpoints therefore stay evenly spaced, and the longest replay is about twice the mean.
///
/// A `Value` that describes the interval before it may have `merge_earlier(const Value&)`, which receives its evicted
/// predecessor.
template <typename Value = bench::Checkpoint>
class CheckpointStore {
public:
    struct Entry {
        i64 time = 0;
        Value value;
    };

    explicit CheckpointStore(CheckpointLimits limits = {}) : limits_(limits) {}

    /// Adds the newest checkpoint. Those at or after `time` belong to an abandoned future, and are discarded.
    void add_checkpoint(i64 time, Value value) {
        discard_after(time - 1);
        size_ += get_size(value);
        entries_.push_back({time, std::move(value)});
        while (entries_.size() > get_recent_count() + 1 &&
               (entries_.size() > limits_.max_count || size_ > limits_.max_size))
            evict_checkpoint();
    }

    void discard_after(i64 time) {
        for (; !entries_.empty() && entries_.back().time > time; entries_.pop_back())
            size_ -= get_size(entries_.back().value);
    }

    // The lookups return null if there is no such checkpoint. Changing the store invalidates their results.

    const Entry* find_at_or_before(i64 time) const {
        const auto after = std::ranges::upper_bound(entries_, time, {}, &Entry::time);
        return after == entries_.begin() ? nullptr : &*std::prev(after);
    }
    const Entry* find_after(i64 time) const {
        const auto after = std::ranges::upper_bound(entries_, time, {}, &Entry::time);
        return after == entries_.end() ? nullptr : &*after;
    }

    const std::vector<Entry>& get_entries() const { return entries_; }

private:
    static std::size_t get_size([[maybe_unused]] const Value& value) {
        if constexpr (requires { value.get_size(); }) {
            return value.get_size();
        } else {
            return 0;
        }
    }

    std::size_t get_recent_count() const { return std::max<std::size_t>(limits_.recent_count, 1); }

    void evict_checkpoint() {
        const auto get_gap = [&](std::size_t index) { return entries_[index + 1].time - entries_[index - 1].time; };
        std::size_t evicted_index = 1;
        for (std::size_t index = 2; index < entries_.size() - get_recent_count(); ++index) {
            if (get_gap(index) < get_gap(evicted_index)) evicted_index = index;
        }
        const auto evicted = entries_.begin() + static_cast<std::ptrdiff_t>(evicted_index);
        Value& successor = std::next(evicted)->value;
        size_ -= get_size(evicted->value) + get_size(successor);
        if constexpr (requires { successor.merge_earlier(evicted->value); }) successor.merge_earlier(evicted->value);
        size_ += get_size(successor);
        entries_.erase(evicted);
    }

    CheckpointLimits limits_;
    std::vector<Entry> entries_;
    std::size_t size_ = 0;
};

}  // namespace wick::editor::history
