#include "bench/debug/trace.hpp"

#include <algorithm>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {
namespace {

/// Returns false for the halves of register pairs, for aliases, and for registers that most instructions change.
bool is_traced_register(const RegisterInfo& description) {
    constexpr std::array<std::string_view, 7> omitted_names{"pc", "ir", "wz", "memptr", "a7", "usp", "ssp"};
    return (description.bit_count >= 16 || description.name == "i") &&
           !std::ranges::contains(omitted_names, description.name);
}

}  // namespace

std::string format_beam_position(i64 frame, BeamPosition beam) {
    return fmt::format("{:>5}:{:03}:{:03}", frame, beam.line, beam.cycle);
}

void Tracer::begin_run(const Machine& machine) {
    registers_.clear();
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i) {
        if (is_traced_register(machine.get_registers()[i])) registers_.push_back({i, machine.get_register(i)});
    }
    next_text_.clear();
    sink_(fmt::format("{:>13} {:>8}  {:<7} {:<28} {:<26} source\n", "frame:line:at", "cycles", "address", "instruction",
                      "changes"));
}

std::string Tracer::format_register_changes(const Machine& machine) {
    std::vector<std::string> changes;
    for (TracedRegister& traced : registers_) {
        const u32 value = machine.get_register(traced.index);
        if (value == traced.value) continue;
        traced.value = value;
        const RegisterInfo& description = machine.get_registers()[traced.index];
        changes.push_back(fmt::format("{}={:0{}X}", description.name, value, description.bit_count / 4));
    }
    return join(changes, " ");
}

void Tracer::process_batch(const StepBatch& batch, const Machine& machine) {
    BeamPosition beam = batch.beam;
    for (const Step& step : batch.steps) {
        std::string text = step.kind == StepKind::interrupt ? "(interrupt)" : "(waiting)";
        if (step.is_instruction()) {
            text = step.pc == next_pc_ && !next_text_.empty()
                       ? next_text_
                       : disassemble_instruction(machine, map_->get_cpu(), step.pc);
        }
        const std::string cycles = step.wait_cycles == 0
                                       ? fmt::format("{}", step.cycles)
                                       : fmt::format("{}+{}", step.cycles - step.wait_cycles, step.wait_cycles);
        const std::string address = fmt::format("{:0{}X}", step.pc, map_->get_cpu() == Cpu::z80 ? 4 : 6);
        sink_(fmt::format("{} {:>8}  {:<7} {:<28} {:<26} {}\n", format_beam_position(batch.frame, beam), cycles,
                          address, text, format_register_changes(machine), map_->format_location(step.pc)));
        beam = beam.advance(step.cycles);
    }
    next_pc_ = batch.next_pc;
    next_text_ = disassemble_instruction(machine, map_->get_cpu(), next_pc_);
}

void WatchpointLogger::process_batch(const StepBatch& batch, const Machine& machine) {
    // Positions are counted from the latest device event, because a mode switch can change the length of a line.
    DeviceEvent latest_event{.clock = batch.clock, .beam = batch.beam};
    auto next_event = batch.device_events.begin();
    Cycles clock = batch.clock;
    const LinearAddress ram_end = machine.get_ram_end();
    batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
        if (accesses.empty()) {
            clock += batch.steps[index].cycles;
            return;
        }
        const BeamPosition step_beam = latest_event.beam.advance(clock - latest_event.clock);
        for (const MemoryAccess& access : accesses) {
            BeamPosition beam = step_beam;
            if (access.address >= ram_end && !machine.get_rom_range().contains(access.address)) {
                const auto event = std::find_if(next_event, batch.device_events.end(), [&](const DeviceEvent& other) {
                    return other.address == access.address && other.kind == access.kind;
                });
                if (event != batch.device_events.end()) {
                    latest_event = *event;
                    next_event = event + 1;
                    beam = event->beam;
                }
            }
            const auto is_hit = [&](const Watchpoint& watchpoint) {
                return watchpoint.kind == access.kind && (watchpoint.range.contains(access.address) ||
                                                          watchpoint.range.contains(access.address + access.size - 1));
            };
            if (std::ranges::none_of(watchpoints_, is_hit)) continue;
            const bool is_write = access.kind == AccessKind::write;
            sink_(fmt::format("{}  {} {} ${:0{}X} {} {}\n", format_beam_position(batch.frame, beam),
                              map_->format_location(batch.steps[index].pc), is_write ? "writes" : "reads", access.value,
                              2 * access.size, is_write ? "to" : "from",
                              map_->format_address_with_symbol(access.address)));
        }
        clock += batch.steps[index].cycles;
    });
}

}  // namespace wick::bench::debug
