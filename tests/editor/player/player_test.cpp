#include <cmath>

#include "editor/player/overlay.hpp"
#include "tests/editor/player/player_fixture.hpp"
#include "tests/editor/player/programs.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::string make_source(Model model, int increment = 1) {
    return fmt::format("INCREMENT equ {}{}", increment,
                       get_model_cpu(model) == Cpu::z80 ? spectrum_counter_source : st_logger_source);
}

Path get_source_name(Model model) { return get_model_cpu(model) == Cpu::z80 ? "game.asm" : "game.s"; }

void start_game(PlayerFixture& fixture, Model model) {
    fixture.start_player(get_source_name(model), make_source(model), model);
    fixture.run_iterations(12);
}

}  // namespace

TEST_CASE("played keys become a test that passes, and that fails when the program changes") {
    const Model model =
        GENERATE(Model::spectrum48, Model::spectrum128, Model::plus3, Model::pentagon, Model::st, Model::ste);
    CAPTURE(to_name(model));
    PlayerFixture fixture;
    start_game(fixture, model);
    fixture.hold_key("a", 5);
    fixture.run_iterations(11);
    fixture.hold_key("joy-fire", 3);
    fixture.run_iterations(2);
    if (get_model_cpu(model) == Cpu::z80) {
        CHECK(fixture.read_memory("counts:2") == Bytes{5, 3});
    } else {
        // While the mouse is enabled, joystick 1's button is the right mouse button.
        CHECK(to_hex(fixture.read_memory("packets:9")) == to_hex(Bytes{0x1E, 0x9E, 0xF9, 0, 0, 0xF8, 0, 0, 0}));
    }
    const Picture played_picture = fixture.get_playback().get_picture();
    fixture.hold_key("f10");
    CHECK(contains(fixture.output, "with 33 frames in 3 steps; it passes"));
    CHECK(contains(fixture.directory.read_string("game-play-1.wick.toml"), R"("12..16:a", "28..30:joy-fire",)"));
    CHECK(fixture.directory.run("wick test").status == 0);
    CHECK((decode_png(fixture.directory.read("expected/game-play-1/frame-33.png")) == played_picture));

    fixture.directory.write(get_source_name(model), make_source(model, 2));
    const ProcessResult result = fixture.directory.run("wick test");
    CHECK(result.status == 1);
    CHECK(contains(result.err, "step 2: the screen differs"));
}

TEST_CASE("the mouse moves only while it is captured, and a test repeats it") {
    PlayerFixture fixture;
    start_game(fixture, Model::st);
    const auto move_pointer = [&] {
        fixture.window.events.emplace_back(player::PointerEvent{.movement = {10, -6}});
        fixture.run_iterations(1);
    };
    move_pointer();
    fixture.hold_key("mouse-left");
    CHECK(fixture.window.is_mouse_captured);
    move_pointer();
    fixture.hold_key("mouse-left");
    fixture.run_iterations(2);
    CHECK(fixture.read_memory("packets:10") == Bytes{0xF8, 5, 0xFD, 0xFA, 0, 0, 0xF8, 0, 0, 0});
    fixture.hold_key("mouse-middle");
    CHECK_FALSE(fixture.window.is_mouse_captured);
    const Picture played_picture = fixture.get_playback().get_picture();
    fixture.hold_key("f10");
    CHECK((decode_png(fixture.directory.read("expected/game-play-1/frame-19.png")) == played_picture));
}

