// Programs with bugs that a check could miss, each paired with a similar correct program that must pass.

#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct VerdictCase {
    std::string source;
    std::string keys;
    int status;
    std::vector<std::string> expected_output = {};
};

void check_verdicts(const std::string& file, const std::vector<VerdictCase>& test_cases,
                    std::string_view command = "wick test") {
    for (const VerdictCase& test_case : test_cases) {
        INFO(test_case.source << '\n' << test_case.keys);
        const TemporaryDirectory directory;
        TestProgram{file, (file.ends_with(".asm") ? " org $8000\n" : "") + test_case.source + '\n'}.write_files(
            directory, test_case.keys);
        check_output(directory.run(std::string(command)), test_case.status, test_case.expected_output);
    }
}

const char* const pterm3 = " move.w #3,-(sp)\n move.w #$4c,-(sp)\n trap #1";

}  // namespace

TEST_CASE("same_as detects writes that zeroed memory would hide") {
    const std::string call_keys = "call = 'fast'\nsame_as = 'plain'\n";
    const std::string keys = call_keys + "set = { af = 0, hl = 0, bc2 = 0, de2 = 0, hl2 = 0 }\n";
    const std::string clear =
        "\nplain: exx : ld hl,buf : ld de,buf+1 : ld bc,2 : ld (hl),0 : ldir\n"
        " ld hl,0 : ld de,0 : exx : ret\nbuf: ds 3";
    const std::string counter_routine =
        "\nplain: ld a,2 : ld (n),a\n.l: ld a,(n) : dec a : ld (n),a : jr nz,.l : ret\nn: db 0";
    check_verdicts("p.asm",
                   {{"fast: ret" + clear, keys, 1, {"plain writes", "(buf) and fast does not"}},
                    {"fast: ret" + clear, keys + "results = 'buf'", 1, {"(buf) and fast does not"}},
                    {"start: jr start\nfast: ret" + clear, keys + "frames = 1\nresults = 'buf'", 1, {"(buf) and fast"}},
                    {"fast: ld (buf),a : ld (buf+2),a : ret" + clear, keys, 1, {"(buf+1) and fast does not"}},
                    {"fast: ld (buf),a : ld (buf+1),hl : ret" + clear, keys, 0},
                    {"fast: ld ($9000),a\nplain: ret", keys, 1, {"fast writes $9000 and plain does not"}},
                    {"fast: push hl : pop hl\nplain: ret", keys, 0},
                    {"fast: xor a : ret" + counter_routine, keys, 1, {"(n) and fast does not"}},
                    {"fast: xor a : ret" + counter_routine, keys + "results = 'a'", 0}});
    check_verdicts("p.s",
                   {{"plain: clr.w v\nfast: rts\nv: dc.w 0", call_keys + "results = 'v'", 1, {"(v) and fast does not"}},
                    {"plain: and.w #$ff0f,v\nfast: rts\nv: dc.w 0", call_keys + "results = 'v'", 1, {"(v+1) and fast"}},
                    {"plain: and.w #$ffff,v\nfast: rts\nv: dc.w 0", call_keys + "results = 'v'", 0}});
}

TEST_CASE("same_as compares registers, ports and interrupts") {
    const std::string keys = "call = 'fast'\nsame_as = 'plain'\n";
    const std::string out = "plain: ld bc,$7ffd : ld a,$11 : out (c),a : ret\nfast: ld bc,$7ffd : ld a,$11 : ret";
    const std::string at_100 = keys + "at_cycle = 100";
    check_verdicts("p.asm", {{"fast: ld b,0\nplain: ret", keys, 1, {"depends on register b"}},
                             {"plain: ld b,0\nfast: ret", keys, 1, {"depends on register b"}},
                             {"plain: ld hl,0\nfast: ret", keys + "expect = { hl = 0 }", 1, {"depends on register l"}},
                             {"plain: out ($fe),a\nfast: ret", keys, 1, {"plain writes $00 to the border"}},
                             {"plain: out ($fe),a\nfast: xor a : ret", keys + "set = { a = 0 }\nresults = 'a'", 0},
                             {out, keys + "machine = '128k'\nset = { sp = 0xC000 }", 1, {"port $7FFD"}},
                             {"plain: im 2\nfast: ret", keys, 1, {"the interrupt mode"}},
                             {"plain: im 1\nfast: ret", keys, 1, {"the interrupt mode"}},
                             {"plain: di\nfast: ret", keys, 1, {"disabled after plain"}},
                             {"plain: ei\nfast: ret", at_100, 1, {"enabled after plain"}},
                             {"fast: di : ei\nplain: ret", at_100, 0},
                             {"fast: push af : ld a,i : di : jp po,.x : ei\n.x: pop af\nplain: ret", at_100, 0}});
    check_verdicts("p.s", {{"plain: move #$2700,sr\nfast: move #0,ccr\n rts", keys, 1, {"the system byte of sr"}},
                           {"fast: move sr,-(sp)\n move #$2700,sr\n move (sp)+,sr\nplain: rts", keys, 0}});
}

