// The template is summarised as the register units that it reads and changes. A backward liveness analysis of the work
// then finds the points at which none of the changed units holds a value that the work needs.
#include "assembler/engine/schedule_dependencies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "assembler/engine/diagnostic_ids.hpp"

namespace wick::assembler::engine {
namespace {

using isa::RegisterSet;

constexpr unsigned max_unit_count = std::max(isa::z80::Registers::unit_count, isa::m68k::Registers::unit_count);

/// Returns the units that are not tracked: the Z80's MEMPTR and undocumented flags, which padding also changes.
RegisterSet get_untracked_units(Cpu cpu) {
    using isa::z80::Registers;
    return cpu == Cpu::z80 ? Registers::memptr | Registers::x_flag | Registers::y_flag : RegisterSet();
}

/// Returns a name such as "d0" or "the zero flag".
std::string format_unit(Cpu cpu, unsigned unit) {
    const std::string name = isa::analysis::format_register_set(cpu, RegisterSet::from_unit(unit));
    return name.ends_with("flag") ? "the " + name : name.substr(0, name.find(" bit"));
}

/// Decodes `statement`. Throws ScheduleError unless it is straight-line code.
std::vector<isa::Instruction> decode_statement(Cpu cpu, const ScheduledStatement& statement) {
    std::vector<isa::Instruction> instructions;
    for (ByteView code = statement.code; !code.empty();) {
        const isa::Instruction instruction = isa::analysis::decode(cpu, code, 0);
        const std::string_view reason = !instruction.is_legal ? "is data, not an instruction"
                                        : instruction.repeats || instruction.waits_for_interrupt ? "has no fixed time"
                                        : instruction.flow != isa::ControlFlow::sequential ? "changes the control flow"
                                        : instruction.may_trap                             ? "may raise an exception"
                                                                                           : "";
        if (!reason.empty()) {
            throw ScheduleError{diag::unschedulable_instruction, statement.source,
                                fmt::format("the statement {}, so it cannot be scheduled", reason)};
        }
        // NOPs have no dependencies, and one statement can emit many of them.
        if (!instruction.reads.empty() || !instruction.writes.empty()) instructions.push_back(instruction);
        code = code.subspan(instruction.size);
    }
    return instructions;
}

bool is_register_exchange(const isa::Instruction& instruction) {
    using isa::z80::Mnemonic;
    return instruction.accesses.empty() &&
           instruction.operation.is_one_of(Mnemonic::ex, Mnemonic::exx, isa::m68k::OperationCode::exg);
}

/// Returns the units that `instruction` needs for its accesses, and for those of its results that are in `used`.
RegisterSet get_needed_units(const isa::Instruction& instruction, RegisterSet used) {
    RegisterSet needed = instruction.control_inputs.registers;
    for (const isa::DataAccess& access : instruction.accesses)
        needed |= access.address.get_registers() | access.stored_data.registers;
    for (const isa::Dependency& dependency : instruction.dependencies) {
        if (dependency.outputs.intersects(used)) needed |= dependency.inputs.registers;
    }
    return needed;
}

}  // namespace

ScheduleDependencies::ScheduleDependencies(const ScheduleInput& input)
    : input_(input),
      cpu_(input.initial_clock.cpu),
      template_readers_(max_unit_count),
      template_writers_(max_unit_count),
      conflicts_(input.work.size() + 1) {
    // Every Z80 instruction increments R.
    if (cpu_ == Cpu::z80) template_writes_ = isa::z80::Registers::r;
    for (const TemplateSlot& slot : input.slots) analyze_slot(slot);
    template_reads_ -= get_untracked_units(cpu_);
    template_writes_ -= get_untracked_units(cpu_);
    analyze_work();
    if (std::optional<ScheduleError> error = find_conflict(0, "; use another register, or set it within the work"))
        throw *std::move(error);
}

/// Follows values through exchanges, so that code between two EXX instructions affects only the alternate registers.
void ScheduleDependencies::analyze_slot(const TemplateSlot& slot) {
    // For each unit, the unit whose initial value it holds, or none if it holds a computed value.
    std::array<std::optional<unsigned>, max_unit_count> origins;
    for (unsigned unit = 0; unit < max_unit_count; ++unit) origins[unit] = unit;
    std::array<linker::object::SourceLine, max_unit_count> writers{};
    const auto record_read = [&](std::optional<unsigned> origin, linker::object::SourceLine source) {
        if (!origin) return;
        template_reads_ |= RegisterSet::from_unit(*origin);
        template_readers_[*origin] = source;
    };
    for (const ScheduledStatement& statement : slot.statements) {
        for (const isa::Instruction& instruction : decode_statement(cpu_, statement)) {
            for (const unsigned unit : instruction.writes) writers[unit] = statement.source;
            if (!is_register_exchange(instruction)) {
                const RegisterSet results = instruction.writes - get_untracked_units(cpu_);
                for (const unsigned unit : get_needed_units(instruction, results))
                    record_read(origins[unit], statement.source);
                for (const unsigned unit : instruction.writes) origins[unit].reset();
                continue;
            }
            const auto previous_origins = origins;
            for (const isa::Dependency& copy : instruction.dependencies) {
                RegisterSet::Iterator input = copy.inputs.registers.begin();
                for (const unsigned output : copy.outputs) {
                    origins[output] = previous_origins[*input];
                    ++input;
                }
            }
        }
    }
    for (unsigned unit = 0; unit < max_unit_count; ++unit) {
        if (origins[unit] == unit) continue;
        record_read(origins[unit], writers[unit]);
        template_writes_ |= RegisterSet::from_unit(unit);
        template_writers_[unit] = writers[unit];
    }
}

void ScheduleDependencies::analyze_work() {
    const RegisterSet flags = cpu_ == Cpu::z80 ? isa::z80::Registers::f : isa::m68k::Registers::ccr;
    const RegisterSet untracked = get_untracked_units(cpu_);
    RegisterSet live = flags - template_writes_ - untracked;
    RegisterSet written_later;
    std::array<linker::object::SourceLine, max_unit_count> readers{};
    for (std::size_t index = input_.work.size(); index-- != 0;) {
        const ScheduledStatement& statement = input_.work[index];
        for (const isa::Instruction& instruction : decode_statement(cpu_, statement) | std::views::reverse) {
            if (const RegisterSet overwritten = instruction.writes & template_reads_; !overwritten.empty()) {
                const unsigned unit = *overwritten.begin();
                throw ScheduleError{
                    diag::schedule_conflict, statement.source,
                    fmt::format("the work changes {}, which the template needs", format_unit(cpu_, unit)),
                    template_readers_[unit], "the template reads it here"};
            }
            // The last value of a register that the work itself never reads is meant for the code after the block.
            const RegisterSet final_results = (instruction.writes & template_writes_) - flags - written_later;
            if (!final_results.empty() && !final_results.intersects(live)) {
                const unsigned unit = *final_results.begin();
                throw ScheduleError{
                    diag::schedule_conflict, statement.source,
                    fmt::format("the work leaves a result in {}, which the template changes", format_unit(cpu_, unit)),
                    template_writers_[unit], "the template changes it here"};
            }
            written_later |= instruction.writes;
            // A flag result that nothing reads, such as the zero flag of most ADDX instructions, needs no input.
            const RegisterSet used = (live | (instruction.writes - flags)) - untracked;
            const RegisterSet needed = get_needed_units(instruction, used) - untracked;
            live = (live - instruction.get_definite_writes()) | needed;
            for (const unsigned unit : needed) readers[unit] = statement.source;
        }
        if (statement.reads_current_address) {
            throw ScheduleError{diag::unschedulable_instruction, statement.source,
                                "the statement uses its own address, but the scheduler may separate it from its "
                                "neighbours; use a label"};
        }
        if (const RegisterSet lost = live & template_writes_; !lost.empty())
            conflicts_[index] = Conflict{*lost.begin(), readers[*lost.begin()]};
    }
}

bool ScheduleDependencies::can_insert_before(std::size_t index) const {
    return !conflicts_[index] &&
           (index == 0 || index == input_.work.size() || !input_.work[index - 1].is_joined_to_next);
}

std::optional<ScheduleError> ScheduleDependencies::find_conflict(std::size_t index, std::string_view detail) const {
    return conflicts_[index].transform([&](const Conflict& conflict) {
        return ScheduleError{
            diag::schedule_conflict, conflict.reader,
            fmt::format("the work needs {}, which the template changes{}", format_unit(cpu_, conflict.unit), detail),
            template_writers_[conflict.unit], "the template changes it here"};
    });
}

}  // namespace wick::assembler::engine
