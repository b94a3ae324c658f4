// The key `expect`, and the entries of `memory` whose value is an expression.
#pragma once

#include "bench/testing/assertion.hpp"

namespace wick::bench::testing {

void parse_expect_key(const TomlValue& value, const session::Session& session, Plan& plan);
/// Adds the check that the register or variable in the key of `entry` equals the value of `entry`.
void add_expected_entry(const TomlValue& entry, const session::Session& session, Plan& plan);
/// Adds the check that `cell` equals the expression `value`.
void add_expected_value(const session::Cell& cell, const TomlValue& value, bool may_wrap,
                        const session::Session& session, Plan& plan);
std::unique_ptr<Assertion> make_value_assertion(const Plan& plan, const session::Session& session);

/// Returns text such as "$00FF (255)", with the number of hexadecimal digits that fits the width of `cell`.
std::string format_cell_value(const session::Cell& cell, u32 value);

}  // namespace wick::bench::testing