TEST_CASE("same_as compares the observable effects of device writes") {
    const std::string keys = "call = 'fast'\nsame_as = 'plain'\n";
    const auto make_source = [](const std::string& plain, const std::string& fast) {
        return "plain: " + plain + "\n moveq #0,d0\n rts\nfast: " + fast + "\n moveq #0,d0\n rts";
    };
    const std::string red = "move.w #$700,$ffff8240.w", black = "move.w #0,$ffff8240.w";
    const std::string shape = "move.l #$0d000a00,$ffff8800.w", volume = "move.l #$08000f00,$ffff8800.w";
    const std::string delay = "move.w #20000,d0\n.wait: dbf d0,.wait\n ";
    const std::string command = "move.b #$12,$fffffc02.w", mask = "bclr #5,$fffffa09.w";
    check_verdicts("p.s",
                   {{make_source(red + "\n " + black, black), keys, 1, {"as value 1 for the register at $FF8240"}},
                    {make_source(red + "\n " + red, "move.w #$f00,$ffff8240.w"), keys, 0},
                    {make_source(shape + "\n " + volume, volume + "\n " + shape), keys, 0},
                    {" org $20000\n" + make_source(shape, "nop"), keys + "frames = 0", 1, {"psg13"}},
                    {make_source("move.l #0,$ffff8800.w", "move.b #0,$ffff8802.w"), keys, 1, {"psg0"}},
                    {make_source(shape + "\n " + delay + shape, shape), keys, 1, {"fast does not sound like plain"}},
                    {make_source(command + "\n " + command, command), keys, 1, {"fast writes nothing"}},
                    {make_source(mask, "and.b #$df,$fffffa09.w"), keys, 0},
                    {make_source(mask, "clr.b $fffffa09.w"), keys, 1, {"depends on the byte at $FFFA09"}}});
}

TEST_CASE("same_as compares the beeper's edges") {
    const auto make_source = [](int edge_count, int delay) {
        constexpr std::string_view beep =
            "ld c,{} : xor a\n.edge: xor 16 : out ($fe),a : ld b,{} : djnz $ : dec c : jr nz,.edge : ret\n";
        return "plain: " + fmt::format(beep, 40, 100) + "fast: " + fmt::format(beep, edge_count, delay);
    };
    const std::string keys = "call = 'fast'\nsame_as = 'plain'\n";
    check_verdicts("p.asm", {{make_source(40, 100), keys, 0},
                             {make_source(38, 100), keys, 1, {"fast does not sound like plain"}},
                             {make_source(40, 90), keys, 1, {"fast does not sound like plain"}},
                             {make_source(40, 90), keys + "sound_tolerance = 140", 0}});
}

TEST_CASE("what no step sets or writes remains unset") {
    const std::string source =
        "init: ld d,0 : ld ($9000),de : ret\nf: ld hl,($9000) : add hl,de : ret\ng: adc hl,de : ret";
    const std::string steps = "[[test.step]]\nset = { e = 2, hl = 1 }\n[[test.step]]\ncall = 'init'\n[[test.step]]\n";
    check_verdicts("p.asm", {{source, steps + "call = 'f'\nexpect = { hl = 4 }", 0},
                             {source, steps + "call = 'g'\nexpect = { hl = 3 }", 1, {"depends on the carry flag"}}});
}

