#pragma once

#include "bench/testing/execution.hpp"
#include "bench/testing/test_file.hpp"

namespace wick::bench::testing {

struct SuiteOptions {
    std::vector<Path> paths;
    Overrides overrides;
    std::vector<std::string> filters;    ///< a test runs if its name or its file name contains one of these
    std::optional<Path> diff_directory;  ///< for difference images; the default is that of the expected file
    int core_count = 1;
    bool writes_difference_images = true;
    ExecutionOptions execution;  ///< its `on_progress` receives the progress of the whole suite
    /// Called with each result in test order, by one thread at a time.
    std::function<void(const TestResult&)> on_result;
};

struct SuiteResult {
    /// An invalid test file, and a suite without tests, are each represented by one failed test.
    std::vector<TestResult> tests;
    std::vector<Path> inputs;  ///< every path that the results depend on, including missing files
    double seconds = 0;

    i64 count_failures() const;
};

/// Runs test files on several cores. Throws UsageError if a path does not exist.
SuiteResult run_suite(const SuiteOptions& options);

}  // namespace wick::bench::testing
