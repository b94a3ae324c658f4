// Breakpoints, steps and reverse execution. Cycle counts are those of the CPUs' manuals.
#include <random>
#include <ranges>

#include "tests/editor/dap_client.hpp"
#include "tests/editor/dap_programs.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

using DapJson = DapClient::Json;

void set_one_breakpoint(DapClient& client, const std::string& command, const DapJson& breakpoint) {
    REQUIRE(client.request(command, {{"breakpoints", DapJson::array({breakpoint})}})["breakpoints"][0]["verified"] ==
            true);
}

std::string step_and_describe(DapClient& client, const std::string& command, const std::string& granularity = "line") {
    CHECK(client.run_until_stop(command, {{"granularity", granularity}})["reason"] == "step");
    return client.describe_stack();
}

/// Returns the call stack, the registers, the time, the chips' registers and the RAM that the programs change.
std::string capture_state(DapClient& client, bool is_z80) {
    std::string state = client.request("stackTrace").dump() + std::to_string(client.evaluate("clock"));
    for (const char* scope : {"Registers", "Symbols", "Stack"})
        state += client.list_variables(client.find_scope(scope)).dump();
    for (const DapJson& chip : client.list_variables(client.find_scope("Chips"))) {
        state +=
            chip["variablesReference"] == 0 ? chip.dump() : client.list_variables(chip["variablesReference"]).dump();
    }
    for (const char* address : {is_z80 ? "0x4000" : "0x400", is_z80 ? "0x5C00" : "0x78000", "0xC000"})
        state += client.request("readMemory", {{"memoryReference", address}, {"count", 256}}).dump();
    return state;
}

}  // namespace

TEST_CASE("stepping back N and forward N passes through the same states on every machine") {
    const std::string machine = GENERATE("48k", "128k", "plus3", "pentagon", "st", "ste");
    const bool is_z80 = !machine.starts_with("st");
    DapClient client;
    client.launch(is_z80 ? "a.asm" : "a.s", is_z80 ? z80_interrupt_program : m68000_interrupt_program,
                  {{"machine", machine}});
    std::mt19937 random(static_cast<unsigned>(machine.size()));
    for (const std::string granularity : {"instruction", "statement"}) {
        client.request("continue");
        client.run_slices(2 + static_cast<int>(random() % 3));
        client.run_until_stop("pause");
        const std::size_t step_count = 30 + random() % 20;
        CAPTURE(machine, granularity, step_count);

        std::vector<std::string> states;
        for (std::size_t i = 0; i < step_count; ++i) {
            states.push_back(capture_state(client, is_z80));
            client.run_until_stop("stepBack", {{"granularity", granularity}});
        }
        REQUIRE(std::ranges::adjacent_find(states) == states.end());
        for (; !states.empty(); states.pop_back()) {
            client.run_until_stop("stepIn", {{"granularity", granularity}});
            CAPTURE(states.size());
            REQUIRE((capture_state(client, is_z80) == states.back()));
        }
    }
}

TEST_CASE("steps go into, over and out of macros and calls, and back") {
    DapClient client;
    CHECK(client.launch("a.asm", z80_counting_program)["reason"] == "entry");
    CHECK(client.describe_stack() == "start:  di");
    client.run_until_stop("next");
    client.run_until_stop("next");
    CHECK(step_and_describe(client, "next") == "add_twice 3");
    CHECK(step_and_describe(client, "next") == "call update");
    CHECK(client.list_variables(client.find_scope("Time"))["cycles since the last stop"]["value"] == "14");
    CHECK(step_and_describe(client, "stepBack") == "add_twice 3");
    CHECK(step_and_describe(client, "stepIn") == "add a,amount < add_twice 3");
    CHECK(step_and_describe(client, "next") == "adc a,amount < add_twice 3");
    CHECK(client.evaluate("a") == 3);
    CHECK(step_and_describe(client, "stepOut") == "call update");
    CHECK(step_and_describe(client, "stepIn") == "update: ld hl,(cursor) < call update");
    CHECK(client.request("stackTrace")["stackFrames"][0]["name"] == "update");
    CHECK(step_and_describe(client, "stepOut") == "djnz .next");
    CHECK(client.list_variables(client.find_scope("Time"))["cycles since the last stop"]["value"] == "55");
    CHECK(step_and_describe(client, "stepBack") == "ret ; from update < call update");

    client.set_line_breakpoint("ldir");
    client.run_until_stop("continue");
    CHECK(step_and_describe(client, "stepIn", "instruction") == "ldir");
    CHECK(client.evaluate("bc") == 3);
    CHECK(step_and_describe(client, "next") == "ei");
    CHECK(client.run_until_stop("continue")["exitCode"] == 0);
    CHECK(client.events.back()["event"] == "terminated");
}

