#pragma once

#include "bench/report/raster_report.hpp"
#include "bench/report/table.hpp"
#include "bench/session/run.hpp"

namespace wick::bench::report {

/// The data that `wick run` reports.
struct RunReport {
    const session::Session& session;
    const session::RunRequest& request;
    const session::RunResult& result;
    std::vector<session::AddressRange> peek_ranges;
    std::vector<Diagnostic> errors;
    std::optional<RasterReport> raster;
};

std::string format_run_text(const RunReport& report, bool use_colour);
std::string format_run_json(const RunReport& report);

/// Returns the count, minimum, mean and maximum of `timing`. The maximum has an asterisk if it includes built-in
/// firmware.
std::vector<Table::Entry> format_timing_entries(const session::Timing& timing);
/// The footnote for the asterisk.
constexpr std::string_view firmware_note = "* includes built-in firmware, whose timing differs from the real ROM's";

}  // namespace wick::bench::report
