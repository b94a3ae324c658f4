#include "bench/testing/cycle_check.hpp"

#include "bench/session/replay.hpp"
#include "bench/testing/budget_check.hpp"
#include "bench/testing/value_parsers.hpp"

namespace wick::bench::testing {
namespace {

class CycleAssertion final : public Assertion {
public:
    using Assertion::Assertion;

    void evaluate(const session::RunResult& result, Verdict& verdict) override {
        for (const auto& [limit, source] : plan_.cycle_limits) {
            if (limit.is_satisfied_by(result.cycles)) continue;
            verdict.add_failure([&] {
                Diagnostic failure = source.make_error(
                    limit.get_failure_id(), "{} took {} cycles, {}", result.was_called ? plan_.call_name : "the run",
                    format_number(result.cycles), limit.format_violation(result.cycles, result.includes_firmware));
                if (plan_.request.call) add_routine_note(failure, session_, *plan_.request.call);
                if (!limit.is_exact) {
                    const session::Interval interval{machine_.get_clock() - result.cycles, result.cycles};
                    failure.notes.append_range(
                        session::explain_cycles(session_, verdict.get_replay_request(), interval));
                }
                return failure;
            });
        }
    }
};

void add_cycle_limit(const TomlValue& value, bool is_exact, const session::Session& session, Plan& plan) {
    if (value.kind == TomlValue::Kind::table) {
        for (const TomlValue& entry : value.get_entries()) add_budget(entry, is_exact, session, plan);
    } else {
        plan.cycle_limits.push_back({{parse_cycles_value(value, session), is_exact}, value});
    }
}

}  // namespace

void parse_cycles_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    add_cycle_limit(value, /*is_exact=*/true, session, plan);
}

void parse_max_cycles_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    add_cycle_limit(value, /*is_exact=*/false, session, plan);
}

std::unique_ptr<Assertion> make_cycle_assertion(const Plan& plan, const session::Session& session) {
    return plan.cycle_limits.empty() ? nullptr : std::make_unique<CycleAssertion>(plan, session);
}

}  // namespace wick::bench::testing
