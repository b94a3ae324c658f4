// What each 68000 operation reads and writes when it raises no exception.
// tests/bench/cpu/m68k/effects_test.cpp compares these descriptions with the CPU core.
#include "assembler/isa/m68k/effects.hpp"

#include <bit>

#include "assembler/isa/effect_builder.hpp"
#include "assembler/isa/m68k/registers.hpp"

namespace wick::assembler::isa::m68k {
namespace {

class M68kEffectBuilder : EffectBuilder, Registers {
public:
    M68kEffectBuilder(const InstructionFields& fields, Instruction& instruction)
        : EffectBuilder(instruction), fields_(fields) {}

    void add_all_effects() {
        add_operation_effects();
        for (unsigned number = 0; number < adjustments_.size(); ++number) {
            if (adjustments_[number] != 0) add_result(get_register(8 + number), get_register(8 + number));
        }
    }

private:
    static constexpr RegisterSet result_flags = negative_flag | zero_flag;
    static constexpr RegisterSet carry_and_overflow_flags = carry_flag | overflow_flag;

    void add_operation_effects() {
        using enum OperationCode;
        // clang-format off
        switch (fields_.operation) {
        case move: case moveq: return add_move_effects();
        case movea: return add_movea_effects();
        case movem: return add_movem_effects();
        case movep: return add_movep_effects();
        case lea: return add_lea_effects();
        case pea: return add_push(source_.address.base | source_.address.index);
        case exg: return add_exchange(source_.registers, destination_.registers);
        case swap: return add_swap_effects();
        case ext: return add_ext_effects();
        case link: return add_link_effects();
        case unlk: return add_unlk_effects();
        case add: case adda: case addi: case addq: case sub: case suba: case subi: case subq:
        case cmp: case cmpa: case cmpi: case cmpm: case neg: return add_arithmetic_effects();
        case addx: case subx: case negx: case abcd: case sbcd: case nbcd: return add_extended_arithmetic_effects();
        case and_: case andi: case or_: case ori: case eor: case eori: return add_logic_effects();
        case not_: case tas: return add_not_or_tas_effects();
        case clr: overwrite_destination({}); return add_constant(ccr - extend_flag);
        case tst: return add_test_flags(read_operand(source_));
        case scc: return add_scc_effects();
        case mulu: case muls: case divu: case divs: return add_multiply_or_divide_effects();
        case asl: case asr: case lsl: case lsr: case rol: case ror: case roxl: case roxr: return add_shift_effects();
        case btst: case bchg: case bclr: case bset: return add_bit_effects();
        case bra: case bcc: case jmp: return add_jump_effects(ControlFlow::jump);
        case bsr: case jsr: add_push({}); return add_jump_effects(ControlFlow::call);
        case dbcc: return add_dbcc_effects();
        case rts: case rtr: case rte: return add_return_effects();
        case trap: return set_control_flow(ControlFlow::trap);
        case illegal: return set_control_flow(ControlFlow::fault);
        case trapv: return add_trap_condition(overflow_flag);
        case chk: return add_chk_effects();
        case reset: instruction_.resets_devices = true; return require_privilege();
        case stop: instruction_.waits_for_interrupt = true; return write_status_constant(sr, source_.value);
        case nop: return;
        }
        // clang-format on
    }

    // Operands.

    bool has_operation(auto... operations) const { return ((fields_.operation == operations) || ...); }
    static bool is_in_memory(const Operand& operand) { return operand.kind == OperandKind::memory; }
    bool has_immediate_source() const { return source_.kind == OperandKind::immediate; }
    bool has_status_destination() const { return destination_.registers == ccr || destination_.registers == sr; }
    /// Returns the whole register that contains the register operand `operand`.
    static Register get_full_register(const Operand& operand) { return get_register(*operand.registers.begin() / 4); }
    bool has_same_register_twice() const {
        return &source_ != &destination_ && source_.registers.intersects(destination_.registers);
    }

