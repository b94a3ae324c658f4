#pragma once

#include <memory>
#include <vector>

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

/// Evaluates all assertions of a plan on the machine of one session.
class AssertionEvaluator {
public:
    /// `plan` and `session` must outlive the evaluator.
    AssertionEvaluator(const Plan& plan, const session::Session& session);

    /// Returns the observers that the assertions require.
    std::vector<debug::Observer*> get_observers();
    /// Saves the state that `old.` and `preserves` refer to.
    void save_initial_state();
    void evaluate(const session::RunResult& result, Verdict& verdict);

private:
    std::vector<std::unique_ptr<Assertion>> assertions_;
};

}  // namespace wick::bench::testing
