#include "bench/session/sound_chip_check.hpp"

#include "bench/session/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::session {

void check_sound_chip_is_present(const Session& session, const sound::SoundRecorder& recorder) {
    if (!recorder.has_lost_psg_writes() || session.get_program().source.model) return;
    fail(diag::missing_sound_chip,
         "'{}' writes to the AY's ports, but it runs on the 48k, which has no AY; select machine = \"128k\" (--machine "
         "128k), "
         "or select the 48k for the beeper alone",
         session.get_program().path.string());
}

}  // namespace wick::bench::session