    RegisterSet get_condition_flags() const {
        // One entry for each pair of opposite conditions.
        static constexpr auto flags = std::to_array<RegisterSet>({{},
                                                                  carry_flag | zero_flag,
                                                                  carry_flag,
                                                                  zero_flag,
                                                                  overflow_flag,
                                                                  negative_flag,
                                                                  negative_flag | overflow_flag,
                                                                  result_flags | overflow_flag});
        return flags[fields_.condition / 2];
    }

    /// Returns the total by which the accesses so far have incremented `address_register`.
    i32& get_adjustment(Register address_register) { return adjustments_[address_register.first_unit / 4 - 8]; }

    /// Returns the address of an access of `size` bytes, and applies its increment or decrement.
    EffectiveAddress resolve_address(EffectiveAddress address, u32 size) {
        if (address.index.first_unit >= get_register(8).first_unit)
            address.index_adjustment = static_cast<i8>(get_adjustment(address.index));
        if (address.base.empty()) return address;
        // The stack pointer stays even.
        const auto step = static_cast<i32>(size == 1 && address.base == sp ? 2 : size);
        i32& adjustment = get_adjustment(address.base);
        if (address.mode == AddressingMode::predecrement) adjustment -= step;
        address.displacement += adjustment;
        if (address.mode == AddressingMode::postincrement) adjustment += step;
        return address;
    }

    Inputs read_operand(const Operand& operand) {
        if (!is_in_memory(operand)) return operand.registers;
        last_read_address_ = resolve_address(operand.address, size_);
        return add_load(last_read_address_, size_);
    }

    /// Writes `value` to the destination, which must have been the last operand read.
    void write_back(Inputs value) {
        if (is_in_memory(destination_)) return add_store(last_read_address_, size_, value);
        add_result(destination_.registers, value);
    }

    /// Writes `value` to the destination of CLR, Scc or MOVE from SR, which the 68000 first reads without using it.
    void overwrite_destination(Inputs value) {
        if (is_in_memory(destination_)) {
            last_read_address_ = resolve_address(destination_.address, size_);
            add_discarded_read(last_read_address_, size_);
        }
        write_back(value);
    }

    void add_discarded_read(const EffectiveAddress& address, u32 size) {
        add_access({.type = AccessType::discarded_read, .size = static_cast<u8>(size), .address = address});
    }

    void add_push(Inputs value) { add_store(resolve_address({AddressingMode::predecrement, sp}, 4), 4, value); }

    // Flags and privilege.

    void add_test_flags(Inputs value) {
        add_result(result_flags, value);
        add_constant(carry_and_overflow_flags);
    }

    void require_privilege() {
        instruction_.is_privileged = true;
        add_control_inputs(supervisor_flag);
    }

    void add_trap_condition(Inputs inputs) {
        instruction_.may_trap = true;
        add_control_inputs(inputs);
    }

    /// Writes a run-time `value` to `status`, which is CCR or SR.
    void write_status(RegisterSet status, Inputs value) {
        add_result(status, value);
        if (status != sr) return;
        require_privilege();
        add_result(sp | inactive_sp, value.merge(sp | inactive_sp));
    }

    /// Clears, sets and inverts flags of `status`, which is CCR or SR. The other arguments are status register bits.
    void change_status_bits(RegisterSet status, u32 cleared_bits, u32 set_bits, u32 inverted_bits) {
        const RegisterSet inverted = to_status_flags(inverted_bits) & status;
        // Setting the supervisor flag has no effect, because the instruction runs only if it is already set.
        add_constant((to_status_flags(cleared_bits) | (to_status_flags(set_bits) - supervisor_flag)) & status);
        add_result(inverted, inverted, DependencyKind::bytewise);
        if (status == sr) require_privilege();
        if (instruction_.writes.contains(supervisor_flag)) add_exchange(sp, inactive_sp);
    }

