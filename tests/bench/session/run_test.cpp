#include <set>

#include "support/picture.hpp"
#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Runs a command with `--json`, and removes whitespace and quotes from its output.
ProcessResult run_with_json(const TemporaryDirectory& directory, const std::string& command) {
    ProcessResult result = directory.run(command + " --json");
    std::erase_if(result.out, [](char c) { return c == ' ' || c == '\n' || c == '"'; });
    return result;
}

std::set<Colour> get_column_colours(const Picture& picture, u32 x) {
    std::set<Colour> colours;
    for (u32 y = 0; y < picture.height; ++y) colours.insert(picture.get_pixel(x, y));
    return colours;
}

}  // namespace

TEST_CASE("wick run reports each stop reason") {
    const TemporaryDirectory directory;
    directory.write("p.asm", make_z80_program().text);
    directory.write("p.s", make_m68000_program().text);
    check_output(run_with_json(directory, "wick run p.asm --call multiply --set h=255 --set e=3"), 0,
                 {"{stop:returned,cycles:380,frames:0,", ",hl:765,", "peek:[],times:{},console:}"});
    check_output(run_with_json(directory, "wick run p.asm --frames 8 --time tick --peek laps:2 --peek '$4122:1'"), 0,
                 {"stop:frames", "frames:8", "peek:[0700,f0]", "tick:{count:7,min:46,mean:47.143,max:54,worst_frame:5}",
                  "console:ok"});
    check_output(run_with_json(directory, "wick run p.asm --until lap --count 3 --poke laps=04 --call tick"), 0,
                 {"stop:returned,cycles:54,frames:3"});
    check_output(run_with_json(directory, "wick run p.asm --frames 3 --call tick"), 0, {"stop:returned,cycles:46,"});
    check_output(run_with_json(directory, "wick run p.asm --key 4:space"), 0, {"stop:exited", "frames:4"});
    check_output(run_with_json(directory, "wick run p.asm --until multiply --cycle-limit 2*frame"), 1,
                 {"stop:limit", "multiply was never reached", "[cycle-limit-reached]"});
    check_output(run_with_json(directory, "wick run p.s --until lap --count 4 --peek laps"), 0,
                 {"stop:until", "peek:[03]"});
    check_output(run_with_json(directory, "wick run p.s --call multiply --set d0=7 --set d1.w=255"), 0,
                 {"cycles:100,", "d0:1785,"});
    check_output(directory.run("wick run p.asm --call multiply"), 0,
                 {"multiply returned after 332 cycles (0.5% of a frame)"});
}

TEST_CASE("a call that never returns stops at the default cycle limit") {
    const TemporaryDirectory directory;
    directory.write("p.asm", " org $8000\nstart: nop\n halt\n");
    check_output(run_with_json(directory, "wick run p.asm --call start"), 1,
                 {"stop:limit", "start never returned", "p.asm:3:"});
}

TEST_CASE("cycle counts are marked if they include the built-in firmware") {
    const TemporaryDirectory directory;
    directory.write("p.asm", make_z80_program().text);
    directory.write("p.s", make_m68000_program().text);
    for (const std::string program : {"p.asm", "p.s"}) {
        const ProcessResult run =
            run_with_json(directory, "wick run " + program + " --frames 4 --time tick --time lap..lap");
        check_output(run, 0, {"includes_firmware:true}},console"});
        CHECK_FALSE(contains(run.out, "includes_firmware:true},lap"));
        check_output(directory.run("wick run " + program + " --until lap"), 0, {"* includes built-in firmware"});
    }
}

TEST_CASE("a crash reports its cause, its source line and the most recent jumps") {
    const TemporaryDirectory directory;
    directory.write("p.s", "start: bsr odd\n rts\nodd: lea 1(a0),a0\n move.w (a0),d0\n rts\n");
    check_output(run_with_json(directory, "wick run p.s --call start"), 1,
                 {"stop:crashed", "p.s:4:", "address error", "[program-crashed]",
                  "p.s:1: note: most recently, start called odd"});
}

TEST_CASE("invalid options exit with status 2") {
    const TemporaryDirectory directory;
    directory.write("p.asm", make_z80_program().text);
    for (const std::string options :
         {"--call nowhere", "--frames -1", "--count 2", "--at-cycle 5", "--call draw --at-cycle 69888", "--set a",
          "--set a=256", "--poke laps=1", "--peek 65535:2", "--key space", "--screenshot a.bmp", "--record a.png",
          "--ram 512", "--rom absent.rom", "--time draw..", "--call 65536"}) {
        INFO(options);
        check_output(directory.run("wick run p.asm " + options), 2, {"error:"});
    }
    check_output(directory.run("wick run absent.asm"), 2);
}

TEST_CASE("consecutive taps are separated by a release, and a key can be held") {
    const TemporaryDirectory directory;
    directory.write("p.asm", R"(        org $8000
        ld hl,seen
        ei
next:   halt
        ld a,$7f
        in a,($fe)
        cpl
        and 1
        ld (hl),a
        inc hl
        jr next
seen:   ds 32
)");
    const std::string run = "wick run p.asm --frames 14 --peek seen:12 ";
    check_output(run_with_json(directory, run + "--key 2:space"), 0, {"[000101010101010101000000]"});
    check_output(run_with_json(directory, run + "--key 2:space --key 6:space"), 0, {"[000101000001010101010101]"});
    check_output(run_with_json(directory, run + "--key 3..4:space"), 0, {"[000001010000000000000000]"});
}

TEST_CASE("a PNG screenshot includes raster effects") {
    const TemporaryDirectory directory;
    directory.write("stripes.asm", " org $8000\n di\nlap: inc a\n out ($fe),a\n djnz $\n jr lap\n");
    for (const std::string stop : {"--frames 3", "--until lap --count 60"}) {
        check_output(directory.run("wick run stripes.asm --screenshot a.png " + stop), 0);
        CHECK(get_column_colours(decode_png(directory.read("a.png")), 0).size() == 8);
    }

    // Without raster effects, a stop within a frame shows the current video state.
    directory.write("late.asm", " org $8000\n ei\n halt\n halt\n halt\n ld a,2\n out ($fe),a\ndone: jr done\n");
    check_output(directory.run("wick run late.asm --until done --screenshot a.png --screenshot a.scr"), 0);
    const Colour border = decode_png(directory.read("a.png")).get_pixel(0, 0);
    CHECK((border & 0xFFFF) == 0);
    CHECK((border & 0xFF0000) != 0);
    CHECK(directory.read("a.scr").size() == 6912);
}

TEST_CASE("the ST's settings are visible to the program") {
    const TemporaryDirectory directory;
    directory.write("p.s", R"(start:  move.l  4(sp),a0
        move.b  129(a0),d5
        clr.w   -(sp)
        pea     name(pc)
        move.w  #$3c,-(sp)
        trap    #1
        pea     name(pc)
        pea     3.w
        move.w  d0,-(sp)
        move.w  #$40,-(sp)
        trap    #1
        move.w  #4,-(sp)
        trap    #14
done:   clr.w   -(sp)
        trap    #1
name:   dc.b    "out.txt",0
)");
    check_output(
        run_with_json(directory, "wick run p.s --until done --ram 2M --resolution medium --args A --peek '$42e:4'"), 0,
        {"d0:1,", "d5:65,", "[00200000]"});
    check_output(directory.run("wick run p.s && ls"), 0);
    CHECK_FALSE((directory.has_file("out.txt") || directory.has_file("OUT.TXT")));
    CHECK(directory.run("mkdir kept && wick run p.s --write-folder kept >/dev/null && cat kept/*").out == "out");
}
