// Continues a snapshot from `wick run --save-snapshot` in wick and in Fuse.

#include "tests/cli/commands.hpp"
#include "tests/harness/fuse.hpp"

namespace wick::test {

TEST_CASE("a saved snapshot continues as the uninterrupted run does") {
    // The table at $C000 depends on the index and shadow registers, the paging and the number of interrupts.
    constexpr std::string_view source = R"(
        org $8000
        jr start
done:   jr done
start:  ld sp,$8f00 : ld a,$91 : ld i,a : im 2
        ld bc,$7ffd : ld a,$13 : out (c),a
        ld hl,$c000 : ld ix,3 : ld iy,5 : ld de,7
        exx : ld hl,11 : ld de,13 : ld bc,17 : exx
        ei
loop:   WAIT
        add ix,de : add iy,de : exx : add hl,de : add hl,bc : ld a,l : exx
        ex af,af' : adc a,ixl : ld c,a : ex af,af' : xor c : xor iyl
        ld (hl),a : inc l
        ld a,(ticks) : ld (hl),a : inc l
        ld a,l : cp 40 : jr nz,loop
        jr done
handler: push af : ld a,(ticks) : inc a : ld (ticks),a : pop af : ei : ret
ticks:  db 0
        org $91ff
        dw handler
)";
    const std::string model = GENERATE("48k", "128k");
    const std::string wait = GENERATE("halt", "ld a,(ticks) : ld b,a\n.poll: ld a,(ticks) : cp b : jr z,.poll");
    const std::string stop = GENERATE("--frames 7", "--until loop --count 7");
    INFO(model << ", " << wait << ", " << stop);
    const TemporaryDirectory scratch;
    std::string text(source);
    scratch.write("a.asm", text.replace(text.find("WAIT"), 4, wait));
    run_successfully(scratch, "wick run a.asm -m " + model + " " + stop + " --save-snapshot a.szx");
    const auto run_to_end = [&](const std::string& arguments) {
        const std::string json =
            run_successfully(scratch, "wick run " + arguments + " --until 0x8002 --peek 0xc000:40 --json");
        REQUIRE(contains(json, R"("stop": "until")"));
        return json.substr(json.find('"', json.find("\"peek\": [") + 8) + 1, 80);
    };
    const std::string expected = run_to_end("a.asm -m " + model);
    CHECK(run_to_end("a.szx") == expected);

    if (!has_fuse()) return;
    const FuseResult fuse = run_in_fuse({.model = *parse_name<Model>(model_names, model),
                                         .file = scratch / "a.szx",
                                         .until = 0x8002,
                                         .peek_address = 0xC000,
                                         .peek_size = 40});
    CHECK(to_hex(fuse.memory) == expected);
}

}  // namespace wick::test
