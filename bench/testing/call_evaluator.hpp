#pragma once

#include "bench/testing/assertion_evaluator.hpp"
#include "bench/testing/same_as_check.hpp"

namespace wick::bench::testing {

/// Makes one call of the tested routine, and of the `same_as` routine if there is one, and evaluates the results.
class CallEvaluator {
public:
    /// The arguments are those of TestFixture.
    CallEvaluator(const Plan& plan, session::Session initial_session, const debug::RuntimeChecker* checker,
                  bool is_reused);

    /// Evaluates all checks that apply to one call. Returns false if either routine did not end as the test requires.
    bool evaluate(const CallInput& input, Verdict& verdict);
    /// Evaluates only `same_as`. Passes if the reference routine does not return, because `input` is then invalid.
    void evaluate_same_as(const CallInput& input, Verdict& verdict);
    /// Returns the input for repeating the last call, `index`, with `variation`. Its timeout is far longer than that
    /// call took, but short enough to diagnose an endless loop quickly.
    CallInput make_repetition(i64 index, const Variation& variation) const;
    /// Returns the request that replays the tested routine with `input`. The fixture is left before that call.
    session::RunRequest make_replay_request(const CallInput& input);

    TestFixture fixture;
    std::optional<SameAsCheck> same_as;

private:
    bool has_ended_as_required(const session::RunResult& result) const;
    void add_run_failure(Verdict& verdict) const;

    const Plan& plan_;
    AssertionEvaluator assertions_;
};

}  // namespace wick::bench::testing
