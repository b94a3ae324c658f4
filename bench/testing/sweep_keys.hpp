// Parsers for the keys that repeat a call with different inputs or start cycles.
#pragma once

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

void parse_at_cycle_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_for_each_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_sample_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_seed_key(const TomlValue& value, const session::Session& session, Plan& plan);

/// Throws Error if the sweep of `plan` exceeds `limits::max_sweep_calls`.
void check_sweep_size(const Plan& plan);

}  // namespace wick::bench::testing
