#pragma once

#include <set>
#include <string>

#include "editor/player/input_log.hpp"
#include "editor/player/window.hpp"

namespace wick::editor::player {

/// Collects the host's key and mouse events, and converts them to the input of a machine once for each frame.
class HostInput {
public:
    /// `name` is as in KeyEvent.
    void set_key(const std::string& name, bool is_down);
    void move_mouse(Point movement);
    /// Returns the keys that are down or have been since the previous call, and the mouse's movement since then.
    FrameInput take_input(const bench::Machine& machine);
    /// Forgets the movement, and the keys that are no longer down.
    void discard_events();

    bool uses_cursor_joystick = false;  ///< the cursor keys, Tab and right Ctrl operate the joystick

private:
    std::set<std::string> held_keys_;
    std::set<std::string> pressed_keys_;  ///< makes a tap last at least one frame
    Point movement_;
};

}  // namespace wick::editor::player
