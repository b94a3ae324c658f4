#include "linker/formats/fat.hpp"
#include "linker/formats/prg.hpp"
#include "tests/bench/firmware/tos/tos_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

namespace fs = std::filesystem;

enum Gemdos {
    fsetdta = 0x1A,
    dfree = 0x36,
    dcreate = 0x39,
    ddelete,
    dsetpath,
    fcreate,
    fopen,
    fclose,
    fread,
    fwrite,
    fdelete,
    fseek,
    fattrib,
    fdup = 0x45,
    fforce,
    dgetpath,
    malloc,
    pexec = 0x4B,
    fsfirst = 0x4E,
    fsnext,
    frename = 0x56
};

/// Returns the contents of the file at `path`, or the error code in parentheses.
std::string load_file(TosFixture& st, const std::string& path) {
    const i32 handle = st.call_gemdos({fopen, path, 0});
    if (handle < 0) return fmt::format("({})", handle);
    const i32 size = st.call_gemdos({fread, handle, Long{8192}, st.get_buffer_address()});
    st.call_gemdos({fclose, handle});
    return st.read_buffer_text(0, size);
}

i32 save_file(TosFixture& st, const std::string& path, const std::string& content) {
    const i32 handle = st.call_gemdos({fcreate, path, 0});
    if (handle < 0) return handle;
    st.call_gemdos({fwrite, handle, Long{std::ssize(content)}, content});
    return st.call_gemdos({fclose, handle});
}

std::string list_directory(TosFixture& st, const std::string& pattern, int attributes) {
    std::string names;
    st.call_gemdos({fsetdta, st.get_buffer_address()});
    for (i32 code = st.call_gemdos({fsfirst, pattern, attributes}); code == 0; code = st.call_gemdos({fsnext})) {
        const std::string name = st.read_buffer_text(30, 14);
        names += fmt::format("{}={} ", name.substr(0, name.find('\0')), st.read_long(st.get_address("buffer") + 26));
    }
    return names;
}

Bytes build_prg(std::string_view source) { return linker::formats::write_prg(build_st_program(source)); }

std::string make_print_source(std::string_view text, std::string_view ending) {
    return fmt::format("pea message(pc) | move.w #9,-(sp) | trap #1 | addq.l #6,sp | {} | message: dc.b '{}',0", ending,
                       text);
}

linker::object::Floppy make_fixture_floppy() {
    return linker::formats::make_floppy(std::vector<linker::formats::DiskFile>{
        {"AUTO/CALLER.PRG", build_prg(TosFixture::source)}, {"DATA/A.TXT", to_bytes("on disk")}});
}

}  // namespace

TEST_CASE("files are found by names in any letter case, long or truncated") {
    const TemporaryDirectory scratch;
    scratch.write("Music.snd", "tune");
    scratch.write("gfx/long_name_1.picture", "one");
    scratch.write("gfx/long_name_2.picture", "two");
    TosFixture st({.model = Model::st, .directory = scratch.get_path()});
    for (const char* path :
         {"MUSIC.SND", "music.snd", "\\MUSIC.SND", "a:\\music.snd", "C:MUSIC.SND", "GFX\\..\\.\\MUSIC.SND"}) {
        CHECK(load_file(st, path) == "tune");
    }
    CHECK(load_file(st, "GFX\\LONG_NAM.PIC") == "one");
    CHECK(load_file(st, "gfx\\long_name_2.picture") == "two");
    CHECK(load_file(st, "NONE") == "(-33)");
    CHECK(load_file(st, "GFX") == "(-33)");
    CHECK(load_file(st, "NONE\\MUSIC.SND") == "(-33)");

    CHECK(list_directory(st, "*.*", 0) == "MUSIC.SND=4 ");
    CHECK(list_directory(st, "*.*", 0x10) == "MUSIC.SND=4 GFX=0 ");
    CHECK(list_directory(st, "GFX\\*", 0x10) == ".=0 ..=0 ");
    CHECK(list_directory(st, "GFX\\L?NG*.P*", 0) == "LONG_NAM.PIC=3 LONG_NAM.PIC=3 ");

    CHECK(st.call_gemdos({dsetpath, "gfx"}) == 0);
    CHECK(load_file(st, "LONG_NAM.PIC") == "one");
    st.call_gemdos({dgetpath, st.get_buffer_address(), 0});
    CHECK(st.read_buffer_text(0, 5) == std::string("\\GFX\0", 5));
}

