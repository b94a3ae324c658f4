#pragma once

#include "bench/session/session.hpp"
#include "bench/sound/recorder.hpp"

namespace wick::bench::session {

/// Throws Error if the finished recording of `recorder` lacks the program's AY writes because `session` is a 48K that
/// the user did not select.
void check_sound_chip_is_present(const Session& session, const sound::SoundRecorder& recorder);

}  // namespace wick::bench::session
