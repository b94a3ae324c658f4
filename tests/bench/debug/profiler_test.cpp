#include "bench/profiler/profiler.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "tests/bench/debug/observed_program.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

// Expected cycles are sums of the figures in Zilog's and Motorola's manuals.
namespace {

bench::profiler::Profile profile_call(Model model, std::string_view text) {
    ObservedProgram program(model, text, bench::session::StartMode::cold);
    bench::profiler::Profiler profiler(program.get_source_map());
    const bench::session::RunResult result = program.call_routine(profiler, "go");
    REQUIRE(result.end_reason == bench::session::RunEndReason::returned);
    bench::profiler::Profile profile = std::move(profiler).finish_profile();
    REQUIRE(profile.total.get_total_cycles() == result.cycles);
    return profile;
}

const bench::profiler::Profile::Routine& find_routine(const bench::profiler::Profile& profile, std::string_view name) {
    const auto matches = std::ranges::find(profile.routines, name, &bench::profiler::Profile::Routine::name);
    REQUIRE(matches != profile.routines.end());
    return *matches;
}

/// Formats "name own inclusive calls" for each routine, in order of first execution.
std::string format_routine_costs(const bench::profiler::Profile& profile) {
    std::vector<std::string> entry;
    entry.reserve(profile.routines.size());
    for (const bench::profiler::Profile::Routine& profiled_routine : profile.routines) {
        entry.push_back(fmt::format("{} {} {} {}", profiled_routine.name, profiled_routine.own.busy,
                                    profiled_routine.inclusive.busy, profiled_routine.calls));
    }
    return join(entry, ", ");
}

constexpr std::string_view two_routine_source = R"(        org $8000
        MACRO twice
        nop
        nop
        ENDM
go:     call inner      ; </script><b>caf)"
                                                "\xE9"
                                                R"(
        call inner
        ret
inner:  twice
        ret
unused: ret
)";

}  // namespace

TEST_CASE("calls are tracked for every way of calling and returning") {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"/go: call a1|call a1|ret/a1: call a2|ret/a2: nop|ret", "go 44 126 1, a1 54 82 2, a2 28 28 2"},
        // A tail call, and a fall-through into the next routine.
        {"/go: call a1|ret/a1: jp a2/a2: nop/a3: ret", "go 27 51 1, a1 10 24 1, a2 4 14 1, a3 10 10 1"},
        // Recursion counts once in the inclusive figure.
        {"/go: ld b,3|call down|ret/down: dec b|call nz,down|ret", "go 34 120 1, down 86 86 3"},
        // SP as a data pointer, with a RET that is only a jump.
        {"/go: call a1|nop|ret/a1: ld (.b+1),sp|ld sp,.t|pop hl|ret/.b: ld sp,0|ret/.t: dw 0,.b",
         "go 31 101 1, a1 70 70 1"},
        // Returns by a jump, past two calls, and with the caller's argument removed.
        {"/go: call a1|nop|ret/a1: pop hl|jp (hl)", "go 31 45 1, a1 14 14 1"},
        {"/go: call a1|nop|ret/a1: call a2|ret/a2: pop hl|ret", "go 31 68 1, a1 17 37 1, a2 20 20 1"},
        {"/go: push hl|call a1|nop|ret/a1: pop hl|ex (sp),hl|ret", "go 42 81 1, a1 39 39 1"},
        // The labels of a routine's loops belong to it, but the main loop is not part of the start-up code.
        {"/go: call a1|ret/a1: ld b,3/a2: or a|jr z,a3/a3: djnz a2|ret", "go 27 126 1, a1 99 99 1"},
        {"/go: ld b,3/a1: nop/a2: djnz a1|ret", "go 7 63 1, a1 12 56 1, a2 44 44 3"},
        // Code generated at run time is named by its address.
        {"/go: ld a,$C9|ld ($C000),a|call $C000|ret", "go 47 57 1, $C000 10 10 1"},
    };
    for (const auto& entry : cases) {
        CAPTURE(entry.first);
        CHECK(format_routine_costs(profile_call(spectrum_model, entry.first)) == entry.second);
    }
}

TEST_CASE("routines at one address in two banks are counted separately") {
    const bench::profiler::Profile profile =
        profile_call(Model::spectrum128,
                     "|device zxspectrum128/go: ld (.b+1),sp|ld sp,$A000|ld bc,$7FFD|ld a,4|out "
                     "(c),a|call in4|ld a,6|out (c),a|call in6|xor a|out (c),a/.b: ld sp,0|ret"
                     "|slot 3|page 4|org $C000/in4: ret|page 6|org $C000/in6: nop|ret");
    CHECK(find_routine(profile, "in4").own.busy == 10);
    CHECK(find_routine(profile, "in6").own.busy == 14);
}

