#include "bench/debug/video_fault_detector.hpp"

#include <algorithm>
#include <ranges>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {
namespace {

bool writes_interrupt_register(const assembler::isa::Instruction& instruction) {
    return instruction.writes.contains(assembler::isa::z80::Registers::i);
}

bool writes_port(const assembler::isa::Instruction& instruction) {
    return instruction.has_access(assembler::isa::AccessType::write, assembler::isa::AddressSpace::port);
}

/// Returns the PC of the last step of `batch` whose instruction satisfies `Predicate`.
template <auto Predicate>
std::optional<LinearAddress> find_last_z80_instruction(const StepBatch& batch, const Machine& machine) {
    for (const Step& step : batch.steps | std::views::reverse) {
        if (step.kind == StepKind::plain && classify_instruction<Predicate>(machine, Cpu::z80, step.pc)) return step.pc;
    }
    return std::nullopt;
}

}  // namespace

VideoFaultDetector::VideoFaultDetector(const Machine& machine) {
    const std::span<const RegisterInfo> registers = machine.get_registers();
    i_index_ = static_cast<std::size_t>(std::ranges::find(registers, "i", &RegisterInfo::name) - registers.begin());
}

void VideoFaultDetector::begin_run(const Machine& machine) {
    has_snow_ = false;
    reported_switch_clock_ = machine.get_unstabilised_switch_clock();
    frequency_writes_.clear();
}

std::optional<LinearAddress> VideoFaultDetector::detect_snow(const StepBatch& batch, const Machine& machine) {
    if (machine.get_model() != Model::spectrum48 && machine.get_model() != Model::spectrum128) return std::nullopt;
    // Bank 5 has the linear address $4000, and the other banks' numbers are in bits 16 to 18. Odd banks are contended.
    const LinearAddress address = machine.translate_address(u32{get_interrupt_register(machine)} << 8);
    const bool had_snow = std::exchange(has_snow_, address >> 14 == 1 || (address >> 16 & 1) != 0);
    if (!has_snow_ || had_snow) return std::nullopt;
    return find_last_z80_instruction<writes_interrupt_register>(batch, machine)
        .or_else([&] { return find_last_z80_instruction<writes_port>(batch, machine); })
        .value_or(batch.steps.front().pc);
}

std::optional<LinearAddress> VideoFaultDetector::detect_missing_stabiliser(const StepBatch& batch,
                                                                           const Machine& machine) {
    constexpr std::ptrdiff_t retained_write_count = 8;
    if (get_model_cpu(machine.get_model()) != Cpu::m68000) return std::nullopt;
    const std::optional<Cycles> switch_clock = machine.get_unstabilised_switch_clock();
    const bool is_new_switch = std::exchange(reported_switch_clock_, switch_clock) != switch_clock;

    // The clocks are computed backwards from the end of the batch, for the writes that are needed.
    const std::ptrdiff_t write_count =
        is_new_switch ? std::ssize(write_steps_) : std::min(std::ssize(write_steps_), retained_write_count);
    Cycles clock = machine.get_clock();
    std::size_t index = batch.steps.size();
    for (const std::size_t write_index : write_steps_ | std::views::reverse | std::views::take(write_count)) {
        while (index > write_index) clock -= batch.steps[--index].cycles;
        frequency_writes_.emplace_back(clock, batch.steps[index].pc);
    }
    std::reverse(frequency_writes_.end() - write_count, frequency_writes_.end());
    write_steps_.clear();

    std::optional<LinearAddress> pc;
    if (is_new_switch) {
        for (const auto& [write_clock, write_pc] : frequency_writes_) {
            if (write_clock < switch_clock) pc = write_pc;
        }
    }
    // A line may end in the batch after its switch.
    frequency_writes_.erase(frequency_writes_.begin(),
                            frequency_writes_.end() - std::min(retained_write_count, std::ssize(frequency_writes_)));
    return pc;
}

}  // namespace wick::bench::debug