TEST_CASE("a key is pressed and released once if the blitter holds the CPU for several frames") {
    // Each blit has 50,000 words of 8 cycles, which is 2.5 frames.
    std::string source = make_source(Model::ste);
    source.insert(source.find("        cmp.b"), R"(
        move.w  #2000,d0
.wait:  dbf     d0,.wait
        move.l  #$90000,$FFFF8A24.w
        move.l  #-1,$FFFF8A28.w
        move.w  #-1,$FFFF8A2C.w
        move.l  #$90000,$FFFF8A32.w
        move.l  #500<<16+100,$FFFF8A36.w
        move.w  #$0203,$FFFF8A3A.w
        move.b  #$C0,$FFFF8A3C.w
)");
    PlayerFixture fixture;
    fixture.start_player("game.s", source, Model::ste);
    fixture.run_iterations(4);
    fixture.hold_key("a", 4);
    fixture.run_iterations(4);
    CHECK(fixture.get_frame() > 14);
    CHECK(fixture.read_memory("packets:3") == Bytes{0x1E, 0x9E, 0});

    // One of these releases is in a frame at which the machine does not stop.
    std::string tests = "program = 'game.s'\nmachine = 'ste'\n";
    for (int frame = 10; frame < 13; ++frame)
        tests += fmt::format("[[test]]\nframes = 25\nkeys = ['4..{}:a']\nmemory = {{ packets = '1e9e00' }}\n", frame);
    fixture.directory.write("game.wick.toml", tests);
    CHECK(fixture.directory.run("wick test").status == 0);
}

TEST_CASE("a written test reports the budget comments that it exceeds or does not reach") {
    const auto [limit, expected_text] = GENERATE(std::pair(10, "it passes\n"), std::pair(9, "it fails\n"));
    PlayerFixture fixture;
    fixture.start_player("game.asm", fmt::format(" org $8000\n call used\n jr $\nused: ret ; wick: budget={}\n"
                                                 "unused: ret ; wick: budget=10\n",
                                                 limit));
    fixture.run_iterations(2);
    fixture.hold_key("f10");
    CHECK(contains(fixture.output, expected_text));
    CHECK(contains(fixture.output, limit == 10 ? "warning: unused has a budget" : "[budget-exceeded]"));
}

TEST_CASE("function keys reach the ST after F12, and the cursor keys are the joystick after F3") {
    PlayerFixture fixture;
    start_game(fixture, Model::st);
    for (const char* name : {"up", "f3", "up", "f12", "f3", "keypad 7"}) {
        fixture.hold_key(name);
        fixture.run_iterations(1);
    }
    fixture.run_iterations(1);
    CHECK(fixture.read_memory("packets:11") == Bytes{0x48, 0xC8, 0xFF, 1, 0xFF, 0, 0x3D, 0xBD, 0x67, 0xE7, 0});
}

TEST_CASE("a tap between two frames lasts for one frame") {
    PlayerFixture fixture;
    start_game(fixture, Model::spectrum48);
    fixture.hold_key("a", 0);
    fixture.run_iterations(3);
    CHECK(fixture.read_memory("counts") == Bytes{1, 0});
}

TEST_CASE("a written test ends at an exit, or before a crash, and replaces no file") {
    const auto [model, key, expected_outcome, expected_line] =
        GENERATE(std::tuple(Model::spectrum48, "space", "the program exited in frame 12", "stop = \"exited\""),
                 std::tuple(Model::st, "escape", "exited with code 3 in frame 13", "exit_code = 3"),
                 std::tuple(Model::spectrum48, "q", "game.asm:25", "frames = 12"));
    PlayerFixture fixture;
    fixture.directory.write("game-play-1.wick.toml", "mine");
    fixture.directory.write("expected/game-play-2/frame-12.png", "mine");
    start_game(fixture, model);
    fixture.hold_key(key);
    fixture.run_iterations(3);
    CHECK(contains(fixture.get_player().make_display_text().top_panel.text, expected_outcome));
    fixture.hold_key("f10");
    CHECK(contains(fixture.directory.read_string("game-play-3.wick.toml"), expected_line));
    CHECK(fixture.directory.run("wick test game-play-3.wick.toml").status == 0);
    CHECK(fixture.directory.read_string("game-play-1.wick.toml") == "mine");
    CHECK(fixture.directory.read_string("expected/game-play-2/frame-12.png") == "mine");
}

