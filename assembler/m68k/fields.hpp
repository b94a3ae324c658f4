#pragma once

#include "assembler/isa/m68k/encoder.hpp"
#include "assembler/m68k/front_end.hpp"

namespace wick::assembler::m68k {

/// Returns true if `number` fits in a field of `kind` without a diagnostic, at any instruction address.
bool fits_at_any_address(isa::m68k::ValueKind kind, i64 number);

/// Stores `value` in `field` of the most recently emitted instruction, whose bytes are `code` and which starts at
/// `address`. Checks the range of a constant, and records a fixup for a relocatable value.
void store_field(MotorolaFrontEnd& front, u8* code, Value address, isa::m68k::ValueField field, Value value,
                 u16 column);

}  // namespace wick::assembler::m68k
