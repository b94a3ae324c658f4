#include "bench/report/test_report.hpp"

#include <algorithm>

#include "bench/report/run_report.hpp"

namespace wick::bench::report {
namespace {

/// Returns the table entries for the change in cycles, the size and the change in size.
std::array<Table::Entry, 3> format_baseline_changes(const testing::TestResult& test,
                                                    const testing::Measurement& measurement, const Baseline* baseline) {
    std::array<Table::Entry, 3> entries;
    if (baseline == nullptr || measurement.timing.count == 0) return entries;
    const Baseline::Entry* previous = baseline->find_entry(test, measurement);
    entries[0] = previous ? format_change(measurement.timing.max - previous->max_cycles) : Table::Entry{"new"};
    if (measurement.byte_count) entries[1] = {format_number(*measurement.byte_count)};
    if (measurement.byte_count && previous && previous->byte_count)
        entries[2] = format_change(*measurement.byte_count - *previous->byte_count);
    return entries;
}

}  // namespace

Table::Entry format_change(i64 difference) {
    if (difference == 0) return {"0", TextStyle::faint};
    return {(difference > 0 ? "+" : "") + format_number(difference),
            difference > 0 ? TextStyle::failure : TextStyle::success};
}

const Baseline::Entry* Baseline::find_entry(const testing::TestResult& test,
                                            const testing::Measurement& measurement) const {
    // The baseline may come from another checkout, so the path with the longest common suffix is selected.
    const std::string file = sanitize_text(test.file.string());
    const Entry* best = nullptr;
    auto best_suffix_length = std::ssize(test.file.filename().string()) - 1;
    for (const Entry& entry : entries) {
        if (entry.test_name != test.name || entry.name != measurement.name) continue;
        const auto suffix_length =
            std::mismatch(file.rbegin(), file.rend(), entry.file.rbegin(), entry.file.rend()).first - file.rbegin();
        if (suffix_length > best_suffix_length) std::tie(best, best_suffix_length) = std::pair(&entry, suffix_length);
    }
    return best;
}

Table make_measurement_table(const testing::TestResult& test, const Baseline* baseline) {
    Table table({"cycles", "count", "min", "mean", "max", "worst frame", "budget", "headroom", "of a frame", "change",
                 "bytes", "change"});
    for (const testing::Measurement& measurement : test.measurements) {
        const session::Timing& timing = measurement.timing;
        std::vector<Table::Entry> row = format_timing_entries(timing);
        row.insert(row.begin(), {measurement.name});
        row.push_back({measurement.is_budget && timing.count != 0 ? format_number(timing.worst_frame) : ""});
        row.push_back({measurement.limit
                           ? (measurement.limit->is_exact ? "=" : "") + format_number(measurement.limit->cycles)
                           : ""});
        const std::optional<Cycles> headroom = measurement.get_headroom();
        row.push_back({headroom ? format_number(*headroom) : "",
                       measurement.is_within_limit() ? TextStyle::success : TextStyle::failure});
        row.push_back({timing.count != 0 ? format_percentage(timing.max, test.cycles_per_frame) : ""});
        for (Table::Entry& entry : format_baseline_changes(test, measurement, baseline))
            row.push_back(std::move(entry));
        table.add_row(std::move(row));
    }
    return table;
}

std::string format_test_result(const testing::TestResult& test, const Baseline* baseline, bool use_colour) {
    constexpr std::string_view indent = "        ";
    const std::string verdict = test.has_passed() ? apply_style("pass", TextStyle::success, use_colour)
                                                  : apply_style("FAIL", TextStyle::failure, use_colour);
    std::string text = fmt::format("  {}  {}\n", verdict, sanitize_text(test.name));
    text += make_measurement_table(test, baseline).format_text(indent, use_colour);
    for (const std::string& remark : test.remarks) text += fmt::format("{}{}\n", indent, sanitize_text(remark));
    return text;
}

bool includes_firmware(const testing::TestResult& test) {
    return std::ranges::any_of(test.measurements, [](const testing::Measurement& measurement) {
        return measurement.timing.includes_firmware;
    });
}

bool includes_firmware(const testing::SuiteResult& suite) {
    return std::ranges::any_of(suite.tests, [](const testing::TestResult& test) { return includes_firmware(test); });
}

std::string format_totals(const testing::SuiteResult& suite) {
    const std::string passed = format_number(std::ssize(suite.tests) - suite.count_failures()) + " passed";
    return suite.count_failures() == 0 ? passed
                                       : fmt::format("{}, {} failed", passed, format_number(suite.count_failures()));
}

std::string format_suite_summary(const testing::SuiteResult& suite, bool use_colour) {
    std::string text = "\n";
    if (includes_firmware(suite)) text += apply_style(firmware_note, TextStyle::faint, use_colour) + '\n';
    for (const testing::TestResult& test : suite.tests) {
        if (test.has_passed()) continue;
        text += fmt::format("{} {}: {}\n", apply_style("FAIL", TextStyle::failure, use_colour),
                            sanitize_text(test.name), sanitize_text(test.failures.front().message));
    }
    return text +
           apply_style(format_totals(suite), suite.count_failures() == 0 ? TextStyle::success : TextStyle::failure,
                       use_colour) +
           '\n';
}

}  // namespace wick::bench::report
