// Bus cycles that can fault, and those of exception processing. A program may access hardware or take an interrupt on
// every scan line, so these are templates that a machine can instantiate with its own bus inlined.
#pragma once

#include <concepts>

#include "bench/cpu/m68k/exceptions.hpp"

namespace wick::bench::cpu::m68k {

[[noreturn, gnu::noinline]] inline void abort_odd_access(Bus& bus, u32 address, AddressSpace space, bool is_write,
                                                         u32 stacked_pc) {
    bus.run_idle_cycles(4);
    throw Fault{Vector::address_error, address, space, is_write, stacked_pc};
}

inline u32 read_cycle(std::derived_from<Bus> auto& bus, Size size, AddressSpace space, u32 address, u32 stacked_pc) {
    if (size == Size::word && address % 2 != 0) abort_odd_access(bus, address, space, false, stacked_pc);
    const u32 value = bus.read(address, size, space);
    if (value == bus_error_result) throw Fault{Vector::bus_error, address, space, false, stacked_pc};
    return value;
}

u32 read_cycles(std::derived_from<Bus> auto& bus, Transfer transfer, u32 address, u32 stacked_pc) {
    if (transfer.size != Size::longword) return read_cycle(bus, transfer.size, transfer.space, address, stacked_pc);
    const auto read_word = [&](u32 offset) {
        return read_cycle(bus, Size::word, transfer.space, address + offset, stacked_pc);
    };
    if (transfer.order == WordOrder::low_word_first) {
        const u32 low = read_word(2);
        return read_word(0) << 16 | low;
    }
    const u32 high = read_word(0);
    return high << 16 | read_word(2);
}

inline void write_cycle(std::derived_from<Bus> auto& bus, Size size, u32 address, u32 stacked_pc, u32 value) {
    if (size == Size::word && address % 2 != 0) abort_odd_access(bus, address, AddressSpace::data, true, stacked_pc);
    if (!bus.write(address, size, static_cast<u16>(value & get_mask(size)))) {
        throw Fault{Vector::bus_error, address, AddressSpace::data, true, stacked_pc};
    }
}

void write_cycles(std::derived_from<Bus> auto& bus, Transfer transfer, u32 address, u32 stacked_pc, u32 value) {
    if (transfer.size != Size::longword) return write_cycle(bus, transfer.size, address, stacked_pc, value);
    if (transfer.order == WordOrder::low_word_first) write_cycle(bus, Size::word, address + 2, stacked_pc, value);
    write_cycle(bus, Size::word, address, stacked_pc, value >> 16);
    if (transfer.order == WordOrder::high_word_first) write_cycle(bus, Size::word, address + 2, stacked_pc, value);
}

/// Performs the steps that all exceptions share. The 68000 writes the frame out of order, the low word of the PC first.
template <std::derived_from<Bus> AnyBus>
class ExceptionEntry {
public:
    ExceptionEntry(State& state, AnyBus& bus, u32 stacked_pc)
        : state_(state), bus_(bus), pc_(stacked_pc), sr_(state.get_sr()) {
        state.set_supervisor(true);
        state.tracing = false;
        state.activity = Activity::running;
        state.flow = Flow::trap;
        state.get_sp() -= 6;
        write_frame_word(4, pc_);
    }

    void write_frame_word(u32 offset, u32 value) {
        write_cycle(bus_, Size::word, state_.get_sp() + offset, pc_, value);
    }

    void finish_short_frame() {
        write_frame_word(0, sr_);
        write_frame_word(2, pc_ >> 16);
    }

    void enter_handler(Vector vector) {
        const u32 vector_address = 4 * static_cast<u32>(vector);
        const u32 handler = read_cycles(bus_, {Size::longword}, vector_address, pc_);
        state_.ir = read_cycle(bus_, Size::word, AddressSpace::instruction, handler, vector_address);
        bus_.run_idle_cycles(2);
        state_.irc = read_cycle(bus_, Size::word, AddressSpace::instruction, handler + 2, vector_address);
        state_.irc_address = handler + 2;
    }

private:
    State& state_;
    AnyBus& bus_;
    u32 pc_;
    u32 sr_;
};

void take_interrupt(State& state, std::derived_from<Bus> auto& bus, unsigned level) try {
    state.instruction_address = state.get_pc();
    state.start_clock = state.clock;
    bus.run_idle_cycles(6);
    ExceptionEntry entry(state, bus, state.get_resume_address());
    state.interrupt_mask = static_cast<u8>(level);
    const Vector vector = bus.acknowledge_interrupt(level);
    bus.run_idle_cycles(4);
    entry.finish_short_frame();
    entry.enter_handler(vector);
} catch (const Fault& fault) {
    take_fault(state, bus, fault);
}

}  // namespace wick::bench::cpu::m68k
