// Reduces the device accesses of a call to their observable effects, so that two routines can be compared whatever
// their speed, their access widths and the order in which they write different registers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/device_event.hpp"

namespace wick::bench::testing {

/// What a call did to one device register.
struct DeviceEffect {
    /// Which of the values that were written are observable.
    enum class Kind : u8 {
        final_value,
        cleared_bits,  ///< a write clears the bits that are zero in it, so the conjunction of the values
        changes,       ///< each value that differs from the previous one, as for a colour
        commands,      ///< every value, as for a serial port
    };

    Kind kind = Kind::final_value;
    std::vector<u32> values;
    u32 write_count = 0;
    std::optional<u32> initial_value;  ///< set if the register was read before it was written
};

/// Identifies a register by its address, port or index.
struct DeviceRegister {
    Device device = Device::unmapped;
    u32 id = 0;

    auto operator<=>(const DeviceRegister&) const = default;
    /// Returns text such as "the border", "register psg7" or "the register at $FF8240".
    std::string format_name(Cpu cpu) const;
};

using DeviceEffects = std::map<DeviceRegister, DeviceEffect>;

/// Returns the effects of `events`. A register that was saved, changed and restored has none, unless its intermediate
/// values are observable.
DeviceEffects reduce_device_events(const DeviceLog& events, Model model);

}  // namespace wick::bench::testing
