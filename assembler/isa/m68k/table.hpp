// The 68000 instruction table, which the encoder, the decoder and the static cycle counts share.
#pragma once

#include <span>
#include <string_view>

#include "assembler/isa/m68k/instruction.hpp"

namespace wick::assembler::isa::m68k {

/// Returns a bit mask with one bit for each of `members`, which are Mode or Size enumerators.
template <typename... Members>
constexpr u32 make_bit_mask(Members... members) {
    return ((u32{1} << static_cast<unsigned>(members)) | ...);
}

/// The bits of an instruction that encode an operand.
enum class OperandEncoding : u8 {
    implied,
    address,       ///< mode and register in bits 5-0, and extension words
    destination,   ///< register and mode in bits 11-6, and extension words
    low_register,  ///< bits 2-0, and extension words
    high_register,
    quick,  ///< 1 to 8 in bits 11-9
    low_byte,
    vector,
    immediate,  ///< extension words of the instruction's size
    bit_number,
    register_mask,
    short_branch,
    word_branch,
};

struct OperandSlot {
    u32 modes = make_bit_mask(OperandMode::none);
    OperandEncoding encoding = OperandEncoding::implied;

    constexpr bool accepts_mode(OperandMode mode) const { return (modes & make_bit_mask(mode)) != 0; }
};

/// The operation sizes that a form accepts, and the opcode bits that encode each.
struct SizeEncoding {
    u32 sizes = make_bit_mask(OperationSize::none);
    std::array<u16, 4> bits{};        ///< indexed by Size
    bool accepts_any_suffix = false;  ///< no 680x0 CPU has another size for this form, so any suffix is unambiguous

    constexpr bool accepts_size(OperationSize size) const { return (sizes & make_bit_mask(size)) != 0; }
    constexpr OperationSize get_default_size() const {
        for (const OperationSize size : {OperationSize::word, OperationSize::byte, OperationSize::longword}) {
            if (accepts_size(size)) return size;
        }
        return OperationSize::none;
    }
};

/// The bus activity of an instruction, as one letter for each step. `|` separates the paths that a condition selects.
///
///     p r w   a prefetch, read or write: four cycles
///     R W     read or write an operand: one access, or two for a longword
///     I       the words of an immediate
///     E       compute the effective address and read the operand
///     A D J   compute the address for LEA or PEA; for the destination of MOVE or MOVEM; for JMP or JSR
///     M       the transfers of MOVEM
///     n       two idle cycles
///     l s     two idle cycles, only for a longword; only for a byte or word
///     *       idle cycles that depend on data
///
/// The sequences are those of the 68000's microcode, as the SingleStepTests vectors record them.
struct BusTiming {
    std::string_view direct;     ///< if the effective address is a register or an immediate, or is absent
    std::string_view in_memory;  ///< if the effective address is in memory; empty if equal to `direct`
};

/// One row of the instruction table.
struct InstructionForm {
    OperationCode operation;
    u16 bits;
    SizeEncoding size_encoding;
    std::array<OperandSlot, 2> slots;
    BusTiming timing;
};

/// A mnemonic in source text, with the forms that it may select, in order of preference.
struct Mnemonic {
    std::string_view name;
    std::span<const InstructionForm> forms;
    u8 condition = 0;
};

/// Returns every mnemonic in lower case, including aliases such as `dbra` and `bhs`.
std::span<const Mnemonic> get_mnemonics();
std::string_view get_mnemonic_name(OperationCode operation, u8 condition);
std::span<const InstructionForm> get_forms(OperationCode operation);

constexpr bool has_condition(OperationCode operation) {
    return operation == OperationCode::bcc || operation == OperationCode::dbcc || operation == OperationCode::scc;
}

/// Returns the first of `forms` that accepts the modes `first` and `second` and `size`, or null. The size `none`
/// matches every form.
inline const InstructionForm* find_form(std::span<const InstructionForm> forms, OperationSize size, OperandMode first,
                                        OperandMode second) {
    if (size == OperationSize::byte &&
        (first == OperandMode::address_register || second == OperandMode::address_register))
        return nullptr;
    for (const InstructionForm& form : forms) {
        if (form.slots[0].accepts_mode(first) && form.slots[1].accepts_mode(second) &&
            (size == OperationSize::none || form.size_encoding.accepts_size(size))) {
            return &form;
        }
    }
    return nullptr;
}

/// Returns the next form after `after` whose fixed bits match `opcode`, or null. The caller must still check the size
/// and the modes.
const InstructionForm* find_next_form(u16 opcode, const InstructionForm* after = nullptr);

}  // namespace wick::assembler::isa::m68k
