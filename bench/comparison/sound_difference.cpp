#include "bench/comparison/sound_difference.hpp"

#include <algorithm>

#include "bench/comparison/diagnostic_ids.hpp"
#include "bench/session/sound_chip_check.hpp"
#include "bench/session/sound_notes.hpp"
#include "bench/sound/recorder.hpp"

namespace wick::bench::comparison {
namespace {

/// A run of a build with its sound.
struct RecordedRun {
    /// With `frame_count`, the build runs for that many frames instead of to its own goal.
    RecordedRun(const Build& build, std::optional<i64> frame_count) : session(build.session), request(build.request) {
        if (frame_count) {
            request.until.reset();
            request.frames = frame_count;
        }
        recorder.start(session.get_machine());
        end_reason = session::run_program(session, request).end_reason;
        track = &recorder.finish();
        session::check_sound_chip_is_present(session, recorder);
    }
    RecordedRun(const RecordedRun&) = delete;
    RecordedRun& operator=(const RecordedRun&) = delete;

    session::Session session;
    session::RunRequest request;
    session::RunEndReason end_reason = session::RunEndReason::frames;
    sound::SoundRecorder recorder;
    const sound::SoundTrack* track = nullptr;
};

std::optional<Diagnostic> compare_recorded_runs(const RecordedRun& old_run, const RecordedRun& new_run,
                                                std::optional<Cycles> tolerance) {
    const bool is_cut_off =
        old_run.end_reason == session::RunEndReason::frames && new_run.end_reason == session::RunEndReason::frames;
    const std::optional<sound::SoundDifference> difference = sound::find_sound_difference(
        *old_run.track, *new_run.track, {.tolerance = tolerance, .is_cut_off = is_cut_off});
    if (!difference) return std::nullopt;
    return Diagnostic{
        .location = {new_run.session.get_program().path.string()},
        .message = fmt::format("the sound differs in frame {}: {}", difference->frame, difference->message),
        .id = diag::builds_differ,
        .notes = session::explain_sound_difference(new_run.session, new_run.request, *difference,
                                                   new_run.recorder.to_machine_clock(difference->clock))};
}

}  // namespace

std::optional<Diagnostic> compare_build_sounds(const Build& old_build, const Build& new_build,
                                               std::optional<Cycles> tolerance) {
    const RecordedRun old_run(old_build, std::nullopt), new_run(new_build, std::nullopt);
    if (old_run.end_reason != session::RunEndReason::until && new_run.end_reason != session::RunEndReason::until)
        return compare_recorded_runs(old_run, new_run, tolerance);
    if (old_run.track->is_silent() && new_run.track->is_silent()) return std::nullopt;
    // The builds reach the last arrival at different times, so both builds are recorded for as long as the slower one
    // needs.
    const i64 frame_count = std::max(old_run.track->last_frame, new_run.track->last_frame) + 1;
    return compare_recorded_runs({old_build, frame_count}, {new_build, frame_count}, tolerance);
}

}  // namespace wick::bench::comparison
