#include "editor/history/request_inputs.hpp"

#include "bench/session/replay.hpp"
#include "editor/history/step_phases.hpp"

namespace wick::editor::history {
namespace {

using bench::session::RunRequest;
using bench::session::Session;

/// Returns the input that restores the present state of `machine`, in which a phase of `step` begins.
Input make_restoring_input(bench::Machine& machine, const RunRequest& step, bool is_first) {
    const auto keys = std::make_shared<const bench::session::KeySchedule>(step.key_presses);
    Input input{.clock = machine.get_clock(), .keys = keys};
    input.apply = [state = machine.save_checkpoint(), keys, is_first](bench::Machine& target) {
        target.restore_checkpoint(state);
        if (is_first) keys->apply_events(target, target.get_frame());
    };
    for (const auto& [address, bytes] : step.pokes)
        input.written_ranges.push_back({address.resolve_linear_address(machine), static_cast<u32>(bytes.size())});
    for (const auto& [cell, value] : step.assignments) {
        if (!cell.register_index)
            input.written_ranges.push_back({cell.address.resolve_linear_address(machine), cell.bits / 8});
    }
    return input;
}

void record_step(Session& session, const RunRequest& step, RequestInputs& recorded) {
    InputLog& inputs = recorded.inputs;
    const auto add_input = [&] {
        const bool is_first = inputs.empty();
        inputs.push_back(make_restoring_input(session.get_machine(), step, is_first));
        inputs.back().begins_run = is_first || recorded.was_called;
    };
    recorded.was_called = run_step_phases(session, step, add_input).was_called;
    inputs.back().begins_run |= recorded.was_called;
}

}  // namespace

RequestInputs record_request_inputs(const Session& initial_session, const RunRequest& request) {
    RequestInputs recorded;
    Session session(initial_session);
    for (const RunRequest& step : request.earlier_steps) record_step(session, step, recorded);
    record_step(session, bench::session::remove_observers(request), recorded);
    recorded.end_clock = session.get_machine().get_clock();
    return recorded;
}

}  // namespace wick::editor::history