TEST_CASE("each nested macro call is a line with a stack frame, in a source and in a symbol file") {
    constexpr std::string_view source = R"(        org $8000
        macro leaf
        inc a
        inc b
        endm
        macro branch
        leaf ; first
        leaf ; second
        inc c
        endm
        xor a
        rept 2
        branch ; root
        endr
        ret
)";
    DapClient client;
    client.directory.write("a.asm", source);
    REQUIRE(client.directory.run("wick asm a.asm -o a.o && wick link a.o -o a.sna --sym a.sym").status == 0);
    const std::string program = GENERATE("a.asm", "a.sna");
    client.launch("a.asm", source, {{"program", program}});

    const std::vector<std::string> stacks{"xor a",
                                          "branch ; root",
                                          "leaf ; first < branch ; root",
                                          "inc a < leaf ; first < branch ; root",
                                          "inc b < leaf ; first < branch ; root",
                                          "leaf ; second < branch ; root",
                                          "inc a < leaf ; second < branch ; root"};
    for (const std::string& stack : stacks | std::views::drop(1)) CHECK(step_and_describe(client, "stepIn") == stack);
    for (const std::string& stack : stacks | std::views::reverse | std::views::drop(1))
        CHECK(step_and_describe(client, "stepBack") == stack);

    client.set_line_breakpoint("leaf ; first");
    client.run_until_stop("continue");
    CHECK(client.describe_stack() == "leaf ; first < branch ; root");
    client.set_line_breakpoint("ret");
    CHECK(step_and_describe(client, "next") == "leaf ; second < branch ; root");
    CHECK(step_and_describe(client, "stepIn") == "inc a < leaf ; second < branch ; root");
    CHECK(step_and_describe(client, "stepOut") == "inc c < branch ; root");
    CHECK(step_and_describe(client, "stepOut") == "branch ; root");
    CHECK(client.evaluate("a") == 2);
    CHECK(step_and_describe(client, "next") == "ret");
    CHECK(client.evaluate("a") == 4);
}

TEST_CASE("a step over skips interrupt handlers and TOS, and a step in enters the handlers") {
    DapClient client;
    client.launch("a.s", m68000_interrupt_program);
    client.set_line_breakpoint("main:");
    client.run_until_stop("continue");
    CHECK(step_and_describe(client, "next") == "set_colour d3");
    CHECK(step_and_describe(client, "next") == "bsr     print");
    CHECK(step_and_describe(client, "next") == "moveq   #9,d4");
    CHECK(client.take_output() == "x");

    client.set_line_breakpoint("Cconout");
    client.run_until_stop("continue");
    CHECK(step_and_describe(client, "stepIn") == "addq.l  #4,sp < bsr     print");
    client.set_line_breakpoint("handler:");
    client.run_until_stop("continue");
    CHECK(client.request("stackTrace")["stackFrames"][1]["name"] == "main (interrupted)");
    CHECK(step_and_describe(client, "stepOut") == "set_colour d3");
}

TEST_CASE("breakpoints have conditions, hit counts and log messages") {
    const bool is_z80 = GENERATE(true, false);
    const std::string counter = is_z80 ? "b" : "d1";
    DapClient client;
    client.launch(is_z80 ? "a.asm" : "a.s", is_z80 ? z80_counting_program : m68000_counting_program);
    const auto run_to_breakpoint = [&](const DapJson& options) {
        client.run_until_stop("restart");
        const DapJson id = client.set_line_breakpoint("update:", options)["id"];
        const DapJson stop = client.run_until_stop("continue");
        CHECK(stop["reason"] == "breakpoint");
        CHECK(stop["hitBreakpointIds"] == DapJson::array({id}));
        return client.evaluate(counter);
    };
    CHECK(run_to_breakpoint({{"condition", counter + " == 2"}}) == 2);
    CHECK(run_to_breakpoint({{"condition", "[cursor] == buffer + 1 && [[cursor] - 1] == 5"}}) == 4);
    CHECK(run_to_breakpoint({{"hitCondition", "3"}}) == 3);
    CHECK(run_to_breakpoint({{"hitCondition", "> 3"}}) == 2);
    CHECK(run_to_breakpoint({{"hitCondition", "%2"}, {"condition", counter + " < 5"}}) == 3);
    CHECK(contains(client.set_line_breakpoint("update:", {{"condition", "score == 5"}})["message"].get<std::string>(),
                   "[LABEL]"));
    CHECK(client.set_line_breakpoint("update:", {{"hitCondition", "often"}})["verified"] == false);

    client.run_until_stop("restart");
    client.set_line_breakpoint("update:", {{"logMessage", "n={" + counter + "} {"}});
    CHECK(client.run_until_stop("continue")["exitCode"] == (is_z80 ? 0 : 7));
    CHECK(client.take_output() == "n=5 {\nn=4 {\nn=3 {\nn=2 {\nn=1 {\n");
}

