// The keys `calls` and `arrival_cycle`.
#pragma once

#include "bench/testing/assertion.hpp"
#include "bench/testing/result.hpp"

namespace wick::bench::testing {

void parse_calls_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_arrival_cycle_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_arrival_assertion(const Plan& plan, const session::Session& session);

/// Adds a remark with the cycles and the jitter of each address in `arrival_cycle`.
void summarize_arrivals(const FinishedRun& run, TestResult& result);

}  // namespace wick::bench::testing
