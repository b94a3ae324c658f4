// The directives that define, export and scope symbols.
#include "assembler/m68k/data_directives.hpp"
#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

using parser::OpCode;

/// One name of CARGS.
struct StackArgument {
    Name* name = nullptr;
    bool is_long = false;
};

constexpr auto equr_argument = make_rule<u8>("a register", operand_field > general_register_argument);

constexpr auto register_mask = make_token<Expression>("a register list", [](LineScanner& line) {
    const std::optional<u16> mask = parse_register_list(line);
    return mask ? Expression::make_constant(*mask) : Expression();
});
constexpr auto reg_argument = make_rule<Expression>(
    "a register list", operand_field > -((!end_of_statement) > (register_mask | expression_argument)));

constexpr auto set_argument_name = [](auto& context) { x3::_val(context).name = x3::_attr(context); };
constexpr auto set_argument_long = [](auto& context) { x3::_val(context).is_long = true; };
constexpr auto stack_argument = make_rule<StackArgument>(
    "a name", name_argument[set_argument_name] >> -('.' >> -((x3::lit('l') | 'L')[set_argument_long] | x3::char_)));
constexpr auto cargs_offset = make_rule<Expression>("an offset", '#' > make_expression_rule("an offset") > ',');
constexpr auto cargs_arguments = make_rule<std::tuple<Expression, std::vector<StackArgument>>>(
    "a name", operand_field > -cargs_offset > make_list_rule("a name", stack_argument));

constexpr auto name_list = make_list_rule("a name", name_argument);
constexpr auto comm_arguments = make_rule<std::tuple<Name*, Expression>>(
    "a name", operand_field > name_argument > ',' > make_expression_rule("a byte count"));
constexpr auto basereg_arguments = make_rule<std::tuple<Expression, u8>>(
    "a base address", operand_field > make_expression_rule("a base address") > ',' > address_register_argument);

template <linker::object::SymbolKind Kind>
const Statement* parse_assignment(LineParser& line) {
    const Expression expr = parse_arguments(line, expression_field);
    return line.make_statement([expr, &name = line.take_label()](MotorolaFrontEnd& front) {
        const Value value = front.evaluate_exactly(expr);
        Name& symbol = front.resolve_symbol(name);
        if (Kind == linker::object::SymbolKind::constant) front.assembler.record_constant(symbol, expr, value);
        front.assembler.symbols.define_symbol(symbol, value, Kind);
    });
}

const Statement* parse_equr(LineParser& line) {
    const u8 reg = parse_arguments(line, equr_argument);
    return line.make_statement([&source_name = line.take_label(), reg](MotorolaFrontEnd& front) {
        Name& name = front.resolve_symbol(source_name);
        if (front.assembler.symbols.is_defined(name)) {
            fail(diag::duplicate_symbol, "'{}' is already defined as a symbol; rename the register alias", name.text);
        }
        name.role = static_cast<u8>(NameRole::register_alias);
        name.tag = reg;
        front.state.aliases.insert(&name);
        ParseState parse_state = front.get_parse_state();
        parse_state.alias_hash = hash_combine(hash_combine(parse_state.alias_hash, name.id), reg);
        front.set_parse_state(parse_state);
    });
}

const Statement* parse_reg(LineParser& line) {
    const Expression mask = parse_arguments(line, reg_argument);
    return line.make_statement([&source_name = line.take_label(), mask](MotorolaFrontEnd& front) {
        Name& name = front.resolve_symbol(source_name);
        name.role = static_cast<u8>(NameRole::register_list);
        front.assembler.symbols.define_symbol(name, front.evaluate_expression(mask),
                                              linker::object::SymbolKind::constant);
    });
}

// Offsets in structures and stack frames.

Name& get_offset_counter(MotorolaFrontEnd& front, bool is_frame) {
    return is_frame ? front.frame_offset : front.structure_offset;
}

Value add_offset(MotorolaFrontEnd& front, Value offset, i64 distance) {
    return front.assembler.evaluator.apply_binary(OpCode::add, offset, Value::make_integer(distance));
}

Value align_offset(MotorolaFrontEnd& front, Value offset, bool is_frame) {
    return offset.number % 2 == 0 ? offset : add_offset(front, offset, is_frame ? -1 : 1);
}

/// Parses RS, which increments its counter, or FO, which decrements it. The label gets the field's lowest offset.
template <bool IsFrame>
const Statement* parse_offset_field(LineParser& line) {
    const u32 item_size = get_item_size(line);
    const Expression count = parse_arguments(line, optional_expression_field);
    Name* name = line.get_label() == nullptr ? nullptr : &line.take_label();
    return line.make_statement([=](MotorolaFrontEnd& front) {
        Name& counter = get_offset_counter(front, IsFrame);
        Value start = counter.value;
        if (item_size > 1 && front.traits.aligns_data) start = align_offset(front, start, IsFrame);
        const i64 byte_count = front.evaluate_integer(count) * item_size;
        const Value end = add_offset(front, start, IsFrame ? -byte_count : byte_count);
        if (name != nullptr)
            front.assembler.symbols.define_symbol(front.resolve_symbol(*name), IsFrame ? end : start,
                                                  linker::object::SymbolKind::constant);
        front.set_variable(counter, end);
    });
}

template <bool IsFrame>
const Statement* parse_set_counter(LineParser& line) {
    return line.make_statement([start = parse_arguments(line, expression_field)](MotorolaFrontEnd& front) {
        front.set_variable(get_offset_counter(front, IsFrame), front.evaluate_expression(start));
    });
}

template <bool IsFrame>
const Statement* parse_clear_counter(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        front.set_variable(get_offset_counter(front, IsFrame), Value::make_integer(0));
    });
}

