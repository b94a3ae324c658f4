// Tests the shared chips without a machine, at clock rates that are not the ST's. tests/bench/st tests them in the ST.
#include "bench/chips/ay_3_8912.hpp"
#include "bench/chips/mc6850.hpp"
#include "bench/chips/mc68901.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using bench::chips::Ay38912;

TEST_CASE("only the YM2149 reads back the bits that a register does not implement") {
    const auto variant = GENERATE(Ay38912::Variant::ay_3_8912, Ay38912::Variant::ym2149);
    Ay38912 chip(variant);
    chip.select_register(1);
    chip.write_data(0xF5);
    CHECK(chip.get_registers()[1] == 0x05);
    CHECK(chip.read_data() == (variant == Ay38912::Variant::ym2149 ? 0xF5 : 0x05));
    chip.select_register(1);
    CHECK(chip.read_data() == 0x05);
}

TEST_CASE("a deselected sound chip ignores writes") {
    Ay38912 chip;
    chip.select_register(16);
    chip.write_data(1);
    CHECK(chip.read_data() == 0xFF);
    CHECK(chip.get_registers() == Ay38912::Registers{});
}

TEST_CASE("the AY's I/O port reads its pins, ANDed with its register when it is an output") {
    Ay38912 chip;
    chip.select_register(Ay38912::port_a_register);
    chip.write_data(0x55);
    CHECK(chip.read_data(0xBF) == 0xBF);
    chip.select_register(Ay38912::mixer_register);
    chip.write_data(0x40);
    chip.select_register(Ay38912::port_a_register);
    CHECK(chip.read_data(0xBF) == 0x15);
}

TEST_CASE("the MC6850 sends a byte in ten periods of its divided clock") {
    bench::chips::Mc6850<3> acia;
    acia.write_control(0x01, 0);  // divide by 16
    acia.write_data(0x42, 0);
    CHECK(acia.read_status() == 0x00);
    CHECK(acia.get_next_transmitter_time() == 3 * 16);
    CHECK_FALSE(acia.step_transmitter());
    CHECK(acia.read_status() == 0x02);
    CHECK(acia.get_next_transmitter_time() == 10 * 3 * 16);
    CHECK(acia.step_transmitter() == u8{0x42});
    CHECK(acia.get_next_transmitter_time() == bench::chips::never);
}

TEST_CASE("an MC68901 timer's period follows the ratio of the two clocks") {
    using Mfp = bench::chips::Mc68901<12'000'000, 4'000'000>;
    constexpr unsigned iera = 3, imra = 9, vr = 11, tacr = 12, tadr = 15;
    Mfp mfp(0);
    mfp.write_register(vr, 0x80, 0);
    mfp.write_register(iera, 0x20, 0);
    mfp.write_register(imra, 0x20, 0);
    mfp.write_register(tadr, 50, 0);
    mfp.write_register(tacr, 2, 0);  // divide by 10
    constexpr Cycles period = 3 * 10 * 50;
    mfp.run_timers(period - 1);
    CHECK(mfp.get_request_time() >= bench::chips::never);
    mfp.run_timers(period);
    CHECK(mfp.get_request_time() == period + Mfp::request_delay);
    CHECK(mfp.acknowledge_interrupt(period + 20) == 0x8D);
    CHECK(mfp.get_next_request_time() == 2 * period + Mfp::request_delay);
}
