#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bench/execution_interface.hpp"
#include "bench/memory_range.hpp"
#include "bench/spectrum/host_context.hpp"
#include "linker/object/media.hpp"

namespace wick::bench::spectrum {

class Spectrum;

/// The return address that `begin_call` pushes. No ROM has code there.
constexpr u32 call_return_address = 0x3CFE;

/// The end of a program, as reported by the firmware.
struct Termination {
    StopReason reason = StopReason::exited;  ///< exited or crashed
    std::string crash_reason;
    bool is_unsupported_feature = false;  ///< the cause is something that wick does not emulate

    static Termination make_crash(std::string description) { return {StopReason::crashed, std::move(description)}; }
    static Termination make_unsupported(std::string description) {
        return {StopReason::crashed, std::move(description), true};
    }
};

/// The host-side code that accompanies a ROM. The machine knows no address in the ROM: it calls this interface to boot
/// a tape, and whenever the CPU reaches a trap, which is an address that the firmware has marked in Memory.
class FirmwareInterface {
public:
    virtual ~FirmwareInterface() = default;

    virtual std::unique_ptr<FirmwareInterface> clone() const = 0;
    /// Copies the state of `other`, which must have the same type.
    virtual void copy_state(const FirmwareInterface& other) = 0;

    /// Returns true for wick's own ROM. The machine then counts its cycles, and calls `handle_rom_entry`.
    virtual bool is_built_in() const = 0;
    /// Marks the addresses at which the machine must call `handle_trap`.
    virtual void install_traps(Memory& memory) const = 0;

    /// Discards all state. `is_cold` is true if a program will be loaded without running BASIC.
    virtual void reset(bool is_cold) = 0;
    /// Runs the loader on the tape in `machine`, which has just been reset, up to the program's first instruction.
    /// `entry_address` is the entry point that the tape's headers indicate. Returns the ranges that were loaded.
    /// Throws Error if the tape starts no machine code.
    virtual std::vector<MemoryRange> boot_tape(Spectrum& machine, u32 entry_address) = 0;
    /// Starts the TR-DOS disk in the drive of `machine`, which has just been reset, as `boot_tape` starts a tape.
    virtual void boot_disk(Spectrum& machine) = 0;
    /// Initialises the variables of TR-DOS for a cold call.
    virtual void prepare_cold_disk_access(HostContext& /*host*/) const {}
    /// Initialises the firmware's state from the snapshot that has just been loaded.
    virtual void adopt_snapshot(const HostContext& host) = 0;
    /// Returns the bytes that `tape` loads on `model`, with their addresses.
    virtual linker::object::Program extract_program(const linker::object::Tape& tape, Model model) const = 0;
    /// Appends the RAM that the firmware has initialised to `ranges`.
    virtual void append_initialised_ranges(const HostContext& host, std::vector<MemoryRange>& ranges) const = 0;

    /// Handles the trap at PC. Unless it returns a Termination, the CPU next executes the instruction at the new PC.
    virtual std::optional<Termination> handle_trap(HostContext& host) = 0;
    /// Handles the trap at PC in the TR-DOS ROM, as `handle_trap` does.
    virtual std::optional<Termination> handle_trdos_trap(HostContext& /*host*/) { return std::nullopt; }
    /// Handles a jump from RAM into the ROM at PC. Returns a Termination if a program must not enter it there.
    /// `initial_iy` is the value of IY at the last `begin_call`.
    virtual std::optional<Termination> handle_rom_entry(HostContext& /*host*/, u32 /*initial_iy*/) const {
        return std::nullopt;
    }
    /// Returns the text that has been printed through the ROM.
    virtual const std::string& get_console_text() const = 0;
};

}  // namespace wick::bench::spectrum
