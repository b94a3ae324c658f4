// Tests the built-in ROM, mostly by comparison with OpenSE BASIC, which has the same entry points.

#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {
namespace {

/// Gives both ROMs the same font and colours, clears the screen and opens the upper screen's channel.
const std::string prologue =
    "ld hl,$A000|glyphs: ld a,l|xor h|rlca|add a,l|ld (hl),a|inc hl|bit 2,h|jr z,glyphs|ld hl,$A000|ld ($5C36),hl|"
    "ld ($5C7B),hl|ld a,$38|ld ($5C8D),a|ld ($5C48),a|call $0D6B|ld a,2|call $1601|ld a,-1|ld ($5C8C),a|";

std::string make_print_source(std::string_view bytes) {
    return fmt::format("ld de,text|ld bc,done-text|call $203C|jp done|text: db {}|done:", bytes);
}

TEST_CASE("ROM routines leave the same screen as OpenSE BASIC's") {
    if (!has_file(get_opense_rom_path())) return;
    const std::string source = GENERATE(
        make_print_source("'Hello',13,'a long line that runs over the right edge',13,13,'x',6,'y',6,'zz',8,8,'w'"),
        make_print_source("22,5,30,'wraps',22,21,0,'last',23,20,0,'tab',23,3,0,'below'"),
        make_print_source(
            "16,2,17,6,'a',18,1,'b',19,1,'c',20,1,'d',20,0,21,1,8,'e',16,8,17,1,8,'f',16,9,'g',17,7,'h',19,8,'i'"),
        make_print_source("16,1,17,9,'a',16,6,'b',18,8,'c'"),
        make_print_source("128,129,130,131,132,136,137,143,144,150,164,127,96"),
        make_print_source("'a',$F5,$A5,$C5,$C7,'1',$CB,$F7,$A7,$AE,'x'"),
        std::string("ld b,30|line: push bc|ld a,b|add a,64|rst 16|ld a,13|rst 16|pop bc|djnz line|ld a,'.'|rst 16"),
        "ld a,1|call $1601|" + make_print_source("'lower',22,0,3,'top',22,1,30,'grows by a line',13,'and more'"),
        "call $0D6B|" + make_print_source("'after CLS'"),
        "ld a,$16|ld ($5C8D),a|ld a,1|call $229B|call $0DAF|" + make_print_source("'cleared'") + "|call $0D6E",
        make_print_source("'one',13,'two',13,'three',22,20,0,'low',13,'lower'") + "|ld b,3|call $0E44|call $0DFE",
        std::string("ld bc,$1010|call $0DD9|ld a,'*'|rst 16|ld b,10|call $0E9B|ld (hl),255"),
        std::string("ld bc,907|call $1A1B|ld bc,65535|call $2D2B|call $2DE3|xor a|call $2D28|call $2DE3"),
        std::string("ld hl,123|ld de,45|call $30A9|ld b,h|ld c,l|call $2D2B|call $2DA2|call $1A1B"),
        std::string("ld de,table|ld a,1|call $0C0A|jr done|table: db $80|dc 'no','yes'|done:"),
        std::string("ld bc,$4321|call $22AA|ld (hl),a|ld a,190|ld c,255|call $22B0|ld (hl),a|ld bc,$0102|call $22E5|"
                    "ld bc,$5070|ld de,$0101|call $24BA|ld bc,$4010|ld de,$FFFF|call $24BA"));
    INFO(source);
    const SpectrumFixture built_in(prologue + source + "|di|halt"),
        reference(prologue + source + "|di|halt", SpectrumFixture::booted, make_opense_options());
    REQUIRE(built_in.run_frames(50) == bench::StopReason::frame);
    REQUIRE(reference.run_frames(50) == bench::StopReason::frame);
    const Bytes screen = built_in->encode_screen_file(), expected = reference->encode_screen_file();
    CHECK(std::ranges::mismatch(screen, expected).in1 - screen.begin() == 6912);
    CHECK(std::count(screen.begin(), screen.begin() + 6144, 0) < 6144);
}

TEST_CASE("The interrupt routine counts frames and reads keys as OpenSE BASIC's does") {
    const auto [first, second, code] = GENERATE(table<std::string, std::string, std::string>({
        {"q", "q", "71"},
        {"shift", "q", "51"},
        {"symbol", "p", "22"},
        {"m", "symbol", "2e"},
        {"7", "7", "37"},
        {"symbol", "7", "27"},
        {"left", "left", "08"},
        {"enter", "enter", "0d"},
        {"space", "space", "20"},
        {"shift", "symbol", "0e"},
        {"q", "w", "00"},
        {"shift", "shift", "00"},
    }));
    INFO(first << " and " << second);
    std::vector<bench::MachineOptions> machines(1);
    if (has_file(get_opense_rom_path())) machines.push_back(make_opense_options());
    for (const bench::MachineOptions& options : machines) {
        const SpectrumFixture fixture("ld hl,$FFFE|ld ($5C78),hl|xor a|ld ($5C08),a|wait: halt|jr wait",
                                      SpectrumFixture::booted, options);
        fixture.set_key(first);
        fixture.set_key(second);
        fixture.run_frames(5);
        CHECK(fixture.dump_memory(0x5C78, 3) == "020001");
        CHECK(fixture.dump_memory(0x5C08, 1) == code);
    }
}

TEST_CASE("A key that is held repeats after REPDEL frames, every REPPER") {
    const SpectrumFixture fixture("xor a|call $1601|wait: call $15D4|rst 16|jr wait");
    fixture.set_key("a");
    fixture.run_frames(2 + 35 + 2 * 5);
    CHECK(fixture->get_console_text() == "aaaa");
}

TEST_CASE("A full screen waits at the scroll prompt") {
    const SpectrumFixture fixture("ld b,30|line: ld a,'x'|rst 16|ld a,13|rst 16|djnz line|ret");
    CHECK(fixture.run_frames(100) == bench::StopReason::frame);
    CHECK(fixture->get_console_text().ends_with("scroll?"));
    fixture.set_key("y");
    CHECK(fixture.run_frames(100) == bench::StopReason::exited);
}

TEST_CASE("Only the interrupt routine works while the 128K's editor ROM is paged in") {
    const bench::MachineOptions options{.model = Model::spectrum128};
    const std::string select_editor = "ld bc,$7FFD|ld a,3|out (c),a|";
    const SpectrumFixture call(select_editor + "rst 16", SpectrumFixture::booted, options);
    CHECK(call.run_frames() == bench::StopReason::crashed);
    CHECK(contains(call->get_crash_reason(), "48 BASIC is not paged in"));
    // The interrupt routine restores the paging from BANKM.
    const SpectrumFixture interrupt(select_editor + "halt|ret", SpectrumFixture::booted, options);
    CHECK(interrupt.run_frames() == bench::StopReason::exited);
    CHECK(interrupt->translate_address(0xC000) == 0xC000);
}

TEST_CASE("The console holds what was printed, as text") {
    const SpectrumFixture fixture(make_print_source("22,1,1,16,2,'5',96,6,127,143,13,22,3,0,'go',22,4,0,$EC,'1'") +
                                  "|ret");
    CHECK(fixture.run_frames() == bench::StopReason::exited);
    CHECK(fixture->get_console_text() == "5£ ©█\ngo\n GO TO 1");
}

TEST_CASE("Printing works in a cold call") {
    const SpectrumFixture fixture("ld a,2|call $1601|ld a,'H'|rst 16|ret", SpectrumFixture::cold);
    fixture.call_routine("start");
    CHECK(fixture->get_console_text() == "H");
    CHECK(fixture->peek_byte(0x4300) == fixture->peek_byte(0x3C00 + 'H' * 8 + 3));
    CHECK(fixture->peek_byte(0x4300) != 0);
}

TEST_CASE("A program can replace a channel's output routine") {
    const SpectrumFixture fixture(
        "ld hl,($5C51)|ld (hl),low own|inc hl|ld (hl),high own|ld a,7|rst 16|ret|own: ld ($9000),a|ret");
    CHECK(fixture.run_frames() == bench::StopReason::exited);
    CHECK(fixture->peek_byte(0x9000) == 7);
}

TEST_CASE("IM 2 finds $FFFF in the ROM, and may interrupt a ROM routine") {
    const SpectrumFixture fixture(
        "ld a,$18|ld ($FFFF),a|ld a,$C3|ld ($FFF4),a|ld hl,handler|ld ($FFF5),hl|ld a,$39|ld i,a|im 2|"
        "ld hl,500|ld de,99|call $03B5|call $0D6B|call $0D6B|ret|handler: push hl|ld hl,count|inc (hl)|pop hl|ei|ret|"
        "count: db 0");
    CHECK(fixture.run_frames() == bench::StopReason::exited);
    CHECK(fixture->peek_byte(fixture.get_address("count")) >= 2);
}

TEST_CASE("BEEPER runs for the duration of its note") {
    const SpectrumFixture fixture("ld hl,1642|ld de,261|call $03B5|ret");
    fixture.run_frames();
    constexpr Cycles one_second = 262 * 2 * (4 * 1642 + 118);
    CHECK(std::abs(fixture->get_clock() - one_second) < one_second / 100);
}

TEST_CASE("Returning to BASIC ends the run") {
    const std::string source = GENERATE("ret", "rst 8|db $FF", "rst 8|db $0C", "jp $1303", "ld sp,($5C3D)|ret");
    CHECK(SpectrumFixture(source).run_frames() == bench::StopReason::exited);
    if (has_file(get_opense_rom_path()))
        CHECK(SpectrumFixture(source, SpectrumFixture::booted, make_opense_options()).run_frames() ==
              bench::StopReason::exited);
}

TEST_CASE("A program's own error handler gets the report") {
    const SpectrumFixture fixture("ld hl,caught|push hl|ld ($5C3D),sp|ld a,9|call $2297|caught: ld a,($5C3A)|di|halt");
    CHECK(fixture.run_frames(1) == bench::StopReason::frame);
    CHECK(fixture.get_register("a") == 19);
}

TEST_CASE("An unsupported ROM call stops the run with a reason") {
    const auto [source, reason, is_unsupported] = GENERATE(table<std::string, std::string, bool>({
        {"rst $28|db $A1,$1F,$38", "operation $1F", true},
        {"rst $28|db $A1,$A0,$05,$38", "6 Number too big", false},
        {"rst $28|db $A2,$38|call $2DE3", "only integers", true},
        {"call $04C2", "SA-BYTES", true},
        {"call $3D13", "TR-DOS", true},
        {"call $2610", "no routine at $2610", false},
        {"ld hl,$1234|push hl|jp $0D6B", "no routine at $1234", false},
        {"jp 0", "resets", false},
        {"rst 8|db $9A", "esxDOS", true},
        {"ld a,2|call $1601|call $15D4", "J Invalid I/O device", false},
        {"ld bc,256|call $2D2B|call $1E94", "B Integer out of range", false},
        {"exx|ld hl,0|exx|ret", "HL' = $0000", false},
        {"di|ld iy,$9000|rst 8|db $FF", "IY = $9000", false},
        {"ld a,16|rst 16|ld a,12|rst 16", "K Invalid colour", false},
        {"ld a,255|scf|ld de,1|call $0556", "end of the tape", false},
    }));
    const SpectrumFixture fixture(source);
    CHECK(fixture.run_frames() == bench::StopReason::crashed);
    INFO(fixture->get_crash_reason());
    CHECK(contains(fixture->get_crash_reason(), reason));
    CHECK(fixture->has_used_unsupported_feature() == is_unsupported);
}

}  // namespace
}  // namespace wick::test
