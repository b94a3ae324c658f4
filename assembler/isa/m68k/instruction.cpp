#include "assembler/isa/m68k/instruction.hpp"

#include <fmt/core.h>

#include "assembler/isa/m68k/table.hpp"

namespace wick::assembler::isa::m68k {
namespace {

/// Formats `register_number`, which counts D0 to D7 and then A0 to A7.
std::string format_register(unsigned register_number) {
    if (register_number == 15) return "sp";
    return {register_number < 8 ? 'd' : 'a', static_cast<char>('0' + register_number % 8)};
}

std::string format_register_list(u32 mask) {
    std::string text;
    for (unsigned first = 0; first < 16; ++first) {
        if (!(mask >> first & 1)) continue;
        unsigned last = first;
        while (last % 8 != 7 && (mask >> (last + 1) & 1)) ++last;
        if (!text.empty()) text += '/';
        text += format_register(first);
        if (last != first) text += '-' + (last == 15 ? "a7" : format_register(last));
        first = last;
    }
    return text;
}

}  // namespace

std::string format_mnemonic(const InstructionFields& instruction) {
    std::string text(get_mnemonic_name(instruction.operation, instruction.condition));
    const OperandFields& first = instruction.operands[0];
    const InstructionForm* form =
        find_form(get_forms(instruction.operation), instruction.size, first.mode, instruction.operands[1].mode);
    if (form && form->size_encoding.accepts_any_suffix) return text;
    const bool is_branch = instruction.operation >= OperationCode::bra && instruction.operation <= OperationCode::bcc;
    switch (instruction.size) {
    case OperationSize::byte: return text + (is_branch ? ".s" : ".b");
    case OperationSize::word: return text + ".w";
    case OperationSize::longword: return text + ".l";
    default: return text;
    }
}

std::string format_operand(const OperandFields& operand, std::string_view value) {
    const std::string base = format_register(8U + operand.register_number);
    const auto format_index = [&] { return format_register(operand.index >> 4U) + (operand.index & 8 ? ".l" : ".w"); };
    switch (operand.mode) {
    case OperandMode::data_register: return format_register(operand.register_number);
    case OperandMode::address_register: return format_register(8U + operand.register_number);
    case OperandMode::indirect: return fmt::format("({})", base);
    case OperandMode::postincrement: return fmt::format("({})+", base);
    case OperandMode::predecrement: return fmt::format("-({})", base);
    case OperandMode::displacement: return fmt::format("{}({})", value, base);
    case OperandMode::indexed: return fmt::format("{}({},{})", value, base, format_index());
    case OperandMode::absolute_word: return fmt::format("{}.w", value);
    case OperandMode::absolute_long: return std::string(value);
    case OperandMode::pc_displacement: return fmt::format("{}(pc)", value);
    case OperandMode::pc_indexed: return fmt::format("{}(pc,{})", value, format_index());
    case OperandMode::immediate: return fmt::format("#{}", value);
    case OperandMode::register_list: return format_register_list(operand.value);
    case OperandMode::ccr: return "ccr";
    case OperandMode::sr: return "sr";
    case OperandMode::usp: return "usp";
    case OperandMode::none: break;
    }
    return "";
}

std::string format_number(i64 value) { return value < 256 ? std::to_string(value) : fmt::format("${:x}", value); }

}  // namespace wick::assembler::isa::m68k
