// Decodes Z80 instructions by looking their opcodes up in the instruction table.
#include "assembler/isa/z80/decoder.hpp"

#include <algorithm>

#include "assembler/isa/effect_builder.hpp"
#include "assembler/isa/z80/effects.hpp"
#include "assembler/isa/z80/registers.hpp"

namespace wick::assembler::isa::z80 {
namespace {

constexpr Cycles fetch_cycles = 4;
/// The Pentagon's frame, which is the longest. HALT waits no longer than this for the frame interrupt.
constexpr Cycles max_frame_cycles = 71680;

/// Returns the size of bytes that match no form: 1 for a redundant index prefix, 2 for an unassigned ED opcode.
std::size_t get_unassigned_opcode_size(ByteView bytes) { return bytes[0] == 0xED ? 2 : 1; }

/// Returns the operand value that `opcode` encodes, or nothing if the assembler encodes no value in that way.
std::optional<u32> find_embedded_value(const InstructionForm& form, u8 opcode) {
    for (u32 value = 0; value <= 0x38; ++value) {
        const std::optional<u8> bits = encode_embedded_value(form.field, value);
        if (bits && (form.bytes[form.field_offset] | *bits) == opcode) return value;
    }
    return std::nullopt;
}

/// Returns false if `bytes` are a duplicate of the encoding that the assembler generates.
bool is_canonical_encoding(const InstructionForm& form, ByteView bytes) {
    if (find_form(form.mnemonic, form.operands) != &form) return false;
    if (form.field == FieldEncoding::none) return bytes[form.field_offset] == form.bytes[form.field_offset];
    return form.field < FieldEncoding::bit || find_embedded_value(form, bytes[form.field_offset]).has_value();
}

/// Returns the condition that the first operand of `form` names, or `always`.
Condition get_condition(const InstructionForm& form) {
    switch (form.operands[0]) {
    case OperandForm::nz: return Condition::not_zero;
    case OperandForm::z: return Condition::zero;
    case OperandForm::nc: return Condition::no_carry;
    case OperandForm::po: return Condition::no_overflow;
    case OperandForm::pe: return Condition::overflow;
    case OperandForm::p: return Condition::plus;
    case OperandForm::m: return Condition::minus;
    case OperandForm::c: return is_control_transfer(form.mnemonic) ? Condition::carry : Condition::always;
    default: return Condition::always;
    }
}

/// Decodes the field of `form` as an immediate or a branch target.
Operand decode_field(const InstructionForm& form, const Instruction& instruction) {
    const u8* field = &instruction.bytes[form.field_offset];
    const u32 field_address = instruction.address + form.field_offset;
    Operand operand{is_control_transfer(form.mnemonic) ? OperandKind::branch_target : OperandKind::immediate};
    switch (form.field) {
    case FieldEncoding::byte: operand.value = *field; break;
    case FieldEncoding::word:
        operand.value = load_le16(field);
        operand.address_field = {operand.value, field_address, false, 2};
        break;
    case FieldEncoding::relative: {
        const u32 target = instruction.get_next_address() + static_cast<i8>(*field);
        operand.value = target & 0xFFFF;
        // A label cannot express a target that wraps around the address space.
        if (target <= 0xFFFF) operand.address_field = {target, field_address, true, 1};
        break;
    }
    case FieldEncoding::mode:
        // The eight IM opcodes, duplicates included, select modes 0, 0, 1, 2, 0, 0, 1 and 2.
        operand.value = static_cast<u32>(std::max((*field >> 3 & 3) - 1, 0));
        break;
    case FieldEncoding::bit: operand.value = *field >> 3 & 7; break;
    case FieldEncoding::restart: operand.value = *field & 0x38; break;
    default: break;
    }
    return operand;
}

Operand decode_operand(OperandForm operand_form, const InstructionForm& form, const Instruction& instruction) {
    const auto make_indirect = [](Register base, OperandKind kind = OperandKind::memory) {
        return Operand{.kind = kind, .address = {AddressingMode::indirect, base}};
    };
    switch (operand_form) {
    case OperandForm::bc_indirect: return make_indirect(Registers::bc);
    case OperandForm::de_indirect: return make_indirect(Registers::de);
    case OperandForm::hl_indirect: return make_indirect(Registers::hl);
    case OperandForm::sp_indirect: return make_indirect(Registers::sp);
    case OperandForm::c_port: return make_indirect(Registers::bc, OperandKind::port);
    case OperandForm::ix_indexed:
    case OperandForm::iy_indexed:
        return {.kind = OperandKind::memory,
                .address = {.mode = AddressingMode::displacement,
                            .base = operand_form == OperandForm::ix_indexed ? Registers::ix : Registers::iy,
                            .displacement = static_cast<i8>(instruction.bytes[displacement_offset])}};
    case OperandForm::value: return decode_field(form, instruction);
    case OperandForm::absolute_indirect: {
        Operand operand = decode_field(form, instruction);
        const bool is_port = form.field == FieldEncoding::byte;
        operand.kind = is_port ? OperandKind::port : OperandKind::memory;
        if (is_port) operand.address = {AddressingMode::high_byte, Registers::a};
        operand.address.displacement = static_cast<i32>(std::exchange(operand.value, 0));
        return operand;
    }
    default: return {.kind = OperandKind::registers, .registers = to_register(operand_form)};
    }
}

/// Returns the most cycles that can pass between the start of `form` and the start of the next instruction.
Cycles get_worst_case_cycles(const InstructionForm& form) {
    switch (form.mnemonic) {
    case Mnemonic::ldir:
    case Mnemonic::lddr:
    case Mnemonic::cpir:
    case Mnemonic::cpdr: return Cycles{0xFFFF} * form.taken_cycles + form.cycles;
    case Mnemonic::inir:
    case Mnemonic::indr:
    case Mnemonic::otir:
    case Mnemonic::otdr: return Cycles{0xFF} * form.taken_cycles + form.cycles;
    case Mnemonic::halt: return max_frame_cycles;
    default: return form.taken_cycles;
    }
}

}  // namespace

Instruction decode(ByteView bytes, u32 address) {
    const InstructionForm* form = find_form(bytes);
    const std::size_t size = form != nullptr ? form->size : get_unassigned_opcode_size(bytes);
    Instruction instruction = make_instruction(Cpu::z80, bytes, address, size);
    if (form == nullptr || instruction.size < size) {
        instruction.is_redundant_prefix = form == nullptr && size == 1;
        instruction.cycles = {fetch_cycles * instruction.size, fetch_cycles * instruction.size};
        return instruction;
    }

    instruction.operation = form->mnemonic;
    instruction.is_legal = instruction.is_canonical = is_canonical_encoding(*form, bytes);
    instruction.cycles = {form->cycles, form->taken_cycles};
    instruction.condition = get_condition(*form);
    const std::size_t first_index = instruction.condition == Condition::always ? 0 : 1;
    for (std::size_t i = first_index; i < form->operands.size() && form->operands[i] != OperandForm::none; ++i) {
        instruction.operands[i - first_index] = decode_operand(form->operands[i], *form, instruction);
    }
    if (instruction.operands[0].kind == OperandKind::branch_target) instruction.target = instruction.operands[0].value;
    add_effects(*form, instruction);
    return instruction;
}

bool has_prefix(const Instruction& instruction) {
    return std::ranges::contains(std::array<u8, 4>{0xCB, 0xDD, 0xED, 0xFD}, instruction.bytes[0]);
}

CycleRange count_static_cycles(ByteView code) {
    CycleRange total;
    while (!code.empty()) {
        const InstructionForm* form = find_form(code);
        const std::size_t size = form != nullptr ? form->size : get_unassigned_opcode_size(code);
        // Of two relative jumps to the next instruction with opposite conditions, exactly one is taken.
        constexpr u8 opposite_condition_bit = 0x08;
        if (form != nullptr && form->mnemonic == Mnemonic::jr && form->taken_cycles != form->cycles &&
            code.size() >= 4 && code[1] == 0 && code[2] == (code[0] ^ opposite_condition_bit) && code[3] == 0) {
            total = {total.min + form->cycles + form->taken_cycles, total.max + form->cycles + form->taken_cycles};
            code = code.subspan(4);
            continue;
        }
        const Cycles unassigned_cycles = fetch_cycles * static_cast<Cycles>(size);
        total.min += form != nullptr ? form->cycles : unassigned_cycles;
        total.max += form != nullptr ? get_worst_case_cycles(*form) : unassigned_cycles;
        code = code.subspan(std::min(size, code.size()));
    }
    return total;
}

}  // namespace wick::assembler::isa::z80
