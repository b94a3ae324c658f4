#pragma once

#include <memory>
#include <optional>
#include <string>

#include "support/files.hpp"
#include "support/target.hpp"

namespace wick::linker::object {
struct Floppy;
}  // namespace wick::linker::object

namespace wick::bench {

/// Selects the hardware and the firmware of a Machine.
struct MachineOptions {
    Model model = Model::spectrum48;
    Bytes rom;  ///< a ROM image to boot; empty selects the built-in firmware
    /// The disk that is in drive A beside a medium that is not a disk, or null.
    std::shared_ptr<const linker::object::Floppy> disk;
    u32 memory_kib = 1024;                ///< ST: 512, 1024, 2048 or 4096
    bool is_60_hz = false;                ///< ST: the initial video frequency is 60 Hz instead of 50 Hz
    u8 resolution = 0;                    ///< ST: 0 low, 1 medium, 2 high (a monochrome monitor)
    std::optional<Path> directory;        ///< ST: the host directory that GEMDOS file calls are confined to
    std::optional<Path> write_directory;  ///< ST: receives written files; if unset, they are kept in memory
    std::string command_line;             ///< ST: copied to the basepage
    std::optional<u32> load_address;      ///< ST: the address of a relocatable program's text section
    bool is_gem_program = true;           ///< ST: an external TOS starts the program as a .prg, and not as a .tos
};

}  // namespace wick::bench
