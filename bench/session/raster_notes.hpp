#pragma once

#include "bench/session/run.hpp"

namespace wick::bench::session {

/// A pixel of the final picture of a run that differs from the expected picture.
struct WrongPixel {
    u32 x = 0;
    u32 y = 0;
    bool is_in_border = false;
};

/// Returns notes at the mode switches that missed a border at or above `pixel`. If none did and `pixel` is in the
/// border, returns notes at the writes that set the border colour before and after the beam reached it.
std::vector<Diagnostic> explain_raster(const Session& session, const RunRequest& request, const Picture& picture,
                                       const WrongPixel& pixel);

}  // namespace wick::bench::session
