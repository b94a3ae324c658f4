#include "editor/player/playback.hpp"

#include <algorithm>
#include <limits>
#include "editor/history/replayer.hpp"

namespace wick::editor::player {
namespace {

constexpr i64 checkpoint_interval = 25;
constexpr history::CheckpointLimits checkpoint_limits{.max_count = 128, .recent_count = 16};

}  // namespace

Playback::Playback(bench::session::Session session, const Script& script, std::span<const Budget> budgets,
                   InputLog inputs)
    : session_(std::move(session)),
      machine_(session_.get_machine()),
      script_(script),
      budgets_(budgets),
      inputs_(std::move(inputs)),
      state_{.budget_readings = std::vector<BudgetReading>(budgets.size())},
      saved_states_(checkpoint_limits),
      budget_meter_(session_, budgets),
      profiler_(session_.get_symbols(), /*first_frame=*/-1, bench::profiler::FrameRetention::busiest),
      audio_stream_(machine_.get_model()) {
    machine_.restore_checkpoint(script.front().start);
    saved_states_.add_checkpoint(0, {script.front().start, state_});
    observers_.add_observer(profiler_);
    // The profiler distinguishes routines from loops by their relation to the first address that it sees.
    begin_timeline();
    render_picture();
}

void Playback::set_next_input(const FrameInput& input) {
    if (input.is_idle() || state_.is_segment_finished || get_segment().end_clock) return;
    inputs_.record_input(state_.input_frame, machine_.get_frame(), input);
    saved_states_.discard_after(state_.position);
}

void Playback::run_interval(Output output) {
    if (has_ended()) return;
    save_state_if_due();
    if (state_.is_segment_finished) begin_next_segment();
    machine_.set_frame_capture(output != Output::none);
    get_segment().keys.apply_events(machine_, state_.input_frame + 1, machine_.get_frame());
    if (!get_segment().end_clock) inputs_.apply_input(machine_, state_.input_frame + 1, machine_.get_frame());
    state_.input_frame = machine_.get_frame();

    const bool is_profiled = is_profiling_ && output != Output::none;
    if (is_profiled) begin_timeline();
    if (output == Output::picture_and_sound) sound_recorder_.start(machine_);
    run_machine(is_profiled);
    ++state_.position;
    budget_meter_.update_readings(state_.budget_readings);
    if (is_profiled) timeline_.spans = profiler_.take_timeline();
    if (output == Output::picture_and_sound) audio_ = audio_stream_.synthesize_track(sound_recorder_.finish());
    if (output != Output::none) render_picture();
}

void Playback::seek_to(i64 position) {
    // The last interval is always run, because a checkpoint has no picture.
    const auto& saved = *saved_states_.find_at_or_before(std::max<i64>(position - 1, 0));
    if (position <= state_.position || saved.time > state_.position) {
        machine_.restore_checkpoint(saved.value.checkpoint);
        state_ = saved.value.state;
        budget_meter_.restore_readings(state_.budget_readings);
    }
    while (state_.position + 1 < position && !has_ended()) run_interval(Output::none);
    if (state_.position < position && !has_ended()) {
        run_interval(Output::picture);
    } else if (has_ended()) {
        seek_to(state_.position);
    } else {
        begin_timeline();
        render_picture();
    }
}

void Playback::set_profiling(bool is_enabled) {
    is_profiling_ = is_enabled;
    if (is_enabled) seek_to(state_.position);
}

bool Playback::is_at_test_end() const {
    if (!state_.is_segment_finished || !get_segment().end_clock) return false;
    return has_ended() || !script_[state_.segment_index + 1].end_clock;
}

void Playback::save_state_if_due() {
    if (state_.position < saved_states_.find_at_or_before(state_.position)->time + checkpoint_interval) return;
    // A captured frame would be larger than the rest of the checkpoint.
    machine_.set_frame_capture(false);
    saved_states_.add_checkpoint(state_.position, {machine_.save_checkpoint(), state_});
}

void Playback::begin_next_segment() {
    const Segment& segment = script_[++state_.segment_index];
    machine_.restore_checkpoint(segment.start);
    state_.is_segment_finished = false;
    state_.input_frame = machine_.get_frame();
    if (!segment.continues_previous) {
        for (BudgetReading& reading : state_.budget_readings) reading.active_calls.clear();
        budget_meter_.restore_readings(state_.budget_readings);
    }
    if (segment.starts_at_arrival && state_.stop_reason != bench::StopReason::breakpoint) {
        state_.stop_reason = bench::StopReason::breakpoint;
        budget_meter_.handle_stop(state_.stop_reason);
    }
}

void Playback::begin_timeline() {
    bench::debug::RasterRecorder raster_recorder;
    raster_recorder.begin_run(machine_);
    timeline_ = {.frame = raster_recorder.get_last_frame()};
    const bench::BeamPosition beam = machine_.get_beam_position();
    timeline_.start = beam.line * timeline_.frame.get_cycles_per_line() + beam.cycle;
    profiler_.begin_run(machine_);
}

void Playback::run_machine(bool is_profiled) {
    const Cycles start_clock = machine_.get_clock();
    bench::RunLimit limit{.clock = get_segment().end_clock.value_or(std::numeric_limits<Cycles>::max()),
                          .frame = machine_.get_frame() + 1};
    bool has_stopped = false;
    while (!has_stopped && machine_.get_clock() < limit.clock && machine_.get_frame() < limit.frame) {
        limit.stop_on_interrupt = budget_meter_.needs_interrupt_stops();
        const bench::StopReason stop = is_profiled ? observers_.run(machine_, limit) : machine_.run(limit);
        budget_meter_.handle_stop(stop);
        state_.stop_reason = stop;
        has_stopped = history::is_termination(stop);
    }
    state_.is_segment_finished = has_stopped || machine_.get_clock() >= limit.clock;
    interval_cycles_ = machine_.get_clock() - start_clock;
}

void Playback::render_picture() {
    if (state_.is_segment_finished && get_segment().final_picture) {
        picture_ = *get_segment().final_picture;
        return;
    }
    // As in a test, the picture after an exit or a crash is that of memory, and not of the last complete frame.
    if (state_.is_segment_finished && !get_segment().end_clock) machine_.set_frame_capture(false);
    picture_ = machine_.get_picture();
}

}  // namespace wick::editor::player
