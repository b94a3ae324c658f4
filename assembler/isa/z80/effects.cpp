// What each Z80 operation reads and writes, including the undocumented flags and MEMPTR of Zilog's NMOS part.
// tests/bench/cpu/z80/effects_test.cpp compares these descriptions with the CPU core.
#include "assembler/isa/z80/effects.hpp"

#include "assembler/isa/effect_builder.hpp"
#include "assembler/isa/z80/registers.hpp"

namespace wick::assembler::isa::z80 {
namespace {

class Z80EffectBuilder : EffectBuilder, Registers {
public:
    Z80EffectBuilder(const InstructionForm& form, Instruction& instruction) : EffectBuilder(instruction), form_(form) {}

    void add_operation_effects() {
        using enum Mnemonic;
        if (form_.has_displacement) add_result(memptr, get_index_register());
        // clang-format off
        switch (form_.mnemonic) {
        case ld: return add_load_effects();
        case push: return add_push(first_.registers);
        case pop: return add_copy(first_.registers, add_pop());
        case ex: return add_ex_effects();
        case exx: return add_exchange(bc_de_hl, bc_de_hl_alternate);
        case add: case adc: case sub: case sbc: case cp: return add_arithmetic_effects();
        case and_: case or_: case xor_: return add_logic_effects();
        case inc: case dec: return add_increment_effects();
        case neg: case daa: case cpl: case scf: case ccf: return add_accumulator_effects();
        case rlca: case rrca: case rla: case rra: return add_accumulator_rotate_effects();
        case rlc: case rrc: case rl: case rr: case sla: case sra: case sll: case srl: return add_shift_effects();
        case rld: case rrd: return add_digit_rotate_effects();
        case bit: return add_bit_test_effects();
        case set: case res: return add_bit_change_effects();
        case jp: case jr: case djnz: return add_jump_effects();
        case call: case rst: return add_call_effects();
        case ret: case reti: case retn: return add_return_effects();
        case in: return add_input_effects();
        case out: return add_output_effects();
        case ldi: case ldd: case ldir: case lddr: return add_block_copy_effects();
        case cpi: case cpd: case cpir: case cpdr: return add_block_compare_effects();
        case ini: case ind: case inir: case indr: return add_block_io_effects(true);
        case outi: case outd: case otir: case otdr: return add_block_io_effects(false);
        case di: case ei: return add_constant(iff1 | iff2);
        case im: return add_constant(interrupt_mode);
        case halt: instruction_.waits_for_interrupt = true; return;
        case nop: return;
        }
        // clang-format on
    }

private:
    static constexpr RegisterSet xy_flags = x_flag | y_flag;
    /// The flags that describe a result byte.
    static constexpr RegisterSet result_flags = sign_flag | zero_flag | parity_flag | xy_flags;
    static constexpr RegisterSet bcd_flags = half_carry_flag | subtract_flag;
    static constexpr EffectiveAddress hl_address{AddressingMode::indirect, hl};

    bool has_mnemonic(auto... mnemonics) const { return ((form_.mnemonic == mnemonics) || ...); }
    static bool is_register(const Operand& operand) { return operand.kind == OperandKind::registers; }
    static bool is_register_pair(const Operand& operand) {
        return operand.registers == bc || operand.registers == de || operand.registers == hl ||
               operand.registers == ix || operand.registers == iy || operand.registers == sp;
    }

    Register get_index_register() const {
        return first_.kind == OperandKind::memory ? first_.address.base : second_.address.base;
    }

    RegisterSet get_condition_flag() const {
        switch (instruction_.condition) {
        case Condition::always: return {};
        case Condition::zero:
        case Condition::not_zero: return zero_flag;
        case Condition::carry:
        case Condition::no_carry: return carry_flag;
        case Condition::overflow:
        case Condition::no_overflow: return parity_flag;
        default: return sign_flag;
        }
    }

    Inputs read_operand(const Operand& operand, u32 size = 1) {
        return operand.kind == OperandKind::memory ? add_load(operand.address, size) : operand.registers;
    }

    void write_operand(const Operand& operand, Inputs value) {
        if (is_register(operand)) return add_result(operand.registers, value);
        add_store(operand.address, 1, value);
    }

    void add_push(Inputs value) {
        add_store({.mode = AddressingMode::predecrement, .base = sp, .displacement = -2}, 2, value);
        add_result(sp, sp | get_condition_flag());
    }

    Inputs add_pop() {
        add_result(sp, sp | get_condition_flag());
        return add_load({AddressingMode::postincrement, sp}, 2);
    }

    /// Adds the write to MEMPTR of a jump or return that sets it only when taken.
    void add_taken_memptr(Inputs target) {
        if (!instruction_.is_conditional) return add_result(memptr, target);
        add_conditional_result(memptr, target.merge(instruction_.control_inputs));
    }

