// Tests the SDL layer and the start of wick-play, which the other tests bypass.
#include "tests/editor/player/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("without a display, wick play says so instead of using an invisible driver") {
    if (!has_optional_file(get_build_directory() / "wick-play")) return;
    const TemporaryDirectory directory;
    directory.write("game.asm", " org $8000\n jr $\n");
    const std::string driver_setting = GENERATE("-u SDL_VIDEODRIVER", "SDL_VIDEODRIVER=offscreen");
    // SDL would try the user's Wayland socket in XDG_RUNTIME_DIR.
    const ProcessResult result = directory.run("env -u DISPLAY -u WAYLAND_DISPLAY " + driver_setting +
                                               " XDG_RUNTIME_DIR=\"$PWD\" timeout 20 wick play game.asm");
    CHECK(result.status == 1);
    CHECK(contains(result.err, "cannot open a window"));
}

TEST_CASE("keys that are typed into an X11 window become a passing test") {
    if (!has_optional_file(get_build_directory() / "wick-play") || !has_program("Xvfb") || !has_program("xdotool"))
        return;
    const TemporaryDirectory directory;
    directory.write("my game/game.asm", spectrum_counter_source);
    const ProcessResult result = directory.run(R"(
wait_until() { for attempt in $(seq 600); do "$@" && return; sleep 0.1; done; echo "timeout: $*"; cat log; exit 1; }
# By default the server resets, and drops new connections, whenever its last client exits.
Xvfb -noreset -displayfd 3 -nolisten tcp -screen 0 800x600x24 3>display &
server=$!
trap 'kill $player $server; wait' EXIT
wait_until test -s display
export DISPLAY=:$(cat display) SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
wick play 'my game/game.asm' -m 128k -D INCREMENT=1 --output-dir tests 2>log &
player=$!
wait_until xdotool search --onlyvisible --name 'game.asm - wick' windowfocus --sync
xdotool key F6 F6 F6 F6 keydown a key F6 F6 F6 keyup a key F9 F10
wait_until grep -q 'it passes' log
wick test)");
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
    CHECK(contains(directory.read_string("tests/game-play-1.wick.toml"),
                   "program = \"../my game/game.asm\"\nmachine = \"128k\"\ndefines = [\"INCREMENT=1\"]\n"));
    CHECK(contains(directory.read_string("tests/game-play-1.wick.toml"), ":a\","));
}
