#include "bench/debug/firmware_register_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "assembler/isa/m68k/registers.hpp"
#include "assembler/isa/z80/registers.hpp"
#include "bench/debug/instruction.hpp"
#include "bench/firmware/spectrum/changed_registers.hpp"

namespace wick::bench::debug {
namespace {

namespace isa = assembler::isa;
using Z80Registers = isa::z80::Registers;
using M68kRegisters = isa::m68k::Registers;

/// Limits the frames and the saved registers, which accumulate if a program never returns or never restores them.
constexpr std::size_t max_tracked_count = 32;

template <typename Element>
void append_bounded(std::vector<Element>& elements, Element element) {
    if (elements.size() == max_tracked_count) elements.erase(elements.begin());
    elements.push_back(std::move(element));
}

/// Returns the smallest range that contains the accesses of `kind`.
MemoryRange get_accessed_range(std::span<const MemoryAccess> accesses, AccessKind kind) {
    LinearAddress start = ~LinearAddress{0};
    LinearAddress end = 0;
    for (const MemoryAccess& access : accesses) {
        if (access.kind != kind) continue;
        start = std::min(start, access.address);
        end = std::max(end, access.address + access.size);
    }
    return end == 0 ? MemoryRange{} : MemoryRange{start, end - start};
}

/// Returns whether `instruction` stores registers in order to restore them later: it is a push or a MOVEM.
bool is_register_save(const isa::Instruction& instruction) {
    if (instruction.operation.is_one_of(isa::z80::Mnemonic::push, isa::m68k::OperationCode::movem)) return true;
    if (instruction.operation != isa::m68k::OperationCode::move || !instruction.may_store()) return false;
    const isa::EffectiveAddress& address = instruction.accesses.back().address;
    return address.base == M68kRegisters::sp && address.mode == isa::AddressingMode::predecrement;
}

}  // namespace

void FirmwareRegisterTracker::StaleUnits::add_units(RegisterSet added, const Origin& origin) {
    units |= added;
    if (!added.empty()) origins.resize(M68kRegisters::unit_count);
    for (const unsigned unit : added) origins[unit] = origin;
}

FirmwareRegisterTracker::FirmwareRegisterTracker(const Machine& machine)
    : cpu_(get_model_cpu(machine.get_model())), rom_(machine.get_rom_range()) {}

void FirmwareRegisterTracker::begin_run() {
    stale_.units = {};
    frames_.clear();
    saved_.clear();
}

std::string FirmwareRegisterTracker::get_register_name(unsigned unit) const {
    if (cpu_ == Cpu::m68000) return fmt::format("{}{}", unit < 32 ? 'd' : 'a', unit / 4 % 8);
    const std::string_view name = isa::z80::get_unit_name(unit);
    return fmt::format("{}{}", name.contains("flag") ? "the " : "", name);
}

const isa::Instruction& FirmwareRegisterTracker::get_instruction(const Machine& machine, LinearAddress pc) {
    const auto [entry, is_new] = instructions_.try_emplace(pc);
    isa::Instruction& instruction = entry->second;
    // The first two bytes determine the registers, except in rare cases that programs do not modify.
    if (is_new || instruction.bytes[0] != machine.peek_byte(pc) ||
        (instruction.size > 1 && instruction.bytes[1] != machine.peek_byte(pc + 1))) {
        instruction = decode_instruction(machine, cpu_, pc);
    }
    return instruction;
}

u64 FirmwareRegisterTracker::to_mask(RegisterSet units) const {
    // The units that can be stale have a bit each, or share one with units that are usually written together.
    constexpr unsigned other_bit = mask_bits - 1;
    const auto get_z80_bit = [](unsigned unit) {
        if (unit == Z80Registers::r.first_unit || unit >= Z80Registers::memptr.first_unit) return other_bit;
        return unit >= Z80Registers::i.first_unit ? other_bit - 1
                                                  : std::min<unsigned>(unit, Z80Registers::sp.first_unit);
    };
    const auto get_m68k_bit = [](unsigned unit) {
        if (unit < 32) return unit / 4 * 3 + std::min(unit % 4, 2U);
        if (unit < 64) return 24 + unit / 4 % 8;
        const unsigned flag = unit - M68kRegisters::ccr.first_unit;
        return flag < M68kRegisters::ccr.unit_count ? 31 + std::max(flag, 1U) : other_bit;
    };
    u64 mask = 0;
    for (const unsigned unit : units) mask |= u64{1} << (cpu_ == Cpu::z80 ? get_z80_bit(unit) : get_m68k_bit(unit));
    return mask;
}

u64 FirmwareRegisterTracker::compute_usage_mask(const Machine& machine, LinearAddress pc) {
    const isa::Instruction& instruction = get_instruction(machine, pc);
    return to_mask(instruction.reads | instruction.writes);
}

bool FirmwareRegisterTracker::is_saved_register_address(LinearAddress address) const {
    return std::ranges::any_of(saved_, [&](const SavedRegisters& saved) { return saved.range.contains(address); });
}

/// Returns the units that are undefined after the instruction at `pc` has entered the ROM at `entry`.
isa::RegisterSet FirmwareRegisterTracker::get_undefined_units(const Machine& machine, LinearAddress pc,
                                                              LinearAddress entry) {
    if (cpu_ == Cpu::z80) {
        // SCF and CCF read the undocumented flags, which programs do not test.
        return firmware::spectrum::get_changed_registers(static_cast<u16>(entry)) - Z80Registers::x_flag -
               Z80Registers::y_flag - Z80Registers::memptr - Z80Registers::r;
    }
    const isa::Instruction& instruction = get_instruction(machine, pc);
    const bool is_line_a = isa::m68k::is_line_a_call(instruction);
    if (!is_line_a && instruction.operation != isa::m68k::OperationCode::trap) return {};
    const RegisterSet data_registers = RegisterSet(M68kRegisters::get_register(1)) | M68kRegisters::get_register(2);
    // The first Line-A call returns its results in A0 to A2.
    if (is_line_a && instruction.bytes[1] == 0) return data_registers;
    return data_registers | M68kRegisters::get_register(8, 12);
}

/// Adds to `next` the outputs of `instruction` that take over a stale value. Returns the stale units that it uses.
isa::RegisterSet FirmwareRegisterTracker::propagate_units(const isa::Instruction& instruction, LinearAddress pc,
                                                          StaleUnits& next) const {
    const RegisterSet flags = cpu_ == Cpu::z80 ? Z80Registers::f : M68kRegisters::ccr;
    RegisterSet used;
    for (const isa::Dependency& dependency : instruction.dependencies) {
        const RegisterSet inputs = dependency.inputs.registers & stale_.units;
        if (inputs.empty()) continue;
        const bool is_in_place = instruction.writes.contains(inputs);
        if (flags.contains(dependency.outputs)) {
            // `or a` clears the carry whatever A holds, so only a test of the other flags is a use.
            Origin origin = stale_.origins[*inputs.begin()];
            origin.first_use = origin.first_use.value_or(pc);
            next.add_units(dependency.outputs, origin);
        } else if (dependency.kind != isa::DependencyKind::computed && is_in_place) {
            RegisterSet::Iterator output = dependency.outputs.begin();
            for (const unsigned input : dependency.inputs.registers) {
                if (inputs.contains(RegisterSet::from_unit(input)))
                    next.add_units(RegisterSet::from_unit(*output), stale_.origins[input]);
                ++output;
            }
        } else if (cpu_ == Cpu::z80 || !is_in_place || *inputs.begin() % 4 == 0) {
            // The exception is a 68000 register whose low byte is valid, which a shift makes wholly valid.
            used |= inputs;
        }
    }
    return used;
}

void FirmwareRegisterTracker::restore_saved_units(const isa::Instruction& instruction,
                                                  std::span<const MemoryAccess> accesses) {
    const LinearAddress start = get_accessed_range(accesses, AccessKind::read).start;
    const auto saved = std::ranges::find(saved_, start, [](const SavedRegisters& entry) { return entry.range.start; });
    if (saved == saved_.end() || !instruction.may_load()) return;
    const RegisterSet loaded = instruction.get_dependent_writes({{}, true});
    if (loaded.contains(saved->registers)) {
        for (const unsigned unit : saved->stale.units)
            stale_.add_units(RegisterSet::from_unit(unit), saved->stale.origins[unit]);
    } else if (saved->stale.units == saved->registers) {
        stale_.add_units(loaded, saved->stale.origins[*saved->registers.begin()]);
    }
    saved_.erase(saved);
}

std::optional<FirmwareRegisterTracker::Origin> FirmwareRegisterTracker::track_instruction(
    const isa::Instruction& instruction, LinearAddress pc, std::span<const MemoryAccess> accesses) {
    std::optional<Origin> use;
    if (!instruction.reads.intersects(stale_.units)) {
        stale_.units -= instruction.writes;
    } else {
        StaleUnits next = stale_;
        next.units -= instruction.writes;
        RegisterSet used = propagate_units(instruction, pc, next) | instruction.control_inputs.registers;
        for (const isa::DataAccess& access : instruction.accesses) {
            used |= access.address.get_registers();
            const RegisterSet stored = access.stored_data.registers;
            if (!is_register_save(instruction)) {
                used |= stored;
            } else if (stored.intersects(stale_.units)) {
                append_bounded(saved_, {get_accessed_range(accesses, AccessKind::write),
                                        stored,
                                        {stored & stale_.units, stale_.origins},
                                        pc,
                                        instruction.operation == isa::m68k::OperationCode::move});
            }
        }
        if (used &= stale_.units; !used.empty()) {
            use = stale_.origins[*used.begin()];
            use->first_use = use->first_use.value_or(pc);
        }
        stale_ = std::move(next);
    }
    if (!saved_.empty()) restore_saved_units(instruction, accesses);
    return use;
}

/// Returns the origin of a stale value that was pushed as an argument, and that the firmware reads in `accesses`.
std::optional<FirmwareRegisterTracker::Origin> FirmwareRegisterTracker::find_stale_argument(
    std::span<const MemoryAccess> accesses) const {
    for (const SavedRegisters& saved : saved_) {
        // A byte argument is passed in a word whose high byte is ignored.
        const unsigned low_unit = *saved.registers.begin();
        if (!saved.may_be_argument || !saved.stale.units.contains(RegisterSet::from_unit(low_unit))) continue;
        for (const MemoryAccess& access : accesses) {
            if (access.kind != AccessKind::read || !saved.range.overlaps({access.address, access.size})) continue;
            Origin origin = saved.stale.origins[low_unit];
            origin.first_use = saved.pc;
            return origin;
        }
    }
    return std::nullopt;
}

void FirmwareRegisterTracker::track_control_flow(const StepBatch& batch, std::size_t index, const Machine& machine) {
    const Step& step = batch.steps[index];
    const LinearAddress next_pc = batch.get_pc_after(index);
    if (step.kind == StepKind::subroutine_return) {
        auto frame = std::ranges::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& entry) {
            return entry.is_interrupt && entry.sp == step.sp;
        });
        // A system call may return on another stack, so it ends at any return from the ROM to the program.
        if (frame == frames_.rend() && rom_.contains(step.pc) && !rom_.contains(next_pc)) frame = frames_.rbegin();
        if (frame == frames_.rend() || (frame->is_interrupt && frame->sp != step.sp)) return;
        stale_ = std::move(frame->stale);
        frames_.erase(std::prev(frame.base()), frames_.end());
    } else if (step.kind == StepKind::interrupt) {
        const u32 sp = batch.get_sp_before(index);
        std::erase_if(frames_, [&](const Frame& entry) { return entry.is_interrupt && entry.sp == sp; });
        append_bounded(frames_, {std::exchange(stale_, {}), true, sp});
    } else if (!rom_.contains(step.pc) && rom_.contains(next_pc)) {
        // Any other unit may be a result, so it is valid after the call.
        Frame frame{{}, false, step.sp};
        for (const unsigned unit : get_undefined_units(machine, step.pc, next_pc))
            frame.stale.add_units(RegisterSet::from_unit(unit), {step.pc, static_cast<u8>(unit)});
        stale_.units = {};
        append_bounded(frames_, std::move(frame));
    }
}

std::optional<FirmwareRegisterTracker::Origin> FirmwareRegisterTracker::track_step(
    const StepBatch& batch, std::size_t index, std::span<const MemoryAccess> accesses, const Machine& machine) {
    const Step& step = batch.steps[index];
    for (const MemoryAccess& access : accesses) {
        if (saved_.empty()) break;
        if (access.kind == AccessKind::write)
            std::erase_if(saved_, [&](const SavedRegisters& saved) {
                return saved.range.overlaps({access.address, access.size});
            });
    }
    std::optional<Origin> use;
    if (rom_.contains(step.pc)) {
        use = find_stale_argument(accesses);
    } else if (step.is_instruction() && (!stale_.units.empty() || !saved_.empty())) {
        use = track_instruction(get_instruction(machine, step.pc), step.pc, accesses);
    }
    track_control_flow(batch, index, machine);
    return use;
}

}  // namespace wick::bench::debug
