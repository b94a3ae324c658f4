// The 68000's registers, prefetch queue and cycle counter.
#pragma once

#include <array>
#include <utility>

#include "support/target.hpp"

namespace wick::bench::cpu::m68k {

enum class Size : u8 { byte = 1, word = 2, longword = 4 };

constexpr u32 get_byte_count(Size size) { return static_cast<u32>(size); }
constexpr u32 get_bit_count(Size size) { return 8 * get_byte_count(size); }
constexpr u32 get_mask(Size size) { return ~u32{0} >> (32 - get_bit_count(size)); }
constexpr i32 sign_extend(Size size, u32 value) {
    if (size == Size::byte) return static_cast<i8>(value);
    return size == Size::word ? static_cast<i16>(value) : static_cast<i32>(value);
}

/// Packs the time into the high 48 bits, and the count of busy cycles (those that are not wait states) into the low 16.
/// One addition updates both, so counting an instruction's wait states costs nothing.
class Clock {
public:
    /// The busy count overflows after this many cycles, so the clock must be reconstructed from its time before then.
    static constexpr Cycles max_run_length = 1 << 16;

    constexpr Clock() = default;
    constexpr explicit Clock(Cycles now) : packed_(now * max_run_length) {}

    constexpr Cycles get_time() const { return packed_ >> 16; }
    constexpr Cycles get_busy_cycles() const { return packed_ & (max_run_length - 1); }
    constexpr bool has_reached(Clock deadline) const { return packed_ >= deadline.packed_; }

    /// Returns the time and the busy cycles that have elapsed since `earlier`.
    constexpr Clock get_elapsed(Clock earlier) const {
        earlier.packed_ = packed_ - earlier.packed_;
        return earlier;
    }

    constexpr void advance(Cycles cycles) { packed_ += cycles * (max_run_length + 1); }
    constexpr void wait_until(Cycles time) { packed_ = time * max_run_length + get_busy_cycles(); }
    /// Waits until the time is a multiple of 4, and then advances by `cycles`, which must be a multiple of 4.
    constexpr void advance_aligned(Cycles cycles) {
        packed_ = (packed_ + 3 * max_run_length + cycles * (max_run_length + 1)) & ~(3 * max_run_length);
    }

private:
    i64 packed_ = 0;
};

/// The condition codes, in the form that is cheapest to set.
struct Flags {
    i64 result = 1;   ///< N is its sign bit; Z is set if its low 32 bits are zero
    u8 overflow = 0;  ///< 0 or 1. GCC would mask a bool in memory after it stores the host's overflow flag.
    bool carry = false;
    bool extend = false;

    constexpr bool is_negative() const { return result < 0; }
    constexpr bool is_zero() const { return static_cast<u32>(result) == 0; }
    constexpr void set_negative_and_zero(bool negative, bool zero) { result = -i64{negative} << 32 | i64{!zero}; }

    constexpr u32 get_bits() const {
        return extend << 4 | is_negative() << 3 | is_zero() << 2 | overflow << 1 | u32{carry};
    }
    constexpr void set_bits(u32 ccr) {
        extend = (ccr & 16) != 0;
        set_negative_and_zero((ccr & 8) != 0, (ccr & 4) != 0);
        overflow = (ccr & 2) != 0;
        carry = (ccr & 1) != 0;
    }
};

enum class Vector : u8 {
    bus_error = 2,
    address_error,
    illegal_instruction,
    zero_divide,
    chk,
    trapv,
    privilege_violation,
    trace,
    line_a,
    line_f,
    trap = 32,  ///< the first of 16
};

/// An exception other than an interrupt, recorded for the crash report.
struct Exception {
    Vector vector{};
    u32 instruction_address = 0;  ///< the address of the instruction that caused it
    u32 address = 0;              ///< the address whose access caused a bus or address error
    bool is_write = false;
    bool in_user_mode = false;
};

/// The kind of control transfer that an instruction made, for the profiler.
enum class Flow : u8 { plain, call, subroutine_return, trap };

enum class Activity : u8 {
    running,
    stopped,  ///< in a STOP, which stays in the prefetch queue
    halted,   ///< by a double fault: a bus or address error during the processing of another
};

struct State {
    std::array<u32, 16> registers{};  ///< D0 to D7, then A0 to A7
    Flags flags;
    Clock clock;

    // The prefetch queue. Between instructions IR holds the next opcode.
    u32 irc_address = 2;
    u32 ir = 0;
    u32 irc = 0;

    u32 inactive_sp = 0;  ///< the stack pointer that is not in A7
    u8 interrupt_mask = 7;
    bool supervisor = true;
    bool tracing = false;
    bool is_trace_pending = false;  ///< the last instruction must be followed by a trace exception
    Activity activity = Activity::running;
    Flow flow = Flow::plain;  ///< set by calls, returns and traps; the reader resets it

    // The instruction in progress. These are up to date whenever the Bus is called.
    u32 instruction_address = 0;
    u32 opcode = 0;
    Clock start_clock;
    u32 read_data = 0;  ///< the last value that it read from the Bus

    Exception last_exception;

    u32& get_data_register(u32 number) { return registers[number]; }
    u32& get_address_register(u32 number) { return registers[8 + std::size_t{number}]; }
    u32& get_sp() { return registers[15]; }
    u32 get_sp() const { return registers[15]; }
    u32& get_usp() { return supervisor ? inactive_sp : get_sp(); }
    u32& get_ssp() { return supervisor ? get_sp() : inactive_sp; }

    u32 get_pc() const { return irc_address - 2; }
    /// Returns the address at which execution resumes after an interrupt or a trace exception.
    u32 get_resume_address() const { return activity == Activity::stopped ? get_pc() + 4 : get_pc(); }

    u32 get_sr() const { return tracing << 15 | supervisor << 13 | interrupt_mask << 8 | flags.get_bits(); }
    void set_sr(u32 value) {
        tracing = (value & 0x8000) != 0;
        set_supervisor((value & 0x2000) != 0);
        interrupt_mask = value >> 8 & 7;
        flags.set_bits(value);
    }
    void set_supervisor(bool is_enabled) {
        if (is_enabled != supervisor) std::swap(get_sp(), inactive_sp);
        supervisor = is_enabled;
    }
};

}  // namespace wick::bench::cpu::m68k
