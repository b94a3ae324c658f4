// Expands sjasmplus's fake instructions: 16-bit forms that the Z80 lacks, each of which becomes a few real
// instructions.
#include "assembler/z80/encoder.hpp"

namespace wick::assembler::z80 {
namespace fakes {
namespace {

using enum isa::z80::OperandForm;
using enum isa::z80::Mnemonic;
using Code = std::vector<ParsedInstruction>;

bool is_register_pair(isa::z80::OperandForm kind) { return kind == bc || kind == de || kind == hl; }
bool is_index_register(isa::z80::OperandForm kind) { return kind == ix || kind == iy; }
bool is_byte_register(isa::z80::OperandForm kind) { return kind >= b && kind <= a; }

ParsedOperand get_high_half(isa::z80::OperandForm pair) {
    return {pair == bc ? b : pair == de ? d : pair == hl ? h : pair == ix ? ixh : iyh};
}
ParsedOperand get_low_half(isa::z80::OperandForm pair) {
    return {pair == bc ? c : pair == de ? e : pair == hl ? l : pair == ix ? ixl : iyl};
}

ParsedInstruction make_instruction(isa::z80::Mnemonic mnemonic, const ParsedOperand& first,
                                   const ParsedOperand& second = {}, i8 bias = 0) {
    return {mnemonic, {first, second}, bias};
}

isa::z80::OperandForm get_pointer_register(isa::z80::OperandForm memory_operand) {
    switch (memory_operand) {
    case bc_indirect: return bc;
    case de_indirect: return de;
    case hl_indirect: return hl;
    case ix_indexed: return ix;
    case iy_indexed: return iy;
    default: return none;
    }
}

/// A load between a register or a value and the memory that a register points to.
struct Transfer {
    ParsedOperand memory_operand;
    ParsedOperand other;
    bool is_store = false;

    isa::z80::OperandForm get_pointer() const { return get_pointer_register(memory_operand.kind); }
    ParsedInstruction make_load(const ParsedOperand& part, i8 bias = 0) const {
        return is_store ? make_instruction(ld, memory_operand, part, bias)
                        : make_instruction(ld, part, memory_operand, bias);
    }
    /// Returns whether the transfer moves a register pair. HL cannot be transferred through (HL).
    bool is_pair_transfer() const {
        return is_register_pair(other.kind) &&
               (isa::z80::is_indexed(memory_operand.kind) || (get_pointer() == hl && other.kind != hl));
    }
};

Transfer make_transfer(const ParsedInstruction& fake) {
    const bool is_store = get_pointer_register(fake.arguments[0].kind) != none;
    return {fake.arguments[is_store ? 0 : 1], fake.arguments[is_store ? 1 : 0], is_store};
}

Code expand_load(const ParsedInstruction& fake) {
    const isa::z80::OperandForm destination = fake.arguments[0].kind, source = fake.arguments[1].kind;
    if ((is_register_pair(destination) || is_index_register(destination)) &&
        (is_register_pair(source) || is_index_register(source))) {
        const bool has_conflicting_halves = destination != source &&
                                            (destination == hl || is_index_register(destination)) &&
                                            (source == hl || is_index_register(source));
        if (has_conflicting_halves) return {make_instruction(push, {source}), make_instruction(pop, {destination})};
        return {make_instruction(ld, get_high_half(destination), get_high_half(source)),
                make_instruction(ld, get_low_half(destination), get_low_half(source))};
    }
    const Transfer transfer = make_transfer(fake);
    if (!transfer.is_pair_transfer()) return {};
    const isa::z80::OperandForm pair = transfer.other.kind;
    if (isa::z80::is_indexed(transfer.memory_operand.kind))
        return {transfer.make_load(get_low_half(pair)), transfer.make_load(get_high_half(pair), 1)};
    return {transfer.make_load(get_low_half(pair)), make_instruction(inc, {hl}),
            transfer.make_load(get_high_half(pair)), make_instruction(dec, {hl})};
}

Code expand_stepping_load(const ParsedInstruction& fake) {
    const Transfer transfer = make_transfer(fake);
    const isa::z80::OperandForm other = transfer.other.kind;
    if (transfer.get_pointer() == none) return {};
    const ParsedInstruction step = make_instruction(fake.mnemonic == ldi ? inc : dec, {transfer.get_pointer()});
    if (is_byte_register(other) || (other == value && transfer.is_store))
        return {transfer.make_load(transfer.other), step};
    if (fake.mnemonic == ldi && transfer.is_pair_transfer())
        return {transfer.make_load(get_low_half(other)), step, transfer.make_load(get_high_half(other)), step};
    return {};
}

Code expand_arithmetic(isa::z80::Mnemonic mnemonic, isa::z80::OperandForm destination, isa::z80::OperandForm source) {
    if ((destination != de && destination != hl) || (!is_register_pair(source) && source != sp)) return {};
    Code code;
    if (mnemonic == sub) code.push_back(make_instruction(or_, {a}));
    if (destination == de) {
        code.push_back(make_instruction(ex, {de}, {hl}));
        source = source == de ? hl : source == hl ? de : source;
    }
    code.push_back(make_instruction(mnemonic == sub ? sbc : mnemonic, {hl}, {source}));
    if (destination == de) code.push_back(make_instruction(ex, {de}, {hl}));
    return code;
}

Code expand_shift(isa::z80::Mnemonic mnemonic, isa::z80::OperandForm pair) {
    if (!is_register_pair(pair)) return {};
    if (mnemonic == sla && pair == hl) return {make_instruction(add, {hl}, {hl})};
    if (mnemonic == rl || mnemonic == sla || mnemonic == sll)
        return {make_instruction(mnemonic, get_low_half(pair)), make_instruction(rl, get_high_half(pair))};
    return {make_instruction(mnemonic, get_high_half(pair)), make_instruction(rr, get_low_half(pair))};
}

}  // namespace
}  // namespace fakes

std::vector<ParsedInstruction> expand_fake(const ParsedInstruction& fake) {
    using namespace fakes;
    switch (fake.mnemonic) {
    case ld: return expand_load(fake);
    case ldi:
    case ldd: return expand_stepping_load(fake);
    case add:
    case adc:
    case sub:
    case sbc: return expand_arithmetic(fake.mnemonic, fake.arguments[0].kind, fake.arguments[1].kind);
    case rl:
    case rr:
    case sla:
    case sll:
    case sra:
    case srl: return expand_shift(fake.mnemonic, fake.arguments[0].kind);
    default: return {};
    }
}

}  // namespace wick::assembler::z80
