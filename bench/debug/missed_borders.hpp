// Finds the mode switches that just fail to open a border of the ST's screen.
#pragma once

#include <string>
#include <vector>

#include "bench/debug/raster_recorder.hpp"
#include "bench/debug/source_map.hpp"

namespace wick::bench::debug {

/// A mode switch that misses a border. It stands for all lines on which one source line misses in the same way.
struct MissedBorder {
    int line = 0;  ///< the first line whose border stays closed
    int line_count = 1;
    int byte_count = 0;
    int expected_byte_count = 0;  ///< if no switch of the frame missed its border
    LinearAddress pc = 0;
    std::string_view mode_name;  ///< the mode that the switch selects, such as "60 Hz"
    Cycles late_cycles = 0;      ///< the distance from the nearest cycle that opens the border; negative if early
};

/// Returns the misses of `frame` in line order.
std::vector<MissedBorder> find_missed_borders(const RasterFrame& frame, const SourceMap& map);

/// Returns text such as "line 165: 160 bytes, expected 230; the switch to 60 Hz at full.s:45 is 4 cycles late".
std::string describe_missed_border(const MissedBorder& miss, const SourceMap& map);

}  // namespace wick::bench::debug
