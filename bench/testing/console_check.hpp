// The keys `console` and `console_contains`.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_console_key(const TomlValue& value, const session::Session& session, Plan& plan);
void parse_console_contains_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_console_assertion(const Plan& plan, const session::Session& session);

}  // namespace wick::bench::testing
