// Derives each line's static cycle count and flags from the bytes that it assembled to.
#include "editor/lsp/line_timing.hpp"

#include <algorithm>

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::editor::lsp {
namespace {

namespace isa = assembler::isa;

std::string format_cycle_range(isa::CycleRange cycles) {
    return cycles.min == cycles.max ? std::to_string(cycles.min) : fmt::format("{}-{}", cycles.min, cycles.max);
}

/// Returns the letters of the documented flags in `registers`, or "none".
std::string format_flag_letters(Cpu cpu, isa::RegisterSet registers) {
    constexpr std::array<std::string_view, 8> z80_names{"C", "N", "P/V", "", "H", "", "Z", "S"},
        m68k_names{"C", "V", "Z", "N", "X"};
    const isa::Register flags = cpu == Cpu::z80 ? isa::z80::Registers::f : isa::m68k::Registers::ccr;
    std::vector<std::string> letters;
    for (unsigned bit = flags.unit_count; bit-- > 0;) {
        const std::string_view name = (cpu == Cpu::z80 ? z80_names : m68k_names)[bit];
        if (!name.empty() && registers.contains(flags.get_part(bit))) letters.emplace_back(name);
    }
    return letters.empty() ? "none" : join(letters, " ");
}

/// Returns the repeats of `outline` that are in no macro or other repeat.
std::vector<SourceBlock> list_outermost_repeats(const SourceOutline& outline) {
    std::vector<SourceBlock> repeats;
    u32 last_covered_line = 0;
    for (const SourceBlock& block : outline.get_blocks()) {
        if (block.kind == KeywordKind::procedure || block.first_line <= last_covered_line) continue;
        last_covered_line = block.last_line;
        if (block.kind == KeywordKind::repeat && block.first_line != block.last_line) repeats.push_back(block);
    }
    return repeats;
}

}  // namespace

std::map<u32, LineCode> collect_line_code(const Project& project, u32 file, u32 first_line, u32 last_line) {
    const SourceOutline& outline = project.get_index().definitions.get_outline(file);
    const auto is_selected = [&](SourceLine line) {
        return line.file == file && line.line >= std::max(first_line, 1U) && line.line <= last_line;
    };
    const std::vector<SourceBlock> repeats = list_outermost_repeats(outline);

    std::map<u32, LineCode> lines;
    std::map<linker::object::ExpandedLine, std::size_t> expansion_indices;
    const auto append_code = [&](const linker::object::ExpandedLine& line, ByteView bytes) {
        if (!is_selected(line.source)) return;
        LineCode& code = lines[line.source.line];
        code.is_in_macro = line.macro_call != 0;
        const auto [index, is_new] = expansion_indices.try_emplace(line, code.expansions.size());
        if (is_new) code.expansions.emplace_back();
        code.expansions[index->second].append_range(bytes);
    };
    const linker::object::Object& object = project.analysis.assembly.object;
    for (const linker::object::Section& section : object.sections) {
        for (const linker::object::LineSpan& span : section.lines) {
            if (!span.is_code || u64{span.start} + span.size > section.bytes.size()) continue;
            const ByteView bytes = ByteView(section.bytes).subspan(span.start, span.size);
            linker::object::ExpandedLine line = span.get_expanded_line();
            for (; line.macro_call != 0; line = object.macro_calls[line.macro_call - 1]) {
                if (span.is_in_macro()) append_code(line, bytes);
            }
            append_code(line, bytes);
            const auto repeat = std::ranges::lower_bound(repeats, line.source.line, {}, &SourceBlock::last_line);
            if (line.source.file == file && repeat != repeats.end() && repeat->first_line < line.source.line)
                append_code({{file, repeat->first_line}}, bytes);
        }
    }
    return lines;
}

std::string format_line_cycles(Cpu cpu, const LineCode& code) {
    const isa::CycleRange first = isa::analysis::count_static_cycles(cpu, code.expansions.front());
    isa::CycleRange total, extremes = first;
    bool is_uniform = true;
    for (const Bytes& bytes : code.expansions) {
        const isa::CycleRange cycles = isa::analysis::count_static_cycles(cpu, bytes);
        total = {total.min + cycles.min, total.max + cycles.max};
        extremes = {std::min(extremes.min, cycles.min), std::max(extremes.max, cycles.max)};
        is_uniform &=
            bytes.size() == code.expansions.front().size() && cycles.min == first.min && cycles.max == first.max;
    }
    if (code.is_in_macro) return format_cycle_range(extremes);
    if (!is_uniform || code.expansions.size() == 1) return format_cycle_range(total);
    return fmt::format("{} x {} = {}", code.expansions.size(), format_cycle_range(first), format_cycle_range(total));
}

std::string describe_line_code(Cpu cpu, const LineCode& code) {
    constexpr std::size_t max_shown_byte_count = 32;
    Bytes bytes;
    for (const Bytes& expansion : std::span(code.expansions).first(code.is_in_macro ? 1 : code.expansions.size()))
        bytes.append_range(expansion);
    isa::RegisterSet reads, writes;
    for (std::size_t offset = 0; offset < bytes.size();) {
        const isa::Instruction instruction = isa::analysis::decode(cpu, ByteView(bytes).subspan(offset), 0);
        reads |= instruction.reads - writes;
        writes |= instruction.writes;
        offset += instruction.size;
    }
    return fmt::format("Bytes: `{}`{} ({})\n\nCycles: {}\n\nFlags written: {}\n\nFlags read: {}",
                       to_hex(ByteView(bytes).first(std::min(bytes.size(), max_shown_byte_count))),
                       bytes.size() > max_shown_byte_count ? "..." : "", bytes.size(), format_line_cycles(cpu, code),
                       format_flag_letters(cpu, writes), format_flag_letters(cpu, reads));
}

}  // namespace wick::editor::lsp
