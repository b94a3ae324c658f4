#pragma once

#include "linker/object/program.hpp"
#include "support/files.hpp"

namespace wick::linker::formats {

/// Identifies an image that was written together with a symbol file.
struct ImageChecksum {
    std::string extension;
    u32 crc = 0;
    bool is_saved_by_source = false;  ///< a directive wrote it, so a later build step may legitimately change it
};

struct SymbolFile {
    object::DebugInfo debug;
    // Only files that wick wrote have the remaining fields.
    std::optional<Cpu> cpu;
    std::optional<Model> model;
    std::optional<u32> origin;
    std::optional<u32> entry;
    std::vector<ImageChecksum> images;
};

/// Returns the symbol file: sjasmplus's EQU lines for the Z80, or the `nm` lines that Hatari loads for the 68000. Other
/// data, such as source lines, is in comments, with file names relative to the directory of `path`.
std::string write_sym(const object::Program& program, const Path& path, std::span<const ImageChecksum> images = {});
/// Parses a symbol file from wick, or from any tool whose lines `parse_symbol_line` reads.
SymbolFile read_sym(std::string_view text, const Path& path);

}  // namespace wick::linker::formats
