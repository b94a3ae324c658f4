#include "tests/bench/firmware/tos/tos_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

TEST_CASE("EmuTOS measures the RAM, and starts a program in the selected video mode") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const auto [model, memory_kib, resolution] = GENERATE(table<Model, u32, u8>(
        {{Model::st, 512, 1}, {Model::st, 2048, 2}, {Model::ste, 512, 0}, {Model::ste, 4096, 0}}));
    StFixture st("dc.w $a000 | done: bra done", StFixture::booted,
                 {.model = model,
                  .rom = read_file(*rom),
                  .memory_kib = memory_kib,
                  .resolution = resolution,
                  .command_line = "abc"});
    CHECK(st->get_clock() == 0);
    CHECK(st->get_frame() == 0);
    CHECK(st->get_pc() == st->get_load_address());
    CHECK(st.read_long(0x42E) == memory_kib * 1024);
    CHECK(st.read_long(st.read_long(st->get_sp() + 4) + 128) == 0x03616263);
    CHECK(st.run_frames(2) == bench::StopReason::frame);
    CHECK(st.read_word(st.get_register("a0")) == 4U >> resolution);
    CHECK(st->get_cycles_per_line() == (resolution == 2 ? 224 : 512));
    CHECK(st->get_firmware_cycles() == 0);
}

TEST_CASE("under EmuTOS, a program reads host files, runs a child, prints and exits") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const TemporaryDirectory directory;
    directory.write("data.txt", "hello");
    directory.write("child.s", " move.l #$4c0007,-(sp)\n trap #1\n");
    REQUIRE(directory.run("wick asm child.s -o child.prg").status == 0);
    TosFixture st({.model = Model::st, .rom = read_file(*rom), .directory = directory.get_path()});
    const i32 handle = st.call_gemdos({0x3D, "DATA.TXT", 0});
    CHECK(st.call_gemdos({0x3F, handle, Long{99}, st.get_buffer_address()}) == 5);
    CHECK(st.call_gemdos({0x3E, handle}) == 0);
    CHECK(st.call_gemdos({0x4E, "*.INF", 0}) == -33);
    CHECK(st.call_gemdos({0x4E, "CHILD.*", 0}) == 0);
    CHECK(st.call_gemdos({0x4F}) == 0);
    CHECK(st.call_gemdos({0x4B, 0, "C:\\CHILD.PRG", "", Long{0}}) == 7);

    const bench::Checkpoint checkpoint = st->save_checkpoint();
    st.call_gemdos({9, "gone"});
    st->restore_checkpoint(checkpoint);
    st.call_gemdos({9, st.get_buffer_address()});
    CHECK(st->get_console_text() == "hello");
    st.begin_call("gemdos", {0x4C, 3});
    CHECK(st.run_frames(1) == bench::StopReason::exited);
    CHECK(st->get_exit_code() == 3);
}

TEST_CASE("under EmuTOS, a routine is called by name and a crash is reported at its source line") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const TemporaryDirectory directory;
    directory.write("a.s", " org $50000\n nop\n tst.w $1001.w\ndouble: add.w d0,d0\n rts\n");
    const std::string command = "wick run a.s --rom " + quote_for_shell(*rom);
    CHECK(contains(directory.run(command).err, "a.s:3:2: error: crashed in frame 0: address error"));
    CHECK(contains(directory.run(command + " --call double --set d0=4").out, "returned after 20 cycles"));
}

TEST_CASE("under EmuTOS, the frames of a sound log count from the start of the program") {
    const std::optional<Path> rom = get_optional_path("WICK_TOS");
    if (!rom) return;
    const TemporaryDirectory directory;
    // The DMA plays the code, and channel A starts about two frames later.
    directory.write("a.s", R"( org $50000
 move.w #$2700,sr
 lea $ffff8900.w,a0
 move.l #$50000,d0
 movep.l d0,1(a0)
 move.l #$50020,d0
 movep.l d0,13(a0)
 move.b #3,1(a0)
 move.w #29999,d0
 dbra d0,*
 move.l #$07003e00,$ffff8800.w
 move.l #$08000000+VOLUME*256,$ffff8800.w
 bra.s *
)");
    directory.write("a.wick.toml", "program = 'a.s'\nmachine = 'ste'\n[[test]]\nframes = 6\nsound = 'a.sound'\n");
    const std::string command = "wick test --rom " + quote_for_shell(*rom);
    REQUIRE(directory.run(command + " -D VOLUME=15 --update").status == 0);
    CHECK(contains(read_text(directory.get_path() / "a.sound"), "\n1 dma@"));
    CHECK(contains(directory.run(command + " -D VOLUME=14").err, "channel A volume: expected 15, got 14"));
}

}  // namespace wick::test
