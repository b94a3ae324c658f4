// Mutation tests: each kind of check passes, and fails with the correct value, line or pixel after one line is changed.

#include "support/picture.hpp"
#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct Mutation {
    std::string keys;
    std::string original;
    std::string replacement;
    std::vector<std::string> expected_output;
    std::string reported_line = {};  ///< part of the source line that the failure names
};

void check_mutations_fail(const TestProgram& program, const std::vector<Mutation>& mutations) {
    for (const Mutation& mutation : mutations) {
        INFO(mutation.keys);
        const TemporaryDirectory directory;
        program.write_files(directory, mutation.keys);
        if (contains(mutation.keys, "expected/"))
            check_output(directory.run("wick test --update"), 0, {"wrote expected/"});
        check_output(directory.run("wick test"), 0, {"1 passed"});

        const TestProgram mutant = program.replace_text(mutation.original, mutation.replacement);
        mutant.write_files(directory, mutation.keys);
        std::vector<std::string> expected_output = mutation.expected_output;
        if (!mutation.reported_line.empty()) expected_output.push_back(mutant.find_location(mutation.reported_line));
        check_output(directory.run("wick test"), 1, expected_output);
    }
}

}  // namespace

TEST_CASE("Z80 cycle checks report the excess and its location") {
    const std::string inputs = "call = 'multiply'\nfor_each = { h = '0..255', e = '1..2' }\n";
    check_mutations_fail(
        make_z80_program(),
        {{"call = 'draw'\ncycles = 30",
          "ld a,$f0",
          "nop : ld a,$f0",
          {"34 cycles, 4 more than the expected 30"},
          "draw:"},
         {"call = 'draw'\ncycles = 30", "ld a,$f0", "xor a", {"27 cycles, 3 fewer than the expected 30"}},
         {"frames = 8\nbudgets = { tick = 54 }", "nop", "nop : nop", {"58 cycles in frame 5, 4 over"}, "tick:"},
         {"frames = 8\nbudgets = { 'lap..lap_end' = '2 * 17 + 30 + 54' }", "nop", "inc hl", {"120 cycles in frame 5"}},
         {"frames = 8\ncycles = { draw = 30 }", "ld a,$f0", "nop : ld a,$f0", {"4 more than the expected 30"}},
         {inputs + "max_cycles = 380",
          "ld d,l",
          "ld d,0",
          {"with h=255, e=1: multiply took 383 cycles, 3 over", "2 of 512 calls failed"}},
         // The ULA first delays a write, by 6, at T-state 14335; this routine writes 17 T-states after its start.
         {"call = 'draw'\nat_cycle = 'any'\nmax_cycles = 36",
          "ld a,$f0",
          "nop : ld a,$f0",
          {"slowest: at_cycle=14314 (40 cycles, 4 over"}},
         {"call = 'draw'\nat_cycle = 14318\ncycles = 36", "ld a,$f0", "xor a", {"took 27 cycles"}}});
}

TEST_CASE("68000 cycle checks report the excess and its location") {
    const std::string inputs = "call = 'multiply'\nfor_each = { d0 = '1..2', d1 = '0..255' }\n";
    check_mutations_fail(
        make_m68000_program(),
        {{"call = 'double'\ncycles = 40",
          "lsl.b   #1",
          "lsl.b   #3",
          {"44 cycles, 4 more than the expected"},
          "double:"},
         {"frames = 8\nbudgets = { tick = 64 }", "nop ", "tst.b (a0) ", {"68 cycles in frame 5, 4 over"}, "tick:"},
         {"frames = 6\nbudgets = { 'lap..lap_end' = 136 }", "nop ", "tst.b (a0) ", {"140 cycles in frame 5"}},
         {inputs + "max_cycles = 100",
          "moveq   #0,d2",
          "move.w  #0,d2",
          {"with d0=1, d1=255: multiply took 104 cycles, 4 over", "2 of 512 calls failed"}},
         {"call = 'beam'\nat_cycle = 'any'\nmax_cycles = 44",
          "nop                             ; 4, once",
          "tst.b (sp) ;",
          {"(48 cycles, 4 over"}}});
}

