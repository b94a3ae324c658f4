#pragma once

#include <memory>

#include "bench/machine_options.hpp"
#include "bench/st/firmware.hpp"

namespace wick::bench::firmware::tos {

/// Creates the firmware that boots the TOS image in `options.rom`. Throws UsageError if that is not a TOS for an ST.
std::unique_ptr<st::Firmware> make_external_tos(const MachineOptions& options);

}  // namespace wick::bench::firmware::tos
