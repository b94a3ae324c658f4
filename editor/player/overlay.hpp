// The overlay: a map of the whole frame, blanking included, in which each beam position has the colour of the routine
// that ran there. The machine's picture is at the positions at which the beam draws it.
#pragma once

#include "editor/player/playback.hpp"
#include "editor/player/window.hpp"

namespace wick::editor::player {

/// Replaces `canvas` with the map of the last interval of `playback`, beside a table of the budgets and its routines.
void draw_overlay(Picture& canvas, const Playback& playback);

/// Returns text such as "line 64, cycle 20: draw" for the pixel `position` of the overlay, or "" outside the map.
std::string describe_overlay_position(const Playback& playback, Point position);

}  // namespace wick::editor::player
