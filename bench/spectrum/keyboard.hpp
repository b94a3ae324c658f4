#pragma once

#include <array>

#include "support/bytes.hpp"

namespace wick::bench::spectrum {

/// The keyboard and a Kempston joystick.
///
/// Emulated: the matrix of 40 keys, the keys that also press CAPS SHIFT, and the joystick's five switches.
/// Not emulated: contact bounce, and the ghost keys that three pressed keys can cause in the matrix.
class Keyboard {
public:
    static std::span<const std::string_view> get_key_names();

    void set_key(std::size_t key_index, bool is_down);

    /// Returns the five column bits. A bit is 0 if its key is down in any half-row whose bit in `select` is 0.
    u8 scan_rows(u8 select) const;
    /// Returns right, left, down, up and fire in bits 0 to 4. A bit is 1 while its switch is closed.
    u8 read_joystick() const;

private:
    u64 pressed_keys_ = 0;  ///< one bit for each entry of `get_key_names()`
};

}  // namespace wick::bench::spectrum