    /// Adds the write to MEMPTR of an instruction that stores or outputs A.
    void add_accumulator_store_memptr(Register address_low_byte) {
        add_copy(memptr.get_part(1), a);
        add_result(memptr.get_part(0), address_low_byte);
    }

    void add_load_effects() {
        const u32 size = is_register_pair(first_) || is_register_pair(second_) ? 2 : 1;
        const Inputs value = read_operand(second_, size);
        if (is_register(first_)) {
            add_copy(first_.registers, value);
        } else {
            add_store(first_.address, size, value);
        }
        if (second_.registers == i || second_.registers == r) {
            add_result(result_flags - parity_flag, value);
            add_copy(parity_flag, iff2);
            add_constant(bcd_flags);
        }

        const Operand& memory = is_register(first_) ? second_ : first_;
        const Register base = memory.address.base;
        if (memory.kind != OperandKind::memory || base == hl || form_.has_displacement) return;
        if (second_.registers == a) return add_accumulator_store_memptr(base.empty() ? base : base.get_part(0));
        add_result(memptr, base);
    }

    void add_ex_effects() {
        if (is_register(first_)) return add_exchange(first_.registers, second_.registers);
        add_result(second_.registers | memptr, add_load(first_.address, 2));
        add_store(first_.address, 2, second_.registers);
    }

    void add_arithmetic_effects() {
        const bool has_implicit_accumulator = second_.kind == OperandKind::none;
        const RegisterSet destination = has_implicit_accumulator ? a : first_.registers;
        const Inputs source = read_operand(has_implicit_accumulator ? first_ : second_);
        const bool is_self_subtraction = !has_mnemonic(Mnemonic::add, Mnemonic::adc) && source.registers == destination;
        Inputs inputs = is_self_subtraction ? Inputs() : source.merge(destination);
        if (has_mnemonic(Mnemonic::adc, Mnemonic::sbc)) inputs.registers |= carry_flag;

        RegisterSet outputs = destination | (f - subtract_flag);
        // Subtracting a register and the carry from the same register borrows exactly if the carry was set.
        if (is_self_subtraction && has_mnemonic(Mnemonic::sbc)) outputs -= carry_flag;
        if (destination != a) {
            add_result(memptr, destination);
            if (has_mnemonic(Mnemonic::add)) outputs -= sign_flag | zero_flag | parity_flag;
        } else if (has_mnemonic(Mnemonic::cp)) {
            outputs -= a | xy_flags;
            add_result(xy_flags, source);
        }
        add_result(outputs, inputs);
        add_constant(subtract_flag);
    }

    void add_logic_effects() {
        const Inputs source = read_operand(first_);
        const auto is_immediate = [&](u32 value) {
            return first_.kind == OperandKind::immediate && first_.value == value;
        };
        const bool is_xor = has_mnemonic(Mnemonic::xor_);
        const u32 neutral_value = has_mnemonic(Mnemonic::and_) ? 0xFF : 0;
        if (is_xor ? source.registers == a : is_immediate(neutral_value ^ 0xFF)) return add_constant(af);

        add_result(result_flags, source.merge(a));
        add_constant(carry_flag | bcd_flags);
        if (source.registers == a || is_immediate(neutral_value)) return;
        if (is_xor) return add_result(a, source.merge(a));
        add_masking(a, source);
    }

    void add_increment_effects() {
        const Inputs value = read_operand(first_);
        write_operand(first_, value);
        if (is_register_pair(first_)) return;
        add_result(result_flags | half_carry_flag, value);
        add_constant(subtract_flag);
    }

    void add_accumulator_effects() {
        if (has_mnemonic(Mnemonic::daa)) return add_result(af - subtract_flag, a | carry_flag | bcd_flags);
        add_constant(subtract_flag);
        if (has_mnemonic(Mnemonic::neg)) return add_result(af - subtract_flag, a);
        if (has_mnemonic(Mnemonic::cpl)) {
            add_result(a | xy_flags, a);
            return add_constant(half_carry_flag);
        }
        add_result(xy_flags, a | xy_flags);
        add_result(carry_flag | half_carry_flag, has_mnemonic(Mnemonic::ccf) ? carry_flag : Register());
    }

    void add_accumulator_rotate_effects() {
        add_result(a | xy_flags | carry_flag, a);
        if (has_mnemonic(Mnemonic::rla, Mnemonic::rra)) add_result(a, carry_flag);
        add_constant(bcd_flags);
    }

    void add_shift_effects() {
        const Inputs value = read_operand(first_);
        const Inputs result = has_mnemonic(Mnemonic::rl, Mnemonic::rr) ? value.merge(carry_flag) : value;
        write_operand(first_, result);
        // The undocumented indexed forms copy the result to a register, which is the second operand.
        add_result(second_.registers | (result_flags - xy_flags), result);
        add_result(carry_flag | xy_flags, value);
        add_constant(bcd_flags);
    }

    void add_digit_rotate_effects() {
        const Inputs inputs = add_load(hl_address, 1).merge(a);
        add_store(hl_address, 1, inputs);
        add_result(a | result_flags, inputs);
        add_constant(bcd_flags);
        add_result(memptr, hl);
    }

