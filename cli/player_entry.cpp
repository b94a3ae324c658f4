// This file is compiled once for each of the two executables, which otherwise have the same objects.
#include "cli/player_entry.hpp"

#ifdef WICK_HAS_SDL
#include "editor/player/player.hpp"
#include "editor/player/sdl/window.hpp"
#else
#include "editor/player/diagnostic_ids.hpp"
#include "support/platform/child_process.hpp"
#endif

namespace wick::cli {

#ifdef WICK_HAS_SDL

int start_player(const editor::player::Settings& settings, std::span<const std::string> /*arguments*/) {
    const std::unique_ptr<editor::player::Window> window = editor::player::sdl::open_window();
    editor::player::Player player(settings, *window);
    while (player.run_iteration()) {
    }
    return 0;
}

#else

int start_player(const editor::player::Settings& /*settings*/, std::span<const std::string> arguments) {
    const Path executable = get_executable_path();
    Path player = executable.parent_path() / player_name;
    if (get_extension(executable) == ".exe") player.replace_extension(".exe");
    if (std::error_code ignored; !fs::exists(player, ignored)) {
        fail(diag::player_unavailable,
             "{} is not in the same directory as wick; it is built if SDL2's development files are installed "
             "(libsdl2-dev on Debian and Ubuntu)",
             player_name);
    }
    if (const std::optional<int> status = run_child_process(player, arguments)) return *status;
    fail(diag::player_unavailable, "cannot start {}; it needs the SDL2 library (libsdl2-2.0-0 on Debian and Ubuntu)",
         player_name);
}

#endif

}  // namespace wick::cli
