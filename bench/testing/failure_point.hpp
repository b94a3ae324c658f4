#pragma once

#include <optional>

#include "bench/session/run.hpp"

namespace wick::bench::testing {

/// Where a debugger can observe the first failure of a test, if the check knows that. It is the first position at which
/// all of `frame`, `frame_cycle` and `clock` have been reached.
struct FailurePoint {
    i64 frame = 0;
    Cycles frame_cycle = 0;
    Cycles clock = 0;
    std::optional<LinearAddress> written_address;  ///< the failure is the next write to this byte
    /// Replaces the request of the step, if the failure needs other values in the state that the test does not set.
    std::optional<session::RunRequest> varied_request;
};

}  // namespace wick::bench::testing
