#include "tests/bench/firmware/tos/tos_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

constexpr u32 screen = 0xF8000;
const Long unchanged{-1};

/// Returns a character for each cell of `row` in low resolution: '#' if bit plane 0 has a set pixel, and otherwise '.'.
std::string describe_cells(const TosFixture& st, u32 row, u32 columns) {
    std::string cells;
    for (u32 column = 0; column < columns; ++column) {
        u32 pixel_bits = 0;
        for (u32 line = 0; line < 8; ++line)
            pixel_bits |= st->peek_byte(screen + (8 * row + line) * 160 + column / 2 * 8 + column % 2);
        cells += pixel_bits != 0 ? '#' : '.';
    }
    return cells;
}

}  // namespace

TEST_CASE("a program is relocated and receives its basepage") {
    StFixture st("nop | dc.l table | nop | data | table: dc.l space,0 | bss | space: ds.b 100", StFixture::booted,
                 {.model = Model::st, .command_line = "A.TXT"});
    const u32 text = st->get_load_address();
    const u32 basepage = st.read_long(st->get_sp() + 4);
    CHECK(basepage == text - 256);
    CHECK(st.get_register("sr") == 0x0300);
    CHECK(st.read_long(text + 2) == text + 8);
    CHECK(st.read_long(text + 8) == text + 16);
    Bytes fields;
    for (const u32 field : {basepage, screen, text, 8U, text + 8, 8U, text + 16, 100U, basepage + 128})
        append_be(fields, field, 4);
    CHECK(st.read_bytes(basepage, 36) == fields);
    CHECK(to_hex(st.read_bytes(basepage + 128, 7)) == "05412e54585400");
}

TEST_CASE("a program at a fixed address runs in supervisor mode, and the stack does not overlap it") {
    StFixture st(
        "org $7000 | move.w #$123,$ffff8240.w | clr.l -(sp) | move.w #$20,-(sp) | trap #1\n"
        "move.w $ffff8240.w,d7 | bsr last | clr.w -(sp) | trap #1 | dcb.b $fd0,0 | last: dcb.w 20,$4e71 | rts");
    CHECK(st.run_frames(1) == bench::StopReason::exited);
    CHECK(st.get_register("d7") == 0x123);
}

TEST_CASE("Super enters and leaves supervisor mode, and Supexec calls a routine in it") {
    StFixture st(R"(movea.l sp,a4 | pea 1.w | move.w #$20,-(sp) | trap #1 | move.l d0,d3
        clr.l 2(sp) | trap #1 | move.l d0,d4 | move.w sr,d5 | movea.l sp,a5
        move.l d4,2(sp) | trap #1 | addq.l #6,sp
        pea routine(pc) | move.w #38,-(sp) | trap #14 | addq.l #6,sp | done: bra done
        routine: move.w sr,d0 | moveq #0,d4 | rts)");
    const u32 old_stack = st.get_register("ssp");
    st->run({.clock = 10'000});
    CHECK(st.get_register("d3") == 0);
    CHECK(st.get_register("d4") == old_stack);
    CHECK((st.get_register("d5") & 0x2000) != 0);
    CHECK(st.get_register("a5") == st.get_register("a4") - 6);
    CHECK((st.get_register("d0") & 0x2000) != 0);
    CHECK((st.get_register("sr") & 0x2000) == 0);
    CHECK(st.get_register("sp") == st.get_register("a4"));
    CHECK(st.get_register("ssp") == old_stack);
    CHECK(st->get_firmware_cycles() > 0);
}

TEST_CASE("a program exits through Pterm0, Pterm, Ptermres or the reset vector") {
    const std::string source = GENERATE("clr.w -(sp) | trap #1", "pea $4c0001 | trap #1",
                                        "clr.w -(sp) | pea 256.w | move.w #$31,-(sp) | trap #1",
                                        "clr.l -(sp) | move.w #$20,-(sp) | trap #1 | movea.l 4.w,a0 | jmp (a0)",
                                        "clr.l -(sp) | move.w #$20,-(sp) | trap #1 | jmp $fc0000");
    StFixture st(source + "| again: moveq #7,d0 | rts");
    CHECK(st.run_frames(1) == bench::StopReason::exited);
    CHECK(st.call_routine("again") == bench::StopReason::returned);
    CHECK(st.get_register("d0") == 7);
}

TEST_CASE("Malloc allocates at the lowest address, and free blocks are coalesced") {
    TosFixture st;
    const i32 start = static_cast<i32>(st->get_load_address()) - 256 + 0x4000;
    const i32 free_size = static_cast<i32>(screen) - start;
    CHECK(st.call_gemdos({0x48, unchanged}) == free_size);
    CHECK(st.call_gemdos({0x48, Long{101}}) == start);
    CHECK(st.call_gemdos({0x48, Long{1000}}) == start + 102);
    CHECK(st.call_gemdos({0x48, Long{free_size}}) == 0);
    CHECK(st.call_gemdos({0x4A, 0, Long{start}, Long{200}}) == -67);
    CHECK(st.call_gemdos({0x49, Long{start + 2}}) == -40);
    CHECK(st.call_gemdos({0x49, Long{start}}) == 0);
    CHECK(st.call_gemdos({0x48, unchanged}) == free_size - 1102);
    CHECK(st.call_gemdos({0x49, Long{start + 102}}) == 0);
    CHECK(st.call_gemdos({0x48, unchanged}) == free_size);
}

TEST_CASE("the console keeps a transcript, and draws as a VT52") {
    TosFixture st;
    st.call_gemdos({9, "ab c\r\n\tx\033Y\"#y"});
    st.call_gemdos({2, 'z'});
    st.call_bios({3, 2, '!'});
    st.call_gemdos({0x40, 1, Long{2}, "ok?"});
    CHECK(st->get_console_text() == "ab c\n\txyz!ok");
    CHECK(describe_cells(st, 0, 10) == "##.#......");
    CHECK(describe_cells(st, 1, 10) == "........#.");
    CHECK(describe_cells(st, 2, 10) == "...#####..");

    const auto [sequence, top, second, third] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"\033E", "..........", "..........", ".........."},
        {"\033H\033C\033K", "#.........", "........#.", "...#####.."},
        {"\033H\033C\033o", "...#......", "........#.", "...#####.."},
        {"\033A\033J", "##.#......", "..........", ".........."},
        {"\033D\033D\033d", "..........", "..........", ".......#.."},
        {"\033A\033l", "##.#......", "..........", "...#####.."},
        {"\033H\033M", "........#.", "...#####..", ".........."},
        {"\033H\033L", "..........", "##.#......", "........#."},
        {"\033H\033I", "..........", "##.#......", "........#."},
        {"\033Y8 \n", "........#.", "...#####..", ".........."},
        {"\033j\033H\033k\033p ", "##.#......", "........#.", "...######."},
        {"\033H\033b\002aa\033c\001 ", "..##......", "........#.", "...#####.."},
        {"\033Y Gab", "##.#......", "........#.", "...#####.."},
        {"\033v\033Y Gab", "##.#......", "#.......#.", "...#####.."},
    }));
    INFO(sequence.substr(1));
    st.call_gemdos({9, sequence});
    CHECK(describe_cells(st, 0, 10) == top);
    CHECK(describe_cells(st, 1, 10) == second);
    CHECK(describe_cells(st, 2, 10) == third);
}

