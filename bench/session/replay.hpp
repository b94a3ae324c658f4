#pragma once

#include "bench/debug/raster_recorder.hpp"
#include "bench/session/run.hpp"

// Runs are deterministic, so details for a diagnostic are collected by replaying the run with an observer. A run that
// passes therefore has no observer overhead.
namespace wick::bench::session {

/// Returns `request` without its observers, measurements and frame capture.
RunRequest remove_observers(RunRequest request);

/// What a program is doing at the end of a run.
struct Activity {
    LinearAddress address = 0;
    std::string text;  ///< such as "is waiting at main.s:41"
};
Activity find_activity(const Session& session, const RunRequest& request, RunEndReason end_reason);

/// Returns the error for a run that crashed, reached its cycle limit or stopped before its goal. The error is located
/// at the responsible source line, and its notes list the most recent jumps.
Diagnostic explain_run_failure(const Session& session, const RunRequest& request, const RunResult& result);

/// Returns a note at the source line that last wrote `address` during the run, or a note that nothing wrote it.
Diagnostic explain_write(const Session& session, const RunRequest& request, LinearAddress address);
/// Returns one note for each instruction that last wrote one of `addresses`, or a note that nothing wrote them.
std::vector<Diagnostic> explain_writes(const Session& session, const RunRequest& request,
                                       std::span<const LinearAddress> addresses);

/// A part of a run that begins at the clock value `start` and lasts for `cycles`.
struct Interval {
    Cycles start = 0;
    Cycles cycles = 0;
    bool includes_interrupts = true;
};
/// Returns notes at the source lines that used the most cycles in `interval`.
std::vector<Diagnostic> explain_cycles(const Session& session, const RunRequest& request, const Interval& interval);

/// Returns the device writes of the last complete frame of the run, or of its call if it has one. If no frame ended,
/// returns those of the frame in progress.
debug::RasterFrame record_last_frame(const Session& session, const RunRequest& request);

/// Renders the present screen memory and colours of `machine`, even if it has captured a frame.
Picture render_video_state(const Machine& machine);

/// Makes `request` capture the frame that `get_final_picture` requires, if that frame is known before the run.
void prepare_picture(RunRequest& request);
/// Returns the picture at the end of a run whose request was passed to `prepare_picture`.
Picture get_final_picture(const Session& session, const RunRequest& request, const RunResult& result);

}  // namespace wick::bench::session
