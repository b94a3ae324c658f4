#pragma once

#include "support/diagnostic_id.hpp"

// The IDs of lexical, syntax and evaluation errors, for the expression parser and both front ends.
namespace wick::diag {

/// A required token is missing, or unexpected text is present.
WICK_DIAGNOSTIC(syntax_error);
WICK_DIAGNOSTIC(unterminated_string);
/// A numeric literal has an invalid digit or too many digits.
WICK_DIAGNOSTIC(invalid_number);
/// An input exceeded a bound of support/limits.hpp, or another bound on nesting depth, size or work.
WICK_DIAGNOSTIC(limit_exceeded);
/// A source is not 8-bit text, or a name contains a no-break space.
WICK_DIAGNOSTIC(invalid_source_encoding);

WICK_DIAGNOSTIC(division_by_zero);
/// A function or operator has no finite real result, or a real number does not fit in an integer.
WICK_DIAGNOSTIC(invalid_real_operation);
/// A constant is required, but the value is an address that the linker has yet to assign.
WICK_DIAGNOSTIC(not_constant);

}  // namespace wick::diag
