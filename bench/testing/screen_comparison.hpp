#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/session/raster_notes.hpp"
#include "bench/video_interface.hpp"

namespace wick::bench::testing {

struct ScreenDifference {
    std::string summary;  ///< the number of differing pixels and the position of the first
    std::vector<LinearAddress>
        addresses;  ///< the first differing byte, or the bytes that determine the first differing pixel
    Picture image;  ///< expected, actual and difference, side by side
    std::optional<session::WrongPixel> first_pixel;  ///< set if two pictures of the same size were compared
};

/// Compares two .scr or .pi1 files, of which `video` encoded `actual`. Throws Error if `expected` has the wrong size.
std::optional<ScreenDifference> compare_screen_memory(const VideoInterface& video, ByteView expected, ByteView actual);
std::optional<ScreenDifference> compare_pictures(const VideoInterface& video, const Picture& expected,
                                                 const Picture& actual);

}  // namespace wick::bench::testing
