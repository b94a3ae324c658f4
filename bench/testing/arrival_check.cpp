#include "bench/testing/arrival_check.hpp"

#include <cstdlib>

#include "bench/session/operand_grammar.hpp"
#include "bench/session/replay.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/testing/value_forms.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

std::string format_inclusive_range(i64 first, i64 last) {
    return first == last ? format_number(first) : fmt::format("{}..{}", format_number(first), format_number(last));
}

std::string format_jitter(const session::ArrivalStatistics& arrivals) {
    return fmt::format("{} at cycle {}, with a jitter of {}", format_count(arrivals.arrival_count, "arrival"),
                       format_inclusive_range(arrivals.earliest.cycle, arrivals.latest.cycle),
                       format_count(arrivals.latest.cycle - arrivals.earliest.cycle, "cycle"));
}

class ArrivalAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& result, Verdict& verdict) override {
        end_reason_ = result.end_reason;
        for (const auto& [range, source] : plan_.call_counts)
            compare_call_count(result.arrivals[range.probe_index].call_count, range, source, verdict);
        for (const auto& [range, source] : plan_.arrival_cycles)
            compare_arrival_cycles(result.arrivals[range.probe_index], range, source, verdict);
    }

private:
    /// Returns the end of the message for an address that was reached too rarely.
    std::string format_final_activity(const Verdict& verdict) const {
        return plan_.request.call
                   ? ""
                   : "; the program " +
                         session::find_activity(session_, verdict.get_replay_request(), end_reason_).text;
    }

    void compare_call_count(i64 call_count, const ArrivalRange& range, const TomlValue& source,
                            Verdict& verdict) const {
        if (range.contains(call_count)) return;
        verdict.add_failure([&] {
            return source.make_key_error(diag::call_count_mismatch, "{} was called {}, expected {}{}", source.key,
                                         format_count(call_count, "time"), format_inclusive_range(range.min, range.max),
                                         call_count < range.min ? format_final_activity(verdict) : "");
        });
    }

    void compare_arrival_cycles(const session::ArrivalStatistics& arrivals, const ArrivalRange& range,
                                const TomlValue& source, Verdict& verdict) const {
        if (arrivals.arrival_count == 0) {
            verdict.add_failure([&] {
                return source.make_key_error(diag::arrival_cycle_mismatch,
                                             "{} was never reached, so its arrival cycle was not checked{}", source.key,
                                             format_final_activity(verdict));
            });
            return;
        }
        if (range.contains(arrivals.earliest.cycle) && range.contains(arrivals.latest.cycle)) return;
        verdict.add_failure([&] {
            const bool is_late = arrivals.latest.cycle > range.max;
            const session::FramePosition& position = is_late ? arrivals.latest : arrivals.earliest;
            verdict.locate_failure({position.frame, position.cycle});
            Diagnostic failure = source.make_key_error(
                diag::arrival_cycle_mismatch,
                "{} was reached {} {} in frame {}: at cycle {} (line {}, cycle {}), expected {}", source.key,
                format_count(std::abs(position.cycle - (is_late ? range.max : range.min)), "cycle"),
                is_late ? "late" : "early", position.frame, format_number(position.cycle), position.beam.line,
                position.beam.cycle, format_inclusive_range(range.min, range.max));
            const session::Address& address = plan_.request.arrival_probes[range.probe_index].address;
            failure.notes.push_back(session_.get_symbols().make_diagnostic(address.resolve_linear_address(machine_),
                                                                           format_jitter(arrivals), Severity::note));
            return failure;
        });
    }

    session::RunEndReason end_reason_ = session::RunEndReason::frames;
};

/// Parses each entry of `value` as `ADDRESS = NUMBER` or `ADDRESS = "MIN..MAX"`, and adds a probe for its address.
std::vector<Located<ArrivalRange>> parse_arrival_ranges(const TomlValue& value, i64 max_value,
                                                        session::Quantity quantity, const session::Session& session,
                                                        Plan& plan) {
    std::vector<Located<ArrivalRange>> ranges;
    for (const TomlValue& entry : normalize_entries(value)) {
        ArrivalRange range{.probe_index = plan.request.arrival_probes.size()};
        plan.request.arrival_probes.push_back(
            {entry.locate_errors_at_key([&] { return session::parse_address(session, entry.key); })});
        entry.locate_errors_at_value([&] {
            const session::RangeSyntax syntax = session::parse_section_syntax(entry.get_expression());
            if (!syntax.last) session::reject_dashed_range(session, syntax.first);
            range.min = session::parse_number(session, syntax.first, 0, max_value, quantity);
            range.max =
                session::parse_number(session, syntax.last.value_or(syntax.first), range.min, max_value, quantity);
        });
        ranges.push_back({range, entry});
    }
    return ranges;
}

}  // namespace

void parse_calls_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.call_counts =
        parse_arrival_ranges(value, session::limits::max_run_cycles, session::Quantity::other, session, plan);
}

void parse_arrival_cycle_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    // An ST program may lengthen the frame by changing the video mode.
    const Cycles max_cycle = 2 * session.get_machine().get_cycles_per_frame();
    plan.arrival_cycles = parse_arrival_ranges(value, max_cycle, session::Quantity::cycles, session, plan);
}

std::unique_ptr<Assertion> make_arrival_assertion(const Plan& plan, const session::Session& session) {
    if (plan.call_counts.empty() && plan.arrival_cycles.empty()) return nullptr;
    return std::make_unique<ArrivalAssertion>(plan, session);
}

void summarize_arrivals(const FinishedRun& run, TestResult& result) {
    for (const auto& [range, source] : run.plan.arrival_cycles) {
        const session::ArrivalStatistics& arrivals = run.result.arrivals[range.probe_index];
        if (arrivals.arrival_count != 0)
            result.remarks.push_back(fmt::format("{}: {}", source.key, format_jitter(arrivals)));
    }
}

}  // namespace wick::bench::testing
