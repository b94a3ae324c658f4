#pragma once

#include <memory>

#include "bench/testing/result.hpp"

namespace wick::bench::testing {

/// A check that compares the output of a complete test with an expected file, or updates that file. Each kind has a
/// factory `make_..._file_check`, which returns null if the plan does not use it.
class FileCheck {
public:
    virtual ~FileCheck() = default;

    /// Configures `request` to capture the output. It is called before the program runs.
    virtual void prepare_request(session::RunRequest& /*request*/) {}
    /// Attaches any log that the check needs to `machine`. It is called after `prepare_request`.
    virtual void begin_run(Machine& /*machine*/) {}
    /// Adds failures to `execution`, or updated files if Plan::update_files is set.
    virtual void evaluate(const FinishedRun& run, Execution& execution) = 0;
};

}  // namespace wick::bench::testing
