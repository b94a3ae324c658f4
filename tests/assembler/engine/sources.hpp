#pragma once

#include "assembler/assemble.hpp"
#include "linker/link.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

inline std::string link_to_hex(const assembler::engine::Assembly& assembly) {
    std::string hex;
    for (const linker::object::Segment& segment : linker::link_objects(assembly.object).segments)
        hex += to_hex(segment.bytes);
    return hex;
}

/// Returns the bytes of `text` in hexadecimal, or its rendered errors. The extension of `name` selects the CPU.
inline std::string assemble_to_hex(const Path& name, std::string_view text,
                                   const assembler::engine::AssemblyOptions& options = {}) {
    std::string hex;
    const std::string errors = get_error_text([&] { hex = link_to_hex(assembler::assemble(name, text, options)); });
    return errors.empty() ? hex : errors;
}

/// Replaces BYTE and SPACE in `text` with the directives of the CPU that the extension of `name` selects.
inline std::string expand_directive_placeholders(const std::string& name, std::string text) {
    const bool is_z80 = name.ends_with(".asm");
    for (const auto& [word, spelling] : {std::pair<std::string_view, const char*>{"BYTE", is_z80 ? "db" : "dc.b"},
                                         {"SPACE", is_z80 ? "ds" : "ds.b"}}) {
        for (std::size_t offset = 0; (offset = text.find(word)) != std::string::npos;)
            text.replace(offset, word.size(), spelling);
    }
    return text;
}

}  // namespace wick::test
