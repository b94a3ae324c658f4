// The output formats of a profile.
#pragma once

#include "bench/debug/raster_recorder.hpp"
#include "bench/debug/source_map.hpp"
#include "bench/profiler/profile.hpp"
#include "bench/profiler/sound_panel.hpp"
#include "support/picture.hpp"

namespace wick::bench::profiler {

/// Formats the totals, and the `row_count` routines and lines with the most busy cycles, for a terminal.
std::string format_profile_table(const Profile& profile, const debug::SourceMap& map, std::size_t row_count,
                                 bool use_colour);

/// Formats `profile` for KCachegrind and callgrind_annotate.
std::string format_callgrind_profile(const Profile& profile, const debug::SourceMap& map, std::string_view program);

/// Formats line and routine coverage for genhtml and coverage services.
std::string format_lcov_coverage(const Profile& profile, const debug::SourceMap& map);

std::string format_profile_json(const Profile& profile, const debug::SourceMap& map);

/// Formats `profile` as a self-contained HTML page.
std::string format_profile_html(const Profile& profile, const debug::SourceMap& map, std::string_view program,
                                const Picture& picture, const debug::RasterFrame& last_frame,
                                const SoundPanel& sound = {});

}  // namespace wick::bench::profiler