TEST_CASE("a program cannot access a file outside its directory") {
    const TemporaryDirectory scratch;
    const Path secret = scratch.write("secret.txt", "secret");
    scratch.write("inside/real.txt", "real");
    scratch.write("inside2/near.txt", "near");
    fs::create_symlink(secret, scratch / "inside/link.txt");
    fs::create_symlink("../inside2/near.txt", scratch / "inside/near.txt");
    fs::create_symlink("real.txt", scratch / "inside/alias.txt");
    fs::create_symlink("link.txt", scratch / "inside/chain.txt");
    fs::create_directory_symlink("..", scratch / "inside/up");
    fs::create_directory_symlink(".", scratch / "inside/self");
    TosFixture st({.model = Model::st, .directory = scratch / "inside"});

    CHECK(load_file(st, "SELF\\ALIAS.TXT") == "real");
    for (const std::string& path :
         std::vector<std::string>{"..\\secret.txt", "\\..\\secret.txt", "../secret.txt", "C:..\\secret.txt",
                                  "D:\\secret.txt", "link.txt", "A:\\..\\secret.txt", "chain.txt", "near.txt",
                                  "up\\secret.txt", "up/secret.txt", "self\\..\\..\\secret.txt", secret.string()}) {
        INFO(path);
        CHECK(load_file(st, path).starts_with("(-"));
        CHECK(st.call_gemdos({frename, 0, path, "MINE.TXT"}) < 0);
        CHECK(list_directory(st, path, 0).empty());
    }
    CHECK(st.call_gemdos({dsetpath, ".."}) == -34);
    CHECK(list_directory(st, "*.*", 0x10) == "ALIAS.TXT=4 REAL.TXT=4 SELF=0 ");
}

TEST_CASE("writes stay in memory, and restoring a checkpoint undoes them") {
    const TemporaryDirectory scratch;
    scratch.write("old.txt", "old");
    TosFixture st({.model = Model::st, .directory = scratch.get_path()});
    CHECK(load_file(st, "OLD.TXT") == "old");
    const bench::Checkpoint checkpoint = st->save_checkpoint();

    const i32 handle = st.call_gemdos({fopen, "OLD.TXT", 2});
    CHECK(handle == 6);
    CHECK(st.call_gemdos({fseek, Long{-1}, handle, 2}) == 2);
    CHECK(st.call_gemdos({fwrite, handle, Long{4}, "iver"}) == 4);
    CHECK(st.call_gemdos({fseek, Long{1}, handle, 1}) == -64);
    CHECK(st.call_gemdos({fclose, handle}) == 0);
    CHECK(st.call_gemdos({fclose, handle}) == -37);
    CHECK(load_file(st, "OLD.TXT") == "oliver");

    CHECK(st.call_gemdos({dcreate, "NEW"}) == 0);
    CHECK(st.call_gemdos({frename, 0, "OLD.TXT", "NEW\\B.TXT"}) == 0);
    CHECK(st.call_gemdos({ddelete, "NEW"}) == -36);
    CHECK(st.call_gemdos({fattrib, "NEW\\B.TXT", 1, 1}) == 1);
    CHECK(st.call_gemdos({fdelete, "NEW\\B.TXT"}) == -36);
    CHECK(save_file(st, "NEW\\B.TXT", "x") == -36);
    CHECK(st.call_gemdos({fattrib, "NEW\\B.TXT", 1, 0}) == 0);
    CHECK(st.call_gemdos({fdelete, "NEW\\B.TXT"}) == 0);
    CHECK(st.call_gemdos({ddelete, "NEW"}) == 0);
    CHECK(save_file(st, "C.TXT", "sea") == 0);
    CHECK(list_directory(st, "*.*", 0x10) == "C.TXT=3 ");

    CHECK(scratch.read_string("old.txt") == "old");
    CHECK_FALSE(scratch.has_file("C.TXT"));
    st->restore_checkpoint(checkpoint);
    CHECK(load_file(st, "OLD.TXT") == "old");
    CHECK(load_file(st, "C.TXT") == "(-33)");
}

