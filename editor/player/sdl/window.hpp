#pragma once

#include <memory>

#include "editor/player/window.hpp"

namespace wick::editor::player::sdl {

/// Opens a window, and the audio device and joysticks if there are any. Throws Error if there is no display.
std::unique_ptr<Window> open_window();

}  // namespace wick::editor::player::sdl