TEST_CASE("a screenshot equals that of wick run, replaces no file, and ends a step") {
    PlayerFixture fixture;
    start_game(fixture, Model::spectrum48);
    fixture.directory.write("game-frame-15.png", "mine");
    fixture.hold_key("a", 3);
    fixture.hold_key("f9", 2);
    fixture.hold_key("f10");
    REQUIRE(fixture.directory.run("wick run game.asm --frames 15 --key 12..14:a --screenshot run.png").status == 0);
    CHECK(fixture.directory.read("game-frame-15-2.png") == fixture.directory.read("run.png"));
    CHECK(fixture.directory.read("expected/game-play-1/frame-15.png") == fixture.directory.read("run.png"));
    CHECK(fixture.directory.read_string("game-frame-15.png") == "mine");
}

TEST_CASE("each machine runs at its own frame rate") {
    const auto [model, options, expected_rate] =
        GENERATE(std::tuple(Model::spectrum48, bench::MachineOptions{}, 50.080),
                 std::tuple(Model::spectrum128, bench::MachineOptions{}, 50.021),
                 std::tuple(Model::pentagon, bench::MachineOptions{}, 48.828),
                 std::tuple(Model::st, bench::MachineOptions{}, 50.053),
                 std::tuple(Model::st, bench::MachineOptions{.is_60_hz = true}, 60.037),
                 std::tuple(Model::st, bench::MachineOptions{.resolution = 2}, 71.475));
    PlayerFixture fixture;
    fixture.start_player(get_source_name(model), make_source(model), model, options);
    fixture.run_iterations(2);
    const player::Seconds start_time = fixture.window.time;
    fixture.run_iterations(10);
    CHECK(std::abs(10 / (fixture.window.time - start_time).count() - expected_rate) < 0.02);
}

TEST_CASE("pause, step, fast-forward and rewind move by whole frames") {
    const Model model = GENERATE(Model::spectrum128, Model::st);
    PlayerFixture fixture;
    start_game(fixture, model);
    fixture.hold_key("f8", 2);
    fixture.hold_key("f5", 3);
    CHECK(fixture.get_frame() == 28);

    std::vector<std::pair<Cycles, Picture>> states;
    for (int index = 0; index < 6; ++index) {
        states.emplace_back(fixture.get_playback().get_machine().get_clock(), fixture.get_playback().get_picture());
        fixture.hold_key(index % 2 == 0 ? "a" : "s", 0);
        fixture.hold_key("f6");
    }
    CHECK(fixture.get_frame() == 34);
    CHECK((states.front().second != states.back().second));
    for (; !states.empty(); states.pop_back()) {
        fixture.hold_key("f7");
        CHECK(fixture.get_playback().get_machine().get_clock() == states.back().first);
        CHECK((fixture.get_playback().get_picture() == states.back().second));
    }
    fixture.hold_key("f5");
    fixture.hold_key("f7", 20);
    CHECK(fixture.get_frame() == 0);
}

TEST_CASE("after a rewind the recorded keys are replayed, until a key replaces them") {
    PlayerFixture fixture;
    start_game(fixture, Model::spectrum48);
    fixture.hold_key("a", 48);
    fixture.hold_key("f7", 15);
    CHECK(fixture.read_memory("counts") == Bytes{3, 0});
    fixture.run_iterations(4);
    CHECK(fixture.read_memory("counts") == Bytes{7, 0});
    fixture.hold_key("joy-fire", 2);
    fixture.run_iterations(40);
    CHECK(fixture.read_memory("counts") == Bytes{7, 2});
    // The checkpoints of the replaced run must be gone.
    fixture.hold_key("f7");
    CHECK(fixture.read_memory("counts") == Bytes{7, 2});
    fixture.hold_key("f4", 30);
    CHECK(fixture.read_memory("counts") == Bytes{0, 0});
}