TEST_CASE("same_as distinguishes variables from a routine's scratch bytes") {
    const std::string keys = "call = 'fast'\nsame_as = 'plain'\n";
    const std::string counter = "plain: ld a,5 : inc a : ld (plain+1),a : ret\nfast: ld a,5 : inc a :";
    const std::string sum = " ld a,(sum) : add a,3 : ld (sum),a : ret\n";
    check_verdicts(
        "p.asm", {{counter + " ld (fast+1),a : ret", keys, 0},
                  {counter + " ret", keys, 1, {"plain changes its own code at $8001 (plain+1) from $05 to $06"}},
                  {"plain: ld b,a : ret\nfast: ld (.n+1),a\n.n: ld b,0 : ret", keys, 0},
                  {"plain: xor a : ld (sum),a :" + sum + "fast:" + sum + "sum: db 0", keys, 1, {"plain initialises"}}});
    check_verdicts("p.s",
                   {{"plain: clr.w sum\nfast: addq.w #3,sum\n rts\nsum: dc.w 0", keys, 1, {"plain initialises"}}});
}

TEST_CASE("results must name something that a routine writes") {
    const std::string source = "plain: inc a\nfast: or a : ret z : ld (v),a : ret\nv: db 0\nunused: db 0";
    const std::string keys = "call = 'fast'\nsame_as = 'plain'\nfor_each = { a = '0..1' }\n";
    check_verdicts("p.asm",
                   {{source, keys + "results = ['bc', 'unused']", 1, {"neither fast nor plain", "[ineffective-check]"}},
                    {"plain: nop\n" + source.substr(source.find("fast")), keys + "results = ['bc', 'v']", 0}});
}

TEST_CASE("every kind of check of a cold call holds whatever is unset") {
    const std::string call = "call = 'f'\n";
    const std::string delay = "f: call g : ret\ng: inc b : dec b : ret z : nop : nop : ret";
    check_verdicts(
        "p.asm",
        {{delay, call + "max_cycles = 46", 1, {"depends on register b", "p.asm:3:", "register b is read here"}},
         {delay, call + "budgets = { g = 19 }", 1, {"depends on register b", "g took 31 cycles"}},
         {delay, call + "max_cycles = 58", 0},
         {"f: ld a,b : cp $37 : ld a,1 : ret nz : inc a : ret", call + "expect = { a = 1 }", 1, {"initially $37"}},
         {"f: ld a,($9000) : cp 99 : ld a,1 : ret nz : inc a : ret", call + "expect = { a = 1 }", 1, {"initially $63"}},
         {"f: inc e : ld a,0 : ret nz : adc a,a : ret",
          call + "for_each = { h = '0..3', e = '0..255' }\nexpect = { a = 0 }",
          1,
          {"with h=0, e=255: the result depends on the carry flag"}},
         {"f: exx\n ld a,b : exx : ret", call + "expect = { a = 0 }", 1, {"p.asm:3:2: note: register b' is read here"}},
         {"f: ld a,($4000) : ret", call + "expect = { a = 0 }", 1, {"depends on the byte at $4000"}},
         {"f: ld a,($4000) : ret", call + "expect = { a = 0 }\npoke = { '$4000:6912' = '00' }", 0},
         {"f: xor a : ld ($9000),a : ret", call + "preserves = '$9000'", 1, {"$9000 is not preserved"}},
         {"f: ld h,$90 : ld (hl),a : ret", call + "writes_only = '$9000:1'", 1, {"depends on register l"}},
         {"f: jr c,f : ret", call + "max_stack = 0", 1, {"depends on the carry flag", "never returned"}},
         {"f: ld bc,$fffd : ld a,7 : out (c),a : in a,(c) : ret",
          call + "machine = '128k'\nexpect = { a = 0 }",
          1,
          {"register psg7"}},
         {"f: ld bc,$fffd : ld a,7 : out (c),a : in a,(c) : ret",
          call + "machine = '128k'\nset = { psg7 = 56 }\nexpect = { a = 56 }", 0},
         {"f: push bc : push af : ld a,b : and 15 : and 240 : ld l,a : pop af : pop bc : ret",
          call + "expect = { l = 0 }\npreserves = ['af', 'bc']", 0},
         {"f: ld a,'k' : rst 16 : ret", call + "console = 'k'", 0}});
    check_verdicts(
        "p.s",
        {{"f: move.w $ffff825e.w,d0\n rts", call + "expect = { d0.w = 0 }", 1, {"the byte at $FF825E"}},
         {"f: move.w $ffff825e.w,d0\n rts", call + "set = { '$ff825e.w' = 0x123 }\nexpect = { d0.w = 0x123 }", 0},
         {"f: move.w 4(sp),d0\n rts", call + "expect = { d0.w = 0 }", 1, {"[unset-state]"}},
         {"f: move.w v,d0\n rts\n bss\nv: ds.w 1", call + "expect = { d0.w = 0 }", 0}});
    check_verdicts("p.asm",
                   {{"f: ld ($4000),a : ret", call + "screen = 'a.scr'", 1, {"depends on register a"}},
                    {"f: out ($fe),a : ret", call + "screen = 'a.png'", 1, {"the border differs"}},
                    {"f: ld b,9\n.l: xor 16 : out ($fe),a : djnz .l : ret",
                     call + "sound = 'a.sound'",
                     1,
                     {"depends on register a"}},
                    {"f: ld hl,$4000 : set 0,(hl) : ret", call + "screen = 'a.scr'", 0}},
                   "wick test --update >/dev/null 2>&1; wick test");
}

