// Branch relaxation and peephole optimisation, matching vasm's output. Each `relax_` or `try_` function returns true
// if it has replaced the instruction.
#include "assembler/m68k/relaxation.hpp"

#include <bit>
#include <memory>

namespace wick::assembler::m68k {
namespace {

constexpr bool is_in_range(i64 value, i64 low, i64 high) { return value >= low && value <= high; }
constexpr bool fits_in_word(i64 value) { return is_in_range(value, -0x8000, 0x7FFF); }

EvaluatedOperand make_operand(isa::m68k::OperandMode mode, unsigned reg, i32 value = 0) {
    return {{mode, static_cast<u8>(reg), 0, value}};
}
EvaluatedOperand make_immediate(i32 value) { return make_operand(isa::m68k::OperandMode::immediate, 0, value); }
/// Returns the operand for `reg`, which is from 0 (d0) to 15 (a7).
EvaluatedOperand make_register_operand(unsigned reg) {
    return make_operand(reg < 8 ? isa::m68k::OperandMode::data_register : isa::m68k::OperandMode::address_register,
                        reg % 8);
}

EvaluatedOperand replace_mode(EvaluatedOperand original, isa::m68k::OperandMode mode) {
    original.mode = mode;
    return original;
}

/// After this number of size changes a branch may only grow, which makes the passes converge.
constexpr u8 max_size_changes = 16;

class Relaxer {
public:
    Relaxer(RelaxationCandidate& candidate, const RelaxationContext& context, BranchHistory& history,
            RelaxationResult& result)
        : candidate_(candidate),
          context_(context),
          history_(history),
          first_(candidate_.operands[0]),
          second_(candidate_.operands[1]),
          is_long_(candidate.size == isa::m68k::OperationSize::longword),
          result_(result) {}

    void apply_rules() {
        const bool is_jump_table = first_.mode == isa::m68k::OperandMode::pc_displacement;
        relax_operands(candidate_);
        if (!(is_jump_table && is_branch_or_jump(candidate_.op)) && relax_operation()) {
            result_.is_changed = true;
            for (u8 i = 0; i < result_.instruction_count; ++i) relax_operands(result_.instructions[i]);
        } else if (result_.is_changed) {
            emit_instruction(candidate_.op, candidate_.size, first_, second_, candidate_.condition);
        }
    }

private:
    bool is_rule_enabled(RelaxationRule rule) const { return (context_.rules & isa::m68k::make_bit_mask(rule)) != 0; }
    bool is_in_current_section(const EvaluatedOperand& operand) const {
        return operand.value_class == (context_.is_absolute ? ValueClass::number : ValueClass::current_section);
    }
    i64 get_displacement(const EvaluatedOperand& target, int origin) const {
        return i64{target.value} - context_.address - origin;
    }

    /// Takes the branch and its target from the same pass. Otherwise sizes would oscillate as earlier code shrinks.
    i64 get_branch_displacement() const {
        return i64{first_.value} - (context_.has_forward_reference ? history_.address : context_.address) - 2;
    }

    /// Appends a replacement instruction. The `emit_` functions return true, so that a rule can return their result.
    bool emit_instruction(isa::m68k::OperationCode op, isa::m68k::OperationSize size, const EvaluatedOperand& first,
                          const EvaluatedOperand& second = {}, u8 condition = 0) {
        std::construct_at(&result_.instructions[result_.instruction_count++],
                          RelaxationCandidate{op, size, condition, {first, second}});
        return true;
    }
    bool emit_moveq(i32 value) {
        return emit_instruction(isa::m68k::OperationCode::moveq, isa::m68k::OperationSize::longword,
                                make_immediate(value), second_);
    }
    bool emit_on_destination(isa::m68k::OperationCode op, isa::m68k::OperationSize size) {
        return emit_instruction(op, size, second_);
    }
    bool emit_address_clear() {
        return emit_instruction(isa::m68k::OperationCode::suba, isa::m68k::OperationSize::longword, second_, second_);
    }
    static bool emit_nothing() { return true; }