    void write_status_constant(RegisterSet status, u32 bits) { change_status_bits(status, ~bits, bits, 0); }

    // Data movement.

    void add_move_effects() {
        if (source_.registers == inactive_sp || destination_.registers == inactive_sp) {
            require_privilege();
            return add_copy(destination_.registers, source_.registers);
        }
        if (source_.registers == sr) return overwrite_destination(sr);
        const Inputs value = read_operand(source_);
        if (has_status_destination()) {
            if (has_immediate_source()) return write_status_constant(destination_.registers, source_.value);
            return write_status(destination_.registers, value);
        }
        if (is_in_memory(destination_)) {
            add_store(resolve_address(destination_.address, size_), size_, value);
        } else {
            add_copy(destination_.registers, value);
        }
        add_test_flags(value);
    }

    void add_movea_effects() {
        const Register full = get_full_register(destination_);
        const Inputs value = read_operand(source_);
        get_adjustment(full) = 0;
        if (size_ == 4 || value.registers.empty()) return add_copy(full, value);
        add_copy(full.get_part(0, 2), value);
        add_result(full.get_part(2, 2), get_full_register(source_).get_part(1));
    }

    void add_movem_effects() {
        const bool is_load = is_in_memory(source_);
        const auto register_mask = static_cast<u16>(fields_.operands[is_load ? 1 : 0].value);
        const u32 total_size = size_ * std::popcount(register_mask);
        EffectiveAddress address = resolve_address((is_load ? source_ : destination_).address, total_size);
        if (!is_load) return add_store(address, total_size, source_.registers);

        // With (An)+, the final address replaces any value loaded into An.
        const bool is_postincrement = address.mode == AddressingMode::postincrement;
        add_result(destination_.registers - (is_postincrement ? address.base : Register()),
                   add_load(address, total_size));
        address.displacement += static_cast<i32>(total_size);
        add_discarded_read(address, 2);
    }

    void add_movep_effects() {
        const bool is_load = is_in_memory(source_);
        add_access({.type = is_load ? AccessType::read : AccessType::write,
                    .size = static_cast<u8>(size_),
                    .stride = 2,
                    .address = (is_load ? source_ : destination_).address,
                    .stored_data = source_.registers});
        add_result(destination_.registers, loaded_data);
    }

    void add_lea_effects() {
        const EffectiveAddress& address = source_.address;
        if (address.index.empty() && address.displacement == 0) return add_copy(destination_.registers, address.base);
        add_result(destination_.registers, address.base | address.index);
    }

    void add_swap_effects() {
        const Register full = get_full_register(source_);
        add_exchange(full.get_part(0, 2), full.get_part(2, 2));
        add_test_flags(full);
    }

    void add_ext_effects() {
        const Register full = get_full_register(source_);
        const u32 half = size_ / 2;
        add_result(full.get_part(half, half), full.get_part(half - 1));
        add_test_flags(full.get_part(0, half));
    }

    void add_link_effects() {
        add_push(source_.registers);
        add_result(source_.registers, sp);
    }

    void add_unlk_effects() {
        const Register frame_pointer = get_full_register(source_);
        add_result(frame_pointer, add_load({AddressingMode::indirect, frame_pointer}, 4));
        if (frame_pointer != sp) add_result(sp, frame_pointer);
    }

    // Arithmetic and logic.

    /// Reads the source, if there are two operands, and then the destination.
    Inputs read_both_operands() {
        const Inputs source = &source_ != &destination_ ? read_operand(source_) : Inputs();
        return source.merge(read_operand(destination_));
    }