TEST_CASE("each repetition of a line is a breakpoint and a step, but each statement of a line is not") {
    const auto [lines, increment] = GENERATE(table<std::string, int>(
        {{" rept 3\n inc a\n endr\n", 1}, {" .3 inc a\n", 1}, {" rept 3\n inc a : inc a\n endr\n", 2}}));
    CAPTURE(lines);
    DapClient client;
    client.launch("a.asm", " org $8000\n xor a\n" + lines + " ret\n");
    client.set_line_breakpoint("inc a", {{"hitCondition", "2"}});
    CHECK(client.run_until_stop("continue")["reason"] == "breakpoint");
    CHECK(client.evaluate("a") == increment);
    client.run_until_stop("next");
    CHECK(client.evaluate("a") == 2 * increment);
}

TEST_CASE("a data breakpoint names the blitter as the writer") {
    DapClient client;
    client.launch("a.s", R"( clr.l -(sp)
 move.w #$20,-(sp)
 trap #1
 move.w #-1,$ffff8a28.w
 move.l #value,$ffff8a32.w
 move.l #$00010001,$ffff8a36.w
 move.w #$000f,$ffff8a3a.w
 move.w #$c000,$ffff8a3c.w
 nop
 clr.w value
 rts
value: dc.w 0
)",
                  {{"machine", "ste"}});
    set_one_breakpoint(client, "setDataBreakpoints", {{"dataId", "value:2"}});
    for (const char* start : {"the blitter wrote 0xFFFF to", "a.s:10 wrote 0x0000 to"})
        CHECK(client.run_until_stop("continue")["description"].get<std::string>().starts_with(start));
}

TEST_CASE("a data breakpoint shows the whole value that an instruction writes") {
    const bool is_z80 = GENERATE(true, false);
    DapClient client;
    client.launch(is_z80 ? "a.asm" : "a.s", is_z80 ? " org $8000\n ld hl,$1234\n ld (value),hl\n ret\nvalue: dw 0\n"
                                                   : " move.l #$12345678,value\n rts\nvalue: dc.l 0\n");
    set_one_breakpoint(client, "setDataBreakpoints", {{"dataId", is_z80 ? "value:2" : "value:4"}});
    CHECK(contains(client.run_until_stop("continue")["description"].get<std::string>(),
                   is_z80 ? "wrote 0x1234 to" : "wrote 0x12345678 to"));
}

TEST_CASE("a data breakpoint stops after a stray write, and a reverse run stops before it") {
    const bool is_z80 = GENERATE(true, false);
    DapClient client;
    client.launch(is_z80 ? "a.asm" : "a.s", is_z80 ? z80_counting_program : m68000_counting_program);
    const DapJson info =
        client.request("dataBreakpointInfo", {{"variablesReference", client.find_scope("Symbols")}, {"name", "score"}});
    set_one_breakpoint(client, "setDataBreakpoints", {{"dataId", info["dataId"]}});

    CHECK(client.run_until_stop("continue")["reason"] == "data breakpoint");
    CHECK(client.describe_stack() == (is_z80 ? "inc hl < call update" : "move.l  a0,cursor < bsr.w   update"));
    CHECK(client.evaluate("[score]") == (is_z80 ? 0x0401 : 0x01D2));
    client.run_until_stop("stepOut");
    const DapJson stop = client.run_until_stop("reverseContinue");
    CHECK(contains(stop["description"].get<std::string>(), "writes 0x01 to"));
    CHECK(client.describe_stack() == (is_z80 ? "ld (hl),b < call update" : "move.b  d1,(a0)+ < bsr.w   update"));
    CHECK(client.evaluate("[score]") == 1234);
    CHECK(client.run_until_stop("reverseContinue")["reason"] == "entry");
    CHECK(client.evaluate("clock") == 0);

    set_one_breakpoint(client, "setDataBreakpoints",
                       {{"dataId", "cursor"}, {"accessType", "read"}, {"hitCondition", "2"}});
    client.run_until_stop("continue");
    CHECK(client.evaluate(is_z80 ? "hl - buffer" : "a0 - buffer") == 1);
    CHECK(client.request("dataBreakpointInfo", {{"name", "sp"}})["dataId"].is_null());
}

