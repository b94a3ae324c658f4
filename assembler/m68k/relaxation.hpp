#pragma once

#include "assembler/isa/m68k/table.hpp"

namespace wick::assembler::m68k {

/// The relaxation rules. Each comment gives the OPT option that enables the rule.
enum class RelaxationRule : u8 {
    branch_size,        ///< O1
    zero_displacement,  ///< O2
    short_address,      ///< O3
    moveq,              ///< O4
    quick,              ///< O5
    branch_to_nop,      ///< O7
    add_to_lea,         ///< O10
    lea_to_quick,       ///< O11
    word_immediate,     ///< O12
    pc_relative,        ///< A
    general,            ///< OG
    clr,                ///< OC
    branch_to_jump,     ///< OJ
    lsl,                ///< OL
    movem,              ///< OM
    pea,                ///< OP
    negated_moveq,      ///< OQ
    speed,              ///< OS
    st,                 ///< OT
    multiply,           ///< OX
    size,               ///< OZ
};

/// The rules that OPT O+ enables in Devpac.
constexpr u32 devpac_rules = isa::m68k::make_bit_mask(
    RelaxationRule::branch_size, RelaxationRule::zero_displacement, RelaxationRule::short_address,
    RelaxationRule::moveq, RelaxationRule::quick, RelaxationRule::branch_to_nop, RelaxationRule::add_to_lea,
    RelaxationRule::lea_to_quick, RelaxationRule::word_immediate);
/// The rules that OPT O+ enables in vasm, which also enables them by default.
constexpr u32 vasm_rules =
    devpac_rules | isa::m68k::make_bit_mask(RelaxationRule::pc_relative, RelaxationRule::general);

/// Whether an operand's value is a constant or an address, and which section the address is in.
enum class ValueClass : u8 { number, current_section, other_section, unknown };

/// An operand whose expression is evaluated. For a branch or a PC-relative mode, `value` is the target address.
struct EvaluatedOperand : isa::m68k::OperandFields {
    ValueClass value_class = ValueClass::number;
    bool has_size_suffix = false;  ///< the source has `.w` or `.l`, so the mode must not change
    u8 source_index = 0;           ///< the index of the source operand, if the value is not a constant
};

struct RelaxationCandidate {
    isa::m68k::OperationCode op = isa::m68k::OperationCode::nop;
    isa::m68k::OperationSize size = isa::m68k::OperationSize::none;
    u8 condition = 0;
    std::array<EvaluatedOperand, 2> operands;

    isa::m68k::InstructionFields to_instruction() const { return {op, size, condition, {operands[0], operands[1]}}; }
};

/// The address and size of a branch in the previous pass, which is the pass that gave a forward target its value.
struct BranchHistory {
    i32 address = 0;
    i16 size = -1;
    u8 change_count = 0;
};

struct RelaxationContext {
    u32 rules = 0;
    i32 address = 0;                     ///< the address of the instruction
    bool is_absolute = false;            ///< the code has an ORG, so a number is an address in this section
    bool is_unsized = false;             ///< the mnemonic has no suffix
    bool has_forward_reference = false;  ///< an operand's value is from the previous pass
};

struct RelaxationResult {
    RelaxationResult() {}  // most results are empty, so `instructions` is left uninitialised

    union {
        RelaxationCandidate instructions[3];
    };
    u8 instruction_count = 0;
    bool is_changed = false;
    std::string_view warning;  ///< set if the original instruction could not be encoded

    std::span<const RelaxationCandidate> get_instructions() const { return {instructions, instruction_count}; }
};

constexpr bool is_branch_or_jump(isa::m68k::OperationCode op) {
    return op >= isa::m68k::OperationCode::bra && op <= isa::m68k::OperationCode::jsr &&
           op != isa::m68k::OperationCode::dbcc;
}

/// Returns false if no rule can apply to `candidate`, for any operand values.
bool may_relax(const RelaxationCandidate& candidate, const RelaxationContext& context);

/// Applies the enabled rules to `candidate` as vasm does, and returns zero to three replacement instructions if any
/// rule matched. May change the modes of `candidate`. Reads and updates `history` for branches and jumps.
RelaxationResult relax_instruction(RelaxationCandidate& candidate, const RelaxationContext& context,
                                   BranchHistory& history);

}  // namespace wick::assembler::m68k
