// The Motorola 68000, exact to the bus cycle.
//
// Emulated: every instruction, the prefetch queue, the order of bus cycles, data-dependent timing, the undefined flags,
// interrupts, tracing, and bus and address errors with their stack frames and double faults.
// Not emulated: the reset exception, and the bus arbitration pins; a Bus models other bus masters as wait states.
//
// Each instruction is written once, in terms of a Sequencer that is a template over its bus. `step_instruction` sends
// every cycle to a Bus. `run_instructions` (run.hpp) compiles the same instructions with a machine's inline RAM access.
#pragma once

#include "bench/cpu/m68k/state.hpp"

namespace wick::bench::cpu::m68k {

/// The purpose of a read.
enum class AddressSpace : u8 {
    data,
    program,  ///< an operand relative to the PC
    instruction,
    unused_data,  ///< read and discarded, as by CLR or after the last register of a MOVEM
    unused_program,
};

/// Returns whether a read is of an operand whose value the instruction uses.
constexpr bool is_used_data(AddressSpace space) {
    return space == AddressSpace::data || space == AddressSpace::program;
}

/// Returns the value of the function code pins FC0 to FC2.
constexpr u32 get_function_code(AddressSpace space, bool supervisor) {
    return (supervisor ? 4 : 0) | (space == AddressSpace::data || space == AddressSpace::unused_data ? 1 : 2);
}

/// The result of a read that causes a bus error. A std::optional would be returned through memory, at twice the cost.
constexpr u32 bus_error_result = ~u32{0};

/// Receives every bus cycle, and advances State::clock by the cycle's length and wait states.
class Bus {
public:
    /// Reads a byte, or a word at an even address. `address` has all 32 bits. Returns `bus_error_result` on a bus
    /// error.
    virtual u32 read(u32 address, Size size, AddressSpace space) = 0;
    /// Writes a byte or a word. Returns false on a bus error.
    virtual bool write(u32 address, Size size, u16 value) = 0;
    virtual void run_idle_cycles(Cycles cycles) = 0;
    /// Performs the interrupt acknowledge cycle for `level`, and returns the vector.
    virtual Vector acknowledge_interrupt(unsigned level) = 0;
    /// Asserts the reset line, as the RESET instruction does.
    virtual void reset_devices() = 0;

protected:
    Bus() = default;
    Bus(const Bus&) = default;
    Bus& operator=(const Bus&) = default;
    ~Bus() = default;
};

/// Executes one instruction, and takes any exception that it causes other than a trace.
void step_instruction(State& state, Bus& bus);

/// Takes the trace exception. Call it when State::is_trace_pending is set.
void take_trace(State& state, Bus& bus);

}  // namespace wick::bench::cpu::m68k