    void relax_operands(RelaxationCandidate& candidate) {
        for (std::size_t i = 0; i < 2; ++i) {
            EvaluatedOperand& operand = candidate.operands[i];
            const isa::m68k::OperandMode original_mode = operand.mode;
            if (operand.has_size_suffix || (original_mode != isa::m68k::OperandMode::displacement &&
                                            original_mode != isa::m68k::OperandMode::absolute_long))
                continue;
            operand.mode = select_shorter_mode(candidate, i);
            if (operand.mode == original_mode) continue;
            if (isa::m68k::find_form(isa::m68k::get_forms(candidate.op), candidate.size, candidate.operands[0].mode,
                                     candidate.operands[1].mode)) {
                result_.is_changed = true;
            } else {
                operand.mode = original_mode;
            }
        }
    }

    isa::m68k::OperandMode select_shorter_mode(const RelaxationCandidate& candidate, std::size_t index) const {
        const EvaluatedOperand& operand = candidate.operands[index];
        const bool is_number = operand.value_class == ValueClass::number;
        if (operand.mode == isa::m68k::OperandMode::displacement) {
            return is_rule_enabled(RelaxationRule::zero_displacement) && is_number && operand.value == 0
                       ? isa::m68k::OperandMode::indirect
                       : operand.mode;
        }
        if (is_rule_enabled(RelaxationRule::short_address) && is_number && fits_in_word(operand.value))
            return isa::m68k::OperandMode::absolute_word;
        const bool is_near =
            is_in_current_section(operand) &&
            fits_in_word(get_displacement(operand, candidate_.op == isa::m68k::OperationCode::movem ? 4 : 2));
        return is_rule_enabled(RelaxationRule::pc_relative) && index == 0 && is_near
                   ? isa::m68k::OperandMode::pc_displacement
                   : operand.mode;
    }

    bool relax_operation() {
        switch (candidate_.op) {
        case isa::m68k::OperationCode::movem: return relax_movem();
        case isa::m68k::OperationCode::lea: return relax_lea();
        case isa::m68k::OperationCode::clr:
            return is_rule_enabled(RelaxationRule::general) && is_long_ &&
                   first_.mode == isa::m68k::OperandMode::data_register &&
                   emit_instruction(isa::m68k::OperationCode::moveq, isa::m68k::OperationSize::longword,
                                    make_immediate(0), first_);
        case isa::m68k::OperationCode::jmp:
        case isa::m68k::OperationCode::jsr: return relax_jump();
        case isa::m68k::OperationCode::bra:
        case isa::m68k::OperationCode::bsr:
        case isa::m68k::OperationCode::bcc: return relax_branch();
        default: break;
        }
        if (first_.mode != isa::m68k::OperandMode::immediate || second_.mode > isa::m68k::OperandMode::absolute_long)
            return false;
        return first_.value_class == ValueClass::number ? relax_constant_immediate(first_.value)
                                                        : relax_address_immediate();
    }

    bool relax_address_immediate() {
        if (!is_long_) return false;
        const EvaluatedOperand address = replace_mode(first_, isa::m68k::OperandMode::absolute_long);
        if (candidate_.op == isa::m68k::OperationCode::movea)
            return is_rule_enabled(RelaxationRule::general) &&
                   emit_instruction(isa::m68k::OperationCode::lea, isa::m68k::OperationSize::longword, address,
                                    second_);
        return candidate_.op == isa::m68k::OperationCode::move && is_push() &&
               emit_instruction(isa::m68k::OperationCode::pea, isa::m68k::OperationSize::longword, address);
    }

