#pragma once

#include "bench/session/machine_factory.hpp"

namespace wick::test {

/// Assembles and links the Z80 `source`, in which `|` separates lines.
linker::object::Program assemble_program(std::string_view source);

/// A Spectrum that has loaded a program at $8000, with access to its registers and symbols by name.
struct SpectrumFixture {
    enum StartMode : u8 { booted, cold };

    explicit SpectrumFixture(std::string_view source, StartMode start = booted,
                             const bench::MachineOptions& options = {});

    bench::Machine* operator->() const { return machine.get(); }
    u32 get_address(std::string_view label) const;
    u32 get_register(std::string_view name) const;
    /// Returns `size` bytes from `start` in hexadecimal.
    std::string dump_memory(LinearAddress start, u32 size) const;
    void set_key(std::string_view key, bool is_down = true) const;
    /// Runs for at most `frames` more frames.
    bench::StopReason run_frames(i64 frames = 1000) const;
    /// Calls `label`, which must return, and returns the cycle count.
    Cycles call_routine(std::string_view label) const;

    linker::object::Program program;
    std::unique_ptr<bench::Machine> machine;
};

/// Returns options that select OpenSE BASIC instead of the built-in ROM.
bench::MachineOptions make_opense_options(Model model = Model::spectrum48);

}  // namespace wick::test
