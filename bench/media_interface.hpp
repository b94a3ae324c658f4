#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/memory_range.hpp"
#include "linker/object/media.hpp"

namespace wick::bench {

/// Loads a program, tape, snapshot or floppy into a machine.
class MediaInterface {
public:
    virtual ~MediaInterface() = default;

    /// Loads `medium` through the firmware, and stops before the program's first instruction with the clock and the
    /// frame count at 0. Throws Error if `medium` is for another machine or does not start a program.
    virtual void boot(const linker::object::Medium& medium) = 0;
    /// Loads `medium` without starting it. All other RAM and the registers are zero, and interrupts are disabled.
    virtual void load_cold(const linker::object::Medium& medium) = 0;
    /// Replaces the disk in drive A while the machine runs. `disk` must be for this machine's CPU.
    virtual void insert_disk(const linker::object::Floppy& disk) = 0;
    /// Returns the disk in drive A with the program's writes. Throws Error if there is none, or if an image cannot
    /// hold it.
    virtual linker::object::Floppy get_disk_image() const = 0;
    /// Returns the address at which a relocatable program was loaded, or 0 for any other program.
    virtual u32 get_load_address() const = 0;
    /// Returns the RAM that holds defined values after loading: the program, the screen and the firmware's data.
    virtual std::vector<MemoryRange> get_initialised_ranges() const = 0;
    /// Returns what the program's own loader is waiting for, if it is running.
    virtual std::optional<std::string> describe_pending_load() const { return std::nullopt; }
};

}  // namespace wick::bench
