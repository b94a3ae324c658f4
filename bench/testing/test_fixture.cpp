#include "bench/testing/test_fixture.hpp"

#include <algorithm>
#include <utility>

namespace wick::bench::testing {

TestFixture::TestFixture(const Plan& plan, session::Session initial_session,
                         const debug::RuntimeChecker* initial_checker, bool is_reused)
    : session(std::move(initial_session)),
      request(plan.request),
      sweep_(plan.sweep),
      axis_values_(plan.sweep.axes.size()) {
    if (initial_checker) request.checker = &checker.emplace(*initial_checker);
    if (is_reused) initial_state_ = session.get_machine().save_checkpoint();
    if (checker) checker->save_checkpoint();
}

void TestFixture::prepare_call(const CallInput& input) {
    Machine& machine = session.get_machine();
    if (runner_) {
        machine.restore_checkpoint(initial_state_);
        if (checker) checker->restore_checkpoint();
    } else {
        runner_ = std::make_unique<session::Runner>(session, request);
    }
    sweep_.compute_input(input.index, axis_values_);
    for (std::size_t i = 0; i < axis_values_.size(); ++i) runner_->assign_cell(sweep_.axes[i].cell, axis_values_[i]);
    for (const BitFlip& flip : input.variation) flip.apply(machine);
    std::ranges::fill(result.timings, session::Timing{});
    device_log.clear();
}

void TestFixture::call_routine(const CallInput& input) {
    const std::optional<Cycles> start_cycle = sweep_.get_start_cycle(input.index);
    if (sound_recorder_) sound_recorder_->start(session.get_machine());
    if (input.timeout) {
        runner_->call_routine(*request.call, start_cycle, *input.timeout, result);
    } else {
        runner_->call_routine(*request.call, start_cycle, result);
    }
    if (sound_recorder_ && !session::is_failure(result.end_reason)) sound_track = &sound_recorder_->finish();
}

}  // namespace wick::bench::testing
