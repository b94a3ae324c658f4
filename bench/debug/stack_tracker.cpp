#include "bench/debug/stack_tracker.hpp"

#include <algorithm>
#include <cstdlib>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {
namespace {

constexpr i32 max_exception_frame_size = 14;

/// How an instruction that changed SP did so.
enum class StackChange : u8 {
    load,
    adjustment,         ///< relative to SP or to a frame pointer
    register_transfer,  ///< MOVEM, which may also load SP
    copy_of_hl,         ///< LD SP,HL, which is also how Z80 code allocates local variables
};

StackChange classify_stack_change(const assembler::isa::Instruction& instruction) {
    const assembler::isa::Operation operation = instruction.operation;
    const auto& [first, second, third] = instruction.operands;
    if (operation == assembler::isa::z80::Mnemonic::ld && second.registers == assembler::isa::z80::Registers::hl)
        return StackChange::copy_of_hl;
    if (operation == assembler::isa::m68k::OperationCode::movem) return StackChange::register_transfer;
    if (operation.is_one_of(assembler::isa::m68k::OperationCode::link, assembler::isa::m68k::OperationCode::unlk))
        return StackChange::adjustment;
    const bool is_offset_from_sp = operation == assembler::isa::m68k::OperationCode::lea &&
                                   first.address.base == assembler::isa::m68k::Registers::sp &&
                                   first.address.mode == assembler::isa::AddressingMode::displacement;
    const bool is_addition = is_offset_from_sp || operation.is_one_of(assembler::isa::m68k::OperationCode::adda,
                                                                      assembler::isa::m68k::OperationCode::suba);
    return is_addition && second.registers == assembler::isa::m68k::Registers::sp ? StackChange::adjustment
                                                                                  : StackChange::load;
}

}  // namespace

void StackTracker::begin_run(const Machine& machine) {
    cpu_ = get_model_cpu(machine.get_model());
    current_ = {.base = machine.get_sp(), .is_confirmed = true};
    inactive_stacks_.clear();
    interrupted_sp_.reset();
    max_depth_ = {};
    ++load_count_;
}

void StackTracker::process_batch(const StepBatch& batch, const Machine& machine) {
    for (std::size_t i = 0; i < batch.steps.size(); ++i) track_step(batch.steps[i], batch.get_sp_before(i), machine);
}

bool StackTracker::is_in_stack_range(u32 sp, i32 size, LinearAddress linear_address) const {
    return static_cast<i32>((linear_address - sp) & get_address_mask(cpu_)) < size;
}

bool StackTracker::is_sp_load(const Step& step, i32 growth, const Machine& machine) const {
    const i32 size = std::abs(growth);
    if (size <= get_max_push_size()) return false;
    if (cpu_ == Cpu::m68000 && step.kind != StepKind::plain) return size > max_exception_frame_size;
    constexpr i32 max_locals_size = 256, max_movem_size = 64;
    switch (classify_instruction<classify_stack_change>(machine, cpu_, step.pc)) {
    case StackChange::adjustment: return false;
    case StackChange::register_transfer: return size > max_movem_size;
    case StackChange::copy_of_hl: return size > max_locals_size || !current_.is_confirmed;
    default: return true;
    }
}

void StackTracker::switch_stack(u32 sp) {
    constexpr std::size_t max_stack_count = 16;

    ++load_count_;
    if (current_.is_confirmed) inactive_stacks_.push_back(current_);
    if (inactive_stacks_.size() > max_stack_count) inactive_stacks_.erase(inactive_stacks_.begin());
    // TOS's Super returns through an exception frame that it builds under the user's stack.
    const u32 margin = cpu_ == Cpu::z80 ? 0 : max_exception_frame_size;
    const auto existing_stack = std::ranges::find_if(inactive_stacks_, [&](const Stack& stack) {
        return static_cast<u32>(get_signed_distance(stack.base, sp)) <= stack.depth.bytes + margin;
    });
    if (existing_stack == inactive_stacks_.end()) {
        current_ = {.base = sp};
    } else {
        current_ = *existing_stack;
        inactive_stacks_.erase(existing_stack);
    }
}

void StackTracker::confirm_stack() {
    current_.is_confirmed = true;
    if (current_.depth.bytes > max_depth_.bytes) max_depth_ = current_.depth;
}

void StackTracker::handle_sp_change(const Step& step, u32 sp_before, const Machine& machine) {
    const i32 growth = get_signed_distance(sp_before, step.sp);
    const bool is_exception = step.kind == StepKind::interrupt || step.kind == StepKind::trap;
    if (is_sp_load(step, growth, machine)) {
        if (step.kind == StepKind::trap) confirm_stack();
        // An exception in user mode moves to the supervisor's stack and pushes PC and SR on it.
        switch_stack(is_exception ? step.sp + 6 : step.sp);
        current_.is_confirmed |= is_exception;
    } else if (!current_.is_confirmed && !interrupted_sp_) {
        if (step.kind == StepKind::interrupt) {
            interrupted_sp_ = sp_before;
        } else {
            const bool pops_own_push = growth < 0 && get_depth(step.sp) >= 0;
            current_.is_confirmed = step.kind == StepKind::call || is_exception || pops_own_push;
        }
    }
    if (interrupted_sp_ == step.sp || current_.is_confirmed) interrupted_sp_.reset();

    if (may_base_rise_ && current_.is_confirmed && get_depth(step.sp) < 0) current_.base = step.sp;
    const i32 depth = get_depth(step.sp);
    if (depth > static_cast<i32>(current_.depth.bytes)) current_.depth = {static_cast<u32>(depth), step.pc};
    if (current_.is_confirmed) confirm_stack();
}

}  // namespace wick::bench::debug
