// The key `preserves`.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_preserves_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_preserves_assertion(const Plan& plan, const session::Session& session);

}  // namespace wick::bench::testing