TEST_CASE("a program that exits before the last frame fails unless the test allows the exit") {
    const std::string short_program = " ld a,'k' : rst 16 : ei : halt : call draw\ndraw: ret";
    const std::string budget = "frames = 200\nbudgets = { draw = 100 }\n";
    check_verdicts("p.asm", {{short_program, budget, 1, {"[unexpected-exit]", "200 frames", "stop = \"exited\""}},
                             {short_program, "frames = 200\ncheck = true", 1},
                             {short_program, budget + "stop = 'exited'", 0},
                             {short_program, budget + "keys = '0:space'", 0},
                             {short_program, budget + "keys = '100:space'", 1},
                             {short_program, "frames = 200\nconsole = 'k'", 0, {"the program exited in frame"}},
                             {short_program, "frames = 200\ncall = 'draw'\nmax_cycles = 100", 0}});
    for (const std::string stop : {"", "stop = 'frames'"}) {
        const TemporaryDirectory directory;
        TestProgram{"p.asm", " org $8000\n ret\n"}.write_files(directory, "frames = 200\nscreen = 'a.scr'\n" + stop);
        const ProcessResult result = directory.run("wick test --update");
        check_output(result, 1);
        CHECK(!contains(result.out, "wrote"));
    }
}

TEST_CASE("a label of data has its declared size") {
    const std::string increment_routine = "bump: addq.w #1,score\n rts\n";
    check_verdicts(
        "p.s",
        {{increment_routine + "score: dc.w 0", "call = 'bump'\nexpect = { score = 0 }", 1, {"score is $0001"}},
         {increment_routine + "score:\n ds.w 1", "call = 'bump'\npreserves = 'score'", 1, {"[value-not-preserved]"}},
         {increment_routine + " bss\nscore ds.l 1", "call = 'bump'\nexpect = { score = 0x10000 }", 0},
         {increment_routine + "score: dc.w 0", "call = 'bump'\nexpect = { score.b = 0 }", 0},
         {increment_routine + "score: dc.b 0,0", "call = 'bump'\nexpect = { score = 0 }", 0},
         {increment_routine + "score: dc.w 0",
          "call = 'bump'\nfor_each = { score = [255, 65535] }\nexpect = { score = 'old.score + 1' }", 0}});
    const std::string get = "get: ld hl,(word) : ret\n";
    check_verdicts(
        "p.asm",
        {{get + "word: DW 0 ; not db", "call = 'get'\nset = { word = 300 }\nexpect = { hl = 300 }", 0},
         {get + "word: ds 2", "call = 'get'\npreserves = 'word'", 0, {"warning: word ", "[undeclared-size]"}}});
}

