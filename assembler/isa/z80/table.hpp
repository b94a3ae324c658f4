// The Z80 instruction table, which the encoder, the decoder and the static cycle counts share.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "support/target.hpp"

namespace wick::assembler::isa::z80 {

// clang-format off
enum class Mnemonic : u8 {
    adc, add, and_, bit, call, ccf, cp, cpd, cpdr, cpi, cpir, cpl, daa, dec, di, djnz, ei, ex, exx, halt, im, in, inc,
    ind, indr, ini, inir, jp, jr, ld, ldd, lddr, ldi, ldir, neg, nop, or_, otdr, otir, out, outd, outi, pop, push, res,
    ret, reti, retn, rl, rla, rlc, rlca, rld, rr, rra, rrc, rrca, rrd, rst, sbc, scf, set, sla, sll, sra, srl, sub, xor_
};
constexpr std::array<std::string_view, 68> mnemonic_names{
    "adc", "add", "and", "bit", "call", "ccf", "cp", "cpd", "cpdr", "cpi", "cpir", "cpl", "daa", "dec", "di", "djnz",
    "ei", "ex", "exx", "halt", "im", "in", "inc", "ind", "indr", "ini", "inir", "jp", "jr", "ld", "ldd", "lddr", "ldi",
    "ldir", "neg", "nop", "or", "otdr", "otir", "out", "outd", "outi", "pop", "push", "res", "ret", "reti", "retn",
    "rl", "rla", "rlc", "rlca", "rld", "rr", "rra", "rrc", "rrca", "rrd", "rst", "sbc", "scf", "set", "sla", "sll",
    "sra", "srl", "sub", "xor"};

/// The syntactic form of an operand. `c` is both the register and the carry condition.
enum class OperandForm : u8 {
    none, b, c, d, e, h, l, a, ixh, ixl, iyh, iyl, i, r, f, bc, de, hl, sp, af, af_alternate, ix, iy,
    nz, z, nc, po, pe, p, m, bc_indirect, de_indirect, hl_indirect, sp_indirect, c_port, ix_indexed, iy_indexed, value, absolute_indirect
};
constexpr std::array<std::string_view, 37> operand_names{
    "", "b", "c", "d", "e", "h", "l", "a", "ixh", "ixl", "iyh", "iyl", "i", "r", "f", "bc", "de", "hl", "sp", "af",
    "af'", "ix", "iy", "nz", "z", "nc", "po", "pe", "p", "m", "(bc)", "(de)", "(hl)", "(sp)", "(c)", "(ix)", "(iy)"};
// clang-format on

/// Makes the enum convertible to the CPU-independent Operation.
constexpr Cpu get_operation_cpu(Mnemonic /*mnemonic*/) { return Cpu::z80; }

/// Returns whether `mnemonic` is a jump, a call or a return.
constexpr bool is_control_transfer(Mnemonic mnemonic) {
    using enum Mnemonic;
    return mnemonic == jp || mnemonic == jr || mnemonic == djnz || mnemonic == call || mnemonic == rst ||
           (mnemonic >= ret && mnemonic <= retn);
}

using OperandForms = std::array<OperandForm, 3>;

constexpr std::string_view get_mnemonic_name(Mnemonic mnemonic) {
    return mnemonic_names[static_cast<std::size_t>(mnemonic)];
}
constexpr bool is_indexed(OperandForm operand) {
    return operand == OperandForm::ix_indexed || operand == OperandForm::iy_indexed;
}

/// The encoding of a `value` or `absolute_indirect` operand. `bit` and the later enumerators are embedded in the
/// opcode.
enum class FieldEncoding : u8 { none, byte, word, relative, bit, restart, mode, zero };

/// One combination of a mnemonic and operand forms, with its encoding and cycle counts.
struct InstructionForm {
    Mnemonic mnemonic{};
    OperandForms operands{};
    std::array<u8, 4> bytes{};  ///< the encoding, with zero in the operand fields
    u8 size = 0;
    FieldEncoding field = FieldEncoding::none;
    u8 field_offset = 0;
    bool has_displacement = false;  ///< the third byte is the displacement of (IX+d) or (IY+d)
    u8 cycles = 0;
    u8 taken_cycles = 0;  ///< if the branch is taken or the instruction repeats
};

constexpr std::size_t displacement_offset = 2;

/// Returns every form. If two have the same mnemonic and operands, the assembler generates the first.
std::span<const InstructionForm> get_forms();

/// Returns the form with `mnemonic` and `operands`, or null if the Z80 has no such instruction.
const InstructionForm* find_form(Mnemonic mnemonic, OperandForms operands);

/// Returns the form of the instruction that starts `bytes`, which may be truncated. Returns null for a redundant prefix
/// and for an unassigned ED opcode.
const InstructionForm* find_form(ByteView bytes);

/// Returns the opcode bits that encode `value` in the embedded field `field`, or nothing if `value` is out of range.
constexpr std::optional<u8> encode_embedded_value(FieldEncoding field, i64 value) {
    constexpr std::array<u8, 3> modes{0x00, 0x10, 0x18};
    if (field == FieldEncoding::bit && value >= 0 && value <= 7) return static_cast<u8>(value << 3);
    if (field == FieldEncoding::restart && (value & ~0x38) == 0) return static_cast<u8>(value);
    if (field == FieldEncoding::mode && value >= 0 && value <= 2) return modes[static_cast<std::size_t>(value)];
    if (field == FieldEncoding::zero && value == 0) return u8{0};
    return std::nullopt;
}

}  // namespace wick::assembler::isa::z80