    void add_arithmetic_effects() {
        const bool is_comparison = fields_.operation >= OperationCode::cmp && fields_.operation <= OperationCode::cmpm;
        const bool has_address_destination = fields_.operands[1].mode == OperandMode::address_register;
        Inputs inputs = read_both_operands();
        if (has_same_register_twice() && has_operation(OperationCode::adda) && size_ == 2) {
            // In the high word, the sign extension and the carry cancel.
            return add_result(source_.registers, source_.registers);
        }
        if (has_same_register_twice() && !has_operation(OperationCode::add, OperationCode::adda)) {
            // A register minus itself is zero. With a sign-extended word as the source, only the low word cancels.
            const bool is_extended = has_address_destination && size_ == 2;
            inputs = is_extended ? get_full_register(destination_).get_part(1, 3) : Register();
        }
        if (is_comparison) return add_result(ccr - extend_flag, inputs);
        write_back(inputs);
        if (!has_address_destination) add_result(ccr, inputs);
    }

    void add_extended_arithmetic_effects() {
        const bool is_self_subtraction =
            has_same_register_twice() && has_operation(OperationCode::subx, OperationCode::sbcd);
        const Inputs inputs = (is_self_subtraction ? Inputs() : read_both_operands()).merge(extend_flag);
        write_back(inputs);
        // A register minus itself borrows exactly if X was set, so X keeps its value.
        add_result(ccr - zero_flag - (is_self_subtraction ? extend_flag : Register()), inputs);
        // Z is cleared by a nonzero result, and otherwise unchanged.
        add_conditional_result(zero_flag, inputs);
    }

    void add_logic_effects() {
        const bool is_and = has_operation(OperationCode::and_, OperationCode::andi),
                   is_eor = has_operation(OperationCode::eor, OperationCode::eori);
        if (has_status_destination()) {
            const u32 bits = source_.value;
            return change_status_bits(destination_.registers, is_and ? ~bits : 0, is_and || is_eor ? 0 : bits,
                                      is_eor ? bits : 0);
        }
        if (is_in_memory(destination_)) {
            const Inputs inputs = read_both_operands();
            write_back(inputs);
            return add_test_flags(inputs);
        }

        // The destination bytes whose result is constant, and those that keep their value.
        RegisterSet constant_bytes, unchanged_bytes;
        if (has_same_register_twice()) (is_eor ? constant_bytes : unchanged_bytes) = destination_.registers;
        const u32 neutral_byte = is_and ? 0xFF : 0;
        for (u32 i = 0; has_immediate_source() && i < size_; ++i) {
            const u32 byte = source_.value >> 8 * i & 0xFF;
            if (byte == neutral_byte) unchanged_bytes |= get_full_register(destination_).get_part(i);
            if (byte == (neutral_byte ^ 0xFF) && !is_eor) constant_bytes |= get_full_register(destination_).get_part(i);
        }
        const Inputs source = has_same_register_twice() ? Inputs() : read_operand(source_);
        const RegisterSet changed_bytes = destination_.registers - constant_bytes - unchanged_bytes;
        add_constant(constant_bytes);
        if (is_eor) {
            add_result(changed_bytes, changed_bytes, DependencyKind::bytewise);
            if (!has_immediate_source()) add_copy(changed_bytes, source);
        } else {
            add_masking(changed_bytes, source);
        }
        add_test_flags(source.merge(destination_.registers - constant_bytes));
    }

    void add_not_or_tas_effects() {
        const Inputs value = read_operand(destination_);
        add_test_flags(value);
        if (is_in_memory(destination_)) return write_back(value);
        add_result(destination_.registers, value,
                   has_operation(OperationCode::tas) ? DependencyKind::masking : DependencyKind::bytewise);
    }

    void add_scc_effects() {
        overwrite_destination(get_condition_flags());
        if (!is_in_memory(destination_)) add_control_inputs(get_condition_flags());
    }

    void add_multiply_or_divide_effects() {
        const Register full = get_full_register(destination_);
        const Inputs source = read_operand(source_);
        if (has_operation(OperationCode::mulu, OperationCode::muls)) {
            add_result(full | result_flags, source.merge(full.get_part(0, 2)));
            add_constant(carry_and_overflow_flags);
            return add_control_inputs(source);
        }
        add_result(full | result_flags | overflow_flag, source.merge(full));
        add_constant(carry_flag);
        add_control_inputs(source.merge(full));
        instruction_.may_trap = !has_immediate_source() || source_.value == 0;
    }

