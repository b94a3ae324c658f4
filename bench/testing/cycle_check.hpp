// The keys `cycles` and `max_cycles`. A number applies to the call or run; a table defines budgets.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_cycles_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_max_cycles_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_cycle_assertion(const Plan& plan, const session::Session& session);

}  // namespace wick::bench::testing
