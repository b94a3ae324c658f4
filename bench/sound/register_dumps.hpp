// The register dump formats of AY and YM music players. Both hold the PSG's registers once for each frame.
#pragma once

#include <optional>
#include <string_view>

#include "bench/sound/track.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::sound {

Bytes encode_psg(const SoundTrack& track);
/// Returns an uncompressed, interleaved YM5 file whose song is named `title`.
Bytes encode_ym(const SoundTrack& track, std::string_view title);

/// Returns a warning if `track` has sound that the register dump `file_name` cannot hold.
std::optional<Diagnostic> check_register_dump(const SoundTrack& track, std::string_view file_name);

}  // namespace wick::bench::sound
