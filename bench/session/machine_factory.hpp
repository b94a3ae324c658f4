#pragma once

#include "bench/machine.hpp"

namespace wick::bench::session {

/// Creates the hardware that `options` selects, with its firmware. Throws Error if an option is invalid for the model.
std::unique_ptr<Machine> make_machine(const MachineOptions& options);
/// Creates the machine on which `medium` runs. A 16 KiB Z80 program at address 0 becomes its ROM.
std::unique_ptr<Machine> make_machine(const MachineOptions& options, const linker::object::Medium& medium);

}  // namespace wick::bench::session