TEST_CASE("written files are saved only inside the output directory") {
    const TemporaryDirectory scratch;
    scratch.write("kept.txt", "kept");
    fs::create_directory(scratch / "out");
    fs::create_symlink("../kept.txt", scratch / "out/LINK.TXT");
    fs::create_symlink("../X.TXT", scratch / "out/DANGLING.TXT");
    fs::create_directory_symlink("..", scratch / "out/UP");
    fs::create_hard_link(scratch / "kept.txt", scratch / "out/HARD.TXT");
    TosFixture st({.model = Model::st, .write_directory = scratch / "out"});
    st.call_gemdos({dcreate, "save"});
    CHECK(save_file(st, "save\\score.dat", "100") == 0);
    CHECK(scratch.read_string("out/SAVE/SCORE.DAT") == "100");

    for (const char* path :
         {"..\\X.TXT", "../X.TXT", "/X.TXT", "..", "C:..\\X.TXT", "D:\\X.TXT", "SAVE\\..\\..\\X.TXT"}) {
        CHECK(save_file(st, path, "x") < 0);
        CHECK(st.call_gemdos({frename, 0, "SAVE\\SCORE.DAT", path}) < 0);
    }
    CHECK(save_file(st, "HARD.TXT", "x") == 0);
    CHECK_FALSE(scratch.has_file("X.TXT"));
    CHECK(scratch.read_string("kept.txt") == "kept");

    SECTION("a symbolic link to a file") {
        CHECK(get_error_id([&] { save_file(st, "LINK.TXT", "lost"); }) == "tos-write-outside-directory");
        CHECK(scratch.read_string("kept.txt") == "kept");
    }
    SECTION("a dangling symbolic link") {
        CHECK(get_error_id([&] { save_file(st, "DANGLING.TXT", "lost"); }) == "cannot-write-file");
        CHECK_FALSE(scratch.has_file("X.TXT"));
    }
    SECTION("a symbolic link to a directory") {
        st.call_gemdos({dcreate, "UP"});
        CHECK(get_error_id([&] { save_file(st, "UP\\X.TXT", "lost"); }) == "tos-write-outside-directory");
        CHECK_FALSE(scratch.has_file("X.TXT"));
    }
    SECTION("a file that is still open at exit") {
        st.call_gemdos({fwrite, st.call_gemdos({fcreate, "OPEN.TXT", 0}), Long{2}, "up"});
        st.begin_call("gemdos", {0});
        CHECK(st.run_frames(1) == bench::StopReason::exited);
        CHECK(scratch.read_string("out/OPEN.TXT") == "up");
    }
}

TEST_CASE("standard output can be redirected to a file and restored") {
    TosFixture st;
    const i32 saved = st.call_gemdos({fdup, 1});
    const i32 file = st.call_gemdos({fcreate, "LOG", 0});
    CHECK(st.call_gemdos({fforce, 1, file}) == 0);
    st.call_gemdos({9, "filed"});
    CHECK(st.call_gemdos({fforce, 1, saved}) == 0);
    st.call_gemdos({fwrite, st.call_gemdos({fopen, "CON:", 1}), Long{5}, "shown"});
    CHECK(st->get_console_text() == "shown");
    CHECK(load_file(st, "LOG") == "filed");
}

