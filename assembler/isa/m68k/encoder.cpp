#include "assembler/isa/m68k/encoder.hpp"

namespace wick::assembler::isa::m68k {
namespace {

constexpr unsigned get_mode_bits(const OperandFields& operand) {
    return operand.mode < OperandMode::absolute_word ? static_cast<unsigned>(operand.mode) : 7;
}

constexpr unsigned get_register_bits(const OperandFields& operand) {
    return operand.mode < OperandMode::absolute_word ? operand.register_number
                                                     : static_cast<unsigned>(operand.mode) - 7;
}

constexpr u16 reverse_bits(u32 mask) {
    mask = (mask & 0x5555) << 1 | (mask >> 1 & 0x5555);
    mask = (mask & 0x3333) << 2 | (mask >> 2 & 0x3333);
    mask = (mask & 0x0F0F) << 4 | (mask >> 4 & 0x0F0F);
    return static_cast<u16>(mask << 8 | mask >> 8);
}

ValueField append_field(Encoding& encoding, ValueKind kind, u8 byte_count) {
    const ValueField field{kind, encoding.size};
    encoding.size += byte_count;
    return field;
}

/// Appends an extension word whose low byte is the value field.
ValueField append_byte_field(Encoding& encoding, ValueKind kind, u8 high_byte) {
    encoding.bytes[encoding.size++] = high_byte;
    return append_field(encoding, kind, 1);
}

ValueField append_extension_words(Encoding& encoding, const OperandFields& operand, OperationSize size) {
    switch (operand.mode) {
    case OperandMode::displacement: return append_field(encoding, ValueKind::displacement16, 2);
    case OperandMode::indexed: return append_byte_field(encoding, ValueKind::displacement8, operand.index);
    case OperandMode::absolute_word: return append_field(encoding, ValueKind::short_address, 2);
    case OperandMode::absolute_long: return append_field(encoding, ValueKind::longword, 4);
    case OperandMode::pc_displacement: return append_field(encoding, ValueKind::pc_displacement16, 2);
    case OperandMode::pc_indexed: return append_byte_field(encoding, ValueKind::pc_displacement8, operand.index);
    case OperandMode::immediate:
        if (size == OperationSize::byte) return append_byte_field(encoding, ValueKind::byte, 0);
        if (size == OperationSize::longword) return append_field(encoding, ValueKind::longword, 4);
        return append_field(encoding, ValueKind::word, 2);
    default: return {};
    }
}

}  // namespace

Encoding encode_layout(const InstructionForm& form, const InstructionFields& instruction) {
    Encoding encoding;
    // The register mask of MOVEM precedes the extension words of its address, in either operand order.
    encoding.size = form.operation == OperationCode::movem ? 4 : 2;
    unsigned opcode = form.bits | form.size_encoding.bits[static_cast<std::size_t>(instruction.size)];
    opcode |= unsigned{instruction.condition} << 8;
    for (std::size_t i = 0; i < 2; ++i) {
        const OperandFields& operand = instruction.operands[i];
        ValueField& field = encoding.fields[i];
        switch (form.slots[i].encoding) {
        case OperandEncoding::implied: continue;
        case OperandEncoding::address: opcode |= get_mode_bits(operand) << 3 | get_register_bits(operand); break;
        case OperandEncoding::destination:
            opcode |= get_mode_bits(operand) << 6 | get_register_bits(operand) << 9;
            break;
        case OperandEncoding::low_register: opcode |= operand.register_number; break;
        case OperandEncoding::high_register: opcode |= unsigned{operand.register_number} << 9; continue;
        case OperandEncoding::immediate: break;
        case OperandEncoding::quick: field = {ValueKind::quick, 0}; continue;
        case OperandEncoding::low_byte: field = {ValueKind::low_byte, 1}; continue;
        case OperandEncoding::vector: field = {ValueKind::vector, 1}; continue;
        case OperandEncoding::short_branch: field = {ValueKind::short_branch, 1}; continue;
        case OperandEncoding::word_branch: field = append_field(encoding, ValueKind::word_branch, 2); continue;
        case OperandEncoding::bit_number: field = append_byte_field(encoding, ValueKind::bit_number, 0); continue;
        case OperandEncoding::register_mask:
            field = {
                instruction.operands[1].mode == OperandMode::predecrement ? ValueKind::reversed_mask : ValueKind::mask,
                2};
            continue;
        }
        field = append_extension_words(encoding, operand, instruction.size);
    }
    store_be(encoding.bytes.data(), opcode, 2);
    return encoding;
}

void store_value(u8* field_bytes, ValueKind kind, i32 value) {
    switch (kind) {
    case ValueKind::none: break;
    case ValueKind::byte:
    case ValueKind::displacement8:
    case ValueKind::pc_displacement8:
    case ValueKind::short_branch:
    case ValueKind::low_byte:
    case ValueKind::bit_number: *field_bytes = static_cast<u8>(value); break;
    case ValueKind::word:
    case ValueKind::short_address:
    case ValueKind::displacement16:
    case ValueKind::pc_displacement16:
    case ValueKind::word_branch:
    case ValueKind::mask: store_be(field_bytes, value, 2); break;
    case ValueKind::reversed_mask: store_be(field_bytes, reverse_bits(value), 2); break;
    case ValueKind::longword: store_be(field_bytes, value, 4); break;
    case ValueKind::quick: *field_bytes = static_cast<u8>((*field_bytes & 0xF1) | (value & 7) << 1); break;
    case ValueKind::vector: *field_bytes = static_cast<u8>((*field_bytes & 0xF0) | (value & 15)); break;
    }
}

i32 load_value(const u8* field_bytes, ValueKind kind) {
    switch (kind) {
    case ValueKind::none: break;
    case ValueKind::byte:
    case ValueKind::bit_number: return *field_bytes;
    case ValueKind::displacement8:
    case ValueKind::pc_displacement8:
    case ValueKind::short_branch:
    case ValueKind::low_byte: return static_cast<i8>(*field_bytes);
    case ValueKind::word:
    case ValueKind::mask: return load_be16(field_bytes);
    case ValueKind::short_address:
    case ValueKind::displacement16:
    case ValueKind::pc_displacement16:
    case ValueKind::word_branch: return static_cast<i16>(load_be16(field_bytes));
    case ValueKind::reversed_mask: return reverse_bits(load_be16(field_bytes));
    case ValueKind::longword: return static_cast<i32>(load_be32(field_bytes));
    case ValueKind::quick: return ((*field_bytes >> 1) + 7) % 8 + 1;
    case ValueKind::vector: return *field_bytes & 15;
    }
    return 0;
}

Encoding encode(const InstructionForm& form, const InstructionFields& instruction) {
    Encoding encoding = encode_layout(form, instruction);
    for (std::size_t i = 0; i < 2; ++i) {
        const ValueField field = encoding.fields[i];
        store_value(&encoding.bytes[field.offset], field.kind, instruction.operands[i].value);
    }
    return encoding;
}

}  // namespace wick::assembler::isa::m68k
