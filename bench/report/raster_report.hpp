// The output of --raster.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/debug/missed_borders.hpp"

namespace wick::bench::report {

struct RasterLine {
    int number = 0;
    std::optional<int> byte_count;          ///< ST only
    std::vector<DeviceEvent> video_writes;  ///< in cycle order
};

struct RasterReport {
    i64 frame = 0;
    std::vector<RasterLine> lines;
    std::vector<debug::MissedBorder> missed_borders;
};

RasterReport make_raster_report(const debug::RasterFrame& frame, const debug::SourceMap& map);

/// Formats `report`. Consecutive lines that have the same bytes and writes are listed once.
std::string format_raster_text(const RasterReport& report, const debug::SourceMap& map, bool use_colour);

/// Returns what `write` sets, such as "colour 3", or else the name of its device.
std::string get_write_target_name(const DeviceEvent& write);
/// Returns text such as "$02 to $FF8260 (resolution)".
std::string describe_device_write(const DeviceEvent& write, Cpu cpu);

}  // namespace wick::bench::report
