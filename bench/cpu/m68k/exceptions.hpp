// Bus accesses that can fault, and exception processing. Every function requires an up-to-date State.
#pragma once

#include "bench/cpu/m68k/core.hpp"

namespace wick::bench::cpu::m68k {

/// The most bytes that one MOVEM transfers.
constexpr u32 max_block_size = 64;

enum class WordOrder : u16 { high_word_first, low_word_first };

/// Describes a bus access. It has four bytes and no padding, so it is passed as one constant.
struct Transfer {
    Size size;
    AddressSpace space = AddressSpace::data;
    WordOrder order = WordOrder::high_word_first;
};

/// Thrown to abort an instruction on a bus or address error.
struct Fault {
    Vector vector;
    u32 address;
    AddressSpace space;
    bool is_write;
    u32 stacked_pc;
};

/// Reads into State::data. If the access fails, throws a Fault whose exception frame holds `stacked_pc`.
void read_checked(State& state, Bus& bus, Transfer transfer, u32 address, u32 stacked_pc);
void write_checked(State& state, Bus& bus, Transfer transfer, u32 address, u32 stacked_pc, u32 value);

/// Stacks the short frame and enters the handler. May throw a Fault.
void take_exception(State& state, Bus& bus, Vector vector, u32 stacked_pc);
/// Stacks the long frame and enters the handler. Halts the CPU on a double fault.
void take_fault(State& state, Bus& bus, const Fault& fault);

}  // namespace wick::bench::cpu::m68k