    void add_shift_effects() {
        const bool is_plain_rotate = has_operation(OperationCode::rol, OperationCode::ror);
        const bool rotates_extend_flag = has_operation(OperationCode::roxl, OperationCode::roxr);
        Inputs inputs = read_both_operands();
        if (rotates_extend_flag) inputs.registers |= extend_flag;
        const bool is_full_rotation = is_plain_rotate && has_immediate_source() && source_.value == 8 * size_;
        if (!is_full_rotation) write_back(inputs);
        add_result(result_flags | carry_flag, inputs);
        add_result(overflow_flag, has_operation(OperationCode::asl) ? inputs : Inputs());
        add_control_inputs(source_.registers);
        if (is_plain_rotate) return;
        // A count of zero, which only a register can give, leaves X unchanged.
        if (!source_.registers.empty() && !rotates_extend_flag) return add_conditional_result(extend_flag, inputs);
        add_result(extend_flag, inputs);
    }

    void add_bit_effects() {
        const bool is_test = has_operation(OperationCode::btst);
        if (destination_.kind != OperandKind::registers) {
            const Inputs inputs = read_both_operands();
            add_result(zero_flag, inputs);
            if (!is_test) write_back(inputs);
            return;
        }
        const Register full = get_full_register(destination_);
        const Register bytes = has_immediate_source() ? full.get_part(source_.value % 32 / 8) : full;
        add_result(zero_flag, bytes | source_.registers);
        if (is_test) return;
        add_result(bytes, bytes,
                   has_operation(OperationCode::bchg) ? DependencyKind::bytewise : DependencyKind::masking);
        if (has_immediate_source()) return;
        add_result(bytes, source_.registers);
        // Changing a bit of the high word takes longer.
        add_control_inputs(source_.registers);
    }

    // Control flow.

    void add_jump_effects(ControlFlow flow) {
        set_control_flow(flow, get_condition_flags());
        const RegisterSet address_registers = source_.address.base | source_.address.index;
        add_control_inputs(address_registers);
        if (address_registers.empty())
            instruction_.target = is_in_memory(source_) ? source_.address.displacement : source_.value;
    }

    void add_dbcc_effects() {
        instruction_.target = destination_.value;
        // DBT neither counts nor branches.
        if (instruction_.condition != Condition::always) {
            add_result(source_.registers, source_.registers | get_condition_flags());
            add_control_inputs(source_.registers | get_condition_flags());
        }
        instruction_.flow = ControlFlow::jump;
        instruction_.is_conditional = true;
    }

    void add_return_effects() {
        set_control_flow(ControlFlow::return_);
        const u32 frame_size = has_operation(OperationCode::rts) ? 4 : 6;
        add_control_inputs(add_load(resolve_address({AddressingMode::postincrement, sp}, frame_size), frame_size));
        if (!has_operation(OperationCode::rts)) write_status(has_operation(OperationCode::rte) ? sr : ccr, loaded_data);
    }

    void add_chk_effects() {
        add_trap_condition(read_both_operands());
        add_test_flags(destination_.registers);
    }

    const InstructionFields& fields_;
    const u32 size_ = get_byte_count(fields_.size);
    /// With a single operand, both refer to it.
    const Operand& source_ = instruction_.operands[0];
    const Operand& destination_ = instruction_.operands[fields_.operands[1].mode == OperandMode::none ? 0 : 1];
    std::array<i32, 8> adjustments_{};  ///< by address register
    EffectiveAddress last_read_address_;
};

}  // namespace

void add_effects(const InstructionFields& fields, Instruction& instruction) {
    M68kEffectBuilder(fields, instruction).add_all_effects();
}

}  // namespace wick::assembler::isa::m68k
