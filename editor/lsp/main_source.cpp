// Infers the options of a source that has no test file.
#include "editor/lsp/main_source.hpp"

#include <algorithm>

#include "assembler/assemble.hpp"
#include "assembler/engine/diagnostic_ids.hpp"
#include "assembler/parser/source.hpp"

namespace wick::editor::lsp {
namespace {

/// Returns the number of mnemonics of `cpu` near the start of `document` that the other CPU lacks.
int count_distinctive_mnemonics(const TextDocument& document, Cpu cpu) {
    constexpr u32 max_line_count = 2000;
    const Cpu other_cpu = cpu == Cpu::z80 ? Cpu::m68000 : Cpu::z80;
    int count = 0;
    for (u32 line = 1; line <= std::min(document.get_line_count(), max_line_count); ++line) {
        for (const NameToken& name : scan_names(cpu, document.get_line(line))) {
            if (name.role == NameRole::mnemonic && name.keyword != KeywordKind::none &&
                classify_keyword(other_cpu, name.text) == KeywordKind::none)
                ++count;
        }
    }
    return count;
}

}  // namespace

std::optional<Cpu> infer_source_cpu(const Path& path, const DocumentStore& documents) {
    const TextDocument& document = documents.get_document(path);
    if (std::ranges::contains(assembler::parser::find_pragmas(document.get_text()), "dialect",
                              &assembler::parser::Pragma::key))
        return std::nullopt;
    const std::optional<Cpu> implied_cpu = assembler::find_source_cpu(path);
    const Cpu default_cpu = implied_cpu.value_or(get_extension(path) == ".i" ? Cpu::m68000 : Cpu::z80),
              other_cpu = default_cpu == Cpu::z80 ? Cpu::m68000 : Cpu::z80;
    const int margin = implied_cpu ? 2 : 0;
    const bool is_other_cpu = count_distinctive_mnemonics(document, other_cpu) >
                              2 * count_distinctive_mnemonics(document, default_cpu) + margin;
    if (implied_cpu && !is_other_cpu) return std::nullopt;
    return is_other_cpu ? other_cpu : default_cpu;
}

std::optional<MainSource> find_object_source(const Project& project) {
    const Analysis& analysis = project.analysis;
    if (!std::ranges::contains(analysis.assembly.errors, diag::undefined_symbol, &Diagnostic::id)) return std::nullopt;
    for (u32 file = 0; file < analysis.files.size(); ++file) {
        if (!std::ranges::contains(project.get_index().definitions.get_outline(file).get_all_names(),
                                   KeywordKind::import, &NameToken::keyword))
            continue;
        MainSource source = analysis.source;
        source.options.is_object_output = true;
        source.options.motorola.requires_declared_imports = analysis.get_cpu() == Cpu::m68000;
        return source;
    }
    return std::nullopt;
}

}  // namespace wick::editor::lsp
