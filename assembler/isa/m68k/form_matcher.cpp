// Finds the row of the 68000 instruction table that an opcode belongs to, and extracts its operands.
#include "assembler/isa/m68k/form_matcher.hpp"

#include <bit>

namespace wick::assembler::isa::m68k {
namespace {

OperandFields decode_mode_and_register(unsigned mode, unsigned register_number) {
    if (mode < 7) return {static_cast<OperandMode>(mode), static_cast<u8>(register_number)};
    return {register_number <= 4 ? static_cast<OperandMode>(7 + register_number) : OperandMode::none};
}

OperandFields extract_operand(u16 opcode, const OperandSlot& slot) {
    const auto only_mode = static_cast<OperandMode>(std::countr_zero(slot.modes));
    const auto low = static_cast<u8>(opcode & 7);
    const auto high = static_cast<u8>(opcode >> 9 & 7);
    switch (slot.encoding) {
    case OperandEncoding::address: return decode_mode_and_register(opcode >> 3 & 7, low);
    case OperandEncoding::destination: return decode_mode_and_register(opcode >> 6 & 7, high);
    case OperandEncoding::low_register: return {only_mode, low};
    case OperandEncoding::high_register: return {only_mode, high};
    default: return {only_mode};
    }
}

/// Extracts the size, condition, modes and registers from `opcode`. Returns nothing if `form` does not accept them.
std::optional<InstructionFields> extract_fields(u16 opcode, const InstructionForm& form) {
    InstructionFields instruction{form.operation};
    if (has_condition(form.operation)) instruction.condition = opcode >> 8 & 15;
    instruction.operands = {extract_operand(opcode, form.slots[0]), extract_operand(opcode, form.slots[1])};

    const auto& bits = form.size_encoding.bits;
    const unsigned size_bits = opcode & (bits[1] | bits[2] | bits[3]);
    for (const OperationSize size :
         {OperationSize::none, OperationSize::byte, OperationSize::word, OperationSize::longword}) {
        if (!form.size_encoding.accepts_size(size) || bits[static_cast<std::size_t>(size)] != size_bits) continue;
        instruction.size = size;
        if (find_form({&form, 1}, size, instruction.operands[0].mode, instruction.operands[1].mode)) return instruction;
    }
    return std::nullopt;
}

}  // namespace

std::optional<FormMatch> match_form(ByteView bytes) {
    if (bytes.size() < 2) return std::nullopt;
    const u16 opcode = load_be16(bytes.data());
    for (const InstructionForm* form = find_next_form(opcode); form; form = find_next_form(opcode, form)) {
        std::optional<InstructionFields> instruction = extract_fields(opcode, *form);
        if (!instruction) continue;
        const Encoding layout = encode_layout(*form, *instruction);
        if (layout.size > bytes.size()) break;
        for (std::size_t i = 0; i < 2; ++i) {
            OperandFields& operand = instruction->operands[i];
            const u8* field_bytes = &bytes[layout.fields[i].offset];
            operand.value = load_value(field_bytes, layout.fields[i].kind);
            if (operand.mode == OperandMode::indexed || operand.mode == OperandMode::pc_indexed)
                operand.index = field_bytes[-1] & 0xF8;
        }
        return FormMatch{form, *instruction, encode(*form, *instruction)};
    }
    return std::nullopt;
}

}  // namespace wick::assembler::isa::m68k