TEST_CASE("restoring a checkpoint restores the console") {
    TosFixture st;
    const bench::Checkpoint checkpoint = st->save_checkpoint();
    st.call_gemdos({9, "gone"});
    st->restore_checkpoint(checkpoint);
    st.call_gemdos({9, "x"});
    CHECK(st->get_console_text() == "x");
    CHECK(describe_cells(st, 0, 4) == "#...");
}

TEST_CASE("the console calls read keys from the ACIA") {
    TosFixture st;
    CHECK(st.call_gemdos({0x0B}) == 0);
    CHECK(st.call_gemdos({6, 0xFF}) == 0);
    st.begin_call("gemdos", {7});
    CHECK(st.run_frames(3) == bench::StopReason::frame);
    st.set_key("space");
    CHECK(st.finish_call() == 0x390020);

    st.set_key("shift");
    for (const char* key : {"a", "f1", "1"}) st.type_key(key);
    st.finish_call();
    CHECK(st.call_bios({11, -1}) == 2);
    CHECK(st.call_bios({1, 2}) == -1);
    CHECK(st.call_gemdos({1}) == 0x1E0041);
    CHECK(st.call_bios({2, 2}) == 0x540000);
    CHECK(st.call_gemdos({8}) == 0x020021);
    CHECK(st->get_console_text() == "A");

    st.set_key("shift", false);
    st.write_bytes(st.get_address("buffer"), Bytes{10});
    st.begin_call("gemdos", {0x0A, st.get_buffer_address()});
    for (const char* key : {"h", "x", "backspace", "pad-7"}) st.type_key(key);
    st.set_key("return");
    st.finish_call();
    CHECK(st.read_buffer_text(1, 3) == "\2h7");
}

TEST_CASE("joystick and mouse packets reach the keyboard vectors") {
    TosFixture st;
    const auto vectors = static_cast<u32>(st.call_xbios({34}));
    Bytes handler;
    append_be(handler, st.get_address("count_calls"), 4);
    st.write_bytes(vectors + 24, handler);
    st.call_xbios({25, 0, "\x14"});
    st.wait_frames(1);
    st.set_key("joy-left");
    st.wait_frames(2);
    CHECK(st.read_word(st.get_address("calls")) == 1);
    CHECK(to_hex(st.read_bytes(st.get_address("packet"), 3)) == "ff0004");

    st.call_xbios({0, 1, std::string("\0\0\1\1", 4), Long{st.get_address("count_calls")}});
    st.set_key("mouse-left");
    st.wait_frames(2);
    CHECK(to_hex(st.read_bytes(st.get_address("packet"), 3)) == "fa0000");
    CHECK(st.call_gemdos({0x0B}) == 0);
}

