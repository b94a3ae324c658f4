#pragma once

#include "bench/report/table.hpp"
#include "bench/testing/suite.hpp"

namespace wick::bench::report {

/// The measurements in the report of an earlier `wick test --json`.
struct Baseline {
    struct Entry {
        std::string file;
        std::string test_name;
        std::string name;
        Cycles max_cycles = 0;
        std::optional<i64> byte_count;
    };
    std::vector<Entry> entries;

    /// Returns the entry with the same test name and measurement name. If there are several, the file path decides.
    const Entry* find_entry(const testing::TestResult& test, const testing::Measurement& measurement) const;
};

/// Reads the JSON report at `path`. Throws Error if it is invalid.
Baseline read_baseline(const Path& path);

/// Formats a signed change in cycles or bytes, where a decrease is an improvement.
Table::Entry format_change(i64 difference);

// In the following functions, `baseline` may be null.

/// Returns a table with one row for each measurement: its statistics, its budget and its change from `baseline`.
Table make_measurement_table(const testing::TestResult& test, const Baseline* baseline);
/// Formats the verdict and the measurements of `test`, without its failures.
std::string format_test_result(const testing::TestResult& test, const Baseline* baseline, bool use_colour);
/// Formats the list of failed tests and the totals.
std::string format_suite_summary(const testing::SuiteResult& suite, bool use_colour);
/// Returns text such as "2 passed, 1 failed".
std::string format_totals(const testing::SuiteResult& suite);
bool includes_firmware(const testing::SuiteResult& suite);
bool includes_firmware(const testing::TestResult& test);

std::string format_suite_json(const testing::SuiteResult& suite, const Baseline* baseline);
std::string format_suite_junit(const testing::SuiteResult& suite);
std::string format_suite_markdown(const testing::SuiteResult& suite, const Baseline* baseline);
/// Returns GitHub workflow commands that annotate the lines of failures and warnings. Paths are relative to
/// `workspace`.
std::string format_github_annotations(const testing::SuiteResult& suite, const Path& workspace);
/// Returns the same commands for those of `diagnostics` that have a line.
std::string format_github_annotations(const std::vector<Diagnostic>& diagnostics, const Path& workspace);

}  // namespace wick::bench::report
