#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bench/memory_range.hpp"

namespace wick::bench {

/// Describes a CPU register.
struct RegisterInfo {
    std::string_view name;  ///< lower case
    unsigned bit_count;
};

/// The register index of the sound chip's register 0, on a machine that has the chip. Its 16 registers can be read and
/// set like the CPU's, but `get_registers` does not list them.
constexpr std::size_t first_psg_register_index = 64;

/// The ST's device registers are at this address and above. `peek_byte` and `poke_byte` reach them.
constexpr LinearAddress st_device_start = 0xFF8000;

/// A hardware register that has no memory address, with the value that it holds.
struct Latch {
    std::string_view name;
    u8 value = 0;
    bool is_paging = false;
};

/// Gives access to a stopped machine's registers, memory and breakpoints. No call takes cycles.
class DebugInterface {
public:
    virtual ~DebugInterface() = default;

    /// Returns the CPU's registers, including `pc`, `sp`, the register pairs and their halves.
    virtual std::span<const RegisterInfo> get_registers() const = 0;
    /// Returns the value of the register that has `index` in `get_registers()`.
    virtual u32 get_register(std::size_t index) const = 0;
    virtual void set_register(std::size_t index, u32 value) = 0;
    virtual u32 get_pc() const = 0;
    virtual u32 get_sp() const = 0;
    /// Replaces the contents of the vector with the latches, always in the same order. A sweep reuses it to avoid
    /// allocation.
    virtual void read_latches(std::vector<Latch>& /*into*/) const {}

    /// Returns the address range of the ROM, whether it is built in or loaded from an image.
    virtual MemoryRange get_rom_range() const = 0;
    /// Returns the linear address after the last byte of RAM.
    virtual LinearAddress get_ram_end() const = 0;
    /// Converts the CPU address `address` to a linear address, using the current paging.
    virtual LinearAddress translate_address(u32 address) const = 0;
    /// Maps `bank` at $C000. Does nothing on a machine without banks.
    virtual void map_bank(Bank /*bank*/) {}
    /// Reads a byte, with no side effect on any device.
    virtual u8 peek_byte(LinearAddress address) const = 0;
    /// Writes a byte of RAM or of a memory-mapped device register. Throws Error for any other address.
    virtual void poke_byte(LinearAddress address, u8 value) = 0;

    /// Sets or clears a breakpoint. It stops a run once for each execution of the instruction at `address`, and never
    /// while the CPU waits in HALT or STOP. It also applies to a run's first instruction, unless the previous run
    /// stopped there with StopReason::breakpoint and the PC has not been set since.
    virtual void set_breakpoint(u32 address, bool is_enabled) = 0;
};

}  // namespace wick::bench
