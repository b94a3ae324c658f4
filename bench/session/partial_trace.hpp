#pragma once

#include <optional>

#include "bench/debug/trace.hpp"
#include "bench/session/run.hpp"

namespace wick::bench::session {

/// The part of a run to trace.
struct TraceRange {
    i64 first_frame = 0;
    std::optional<i64> last_line_count;  ///< keep only this many lines, from the end
};

/// Prints part of the trace of the run that `session` has finished, or only of its call if it has one. The run is
/// replayed, at full speed up to that part. Returns whether the part contains anything.
bool print_partial_trace(const Session& session, const RunRequest& request, const TraceRange& range,
                         const debug::LineSink& sink);

}  // namespace wick::bench::session
