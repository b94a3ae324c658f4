// Directives that define, scope, export and import symbols.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/statements.hpp"

namespace wick::assembler::z80 {
namespace {

void assign_symbol(Z80FrontEnd& front_end, const Label& label, const Expression& expr, linker::object::SymbolKind kind,
                   const Expression& page) {
    const u64 forward_reads = front_end.assembler.symbols.get_forward_read_count();
    Value value = front_end.dialect.evaluate_exactly(expr);
    if (!value.is_real() && value.is_known()) value.number += label.offset;
    const i64 shift = front_end.relocation.is_active() ? front_end.relocation.compute_shift(expr) : 0;
    const i64 page_number = page ? front_end.dialect.evaluate_number(page) : 0;
    if (kind == linker::object::SymbolKind::constant && label.offset == 0 &&
        front_end.assembler.is_recording_constants())
        front_end.assembler.record_constant(front_end.labels.qualify_name(*label.name), expr, value);
    Name& name = front_end.labels.define_label(label, value, kind);
    if (page) front_end.labels.set_page(name, page_number);
    if (page && value.is_integer() && front_end.memory.get_device() != nullptr)
        name.bank = front_end.memory.to_bank(value.number, page_number);
    if (front_end.relocation.is_active()) front_end.relocation.mark_symbol(name, shift);
    if (front_end.sld.is_enabled() && kind == linker::object::SymbolKind::constant)
        front_end.record_label(name, label, SldRecorder::SymbolRole::constant, page ? page_number : -1);
    if (front_end.dialect.is_pasmo() && front_end.assembler.symbols.get_forward_read_count() != forward_reads &&
        name.forward_read_pass == front_end.assembler.symbols.get_pass_number()) {
        front_end.assembler.reporter.report_warning(
            diag::forward_equ, expr.column,
            "'{}' is used before its definition and depends on a later symbol; wick "
            "computes the correct value, but pasmo does not",
            name.text);
    }
}

const Statement* parse_equ(StatementCursor& cursor) {
    return parse_assignment(cursor, linker::object::SymbolKind::constant);
}
const Statement* parse_defl(StatementCursor& cursor) {
    return parse_assignment(cursor, linker::object::SymbolKind::variable);
}

constexpr auto module_arguments = make_rule<Token>("a module name", make_identifier("a module name"));

void begin_module(Z80FrontEnd& front_end, Token name) {
    if (name.text.contains('.')) fail(diag::invalid_label, "the module name '{}' must not contain a dot", name.text);
    front_end.labels.begin_module(name.text);
    front_end.sld.record_module(front_end.labels.get_module_name(), false);
}

void end_module(Z80FrontEnd& front_end) {
    front_end.sld.record_module(front_end.labels.get_module_name(), true);
    front_end.labels.end_module();
}

void begin_procedure(Z80FrontEnd& front_end) { front_end.labels.begin_procedure(); }
void end_procedure(Z80FrontEnd& front_end) { front_end.labels.end_procedure(); }

constexpr auto symbol_name = make_identifier("a symbol name");
constexpr auto symbol_list = make_rule<std::vector<Token>>("a symbol name", (x3::eps > symbol_name) % ',');

void declare_local(Z80FrontEnd& front_end, const std::vector<Token>& symbols) {
    for (const Token& symbol : symbols)
        front_end.labels.make_local(front_end.assembler.expression_parser.intern_name(symbol.text));
}

/// Marks `symbol` as exported and returns it. Throws Error if it is an import.
Name& export_symbol(Z80FrontEnd& front_end, Token symbol) {
    Name& name = front_end.labels.resolve_name(front_end.assembler.expression_parser.intern_name(symbol.text));
    if (front_end.assembler.symbols.read_resolved_symbol(name, symbol.column).base < 0) {
        engine::Reporter::fail_line(diag::undefined_symbol, symbol.column,
                                    "'{}' is not defined, so it cannot be exported", symbol.text);
    }
    name.is_exported = true;
    return name;
}

void declare_public(Z80FrontEnd& front_end, const std::vector<Token>& symbols) {
    for (const Token& symbol : symbols) export_symbol(front_end, symbol);
}

void write_exports(Z80FrontEnd& front_end, const std::vector<Token>& symbols) {
    for (const Token& symbol : symbols) {
        // In sjasmplus, an export does not count as a use of the symbol.
        Name& name = front_end.labels.resolve_name(front_end.assembler.expression_parser.intern_name(symbol.text));
        const u8 used_pass = name.used_pass;
        front_end.outputs.add_export(symbol.text, export_symbol(front_end, symbol).value);
        name.used_pass = used_pass;
    }
}

/// Only checks that `symbols` are undefined, because an object imports all its undefined symbols anyway.
void declare_external(Z80FrontEnd& front_end, const std::vector<Token>& symbols) {
    for (const Token& symbol : symbols) {
        if (front_end.assembler.symbols.is_defined_anywhere(
                front_end.assembler.expression_parser.intern_name(symbol.text)))
            fail(diag::duplicate_symbol, "'{}' is defined in this source, so it cannot be imported", symbol.text);
    }
}

constexpr auto label_table = std::to_array<Directive>({
    {"equ", KeywordOrigin::both, parse_equ},
    {"defl", KeywordOrigin::both, parse_defl},
    {"module", KeywordOrigin::sjasmplus, run_with_arguments<module_arguments, begin_module>},
    {"endmodule endmod", KeywordOrigin::sjasmplus, run_with_arguments<no_arguments, end_module>},
    {"export", KeywordOrigin::sjasmplus, run_with_arguments<symbol_list, write_exports>},
    {"proc", KeywordOrigin::pasmo, run_with_arguments<no_arguments, begin_procedure>},
    {"endp", KeywordOrigin::pasmo, run_with_arguments<no_arguments, end_procedure>},
    {"local", KeywordOrigin::pasmo, run_with_arguments<symbol_list, declare_local>},
    {"public", KeywordOrigin::pasmo, run_with_arguments<symbol_list, declare_public>},
    {"global xdef", KeywordOrigin::wick, run_with_arguments<symbol_list, declare_public>},
    {"extern xref", KeywordOrigin::wick, run_with_arguments<symbol_list, declare_external>},
});

}  // namespace

const Statement* parse_assignment(StatementCursor& cursor, linker::object::SymbolKind kind) {
    if (!cursor.label) fail(diag::missing_label, "EQU and DEFL need a name before them, as in 'size EQU 5'");
    if (is_digit(cursor.label.name->text.front()))
        fail(diag::invalid_label, "the temporary label {} can only name an address; use a name for a value",
             cursor.label.name->text);
    const Expression expr = cursor.parse_expression();
    const Expression page =
        kind == linker::object::SymbolKind::constant && !cursor.dialect.is_pasmo() && cursor.accept_char(',')
            ? cursor.parse_expression()
            : Expression{};
    cursor.expect_end();
    const Label label = std::exchange(cursor.label, {});
    if (page)
        return cursor.front_end.make_statement(
            [=](Z80FrontEnd& front_end) { assign_symbol(front_end, label, expr, kind, page); });
    return cursor.front_end.make_statement(
        [=](Z80FrontEnd& front_end) { assign_symbol(front_end, label, expr, kind, {}); });
}

std::span<const Directive> get_label_directives() { return label_table; }

}  // namespace wick::assembler::z80