    bool relax_constant_immediate(i32 value) {
        const bool general = is_rule_enabled(RelaxationRule::general);
        const auto all_ones = static_cast<i32>((u64{1} << 8 * isa::m68k::get_byte_count(candidate_.size)) - 1);
        switch (candidate_.op) {
        case isa::m68k::OperationCode::move: return relax_move(value);
        case isa::m68k::OperationCode::movea:
            return (general && value == 0 && emit_address_clear()) || try_word_immediate(value);
        case isa::m68k::OperationCode::add:
        case isa::m68k::OperationCode::addi: return try_quick_form(isa::m68k::OperationCode::addq, value);
        case isa::m68k::OperationCode::sub:
        case isa::m68k::OperationCode::subi: return try_quick_form(isa::m68k::OperationCode::subq, value);
        case isa::m68k::OperationCode::adda:
            return try_quick_form(isa::m68k::OperationCode::addq, value) || relax_address_addition(value);
        case isa::m68k::OperationCode::suba:
            return try_quick_form(isa::m68k::OperationCode::subq, value) || relax_address_addition(-i64{value});
        case isa::m68k::OperationCode::cmpa: return try_word_immediate(value);
        case isa::m68k::OperationCode::cmp:
        case isa::m68k::OperationCode::cmpi:
        case isa::m68k::OperationCode::or_:
        case isa::m68k::OperationCode::ori:
            return general && value == 0 && emit_on_destination(isa::m68k::OperationCode::tst, candidate_.size);
        case isa::m68k::OperationCode::eori:
            if (general && value == 0) return emit_on_destination(isa::m68k::OperationCode::tst, candidate_.size);
            return general && (value == all_ones || value == -1) &&
                   emit_on_destination(isa::m68k::OperationCode::not_, candidate_.size);
        case isa::m68k::OperationCode::and_:
        case isa::m68k::OperationCode::andi:
            if (general && value == all_ones)
                return emit_on_destination(isa::m68k::OperationCode::tst, candidate_.size);
            return general && is_rule_enabled(RelaxationRule::clr) && value == 0 &&
                   emit_on_destination(isa::m68k::OperationCode::clr, candidate_.size);
        case isa::m68k::OperationCode::asl: return general && try_shift_as_add(candidate_.size, value);
        case isa::m68k::OperationCode::lsl:
            return is_rule_enabled(RelaxationRule::lsl) && try_shift_as_add(candidate_.size, value);
        case isa::m68k::OperationCode::mulu:
            return is_rule_enabled(RelaxationRule::multiply) && value == 0 && emit_moveq(0);
        case isa::m68k::OperationCode::muls: return is_rule_enabled(RelaxationRule::multiply) && relax_multiply(value);
        default: return false;
        }
    }

    bool is_push() const {
        return is_rule_enabled(RelaxationRule::pea) && is_long_ &&
               second_.mode == isa::m68k::OperandMode::predecrement && second_.register_number == 7;
    }

    bool relax_move(i32 value) {
        if (is_long_ && second_.mode == isa::m68k::OperandMode::data_register && try_moveq_sequence(value)) return true;
        if (is_rule_enabled(RelaxationRule::general) && is_rule_enabled(RelaxationRule::clr) && value == 0)
            return emit_on_destination(isa::m68k::OperationCode::clr, candidate_.size);
        if (is_rule_enabled(RelaxationRule::st) && candidate_.size == isa::m68k::OperationSize::byte &&
            (value == -1 || value == 0xFF)) {
            return emit_on_destination(isa::m68k::OperationCode::scc, isa::m68k::OperationSize::byte);
        }
        const isa::m68k::OperandMode address =
            fits_in_word(value) ? isa::m68k::OperandMode::absolute_word : isa::m68k::OperandMode::absolute_long;
        return is_push() && emit_instruction(isa::m68k::OperationCode::pea, isa::m68k::OperationSize::longword,
                                             replace_mode(first_, address));
    }

    bool try_moveq_sequence(i32 value) {
        const bool moveq = is_rule_enabled(RelaxationRule::moveq);
        const bool negated = is_rule_enabled(RelaxationRule::negated_moveq);
        const i32 high = value >> 16;
        const i32 low = value & 0xFFFF;
        if (moveq && is_in_range(value, -128, 127)) return emit_moveq(value);
        if (moveq && is_in_range(value, -256, 254) && value % 2 == 0) {
            return emit_moveq(value / 2) &&
                   emit_instruction(isa::m68k::OperationCode::add, isa::m68k::OperationSize::word, second_, second_);
        }
        if (negated && is_in_range(value, 128, 255))
            return emit_moveq(value ^ 0xFF) &&
                   emit_on_destination(isa::m68k::OperationCode::not_, isa::m68k::OperationSize::byte);
        if (moveq && is_in_range(high, -128, 127) && low == (high < 0 ? 0xFFFF : 0)) {
            return emit_moveq(high) &&
                   emit_on_destination(isa::m68k::OperationCode::swap, isa::m68k::OperationSize::word);
        }
        if (negated && ((high == 0 && low > 0xFF80) || (high == -1 && is_in_range(low, 1, 128)))) {
            return emit_moveq(-static_cast<i16>(low)) &&
                   emit_on_destination(isa::m68k::OperationCode::neg, isa::m68k::OperationSize::word);
        }
        if (!moveq || !is_rule_enabled(RelaxationRule::size) || !is_in_range(value, 128, 0x7FFF)) return false;
        const i32 shift = static_cast<i32>(std::bit_width(static_cast<u32>(value))) - 7;
        return value % (1 << shift) == 0 && emit_moveq(value >> shift) &&
               emit_instruction(isa::m68k::OperationCode::lsl, isa::m68k::OperationSize::word, make_immediate(shift),
                                second_);
    }