TEST_CASE("a reverse run finds a write that many checkpoints have followed, and evaluates conditions") {
    DapClient client;
    client.launch("a.asm", z80_interrupt_program, {{"machine", "128k"}});
    client.request("continue");
    client.run_slices(12);
    client.run_until_stop("pause");
    client.set_line_breakpoint("call copy", {{"condition", "[ticks] == 20"}});
    client.run_until_stop("reverseContinue");
    CHECK(client.evaluate("frame_number") == 20);

    client.request("evaluate", {{"expression", "watch $be80"}, {"context", "repl"}});
    client.run_until_stop("reverseContinue");
    CHECK(client.describe_stack() == "ldir");
    CHECK(client.evaluate("de") == 0xBE80);
}

TEST_CASE("breakpoints distinguish banks") {
    DapClient client;
    client.launch("a.asm", R"(        device zxspectrum128
        org $8000
start:  di
        ld bc,$7ffd
        ld a,$11
        out (c),a
        call first
        ld a,$13
        out (c),a
        call second
        rst 0
        page 1
        org $c000
first:  ld e,1
        ret ; from first
        page 3
        org $c000
second: ld e,3
        ret ; from second
)",
                  {{"machine", "128k"}, {"entry", "start"}});
    CHECK(client.set_line_breakpoint("second:")["instructionReference"] == "0x13C000");
    client.run_until_stop("continue");
    CHECK(client.describe_stack() == "second: ld e,3 < call second");
    CHECK(client.request("readMemory", {{"memoryReference", "0x11C000"}, {"count", 2}})["data"] == "HgE=");
    CHECK(client.request("readMemory", {{"memoryReference", "0xC000"}, {"count", 2}})["data"] == "HgM=");

    set_one_breakpoint(client, "setInstructionBreakpoints", {{"instructionReference", "0xC000"}, {"offset", 2}});
    CHECK(client.run_until_stop("reverseContinue")["reason"] == "instruction breakpoint");
    CHECK(client.describe_stack() == "ret ; from first < call first");
    set_one_breakpoint(client, "setFunctionBreakpoints", {{"name", "first"}});
    CHECK(client.run_until_stop("reverseContinue")["reason"] == "function breakpoint");
    CHECK(client.describe_stack() == "first:  ld e,1 < call first");
}

TEST_CASE("a breakpoint at a beam position stops in each frame, in both directions") {
    const bool is_z80 = GENERATE(true, false);
    DapClient client;
    client.launch(is_z80 ? "a.asm" : "a.s", is_z80 ? z80_interrupt_program : m68000_interrupt_program);
    set_one_breakpoint(client, "setFunctionBreakpoints", {{"name", "beam 280:100"}});
    for (const auto& [command, frame] :
         {std::pair("continue", 0), {"continue", 1}, {"continue", 2}, {"reverseContinue", 1}}) {
        client.run_until_stop(command);
        CHECK(client.evaluate("frame_number") == frame);
        CHECK(client.evaluate("beam_line") == 280);
        // The CPU waits for an interrupt there, in steps of 4 cycles.
        CHECK(client.evaluate("beam_cycle >= 100 && beam_cycle < 104") == 1);
    }
}

TEST_CASE("an edit replaces the future, and is replayed") {
    DapClient client;
    client.launch("a.asm", z80_counting_program);
    client.set_line_breakpoint("ldir");
    client.run_until_stop("continue");
    CHECK(client.evaluate("[score]") == 0x0401);
    client.set_line_breakpoint(".next:", {{"condition", "b == 5"}});
    client.run_until_stop("reverseContinue");
    CHECK(client.request("setVariable", {{"variablesReference", client.find_scope("Registers")},
                                         {"name", "b"},
                                         {"value", "2"}})["value"] == "0x02 (2)");

    client.run_until_stop("stepBack");
    CHECK(client.evaluate("b") != 2);
    client.set_line_breakpoint("ldir");
    client.run_until_stop("continue");
    CHECK(client.evaluate("[buffer].l") == 0x0102);
    CHECK(client.evaluate("[score]") == 1234);
}

