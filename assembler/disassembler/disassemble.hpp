#pragma once

#include "linker/image.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::disassembler {

/// Returns source that assembles to `program` in the default dialect. The symbols in `program.debug` provide the
/// labels, and its line information separates code from data. If `program.tos_symbols` requests a symbol table, the
/// source generates the same table.
std::string disassemble(const linker::object::Program& program);

struct Disassembly {
    std::string source;
    std::vector<Diagnostic> warnings;  ///< about file contents that the source cannot reproduce
};

/// Disassembles the program in the file `image`: the CODE files of a tape, the RAM of a snapshot, or the boot sector or
/// first AUTO program of a floppy.
Disassembly disassemble(const Path& image, const linker::BinaryOptions& binary = {});

}  // namespace wick::assembler::disassembler