TEST_CASE("saving an included file rebuilds and replays the keys, and an error keeps the window open") {
    PlayerFixture fixture;
    fixture.start_player("game.asm", " include \"settings.inc\"" + std::string(spectrum_counter_source));
    const auto get_panel_text = [&] { return fixture.get_player().make_display_text().top_panel.text; };
    CHECK(contains(get_panel_text(), "settings.inc"));
    fixture.save_file("settings.inc", "INCREMENT equ 1\n");
    fixture.hold_key("a", 5);
    fixture.hold_key("f5");
    const i64 frame = fixture.get_frame();
    CHECK(fixture.read_memory("counts") == Bytes{5, 0});

    fixture.save_file("settings.inc", "INCREMENT equ missing\n");
    CHECK(contains(get_panel_text(), "[undefined-symbol]"));
    CHECK(std::ranges::contains(fixture.window.picture.pixels, player::failure_colour));
    // A build that ends early does not lose the position.
    fixture.save_file("settings.inc", "INCREMENT equ 1\n org $7000\nearly: ret\n end early\n");
    CHECK(contains(get_panel_text(), "exited in frame 0"));
    fixture.save_file("settings.inc", "INCREMENT equ 3\n");
    CHECK(get_panel_text().empty());
    CHECK(fixture.get_frame() == frame);
    CHECK(fixture.read_memory("counts") == Bytes{15, 0});

    fixture.window.events.emplace_back(player::WindowEvent::closed);
    CHECK_FALSE(fixture.get_player().run_iteration());
}

TEST_CASE("a test's run is shown with its pokes, keys, calls and verdict") {
    PlayerFixture fixture;
    fixture.directory.write("game.asm", "INCREMENT equ 1\n org $7000\ndouble: ld hl,counts\n sla (hl)\n ret" +
                                            std::string(spectrum_counter_source));
    fixture.start_player("game.wick.toml", R"(program = "game.asm"
[[test]]
name = "counts"
keys = ["3..6:a", "9..99:joy-fire"]
[[test.step]]
until = "main"
count = 5
[[test.step]]
poke = { counts = "10" }
frames = 6
[[test.step]]
call = "double"
for_each = { b = "0..3" }
preserves = ["b"]
[[test.step]]
call = "double"
memory = { counts = "2401" }
[[test]]
name = "is wrong"
call = "double"
set = { b = 1 }
expect = { b = 2 }
)");
    const auto get_panel_text = [&] { return fixture.get_player().make_display_text().top_panel.text; };
    // The fifth arrival is in frame 4, so A is counted twice after the poke. The test ignores the user's keys.
    fixture.hold_key("a", 20);
    CHECK(get_panel_text() == "pass  counts");
    CHECK(fixture.get_frame() == 10);
    CHECK(fixture.read_memory("counts") == Bytes{0x24, 1});
    fixture.hold_key("f7");
    fixture.hold_key("f7");
    CHECK(fixture.read_memory("counts") == Bytes{0x12, 1});

    fixture.hold_key("f5", 4);
    fixture.hold_key("f5", 2);
    fixture.hold_key("a", 2);
    CHECK(fixture.read_memory("counts") == Bytes{0x26, 1});

    fixture.hold_key("f4");
    fixture.hold_key("tab", 2);
    CHECK(get_panel_text().starts_with("FAIL  is wrong\n"));
    fixture.save_file("game.asm", " org $8000\ndouble: sla b\n ret\n");
    CHECK(get_panel_text() == "pass  is wrong");
}

