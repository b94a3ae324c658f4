// The Spectrum's device event stream.

#include <fmt/core.h>

#include "tests/bench/spectrum/programs.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

std::vector<bench::Device> list_devices(const bench::DeviceLog& log) {
    std::vector<bench::Device> devices;
    for (const bench::DeviceEvent& event : log) devices.push_back(event.device);
    return devices;
}

TEST_CASE("Each port access is logged with its time, device, register index and value") {
    const SpectrumFixture fixture(
        "ld bc,$FFFD|ld a,1|out (c),a|ld b,$BF|ld a,$5A|out (c),a|ld b,$FF|in a,(c)|out ($FE),a|ret",
        SpectrumFixture::cold, {.model = Model::spectrum128});
    bench::DeviceLog expected{
        {.clock = 26, .address = 0xFFFD, .pc = 0x8005, .value = 1, .device = bench::Device::psg},
        {.clock = 52,
         .address = 0xBFFD,
         .pc = 0x800B,
         .value = 0x5A,
         .device = bench::Device::psg,
         .register_index = 1},
        {.clock = 73,
         .address = 0xFFFD,
         .pc = 0x800F,
         .value = 0x0A,
         .kind = bench::AccessKind::read,
         .device = bench::Device::psg,
         .register_index = 1},
        {.clock = 82, .address = 0x0AFE, .pc = 0x8011, .value = 0x0A, .device = bench::Device::ula},
    };
    for (bench::DeviceEvent& event : expected) event.beam.cycle = static_cast<i16>(event.clock);
    const bool is_recorded = GENERATE(true, false);
    if (!is_recorded) {
        for (bench::DeviceEvent& event : expected) event.pc.reset();
    }
    bench::DeviceLog log;
    bench::Recording recording(100, false);
    fixture->set_device_log(&log);
    fixture->begin_call(0x8000);
    REQUIRE(fixture->run({}, is_recorded ? &recording : nullptr) == bench::StopReason::returned);
    REQUIRE(log.size() == expected.size());
    for (std::size_t i = 0; i < log.size(); ++i) {
        CAPTURE(i, log[i].clock);
        CHECK(log[i] == expected[i]);
    }
}

TEST_CASE("A write is logged for each device that decodes its port") {
    using enum bench::Device;
    const auto [model, port, expected] = GENERATE(table<Model, u32, std::vector<bench::Device>>({
        {Model::spectrum48, 0xFFFD, {unmapped}},
        {Model::spectrum48, 0x7FFC, {ula}},
        {Model::spectrum128, 0x7FFC, {ula, paging}},
        {Model::spectrum128, 0x001F, {unmapped}},
        {Model::plus3, 0x1FFD, {paging}},
        {Model::plus3, 0x3FFD, {floppy}},
    }));
    CAPTURE(to_name(model), port);
    const SpectrumFixture fixture(fmt::format("ld bc,{}|ld a,$14|out (c),a|halt", port), SpectrumFixture::cold,
                                  {.model = model});
    bench::DeviceLog log;
    fixture->set_device_log(&log);
    fixture.run_frames(1);
    CHECK(list_devices(log) == expected);
}

TEST_CASE("Event times include contention and continue across frames") {
    const SpectrumFixture fixture("out ($FE),a|in a,($1F)|ret", SpectrumFixture::cold);
    bench::DeviceLog log;
    fixture->set_device_log(&log);
    // The second T-state of the OUT's I/O cycle is the first contended one, so it waits for 6.
    fixture->seek_in_frame(14335 - 8);
    fixture.call_routine("start");
    const Cycles second_start = fixture->get_clock();
    fixture->seek_in_frame(fixture->get_cycles_per_frame() - 4);
    fixture.call_routine("start");
    REQUIRE(list_devices(log) ==
            std::vector{bench::Device::ula, bench::Device::joystick, bench::Device::ula, bench::Device::joystick});
    CHECK(log[1].clock == 11 + 6 + 10);
    CHECK(log[2].clock == second_start + 8);
    CHECK(log[3].clock == second_start + 11 + 10);
}

TEST_CASE("Booting, a clone and a machine whose log is detached append no events") {
    const SpectrumFixture fixture("di|loop: out ($FE),a|jr loop");
    bench::DeviceLog log;
    fixture->set_device_log(&log);
    fixture->boot(fixture.program);
    fixture->clone()->run({.frame = 1});
    CHECK(log.empty());

    fixture->run({.clock = 10});
    CHECK(log.size() == 1);
    fixture->set_device_log(nullptr);
    fixture.run_frames(1);
    CHECK(log.size() == 1);
}

}  // namespace
}  // namespace wick::test