TEST_CASE("Pexec runs a child process, and frees its memory") {
    const TemporaryDirectory scratch;
    scratch.write("child.prg",
                  build_prg("movea.l 4(sp),a0 | pea 129(a0) | move.w #9,-(sp) | trap #1 | pea $4cfffb | trap #1"));
    scratch.write("stay.prg", build_prg("clr.w -(sp) | pea 1000.w | move.w #$31,-(sp) | trap #1"));
    scratch.write("text.prg", "not a program at all, but long enough for one");
    TosFixture st({.model = Model::st, .directory = scratch.get_path()});
    const i32 free_size = st.call_gemdos({malloc, Long{-1}});
    st.set_register("d5", 55);
    CHECK(st.call_gemdos({pexec, 0, "CHILD.PRG", "\4tail", Long{0}}) == -5);
    CHECK(st->get_console_text() == "tail");
    CHECK(st.get_register("d5") == 55);
    CHECK(st.call_gemdos({malloc, Long{-1}}) == free_size);

    const i32 basepage = st.call_gemdos({pexec, 3, "CHILD.PRG", "", Long{0}});
    CHECK(st.call_gemdos({pexec, 6, Long{0}, Long{basepage}, Long{0}}) == -5);
    CHECK(st.call_gemdos({pexec, 0, "STAY.PRG", "", Long{0}}) == 0);
    CHECK(st.call_gemdos({malloc, Long{-1}}) == free_size - 1000);
    CHECK(st.call_gemdos({pexec, 0, "NONE.PRG", "", Long{0}}) == -33);
    CHECK(st.call_gemdos({pexec, 0, "TEXT.PRG", "", Long{0}}) == -66);
}

TEST_CASE("a floppy runs its boot sector, and then its AUTO programs in directory order") {
    const std::vector<linker::formats::DiskFile> files{
        {"AUTO/Z.PRG", build_prg(make_print_source("z", "clr.w -(sp) | trap #1"))},
        {"AUTO/N.TOS", build_prg(make_print_source("n", "clr.w -(sp) | trap #1"))},
        {"AUTO/A.PRG", build_prg(make_print_source("a", "clr.w -(sp) | trap #1"))}};
    const bool has_boot_code = GENERATE(false, true);
    const Bytes boot = has_boot_code ? build_st_program(make_print_source("boot ", "rts")).segments[0].bytes : Bytes();
    StFixture st(linker::formats::make_floppy(files, {.boot = boot}), "nop");
    CHECK(st.run_frames(5) == bench::StopReason::exited);
    CHECK(st->get_console_text() == (has_boot_code ? "boot za" : "za"));
}

TEST_CASE("a floppy that does not start is an error") {
    const auto get_boot_error = [](const std::vector<linker::formats::DiskFile>& files) {
        return get_error_text([&] { StFixture(linker::formats::make_floppy(files), "nop"); });
    };
    CHECK(contains(get_boot_error({{"DEMO.PRG", build_prg("nop")}}), "[tos-start-failed]"));
    CHECK(contains(get_boot_error({{"AUTO/BAD.PRG", Bytes(40)}}), "cannot load \\AUTO\\BAD.PRG"));
}