    bool try_quick_form(isa::m68k::OperationCode op, i32 value) {
        return is_rule_enabled(RelaxationRule::quick) && is_in_range(value, 1, 8) &&
               emit_instruction(op, candidate_.size, first_, second_);
    }

    bool relax_address_addition(i64 amount) {
        if (is_rule_enabled(RelaxationRule::general) && amount == 0) return emit_nothing();
        // The CPU sign-extends a word operand, so $8000 is negative even if the source wrote it as positive.
        if (!fits_in_word(amount) || (!is_long_ && !fits_in_word(first_.value))) return false;
        if (!is_rule_enabled(RelaxationRule::add_to_lea)) return try_word_immediate(first_.value);
        return emit_instruction(
            isa::m68k::OperationCode::lea, isa::m68k::OperationSize::longword,
            make_operand(isa::m68k::OperandMode::displacement, second_.register_number, static_cast<i32>(amount)),
            second_);
    }

    bool try_word_immediate(i32 value) {
        return is_rule_enabled(RelaxationRule::word_immediate) && is_long_ && fits_in_word(value) &&
               emit_instruction(candidate_.op, isa::m68k::OperationSize::word, first_, second_);
    }

    bool try_shift_as_add(isa::m68k::OperationSize size, i32 count) {
        const bool twice = count == 2 && is_rule_enabled(RelaxationRule::speed) &&
                           is_rule_enabled(RelaxationRule::lsl) && size != isa::m68k::OperationSize::longword;
        if (twice) emit_instruction(isa::m68k::OperationCode::add, size, second_, second_);
        return (count == 1 || twice) && emit_instruction(isa::m68k::OperationCode::add, size, second_, second_);
    }

    bool relax_multiply(i32 factor) {
        if (factor == 0) return emit_moveq(0);
        if (!is_in_range(factor, -256, 256)) return false;
        const auto magnitude = static_cast<u32>(factor < 0 ? -factor : factor);
        if (!std::has_single_bit(magnitude) || (factor != 1 && !is_rule_enabled(RelaxationRule::speed))) return false;
        emit_on_destination(isa::m68k::OperationCode::ext, isa::m68k::OperationSize::longword);
        const int shift = std::countr_zero(magnitude);
        if (shift > 0 && !(is_rule_enabled(RelaxationRule::general) &&
                           try_shift_as_add(isa::m68k::OperationSize::longword, shift))) {
            emit_instruction(isa::m68k::OperationCode::asl, isa::m68k::OperationSize::longword, make_immediate(shift),
                             second_);
        }
        if (factor < 0) emit_on_destination(isa::m68k::OperationCode::neg, isa::m68k::OperationSize::longword);
        return true;
    }

    bool relax_lea() {
        const bool general = is_rule_enabled(RelaxationRule::general);
        const bool same_register = first_.register_number == second_.register_number;
        const i32 value = first_.value;
        if (first_.value_class != ValueClass::number) return false;
        switch (first_.mode) {
        case isa::m68k::OperandMode::indirect: return general && same_register && emit_nothing();
        case isa::m68k::OperandMode::absolute_word:
        case isa::m68k::OperandMode::absolute_long: return general && value == 0 && emit_address_clear();
        case isa::m68k::OperandMode::displacement: break;
        default: return false;
        }
        if (same_register && value == 0) return general && emit_nothing();
        if (same_register && is_in_range(value, -8, 8) && is_rule_enabled(RelaxationRule::lea_to_quick)) {
            return emit_instruction(value < 0 ? isa::m68k::OperationCode::subq : isa::m68k::OperationCode::addq,
                                    isa::m68k::OperationSize::longword, make_immediate(value < 0 ? -value : value),
                                    second_);
        }
        if (!general || fits_in_word(value)) return false;
        result_.warning = "the displacement of LEA does not fit in a word, so LEA is replaced by ADDA";
        if (!same_register)
            emit_instruction(isa::m68k::OperationCode::movea, isa::m68k::OperationSize::longword,
                             replace_mode(first_, isa::m68k::OperandMode::address_register), second_);
        return emit_instruction(isa::m68k::OperationCode::adda, isa::m68k::OperationSize::longword,
                                make_immediate(value), second_);
    }

