#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/memory_range.hpp"
#include "bench/st/motherboard.hpp"
#include "linker/object/media.hpp"

namespace wick::bench::st {

/// A firmware's ROM image, and the addresses in it that the machine must know. The viewed data outlives the machine.
struct FirmwareRom {
    ByteView image;
    u32 start = rom_start;  ///< the address of `image`
    u32 code_size = 0;      ///< the number of bytes at the start of `image` that the fast path may execute
    ByteView cartridge;     ///< wick's own code, if `image` is an external TOS; otherwise empty
    std::span<const u32> host_routine_addresses;
    u32 call_return_address = 0;  ///< `begin_call` pushes it, and a run stops when the PC reaches it
    // The default handlers. A program that reaches one has crashed.
    u32 unhandled_exception_address = 0;
    u32 unhandled_interrupt_address = 0;

    bool is_external() const { return !cartridge.empty(); }
};

enum class StartMode : u8 {
    booted,  ///< as MediaInterface::boot describes
    cold,    ///< as MediaInterface::load_cold describes
};

/// The operating system of an ST: 68000 code in ROM, and host routines, which are C++ code that runs in place of an
/// instruction in that ROM. An object holds the host routines' state.
class Firmware {
public:
    virtual ~Firmware() = default;

    virtual std::unique_ptr<Firmware> clone() const = 0;
    /// Copies the state of `other`, which must be a clone of this object or of the same original.
    virtual void copy_from(const Firmware& other) = 0;

    virtual FirmwareRom get_rom() const = 0;

    /// Resets the firmware's state, initialises `board`, which has just been powered on, and loads `medium`. Throws
    /// Error if `medium` does not start a program.
    virtual void start_medium(Motherboard& board, const linker::object::Medium& medium, StartMode mode) = 0;
    /// An external TOS must execute to load the medium. Until this returns true, the machine runs and calls it before
    /// each instruction. It returns true if that instruction is the program's first, after preparing `board` for it.
    virtual bool try_to_finish_boot(Motherboard& /*board*/) { return true; }

    /// Returns whether `run_host_routine` handles the next instruction of `cpu`, whose PC is in the ROM.
    virtual bool is_at_host_routine(const cpu::m68k::State& cpu) const = 0;
    /// Runs that host routine, which advances the clock and sets the PC. Returns true if the last program has exited.
    /// Throws Crash if the program cannot continue.
    virtual bool run_host_routine(Motherboard& board) = 0;

    /// Returns whether a program has changed files without the change reaching the sectors of the disk.
    virtual bool has_files_outside_disk() const { return false; }

    // The machine returns these values from its functions of the same names.
    virtual u32 get_load_address() const = 0;
    virtual const std::vector<MemoryRange>& get_initialised_memory() const = 0;
    virtual i32 get_exit_code() const = 0;
    virtual const std::string& get_console_text() const = 0;
};

}  // namespace wick::bench::st
