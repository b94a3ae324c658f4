#include "bench/session/replay.hpp"

#include <algorithm>
#include <map>

#include "bench/debug/interrupt_tracker.hpp"
#include "bench/debug/jump_history.hpp"
#include "bench/debug/wait_site_finder.hpp"
#include "bench/debug/write_observers.hpp"
#include "bench/session/message_format.hpp"
#include "bench/session/scenario_state.hpp"
#include "support/message_format.hpp"

namespace wick::bench::session {
namespace {

/// Accumulates the cycles of each instruction during an interval.
class IntervalProfiler : public debug::Observer {
public:
    struct Cost {
        Cycles cycles = 0;
        i64 execution_count = 0;
    };

    explicit IntervalProfiler(const Interval& interval)
        : remaining_cycles_(interval.cycles), includes_interrupts_(interval.includes_interrupts) {}

    DetailLevel get_detail_level() const override { return DetailLevel::steps; }
    void process_batch(const debug::StepBatch& batch, const Machine& /*machine*/) override {
        for (std::size_t i = 0; i < batch.steps.size() && remaining_cycles_ > 0; ++i) {
            if (interrupts_.is_in_handler(batch, i) && !includes_interrupts_) continue;
            const Step& step = batch.steps[i];
            Cost& cost = costs[step.pc];
            cost.cycles += step.cycles;
            cost.execution_count += step.is_instruction() ? 1 : 0;
            remaining_cycles_ -= step.cycles;
        }
    }

