// What the built-in TOS demands and provides as a real one does. differential_test.cpp has the rest, and needs EmuTOS.
#include "linker/formats/fat.hpp"
#include "linker/formats/prg.hpp"
#include "tests/bench/firmware/tos/tos_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

/// Runs `source` until `done` under the built-in TOS and, if WICK_TOS is set, under EmuTOS. D7 must then be `expected`.
void check_result_in_d7(std::string_view source, u32 expected) {
    std::vector<Bytes> roms{{}};
    if (const std::optional<Path> rom = get_optional_path("WICK_TOS")) roms.push_back(read_file(*rom));
    for (const Bytes& rom : roms) {
        INFO((rom.empty() ? "built-in TOS" : "EmuTOS"));
        StFixture st(source, StFixture::booted, {.model = Model::st, .rom = rom});
        st->set_breakpoint(st.get_address("done"), true);
        REQUIRE(st.run_frames(10) == bench::StopReason::breakpoint);
        CHECK(st.get_register("d7") == expected);
    }
}

}  // namespace

TEST_CASE("Super(ssp) resumes on the stack of Super(0), whatever the caller's depth") {
    check_result_in_d7(R"(clr.l -(sp) | move.w #$20,-(sp) | trap #1 | move.l sp,d7 | lea -100(sp),sp
        move.l d0,-(sp) | move.w #$20,-(sp) | trap #1 | sub.l sp,d7 | done: bra done)",
                       4);
}

TEST_CASE("the BIOS calls a driver that the program installs, which may chain to the original") {
    check_result_in_d7(R"(clr.l -(sp) | move.w #$20,-(sp) | trap #1 | move.l $586.w,original | move.l #driver,$586.w
        pea $20041 | move.w #3,-(sp) | trap #13 | move.l argument(pc),d7 | done: bra done
        driver: move.l 4(sp),argument | move.l original(pc),-(sp) | rts | original: dc.l 0 | argument: dc.l 0)",
                       0x20041);
}

TEST_CASE("Pterm calls the handler in etv_term") {
    StFixture st(R"(pea handler(pc) | pea $50102 | trap #13 | clr.w -(sp) | trap #1
        handler: addq.w #1,calls | rts | calls: dc.w 0)");
    CHECK(st.run_frames(1) == bench::StopReason::exited);
    CHECK(st.read_word(st.get_address("calls")) == 1);
}

TEST_CASE("the parent's basepage leads to the arguments of its Pexec call") {
    check_result_in_d7(R"(movea.l 4(sp),a0 | movea.l $24(a0),a0 | movea.l $7c(a0),a0 | movea.l $36(a0),a1 | tst.b (a1)
        moveq #0,d7 | move.w $32(a0),d7 | done: bra done)",
                       0x4B);
}

TEST_CASE("xconout prints") {
    StFixture st("pea $20041 | movea.l $586.w,a0 | jsr (a0) | addq.l #4,sp | rts | start: bra start", StFixture::cold);
    st->begin_call(st->get_load_address());
    CHECK(st.run_frames(1) == bench::StopReason::returned);
    CHECK(st->get_console_text() == "A");
}

TEST_CASE("calls change the scratch registers, use the caller's stack and take time") {
    TosFixture st;
    const u32 stack = st.get_address("stack");
    for (const char* name : {"d1", "a0", "a1", "a3"}) st.set_register(name, 0x1234);
    st.write_bytes(stack - 200, Bytes(200, 1));
    const Cycles start = st->get_clock();
    st.call_bios({3, 2, 'x'});
    // EmuTOS takes 3,580 cycles and uses 68 bytes below the arguments.
    CHECK(st->get_clock() - start >= 3580);
    CHECK(st->peek_byte(stack - 6 - 68) != 1);
    for (const char* name : {"d1", "a0", "a1"}) CHECK(st.get_register(name) != 0x1234);
    CHECK(st.get_register("a3") == 0x1234);

    st.write_bytes(stack - 200, Bytes(200, 1));
    st.call_gemdos({0x19});
    CHECK(st->peek_byte(stack - 2 - 50) != 1);
    CHECK(st->peek_byte(stack - 2 - 51) == 1);
}

TEST_CASE("the calls that came after TOS 1.62 are absent") {
    TosFixture st;
    CHECK(st.call_gemdos({0x44, Long{-1}, 0}) == -32);
    CHECK(st.call_gemdos({0x14, Long{0}, Long{0}}) == -32);
    CHECK(st.call_gemdos({0x4B, 7, Long{0}, "", Long{0}}) == -32);
    CHECK(st.call_xbios({44, -1}) == 44);
}

TEST_CASE("a boot sector can load below $8000") {
    const Bytes boot = build_st_program(R"(move.w #9,-(sp) | pea $140000 | pea 1 | clr.l -(sp) | pea $7000
        move.w #8,-(sp) | trap #14 | moveq #5,d7 | done: bra done)")
                           .segments.front()
                           .bytes;
    StFixture st(linker::formats::make_floppy({}, {.boot = boot}), "nop");
    CHECK(st.run_frames(50) == bench::StopReason::frame);
    CHECK(st.get_register("d7") == 5);
}

TEST_CASE("Fsfirst finds the volume label, and Fopen takes the first match of a wildcard") {
    const std::vector<linker::formats::DiskFile> files{
        {"MYDISK", {}, linker::formats::DiskFile::label_attribute},
        {"AUTO/A.PRG", linker::formats::write_prg(build_st_program(TosFixture::source))},
        {"MUSIC.SND", {1, 2, 3}}};
    TosFixture st(linker::formats::make_floppy(files));
    st.call_gemdos({0x1A, st.get_buffer_address()});
    CHECK(st.call_gemdos({0x4E, "*.*", 8}) == 0);
    CHECK(st.read_buffer_text(30, 6) == "MYDISK");
    CHECK(st.call_gemdos({0x3D, "MYDISK", 0}) == -33);
    CHECK(st.call_gemdos({0x42, Long{0}, st.call_gemdos({0x3D, "M*.*", 0}), 2}) == 3);
}

TEST_CASE("the host's hidden files are not listed") {
    const TemporaryDirectory directory;
    directory.write(".DS_Store", "x");
    TosFixture st({.model = Model::st, .directory = directory.get_path()});
    CHECK(st.call_gemdos({0x4E, "*.*", 0x37}) == -33);
}

}  // namespace wick::test
