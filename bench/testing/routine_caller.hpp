#pragma once

#include "bench/testing/screen_check.hpp"
#include "bench/testing/unset_state_check.hpp"

namespace wick::bench::testing {

/// Makes any call of the sweep of a plan from the same initial state, and evaluates the checks that apply to a call.
/// Each thread has its own instance.
class RoutineCaller {
public:
    /// `initial_session` and `checker`, which may be null, have completed the initial run.
    RoutineCaller(const Plan& plan, session::Session initial_session, const debug::RuntimeChecker* checker);

    /// Makes the call `call_index`. The session remains in the state after the call.
    const session::RunResult& make_call(i64 call_index, Verdict& verdict);
    const session::Session& get_session() const { return original_.fixture.session; }
    /// Returns the cycle count of the `same_as` routine in the last call, if there is such a routine.
    std::optional<Cycles> get_reference_cycles() const;
    /// Returns whether the last call ends the sweep: a routine did not return, or the result depends on unset state.
    bool has_aborted() const { return has_aborted_; }
    /// Returns whether either routine has written anything that `results` lists, in any call so far.
    bool has_written_results() const { return original_.same_as && original_.same_as->has_written_results(); }

private:
    void check_unmatched_writes(i64 call_index, Verdict& verdict);

    std::unique_ptr<CallEvaluator> repeated_;  ///< repeats calls with variations, if the plan requires that
    CallEvaluator original_;
    std::optional<UnsetStateCheck> unset_state_check_;
    std::optional<ScreenConsistencyCheck> screen_check_;
    bool has_aborted_ = false;
};

}  // namespace wick::bench::testing