TEST_CASE("a crash stops the program, which can then step back") {
    DapClient client;
    const DapJson stop = client.launch(
        "a.s", " lea 1.w,a0\n bsr.s load\n nop\nload: moveq #1,d0\n move.w (a0),d0\n rts\n", {{"stopOnEntry", false}});
    CHECK(stop["reason"] == "exception");
    CHECK(client.request("exceptionInfo")["exceptionId"] == "program-crashed");
    CHECK(client.describe_stack() == "move.w (a0),d0 < bsr.s load");
    CHECK(contains(client.get_error("setExpression", {{"expression", "a0"}, {"value", "0"}}), "step back"));
    CHECK(step_and_describe(client, "stepBack") == "move.w (a0),d0 < bsr.s load");
    CHECK(client.run_until_stop("continue")["reason"] == "exception");
    CHECK(client.run_until_stop("continue")["exitCode"] == 1);
}

TEST_CASE("a finding of --check stops the program at the iteration that causes it") {
    DapClient client;
    client.launch("a.asm",
                  " org $8000\n ld hl,table\nnext: ld a,(hl)\n inc hl\n bit 3,l\n jr z,next\n di\n halt\n org "
                  "$9000\ntable: db 1,2,3\n");
    client.request("setExceptionBreakpoints", {{"filters", DapJson::array({"check"})}});
    const auto check_finding = [&](const std::string& command) {
        CHECK(client.run_until_stop(command)["reason"] == "exception");
        CHECK(client.request("exceptionInfo")["exceptionId"] == "uninitialized-read");
        CHECK(client.describe_stack() == "next: ld a,(hl)");
        return client.evaluate("hl");
    };
    CHECK(check_finding("continue") == 0x9003);
    client.run_until_stop("continue");
    CHECK(client.request("exceptionInfo")["exceptionId"] == "interrupt-deadlock");
    CHECK(check_finding("reverseContinue") == 0x9003);

    client.run_until_stop("stepBack");
    client.request("writeMemory", {{"memoryReference", "0x9003"}, {"data", "AAA="}});
    CHECK(check_finding("continue") == 0x9005);
}

TEST_CASE("debugging a test starts at its failing input, frame or write") {
    DapClient client;
    client.directory.write("a.wick.toml", R"toml(program = "a.asm"
[[test]]
name = "sweep"
call = "double"
for_each = { a = "0..255" }
expect = { a = "(old.a * 2) % 200" }
[[test]]
name = "unset"
call = "add_one"
set = { a = 1 }
expect = { a = 2 }
[[test]]
name = "budget"
frames = 12
keys = ["6..6:space"]
budgets = { draw = 100 }
[[test]]
name = "write"
frames = 12
keys = ["8:space"]
writes_only = ["$5b00:$200"]
[[test]]
name = "steps"
[[test.step]]
frames = 2
[[test.step]]
set = { flag = 9 }
frames = 3
expect = { flag = 0 }
[[test.step]]
frames = 3
)toml");
    const auto [name, line, expression, value] = GENERATE(table<std::string, std::string, std::string, i64>({
        {"sweep", "double: add a,a", "a", 100},
        {"unset", "add_one: adc a,1", "carry", 1},
        {"budget", "draw:   ld a,$7f < call draw", "frame_number", 6},
        {"write", "ld (flag),a < call draw", "frame_number", 8},
        {"steps", "main:   halt", "frame_number * 100 + [flag]", 509},
    }));
    CAPTURE(name);
    const DapJson stop = client.launch("a.asm", R"(        org $8000
        ei
main:   halt
        call draw
        jr main
draw:   ld a,$7f
        in a,($fe)
        rra
        ret c
        ld (flag),a
        ld b,20
        djnz $
        ret
double: add a,a
        ret
add_one: adc a,1
        ret
flag:   db 0
)",
                                       {{"testFile", "a.wick.toml"}, {"testName", name}});
    CHECK(contains(client.take_output(), stop["description"].get<std::string>()));
    CHECK(client.describe_stack() == line);
    CHECK(client.evaluate(expression) == value);
    client.run_until_stop("reverseContinue");
    CHECK(client.evaluate("clock + [flag]") == 0);
}

}  // namespace wick::test