TEST_CASE("sector calls read and write the floppy") {
    const linker::object::Floppy floppy = make_fixture_floppy();
    TosFixture st(floppy);
    CHECK(load_file(st, "A:\\DATA\\A.TXT") == "on disk");
    CHECK(st.call_gemdos({0x19}) == 0);

    // Track 1 of side 0 follows both sides of track 0.
    CHECK(st.call_xbios({8, st.get_buffer_address(), Long{0}, 0, 2, 1, 0, 3}) == 0);
    CHECK(st.read_bytes(st.get_address("buffer"), 1536) == Bytes(&floppy.bytes[19 * 512], &floppy.bytes[22 * 512]));
    CHECK(st.call_xbios({8, st.get_buffer_address(), Long{0}, 0, 9, 0, 0, 2}) == -8);
    CHECK(st.call_xbios({8, st.get_buffer_address(), Long{0}, 1, 1, 0, 0, 1}) == -2);
    CHECK(st.call_bios({4, 0, st.get_buffer_address(), 1, 1440, 0}) == -8);

    const auto sector = static_cast<int>(as_text(floppy.bytes).find("on disk") / 512);
    CHECK(st.call_bios({4, 1, "patched", 1, sector, 0}) == 0);
    CHECK(load_file(st, "DATA\\A.TXT") == "patched");

    CHECK(st.call_xbios({10, st.get_buffer_address(), Long{0}, 0, 9, 79, 1, 1, Long{0x87654321}, 0xE5E5}) == 0);
    CHECK(st.call_bios({4, 0, st.get_buffer_address(), 1, 1439, 0}) == 0);
    CHECK(st.read_long(st.get_address("buffer")) == 0xE5E5E5E5);

    const auto block = static_cast<u32>(st.call_bios({7, 0}));
    CHECK(to_hex(st.read_bytes(block, 8)) == "0200000204000007");

    save_file(st, "NEW", "x");
    st.begin_call("bios", {4, 0, st.get_buffer_address(), 1, 0, 0});
    CHECK(st.run_frames(1) == bench::StopReason::crashed);
    CHECK(st->has_used_unsupported_feature());
}

TEST_CASE("Rwabs numbers sectors by the boot sector's sides, and not the image's") {
    const std::vector<linker::formats::DiskFile> files{{"AUTO/CALLER.PRG", build_prg(TosFixture::source)}};
    const linker::object::Floppy single = linker::formats::make_floppy(files, {.sides = 1});
    constexpr u32 track = 9 * 512;
    linker::object::Floppy padded = single;
    padded.sides = 2;
    padded.bytes.assign(2 * single.bytes.size(), 0x55);
    for (u32 i = 0; i < single.tracks; ++i) std::copy_n(&single.bytes[i * track], track, &padded.bytes[2 * i * track]);
    padded.bytes[14] = 0;  // the reserved sector count, for which TOS reads 0 as 1
    TosFixture st(padded);
    CHECK(st.call_bios({4, 0, st.get_buffer_address(), 12, 8, 0}) == 0);
    CHECK(st.read_bytes(st.get_address("buffer"), 12 * 512) == Bytes(&single.bytes[8 * 512], &single.bytes[20 * 512]));
    CHECK(st.call_bios({4, 0, st.get_buffer_address(), 1, 720, 0}) == -8);
    CHECK(st.read_word(static_cast<u32>(st.call_bios({7, 0})) + 10) == 1U + single.bytes[22]);
}

TEST_CASE("a write to a full floppy is truncated") {
    const linker::object::Floppy floppy = make_fixture_floppy();
    TosFixture st(floppy);
    CHECK(st.call_gemdos({fwrite, st.call_gemdos({fcreate, "BIG", 0}), Long{900'000}, st.get_buffer_address()}) ==
          static_cast<i32>(linker::formats::count_free_bytes(floppy)));
    st.call_gemdos({dfree, st.get_buffer_address(), 0});
    CHECK(st.read_long(st.get_address("buffer")) == 0);
}

TEST_CASE("Protobt creates an executable boot sector") {
    TosFixture st;
    st.call_xbios({18, st.get_buffer_address(), Long{0x123456}, 3, 1});
    linker::object::Floppy floppy{.bytes = st.read_bytes(st.get_address("buffer"), 512)};
    CHECK(to_hex(ByteView(floppy.bytes).subspan(8, 6)) == "563412000202");
    CHECK(linker::formats::is_bootable(floppy));
    st.call_xbios({18, st.get_buffer_address(), Long{-1}, -1, 0});
    floppy.bytes = st.read_bytes(st.get_address("buffer"), 512);
    CHECK_FALSE(linker::formats::is_bootable(floppy));
}

}  // namespace wick::test