    std::map<LinearAddress, Cost> costs;

private:
    Cycles remaining_cycles_;
    bool includes_interrupts_;
    debug::InterruptTracker interrupts_;
};

std::string_view get_jump_verb(StepKind kind) {
    switch (kind) {
    case StepKind::call: return "called";
    case StepKind::subroutine_return: return "returned to";
    case StepKind::trap: return "trapped to";
    case StepKind::interrupt: return "was interrupted by";
    default: return "jumped to";
    }
}

std::string describe_missed_goal(const Session& session, const RunRequest& request, const RunResult& result) {
    const auto get_address_name = [&](const Address& address) {
        return session.get_symbols().format_symbolic_address(address.resolve_linear_address(session.get_machine()));
    };
    if (result.was_called && request.call) return fmt::format("{} never returned", get_address_name(*request.call));
    if (request.until) {
        const std::string arrival_text =
            result.arrival_count == 0
                ? "never reached"
                : fmt::format("reached {} of {} times", result.arrival_count, request.arrival_count);
        return fmt::format("{} was {}{}", get_address_name(*request.until), arrival_text,
                           request.call ? ", so no call was made" : "");
    }
    return request.frames ? fmt::format("the run did not complete {}", format_count(*request.frames, "frame"))
                          : "the program did not exit";
}

/// Returns the ID and the message for a failed run.
std::pair<DiagnosticId, std::string> describe_failure(const Session& session, const RunRequest& request,
                                                      const RunResult& result, std::string_view activity) {
    const Machine& machine = session.get_machine();
    std::string goal_text = describe_missed_goal(session, request, result);
    if (const std::optional<std::string> load = machine.describe_pending_load()) goal_text += ", while " + *load;
    if (result.was_called && machine.translate_address(result.call_sp) != result.call_stack_address) {
        return {diag::stack_paged_out,
                fmt::format("{}: the stack at {}, which contains its return address, is paged out; page it in before "
                            "returning, or move the stack with --set sp=0xC000 or set = {{ sp = 0xC000 }}",
                            goal_text, session.get_symbols().format_address(result.call_sp))};
    }
    if (machine.is_deadlocked())
        return {diag::interrupt_deadlock, fmt::format("{}: the program {}", goal_text, locked_up_description)};
    switch (result.end_reason) {
    case RunEndReason::crashed:
        if (machine.has_used_unsupported_feature()) {
            return {diag::unsupported_machine_feature,
                    fmt::format("unsupported in frame {}: {} (the program did not crash)", machine.get_frame(),
                                machine.get_crash_reason())};
        }
        return {diag::program_crashed,
                fmt::format("crashed in frame {}: {}", machine.get_frame(), machine.get_crash_reason())};
    case RunEndReason::exited:
        return {diag::unexpected_exit, fmt::format("{}: the program {}", goal_text, format_exit_status(machine))};
    case RunEndReason::limit:
        return {diag::cycle_limit_reached,
                fmt::format("{}: the run reached the cycle limit after {} cycles; the program {}", goal_text,
                            format_number(result.cycles), activity)};
    default:
        return {diag::address_not_reached, fmt::format("{}: the run ended after {}; the program {}", goal_text,
                                                       format_count(machine.get_frame(), "frame"), activity)};
    }
}

/// Returns whether `drawn` has a pixel that matches neither the video state `before` the frame nor the state `after`
/// it.
bool has_raster_effects(const Picture& drawn, const Picture& before, const Picture& after) {
    if (drawn.pixels.size() != before.pixels.size() || drawn.pixels.size() != after.pixels.size()) return true;
    for (std::size_t i = 0; i < drawn.pixels.size(); ++i) {
        if (drawn.pixels[i] != before.pixels[i] && drawn.pixels[i] != after.pixels[i]) return true;
    }
    return false;
}

}  // namespace

RunRequest remove_observers(RunRequest request) {
    request.timed_sections.clear();
    request.arrival_probes.clear();
    request.observers.clear();
    request.call_observers.clear();
    request.checker = nullptr;
    request.observation_start_frame = 0;
    request.on_frame = nullptr;
    request.first_captured_frame.reset();
    return request;
}

Activity find_activity(const Session& session, const RunRequest& request, RunEndReason end_reason) {
    const Machine& machine = session.get_machine();
    const LinearAddress final_pc = machine.translate_address(machine.get_pc());
    if (end_reason == RunEndReason::exited) return {final_pc, format_exit_status(machine)};

    // The whole run is observed only if the program has been in the firmware for all of the last frames.
    constexpr i64 recent_frame_count = 50;
    std::optional<debug::WaitSite> site;
    for (const i64 first_frame : {machine.get_frame() - recent_frame_count, i64{0}}) {
        debug::WaitSiteFinder finder(machine.get_frame() - 1);
        RunRequest replay_request = remove_observers(request);
        replay_request.observers = {&finder};
        replay_request.observation_start_frame = first_frame;
        Session replay_session = session.make_restarted_session();
        run_program(replay_session, replay_request);
        site = finder.find_site(machine, /*includes_handlers=*/first_frame <= 0);
        if (site || first_frame <= 0) break;
    }
    const auto [pc, kind] = site.value_or(debug::WaitSite{final_pc});
    const std::string_view state = kind == debug::WaitSite::Kind::running   ? "running at"
                                   : kind == debug::WaitSite::Kind::waiting ? "waiting at"
                                                                            : "waiting in the firmware, called from";
    const ProgramSymbols& symbols = session.get_symbols();
    std::string text = fmt::format("is {} {}", state, symbols.format_location(pc));
    // A line of a macro, such as one that makes every system call, does not identify the part of the program.
    const linker::object::LineSpan* span = symbols.find_line_span(pc);
    if (span && span->is_in_macro()) {
        const Location call = symbols.get_location(span->expansion);
        text += fmt::format(", in the macro called at {}:{}", call.file, call.line);
    }
    return {pc, std::move(text)};
}

Diagnostic explain_run_failure(const Session& session, const RunRequest& request, const RunResult& result) {
    // After a wild jump, a Z80 can execute 64 KiB of zeros as NOPs before the run stops.
    constexpr Cycles replay_cycles = 500'000;
    const Machine& machine = session.get_machine();
    const ProgramSymbols& symbols = session.get_symbols();
    LinearAddress address = machine.translate_address(machine.get_pc());

    Activity activity;
    debug::JumpHistory history;
    if (result.end_reason == RunEndReason::crashed || result.end_reason == RunEndReason::exited) {
        RunRequest replay_request = remove_observers(request);
        replay_request.observers = {&history};
        replay_request.observation_start_clock = machine.get_clock() - replay_cycles;
        Session replay_session = session.make_restarted_session();
        run_program(replay_session, replay_request);
    } else {
        activity = find_activity(session, request, result.end_reason);
        address = activity.address;
    }
    std::vector<Diagnostic> notes;
    for (auto jump = history.get_jumps().rbegin(); jump != history.get_jumps().rend(); ++jump) {
        if (jump->kind == StepKind::trap && jump->from == jump->to) continue;  // the crash itself
        // A failure outside the program is attributed to the last source line that jumped out of the program.
        if (!symbols.find_line_span(address) && symbols.find_line_span(jump->from)) address = jump->from;
        const std::string repeat_text =
            jump->repeat_count > 1 ? fmt::format(", {} times", format_number(jump->repeat_count)) : "";
        notes.push_back({Severity::note, symbols.get_location(jump->from),
                         fmt::format("{} {} {} {}{}", notes.empty() ? "most recently," : "before that,",
                                     symbols.format_symbolic_address(jump->from), get_jump_verb(jump->kind),
                                     symbols.format_symbolic_address(jump->to), repeat_text)});
    }
    auto [id, message] = describe_failure(session, request, result, activity.text);
    Diagnostic diagnostic = symbols.make_diagnostic(address, std::move(message));
    diagnostic.id = id;
    diagnostic.notes.append_range(notes);
    return diagnostic;
}

std::vector<Diagnostic> explain_writes(const Session& session, const RunRequest& request,
                                       std::span<const LinearAddress> addresses) {
    if (addresses.empty()) return {};
    debug::LastWriteTracker writers;
    RunRequest replay_request = remove_observers(request);
    replay_request.observers = {&writers};
    Session replay_session = session.make_restarted_session();
    run_program(replay_session, replay_request);

    const ProgramSymbols& symbols = session.get_symbols();
    std::vector<Diagnostic> notes;
    std::vector<LinearAddress> reported_instructions;
    for (const LinearAddress address : addresses) {
        const std::optional<debug::MemoryWrite> write = writers.find_last_write(address);
        if (!write || std::ranges::contains(reported_instructions, write->pc)) continue;
        reported_instructions.push_back(write->pc);
        notes.push_back(symbols.make_diagnostic(write->pc,
                                                fmt::format("{} was last written here, in frame {}",
                                                            symbols.format_address_with_symbol(address), write->frame),
                                                Severity::note));
    }
    if (notes.empty()) {
        notes.push_back(
            {.severity = Severity::note,
             .message = "the program never wrote " + symbols.format_address_with_symbol(addresses.front())});
    }
    return notes;
}

Diagnostic explain_write(const Session& session, const RunRequest& request, LinearAddress address) {
    return explain_writes(session, request, {&address, 1}).front();
}

std::vector<Diagnostic> explain_cycles(const Session& session, const RunRequest& request, const Interval& interval) {
    constexpr std::size_t max_line_count = 3;
    const ProgramSymbols& symbols = session.get_symbols();
    if (symbols.get_line_spans().empty()) return {};
    IntervalProfiler observer(interval);
    RunRequest replay_request = remove_observers(request);
    replay_request.observers = {&observer};
    replay_request.observation_start_clock = interval.start;
    Session replay_session = session.make_restarted_session();
    run_program(replay_session, replay_request);

    std::map<std::pair<u32, u32>, IntervalProfiler::Cost> line_costs;
    for (const auto& [address, cost] : observer.costs) {
        const linker::object::LineSpan* span = symbols.find_line_span(address);
        if (span == nullptr) continue;
        IntervalProfiler::Cost& sum = line_costs[{span->source.file, span->source.line}];
        sum.cycles += cost.cycles;
        sum.execution_count += cost.execution_count;
    }
    debug::SourceFileCache text(symbols);
    std::vector<Diagnostic> notes;
    while (notes.size() < max_line_count && !line_costs.empty()) {
        const auto most_expensive =
            std::ranges::max_element(line_costs, {}, [](const auto& line) { return line.second.cycles; });
        const linker::object::SourceLine line{most_expensive->first.first, most_expensive->first.second};
        const IntervalProfiler::Cost cost = most_expensive->second;
        const std::string execution_count_text =
            cost.execution_count > 1 ? " in " + format_count(cost.execution_count, "execution") : "";
        notes.push_back({Severity::note, symbols.get_location(line),
                         fmt::format("{} cycles{}: {}", format_number(cost.cycles), execution_count_text,
                                     trim(text.get_line_text(line)))});
        line_costs.erase(most_expensive);
    }
    return notes;
}

debug::RasterFrame record_last_frame(const Session& session, const RunRequest& request) {
    // This covers the frame in progress, the last complete frame, and the end of the frame before it.
    constexpr Cycles observed_cycles = 4 * 160'256;
    debug::RasterRecorder recorder;
    RunRequest replay_request = remove_observers(request);
    replay_request.observers = {&recorder};
    replay_request.observation_start_clock = session.get_machine().get_clock() - observed_cycles;
    Session replay_session = session.make_restarted_session();
    run_program(replay_session, replay_request);
    return recorder.get_last_frame();
}

Picture render_video_state(const Machine& machine) {
    const std::unique_ptr<Machine> copy = machine.clone();
    copy->set_frame_capture(false);
    return copy->get_picture();
}

void prepare_picture(RunRequest& request) {
    if (request.frames > request.first_complete_frame && !request.until && !request.call &&
        !request.first_captured_frame) {
        request.first_captured_frame = *request.frames - 1;
    }
}

Picture get_final_picture(const Session& session, const RunRequest& request, const RunResult& result) {
    if (result.end_reason == RunEndReason::frames && request.first_captured_frame)
        return session.get_machine().get_picture();
    const i64 frame = session.get_machine().get_frame();
    const ScenarioState& state = session.get_scenario_state();
    if (result.was_called || state.suspended_program || result.end_reason > RunEndReason::until || frame == 0)
        return render_video_state(session.get_machine());

    // If the run stops within a frame, the last complete frame may lack the latest drawing, but a rendering of memory
    // lacks raster effects. The complete frame is used only if it has raster effects.
    Picture before, drawn, after;
    RunRequest replay_request = remove_observers(request);
    replay_request.first_captured_frame = frame - 1;
    Session replay_session = session.make_restarted_session();
    if (frame == 1) before = replay_session.get_machine().get_picture();
    replay_request.on_frame = [&](const Machine& machine) {
        if (machine.get_frame() == frame - 1) before = render_video_state(machine);
        if (machine.get_frame() != frame) return;
        drawn = machine.get_picture();
        after = render_video_state(machine);
    };
    run_program(replay_session, replay_request);
    if (!state.is_mid_frame || has_raster_effects(drawn, before, after)) return drawn;
    return render_video_state(session.get_machine());
}

}  // namespace wick::bench::session
