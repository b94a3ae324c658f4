#pragma once

#include "support/bytes.hpp"

namespace wick::assembler::parser {

/// The remaining part of a pass's expansion limit. The unit is one simple statement, which takes about 20 ns or retains
/// about 16 bytes. A slower or larger operation is charged in proportion, so that the limit bounds the time and memory
/// of any source. MacroExpander::charge_statements reports when the budget is exhausted.
struct ExpansionBudget {
    i64 remaining = 0;

    void charge(std::size_t statement_count) { remaining -= static_cast<i64>(statement_count); }
};

}  // namespace wick::assembler::parser
