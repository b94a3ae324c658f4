#pragma once

#include "assembler/engine/diagnostic_ids.hpp"
#include "assembler/lua/diagnostic_ids.hpp"

namespace wick::diag {

// Errors.
WICK_DIAGNOSTIC(ambiguous_dialect);
WICK_DIAGNOSTIC(device_required);
WICK_DIAGNOSTIC(invalid_define);
WICK_DIAGNOSTIC(invalid_device);
WICK_DIAGNOSTIC(invalid_label);
WICK_DIAGNOSTIC(invalid_paging);
WICK_DIAGNOSTIC(label_reference);
WICK_DIAGNOSTIC(not_in_pasmo);
WICK_DIAGNOSTIC(not_in_sjasmplus);
WICK_DIAGNOSTIC(output_directive);
WICK_DIAGNOSTIC(relocation_block);
WICK_DIAGNOSTIC(save_directive);
WICK_DIAGNOSTIC(shell_command);
WICK_DIAGNOSTIC(structure_value);
WICK_DIAGNOSTIC(syntax_option);
WICK_DIAGNOSTIC(trdos_directive);
WICK_DIAGNOSTIC(unsupported_machine);
WICK_DIAGNOSTIC(z80_data);
WICK_DIAGNOSTIC(z80_macro_parameter);
WICK_DIAGNOSTIC(z80_section);

// Warnings. Those that satisfy z80::is_quirk are errors when no dialect is named.
WICK_DIAGNOSTIC(appends);
WICK_DIAGNOSTIC(decimal);
WICK_DIAGNOSTIC(escape);
WICK_DIAGNOSTIC(fake);
WICK_DIAGNOSTIC(fileorg);
WICK_DIAGNOSTIC(forward_equ);
WICK_DIAGNOSTIC(ignored);
WICK_DIAGNOSTIC(label);
WICK_DIAGNOSTIC(lua);
WICK_DIAGNOSTIC(misaligned);
WICK_DIAGNOSTIC(negative);
WICK_DIAGNOSTIC(nested_disp);
WICK_DIAGNOSTIC(no_device);
WICK_DIAGNOSTIC(not_memory);
WICK_DIAGNOSTIC(opt_pop);
WICK_DIAGNOSTIC(overlap);
WICK_DIAGNOSTIC(past_top);
WICK_DIAGNOSTIC(precedence);
WICK_DIAGNOSTIC(rdlow);
WICK_DIAGNOSTIC(relunstable);
WICK_DIAGNOSTIC(slot);
WICK_DIAGNOSTIC(sna48);
WICK_DIAGNOSTIC(two_operands);
WICK_DIAGNOSTIC(undefine);
WICK_DIAGNOSTIC(user);

}  // namespace wick::diag