TEST_CASE("bus wait states are counted separately") {
    // EXG takes 6 cycles, and the next instruction's fetch waits 2 cycles for a bus slot.
    const bench::profiler::Profile profile = profile_call(Model::st, "/go: bsr.s one|rts/one: exg d0,d1|nop|rts");
    CHECK(profile.total.busy - profile.total.waits == 18 + 16 + 6 + 4 + 16);
    CHECK(find_routine(profile, "one").own.waits == 2);
}

TEST_CASE("interrupt cycles are attributed to the handler, and waiting is counted as idle") {
    const char* wait = GENERATE("halt", "ld a,(hl)|or a|jr z,.wait|ld (hl),0");
    ObservedProgram program(spectrum_model,
                            fmt::format("|di|ld sp,$A000|ld a,$90|ld i,a|im 2|ld hl,tick|ld ($90FF),hl|ld hl,flag|ei"
                                        "/main: call work/.wait: {}|jr main"
                                        "/work: ld de,4000/.more: dec de|ld a,d|or e|jp nz,.more|ret"
                                        "/tick: ld (hl),1|ei|ret/flag: db 0",
                                        wait));
    bench::profiler::Profiler profiler(program.get_source_map());
    const bench::session::RunResult result = bench::session::run_program(
        program.session,
        {.until = bench::session::Address{program.resolve_label("main")}, .arrival_count = 11, .observers{&profiler}});
    const bench::profiler::Profile profile = std::move(profiler).finish_profile();

    CHECK(find_routine(profile, "work").inclusive.busy == 10 * (10 + 4000 * 24 + 10));
    const bench::profiler::Profile::Routine& tick = find_routine(profile, "tick");
    CHECK(tick.calls >= 13);
    CHECK(tick.own.busy == tick.calls * (19 + 10 + 4 + 10));
    CHECK(find_routine(profile, "main").own.idle == profile.total.idle);
    CHECK(profile.total.idle > 0);
    CHECK(profile.total.get_total_cycles() == result.cycles);
}

TEST_CASE("skipped frames are excluded from every count") {
    ObservedProgram program(spectrum_model,
                            "|di|call setup/main: call work|jr main/setup: djnz $|ret/work: ld b,9|djnz $|ret");
    bench::profiler::Profiler profiler(program.get_source_map(), 2);
    program.run_frames(profiler, 5);
    const bench::profiler::Profile profile = std::move(profiler).finish_profile();
    CHECK(profile.frames.size() == 3);
    CHECK(std::abs(profile.total.get_total_cycles() - 3 * 69888) < 17);
    CHECK(find_routine(profile, "setup").own.get_total_cycles() == 0);
    CHECK(find_routine(profile, "main").inclusive.busy == profile.total.busy);
    CHECK(find_routine(profile, "main").own.busy + find_routine(profile, "work").inclusive.busy == profile.total.busy);
}

TEST_CASE("a profile retains only the busiest frame unless all are requested") {
    // The interrupt that starts frame 7 is the seventh, and the only one after which there is work.
    ObservedProgram program(spectrum_model,
                            "|ld a,$90|ld i,a|im 2|ld hl,tick|ld ($90FF),hl|ld b,9|djnz $|ld c,7|ei"
                            "/main: halt|dec c|call z,work|jr main/work: djnz $|ret/tick: ei|ret");
    const bench::profiler::FrameRetention retention =
        GENERATE(bench::profiler::FrameRetention::busiest, bench::profiler::FrameRetention::all);
    bench::profiler::Profiler profiler(program.get_source_map(), 2, retention);
    program.run_frames(profiler, 40);
    const bench::profiler::Profile profile = std::move(profiler).finish_profile();
    CHECK(profile.frame_count == 38);
    REQUIRE(profile.frames.size() == (retention == bench::profiler::FrameRetention::busiest ? 1 : 38));
    CHECK(profile.frames[profile.busiest_frame_index].number == 7);
    CHECK(profile.frames[profile.busiest_frame_index].timeline.empty());
}

