#include "bench/testing/unset_read_tracker.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"

namespace wick::bench::testing {
namespace {

/// Returns the units that `instruction` computes with, as opposed to those that it only copies.
assembler::isa::RegisterSet get_operand_units(const assembler::isa::Instruction& instruction) {
    using Z80Registers = assembler::isa::z80::Registers;
    assembler::isa::RegisterSet units = instruction.control_inputs.registers;
    for (const assembler::isa::DataAccess& access : instruction.accesses) units |= access.address.get_registers();
    // MOVE also sets the flags, and many Z80 instructions change undocumented state.
    if (instruction.operation == assembler::isa::m68k::OperationCode::move) return units;
    const assembler::isa::RegisterSet incidental_outputs =
        instruction.cpu == Cpu::z80 ? Z80Registers::x_flag | Z80Registers::y_flag | Z80Registers::memptr
                                    : assembler::isa::RegisterSet();
    for (const assembler::isa::Dependency& dependency : instruction.dependencies) {
        if (dependency.kind != assembler::isa::DependencyKind::bytewise &&
            !incidental_outputs.contains(dependency.outputs)) {
            units |= dependency.inputs.registers;
        }
    }
    return units;
}

}  // namespace

void UnsetReadTracker::begin_run(const Machine& machine) {
    constexpr i64 max_tracked_step_count = 100'000;

    ++call_stamp_;
    rom_ = machine.get_rom_range();
    memory_reads_.clear();
    register_reads_.clear();
    const u32 sp = machine.get_sp();
    for (u32 i = 0; i < debug::get_return_address_size(cpu_); ++i)
        record_access(machine.translate_address((sp + i) & debug::get_address_mask(cpu_)), AccessKind::write, 0);

    tracked_steps_left_ = is_tracking_registers_ ? max_tracked_step_count : 0;
    if (!is_tracking_registers_) return;
    instructions_.clear();
    origins_ = {};
    for (const RegisterPart& part : state_.get_register_parts()) {
        if (part.unit) origins_[*part.unit] = &part;
    }
}

void UnsetReadTracker::process_batch(const debug::StepBatch& batch, const Machine& machine) {
    for (const MemoryAccess& access : batch.accesses) {
        for (LinearAddress address = access.address; address < access.address + access.size; ++address)
            record_access(address, access.kind, batch.steps[access.step_index].pc);
    }
    for (std::size_t i = 0; i < batch.steps.size() && tracked_steps_left_ > 0; ++i, --tracked_steps_left_) {
        const Step& step = batch.steps[i];
        if (!step.is_instruction()) continue;
        auto instruction = instructions_.find(step.pc);
        if (instruction == instructions_.end())
            instruction = instructions_.emplace(step.pc, debug::decode_instruction(machine, cpu_, step.pc)).first;
        track_registers(instruction->second, step.pc);
    }
}

void UnsetReadTracker::record_access(LinearAddress address, AccessKind kind, LinearAddress pc) {
    u32& stamp = access_stamps_[address];
    if (stamp >= call_stamp_) return;
    stamp = call_stamp_;
    if (kind == AccessKind::write || (rom_.contains(pc) && state_.is_firmware_variable(address))) return;
    if (const u8 unset_bits = state_.get_unset_bits(address); unset_bits != 0) {
        memory_reads_.push_back({{address, unset_bits}, pc});
    } else {
        stamp = set_stamp;
    }
}

void UnsetReadTracker::track_registers(const assembler::isa::Instruction& instruction, LinearAddress pc) {
    std::optional<assembler::isa::RegisterSet> operand_units;
    for (const unsigned unit : instruction.reads) {
        if (origins_[unit] == nullptr) continue;
        if (!operand_units) operand_units = get_operand_units(instruction);
        const bool is_operand = operand_units->contains(assembler::isa::RegisterSet::from_unit(unit));
        const bool is_exchange =
            instruction.operation.is_one_of(assembler::isa::z80::Mnemonic::ex, assembler::isa::z80::Mnemonic::exx,
                                            assembler::isa::m68k::OperationCode::exg);
        record_register_read(*origins_[unit], pc,
                             is_operand    ? UnsetUse::operand
                             : is_exchange ? UnsetUse::exchange
                                           : UnsetUse::copy);
    }
    if (!operand_units) {
        for (const unsigned unit : instruction.get_definite_writes()) origins_[unit] = nullptr;
        return;
    }

    const auto old_origins = origins_;
    for (const unsigned unit : instruction.get_definite_writes()) origins_[unit] = nullptr;
    for (const assembler::isa::Dependency& dependency : instruction.dependencies) {
        if (dependency.kind == assembler::isa::DependencyKind::computed) continue;
        auto output = dependency.outputs.begin();
        for (const unsigned input : dependency.inputs.registers) {
            if (output == dependency.outputs.end()) break;
            if (old_origins[input]) origins_[*output] = old_origins[input];
            ++output;
        }
    }
}

void UnsetReadTracker::record_register_read(const RegisterPart& part, LinearAddress pc, UnsetUse use) {
    const UnsetRead read{{static_cast<u32>(*part.whole_register.register_index), part.mask, true}, pc, use};
    const auto earlier = std::ranges::find_if(
        register_reads_, [&](const UnsetRead& other) { return other.location.overlaps(read.location); });
    if (earlier == register_reads_.end()) {
        register_reads_.push_back(read);
    } else if (use > earlier->use) {
        *earlier = read;
    }
}

}  // namespace wick::bench::testing