TEST_CASE("the VBL runs its queue and sets the palette, and Timer C counts at 200 Hz") {
    TosFixture st;
    Bytes routine;
    append_be(routine, st.get_address("count_calls"), 4);
    st.write_bytes(st.read_long(0x456) + 4, routine);
    st.write_bytes(st.get_address("buffer"), Bytes{0x01, 0x23, 0x04, 0x56});
    st.call_xbios({6, st.get_buffer_address()});
    CHECK(st.read_word(0xFF8242) == 0x700);
    st.call_xbios({37});
    CHECK(st->get_frame() == 1);
    CHECK(st.call_xbios({7, 1, 0x321}) == 0x456);
    CHECK(st.read_long(0xFF8240) == 0x01230321);

    st->run({.clock = 8'021'247 + 5000});
    CHECK(st.read_word(st.get_address("calls")) == 50);
    CHECK(st.read_long(0x462) == 50);
    CHECK(st.read_long(0x4BA) == 200);
}

TEST_CASE("Setscreen moves the screens, and clears on a change of resolution") {
    TosFixture st({.model = GENERATE(Model::st, Model::ste)});
    CHECK(st.call_xbios({2}) == screen);
    st.call_xbios({5, Long{0x70000}, Long{0x60010}, -1});
    CHECK(st.call_xbios({3}) == 0x70000);
    CHECK(st.call_xbios({2}) == (st->get_model() == Model::ste ? 0x60010 : 0x60000));
    CHECK(st.call_xbios({64, -1}) == (st->get_model() == Model::ste ? 3 : 0));

    st->poke_byte(0x70100, 1);
    st.call_xbios({5, unchanged, unchanged, 1});
    CHECK(st.call_xbios({4}) == 1);
    CHECK(st->peek_byte(0x70100) == 0);
    st.begin_call("xbios", {5, unchanged, unchanged, 2});
    CHECK(st.run_frames(1) == bench::StopReason::crashed);
}

TEST_CASE("Xbtimer, Jdisint and Jenabint program the MFP") {
    TosFixture st;
    // 2,457,600 / 200 / 123 = 99.9 Hz, and the run lasts 0.2 seconds.
    st.call_xbios({31, 0, 7, 123, Long{st.get_address("count_interrupts")}});
    st->run({.clock = st->get_clock() + 1'610'000});
    st.finish_call();
    CHECK(st.read_word(st.get_address("calls")) == 20);
    st.call_xbios({26, 13});
    st.wait_frames(5);
    CHECK(st.read_word(st.get_address("calls")) == 20);
    st.call_xbios({27, 13});
    st.wait_frames(5);
    CHECK(st.read_word(st.get_address("calls")) > 20);
    CHECK(st.call_bios({5, 0x134 / 4, unchanged}) == static_cast<i32>(st.get_address("count_interrupts")));
}

TEST_CASE("Giaccess and Dosound write the YM2149") {
    TosFixture st;
    st.call_xbios({28, 0x5A, 0x80});
    CHECK(st.call_xbios({28, 0, 0}) == 0x5A);
    st.write_bytes(st.get_address("buffer"), Bytes{8, 15, 0x80, 1, 0x81, 2, 2, 7, 0x82, 20, 8, 3, 0xFF, 0});
    st.call_xbios({32, st.get_buffer_address()});
    st.wait_frames(10);
    CHECK(st.call_xbios({28, 0, 2}) == 7);
    CHECK(st.call_xbios({28, 0, 8}) == 15);
    st.wait_frames(20);
    CHECK(st.call_xbios({28, 0, 8}) == 3);
    CHECK(st.call_xbios({32, unchanged}) == 0);
}

TEST_CASE("the date and time advance with emulated time") {
    TosFixture st;
    CHECK(st.call_gemdos({0x2A}) == (1 << 5 | 1));
    st.call_gemdos({0x2B, 8 << 9 | 2 << 5 | 28});
    st.call_gemdos({0x2D, 23 << 11 | 59 << 5 | 29});
    st.wait_frames(110);
    CHECK(st.call_xbios({23}) == (8 << 9 | 2 << 5 | 29) << 16);
}

TEST_CASE("Line-A describes the screen and the font") {
    StFixture st("dc.w $a00a,$a000 | movea.l 4(a1),a3 | done: bra done", StFixture::booted,
                 {.model = Model::st, .resolution = GENERATE(u8{0}, u8{2})});
    st->run({.clock = 5000});
    const bool monochrome = st->get_cycles_per_line() == 224;
    CHECK(st.read_word(st.get_register("a0")) == (monochrome ? 1 : 4));
    CHECK(st.read_word(st.get_register("a0") - 4) == (monochrome ? 400 : 200));
    const u32 font = st.get_register("a3");
    CHECK(st.read_long(font + 80) == (256 << 16 | 8));
    CHECK(st->peek_byte(st.read_long(font + 76) + 3 * 256 + '-') != 0);
    CHECK(st->peek_byte(st.read_long(font + 76) + '-') == 0);
}

}  // namespace wick::test