TEST_CASE("an input that has no effect is an error") {
    const std::string loop = "start: ei : halt : call f : jr start\nf: ret\nv: dw 0";
    const std::string budget = "budgets = { f = 10 }\n", call = "call = 'f'\nmax_cycles = 10\n";
    check_verdicts("p.asm",
                   {{loop, budget + "frames = 5\npoke = { 'f' = '00c9' }", 1, {"took 14 cycles", "[budget-exceeded]"}},
                    {loop, call + "set = { b = 7, bc = 0 }", 1, {"setting b", "[ineffective-input]"}},
                    {loop, budget + "frames = 5\nkeys = '5:space'", 1, {"frame 5", "[ineffective-input]"}},
                    {loop, budget + "frames = 5\nkeys = '4..9:space'", 0},
                    {loop, call + "for_each = { b = '0..9', bc = 0 }", 1, {"bc overwrites b", "[ineffective-input]"}},
                    {loop, call + "for_each = { 'v+1' = '0..9', v = 0 }", 1, {"v overwrites v+1"}},
                    {loop, call + "for_each = { bc = '0..512 step 256', c = '0..9' }", 0},
                    {loop, call + "for_each = { pc = '0..9' }", 1, {"[ineffective-input]"}},
                    {loop, call + "for_each = { 256 = '0..9' }", 1, {"t.wick.toml:2:1: error:", "$0100"}}});
}

TEST_CASE("a check of the executed instructions fails if no instruction ran") {
    const std::string loop = "start: jr start";
    check_verdicts("p.asm", {{loop, "frames = 0\ncheck = true", 1, {"[ineffective-check]"}},
                             {loop, "until = 'start'\nmax_stack = 0", 1, {"[ineffective-check]"}},
                             {loop, "until = 'start'\ncount = 2\nmax_stack = 0", 0},
                             {loop, "frames = 0\nmemory = { start = '18 fe' }", 0}});
}

TEST_CASE("old. refers to the value that the test sets, and the zeros of a cold call do not hide a change") {
    const std::string preserved_keys = "call = 'f'\nexpect = { bc = 'old.bc' }";
    const std::string product = "call = 'f'\nfor_each = { h = '0..9', d = '0..9' }\nexpect = { l = 'old.h * old.e' }";
    check_verdicts("p.asm", {{"f: ld bc,0 : ret", preserved_keys, 1, {"depends on register c"}},
                             {"f: ret", preserved_keys, 0},
                             {"f: ld l,0 : ret", product, 1, {"depends on register e"}},
                             {" inc a : ld (v),a : ret\nv: db 0", "set = { a = 4 }\nexpect = { v = 'old.a + 1' }", 0},
                             {" ld hl,v : ld (hl),0 : ret\nv: db 0", "set = { v = 4 }\nexpect = { v = 'old.v' }", 1}});
}

TEST_CASE("every start cycle must produce the expected screen") {
    // An interrupt pushes its return address onto the screen. The slowest call is not necessarily an interrupted one.
    const std::string start =
        " ld a,$90 : ld i,a : im 2 : ld hl,tick : ld ($90ff),hl : ei\nidle: jr idle\n"
        "tick: ei : ret\n";
    const std::string fill = " ld (.sp+1),sp : ld sp,$4840\n dup 32\n push hl\n edup\n.sp: ld sp,0 : ei : ret";
    const std::string keys = "until = 'idle'\ncount = 99\ncall = 'f'\nat_cycle = 'any'\nscreen = 'a.scr'";
    check_verdicts("p.asm",
                   {{start + "f:" + fill, keys, 1, {"the screen differs from that of at_cycle=0"}},
                    {start + "f: di :" + fill, keys, 0}},
                   "wick test --update >/dev/null 2>&1; wick test");
}

TEST_CASE("a range written with a minus sign is an error") {
    const std::string keys = "call = 'f'\nmax_cycles = 10\n";
    check_verdicts("p.asm", {{"f: ret", keys + "for_each = { hl = '0-255' }", 1, {"did you mean 0..255"}},
                             {"f: ret", keys + "for_each = { hl = '-8 - 8 step 2' }", 1, {"did you mean -8..8"}},
                             {"f: ret", keys + "writes_only = '$4000-$57ff'", 1, {"did you mean $4000..$57ff"}},
                             {"f: ret", keys + "for_each = { hl = ['256-1', '(0-255)', '-1', '0..8-1'] }", 0}});
}

