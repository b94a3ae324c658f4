// Connects Motorola syntax to the assembler engine: passes, names, built-in symbols and expression terms.
#include "assembler/m68k/front_end.hpp"

#include "assembler/m68k/assemble.hpp"
#include "assembler/m68k/line_parser.hpp"
#include "assembler/m68k/macros.hpp"
#include "assembler/m68k/operands.hpp"
#include "assembler/m68k/option_directives.hpp"

namespace wick::assembler::m68k {

MotorolaFrontEnd::MotorolaFrontEnd(const engine::AssemblyOptions& options)
    : traits(make_dialect_traits(options)),
      assembler(options, Cpu::m68000, *this),
      sections(*this),
      structure_offset(intern_hidden_variable("__RS")),
      frame_offset(intern_hidden_variable("__FO")),
      current_argument(intern_hidden_variable("CARG")) {
    assembler.expression_parser.set_syntax(traits.expressions);
    assembler.files.ctrl_z_ends_file = true;
    assembler.expander.enable_line_comments();
}

engine::Assembly MotorolaFrontEnd::assemble(const Path& name, Bytes text) {
    engine::Assembly assembly = assembler.assemble(name, std::move(text));
    for (linker::object::ObjectSymbol& symbol : assembly.object.symbols)
        symbol.weak = state.weak_names.contains(symbol.name);
    return assembly;
}

Name& MotorolaFrontEnd::intern_hidden_variable(std::string_view text) {
    Name& variable = assembler.names.intern(text);
    variable.is_hidden = true;
    return variable;
}

void MotorolaFrontEnd::set_variable(Name& name, Value value) {
    assembler.symbols.define_symbol(name, value, linker::object::SymbolKind::variable);
}

void MotorolaFrontEnd::begin_pass() {
    for (Name* alias : state.aliases) alias->role = static_cast<u8>(NameRole::none);
    state = {.has_long_symbol_names = !traits.has_devpac_rules};
    parse_state_ = {.rules = traits.default_rules};
    sections.begin_pass();
    apply_initial_options(*this);

    set_variable(structure_offset, Value::make_integer(0));
    set_variable(frame_offset, Value::make_integer(0));
    set_variable(current_argument, Value::make_integer(1));
    set_variable(intern_hidden_variable("__VASM"), Value::make_integer(state.is_later_cpu ? 2 : 1));
    if (traits.has_devpac_rules) {
        set_variable(intern_hidden_variable("__G2"), Value::make_integer(0xFF0000));
        set_variable(intern_hidden_variable("__LK"), Value::make_integer(assembler.options.is_object_output ? 1 : 0));
    }
    define_command_line_symbols();
}

void MotorolaFrontEnd::define_command_line_symbols() {
    for (const std::string_view define : assembler.options.defines) {
        const std::size_t equals_offset = std::min(define.find('='), define.size());
        const std::string_view text = equals_offset == define.size() ? "1" : define.substr(equals_offset + 1);
        try {
            if (equals_offset == 0 ||
                find_name_end(define.data(), define.data() + equals_offset) != define.data() + equals_offset) {
                fail(diag::invalid_define_option, "expected NAME or NAME=VALUE");
            }
            Name& defined_name = intern_name(define.substr(0, equals_offset));
            assembler.symbols.define_initial_value(defined_name,
                                                   evaluate_exactly(assembler.expression_parser.parse_whole_text(text)),
                                                   linker::object::SymbolKind::variable);
        } catch (const Error& error) {
            fail<UsageError>(diag::invalid_define_option, "-D {}: {}", define, error.what());
        }
    }
}

void MotorolaFrontEnd::end_pass() {
    sections.end_pass();
    if (state.writes_symbol_table) {
        assembler.result.object.tos_symbols = state.has_long_symbol_names ? linker::object::TosSymbols::long_names
                                                                          : linker::object::TosSymbols::short_names;
    }
}

void MotorolaFrontEnd::finish_assembly(engine::Assembly& /*assembly*/) {
    if (!assembler.options.motorola.requires_declared_imports) return;
    for (const linker::object::ObjectSymbol& symbol : assembler.symbols.build_object_symbols(false)) {
        if (symbol.kind != linker::object::SymbolKind::undefined || declared_imports.contains(symbol.name) ||
            assembler.names.intern(symbol.name).is_exported)
            continue;
        assembler.reporter.add_diagnostic_at_line(
            Severity::error, diag::undefined_symbol, symbol.source,
            fmt::format("'{}' is not defined, and -x requires an XREF for it", symbol.name));
    }
}

void MotorolaFrontEnd::set_parse_state(const ParseState& parse_state) {
    parse_state_ = parse_state;
    assembler.names.set_ignore_case(parse_state.ignores_case);
    u32 hash = 0;
    for (const u32 part : {parse_state.rules, u32{parse_state.ignores_case}, parse_state.alias_hash,
                           parse_state.keyword_macro_hash, u32{parse_state.base_register_mask}}) {
        hash = hash_combine(hash, part);
    }
    assembler.expander.set_parse_state(parse_state == ParseState{.rules = traits.default_rules} ? 0 : hash);
}

parser::BlockRole MotorolaFrontEnd::classify_line(std::string_view text, bool /*continued*/) {
    return LineParser::classify_line(text, keywords);
}

std::string_view MotorolaFrontEnd::substitute_text(std::string_view text, engine::ReusePolicy& reuse) {
    if (assembler.expander.get_macro_call() == nullptr || !text.contains('\\')) return text;
    reuse = expand_arguments(*this, text, substituted_);
    return substituted_;
}

const Statement* MotorolaFrontEnd::parse_line(std::string_view text, bool /*continued*/) {
    LineParser line(*this, text);
    const Statement* statement = line.parse_line();
    if (line.is_cacheable()) assembler.expander.share_statement();
    return statement;
}

// Names.

const char* MotorolaFrontEnd::find_name_end(const char* position, const char* end) const {
    if (position == end || !(assembler.expression_parser.is_name_start(*position) || is_digit(*position)))
        return position;
    const char* name_end = assembler.expression_parser.find_name_end(position + 1, end);
    if (name_end - position > 2 && name_end[-2] == '.' &&
        parse_size_letter(name_end[-1]) != isa::m68k::OperationSize::none)
        name_end -= 2;
    const bool is_number = is_digit(*position) ? name_end[-1] != '$'
                                               : *position == '@' && name_end - position > 1 && is_digit(position[1]);
    return is_number || (name_end - position == 1 && *position == '.') ? position : name_end;
}

Name& MotorolaFrontEnd::intern_name(std::string_view text) {
    // `1$` is interned as `.1$`, so that it is qualified with its scope like any other local label.
    if (text.back() == '$' && !text.starts_with(traits.expressions.indirect_start_chars))
        return assembler.expression_parser.intern_name(
            std::string(traits.expressions.indirect_start_chars).append(text));
    return assembler.expression_parser.intern_name(text);
}

Name& MotorolaFrontEnd::resolve_name(Name& source_name) {
    Name& qualified_name =
        state.scope == nullptr ? source_name : assembler.names.concatenate(*state.scope, source_name);
    qualified_name.is_local = true;
    return qualified_name;
}

void MotorolaFrontEnd::define_label(Name& source_name) {
    assembler.symbols.define_symbol(resolve_symbol(source_name), assembler.section_writer.get_current_address(),
                                    linker::object::SymbolKind::label);
    if (!source_name.is_indirect) state.scope = &source_name;
}

bool MotorolaFrontEnd::is_defined(Name& source_name) {
    Name& name = resolve_symbol(source_name);
    name.used_pass = assembler.symbols.get_pass_number();
    return assembler.symbols.is_defined(name) || (name.text.starts_with("__") && find_builtin_value(name));
}

std::optional<Value> MotorolaFrontEnd::find_builtin_value(const Name& name) {
    const auto is_named = [&](std::string_view text) {
        return name.text == text || (parse_state_.ignores_case && equals_ignoring_case(name.text, text));
    };
    // A symbol that the source defines overrides a built-in symbol.
    if (name.defined_pass != 0) return std::nullopt;
    if (is_named("REPTN")) {
        const engine::Frame* repeat = assembler.expander.find_innermost_frame(engine::Frame::Kind::repeat);
        return Value::make_integer(repeat == nullptr ? -1 : repeat->counter);
    }
    if (const engine::Frame* call = assembler.expander.get_macro_call(); is_named("NARG")) {
        return Value::make_integer(call == nullptr ? -1 : static_cast<i64>(call->call_site->arguments.size()));
    }
    if (const engine::Frame* file =
            is_named("__LINE__") ? assembler.expander.find_innermost_frame(engine::Frame::Kind::file) : nullptr) {
        return Value::make_integer(file->get_source_line().line);
    }
    if (is_named("__SO")) return structure_offset.value;
    return std::nullopt;
}

// Expressions.

Value MotorolaFrontEnd::evaluate_custom(u8 /*code*/, u32 /*payload*/, std::span<const Value> /*operands*/,
                                        u16 /*column*/) {
    throw std::logic_error("Motorola syntax has no custom operands");
}

bool MotorolaFrontEnd::is_argument_list(std::string_view rest) {
    const char* position = rest.data();
    const std::optional<u8> reg = scan_register(*this, position, position + rest.size());
    return !reg || *reg < 8;
}

bool MotorolaFrontEnd::parse_term(const char*& position, const char* end, parser::ExpressionParser& parser) {
    if (*position == '\'' || *position == '"') {
        std::string text;
        const u16 column = parser.get_column(position);
        const char quote = *position;
        if (!scan_string(position, end, text, assembler.options.motorola.has_escape_sequences))
            engine::Reporter::fail_line(diag::unterminated_string, column, "{}", format_missing_quote(quote));
        if (text.size() > 4) {
            engine::Reporter::fail_line(diag::invalid_number, column,
                                        "the character constant has {} characters; the maximum is 4", text.size());
        }
        u32 number = 0;
        for (const char c : text) number = number << 8 | static_cast<u8>(c);
        parser.add_number(number);
        return true;
    }
    const char* name_end = find_name_end(position, end);
    if (name_end == position) return false;
    const std::string_view word(position, name_end);
    const char next = name_end == end ? ' ' : *name_end;
    if (next == '(' && parser::find_function(word) && is_argument_list({name_end + 1, end})) return false;
    Name* operand = &intern_name(word);
    if (const char* local_name_end = next == '\\' ? find_name_end(name_end + 1, end) : name_end;
        local_name_end > name_end + 1) {
        operand = &assembler.names.concatenate(*operand, intern_name({name_end + 1, local_name_end}));
        name_end = local_name_end;
    }
    parser.add_name(*operand, position);
    position = name_end;
    return true;
}

/// Evaluates `expr` with Devpac's logical `>>`, and reports an error if vasm's arithmetic `>>` gives another value.
Value MotorolaFrontEnd::evaluate_in_both_dialects(const Expression& expr) {
    // The evaluator sets this flag when it shifts a negative number.
    assembler.evaluator.exceeds_16_bits = false;
    const Value devpac_value = assembler.evaluate_untruncated(expr);
    if (!assembler.evaluator.exceeds_16_bits) return devpac_value;

    using parser::OpCode;
    std::vector<parser::Op> ops;
    for (u32 i = 0; i < expr.op_count; ++i) {
        const OpCode code = expr.ops[i].code;
        if (code == OpCode::wide_number || code == OpCode::real) ++i;
        if (code != OpCode::shift_right_unsigned) continue;
        if (ops.empty()) ops.assign(expr.ops, expr.ops + expr.op_count);
        ops[i].code = OpCode::shift_right;
    }
    if (ops.empty()) return devpac_value;
    Expression arithmetic_shift_expr = expr;
    arithmetic_shift_expr.ops = ops.data();
    if (const Value vasm_value = assembler.evaluate_untruncated(arithmetic_shift_expr); vasm_value != devpac_value) {
        assembler.reporter.report_error(
            diag::m68k_ambiguous_shift, expr.column,
            "the expression is {} in Devpac and {} in vasm, whose >> keeps the sign; divide or mask instead, or "
            "pass --dialect",
            devpac_value.to_real(), vasm_value.to_real());
    }
    return devpac_value;
}

void MotorolaFrontEnd::store_with_options(u8* position, Value value, engine::Field field, u16 column) {
    if (state.is_position_independent && value.is_relocatable() && value.subtracted_base == 0 && !field.is_relative) {
        assembler.reporter.report_error(
            diag::m68k_position_dependent, column,
            "the address requires relocation, which OPT P+ forbids; use a PC-relative operand");
    }
    if (!state.checks_ranges && !field.is_relative) {
        field.min = engine::long_field.min;
        field.max = engine::long_field.max;
    }
    assembler.section_writer.store_value(position, value, field, column);
}

// Diagnostics.

void MotorolaFrontEnd::report_warning(DiagnosticId id, u32 column, const std::string& message) {
    if (state.reports_warnings) assembler.reporter.add_diagnostic(Severity::warning, id, column, message);
}

void MotorolaFrontEnd::report_quirk(DiagnosticId id, u32 column, const std::string& message, std::string_view remedy) {
    if (traits.is_named) return report_warning(id, column, message);
    assembler.reporter.report_error(id, column, "{}; {}, or pass --dialect devpac to allow it", message, remedy);
}

engine::Assembly assemble_text(const Path& name, Bytes text, const engine::AssemblyOptions& options) {
    return MotorolaFrontEnd(options).assemble(name, std::move(text));
}

}  // namespace wick::assembler::m68k
