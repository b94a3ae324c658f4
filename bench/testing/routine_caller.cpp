#include "bench/testing/routine_caller.hpp"

namespace wick::bench::testing {

RoutineCaller::RoutineCaller(const Plan& plan, session::Session initial_session, const debug::RuntimeChecker* checker)
    : repeated_(plan.same_as || has_unset_state(initial_session)
                    ? std::make_unique<CallEvaluator>(plan, initial_session, nullptr, /*is_reused=*/true)
                    : nullptr),
      original_(plan, std::move(initial_session), checker, /*is_reused=*/plan.sweep.count_calls() > 1) {
    if (has_unset_state(get_session())) unset_state_check_.emplace(plan, original_, *repeated_);
    if (ScreenConsistencyCheck::is_required(plan)) screen_check_.emplace(plan, original_.fixture);
}

const session::RunResult& RoutineCaller::make_call(i64 call_index, Verdict& verdict) {
    if (unset_state_check_) unset_state_check_->begin_call(call_index, verdict);
    has_aborted_ = !original_.evaluate({call_index}, verdict);
    if (!has_aborted_ && screen_check_) screen_check_->evaluate(get_session(), verdict);
    if (unset_state_check_ && verdict.has_passed()) {
        unset_state_check_->evaluate(call_index, verdict);
        has_aborted_ = !verdict.has_passed();
    }
    if (original_.same_as && verdict.has_passed()) check_unmatched_writes(call_index, verdict);
    return original_.fixture.result;
}

std::optional<Cycles> RoutineCaller::get_reference_cycles() const {
    if (!original_.same_as) return std::nullopt;
    return original_.same_as->get_reference_fixture().result.cycles;
}

/// A missing write has no visible effect if the byte already holds the value, so the call is repeated with other
/// values in the bytes that only one routine initialises.
void RoutineCaller::check_unmatched_writes(i64 call_index, Verdict& verdict) {
    const auto is_failing = [&](const Variation& variation) {
        Verdict silent_verdict;
        repeated_->evaluate_same_as(original_.make_repetition(call_index, variation), silent_verdict);
        return !silent_verdict.has_passed();
    };
    for (const Variation& variation : original_.same_as->find_unmatched_writes()) {
        if (variation.empty() || !is_failing(variation)) continue;
        verdict.add_failure([&] {
            const Variation cause = minimize_variation(variation, get_session().get_machine(), is_failing);
            repeated_->fixture.prepare_call({call_index, cause});
            return original_.same_as->explain_unmatched_write(
                cause.front().target, repeated_->fixture.session.get_machine().peek_byte(cause.front().target));
        });
        return;
    }
}

}  // namespace wick::bench::testing