TEST_CASE("Z80 result checks report the first failing input, byte and line") {
    const std::string inputs = "call = 'multiply'\nfor_each = { h = '0..31', e = '0..255' }\n";
    const std::string same_as_keys = "call = 'double_fast'\nsame_as = 'double'\nfor_each = { a = '0..255' }\n";
    check_mutations_fail(
        make_z80_program(),
        {{inputs + "expect = { hl = 'old.h * old.e' }",
          "ld d,l",
          "ld d,e",
          {"with h=1, e=1: hl is $0101 (257), expected $0001 (1)", "t.wick.toml:6:17:"}},
         {inputs + "sample = 50\nseed = 7\nexpect = { hl = 'old.h * old.e' }",
          "ld d,l",
          "ld d,e",
          {"with h=31, e=255:", "of 50 calls failed"}},
         {"call = 'double'\nset = { a = 0x81 }\nexpect = { a = 2, carry = true }", "sla a", "sll a", {"a is $03 (3)"}},
         // In a cold call, bc is zero before and after both versions.
         {"call = 'multiply'\npreserves = ['bc', 'ix']",
          "pop bc",
          "pop af",
          {"bc is not preserved", "[value-not-preserved]"}},
         {"call = 'double'\nset = { a = 9 }\nmemory = { laps = '00 12 00' }",
          "sla a",
          "inc a",
          {"1 of 3 bytes", "(result): $0A, expected $12"},
          "ld (result),a"},
         {"call = 'tick'\npoke = { laps = '07' }\nmemory = { 'laps:2' = 'expected/laps.bin' }",
          "inc (hl)",
          "dec (hl)",
          {"$06, expected $08"},
          "dec (hl)"},
         {same_as_keys, "add a,a", "rlca", {"[same-as-mismatch]"}},
         {same_as_keys + "results = ['a', 'result']",
          "add a,a",
          "rlca",
          {"with a=128:", "a is $01 (1) after double_fast, but $00"}},
         {same_as_keys, "(result),a ; fast", "(spare),a", {"with a=0:", "(result) and double_fast does not"}},
         {"call = 'double_fast'\nsame_as = 'double'\nset = { a = 1 }",
          "(result),a ; fast",
          "(spare),a",
          {"(result) is $00 after double_fast, but $02"}},
         {"call = 'multiply'\nmax_stack = 2", "ld b,8", "push hl : pop hl : ld b,8", {"4 bytes, 2 over"}, "push hl"},
         {"call = 'double'\nwrites_only = ['result']",
          "(result),a",
          "(spare),a",
          {"(spare)", "[write-not-allowed]"},
          "(spare),a"},
         {"call = 'tick'\ncheck = true", "ld a,(hl)", "ld a,($c000)", {"$C000"}, "($c000)"},
         {"frames = 2\nconsole = 'ok'", "'k'", "'h'", {R"(character 2: it is "oh", expected "ok")"}},
         {"frames = 2\nconsole_contains = 'k'", "'k'", "'h'", {"\"k\"", "[console-mismatch]"}},
         {"frames = 9\nkeys = ['3:space']\nstop = 'exited'\nmemory = { laps = 3 }",
          "ld a,$7f",
          "ld a,$bf",
          {"[stop-mismatch]"}},
         {"until = 'lap'\ncount = 4\nmemory = { laps = '03' }", "inc (hl)", "nop", {"the program never wrote"}}});
}

TEST_CASE("68000 result checks report the first failing input, byte and line") {
    const std::string inputs = "call = 'multiply'\nfor_each = { d0 = '1..3', d1 = '0..$ffff step 256' }\n";
    const std::string same_as_keys = "call = 'double_fast'\nsame_as = 'double'\nfor_each = { d0.b = '0..255' }\n";
    check_mutations_fail(
        make_m68000_program(),
        {{inputs + "expect = { d0 = 'old.d0 * old.d1.w' }",
          "mulu",
          "muls",
          {"with d0=1, d1=32768: d0 is $FFFF8000 (4294934528), expected $00008000 (32768)", "384 of 768 calls"}},
         {"call = 'multiply'\npreserves = 'd1-d7/a0-a6'", "(sp)+,d2", "(sp)+,d0", {"d2 is not preserved"}},
         {"call = 'double'\nset = { d0 = 9 }\nmemory = { result = '12' }",
          "lsl.b ",
          "lsr.b ",
          {"(result): $04, expected $12"},
          "d0,result"},
         {same_as_keys, "add.b   d0,d0", "rol.b   #1,d0", {"with d0.b=128:", "d0 is $00000001 (1) after double_fast"}},
         {same_as_keys, "d0,result ; fast", "d0,spare", {"with d0.b=0:", "(result) and double_fast does not"}},
         {"call = 'multiply'\nmax_stack = 4", "moveq   #0,d2", "bsr double", {"8 bytes, 4 over"}, "bsr double"},
         {"call = 'double'\nwrites_only = ['result:1']",
          "d0,result",
          "d0,spare",
          {"(spare)", "[write-not-allowed]"},
          "d0,spare"},
         {"call = 'tick'\ncheck = true", "cmpi.b  #5,(a0)", "tst.b $60000", {"$060000"}, "$60000"},
         {"frames = 2\nconsole = 'ok'", "\"ok\"", "\"oh\"", {"character 2"}},
         {"frames = 20\nkeys = ['3:space']\nstop = 'exited'",
          "beq.s   main_loop",
          "bra.s main_loop",
          {"[stop-mismatch]"}},
         {"until = 'lap'\ncount = 4\nmemory = { laps = '03' }", "addq.b  #1", "addq.b  #2", {"$06"}, "addq.b"}});
}

