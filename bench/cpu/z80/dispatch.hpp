// The data through which the Z80 core finds its next handler. A board holds them, so that the core can address them
// relative to the board and needs no further register.
#pragma once

#include <cstdint>

#include "bench/cpu/tail_call.hpp"
#include "bench/cpu/z80/state.hpp"

namespace wick::bench::cpu::z80 {

/// The most bytes that an instruction has on the fast path: an index prefix, ED, the opcode and an address.
constexpr u32 max_instruction_length = 5;

/// A range of addresses at which an instruction can use FetchPath::fast, with no call of the bus's `must_stop`.
struct CodeWindow {
    std::size_t start = 0;
    std::size_t end = 0;

    WICK_Z80_INLINE bool contains(std::size_t address) const { return address >= start && address < end; }
    WICK_Z80_INLINE void close() { end = 0; }
};

/// A bus's handle of the code in a CodeWindow. Adding an address gives the argument of `load_code_byte`.
using CodeOrigin = std::uintptr_t;

/// The type of every function in a chain of tail calls. The arguments are all scalars, because GCC would also store a
/// structure argument on the stack.
template <typename Board>
using Handler = u32(WICK_HANDLER_ABI*)(Board& board, std::size_t pc, Clock::Packed packed_clock, u32 a, u32 f,
                                       CodeOrigin origin);

/// The handlers of the unprefixed opcodes on the fast path, indexed by whether the previous instruction set the flags
/// and then by opcode. The core fills them at its first run.
template <typename Board>
using DispatchTables = std::array<std::array<Handler<Board>, 256>, 2>;

}  // namespace wick::bench::cpu::z80
