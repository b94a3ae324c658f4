// The symbol files of sjasmplus and pasmo.
#pragma once

#include <vector>

#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {

/// Returns the symbols that have an integer value, sorted as by sjasmplus's --lstlab=sort. Its default order is that of
/// a hash table.
std::vector<const Name*> list_sorted_symbols(const Z80FrontEnd& front_end);

/// Creates the symbol files that Z80PeerOptions requests, and appends the symbol table to the listing.
void add_symbol_files(Z80FrontEnd& front_end, engine::Assembly& assembly);

}  // namespace wick::assembler::z80
