// Decodes instructions in the memory of an emulated machine.
#pragma once

#include <array>
#include <atomic>

#include "assembler/isa/analysis/decoder.hpp"
#include "bench/debug/source_map.hpp"
#include "bench/machine.hpp"

namespace wick::bench::debug {

constexpr u32 get_address_mask(Cpu cpu) { return cpu == Cpu::z80 ? 0xFFFF : 0xFFFFFF; }
/// Returns the size of a return address in bytes.
constexpr u32 get_return_address_size(Cpu cpu) { return cpu == Cpu::z80 ? 2 : 4; }

/// Decodes the instruction at the linear address `pc`.
assembler::isa::Instruction decode_instruction(const Machine& machine, Cpu cpu, LinearAddress pc);

/// Returns the source text of the instruction at `pc`, or "(firmware)" for a host call of the built-in firmware.
std::string disassemble_instruction(const Machine& machine, Cpu cpu, LinearAddress pc);

/// Returns the extent of the polling loop that starts at `pc`, if there is one.
std::optional<MemoryRange> find_polling_loop_range(const Machine& machine, Cpu cpu, LinearAddress pc);

/// Returns `Classify(decode_instruction(machine, cpu, pc))`, at the cost of a table lookup, for use on every step.
///
/// `Classify` returns a bool or a small enum. The result is cached by the first two bytes of the instruction, so it
/// must not depend on later bytes or on the address.
template <auto Classify>
auto classify_instruction(const Machine& machine, Cpu cpu, LinearAddress pc) {
    using Result = std::invoke_result_t<decltype(Classify), const assembler::isa::Instruction&>;
    // An entry is the result plus one, or zero if it is not yet known. Threads that race store the same value.
    static constinit std::array<std::array<std::atomic<u8>, 0x10000>, 2> cache{};
    std::atomic<u8>& entry = cache[std::to_underlying(cpu)][machine.peek_byte(pc) << 8 | machine.peek_byte(pc + 1)];
    if (const u8 known = entry.load(std::memory_order_relaxed); known != 0) return static_cast<Result>(known - 1);

    const Result result = Classify(decode_instruction(machine, cpu, pc));
    const bool may_be_truncated =
        get_address_mask(cpu) - (pc & get_address_mask(cpu)) < assembler::isa::get_max_instruction_size(cpu);
    if (!may_be_truncated && (cpu == Cpu::z80 || pc % 2 == 0))
        entry.store(static_cast<u8>(static_cast<u8>(result) + 1), std::memory_order_relaxed);
    return result;
}

}  // namespace wick::bench::debug
