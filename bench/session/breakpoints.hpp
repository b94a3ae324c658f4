#pragma once

#include <unordered_map>

#include "bench/debug_interface.hpp"

namespace wick::bench::session {

/// Reference-counted breakpoints: one stays set until every `acquire` of its address has a matching `release`.
class Breakpoints {
public:
    explicit Breakpoints(DebugInterface& machine) : machine_(machine) {}
    Breakpoints(const Breakpoints&) = delete;
    Breakpoints& operator=(const Breakpoints&) = delete;
    ~Breakpoints() {
        for (const auto& [address, count] : reference_counts_) machine_.set_breakpoint(address, false);
    }

    void acquire(u32 address) {
        const auto [entry, is_new] = reference_counts_.try_emplace(address);
        if (is_new) machine_.set_breakpoint(address, true);
        ++entry->second;
    }

    void release(u32 address) {
        release_lazily(address);
        clear_if_unused(address);
    }
    /// Releases `address`, which is likely to be acquired again, and leaves its breakpoint set.
    void release_lazily(u32 address) { --reference_counts_.at(address); }

    /// Clears the breakpoint at `address` if it has no reference. Call it at each stop.
    void clear_if_unused(u32 address) {
        const auto entry = reference_counts_.find(address);
        if (entry == reference_counts_.end() || entry->second != 0) return;
        reference_counts_.erase(entry);
        machine_.set_breakpoint(address, false);
    }
    void clear_unused() {
        std::erase_if(reference_counts_, [&](const auto& entry) {
            if (entry.second == 0) machine_.set_breakpoint(entry.first, false);
            return entry.second == 0;
        });
    }

private:
    DebugInterface& machine_;
    std::unordered_map<u32, int> reference_counts_;  ///< has each address whose breakpoint is set
};

}  // namespace wick::bench::session
