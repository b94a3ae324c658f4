#include "assembler/z80/front_end.hpp"

#include "assembler/z80/source_position.hpp"
#include "assembler/z80/symbol_files.hpp"

namespace wick::assembler::z80 {

Z80FrontEnd::Z80FrontEnd(const engine::AssemblyOptions& options, DialectMode mode)
    : assembler(options, Cpu::z80, *this), dialect(assembler, mode), keywords(mode) {
    assembler.expander.shares_block_terminators = true;
    assembler.reporter.explain_substitution = [this](const engine::Frame& frame) {
        return defines.explain_substitution(frame);
    };
    if (const auto style = options.z80_peer.file_name_style; style && assembler.get_listing() != nullptr) {
        assembler.get_listing()->format_file_name = [style = *style](const parser::Source& source) {
            return format_file_name(source, 0, style);
        };
    }
}

void Z80FrontEnd::begin_pass() {
    is_keyword_shadowed = false;
    dialect.parse_state.set_hash(ParseState::Component::shadowed_keywords, 0);
    dialect.begin_pass();
    labels.begin_pass();
    outputs.begin_pass();
    memory.begin_pass();
    sld.begin_pass();
    structures.begin_pass();
    relocation.begin_pass();
    defines.begin_pass();
    script.begin_pass();
}

void Z80FrontEnd::end_pass() {
    relocation.end_pass();
    labels.end_pass();
    memory.end_pass();
    outputs.end_pass(memory.get_entry());
}

void Z80FrontEnd::finish_assembly(engine::Assembly& assembly) {
    memory.finalize_sections();
    assembly.sld = sld.format_records();
    add_symbol_files(*this, assembly);
    outputs.finalize_files(assembly);
}

void Z80FrontEnd::split_lines(parser::Source& source) { split_source(source, dialect, keywords, defines); }

void Z80FrontEnd::record_label(const Name& name, const Label& label, SldRecorder::SymbolRole role,
                               std::optional<i64> page) {
    if (is_digit(label.name->text.front())) return;
    SldRecorder::Symbol symbol = labels.describe_symbol(name, label.name->text, role);
    symbol.page = page.value_or(symbol.page);
    symbol.has_offset = label.offset != 0;
    sld.record_symbol(std::move(symbol));
}

/// Rejects a label that first appears in sjasmplus's last pass.
void Z80FrontEnd::check_late_label(const Label& label) {
    if (assembler.symbols.get_pass_number() != sjasmplus_pass_count || is_digit(label.name->text.front())) return;
    const Name& name = labels.qualify_name(*label.name);
    if (name.defined_pass == 0 && name.used_pass == 0 && !name.is_hidden)
        dialect.reject_extension(0, "a label that only pass 3 defines; in Lua, define it in an ALLPASS block");
}

void Z80FrontEnd::register_operation_name(const Name& name) {
    if (keywords.find_keyword(name.text) == nullptr) return;
    is_keyword_shadowed = true;
    constexpr auto component = ParseState::Component::shadowed_keywords;
    dialect.parse_state.set_hash(component, dialect.parse_state.get_hash(component) + hash_text(name.text));
}

const Statement* Z80FrontEnd::make_sequence(std::span<const Statement* const> statements) {
    if (statements.size() == 1) return statements.front();
    return make_statement([parts = assembler.expander.get_arena().copy(statements)](Z80FrontEnd& front_end) {
        front_end.assembler.expander.charge_statements(parts.size());
        for (const Statement* part : parts) {
            front_end.assembler.section_writer.mark_statement_start();
            part->execute(front_end);
        }
    });
}

}  // namespace wick::assembler::z80
