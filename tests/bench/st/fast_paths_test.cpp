#include <fmt/core.h>

#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

std::string make_supervisor_source(std::string_view body) {
    return fmt::format("clr.l -(sp) | move.w #$20,-(sp) | trap #1 | lea data,a6 | {}\nbss\ndata: ds.b 8192", body);
}

/// Compares a normal run of `body` with a run that records accesses, which disables every fast path.
void check_against_recorded_run(std::string_view body, const bench::MachineOptions& options, bool capturing = false) {
    const std::string source = make_supervisor_source(body);
    StFixture plain(source, StFixture::booted, options);
    StFixture recorded(source, StFixture::booted, options);
    bench::Recording recording(4096, true);
    plain->set_frame_capture(capturing);
    recorded->set_frame_capture(capturing);

    const auto get_state = [](const StFixture& st) {
        std::vector<u32> registers;
        for (std::size_t i = 0; i < st->get_registers().size(); ++i) registers.push_back(st->get_register(i));
        return std::tuple(st->get_clock(), registers, st.read_bytes(st.get_address("data"), 8192),
                          st.read_bytes(0xFF8240, 32), st.read_bytes(0xFF8A20, 30));
    };
    for (int interval = 0; interval < 12; ++interval) {
        const bench::RunLimit limit{.clock = plain->get_clock() + 70'001};
        REQUIRE(plain->run(limit) == bench::StopReason::clock);
        do {
            recording.step_count = 0;
            recording.accesses.clear();
        } while (recorded->run(limit, &recording) == bench::StopReason::recording_full);
        REQUIRE((get_state(plain) == get_state(recorded)));
        plain.set_key("space", interval % 2 == 0);
        recorded.set_key("space", interval % 2 == 0);
    }
    if (capturing) CHECK((plain->get_picture().pixels == recorded->get_picture().pixels));
}

}  // namespace

TEST_CASE("a polling loop ends on the same cycle when its iterations are skipped") {
    constexpr std::string_view sound = "move.b #1,$ffff8911.w | move.b #3,$ffff8921.w | move.b #3,$ffff8901.w";
    const auto [start, options] = GENERATE_COPY(table<std::string_view, bench::MachineOptions>({
        {"move.w #$2700,sr", {.model = Model::ste}},
        {"move.w #$2300,sr", {.model = Model::ste}},
        {sound, {.model = Model::ste}},
        {"move.w #$2700,sr", {.model = Model::ste, .is_60_hz = true}},
        {"move.w #$2700,sr", {.model = Model::ste, .resolution = 2}},
    }));
    const char* const wait =
        GENERATE("btst #0,$fffffc00.w | beq.s wait | move.b $fffffc02.w,d0",
                 "cmp.b $fffffc02.w,d0 | beq.s wait | move.b $fffffc02.w,d0",
                 "btst #4,$fffffa01.w | bne.s wait | move.b $fffffc02.w,d0", "move.b $ffff8209.w,d0 | beq.s wait",
                 "cmp.b $ffff8207.w,d0 | nop | beq.s wait | move.b $ffff8207.w,d0",
                 "cmp.b $fffffa21.w,d0 | beq.s wait | move.b $fffffa21.w,d0",
                 "cmp.b $fffffa23.w,d0 | beq.s wait | move.b $fffffa23.w,d0",
                 "cmp.b $fffffa01.w,d0 | beq.s wait | move.b $fffffa01.w,d0",
                 "btst #5,$fffffa0d.w | beq.s wait | clr.b $fffffa0d.w",
                 "addq.l #1,d1 | tst.b $ffff8209.w | beq.s wait", "addq.l #1,8(a6) | tst.b $ffff8209.w | beq.s wait");
    CAPTURE(start, options.is_60_hz, options.resolution, wait);
    // Timer C's counter is added to d2 after each wait, so d2 depends on the time at which each wait ended.
    check_against_recorded_run(
        fmt::format("{} | move.b #100,$fffffa21.w | move.b #8,$fffffa1b.w\nwait: {} | add.b $fffffa23.w,d2 | rol.l "
                    "#3,d2 | bra.s wait",
                    start, wait),
        options);
}

TEST_CASE("a loop that polls a shared blit ends on the same cycle when its iterations are skipped") {
    const char* const mask = GENERATE("$2700", "$2300");
    const char* const wait =
        GENERATE("btst #7,(a0) | bne.s wait", "tst.b $ffff8a3c.w | bmi.s wait", "bset #7,(a0) | nop | bne.s wait",
                 "move.b (a0),d0 | lsl.l #8,d1 | mulu d1,d1 | tst.b d0 | bmi.s wait",
                 "tst.b (a0) | bpl.s done | move.w 4000(a6),d3 | bra.s wait", "addq.l #1,d4 | tst.b (a0) | bmi.s wait",
                 "tst.b -3(a0) | bne.s wait", "btst #3,$fffffa01.w | bne.s wait");
    CAPTURE(mask, wait);
    check_against_recorded_run(
        fmt::format("move.w #{},sr\nagain: lea $ffff8a28.w,a0 | moveq #-1,d0 | move.l d0,(a0)+ | move.w d0,(a0)+ | "
                    "move.l #$20002,(a0)+ | move.l a6,(a0)+ | move.l #$500028,(a0)+ | move.w #$020a,(a0)+ | "
                    "move.w #$8000,(a0)\nwait: {}\ndone: add.b $fffffa23.w,d2 | rol.l #3,d2 | bra again",
                    mask, wait),
        {.model = Model::ste});
}