    void add_bit_test_effects() {
        add_result(result_flags - xy_flags, read_operand(second_));
        add_constant(bcd_flags);
        if (is_register(second_)) return add_result(xy_flags, second_.registers);
        add_result(xy_flags, form_.has_displacement ? get_index_register() : memptr.get_part(1));
    }

    void add_bit_change_effects() {
        if (is_register(second_)) return add_masking(second_.registers);
        add_store(second_.address, 1, add_load(second_.address, 1));
        add_result(instruction_.operands[2].registers, loaded_data);
    }

    void add_jump_effects() {
        const bool is_djnz = has_mnemonic(Mnemonic::djnz);
        set_control_flow(ControlFlow::jump, is_djnz ? b : get_condition_flag());
        if (is_djnz) add_result(b, b);
        if (is_register(first_)) return add_control_inputs(first_.registers);
        if (has_mnemonic(Mnemonic::jp)) return add_constant(memptr);
        add_taken_memptr({});
    }

    void add_call_effects() {
        set_control_flow(ControlFlow::call, get_condition_flag());
        add_push({});
        add_constant(memptr);
    }

    void add_return_effects() {
        set_control_flow(ControlFlow::return_, get_condition_flag());
        add_control_inputs(add_pop());
        add_taken_memptr(loaded_data);
        if (!has_mnemonic(Mnemonic::ret)) add_copy(iff1, iff2);
    }

    void add_input_effects() {
        const Inputs value = add_load(second_.address, 1, AddressSpace::port);
        add_result(memptr, second_.address.base);
        add_result(first_.registers - f, value);
        if (second_.address.base != bc) return;
        add_result(result_flags, value);
        add_constant(bcd_flags);
    }

    void add_output_effects() {
        add_store(first_.address, 1, second_.registers, AddressSpace::port);
        if (first_.address.base != bc) return add_accumulator_store_memptr({});
        add_result(memptr, bc);
    }

    /// Adds the updates of HL and `counter`. `repeat_inputs` decide whether a repeating form runs again.
    void add_block_step(Register counter, Inputs repeat_inputs) {
        add_result(hl, hl);
        add_result(counter, counter);
        instruction_.repeats = form_.taken_cycles != form_.cycles;
        if (!instruction_.repeats) return;
        add_control_inputs(repeat_inputs);
        // An iteration that repeats takes X and Y from the PC.
        add_result(xy_flags, repeat_inputs);
    }

    void add_block_copy_effects() {
        add_store({AddressingMode::indirect, de}, 1, add_load(hl_address, 1));
        add_block_step(bc, bc);
        add_result(de, de);
        add_result(xy_flags, loaded_data.merge(a));
        add_result(parity_flag, bc);
        add_constant(bcd_flags);
        if (instruction_.repeats) add_conditional_result(memptr, bc);
    }

    void add_block_compare_effects() {
        const Inputs compared = add_load(hl_address, 1).merge(a);
        add_block_step(bc, compared.merge(bc));
        add_result((result_flags - parity_flag) | half_carry_flag, compared);
        add_result(parity_flag, bc);
        add_constant(subtract_flag);
        add_result(memptr, instruction_.control_inputs.merge(memptr));
    }

    void add_block_io_effects(bool is_input) {
        if (is_input) {
            add_store(hl_address, 1, add_load({AddressingMode::indirect, bc}, 1, AddressSpace::port));
        } else {
            // B is decremented before the output.
            const EffectiveAddress port{.mode = AddressingMode::indirect, .base = bc, .displacement = -256};
            add_store(port, 1, add_load(hl_address, 1), AddressSpace::port);
        }
        add_block_step(b, b);
        add_result(sign_flag | zero_flag | xy_flags, b);
        add_result(parity_flag | carry_flag | bcd_flags, loaded_data.merge(b | (is_input ? c : l)));
        add_result(memptr, bc);
    }

    const InstructionForm& form_;
    const Operand& first_ = instruction_.operands[0];
    const Operand& second_ = instruction_.operands[1];
};

}  // namespace

Register to_register(OperandForm operand) {
    using R = Registers;
    // In the order of the enum.
    static constexpr auto registers = std::to_array<Register>(
        {{},   R::b, R::c, R::d,  R::e,  R::h,  R::l,  R::a,  R::ixh,          R::ixl, R::iyh, R::iyl,
         R::i, R::r, R::f, R::bc, R::de, R::hl, R::sp, R::af, R::af_alternate, R::ix,  R::iy});
    static_assert(registers.size() == std::to_underlying(OperandForm::iy) + 1);
    return operand <= OperandForm::iy ? registers[std::to_underlying(operand)] : Register();
}

void add_effects(const InstructionForm& form, Instruction& instruction) {
    Z80EffectBuilder(form, instruction).add_operation_effects();
}

}  // namespace wick::assembler::isa::z80
