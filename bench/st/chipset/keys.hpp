#pragma once

#include <span>
#include <string_view>

#include "support/bytes.hpp"

namespace wick::bench::st::chipset {

/// A keyboard key, joystick switch or mouse button.
struct Key {
    enum class Kind : u8 { keyboard, joystick, mouse };
    Kind kind = Kind::keyboard;
    u8 code = 0;  ///< a scan code, or a bit index in the joystick or mouse state
};

std::span<const std::string_view> get_key_names();
Key get_key(std::size_t index);

}  // namespace wick::bench::st::chipset
