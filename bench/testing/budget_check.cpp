#include "bench/testing/budget_check.hpp"

#include <algorithm>

#include "bench/session/replay.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/testing/routine_size.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {

void parse_budgets_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) add_budget(entry, /*is_exact=*/false, session, plan);
}

void add_budget(const TomlValue& entry, bool is_exact, const session::Session& session, Plan& plan) {
    plan.request.timed_sections.push_back(
        entry.locate_errors_at_key([&] { return session::parse_timed_section(session, entry.key); }));
    const CycleLimit limit{parse_cycles_value(entry, session), is_exact};
    plan.budgets.push_back({limit, entry.make_key_error(limit.get_failure_id(), "")});
}

void add_comment_budgets(const session::Session& session, Plan& plan) {
    const std::vector<assembler::engine::BudgetPragma>& comments = session.get_program().budgets;
    for (std::size_t index = 0; index < comments.size(); ++index) {
        const assembler::engine::BudgetPragma& comment = comments[index];
        if (comment.label.empty()) {
            throw Error(diag::invalid_budget_comment, comment.location,
                        fmt::format("the comment with '{}' does not define a budget; write it on the line of the "
                                    "routine's label, as in 'draw: ; wick: budget=70500'",
                                    comment.limit));
        }
        try {
            plan.request.timed_sections.push_back(session::parse_timed_section(session, comment.label));
            const Cycles limit = session::parse_number(session, comment.limit, 0, session::limits::max_run_cycles,
                                                       session::Quantity::cycles);
            plan.budgets.push_back({{limit}, {.location = comment.location}, index});
        } catch (const Error& error) {
            throw Error(error.get_id(), comment.location,
                        fmt::format("in the budget of {}: {}", comment.label, error.what()));
        }
    }
}

void add_routine_note(Diagnostic& failure, const session::Session& session, const session::Address& routine) {
    const session::ProgramSymbols& symbols = session.get_symbols();
    const LinearAddress address = routine.resolve_linear_address(session.get_machine());
    if (!symbols.find_line_span(address)) return;
    failure.notes.push_back(
        symbols.make_diagnostic(address, symbols.format_symbolic_address(address) + " starts here", Severity::note));
}

void BudgetCheck::measure_routine_sizes(const session::Session& session) {
    for (std::size_t i = 0; i < routine_sizes_.size(); ++i) {
        const session::TimedSection& section = plan_.request.timed_sections[i];
        if (!section.end) routine_sizes_[i] = measure_routine_size(session, section.start);
    }
}

void BudgetCheck::add_initial_run(std::span<const session::Timing> timings) {
    for (std::size_t i = 0; i < timings.size(); ++i) timings_[i] = {timings[i], initial_run_index};
}

void BudgetCheck::add_calls(std::span<const SweepTiming> timings) {
    for (std::size_t i = 0; i < timings.size(); ++i) timings_[i].merge(timings[i]);
}

std::optional<Diagnostic> BudgetCheck::find_violation(std::size_t budget_index,
                                                      session::RunEndReason stop_reason) const {
    const session::TimedSection& section = plan_.request.timed_sections[budget_index];
    const Budget& budget = plan_.budgets[budget_index];
    const CycleLimit& limit = budget.limit;
    const auto& [timing, call_index] = timings_[budget_index];
    const auto make_failure = [&](DiagnosticId id, std::string_view predicate) {
        Diagnostic failure = budget.failure_template;
        failure.id = id;
        failure.message = fmt::format("{} {}", section.name, predicate);
        return failure;
    };

    if (timing.count != 0 && !limit.is_satisfied_by(timing.max)) {
        const std::string input = call_index == initial_run_index ? "" : plan_.sweep.format_input(call_index);
        const std::string context = input.empty() ? fmt::format("in frame {}", timing.worst_frame) : "with " + input;
        return make_failure(limit.get_failure_id(),
                            fmt::format("took {} cycles {}, {}", format_number(timing.max), context,
                                        limit.format_violation(timing.max, timing.includes_firmware)));
    }
    if (timing.count != 0 && !limit.is_satisfied_by(timing.min)) {
        return make_failure(limit.get_failure_id(),
                            fmt::format("took a minimum of {} cycles, {}", format_number(timing.min),
                                        limit.format_violation(timing.min, timing.includes_firmware)));
    }
    if (timing.abandoned_count != 0) {
        return make_failure(diag::budget_not_measured,
                            fmt::format("did not return to its caller in {}; time it as a section, \"FROM..TO\"",
                                        format_count(timing.abandoned_count, "call")));
    }
    // A section that is unfinished because the program exited, returned or reached `until` is not hanging.
    const bool may_be_hanging = !section.end || stop_reason == session::RunEndReason::frames;
    const bool is_over_budget = timing.unfinished_cycles > limit.cycles && may_be_hanging;
    const bool is_unmeasured = timing.count == 0 && budget.must_be_reached();
    if (timing.unfinished_cycles && (is_over_budget || is_unmeasured)) {
        return make_failure(
            is_over_budget ? limit.get_failure_id() : diag::budget_not_measured,
            fmt::format("began in frame {} and never {}: the run ended {} cycles later{}", timing.unfinished_frame,
                        section.end ? "ended" : "returned", format_number(*timing.unfinished_cycles),
                        is_over_budget
                            ? ", " + limit.format_violation(*timing.unfinished_cycles, timing.includes_firmware)
                            : ""));
    }
    if (is_unmeasured)
        return make_failure(diag::budget_not_measured, "was never reached, so its budget was not checked");
    return std::nullopt;
}

void BudgetCheck::evaluate(const FinishedRun& run, Execution& execution) const {
    for (std::size_t i = 0; i < timings_.size(); ++i) {
        const session::TimedSection& section = plan_.request.timed_sections[i];
        const Budget& budget = plan_.budgets[i];
        const auto& [timing, call_index] = timings_[i];
        std::optional<Diagnostic> failure = find_violation(i, run.result.end_reason);
        if (!budget.must_be_reached() && timing.count == 0 && !failure) continue;
        if (budget.comment_index) execution.evaluated_comments.push_back(*budget.comment_index);
        execution.result.measurements.push_back({section.name, timing, budget.limit, routine_sizes_[i], true});
        if (!failure) continue;
        if (!budget.comment_index) add_routine_note(*failure, run.session, section.start);
        if (!budget.limit.is_exact && timing.max > budget.limit.cycles) {
            const session::RunRequest request =
                plan_.sweep.make_call_request(plan_.request, std::max<i64>(call_index, 0));
            const session::Interval interval{timing.worst_clock, timing.max, section.end.has_value()};
            failure->notes.append_range(session::explain_cycles(run.session, request, interval));
        }
        if (timing.count != 0 && !budget.limit.is_satisfied_by(timing.max))
            execution.result.locate_failure({.clock = timing.worst_clock});
        execution.result.failures.push_back(std::move(*failure));
    }
}

}  // namespace wick::bench::testing
