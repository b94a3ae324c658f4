// Which bytes an interval of a run executed, read and wrote. A search replays only the intervals that can match.
#pragma once

#include <vector>

#include "bench/debug/observer.hpp"

namespace wick::editor::history {

enum class AccessType : u8 { read, write, execute };

/// A set of pairs of an AccessType and a linear address, as a run-length encoded bitmap.
class AccessSummary {
public:
    /// Returns whether any byte of `range` had an access of `type`. Only an instruction's first byte is executed.
    bool has_access(AccessType type, bench::MemoryRange range) const;
    void merge(const AccessSummary& other);
    /// Returns the heap memory in use, in bytes.
    std::size_t get_size() const { return runs_.capacity() * sizeof(Run); }

private:
    friend class AccessSummaryBuilder;

    /// Consecutive words of the bitmap that have the same value, which is not zero.
    struct Run {
        u32 first_index = 0;
        u32 end_index = 0;
        u64 bits = 0;
    };

    /// Appends the words from `first_index` to before `end_index`, which follow all others.
    void append_run(Run run);

    std::vector<Run> runs_;
};

/// Collects accesses in a dense bitmap, at the cost of two stores for each.
class AccessSummaryBuilder {
public:
    AccessSummaryBuilder();

    void add_batch(const bench::debug::StepBatch& batch);
    /// Returns the accesses since the previous call.
    AccessSummary take_summary();

private:
    std::vector<u64> words_;
    std::vector<u16> is_page_used_;
};

}  // namespace wick::editor::history
