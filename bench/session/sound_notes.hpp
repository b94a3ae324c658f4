// Finds the source lines behind a difference in sound, by replaying the run.
#pragma once

#include "bench/session/run.hpp"
#include "bench/sound/comparison.hpp"

namespace wick::bench::session {

/// Returns notes at the line that made the write in `difference`, or that last wrote its register, and at the line that
/// stored the value. `clock` is the time of the difference by the machine's clock.
std::vector<Diagnostic> explain_sound_difference(const Session& session, const RunRequest& request,
                                                 const sound::SoundDifference& difference, Cycles clock);

}  // namespace wick::bench::session