TEST_CASE("a program that locks up or executes past its end is detected") {
    const std::string locked_up_source = " call f\n di\n halt\nf: ret";
    const std::string budget = "frames = 20\nbudgets = { f = 100 }\n";
    check_verdicts(
        "p.asm",
        {{locked_up_source, budget + "check = true", 1, {"p.asm:4:2: error:", "(frame 0) [interrupt-deadlock]"}},
         {locked_up_source, budget, 0, {"at p.asm:4, the program is locked up"}},
         {"l: ei : halt : call f : jr l\nf: ret", budget + "check = true", 0}});
    check_verdicts("p.s", {{"f: stop #$2700", "call = 'f'\ncheck = true", 1, {"[interrupt-deadlock]"}},
                           {" moveq #1,d0", "frames = 2\ncheck = true", 1, {"p.s:1:2: error:", "[executes-data]"}},
                           {"", "frames = 2\ncheck = true", 1, {"[no-code-to-run]"}}});
}

TEST_CASE("execution of the cleared BSS is detected in an ST image without source lines") {
    const TemporaryDirectory directory;
    const std::string start = " rept 40\n move.w #0,d0\n endr\n", bss = " bss\n ds.b 100000\n";
    directory.write("off.s", start + bss);
    directory.write("loop.s", "l:" + start + " bra l\n" + bss);
    check_output(directory.run("wick asm off.s -o OFF.PRG"), 0);
    check_output(directory.run("wick asm loop.s -o LOOP.PRG"), 0);
    check_output(directory.run("wick run OFF.PRG --frames 1 --check"), 1, {"data at $012636", "[executes-data]"});
    check_output(directory.run("wick run LOOP.PRG --frames 1 --check"), 0);
}

TEST_CASE("an ST program's exit code is reported") {
    check_verdicts("p.s", {{pterm3, "stop = 'exited'", 1, {"exited with code 3", "exit_code = 3"}},
                           {pterm3, "exit_code = 3", 0},
                           {pterm3, "exit_code = 0", 1, {"the exit code is 3, expected 0"}},
                           {pterm3, "console = ''", 0, {"exited with code 3"}}});
    check_verdicts("p.s", {{pterm3, "", 0, {"exited with code 3"}}}, "wick run p.s");
    check_verdicts("p.s", {{pterm3, "", 0, {"\"exit_code\": 3"}}}, "wick run p.s --json");
}

TEST_CASE("a call that is not made or does not return reports the cause") {
    for (const std::string command : {"run", "profile"}) {
        check_verdicts("p.asm", {{" jr $\nf: ret", "", 1, {"f was never reached, so no call was made"}}},
                       "wick " + command + " p.asm --frames 2 --until f --call f");
    }
    const std::string pages = "f: ld a,$13 : ld bc,$7ffd : out (c),a : ret";
    const std::string keys = "machine = '128k'\ncall = 'f'\nmax_cycles = 100\n";
    check_verdicts("p.asm", {{pages, keys, 1, {"the stack at $FEFE", "[stack-paged-out]", "sp = 0xC000"}},
                             {pages, keys + "set = { sp = 0xC000 }", 0}});
}

TEST_CASE("budget comments apply to an image that was built from their source") {
    const TemporaryDirectory directory;
    TestProgram{"p.asm", " org $8000\nl: call f\n jr l\nf: ; wick: budget=9\n ret\n"}.write_files(
        directory, "frames = 1\ncheck = true");
    check_output(directory.run("wick asm p.asm -o bare.sna"), 0);
    check_output(directory.run("wick test --program bare.sna"), 0, {"p.asm:4", "[budget-not-checked]"});
    check_output(directory.run("wick asm p.asm -o p.sna --sym p.sym"), 0);
    check_output(directory.run("wick test --program p.sna"), 1, {"over the budget of 9"});
    check_verdicts("p.asm",
                   {{"f: nop\n ret ; wick: budget=9", "call = 'f'\ncycles = 14", 1, {"[invalid-budget-comment]"}}});
}

TEST_CASE("wick run --origin sets the address of a source that has no ORG") {
    const TemporaryDirectory directory;
    directory.write("p.asm", "get: ld hl,get\n ret\n");
    check_output(directory.run("wick run p.asm --origin 0x9000 --call get"), 0, {"hl 9000"});
}
