#include "bench/session/stopwatch.hpp"

#include <algorithm>
#include <utility>

#include "bench/debug/instruction.hpp"

namespace wick::bench::session {
namespace {

/// The maximum size in bytes of the arguments that a routine removes from the stack, or of inline data after the call.
constexpr u32 max_argument_size = 256;
/// Bounds `calls_`, which would otherwise grow indefinitely if an interrupt handler never returns.
constexpr std::size_t max_active_calls = 8;

}  // namespace

u32 read_stacked_address(const DebugInterface& machine, Cpu cpu, u32 sp) {
    const u32 mask = debug::get_address_mask(cpu);
    const Cell slot{
        .address = {sp & mask}, .bits = 8 * debug::get_return_address_size(cpu), .is_big_endian = cpu == Cpu::m68000};
    return slot.read_value(machine) & mask;
}

bool is_pc_at_address(const DebugInterface& machine, const Address& address) {
    return (machine.get_pc() & debug::get_address_mask(Cpu::m68000)) == address.value &&
           (address.bank == no_bank ||
            machine.translate_address(address.value) == address.resolve_linear_address(machine)) &&
           address.is_resident(machine);
}

void Timing::add_sample(Cycles cycles, i64 frame, Cycles clock) {
    merge({.count = 1, .min = cycles, .max = cycles, .total = cycles, .worst_frame = frame, .worst_clock = clock});
}

void Timing::merge(const Timing& later) {
    if (later.count != 0) {
        if (count == 0 || later.min < min) min = later.min;
        if (count == 0 || later.max > max) {
            max = later.max;
            worst_frame = later.worst_frame;
            worst_clock = later.worst_clock;
        }
    }
    if (later.unfinished_cycles > unfinished_cycles) {
        unfinished_cycles = later.unfinished_cycles;
        unfinished_frame = later.unfinished_frame;
    }
    count += later.count;
    total += later.total;
    abandoned_count += later.abandoned_count;
    includes_firmware |= later.includes_firmware;
}

Stopwatch::Stopwatch(const Session& session, Breakpoints& breakpoints, const TimedSection& section)
    : machine_(session.get_machine()),
      symbols_(session.get_symbols()),
      breakpoints_(breakpoints),
      section_(section),
      address_mask_(debug::get_address_mask(session.get_cpu())),
      address_size_(debug::get_return_address_size(session.get_cpu())) {
    breakpoints_.acquire(section.start.value);
    if (section.end) breakpoints_.acquire(section.end->value);
}

void Stopwatch::handle_arrival() {
    if (section_.end) {
        if (!calls_.empty() && is_pc_at_address(machine_, *section_.end)) finish_call();
        if (calls_.empty() && is_pc_at_address(machine_, section_.start))
            calls_.push_back({get_timestamp(), machine_.get_clock(), machine_.get_frame()});
        return;
    }
    process_returns(machine_.get_pc() & address_mask_);
    if (is_pc_at_address(machine_, section_.start)) begin_call();
}

void Stopwatch::handle_interrupt() {
    if (!needs_interrupt_stops()) return;
    const InterruptEntry entry = machine_.get_last_interrupt();
    const ReturnPoint end{entry.pc & address_mask_, entry.sp};
    calls_.back().pause = Pause{{entry.clock, machine_.get_firmware_cycles()}, end};
    breakpoints_.acquire(end.pc);
}

Timing Stopwatch::take_timing() {
    if (!calls_.empty()) {
        const ActiveCall& call = calls_.front();
        timing_.unfinished_cycles = (call.pause ? call.pause->start : get_timestamp()).clock - call.start.clock;
        timing_.unfinished_frame = call.frame;
    }
    while (!calls_.empty()) discard_call();
    return std::exchange(timing_, {});
}

void Stopwatch::adopt_active_calls(const ActiveCalls& calls) {
    calls_ = calls;
    for (const ActiveCall& call : calls_) {
        for (std::size_t i = 0; i < call.return_point_count; ++i) breakpoints_.acquire(call.return_points[i].pc);
        if (call.pause) breakpoints_.acquire(call.pause->end.pc);
    }
}

u32 Stopwatch::read_stacked_address(u32 sp) const {
    return session::read_stacked_address(machine_, symbols_.get_cpu(), sp);
}

bool Stopwatch::is_at_return_point(const ReturnPoint& return_point, u32 pc) const {
    return pc == return_point.pc &&
           (!return_point.sp || ((machine_.get_sp() - *return_point.sp) & address_mask_) < max_argument_size);
}

/// Ends the pause or the call that this arrival completes. Calls that began after it count as abandoned.
void Stopwatch::process_returns(u32 pc) {
    for (std::size_t index = calls_.size(); index-- > 0;) {
        ActiveCall& call = calls_[index];
        const bool has_resumed = call.pause && is_at_return_point(call.pause->end, pc);
        const bool has_returned =
            std::any_of(call.return_points.begin(), call.return_points.begin() + call.return_point_count,
                        [&](const ReturnPoint& return_point) { return is_at_return_point(return_point, pc); });
        if (!has_resumed && !has_returned) continue;
        for (; calls_.size() > index + 1; discard_call()) ++timing_.abandoned_count;
        if (has_resumed) {
            call.start.clock += machine_.get_clock() - call.pause->start.clock;
            call.start.firmware_cycles += machine_.get_firmware_cycles() - call.pause->start.firmware_cycles;
            breakpoints_.release(call.pause->end.pc);
            call.pause.reset();
        }
        if (has_returned) finish_call();
    }
}

void Stopwatch::begin_call() {
    ActiveCall call{get_timestamp(), machine_.get_clock(), machine_.get_frame(), machine_.get_sp()};
    add_return_points(call);
    if (!calls_.empty() && (!calls_.back().pause || calls_.size() == max_active_calls)) {
        // A recursive call has a lower SP. A loop to the first instruction has the same SP and return address, except
        // that the routine may have advanced the return address over inline data.
        const ActiveCall& active_call = calls_.back();
        const u32 sp_increase = (call.sp - active_call.sp) & address_mask_;
        const u32 return_address_offset = call.return_points[0].pc - active_call.return_points[0].pc;
        const linker::object::LineSpan* after_call =
            symbols_.find_line_span(machine_.translate_address(active_call.return_points[0].pc));
        const bool is_same_caller =
            sp_increase == 0 && return_address_offset < (after_call && after_call->is_code ? 1 : max_argument_size);
        if (!active_call.pause && (sp_increase >= max_argument_size || is_same_caller)) return;
        ++timing_.abandoned_count;
        discard_call();
    }
    for (std::size_t i = 0; i < call.return_point_count; ++i) breakpoints_.acquire(call.return_points[i].pc);
    calls_.push_back(call);
}

void Stopwatch::add_return_points(ActiveCall& call) const {
    if (add_handler_return_point(call)) return;
    const u32 caller = read_stacked_address(call.sp);
    const u32 unwound_sp = call.sp + address_size_;
    call.add_return_point({caller, unwound_sp});
    // A routine may discard its return address, and return directly to the caller of its caller.
    call.add_return_point({read_stacked_address(unwound_sp), unwound_sp + address_size_});

    // A routine that reads inline data after the call returns to the first instruction after that data.
    const LinearAddress after_call = machine_.translate_address(caller);
    LinearAddress address = after_call;
    const linker::object::LineSpan* line = nullptr;
    while ((line = symbols_.find_line_span(address)) && !line->is_code) address = line->start + line->size;
    if (line && address != after_call)
        call.add_return_point({(caller + address - after_call) & address_mask_, unwound_sp});
}

/// Adds the return point of a 68000 interrupt or TRAP handler, and returns whether the call is one. The exception frame
/// has SR below the return address, and the return may switch stacks.
bool Stopwatch::add_handler_return_point(ActiveCall& call) const {
    if (symbols_.get_cpu() != Cpu::m68000) return false;
    const u32 resume_address = read_stacked_address(call.sp + 2);
    if (resume_address < 2 || resume_address % 2 != 0) return false;
    const InterruptEntry entry = machine_.get_last_interrupt();
    if (resume_address == (entry.pc & address_mask_)) {
        call.add_return_point({resume_address, entry.sp});
        return true;
    }
    if (resume_address >= machine_.get_ram_end()) return false;
    const assembler::isa::Instruction previous = debug::decode_instruction(machine_, Cpu::m68000, resume_address - 2);
    if (previous.operation != assembler::isa::m68k::OperationCode::trap) return false;
    constexpr u32 first_trap_vector = 0x80;
    if (read_stacked_address(first_trap_vector + 4 * previous.operands[0].value) != section_.start.value) return false;
    call.add_return_point({resume_address, std::nullopt});
    return true;
}

void Stopwatch::finish_call() {
    const ActiveCall& call = calls_.back();
    timing_.add_sample(machine_.get_clock() - call.start.clock, call.frame, call.start_clock);
    timing_.includes_firmware |= machine_.get_firmware_cycles() > call.start.firmware_cycles;
    discard_call();
}

void Stopwatch::discard_call() {
    const ActiveCall& call = calls_.back();
    for (std::size_t i = 0; i < call.return_point_count; ++i) breakpoints_.release_lazily(call.return_points[i].pc);
    if (call.pause) breakpoints_.release(call.pause->end.pc);
    calls_.pop_back();
}

}  // namespace wick::bench::session
