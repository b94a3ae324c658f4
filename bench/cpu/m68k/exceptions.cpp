#include "bench/cpu/m68k/exceptions.hpp"

#include "bench/cpu/m68k/exception_entry.hpp"

namespace wick::bench::cpu::m68k {

[[gnu::flatten]] void read_checked(State& state, Bus& bus, Transfer transfer, u32 address, u32 stacked_pc) {
    state.read_data = read_cycles(bus, transfer, address, stacked_pc);
}

void write_checked(State& /*state*/, Bus& bus, Transfer transfer, u32 address, u32 stacked_pc, u32 value) {
    write_cycles(bus, transfer, address, stacked_pc, value);
}

void take_exception(State& state, Bus& bus, Vector vector, u32 stacked_pc) {
    state.last_exception = {vector, state.instruction_address};
    ExceptionEntry entry(state, bus, stacked_pc);
    entry.finish_short_frame();
    entry.enter_handler(vector);
}

void take_fault(State& state, Bus& bus, const Fault& fault) {
    state.last_exception = {fault.vector, state.instruction_address, fault.address, fault.is_write, !state.supervisor};
    state.is_trace_pending = false;
    // The bits of the status word that the manual leaves undefined come from the opcode.
    const u32 status =
        (state.opcode & 0xFFE0) | (fault.is_write ? 0 : 0x10) | get_function_code(fault.space, state.supervisor);
    bus.run_idle_cycles(fault.vector == Vector::bus_error ? 12 : 8);
    try {
        ExceptionEntry entry(state, bus, fault.stacked_pc);
        entry.finish_short_frame();
        state.get_sp() -= 8;
        entry.write_frame_word(6, state.opcode);
        entry.write_frame_word(4, fault.address);
        entry.write_frame_word(0, status);
        entry.write_frame_word(2, fault.address >> 16);
        entry.enter_handler(fault.vector);
    } catch (const Fault&) {
        state.activity = Activity::halted;
    }
}

void take_trace(State& state, Bus& bus) try {
    state.is_trace_pending = false;
    state.instruction_address = state.get_pc();
    bus.run_idle_cycles(4);
    take_exception(state, bus, Vector::trace, state.get_resume_address());
} catch (const Fault& fault) {
    take_fault(state, bus, fault);
}

}  // namespace wick::bench::cpu::m68k
