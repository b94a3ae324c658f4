#pragma once

#include <map>
#include <string>

#include "assembler/assemble.hpp"
#include "linker/link.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

/// Converts a source that is written on one line, with `¦` between its lines, to the text of a file.
inline std::string expand_line_breaks(std::string_view text) {
    constexpr std::string_view separator = "¦";
    std::string lines;
    for (std::size_t offset = 0; (offset = text.find(separator)) != std::string_view::npos;) {
        lines.append(text.substr(0, offset)) += '\n';
        text.remove_prefix(offset + separator.size());
    }
    return lines.append(text) += '\n';
}

inline const assembler::engine::AssemblyOptions unnamed_dialect{.cpu = Cpu::m68000};
inline const assembler::engine::AssemblyOptions devpac{.cpu = Cpu::m68000,
                                                       .dialect = assembler::engine::Dialect::devpac};
inline const assembler::engine::AssemblyOptions vasm{.cpu = Cpu::m68000, .dialect = assembler::engine::Dialect::vasm};

/// Returns the options for a `mode` that is named in tests/data/dialects.
inline assembler::engine::AssemblyOptions get_mode_options(std::string_view mode) {
    const std::map<std::string_view, assembler::engine::AssemblyOptions> modes{
        {"unnamed", unnamed_dialect}, {"devpac", devpac}, {"devpac-bin", devpac}, {"vasm", vasm},
        {"vasm-bin", vasm},           {"default", vasm},  {"no-opt", vasm},       {"spaces", vasm}};
    assembler::engine::AssemblyOptions options = modes.at(mode);
    options.is_flat_output = mode.ends_with("-bin");
    options.disable_optimisations = mode == "no-opt";
    options.allow_operand_spaces = mode == "spaces";
    return options;
}

inline assembler::engine::Assembly assemble_m68k(std::string_view source,
                                                 const assembler::engine::AssemblyOptions& options = unnamed_dialect) {
    return assembler::assemble("test.s", expand_line_breaks(source), options);
}

/// Returns "error ID LINE:COLUMN" for each error in `error`, separated by commas.
inline std::string summarize_errors(const Error& error) {
    std::string summary;
    for (const Diagnostic& diagnostic : error.get_diagnostics()) {
        if (diagnostic.severity != Severity::error) continue;
        summary += fmt::format("{}error {} {}:{}", summary.empty() ? "" : ", ", diagnostic.id.name,
                               diagnostic.location.line, diagnostic.location.column);
    }
    return summary;
}

/// Returns the text and data of the linked program in hexadecimal, or the summary of its errors.
inline std::string assemble_to_hex(std::string_view source,
                                   const assembler::engine::AssemblyOptions& options = unnamed_dialect) {
    try {
        std::string hex;
        for (const linker::object::Segment& segment :
             linker::link_objects(assemble_m68k(source, options).object).segments)
            hex += to_hex(segment.bytes);
        return hex;
    } catch (const Error& error) {
        return summarize_errors(error);
    }
}

}  // namespace wick::test
