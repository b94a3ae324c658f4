#pragma once

#include "assembler/parser/diagnostic_ids.hpp"
#include "linker/diagnostic_ids.hpp"

// The IDs that the engine reports, and the IDs that both front ends report.
namespace wick::diag {

// Symbols and values. `undefined_symbol` and `duplicate_symbol` are shared with the linker, which declares them.
/// A directive that defines a name has no label.
WICK_DIAGNOSTIC(missing_label);
WICK_DIAGNOSTIC(value_out_of_range);
WICK_DIAGNOSTIC(circular_definition);
/// The object format has no relocation for the combination of an address expression and a field.
WICK_DIAGNOSTIC(unsupported_relocation);
WICK_DIAGNOSTIC(cannot_count_cycles);
/// The argument of -D is malformed.
WICK_DIAGNOSTIC(invalid_define_option);

// Instructions.
/// A word is not an instruction, a directive or a macro.
WICK_DIAGNOSTIC(unknown_instruction);
/// An instruction does not accept the kind or number of its operands.
WICK_DIAGNOSTIC(invalid_operand);
WICK_DIAGNOSTIC(branch_out_of_range);
/// The source uses a CPU other than the Z80 and the 68000.
WICK_DIAGNOSTIC(unsupported_cpu);

// Blocks and macros.
WICK_DIAGNOSTIC(unclosed_block);
/// A directive closes, continues or exits a block that is not open.
WICK_DIAGNOSTIC(unmatched_directive);
WICK_DIAGNOSTIC(duplicate_macro);
/// The arguments of a macro call do not match the parameters of the macro.
WICK_DIAGNOSTIC(invalid_macro_arguments);

// Directives.
/// No file, or more than one file, matches the name of an included file.
WICK_DIAGNOSTIC(unresolved_include);
WICK_DIAGNOSTIC(unknown_picture_format);
WICK_DIAGNOSTIC(invalid_picture_size);
/// The machine cannot display a pixel or an attribute cell of a picture.
WICK_DIAGNOSTIC(invalid_picture_colour);
/// The offset or length of an included binary file is outside the file.
WICK_DIAGNOSTIC(invalid_file_range);
/// The condition of ASSERT is false, or the source ran a directive such as FAIL.
WICK_DIAGNOSTIC(source_assertion);

// Raster code.
/// A count of padding instructions is negative, because the code that it pads is too long.
WICK_DIAGNOSTIC(negative_padding);
/// An argument or the structure of a SCHEDULE_START block is invalid.
WICK_DIAGNOSTIC(invalid_schedule);
/// A statement in a SCHEDULE_START block is not straight-line code with a fixed time.
WICK_DIAGNOSTIC(unschedulable_instruction);
/// The template or the work changes a register or flag that the other needs.
WICK_DIAGNOSTIC(schedule_conflict);
/// The template or the work does not fit in the time that it has.
WICK_DIAGNOSTIC(schedule_timing);

// Warnings.
WICK_DIAGNOSTIC(truncated);
WICK_DIAGNOSTIC(unstable_value);
WICK_DIAGNOSTIC(unused_define);
WICK_DIAGNOSTIC(wick_comment);

}  // namespace wick::diag
