// The key `writes_only`.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_writes_only_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_write_assertion(const Plan& plan, const session::Session& session);

}  // namespace wick::bench::testing
