// Formats decoded Z80 instructions in Zilog's syntax.
#include <fmt/core.h>

#include <utility>

#include "assembler/isa/z80/decoder.hpp"
#include "assembler/isa/z80/table.hpp"

namespace wick::assembler::isa::z80 {
namespace {

std::string format_data_bytes(ByteView bytes) {
    std::string text = "db ";
    for (const u8 byte : bytes) text += fmt::format("${:02x},", byte);
    text.pop_back();
    return text;
}

/// Formats the value of `operand`, which the field of `form` holds.
std::string format_field(const InstructionForm& form, const Operand& operand, const Instruction& instruction,
                         const AddressSymbolizer& symbolizer) {
    if (operand.address_field) {
        const std::string name = symbolizer ? symbolizer(*operand.address_field) : "";
        return name.empty() ? fmt::format("${:04x}", operand.address_field->value) : name;
    }
    switch (form.field) {
    case FieldEncoding::byte: return fmt::format("${:02x}", instruction.bytes[form.field_offset]);
    case FieldEncoding::restart: return fmt::format("${:02x}", operand.value);
    case FieldEncoding::relative: return fmt::format("${:+}", static_cast<i16>(operand.value - instruction.address));
    default: return std::to_string(operand.value);
    }
}

}  // namespace

std::string format_instruction(const Instruction& instruction, const AddressSymbolizer& symbolizer) {
    if (!instruction.is_canonical) return format_data_bytes(instruction.get_bytes());

    const InstructionForm& form = *find_form(instruction.get_bytes());
    // The form lists a condition as its first operand, but the Instruction does not.
    const std::size_t condition_count = instruction.condition == Condition::always ? 0 : 1;
    std::string text(get_mnemonic_name(form.mnemonic));
    for (std::size_t i = 0; i < form.operands.size() && form.operands[i] != OperandForm::none; ++i) {
        const OperandForm operand_form = form.operands[i];
        text += i == 0 ? ' ' : ',';
        if (operand_form == OperandForm::value || operand_form == OperandForm::absolute_indirect) {
            const std::string value =
                format_field(form, instruction.operands[i - condition_count], instruction, symbolizer);
            text += operand_form == OperandForm::value ? value : '(' + value + ')';
        } else if (is_indexed(operand_form)) {
            text += fmt::format("({}{:+})", operand_form == OperandForm::ix_indexed ? "ix" : "iy",
                                instruction.operands[i].address.displacement);
        } else {
            // Zilog's syntax has parentheses in JP (HL), although the instruction does not read memory.
            const std::string name(operand_names[std::to_underlying(operand_form)]);
            text += instruction.is_indirect_branch() ? '(' + name + ')' : name;
        }
    }
    return text;
}

}  // namespace wick::assembler::isa::z80
