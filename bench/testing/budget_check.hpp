// The key `budgets` and budget comments: cycle limits for every execution of a routine or section during a test.
#pragma once

#include <span>

#include "bench/testing/result.hpp"

namespace wick::bench::testing {

void parse_budgets_key(const TomlValue& value, const session::Session& session, Plan& plan);
/// Adds a budget for the routine or section that the key of `entry` names.
void add_budget(const TomlValue& entry, bool is_exact, const session::Session& session, Plan& plan);
/// Adds a budget for each budget comment in the source of the program.
void add_comment_budgets(const session::Session& session, Plan& plan);

/// Adds a note at the first source line of `routine`, if that line is known.
void add_routine_note(Diagnostic& failure, const session::Session& session, const session::Address& routine);

/// Accumulates the timings of the initial run and of all calls, and compares them with the budgets of a plan.
class BudgetCheck {
public:
    explicit BudgetCheck(const Plan& plan)
        : plan_(plan), timings_(plan.budgets.size()), routine_sizes_(plan.budgets.size()) {}

    /// Measures the size of each routine. Call it before the run, because a program may modify its code.
    void measure_routine_sizes(const session::Session& session);
    void add_initial_run(std::span<const session::Timing> timings);
    void add_calls(std::span<const SweepTiming> timings);
    /// Adds a measurement for each budget to `execution`, and a failure for each violated budget.
    void evaluate(const FinishedRun& run, Execution& execution) const;

private:
    /// The value of SweepTiming::slowest_call_index for a maximum that occurred before the calls.
    static constexpr i64 initial_run_index = -1;

    std::optional<Diagnostic> find_violation(std::size_t budget_index, session::RunEndReason stop_reason) const;

    const Plan& plan_;
    std::vector<SweepTiming> timings_;
    std::vector<std::optional<u32>> routine_sizes_;
};

}  // namespace wick::bench::testing
