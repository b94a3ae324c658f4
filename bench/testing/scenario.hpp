#pragma once

#include "bench/testing/execution.hpp"
#include "bench/testing/test_file.hpp"

namespace wick::bench::testing {

/// Runs `test` and stores the outcome in `execution`. Writes no file. Throws Error if the test is invalid; `execution`
/// then keeps the results from before the error.
void execute_test(const Test& test, const session::LoadedProgram& program, const ExecutionOptions& options,
                  WorkerPool& workers, Execution& execution);

}  // namespace wick::bench::testing