    bool relax_movem() {
        const bool is_load = second_.mode == isa::m68k::OperandMode::register_list;
        const EvaluatedOperand& list = is_load ? second_ : first_;
        const EvaluatedOperand& memory = is_load ? first_ : second_;
        const auto mask = static_cast<u16>(list.value);
        if (!(is_rule_enabled(RelaxationRule::general) || is_rule_enabled(RelaxationRule::movem)) ||
            list.value_class != ValueClass::number)
            return false;
        if (mask == 0) return emit_nothing();
        if (list.has_size_suffix) return false;

        // Unlike MOVEM, a MOVE sets the flags unless it loads an address register.
        if (!is_rule_enabled(RelaxationRule::movem) && !(is_load && (mask & 0xFF) == 0)) return false;
        const bool modifies_base =
            memory.mode == isa::m68k::OperandMode::postincrement || memory.mode == isa::m68k::OperandMode::predecrement;
        if (modifies_base && (mask >> (8 + memory.register_number) & 1)) return false;
        if (std::popcount(mask) > (is_load && modifies_base ? 2 : 1)) return false;
        for (unsigned reg = 0; reg < 16; ++reg) {
            if (!(mask >> reg & 1)) continue;
            if (is_load) {
                emit_instruction(reg < 8 ? isa::m68k::OperationCode::move : isa::m68k::OperationCode::movea,
                                 candidate_.size, memory, make_register_operand(reg));
            } else {
                emit_instruction(isa::m68k::OperationCode::move, candidate_.size, make_register_operand(reg), memory);
            }
        }
        return true;
    }

    void record_branch_size(int size) {
        if (size != history_.size && history_.change_count < max_size_changes) ++history_.change_count;
        history_.size = static_cast<i16>(size);
    }

    /// Emits a branch of `size` bytes. A size of 0 removes the branch.
    bool emit_branch(isa::m68k::OperationCode op, int size) {
        record_branch_size(size);
        const EvaluatedOperand target = replace_mode(first_, isa::m68k::OperandMode::absolute_long);
        return size == 0 ||
               emit_instruction(op, size == 2 ? isa::m68k::OperationSize::byte : isa::m68k::OperationSize::word, target,
                                {}, candidate_.condition);
    }

    bool relax_jump() {
        const bool is_address = first_.mode == isa::m68k::OperandMode::absolute_long ||
                                first_.mode == isa::m68k::OperandMode::pc_displacement;
        if (!is_rule_enabled(RelaxationRule::pc_relative) || !is_address || !is_in_current_section(first_) ||
            first_.has_size_suffix)
            return false;
        const i64 displacement = get_branch_displacement();
        if (!fits_in_word(displacement)) {
            record_branch_size(6);
            return false;
        }
        const int previous_size = history_.size;
        const isa::m68k::OperationCode op = candidate_.op == isa::m68k::OperationCode::jmp
                                                ? isa::m68k::OperationCode::bra
                                                : isa::m68k::OperationCode::bsr;
        const bool may_only_grow = history_.change_count == max_size_changes;
        if (op == isa::m68k::OperationCode::bra && !may_only_grow && displacement == (previous_size == 0 ? -2 : 0))
            return emit_branch(op, 0);
        const bool is_to_next = displacement == 0 || (previous_size == 4 && displacement == 2);
        return emit_branch(op, is_in_range(displacement, -128, 127) && !is_to_next && !may_only_grow ? 2 : 4);
    }

