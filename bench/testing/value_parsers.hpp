// Conversions of test file values that several keys share. Each locates its errors at `value` or at its key.
#pragma once

#include "bench/session/operands.hpp"
#include "bench/testing/document.hpp"

namespace wick::bench::testing {

/// Evaluates an expression whose result must be in `min..max`.
i64 parse_integer_value(const TomlValue& value, const session::Session& session, i64 min, i64 max,
                        session::Quantity quantity = session::Quantity::other);
Cycles parse_cycles_value(const TomlValue& value, const session::Session& session);
session::Address parse_address_value(const TomlValue& value, const session::Session& session);
/// Parses an address range. "screen" means screen memory, unless the program has a symbol with that name.
session::AddressRange parse_range_value(const TomlValue& value, const session::Session& session);
/// Parses a string of hexadecimal digits or a list of numbers.
Bytes parse_bytes_value(const TomlValue& value, const session::Session& session);
/// Parses the key of `entry` as a register or a memory variable.
session::Cell parse_entry_cell(const TomlValue& entry, const session::Session& session);

/// Reads the expected file `path`, which `source` names. Throws Error, recommending `--update`, if it is missing.
Bytes read_expected_file(const Path& path, const TomlValue& source);

/// Returns the `original_size` bytes from which git's conversion of LF to CRLF made `bytes`, or else `bytes` unchanged.
Bytes undo_crlf_conversion(Bytes bytes, std::size_t original_size);

}  // namespace wick::bench::testing
