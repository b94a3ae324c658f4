#pragma once

#include <optional>
#include <vector>

#include "bench/memory_range.hpp"
#include "bench/recording.hpp"

namespace wick::bench::debug {

/// A call, trap or interrupt that has not returned.
struct CallRecord {
    LinearAddress site = 0;  ///< the calling instruction, or the interrupted one
    u32 return_sp = 0;       ///< SP before the call
    u32 entry_sp = 0;        ///< SP on entry to the callee
    bool is_interrupt = false;
};

constexpr bool is_call_or_exception(StepKind kind) {
    return kind == StepKind::call || kind == StepKind::trap || kind == StepKind::interrupt;
}

/// A shadow call stack. It is separate from the machine's stack because programs load SP, return with jumps, jump with
/// returns and abandon calls. `Entry` derives from CallRecord. Each query returns the number of calls that remain
/// active.
template <typename Entry>
class CallStack {
public:
    std::vector<Entry> calls;

    /// Updates `calls` for `step`. If it is a return instruction that matches a call, returns that call.
    std::optional<Entry> track_step(const Step& step, u32 sp_before, LinearAddress next_pc) {
        if (is_call_or_exception(step.kind)) {
            const CallRecord call{step.pc, sp_before, step.sp, step.kind == StepKind::interrupt};
            calls.erase(calls.begin() + get_depth_before_call(call), calls.end());
            calls.emplace_back() = call;
        } else if (step.kind != StepKind::subroutine_return) {
            if (get_depth_after_jump(step, next_pc) < calls.size()) calls.pop_back();
        } else if (const std::size_t depth = get_depth_after_return(step.sp, next_pc); depth < calls.size()) {
            const Entry call = calls[depth];
            calls.erase(calls.begin() + depth, calls.end());
            return call;
        }
        return std::nullopt;
    }

    /// Returns the depth after a return instruction. A return that matches no call is treated as a jump.
    std::size_t get_depth_after_return(u32 sp, LinearAddress next_pc) const {
        if (calls.empty()) return 0;
        if (calls.back().return_sp == sp || is_return_address(calls.back(), next_pc)) return calls.size() - 1;
        return find_matching_call([&](const CallRecord& call) { return call.return_sp == sp; });
    }

    /// Returns the depth after any other instruction. An indirect jump may be a return, as in `pop hl : jp (hl)`.
    std::size_t get_depth_after_jump(const Step& step, LinearAddress next_pc) const {
        const bool is_return = !calls.empty() && calls.back().return_sp == step.sp &&
                               next_pc - step.pc > max_call_size && is_return_address(calls.back(), next_pc);
        return calls.size() - (is_return ? 1 : 0);
    }

    /// Returns the addresses to which a jump may be a return, if SP is `sp`. The range is usually empty.
    MemoryRange get_jump_return_range(u32 sp) const {
        if (calls.empty() || calls.back().return_sp != sp) return {};
        return {calls.back().site, max_call_size + 1};
    }

    /// Returns the depth before `call` is pushed. An active call with the same site and SP has been abandoned.
    std::size_t get_depth_before_call(const CallRecord& call) const {
        if (calls.size() >= max_depth) return max_depth - 1;
        if (calls.empty() || call.return_sp < calls.back().return_sp) return calls.size();
        return find_matching_call([&](const CallRecord& active_call) {
            return active_call.return_sp == call.return_sp &&
                   (call.is_interrupt ? active_call.is_interrupt : active_call.site == call.site);
        });
    }

private:
    static constexpr std::size_t max_depth = 1 << 16;
    static constexpr std::size_t max_search_depth = 64;
    static constexpr u32 max_call_size = 6;

    static bool is_return_address(const CallRecord& call, LinearAddress pc) {
        return call.is_interrupt ? pc == call.site : pc - call.site - 1 < max_call_size;
    }

    template <typename Predicate>
    std::size_t find_matching_call(Predicate is_match) const {
        for (std::size_t i = calls.size(); i > 0 && calls.size() - i < max_search_depth; --i) {
            if (is_match(calls[i - 1])) return i - 1;
        }
        return calls.size();
    }
};

}  // namespace wick::bench::debug