TEST_CASE("every table of a profile adds up to the run's cycles") {
    const char* sample =
        GENERATE("flame/flame.asm", "flame/flame_fast.asm", "walls/walls.asm", "sprite/sprite.s", "walls/walls.s");
    CAPTURE(sample);
    const bench::session::LoadedProgram program =
        bench::session::load_program({.path = get_source_directory() / "samples" / sample});
    bench::session::Session plain(program, {}, bench::session::StartMode::booted);
    bench::session::Session profiled(program, {}, bench::session::StartMode::booted);
    bench::profiler::Profiler profiler(profiled.get_symbols());
    const Cycles cycles = bench::session::run_program(plain, {.frames = 60}).cycles;
    REQUIRE(bench::session::run_program(profiled, {.frames = 60, .observers{&profiler}}).cycles == cycles);
    const bench::profiler::Profile profile = std::move(profiler).finish_profile();

    bench::profiler::Cost routines;
    bench::profiler::Cost frames;
    Cycles timelines = 0;
    for (const bench::profiler::Profile::Routine& entry : profile.routines) routines += entry.own;
    for (const bench::profiler::Profile::Frame& frame : profile.frames) {
        frames += frame.cost;
        for (const bench::profiler::Profile::RoutineCycles& share : frame.timeline) timelines += share.cycles;
    }
    CHECK(profile.total.get_total_cycles() == cycles);
    CHECK(routines.get_total_cycles() == cycles);
    CHECK(timelines == cycles);
    CHECK(routines.idle == frames.idle);
    CHECK(routines.waits == frames.waits);
}

TEST_CASE("the terminal and JSON reports list routines and lines") {
    const TemporaryDirectory scratch;
    scratch.write("t.asm", two_routine_source);
    const ProcessResult table = scratch.run("wick profile t.asm --call go | tr -s ' '");
    CAPTURE(table.out, table.err);
    CHECK(contains(table.out, "80 cycles on the 48K"));
    CHECK(contains(table.out, "\ninner 36 45.0% 36 45.0% 2\n"));
    CHECK(contains(table.out, "\nt.asm:10 ret 20 25.0% 2\n"));
    const auto json = nlohmann::json::parse(scratch.run("wick profile t.asm --call go --json").out);
    CHECK(json.at("cycles") == 80);
    CHECK(json.at("frames").at(0).at("busy") == 80);
    CHECK(scratch.run("wick profile t.asm --call go --html t.asm").status != 0);
    CHECK(scratch.read_string("t.asm") == two_routine_source);
}

TEST_CASE("source lines are counted as the assembler counts them") {
    const TemporaryDirectory scratch;
    const std::string_view end = GENERATE("\n", "\r\n", "\r", "\r\r\n");
    scratch.write("t.asm", fmt::format("\xEF\xBB\xBFgo: nop{0} inc hl{0} ret{0}", end));
    const ProcessResult table = scratch.run("wick profile t.asm --origin 0x8000 --call go | tr -s ' '");
    CAPTURE(table.out, table.err);
    CHECK(contains(table.out, "t.asm:1 go: nop 4"));
    CHECK(contains(table.out, "t.asm:3 ret 10"));
}

TEST_CASE("callgrind_annotate reads the export") {
    if (!has_program("callgrind_annotate")) return;
    const TemporaryDirectory scratch;
    scratch.write("t.asm", two_routine_source);
    const ProcessResult run = scratch.run(
        "wick profile t.asm --call go --callgrind out >/dev/null && "
        "callgrind_annotate --inclusive=yes --show=Cycles --show-percs=no out | tr -s ' '");
    CHECK_THAT(run.err, Catch::Matchers::Equals(""));
    CAPTURE(run.out);
    CHECK(contains(run.out, "80 PROGRAM TOTALS"));
    CHECK(contains(run.out, "80 t.asm:go"));
    CHECK(contains(run.out, "36 t.asm:inner"));
}

TEST_CASE("genhtml reads the coverage") {
    if (!has_program("genhtml")) return;
    const TemporaryDirectory scratch;
    scratch.write("t.asm", two_routine_source);
    const ProcessResult run = scratch.run("wick profile t.asm --call go --lcov t.info && genhtml -o coverage t.info");
    CAPTURE(run.out, run.err);
    CHECK(run.status == 0);
    CHECK(contains(run.out, "(7 of 8 lines)"));
    CHECK(contains(run.out, "(2 of 3 functions)"));
    CHECK(contains(scratch.read_string("t.info"), "DA:11,0\n"));
}

TEST_CASE("the HTML page renders in Chromium and escapes source text") {
    const TemporaryDirectory scratch;
    scratch.write("t.asm", two_routine_source);
    REQUIRE(scratch.run("wick profile t.asm --call go --html page.html").status == 0);
    CHECK(!contains(scratch.read_string("page.html"), "<b>"));
    CHECK(!contains(scratch.read_string("page.html"), "http"));

    if (!has_optional_program("chromium")) return;
    const ProcessResult browser = scratch.run(
        "timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
        "--user-data-dir=browser --enable-logging=stderr --dump-dom page.html");
    CHECK(!contains(browser.err, "CONSOLE"));
    CHECK(contains(browser.out, "45.0%, 2 calls"));
    CHECK(contains(browser.out, "&lt;/script&gt;&lt;b&gt;caf"));
}
