// Converts a 68000 table match to the CPU-independent Instruction.
#include "assembler/isa/m68k/decoder.hpp"

#include <algorithm>

#include "assembler/isa/effect_builder.hpp"
#include "assembler/isa/m68k/cycles.hpp"
#include "assembler/isa/m68k/effects.hpp"
#include "assembler/isa/m68k/registers.hpp"

namespace wick::assembler::isa::m68k {
namespace {

/// Returns the location of a field whose value may be an address.
std::optional<AddressField> find_address_field(const OperandFields& operand, ValueField field, u32 address) {
    const bool is_relative = is_pc_relative(field.kind);
    if (!is_relative && field.kind != ValueKind::short_address && field.kind != ValueKind::longword)
        return std::nullopt;
    const bool is_byte = field.kind == ValueKind::pc_displacement8 || field.kind == ValueKind::short_branch;
    const u32 origin = is_relative ? address + field.get_origin_offset() : 0;
    return AddressField{origin + operand.value, address + field.offset, is_relative,
                        static_cast<u8>(field.kind == ValueKind::longword ? 4
                                        : is_byte                         ? 1
                                                                          : 2)};
}

/// Returns how many bytes of the register operand `index` take part in the operation.
unsigned get_register_operand_size(const InstructionFields& fields, std::size_t index) {
    const bool is_destination = index == 1;
    if (is_destination && fields.operands[1].mode == OperandMode::address_register) return 4;
    if (is_destination && fields.operation >= OperationCode::mulu && fields.operation <= OperationCode::divs) return 4;
    if (fields.operation == OperationCode::swap || fields.operation == OperationCode::link ||
        fields.operation == OperationCode::unlk)
        return 4;
    // A shift count, a bit number and a value for CCR are in the low byte.
    const bool is_count = fields.operation >= OperationCode::asl && fields.operation <= OperationCode::bset;
    if (!is_destination && (is_count || fields.operands[1].mode == OperandMode::ccr)) return 1;
    return get_byte_count(fields.size);
}

/// Returns the registers of a MOVEM. A load replaces all 32 bits, even for the size `word`.
RegisterSet decode_register_list(const InstructionFields& fields, std::size_t index) {
    RegisterSet registers;
    for (unsigned number = 0; number < 16; ++number) {
        if ((fields.operands[index].value >> number & 1) != 0)
            registers |= Registers::get_register(number, index == 1 ? 4 : get_byte_count(fields.size));
    }
    return registers;
}

/// Returns the address as written. An increment or decrement appears only in the address of the access.
EffectiveAddress decode_effective_address(const OperandFields& operand, const std::optional<AddressField>& field) {
    using enum AddressingMode;
    // In the order of the enum Mode, from `indirect`.
    static constexpr std::array modes{indirect, postincrement, predecrement, displacement, indexed,
                                      absolute, absolute,      pc_relative,  pc_relative};
    EffectiveAddress address{modes[std::to_underlying(operand.mode) - std::to_underlying(OperandMode::indirect)]};
    address.displacement = field ? static_cast<i32>(field->value) : operand.value;
    if (operand.mode <= OperandMode::indexed) address.base = Registers::get_register(8U + operand.register_number);
    if (operand.mode == OperandMode::indexed || operand.mode == OperandMode::pc_indexed)
        address.index = Registers::get_register(operand.index >> 4U, (operand.index & 8) != 0 ? 4 : 2);
    return address;
}

Operand decode_operand(const FormMatch& match, std::size_t index, u32 address) {
    const OperandFields& operand = match.instruction.operands[index];
    const ValueField field = match.encoding.fields[index];
    Operand decoded{.kind = OperandKind::registers, .address_field = find_address_field(operand, field, address)};
    switch (operand.mode) {
    case OperandMode::none: return {};
    case OperandMode::data_register:
    case OperandMode::address_register:
        decoded.registers =
            Registers::get_register(operand.register_number + (operand.mode == OperandMode::address_register ? 8U : 0U),
                                    get_register_operand_size(match.instruction, index));
        break;
    case OperandMode::register_list: decoded.registers = decode_register_list(match.instruction, index); break;
    case OperandMode::ccr: decoded.registers = Registers::ccr; break;
    case OperandMode::sr: decoded.registers = Registers::sr; break;
    case OperandMode::usp: decoded.registers = Registers::inactive_sp; break;
    case OperandMode::immediate:
        decoded.kind = OperandKind::immediate;
        decoded.value = operand.value;
        break;
    default:
        if (decoded.address_field && (field.kind == ValueKind::short_branch || field.kind == ValueKind::word_branch)) {
            decoded.kind = OperandKind::branch_target;
            decoded.value = decoded.address_field->value;
        } else {
            decoded.kind = OperandKind::memory;
            decoded.address = decode_effective_address(operand, decoded.address_field);
        }
    }
    return decoded;
}

}  // namespace

Instruction decode(ByteView bytes, u32 address) {
    const bool has_opcode_word = bytes.size() >= 2 && address % 2 == 0;
    const std::optional<FormMatch> match = has_opcode_word ? match_form(bytes) : std::nullopt;
    Instruction instruction = make_instruction(Cpu::m68000, bytes, address,
                                               match             ? match->encoding.size
                                               : has_opcode_word ? 2
                                                                 : 1);
    if (!match) {
        instruction.flow = ControlFlow::trap;
        return instruction;
    }

    const InstructionFields& fields = match->instruction;
    instruction.operation = fields.operation;
    instruction.is_legal = true;
    const bool has_empty_register_list = fields.operation == OperationCode::movem && load_be16(&bytes[2]) == 0;
    instruction.is_canonical =
        std::ranges::equal(instruction.get_bytes(), match->encoding.get_bytes()) && !has_empty_register_list;
    instruction.condition = static_cast<Condition>(fields.condition);
    instruction.cycles = count_instruction_cycles(*match);
    for (std::size_t i = 0; i < 2; ++i) instruction.operands[i] = decode_operand(*match, i, address);
    add_effects(fields, instruction);
    return instruction;
}

bool is_line_a_call(const Instruction& instruction) {
    return instruction.size == 2 && (load_be16(instruction.bytes.data()) & 0xFFF0) == 0xA000;
}

}  // namespace wick::assembler::isa::m68k
