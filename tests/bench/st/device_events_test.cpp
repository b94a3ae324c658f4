#include <algorithm>

#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {

TEST_CASE("a device event has the time, instruction, address and value of the access") {
    // The palette write would take a fast path if no log were attached.
    StFixture st("routine: nop | colour: move.w #$123,$ffff8242.w | sync: move.b $ffff820a.w,d0 | rts",
                 StFixture::cold);
    st->seek_in_frame(1002);
    bench::DeviceLog log;
    st->set_device_log(&log);
    REQUIRE(st.call_routine("routine") == bench::StopReason::returned);
    // The seek leaves 2 cycles to the first bus slot. Each data access follows the fetches of its extension words.
    // The clock is 0 at cycle 64 + 1002 of the frame, which is cycle 42 of line 2.
    const bench::DeviceLog expected{
        {2 + 4 + 12,
         0xFF8242,
         st.get_address("colour"),
         0x123,
         2,
         bench::AccessKind::write,
         bench::Device::video,
         {},
         {2, 60}},
        {2 + 4 + 16 + 8,
         0xFF820A,
         st.get_address("sync"),
         0xFE,
         1,
         bench::AccessKind::read,
         bench::Device::video,
         {},
         {2, 72}},
    };
    CHECK(log == expected);

    CHECK(st->clone()->run({.frame = 1}) == bench::StopReason::returned);
    st->set_device_log(nullptr);
    st.call_routine("routine");
    CHECK(log.size() == expected.size());
}

TEST_CASE("a device event identifies the device and its internal register") {
    static constexpr int none = -1;
    const auto [source, device, register_index] = GENERATE(table<std::string, bench::Device, int>({
        {"move.b #7,$ffff8800.w", bench::Device::psg, none},
        {"move.l #$08000f00,$ffff8800.w", bench::Device::psg, 8},
        {"move.b #9,$ffff8800.w | tst.b $ffff8800.w", bench::Device::psg, 9},
        {"tst.b $ffff8001.w", bench::Device::memory_controller, none},
        {"move.w #$82,$ffff8606.w | move.w #5,$ffff8604.w", bench::Device::floppy, 1},
        {"tst.w $ffff8900.w", bench::Device::dma_sound, none},
        {"clr.w $ffff8924.w", bench::Device::dma_sound, none},
        {"clr.w $ffff8a20.w", bench::Device::blitter, none},
        {"tst.w $ffff9202.w", bench::Device::joystick, none},
        {"tst.w $fffffa00.w", bench::Device::mfp, none},
        {"tst.b $fffffc02.w", bench::Device::keyboard_acia, none},
        {"tst.b $fffffc04.w", bench::Device::midi_acia, none},
        {"tst.b $fffffd00.w", bench::Device::unmapped, none},
        // A host routine writes the register for Giaccess, and then reads it.
        {"pea $50083 | move.w #28,-(sp) | trap #14 | addq.l #6,sp", bench::Device::psg, 3},
    }));
    INFO(source);
    StFixture st("routine: " + source + " | rts", StFixture::cold, {.model = Model::ste});
    bench::DeviceLog log;
    st->set_device_log(&log);
    REQUIRE(st.call_routine("routine") == bench::StopReason::returned);
    REQUIRE_FALSE(log.empty());
    CHECK(log.back().device == device);
    CHECK((log.back().register_index ? *log.back().register_index : none) == register_index);
}

TEST_CASE("the device log has every device access of a recording, in clock order, and does not change the run") {
    // A polling loop, and a blit to the palette that shares the bus with accesses that have wait states.
    const std::string source = R"(org $2000
        loop: move.b $ffff8209.w,d0 | wait: cmp.b $ffff8209.w,d0 | beq.s wait
        lea $ffff8a28.w,a0 | moveq #-1,d0 | move.l d0,(a0)+ | move.w d0,(a0)+ | clr.l (a0)+ | move.l #$ff8240,(a0)+
        move.l #$00400004,(a0)+ | move.w #$000f,(a0)+ | move.b #$80,(a0)
        busy: tst.b $fffffc00.w | tst.b (a0) | bmi.s busy | bra.s loop)";
    StFixture plain(source, StFixture::booted, {.model = Model::ste});
    const std::unique_ptr<bench::Machine> logged = plain->clone();
    const std::unique_ptr<bench::Machine> recorded = plain->clone();
    const bench::RunLimit limit{.frame = 1};
    bench::DeviceLog log;
    logged->set_device_log(&log);
    bench::Recording recording(100'000, true);
    REQUIRE(plain->run(limit) == bench::StopReason::frame);
    REQUIRE(logged->run(limit) == bench::StopReason::frame);
    REQUIRE(recorded->run(limit, &recording) == bench::StopReason::frame);
    CHECK(logged->get_clock() == plain->get_clock());
    CHECK(logged->get_pc() == plain->get_pc());

    std::erase_if(recording.accesses, [](const bench::MemoryAccess& access) { return access.address < 0xFF8000; });
    // A recording omits the read that CLR discards, so the comparison leaves out the reads of CLR's operand.
    std::erase_if(log, [](const bench::DeviceEvent& event) {
        return event.kind == bench::AccessKind::read && (event.address == 0xFF8A2E || event.address == 0xFF8A30);
    });
    CHECK(std::ranges::equal(
        log, recording.accesses, [](const bench::DeviceEvent& event, const bench::MemoryAccess& access) {
            return event.address == access.address && event.kind == access.kind && event.value == access.value;
        }));
    CHECK(std::ranges::count(log, u32{0xFF8240}, &bench::DeviceEvent::address) >= 256);
    CHECK(std::ranges::is_sorted(log, {}, &bench::DeviceEvent::clock));
    CHECK(log.back().clock <= logged->get_clock());
}

}  // namespace wick::test