TEST_CASE("screen checks report the first differing pixel or frame") {
    check_mutations_fail(
        make_z80_program(),
        {{"frames = 3\nscreen = 'expected/a.scr'", "$f0", "$f1", {"1 pixel, first at x=23, y=9"}, "ld ($4122),a"},
         {"frames = 3\nscreen = 'expected/a.png'", "$f0", "$f3", {"2 pixels", "include the border"}, "ld ($4122),a"},
         {"call = 'draw'\nscreen = 'expected/a.scr'",
          "ret   ",
          "ld ($5821),a : ret",
          {"x=8, y=8: its attribute"},
          "$5821"},
         {"frames = 3\nscreen = 'expected/a.png'", "call tick", "ld ($5a73),a", {"$5A73 was last written"}, "$5a73"},
         {"frames = 9\nevery_frame = 'expected/a.frames'", "nop", "ld ($4800),a", {"frame 5 is the first", "memory"}},
         {"frames = 9\nevery_frame = 'expected/a.frames'",
          "nop",
          "out ($fe),a",
          {"frame 5 is the first", "video output"}}});
    check_mutations_fail(
        make_m68000_program(),
        {{"frames = 3\nscreen = 'expected/a.pi1'", "$f000", "$f100", {"1 pixel, first at x=23, y=9"}, "draw:"},
         {"until = 'lap'\ncount = 3\nscreen = 'expected/a.png'", "$f000", "$f300", {"include the border"}, "draw:"},
         {"frames = 3\nscreen = 'expected/a.png'", "bsr.w   tick", "st 8004(a6)", {"8 pixels"}, "st 8004"},
         {"frames = 9\nevery_frame = 'expected/a.frames'", "nop ", "st 8000(a6) ", {"frame 5 is the first"}}});
}

TEST_CASE("a budget comment applies to every test that reaches its routine") {
    check_mutations_fail(make_z80_program().replace_text("; 10\n        inc", "; wick: budget=54\n        inc"),
                         {{"frames = 8", "nop", "nop : nop", {"58 cycles in frame 5, 4 over"}, "tick:"},
                          {"frames = 8\nconsole = 'ok'", "call tick", "nop", {"[budget-not-measured]"}, "tick:"}});
    check_mutations_fail(make_m68000_program().replace_text("; 8\n        addq", "; wick: budget=64\n        addq"),
                         {{"frames = 8", "nop ", "tst.b (a0) ", {"68 cycles in frame 5, 4 over"}, "tick:"}});
}

TEST_CASE("a screen mismatch writes a difference image") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "call = 'draw'\nscreen = 'a.scr'");
    Bytes screen(6912);
    screen[0x122] = 0xF1;
    screen[0x1800 + 34] = 0x07;
    directory.write("a.scr", screen);
    check_output(directory.run("wick test"), 1, {"64 pixels, first at x=16, y=8", "a.diff.png"});

    const Picture image = decode_png(directory.read("a.diff.png"));
    constexpr u32 gap = 8, panel = 256 + gap;
    REQUIRE(image.width == 3 * panel + gap);
    CHECK(image.get_pixel(gap + 23, gap + 9) == make_rgb(0xC0, 0xC0, 0xC0));
    CHECK(image.get_pixel(panel + gap + 23, gap + 9) == make_rgb(0, 0, 0));
    CHECK(image.get_pixel(2 * panel + gap + 23, gap + 9) == make_rgb(255, 40, 40));
    CHECK(directory.read("a.scr") == screen);
}

TEST_CASE("same_as reports the speed-up") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(directory, "call = 'double_fast'\nsame_as = 'double'");
    check_output(directory.run("wick test"), 0, {"speed-up over double: 1.15x"});  // 31 / 27
}

TEST_CASE("every machine runs the same test") {
    const TemporaryDirectory directory;
    make_z80_program().write_files(
        directory,
        "machine = ['48k', '128k', 'plus3', 'pentagon']\nuntil = 'lap'\ncount = 7\ncall = 'tick'\n"
        "for_each = { laps = '0..9' }\nexpect = { a = 'old.laps + 1' }\nbudgets = { draw = 30 }\n"
        "max_cycles = 54\nwrites_only = ['laps']\nmax_stack = 0\ncheck = true");
    check_output(directory.run("wick test"), 0, {"it (plus3)", "slowest: laps=4", "4 passed"});
    make_m68000_program().write_files(
        directory,
        "machine = ['st', 'ste']\nram = '512K'\nhz = 60\nuntil = 'lap'\ncount = 7\ncall = 'tick'\n"
        "for_each = { laps = '0..9' }\nmemory = { laps = ['old.laps + 1'] }\nmax_cycles = 64");
    check_output(directory.run("wick test"), 0, {"it (ste)", "slowest: laps=4", "2 passed"});
}