const Statement* parse_rseven(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        front.set_variable(front.structure_offset, align_offset(front, front.structure_offset.value, false));
    });
}

const Statement* parse_cargs(LineParser& line) {
    const auto [explicit_start, argument_list] = parse_arguments(line, cargs_arguments);
    const Expression start = explicit_start ? explicit_start : Expression::make_constant(4);
    return line.make_statement([start, arguments = line.get_arena().copy(argument_list)](MotorolaFrontEnd& front) {
        for (i64 offset = 0; const StackArgument& argument : arguments) {
            front.assembler.expander.charge_statements(1);
            front.set_variable(front.resolve_symbol(*argument.name),
                               add_offset(front, front.evaluate_expression(start), offset));
            offset += argument.is_long ? 4 : 2;
        }
    });
}

// Linking.

template <bool IsWeak>
const Statement* parse_xdef(LineParser& line) {
    return line.make_statement(
        [names = line.get_arena().copy(parse_arguments(line, name_list))](MotorolaFrontEnd& front) {
            front.assembler.expander.charge_statements(names.size());
            for (Name* source_name : names) {
                Name& name = front.resolve_symbol(*source_name);
                name.is_exported = true;
                if (IsWeak) front.state.weak_names.insert(name.text);
            }
        });
}

/// Parses XREF, which has no effect without vasm's -x: an object imports every name that it does not define.
const Statement* parse_xref(LineParser& line) {
    for (const Name* name : parse_arguments(line, name_list)) line.front.declared_imports.insert(name->text);
    return nullptr;
}

const Statement* parse_comm(LineParser& line) {
    const auto [name, byte_count] = parse_arguments(line, comm_arguments);
    return line.make_statement([name, byte_count](MotorolaFrontEnd& front) {
        front.sections.push_section();
        front.sections.enter_section(linker::object::SectionKind::bss);
        front.sections.align_output(4);
        front.assembler.symbols.define_symbol(*name, front.assembler.section_writer.get_current_address(),
                                              linker::object::SymbolKind::label);
        front.assembler.section_writer.emit_repeated(front.evaluate_integer(byte_count), zero_padding);
        front.sections.pop_section();
        name->is_exported = true;
        front.state.weak_names.insert(name->text);
    });
}

// Scopes of local labels.

void begin_anonymous_scope(MotorolaFrontEnd& front) {
    front.state.scope = &front.assembler.names.intern(fmt::format("@{}", ++front.state.anonymous_scope_count));
}

const Statement* parse_local(LineParser& line) { return line.make_statement(&begin_anonymous_scope); }

const Statement* parse_inline(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        front.state.outer_scopes.push_back(front.state.scope);
        begin_anonymous_scope(front);
    });
}

const Statement* parse_einline(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        if (front.state.outer_scopes.empty()) fail(diag::unmatched_directive, "EINLINE has no matching INLINE");
        front.state.scope = front.state.outer_scopes.back();
        front.state.outer_scopes.pop_back();
    });
}

// Base registers.

/// Turns BASEREG on or off for `reg`, which is from 8 (a0) to 15 (a7).
void set_base_register(MotorolaFrontEnd& front, u8 reg, bool is_enabled) {
    const int bit = 1 << reg % 8;
    ParseState parse_state = front.get_parse_state();
    parse_state.base_register_mask = static_cast<u8>((parse_state.base_register_mask & ~bit) | (is_enabled ? bit : 0));
    front.set_parse_state(parse_state);
}

const Statement* parse_basereg(LineParser& line) {
    const auto [base, reg] = parse_arguments(line, basereg_arguments);
    return line.make_statement([base, reg](MotorolaFrontEnd& front) {
        front.state.base_addresses[reg % 8] = front.evaluate_expression(base);
        set_base_register(front, reg, true);
    });
}

const Statement* parse_endb(LineParser& line) {
    const u8 reg = parse_arguments(line, address_register_argument);
    return line.make_statement([reg](MotorolaFrontEnd& front) { set_base_register(front, reg, false); });
}

template <linker::object::SymbolKind Kind>
constexpr Directive make_assignment(std::string_view name) {
    return {.name = name, .parse_directive = parse_assignment<Kind>, .is_assignment = true};
}

// clang-format off
constexpr auto symbol_directives = std::to_array<Directive>({
    make_assignment<linker::object::SymbolKind::constant>("equ"), make_assignment<linker::object::SymbolKind::constant>("="),
    make_assignment<linker::object::SymbolKind::constant>("fequ"), make_assignment<linker::object::SymbolKind::variable>("set"),
    {"equr", parse_equr}, {"reg", parse_reg}, {"equrl", parse_reg},
    {"rs", parse_offset_field<false>}, {"rsset", parse_set_counter<false>}, {"rsreset", parse_clear_counter<false>},
    {"so", parse_offset_field<false>}, {"setso", parse_set_counter<false>}, {"clrso", parse_clear_counter<false>},
    {"fo", parse_offset_field<true>}, {"setfo", parse_set_counter<true>}, {"clrfo", parse_clear_counter<true>},
    {"rseven", parse_rseven}, {"cargs", parse_cargs},
    {"xdef", parse_xdef<false>}, {"public", parse_xdef<false>}, {"global", parse_xdef<false>},
    {"export", parse_xdef<false>}, {"entry", parse_xdef<false>}, {"weak", parse_xdef<true>}, {"comm", parse_comm},
    {"xref", parse_xref}, {"nref", parse_xref}, {"import", parse_xref}, {"extrn", parse_xref},
    {"local", parse_local}, {"inline", parse_inline}, {"einline", parse_einline},
    {"basereg", parse_basereg}, {"endb", parse_endb},
});
// clang-format on

}  // namespace

std::span<const Directive> get_symbol_directives() { return symbol_directives; }

}  // namespace wick::assembler::m68k
