#pragma once

#include "editor/player/settings.hpp"

namespace wick::cli {

/// The name of the executable that has the player, without an extension.
constexpr std::string_view player_name = "wick-play";

/// Runs the player and returns its exit status. In wick-play, it opens a window for `settings`. In wick, which has no
/// SDL, it passes the command's `arguments` to the wick-play in the same directory.
int start_player(const editor::player::Settings& settings, std::span<const std::string> arguments);

}  // namespace wick::cli
