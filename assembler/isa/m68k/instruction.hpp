// The fields of a 68000 instruction, as the assembler's parser produces them and the encoder consumes them.
#pragma once

#include <array>
#include <string>

#include "support/target.hpp"

namespace wick::assembler::isa::m68k {

/// The operations, in table order. Each specialised operation follows the general mnemonic that may select it: `add`
/// may assemble as `adda` or `addi`.
// clang-format off
enum class OperationCode : u8 {
    move, movea, movem, movep, moveq, lea, pea, exg, swap, ext, link, unlk,
    add, adda, addi, addq, addx, sub, suba, subi, subq, subx, cmp, cmpa, cmpi, cmpm,
    and_, andi, or_, ori, eor, eori, not_, neg, negx, clr, tst, tas, scc,
    mulu, muls, divu, divs, abcd, sbcd, nbcd,
    asl, asr, lsl, lsr, rol, ror, roxl, roxr, btst, bchg, bclr, bset,
    bra, bsr, bcc, dbcc, jmp, jsr, rts, rtr, rte,
    trap, trapv, chk, illegal, nop, reset, stop,
};
// clang-format on
constexpr std::size_t operation_count = static_cast<std::size_t>(OperationCode::stop) + 1;

/// Makes the enum convertible to the CPU-independent Operation.
constexpr Cpu get_operation_cpu(OperationCode /*operation*/) { return Cpu::m68000; }

/// A short branch has the size `byte`.
enum class OperationSize : u8 { none, byte, word, longword };

constexpr u32 get_byte_count(OperationSize size) {
    return size == OperationSize::longword ? 4 : static_cast<u32>(size);
}

/// The kind of an operand. The first twelve are the effective addressing modes, in the order of their encodings.
enum class OperandMode : u8 {
    data_register,
    address_register,
    indirect,
    postincrement,
    predecrement,
    displacement,
    indexed,
    absolute_word,
    absolute_long,
    pc_displacement,
    pc_indexed,
    immediate,
    register_list,
    ccr,
    sr,
    usp,
    none,
};

struct OperandFields {
    OperandMode mode = OperandMode::none;
    u8 register_number = 0;
    u8 index = 0;  ///< the high byte of an indexed mode's extension word
    /// An immediate value, an address or a displacement. A branch target has the mode `absolute_long` and stores its
    /// displacement here. A register list is a mask with D0 in bit 0 and A7 in bit 15.
    i32 value = 0;
};

/// Returns the high byte of an index extension word. `register_number` counts D0 to D7 and then A0 to A7.
constexpr u8 make_index_byte(unsigned register_number, bool is_long) {
    return static_cast<u8>(register_number << 4 | (is_long ? 8 : 0));
}

struct InstructionFields {
    OperationCode operation = OperationCode::nop;
    OperationSize size = OperationSize::none;
    u8 condition = 0;  ///< of Bcc, DBcc and Scc
    std::array<OperandFields, 2> operands;
};

/// Formats the mnemonic with its condition and size suffix, as in `bne.s`.
std::string format_mnemonic(const InstructionFields& instruction);
/// Formats `operand`, with `value` as the text of its number or address.
std::string format_operand(const OperandFields& operand, std::string_view value);
/// Formats `value` in decimal if it is less than 256, and otherwise in hexadecimal.
std::string format_number(i64 value);

}  // namespace wick::assembler::isa::m68k
