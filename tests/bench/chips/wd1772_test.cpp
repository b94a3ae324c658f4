// The expected values are from Western Digital's FD179X datasheet.
#include "bench/chips/wd1772.hpp"

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

using bench::chips::Wd1772;

/// A WD1793 at 1,000,000 cycles a second, with a blank TR-DOS disk and its motor on.
class ControllerFixture {
public:
    ControllerFixture() {
        linker::object::Floppy image{.sectors = 16, .kind = linker::object::FloppyKind::trdos};
        image.bytes.resize(image.get_capacity());
        slot.disk = std::make_shared<const bench::chips::FloppyDisk>(image);
        controller.select_drive(true, 0, now, slot);
        run_command(0x08);
    }

    void write_register(unsigned index, u8 value) { controller.write_register(index, value, now, slot); }
    u8 read_register(unsigned index) { return controller.read_register(index, now, slot); }

    /// Runs `command` to its interrupt, and returns the bytes read. Serves at most `max_byte_count` data requests. A
    /// write takes its bytes from `data`, followed by gap bytes.
    Bytes run_command(u8 command, ByteView data = {}, std::size_t max_byte_count = 10'000) {
        write_register(Wd1772::status_register, command);
        Bytes bytes;
        while (!controller.is_requesting_interrupt()) {
            now = controller.get_next_event_time();
            controller.run_until(now, slot);
            if (!controller.is_requesting_data() || bytes.size() == max_byte_count) continue;
            if (controller.is_writing())
                write_register(Wd1772::data_register, bytes.size() < data.size() ? data[bytes.size()] : 0x4E);
            bytes.push_back(read_register(Wd1772::data_register));
        }
        status = read_register(Wd1772::status_register);
        return bytes;
    }

    Wd1772 controller{Wd1772::Variant::wd1793, 1'000'000};
    bench::chips::DiskSlot slot;
    Cycles now = 0;
    u8 status = 0;
};

/// Returns the Write Track stream of a 128-byte sector that is filled with its `number`.
Bytes make_sector_stream(u8 number, std::string_view data_crc = "f7") {
    Bytes stream = *from_hex(fmt::format("4e4e0000 f5f5f5fe 0000{:02x}00 f7", number));
    stream.resize(stream.size() + 34);
    append(stream, *from_hex("f5f5f5fb"));
    stream.resize(stream.size() + 128, number);
    append(stream, *from_hex(data_crc));
    return stream;
}

}  // namespace

TEST_CASE("the WD1793 steps at 6, 12, 20 and 30 ms") {
    ControllerFixture fixture;
    u8 track = 0;
    for (const auto& [command, step_time] : {std::pair{0x18, 6000}, {0x19, 12000}, {0x1A, 20000}, {0x1B, 30000}}) {
        const Cycles start = fixture.now;
        fixture.write_register(Wd1772::data_register, track += 10);
        fixture.run_command(static_cast<u8>(command));
        CHECK((fixture.now - start) / 1000 == 10 * step_time / 1000);
    }
}

TEST_CASE("a byte that is not transferred in time is lost data") {
    ControllerFixture fixture;
    CHECK(fixture.run_command(0x80).size() == 256);
    CHECK(fixture.status == 0);
    fixture.run_command(0x80, {}, 100);
    CHECK((fixture.status & 0x04) != 0);

    fixture.run_command(0xA0, Bytes(256, 7), 2);
    CHECK((fixture.status & 0x04) != 0);
    Bytes expected{7, 7};
    expected.resize(256);
    CHECK(fixture.run_command(0x80) == expected);
}

TEST_CASE("Write Track formats sectors that the other commands then find") {
    ControllerFixture fixture;
    const bench::chips::DiskSlot original = fixture.slot;
    Bytes stream = make_sector_stream(200);
    append(stream, make_sector_stream(9, "1234"));
    fixture.run_command(0xF0, stream);
    CHECK(fixture.status == 0);

    // Python's binascii.crc_hqx(bytes.fromhex("a1a1a1fe0000c800"), 0xFFFF) is the CRC.
    CHECK(to_hex(fixture.run_command(0xC0)) == "0000c80046e1");
    fixture.write_register(Wd1772::sector_register, 200);
    CHECK(fixture.run_command(0x80) == Bytes(128, 200));
    CHECK(fixture.status == 0);
    fixture.write_register(Wd1772::sector_register, 9);
    CHECK(fixture.run_command(0x80) == Bytes(128, 9));
    CHECK(fixture.status == 0x08);
    fixture.run_command(0xA1, Bytes(128, 5));
    CHECK(fixture.run_command(0x80) == Bytes(128, 5));
    CHECK(fixture.status == 0x20);
    fixture.write_register(Wd1772::sector_register, 1);
    fixture.run_command(0x80);
    CHECK(fixture.status == 0x10);

    CHECK(get_error_id([&] { fixture.slot.get_image(); }) == "disk-cannot-be-saved");
    CHECK(original.get_image().bytes == Bytes(655'360));
}

TEST_CASE("Write Track writes $C2 for $F6") {
    ControllerFixture fixture;
    fixture.run_command(0xF0, make_sector_stream(0xF6));
    fixture.write_register(Wd1772::sector_register, 0xC2);
    CHECK(fixture.run_command(0x80) == Bytes(128, 0xC2));
    CHECK(fixture.status == 0);
}

TEST_CASE("a write ends if its first byte does not come within the time in the flowchart") {
    const auto [command, byte_count] = GENERATE(std::pair{0xA0, 8}, std::pair{0xF0, 3});
    ControllerFixture fixture;
    fixture.write_register(Wd1772::status_register, static_cast<u8>(command));
    const auto run_until = [&](bool (Wd1772::*is_requesting)() const) {
        while (!(fixture.controller.*is_requesting)())
            fixture.controller.run_until(fixture.now = fixture.controller.get_next_event_time(), fixture.slot);
        return fixture.now;
    };
    const Cycles request_time = run_until(&Wd1772::is_requesting_data);
    CHECK(run_until(&Wd1772::is_requesting_interrupt) - request_time == byte_count * 32);
    CHECK((fixture.read_register(Wd1772::status_register) & 0x05) == 0x04);
}

TEST_CASE("an immediate interrupt lasts until $D0 and then a read of the status") {
    ControllerFixture fixture;
    fixture.write_register(Wd1772::status_register, 0xD8);
    fixture.read_register(Wd1772::status_register);
    fixture.write_register(Wd1772::status_register, 0xD0);
    CHECK(fixture.controller.is_requesting_interrupt());
    fixture.read_register(Wd1772::status_register);
    CHECK_FALSE(fixture.controller.is_requesting_interrupt());
}

TEST_CASE("the WD1793 unloads the head after 15 idle revolutions, and is then not ready") {
    ControllerFixture fixture;
    fixture.controller.run_until(fixture.now = 2'900'000, fixture.slot);
    CHECK(fixture.read_register(Wd1772::status_register) == 0x24);
    fixture.controller.run_until(fixture.now = 3'100'000, fixture.slot);
    CHECK(fixture.read_register(Wd1772::status_register) == 0x84);
    CHECK(fixture.run_command(0x80).empty());
    CHECK(fixture.status == 0x80);
}

}  // namespace wick::test
