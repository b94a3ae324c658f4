// Reconstructs the scan lines of an ST frame, by replaying its mode switches on a GLUE of its own.
#pragma once

#include <span>
#include <vector>

#include "bench/debug/raster_recorder.hpp"
#include "bench/st/chipset/glue.hpp"

namespace wick::bench::debug {

/// A write that changes the resolution or the frequency.
struct ModeSwitch {
    Cycles time = 0;  ///< in cycles after the frame interrupt
    bool is_resolution = false;
    st::chipset::VideoMode mode;  ///< after the write
    const DeviceEvent* write = nullptr;
};

struct ScanLine {
    int number = 0;
    st::chipset::LineShape shape;
    bool is_displayed = false;  ///< the line is between the top and bottom borders
    /// The bytes of screen memory that are fetched, without the extra words for the STE's fine scroll.
    int byte_count = 0;
    int scroll_byte_count = 0;  ///< those extra bytes; set only for a RasterFrame
    std::vector<ModeSwitch> switches;
    st::chipset::Glue initial_state;  ///< at the start of the line
};

/// Returns every line of `frame`, which must outlive the result. Returns none for a Spectrum.
std::vector<ScanLine> replay_scan_lines(const RasterFrame& frame);

/// Returns `line_count` lines from the state `glue`. `switches` are in time order; each sets only its own register.
std::vector<ScanLine> replay_scan_lines(st::chipset::Glue glue, std::span<const ModeSwitch> switches,
                                        std::size_t line_count);

}  // namespace wick::bench::debug
