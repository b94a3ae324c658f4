#include "editor/player/script.hpp"

#include "bench/session/replay.hpp"
#include "bench/session/scenario_state.hpp"
#include "editor/history/step_phases.hpp"

namespace wick::editor::player {
namespace {

/// Runs `step`, and appends a segment to `script` for each of its phases.
bench::session::RunResult record_segments(bench::session::Session& session, const ExecutedStep& step, Script& script) {
    bench::Machine& machine = session.get_machine();
    const auto begin_segment = [&] {
        const bench::session::ScenarioState& state = session.get_scenario_state();
        const bool is_after_call = state.suspended_program.has_value();
        const bool continues_previous = !script.empty() && !is_after_call && !step.request.call;
        script.push_back({.start = machine.save_checkpoint(),
                          .keys = bench::session::KeySchedule(step.request.key_presses),
                          .continues_previous = continues_previous,
                          .starts_at_arrival = continues_previous && state.arrival_pc == machine.get_pc()});
        if (machine.get_frame() < step.final_frame) machine.set_frame_capture(false);
    };
    bench::session::RunRequest request = step.request;
    // The next segment's checkpoint then has the part of its first frame that is already drawn.
    request.first_captured_frame = step.final_frame;
    return history::run_step_phases(session, std::move(request), begin_segment,
                                    [&] { script.back().end_clock = machine.get_clock(); });
}

}  // namespace

Script make_interactive_script(bench::session::Session session) {
    return {{.start = session.get_machine().save_checkpoint()}};
}

Script make_test_script(bench::session::Session session, std::span<const ExecutedStep> steps) {
    using bench::session::RunEndReason;
    Script script;
    bool can_continue = session.get_start_mode() == bench::session::StartMode::booted;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        const bench::session::RunRequest& request = steps[index].request;
        // The steps after a sweep start from the state before it, and do not list it as an earlier step.
        const bool is_sweep =
            index + 1 < steps.size() && steps[index + 1].request.earlier_steps.size() == request.earlier_steps.size();
        std::optional<bench::session::Session> sweep_session;
        bench::session::Session& step_session = is_sweep ? sweep_session.emplace(session) : session;
        const std::size_t first_segment_index = script.size();
        const bench::session::RunResult result = record_segments(step_session, steps[index], script);
        for (Segment& segment : std::span(script).subspan(first_segment_index)) segment.step_number = index + 1;
        if (index != 0 && steps[index - 1].request.call) script[first_segment_index].continues_previous = false;
        if (step_session.get_scenario_state().is_mid_frame || result.cycles == 0)
            script.back().final_picture = bench::session::get_final_picture(step_session, request, result);
        can_continue &= result.end_reason <= RunEndReason::returned;
    }
    if (can_continue) {
        // A further step without keys resumes the program after a call, and releases the test's keys.
        const i64 frame = session.get_machine().get_frame();
        const ExecutedStep step{{.frames = frame + 1}, frame};
        record_segments(session, step, script);
        script.back().end_clock.reset();
    }
    return script;
}

}  // namespace wick::editor::player