TEST_CASE("the overlay shows a routine where the beam was, and its budgets") {
    // Each program sets the border's colour at the start of `bar`, and resets it at the end.
    const auto [model, source, expected_cycles] = GENERATE(std::tuple(Model::pentagon, R"(
        org $8000
start:  ei
main:   halt
        ld bc,490
.wait:  dec bc
        ld a,b
        or c
        jr nz,.wait
        ld a,2
        call bar
        jr main
bar:    out ($FE),a     ; wick: budget=1000
        ld b,100
.loop:  djnz .loop
        xor a
        out ($FE),a
        ret
        end start
)",
                                                                      11 + 7 + 99 * 13 + 8 + 4 + 11 + 10),
                                                           std::tuple(Model::st, R"(
        clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1
        clr.b   $FFFFFA09.w
        lea     $FFFF8240.w,a0
        move.w  #$700,d1
        moveq   #0,d2
main:   stop    #$2300
        move.w  #1700,d0
.wait:  dbf     d0,.wait
        bsr.s   bar
        bra.s   main
bar:    move.w  d1,(a0)         ; wick: budget=1000
        move.w  #199,d0
.loop:  dbf     d0,.loop
        move.w  d2,(a0)
        rts
)",
                                                                      8 + 8 + 199 * 12 + 16 + 8 + 16));
    PlayerFixture fixture;
    const Path name = get_source_name(model);
    fixture.directory.write("game.wick.toml", fmt::format("program = '{}'\n[[test]]\nframes = 1\n"
                                                          "budgets = {{ 'main..main' = '2 * frame' }}\n",
                                                          name.string()));
    fixture.start_player(name, source, model);
    fixture.run_iterations(5);
    fixture.hold_key("f2");

    const player::Playback& playback = fixture.get_playback();
    REQUIRE(playback.get_budgets().size() == 2);
    CHECK(playback.get_budgets()[0].section.name == "main..main");
    CHECK(playback.get_budgets()[1].limit == 1000);
    CHECK(playback.get_budget_readings()[1].latest_cycles == expected_cycles);
    CHECK(std::ranges::contains(fixture.window.picture.pixels, player::failure_colour));

    // In a column at the middle of the map, the rows that are red under the tint are those of `bar`. No tint
    // makes the black border or the grey blanking as red.
    const Picture& display = fixture.window.picture;
    int red_row_count = 0, mismatch_count = 0;
    for (int y = 0; y < 160; y += 2) {
        const Colour colour = display.get_pixel(450, y);
        const bool is_bar = player::describe_overlay_position(playback, {450, y}).ends_with(": bar");
        const bool is_red = (colour >> 16 & 0xFF) > 142;
        red_row_count += is_red ? 1 : 0;
        mismatch_count += is_red != is_bar ? 1 : 0;
    }
    CHECK(red_row_count >= 4);
    CHECK(mismatch_count <= 1);
}

TEST_CASE("the sound has the pitch of the program's tone, without gaps between frames") {
    const auto [model, source, expected_hertz] = GENERATE(
        // A half period is 11 + 7 + 7 + 13 * 99 + 8 + 12 T-states, without contention.
        std::tuple(Model::pentagon, " org $8000\n di\nl: out ($FE),a\n xor $10\n ld b,100\n djnz $\n jr l\n",
                   3'500'000.0 / (2 * 1332)),
        std::tuple(Model::spectrum128, R"(
        macro set_psg register,value
        ld bc,$FFFD
        ld a,register
        out (c),a
        ld b,$BF
        ld a,value
        out (c),a
        endm
        org $8000
        set_psg 0,200
        set_psg 1,0
        set_psg 7,$3E
        set_psg 8,15
        jr $
)",
                   1'773'450.0 / (16 * 200)),
        std::tuple(Model::ste, R"(
        clr.l   -(sp)
        move.w  #$20,-(sp)
        trap    #1
        lea     $FFFF8900.w,a0
        move.l  #wave,d0
        movep.l d0,1(a0)
        add.l   #64,d0
        movep.l d0,$D(a0)
        move.b  #$81,$21(a0)
        move.b  #3,1(a0)
wait:   stop    #$2300
        bra.s   wait
wave:   dcb.b   32,100
        dcb.b   32,-100
)",
                   12'517.0 / 64));
    CAPTURE(to_name(model));
    PlayerFixture fixture;
    fixture.start_player(get_source_name(model), source, model);
    fixture.run_iterations(25);
    const std::vector<i16>& samples = fixture.window.samples;
    const double lag = fixture.window.time.count() - static_cast<double>(samples.size()) / (2 * 44'100);
    CHECK((lag > 0 && lag < 0.03));

    // A gap or an overlap would change the length of a period.
    std::vector<double> rising_edges;
    for (std::size_t index = samples.size() / 8 * 2; index < samples.size(); index += 2) {
        if (samples[index - 2] < 0 && samples[index] >= 0) rising_edges.push_back(static_cast<double>(index) / 2);
    }
    REQUIRE(rising_edges.size() > 50);
    double max_error = 0;
    for (std::size_t index = 1; index < rising_edges.size(); ++index)
        max_error =
            std::max(max_error, std::abs(rising_edges[index] - rising_edges[index - 1] - 44'100 / expected_hertz));
    CHECK(max_error < 1.5);
}