TEST_CASE("a blit of adjacent words has the same result and the same accesses on its fast path") {
    const int distance = GENERATE(-8, -2, 0, 2, 6, 8, 1000);
    CAPTURE(distance);
    // Each blit has the next logic operation and skew, and alternates between hog mode and sharing the bus.
    const std::string body = fmt::format(
        "move.w #$2700,sr | move.w #1023,d1 | movea.l a6,a0\n"
        "fill: mulu #40503,d6 | addq.l #7,d6 | move.l d6,(a0)+ | dbf d1,fill | moveq #0,d7\n"
        "again: lea $ffff8a20.w,a0 | move.l #$20002,d0 | move.l d0,(a0)+ | lea 16(a6),a1 | move.l a1,(a0)+ | "
        "move.l #$0fffffff,(a0)+ | move.w #$fff0,(a0)+ | move.l d0,(a0)+ | lea {}(a1),a1 | move.l a1,(a0)+ | "
        "move.l #$170003,(a0)+ | addi.l #$14003,d7 | move.l d7,d0 | andi.l #$f400f,d0 | ori.l #$2008000,d0 | "
        "move.l d0,(a0)\nbusy: tst.b 2(a0) | bmi.s busy | move.w #63,d1 | movea.l a6,a0\n"
        "mix: add.l (a0),d6 | rol.l #5,d6 | eor.l d6,(a0)+ | dbf d1,mix | bra again",
        distance);
    check_against_recorded_run(body, {.model = Model::ste});

    const auto record_accessed_words = [&](bool merges_accesses) {
        StFixture st(make_supervisor_source(body), StFixture::booted, {.model = Model::ste});
        bench::Recording recording(40'000, true);
        recording.merges_accesses = merges_accesses;
        REQUIRE(st->run({.clock = st->get_clock() + 200'000}, &recording) == bench::StopReason::clock);
        std::vector<std::tuple<u32, u32, bench::AccessKind>> words;
        for (const bench::MemoryAccess& access : recording.accesses) {
            for (u32 offset = 0; offset < access.size; offset += 2)
                words.emplace_back(access.step_index, access.address + offset, access.kind);
        }
        std::ranges::sort(words);
        return words;
    };
    CHECK((record_accessed_words(true) == record_accessed_words(false)));
}

TEST_CASE("palette writes and blits have the same result on their fast paths") {
    const bool capturing = GENERATE(false, true);
    check_against_recorded_run(
        "again: lea $ffff8240.w,a0 | move.l d0,(a0)+ | exg d1,d2 | move.w d0,(a0)+ | move.b d0,(a0) | exg d1,d2 | "
        "add.w (a0),d0 | not.w (a0) | "
        "addi.l #$1230457,d0 | bra.s again",
        {.model = Model::ste}, capturing);

    // The operation, skew, width, masks and directions of each blit are random.
    check_against_recorded_run(
        "move.l a6,d0 | lsr.w #8,d0 | move.l d0,$ffff8200.w | move.l #$2545F491,d7 | movea.l a6,a0 | move.w #2047,d1\n"
        "fill: bsr random | move.l d7,(a0)+ | dbf d1,fill\n"
        "again: lea $ffff8a00.w,a0 | moveq #7,d1\n"
        "halftone: bsr random | move.l d7,(a0)+ | dbf d1,halftone\n"
        "bsr set_steps | move.w d7,(a0)+ | btst #20,d7 | seq d0 | ext.w d0 | or.w d7,d0 | move.w d0,(a0)+\n"
        "swap d7 | move.w d7,(a0)+ | bsr set_steps\n"
        "bsr random | moveq #31,d0 | and.w d7,d0 | addq.w #1,d0 | move.w d0,(a0)+ | move.w #3,(a0)+\n"
        "bsr random | move.l d7,d0 | bset #15,d0 | move.l d0,(a0)+\n"
        "busy: btst #7,-2(a0) | bne.s busy | bra again\n"
        "set_steps: bsr.s random | move.l d7,d0 | andi.l #$60006,d0 | subq.w #4,d0 | swap d0 | subq.w #4,d0\n"
        "move.l d0,(a0)+ | move.w d7,d0 | andi.w #$7fe,d0 | lea 3000(a6),a1 | adda.w d0,a1 | move.l a1,(a0)+ | rts\n"
        "random: mulu #40503,d6 | add.l d7,d6 | addq.l #1,d6 | rol.l #7,d7 | eor.l d6,d7 | rts",
        {.model = Model::ste}, capturing);
}

}  // namespace wick::test
