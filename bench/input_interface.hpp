#pragma once

#include <span>
#include <string_view>

namespace wick::bench {

/// A distance in the mouse's counts. Positive values are to the right and towards the user.
struct MouseMovement {
    int x = 0;
    int y = 0;
};

/// Operates a machine's keyboard, joystick and mouse.
class InputInterface {
public:
    virtual ~InputInterface() = default;

    /// Returns the lower-case names of the keys and joystick switches, such as "space", "a" and "joy-fire".
    virtual std::span<const std::string_view> get_key_names() const = 0;
    /// Presses or releases the key that has `index` in `get_key_names()`.
    virtual void set_key(std::size_t index, bool is_down) = 0;
    virtual bool has_mouse() const { return false; }
    virtual void move_mouse(MouseMovement /*movement*/) {}
};

}  // namespace wick::bench
