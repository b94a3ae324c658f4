// Formats decoded 68000 instructions in Motorola's syntax.
#include <fmt/core.h>

#include "assembler/isa/m68k/decoder.hpp"
#include "assembler/isa/m68k/form_matcher.hpp"

namespace wick::assembler::isa::m68k {
namespace {

std::string format_data_words(ByteView bytes) {
    if (bytes.size() == 1) return fmt::format("dc.b ${:02x}", bytes[0]);
    std::string text = "dc.w ";
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        text += fmt::format("{}${:04x}", i != 0 ? "," : "", load_be16(&bytes[i]));
    }
    return text;
}

/// Formats the number in `operand`, of the instruction at `address`. A PC-relative target is written like `*+6`, the
/// only notation that has the same meaning in absolute and in relocatable code.
std::string format_operand_value(const OperandFields& operand, const std::optional<AddressField>& field, u32 address,
                                 const AddressSymbolizer& symbolizer) {
    if (field) {
        if (std::string name = symbolizer ? symbolizer(*field) : ""; !name.empty()) return name;
        const auto distance = static_cast<i32>(field->value - address);
        if (field->is_pc_relative) return distance == 0 ? "*" : fmt::format("*{:+}", distance);
        if (operand.mode != OperandMode::immediate) return fmt::format("${:x}", field->value);
    }
    if (operand.mode != OperandMode::immediate) return std::to_string(operand.value);
    return format_number(operand.value < -256 ? i64{static_cast<u32>(operand.value)} : operand.value);
}

}  // namespace

std::string format_instruction(const Instruction& instruction, const AddressSymbolizer& symbolizer) {
    const std::optional<FormMatch> match = match_form(instruction.get_bytes());
    if (!match || !instruction.is_canonical) return format_data_words(instruction.get_bytes());

    std::string text = format_mnemonic(match->instruction);
    for (std::size_t i = 0; i < 2 && match->instruction.operands[i].mode != OperandMode::none; ++i) {
        const OperandFields& operand = match->instruction.operands[i];
        text += i == 0 ? ' ' : ',';
        text += format_operand(operand, format_operand_value(operand, instruction.operands[i].address_field,
                                                             instruction.address, symbolizer));
    }
    return text;
}

}  // namespace wick::assembler::isa::m68k
