#pragma once

#include "bench/debug/raster_recorder.hpp"
#include "bench/profiler/profiler.hpp"
#include "bench/sound/recorder.hpp"
#include "bench/sound/synthesizer.hpp"
#include "editor/history/checkpoint_store.hpp"
#include "editor/player/budget_meter.hpp"
#include "editor/player/input_log.hpp"
#include "editor/player/script.hpp"

namespace wick::editor::player {

/// The routines that ran in one frame.
struct FrameTimeline {
    bench::debug::RasterFrame frame;  ///< has no writes
    Cycles start = 0;                 ///< `line * cycles per line + cycle` of the first span
    std::vector<bench::profiler::Profile::RoutineCycles> spans;
};

/// Runs a script forwards and backwards. Its *position* counts the intervals that have run: each is a frame, or the
/// part of one up to the end of a segment or of the program.
class Playback {
public:
    enum class Output : u8 { none, picture, picture_and_sound };

    /// `script` and `budgets` must outlive the playback, and so must the program of `session`, which has not run.
    Playback(bench::session::Session session, const Script& script, std::span<const Budget> budgets, InputLog inputs);

    /// Sets the user's input for the next frame, unless a test controls that frame. Idle input leaves a recording
    /// that reaches that frame unchanged; any other input replaces the rest of the recording.
    void set_next_input(const FrameInput& input);
    /// Runs one interval, unless the run has ended.
    void run_interval(Output output);
    /// Goes to `position`, or to the end of the run if that is earlier, and renders its picture.
    void seek_to(i64 position);
    /// Selects whether each interval that has a picture also has a timeline.
    void set_profiling(bool is_enabled);

    i64 get_position() const { return state_.position; }
    bool has_ended() const { return state_.is_segment_finished && state_.segment_index + 1 == script_.size(); }
    /// Returns whether the last step of a test has just ended.
    bool is_at_test_end() const;
    const Segment& get_segment() const { return script_[state_.segment_index]; }
    /// Returns why the last interval ended.
    bench::StopReason get_stop_reason() const { return state_.stop_reason; }
    /// Returns the frame in which the last interval began.
    i64 get_interval_frame() const { return state_.input_frame; }
    /// Returns the duration of the last interval.
    Cycles get_interval_cycles() const { return interval_cycles_; }

    const bench::session::Session& get_session() const { return session_; }
    const bench::Machine& get_machine() const { return machine_; }
    const InputLog& get_inputs() const { return inputs_; }
    const Picture& get_picture() const { return picture_; }
    /// Returns the samples of the last interval that had sound.
    const bench::sound::Audio& get_audio() const { return audio_; }
    const FrameTimeline& get_timeline() const { return timeline_; }
    std::string_view get_routine_name(u32 routine) const { return profiler_.get_routine_name(routine); }
    std::span<const Budget> get_budgets() const { return budgets_; }
    std::span<const BudgetReading> get_budget_readings() const { return state_.budget_readings; }

private:
    /// What a checkpoint needs beside the state of the machine.
    struct State {
        i64 position = 0;
        std::size_t segment_index = 0;
        bool is_segment_finished = false;
        i64 input_frame = -1;  ///< the last frame whose input the machine has received
        bench::StopReason stop_reason = bench::StopReason::frame;
        std::vector<BudgetReading> budget_readings;
    };
    struct SavedState {
        bench::Checkpoint checkpoint;
        State state;
    };

    void save_state_if_due();
    void begin_next_segment();
    void begin_timeline();
    void run_machine(bool is_profiled);
    void render_picture();

    bench::session::Session session_;
    bench::Machine& machine_;
    const Script& script_;
    std::span<const Budget> budgets_;
    InputLog inputs_;
    State state_;
    history::CheckpointStore<SavedState> saved_states_;
    BudgetMeter budget_meter_;

    bool is_profiling_ = false;
    bench::profiler::Profiler profiler_;
    bench::debug::ObserverSet observers_;
    bench::sound::SoundRecorder sound_recorder_;
    bench::sound::AudioStream audio_stream_;

    Cycles interval_cycles_ = 0;
    Picture picture_;
    bench::sound::Audio audio_;
    FrameTimeline timeline_;
};

}  // namespace wick::editor::player
