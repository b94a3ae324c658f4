// Parses an instruction's operands, with each dialect's alternative spellings, and selects the instruction form.
#include "assembler/z80/encoder.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/statements.hpp"
#include "assembler/z80/terms.hpp"

namespace wick::assembler::z80 {
namespace spellings {
namespace {

using enum isa::z80::OperandForm;
using enum isa::z80::Mnemonic;

bool is_16_bit_register(isa::z80::OperandForm kind) { return kind >= bc && kind <= iy; }

/// Consumes a single comma. A double comma separates instructions instead.
bool accept_single_comma(StatementCursor& cursor) {
    return cursor.peek_char() == ',' && !cursor.get_rest().starts_with(",,") && cursor.accept_char(',');
}

ParsedOperand parse_second_operand(StatementCursor& cursor) {
    if (!accept_single_comma(cursor)) cursor.fail_expected(cursor.position, "a comma and a second operand");
    return parse_operand(cursor);
}

ParsedOperand parse_jump_target(StatementCursor& cursor) {
    if (const Expression temporary = accept_temporary_label(cursor)) return {value, temporary};
    return parse_value_operand(cursor);
}

void parse_jump_operands(StatementCursor& cursor, ParsedInstruction& jump) {
    const isa::z80::OperandForm condition = jump.mnemonic == djnz ? none : accept_condition(cursor, ',');
    if (condition != none) {
        jump.arguments[0].kind = condition;
        jump.arguments[1] = parse_jump_target(cursor);
        return;
    }
    if (jump.mnemonic != jp || is_digit(cursor.peek_char())) {
        jump.arguments[0] = parse_jump_target(cursor);
        return;
    }
    ParsedOperand& target = jump.arguments[0] = parse_operand(cursor);
    if (target.kind == hl || target.kind == ix || target.kind == iy ||
        (target.is_parenthesised && target.kind >= value)) {
        cursor.dialect.require_sjasmplus_feature(0, "JP HL or JP (address); write JP (HL) or JP address");
    }
    if (target.kind == hl_indirect) target.kind = hl;
    if (isa::z80::is_indexed(target.kind) && !target.expr) target.kind = target.kind == ix_indexed ? ix : iy;
}

/// Parses the operands of ADD, ADC or SBC. sjasmplus allows the accumulator to be omitted.
void parse_arithmetic_operands(StatementCursor& cursor, ParsedInstruction& sum) {
    const ParsedOperand first = parse_operand(cursor);
    if (is_16_bit_register(first.kind)) {
        sum.arguments = {first, parse_second_operand(cursor)};
    } else if (first.kind == a && accept_single_comma(cursor)) {
        sum.arguments = {first, parse_operand(cursor)};
    } else {
        cursor.dialect.require_sjasmplus_feature(0, "omitting the accumulator; write 'a,' before the operand");
        sum.arguments = {ParsedOperand{a}, first};
    }
}

/// Parses the operand of SUB, AND, OR, XOR or CP, in which the accumulator is implicit.
void parse_logic_operands(StatementCursor& cursor, ParsedInstruction& logic) {
    Z80FrontEnd& front_end = cursor.front_end;
    const isa::z80::OperandForm first = (logic.arguments[0] = parse_operand(cursor)).kind;
    if (is_16_bit_register(first) && logic.mnemonic == sub) logic.arguments[1] = parse_second_operand(cursor);
    if (first != a || cursor.peek_char() != ',') return;
    if (front_end.dialect.syntax.double_comma) {
        if (accept_single_comma(cursor)) logic.arguments[0] = parse_operand(cursor);
    } else if (!front_end.dialect.is_pasmo()) {
        const std::string_view second = trim(cursor.get_rest().substr(1));
        front_end.dialect.report_quirk(
            diag::two_operands, 0,
            fmt::format("sjasmplus assembles two instructions here, '{0} a' and '{0} {1}'",
                        isa::z80::get_mnemonic_name(logic.mnemonic), second),
            fmt::format("write '{} {}'", isa::z80::get_mnemonic_name(logic.mnemonic), second));
    }
}

void parse_exchange_operands(StatementCursor& cursor, ParsedInstruction& exchange) {
    auto& [first, second, unused] = exchange.arguments;
    first = parse_operand(cursor);
    if (first.kind != af || !cursor.is_exhausted()) second = parse_second_operand(cursor);
    const isa::z80::OperandForms original_kinds = exchange.get_operand_kinds();
    if (first.kind == af && (second.kind == af || second.kind == none)) second.kind = af_alternate;
    if (second.kind == sp_indirect || (first.kind == hl && second.kind == de)) std::swap(first, second);
    if (exchange.get_operand_kinds() != original_kinds)
        cursor.dialect.require_sjasmplus_feature(
            0, "alternative spellings of EX; write EX AF,AF', EX DE,HL or EX (SP),register");
}

void parse_port_operands(StatementCursor& cursor, ParsedInstruction& transfer) {
    auto& [first, second, unused] = transfer.arguments;
    first = parse_operand(cursor);
    if (transfer.mnemonic == isa::z80::Mnemonic::in && first.kind == c_port) {
        second = std::exchange(first, {f});
    } else {
        second = parse_second_operand(cursor);
    }
    // In pasmo, F is not a register name, so it has been parsed as a symbol.
    if (transfer.mnemonic == isa::z80::Mnemonic::in && first.expr.form == Expression::Form::name &&
        find_register(first.expr.name->text) == f)
        first = {f};
    ParsedOperand& port = transfer.mnemonic == isa::z80::Mnemonic::in ? second : first;
    if (port.kind == value) {
        cursor.dialect.require_sjasmplus_feature(port.expr.column, "a port without parentheses");
        port.kind = absolute_indirect;
    }
    cursor.dialect.ambiguity.is_resolved |= first.kind == f || second.kind == value;
}

void parse_load_operands(StatementCursor& cursor, ParsedInstruction& load) {
    const isa::z80::OperandForm destination = (load.arguments[0] = parse_operand(cursor)).kind;
    const ParsedOperand& source = load.arguments[1] = parse_second_operand(cursor);
    if (source.kind == value && source.is_parenthesised && (destination == a || is_16_bit_register(destination)) &&
        !cursor.dialect.syntax.only_brackets_indirect) {
        cursor.dialect.require_sjasmplus_feature(source.expr.column,
                                                 "an immediate operand that starts with '('; write '+' before it");
    }
}

/// Parses the operand of a shift, SET or RES, and the register to which an indexed form may copy its result.
void parse_shift_operands(StatementCursor& cursor, std::span<ParsedOperand> arguments) {
    arguments[0] = parse_operand(cursor);
    if (!isa::z80::is_indexed(arguments[0].kind) || !accept_single_comma(cursor)) return;
    arguments[1] = parse_operand(cursor);
    cursor.dialect.ambiguity.is_resolved = true;
}

void parse_operands(StatementCursor& cursor, ParsedInstruction& instruction) {
    std::array<ParsedOperand, 3>& arguments = instruction.arguments;
    // clang-format off
    switch (instruction.mnemonic) {
    case ld: return parse_load_operands(cursor, instruction);
    case jp: case jr: case call: case djnz: return parse_jump_operands(cursor, instruction);
    case add: case adc: case sbc: return parse_arithmetic_operands(cursor, instruction);
    case sub: case and_: case or_: case xor_: case cp: return parse_logic_operands(cursor, instruction);
    case ex: return parse_exchange_operands(cursor, instruction);
    case isa::z80::Mnemonic::in: case out: return parse_port_operands(cursor, instruction);
    case rl: case rlc: case rr: case rrc: case sla: case sll: case sra: case srl: return parse_shift_operands(cursor, arguments);
    case inc: case dec: case push: case pop:
        arguments[0] = parse_operand(cursor);
        return;
    case rst: case im:
        arguments[0] = parse_value_operand(cursor);
        return;
    case ret:
        arguments[0].kind = accept_condition(cursor, 0);
        return;
    case ldi: case ldd:
        if (!cursor.is_exhausted()) parse_load_operands(cursor, instruction);
        return;
    case bit: case res: case set:
        arguments[0] = parse_value_operand(cursor);
        cursor.expect_char(',');
        if (instruction.mnemonic != bit) return parse_shift_operands(cursor, std::span(arguments).subspan(1));
        arguments[1] = parse_operand(cursor);
        return;
    default: return;
    }
    // clang-format on
}

/// Reinterprets a parenthesised memory operand as a value, as in `ld b,(2+3)`. Returns whether the operand changed.
bool convert_memory_to_value(Z80FrontEnd& front_end, ParsedInstruction& instruction) {
    ParsedOperand& last = instruction.arguments[instruction.arguments[1].kind == none ? 0 : 1];
    if (last.kind != absolute_indirect || !last.is_parenthesised ||
        front_end.dialect.syntax.parentheses_always_indirect)
        return false;
    last.kind = value;
    if (last.expr.form == Expression::Form::name &&
        isa::z80::find_form(instruction.mnemonic, instruction.get_operand_kinds()) != nullptr) {
        front_end.assembler.reporter.report_warning(
            diag::not_memory, last.expr.column,
            "the instruction has no memory operand, so it uses the value of '{}' and not the byte at that address",
            last.expr.name->text);
    }
    return true;
}

const Statement* encode_fake(Z80FrontEnd& front_end, const ParsedInstruction& fake, std::string_view text) {
    std::vector<const Statement*> parts;
    for (const ParsedInstruction& real : expand_fake(fake)) parts.push_back(encode_instruction(front_end, real));
    if (parts.empty() || parts.front() == nullptr) return nullptr;
    if (front_end.dialect.is_pasmo() || !front_end.dialect.syntax.allows_fakes) {
        fail(diag::invalid_operand, "the Z80 has no instruction '{}', and sjasmplus's fake instructions are disabled",
             text);
    }
    front_end.dialect.ambiguity.is_resolved = true;
    if (front_end.dialect.syntax.warns_of_fakes)
        front_end.dialect.report_sjasmplus_warning(diag::fake, 0, fmt::format("'{}' is a fake instruction", text));
    // All the real instructions use the same value of `$`.
    return front_end.make_statement(
        [statements = front_end.assembler.expander.get_arena().copy(parts)](Z80FrontEnd& front_end) {
            for (const Statement* part : statements) part->execute(front_end);
        });
}

/// Returns `load`, preceded by the check of -Wrdlow if `source` is an address in parentheses.
const Statement* add_low_read_check(Z80FrontEnd& owner, const Statement* load, const ParsedOperand& source) {
    if (source.kind != absolute_indirect || !source.is_parenthesised) return load;
    return owner.make_statement([load, expr = source.expr](Z80FrontEnd& front_end) {
        if (const Value address = front_end.dialect.evaluate(expr);
            address.is_integer() && address.number >= 0 && address.number <= 0xFF) {
            front_end.dialect.report_sjasmplus_warning(
                diag::rdlow, expr.column,
                fmt::format("the instruction reads memory at address {}; remove the parentheses to load the number",
                            address.number));
        }
        load->execute(front_end);
    });
}

const Statement* encode_single_instruction(StatementCursor& cursor, isa::z80::Mnemonic mnemonic) {
    const char* start = cursor.position;
    ParsedInstruction instruction{mnemonic};
    parse_operands(cursor, instruction);
    if (const Statement* real = encode_instruction(cursor.front_end, instruction)) {
        return cursor.dialect.syntax.warns_of_low_reads && mnemonic == ld
                   ? add_low_read_check(cursor.front_end, real, instruction.arguments[1])
                   : real;
    }
    if (!cursor.is_exhausted() && cursor.peek_char() != ',') cursor.expect_end();
    if (convert_memory_to_value(cursor.front_end, instruction)) {
        if (const Statement* real = encode_instruction(cursor.front_end, instruction)) return real;
    }
    const std::string text =
        fmt::format("{} {}", isa::z80::get_mnemonic_name(mnemonic), trim({start, cursor.position}).substr(0, 60));
    if (const Statement* fake = encode_fake(cursor.front_end, instruction, text)) return fake;
    fail(diag::invalid_operand, "the Z80 has no instruction '{}'", text);
}

/// Returns `instruction`, preceded by its SLD record if that data is requested.
const Statement* add_sld_record(Z80FrontEnd& owner, const Statement* instruction) {
    if (!owner.sld.is_enabled()) return instruction;
    return owner.make_statement([instruction](Z80FrontEnd& front_end) {
        front_end.sld.record_instruction();
        instruction->execute(front_end);
    });
}

const Statement* parse_single_instruction(StatementCursor& cursor, isa::z80::Mnemonic mnemonic) {
    return add_sld_record(cursor.front_end, encode_single_instruction(cursor, mnemonic));
}

bool accept_list_separator(StatementCursor& cursor, isa::z80::Mnemonic mnemonic) {
    if (cursor.peek_char() != ',' || mnemonic == ex || mnemonic == im || mnemonic == ret) return false;
    const bool takes_one_operand = mnemonic == inc || mnemonic == dec || mnemonic == push || mnemonic == pop;
    const bool doubled = cursor.get_rest().starts_with(",,");
    if (cursor.dialect.syntax.double_comma ? !doubled && !takes_one_operand : doubled) return false;
    cursor.dialect.require_sjasmplus_feature(cursor.get_column(), "several operand lists in one instruction");
    cursor.position += doubled ? 2 : 1;
    return true;
}

template <isa::z80::Mnemonic Real, isa::z80::OperandForm First, isa::z80::OperandForm Second>
const Statement* parse_alias(StatementCursor& cursor) {
    return add_sld_record(cursor.front_end,
                          encode_instruction(cursor.front_end, {Real, {ParsedOperand{First}, ParsedOperand{Second}}}));
}

const Statement* parse_sli(StatementCursor& cursor) { return parse_instruction(cursor, sll); }

constexpr auto instruction_table = std::to_array<Directive>({
    {"exa", KeywordOrigin::sjasmplus, parse_alias<ex, af, af_alternate>},
    {"exd", KeywordOrigin::sjasmplus, parse_alias<ex, de, hl>},
    {"inf", KeywordOrigin::sjasmplus, parse_alias<in, f, c_port>},
    {"sli", KeywordOrigin::sjasmplus, parse_sli},
});

}  // namespace
}  // namespace spellings

const Statement* parse_instruction(StatementCursor& cursor, isa::z80::Mnemonic mnemonic) {
    using namespace spellings;
    const bool has_operands = !cursor.is_exhausted() && *cursor.position != ',';
    const Statement* first = parse_single_instruction(cursor, mnemonic);
    if (!has_operands || !accept_list_separator(cursor, mnemonic)) return first;
    std::vector<const Statement*> list{first};
    do {
        list.push_back(parse_single_instruction(cursor, mnemonic));
    } while (accept_list_separator(cursor, mnemonic));
    if (mnemonic == pop && cursor.dialect.syntax.reverse_pop) std::ranges::reverse(list);
    return cursor.front_end.make_sequence(list);
}

std::span<const Directive> get_instruction_directives() { return spellings::instruction_table; }

}  // namespace wick::assembler::z80
