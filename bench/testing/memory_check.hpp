// The key `memory`.
#pragma once

#include "bench/testing/assertion.hpp"
#include "bench/testing/file_check.hpp"

namespace wick::bench::testing {

void parse_memory_key(const TomlValue& value, const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_memory_assertion(const Plan& plan, const session::Session& session);
/// Returns the check that updates the files of `memory`. The assertion compares them.
std::unique_ptr<FileCheck> make_memory_file_check(const Plan& plan);

}  // namespace wick::bench::testing
