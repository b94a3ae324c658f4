#pragma once

#include <memory>

#include "bench/machine_options.hpp"
#include "bench/st/firmware.hpp"

namespace wick::bench::firmware::tos {

/// Creates the firmware of the ST that `options` describes: the TOS image in `options.rom`, or else the built-in TOS.
std::unique_ptr<st::Firmware> make_tos_firmware(const MachineOptions& options);

}  // namespace wick::bench::firmware::tos
