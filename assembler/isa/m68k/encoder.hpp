// Encodes a 68000 instruction from its table row and its fields.
#pragma once

#include "assembler/isa/m68k/table.hpp"

namespace wick::assembler::isa::m68k {

/// The encoding of an operand's value.
enum class ValueKind : u8 {
    none,
    byte,
    word,
    longword,
    short_address,
    displacement8,
    displacement16,
    pc_displacement8,
    pc_displacement16,
    short_branch,
    word_branch,
    quick,
    low_byte,
    vector,
    bit_number,
    mask,
    reversed_mask,  ///< for -(An), which has a7 in bit 0
};

constexpr bool is_pc_relative(ValueKind kind) {
    return kind >= ValueKind::pc_displacement8 && kind <= ValueKind::word_branch;
}

struct ValueField {
    ValueKind kind = ValueKind::none;
    u8 offset = 0;  ///< of its first byte in the instruction

    /// Returns the offset that a PC-relative value is relative to, which is that of the extension word.
    constexpr u32 get_origin_offset() const { return kind == ValueKind::short_branch ? 2 : offset & ~1U; }
};

constexpr std::size_t max_instruction_size = 10;

struct Encoding {
    std::array<u8, max_instruction_size> bytes{};
    u8 size = 0;
    std::array<ValueField, 2> fields;  ///< indexed by operand

    ByteView get_bytes() const { return {bytes.data(), size}; }
};

/// Encodes everything except the operand values. `form` must accept the size and modes of `instruction`.
Encoding encode_layout(const InstructionForm& form, const InstructionFields& instruction);

/// Stores `value`, truncated to the width of `kind`. `field_bytes` points to the first byte of the field.
void store_value(u8* field_bytes, ValueKind kind, i32 value);
i32 load_value(const u8* field_bytes, ValueKind kind);

Encoding encode(const InstructionForm& form, const InstructionFields& instruction);

}  // namespace wick::assembler::isa::m68k