    bool relax_branch() {
        if (is_rule_enabled(RelaxationRule::branch_size) && context_.is_unsized) {
            if (is_in_current_section(first_)) return select_branch_size();
            record_branch_size(4);
        }
        if (is_rule_enabled(RelaxationRule::branch_to_nop) && candidate_.op != isa::m68k::OperationCode::bsr &&
            candidate_.size == isa::m68k::OperationSize::byte && is_in_current_section(first_) &&
            get_branch_displacement() == 0) {
            result_.warning = "a short branch cannot target the next instruction, so it is replaced by 'lea (a6),a6'";
            return emit_instruction(isa::m68k::OperationCode::lea, isa::m68k::OperationSize::longword,
                                    make_operand(isa::m68k::OperandMode::indirect, 6),
                                    make_operand(isa::m68k::OperandMode::address_register, 6));
        }
        return is_rule_enabled(RelaxationRule::branch_to_jump) && first_.value_class == ValueClass::other_section &&
               emit_jump();
    }

    bool select_branch_size() {
        const i64 displacement = get_branch_displacement();
        const bool may_only_grow = history_.change_count == max_size_changes;
        const bool may_remove = candidate_.op != isa::m68k::OperationCode::bsr && !may_only_grow;
        int size = 4;
        switch (history_.size) {
        case 0: size = displacement == -2 ? 0 : 2; break;
        case 2:
            if (displacement == 0 && may_remove) size = 0;
            if (displacement != 0 && is_in_range(displacement, -128, 127)) size = 2;
            break;
        case 4:
            if (!fits_in_word(displacement)) {
                result_.warning =
                    "the target is out of range for a 16-bit displacement, so the branch is replaced by a jump";
                return emit_jump();
            }
            // A short branch is 2 bytes smaller, which moves a forward target 2 bytes closer.
            if (displacement == 2 && may_remove) size = 0;
            if (displacement != 2 && is_in_range(displacement, -128, 128) && !may_only_grow) size = 2;
            break;
        default: break;
        }
        if (size != 4) return emit_branch(candidate_.op, size);
        record_branch_size(size);
        return false;
    }

    bool emit_jump() {
        EvaluatedOperand target = first_;
        target.has_size_suffix = true;
        if (candidate_.op == isa::m68k::OperationCode::bcc) {
            EvaluatedOperand after_jump = make_operand(isa::m68k::OperandMode::absolute_long, 0, context_.address + 8);
            after_jump.value_class = context_.is_absolute ? ValueClass::number : ValueClass::current_section;
            emit_instruction(isa::m68k::OperationCode::bcc, isa::m68k::OperationSize::byte, after_jump, {},
                             candidate_.condition ^ 1);
        }
        return emit_instruction(candidate_.op == isa::m68k::OperationCode::bsr ? isa::m68k::OperationCode::jsr
                                                                               : isa::m68k::OperationCode::jmp,
                                isa::m68k::OperationSize::none, target);
    }

    RelaxationCandidate& candidate_;
    const RelaxationContext& context_;
    BranchHistory& history_;
    const EvaluatedOperand& first_;
    const EvaluatedOperand& second_;
    bool is_long_;
    RelaxationResult& result_;
};

}  // namespace

bool may_relax(const RelaxationCandidate& candidate, const RelaxationContext& context) {
    if (candidate.op == isa::m68k::OperationCode::dbcc || candidate.op == isa::m68k::OperationCode::moveq) return false;
    if (candidate.op == isa::m68k::OperationCode::lea &&
        candidate.operands[0].mode == isa::m68k::OperandMode::pc_displacement)
        return false;
    if (is_branch_or_jump(candidate.op) && candidate.size == isa::m68k::OperationSize::word && !context.is_unsized) {
        return (context.rules & isa::m68k::make_bit_mask(RelaxationRule::branch_to_jump)) != 0;
    }
    const u32 modes = isa::m68k::make_bit_mask(candidate.operands[0].mode, candidate.operands[1].mode);
    return candidate.op == isa::m68k::OperationCode::lea || candidate.op == isa::m68k::OperationCode::clr ||
           (modes & isa::m68k::make_bit_mask(isa::m68k::OperandMode::displacement,
                                             isa::m68k::OperandMode::absolute_long, isa::m68k::OperandMode::immediate,
                                             isa::m68k::OperandMode::register_list)) != 0;
}

RelaxationResult relax_instruction(RelaxationCandidate& candidate, const RelaxationContext& context,
                                   BranchHistory& history) {
    RelaxationResult result;
    Relaxer(candidate, context, history, result).apply_rules();
    history.address = context.address;
    return result;
}

}  // namespace wick::assembler::m68k
