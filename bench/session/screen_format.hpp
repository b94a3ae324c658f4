#pragma once

#include "support/files.hpp"
#include "support/target.hpp"

namespace wick::bench::session {

enum class ScreenFormat : u8 {
    picture,  ///< .png: the video output, with borders
    memory,   ///< .scr on a Spectrum; .pi1, .pi2 or .pi3 on an ST
};

/// Returns the format for the extension of `path`. Throws Error if `model` does not support that extension.
ScreenFormat get_screen_format(const Path& path, Model model);

}  // namespace wick::bench::session
