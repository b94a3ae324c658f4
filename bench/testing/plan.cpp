#include "bench/testing/plan.hpp"

#include <algorithm>
#include <cstdlib>

#include "bench/testing/budget_check.hpp"
#include "bench/testing/sweep_keys.hpp"
#include "bench/testing/test_keys.hpp"

namespace wick::bench::testing {
namespace {

void check_prerequisite_keys(const TomlValue& keys) {
    for (const TestKey& key : get_test_keys()) {
        const TomlValue* value = keys.find_entry(key.name);
        if (value == nullptr || key.prerequisite.empty() || keys.find_entry(key.prerequisite)) continue;
        value->fail_at_key(diag::missing_test_key, "'{}' requires the key '{}'", key.name, key.prerequisite);
    }
}

void add_size_warnings(Plan& plan) {
    const auto add_warning = [&](const session::Cell& cell) {
        if (!cell.may_be_wider) return;
        std::string message = session::format_size_warning(cell);
        if (std::ranges::contains(plan.warnings, message, &Diagnostic::message)) return;
        plan.warnings.push_back(plan.keys.make_warning(diag::undeclared_size, std::move(message)));
    };
    for (const session::Assignment& assignment : plan.request.assignments) add_warning(assignment.cell);
    for (const SweepAxis& axis : plan.sweep.axes) add_warning(axis.cell);
    for (const StateVariable& variable : plan.variables) add_warning(variable.cell);
    for (const auto& [value, source] : plan.values) add_warning(value.cell);
    for (const auto& [cell, source] : plan.preserved_cells) add_warning(cell);
}

}  // namespace

std::string CycleLimit::format_violation(Cycles actual, bool includes_firmware) const {
    const std::string_view relation = !is_exact         ? "over the budget of"
                                      : actual > cycles ? "more than the expected"
                                                        : "fewer than the expected";
    return fmt::format("{} {} {}{}", format_number(std::abs(actual - cycles)), relation, format_number(cycles),
                       includes_firmware ? " (including built-in firmware)" : "");
}

bool Plan::has_explicit_budget() const {
    return std::ranges::any_of(budgets, [](const Budget& budget) { return !budget.comment_index; });
}

bool Plan::has_checks() const {
    return has_explicit_budget() || has_inline_results() || !expected_files.empty() || !cycle_limits.empty() ||
           !call_counts.empty() || !arrival_cycles.empty() || !preserved_cells.empty() || stop || same_as ||
           max_stack || writes_only || use_runtime_checker || sound || sound_jitter;
}

bool Plan::has_inline_results() const {
    const auto is_inline = [](const Located<ExpectedMemory>& entry) { return !entry.expected.file; };
    return console || !console_substrings.empty() || !values.empty() || std::ranges::any_of(memory, is_inline);
}

Plan make_plan(const TomlValue& keys, const session::Session& session, bool update_files) {
    check_prerequisite_keys(keys);
    Plan plan{.keys = keys, .update_files = update_files};
    parse_test_keys<PlanKeyParser>(keys, session, plan);
    check_sweep_size(plan);
    add_comment_budgets(session, plan);
    add_size_warnings(plan);
    return plan;
}

}  // namespace wick::bench::testing
