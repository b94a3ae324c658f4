#include "bench/testing/call_evaluator.hpp"

#include <algorithm>

#include "bench/session/replay.hpp"
#include "bench/session/run_limits.hpp"

namespace wick::bench::testing {

CallEvaluator::CallEvaluator(const Plan& plan, session::Session initial_session, const debug::RuntimeChecker* checker,
                             bool is_reused)
    : fixture(plan, std::move(initial_session), checker, is_reused), plan_(plan), assertions_(plan, fixture.session) {
    fixture.request.call_observers.append_range(assertions_.get_observers());
    if (plan.same_as) same_as.emplace(plan, fixture);
}

bool CallEvaluator::has_ended_as_required(const session::RunResult& result) const {
    return result.end_reason == session::RunEndReason::returned ||
           (plan_.stop && plan_.stop->expected == result.end_reason);
}

void CallEvaluator::add_run_failure(Verdict& verdict) const {
    verdict.add_failure(
        [&] { return session::explain_run_failure(fixture.session, verdict.get_replay_request(), fixture.result); });
}

bool CallEvaluator::evaluate(const CallInput& input, Verdict& verdict) {
    fixture.prepare_call(input);
    assertions_.save_initial_state();
    fixture.call_routine(input);

    const bool has_ended = has_ended_as_required(fixture.result);
    if (has_ended) {
        assertions_.evaluate(fixture.result, verdict);
    } else {
        add_run_failure(verdict);
    }
    if (fixture.checker && !fixture.checker->is_clean())
        verdict.add_failures([&] { return fixture.checker->get_diagnostics(); });
    if (!has_ended || !same_as) return has_ended;
    same_as->call_reference(input);
    return same_as->compare_results(input, verdict);
}

void CallEvaluator::evaluate_same_as(const CallInput& input, Verdict& verdict) {
    same_as->call_reference(input);
    if (!has_ended_as_required(same_as->get_reference_fixture().result)) return;
    fixture.prepare_call(input);
    fixture.call_routine(input);
    if (has_ended_as_required(fixture.result)) {
        same_as->compare_results(input, verdict);
    } else {
        add_run_failure(verdict);
    }
}

CallInput CallEvaluator::make_repetition(i64 index, const Variation& variation) const {
    // A loop of 65,536 short iterations fits in the constant term.
    const Cycles cycles = std::max(fixture.result.cycles, same_as ? same_as->get_reference_fixture().result.cycles : 0);
    const Cycles limit = plan_.request.cycle_limit.value_or(session::limits::default_run_cycles);
    return {index, variation, std::min(limit, 256 * cycles + 10'000'000)};
}

session::RunRequest CallEvaluator::make_replay_request(const CallInput& input) {
    session::RunRequest request = plan_.sweep.make_call_request(plan_.request, input.index);
    fixture.prepare_call(input);
    append_assignments(request, {input.variation.begin(), input.variation.end()}, fixture.session);
    return request;
}

}  // namespace wick::bench::testing
