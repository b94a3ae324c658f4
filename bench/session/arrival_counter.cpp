#include "bench/session/arrival_counter.hpp"

#include <utility>

#include "bench/debug/instruction.hpp"
#include "bench/session/stopwatch.hpp"

namespace wick::bench::session {

ArrivalCounter::ArrivalCounter(const Session& session, Breakpoints& breakpoints, const ArrivalProbe& probe)
    : machine_(session.get_machine()), cpu_(session.get_cpu()), breakpoints_(breakpoints), probe_(probe) {
    breakpoints_.acquire(probe.address.value);
}

void ArrivalCounter::handle_arrival() {
    if (active_call_ && is_pc_at_address(machine_, {active_call_->pc})) clear_active_call();
    if (!is_pc_at_address(machine_, probe_.address)) return;
    if (track_call()) ++statistics_.call_count;
    const FramePosition position{machine_.get_frame(), machine_.get_frame_cycle(), machine_.get_beam_position()};
    const bool is_first = statistics_.arrival_count++ == 0;
    if (is_first || position.cycle < statistics_.earliest.cycle) statistics_.earliest = position;
    if (is_first || position.cycle > statistics_.latest.cycle) statistics_.latest = position;
    if (probe_.on_arrival) probe_.on_arrival(machine_);
}

void ArrivalCounter::handle_counted_arrival() {
    if (is_pc_at_address(machine_, probe_.address)) track_call();
}

ArrivalStatistics ArrivalCounter::take_statistics() {
    clear_active_call();
    return std::exchange(statistics_, {});
}

bool ArrivalCounter::track_call() {
    const u32 sp = machine_.get_sp();
    const u32 return_address = read_stacked_address(machine_, cpu_, sp);
    if (active_call_ && active_call_->sp == sp && active_call_->return_address == return_address) return false;
    if (const std::optional<u32> pc = find_call_instruction(return_address)) {
        clear_active_call();
        active_call_ = {*pc, return_address, sp};
        breakpoints_.acquire(*pc);
    }
    return true;
}

/// Returns the address of the instruction before `return_address`, if it can be a call of the probed address.
std::optional<u32> ArrivalCounter::find_call_instruction(u32 return_address) const {
    const u32 alignment = cpu_ == Cpu::z80 ? 1 : 2;
    if (return_address % alignment != 0 || machine_.translate_address(return_address) >= machine_.get_ram_end())
        return std::nullopt;
    for (u32 size = alignment; size <= 3 * alignment && size <= return_address; size += alignment) {
        const assembler::isa::Instruction instruction =
            debug::decode_instruction(machine_, cpu_, machine_.translate_address(return_address - size));
        if (instruction.is_call() && instruction.size == size &&
            instruction.target.value_or(probe_.address.value) == probe_.address.value)
            return return_address - size;
    }
    return std::nullopt;
}

void ArrivalCounter::clear_active_call() {
    if (active_call_) breakpoints_.release(active_call_->pc);
    active_call_.reset();
}

}  // namespace wick::bench::session
