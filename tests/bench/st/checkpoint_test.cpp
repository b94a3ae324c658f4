#include <random>

#include "bench/st/memory.hpp"
#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

/// Changes the RAM, the palette and TOS's host-side state (console, heap, random seed) in every frame.
constexpr std::string_view state_changing_source = R"(
    movea.l 4(sp),a0 | lea stack,sp | pea $2000 | pea (a0) | pea $4a0000 | trap #1
    loop: move.w #17,-(sp) | trap #14 | move.w d0,d7 | clr.w (sp) | move.w d7,-(sp) | pea $70000 | trap #14
    pea $1234 | move.w #$48,-(sp) | trap #1 | movea.l d0,a0 | move.l d7,(a0)
    andi.w #31,d7 | addi.w #64,d7 | move.w d7,-(sp) | move.w #2,-(sp) | trap #1
    move.w #37,-(sp) | trap #14 | lea stack,sp | bra loop
    bss | ds.b 256 | stack: ds.w 1)";

auto get_observable_state(const bench::Machine& machine) {
    std::vector<u32> registers;
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i) registers.push_back(machine.get_register(i));
    Bytes low_memory(0x20000);
    for (u32 address = 0; address < low_memory.size(); ++address) low_memory[address] = machine.peek_byte(address);
    return std::tuple(machine.get_clock(), machine.get_firmware_cycles(), registers, low_memory,
                      machine.encode_screen_file(), machine.get_console_text());
}

}  // namespace

TEST_CASE("checkpoints can be restored in any order, in the machine or in a clone, and repeat the run") {
    StFixture st(state_changing_source);
    const std::unique_ptr<bench::Machine> clone = st->clone();
    std::vector<bench::Checkpoint> checkpoints;
    std::vector<decltype(get_observable_state(*clone))> expected;
    for (int i = 0; i < 5; ++i) {
        checkpoints.push_back(st->save_checkpoint());
        expected.push_back(get_observable_state(*st.machine));
        REQUIRE(st.run_frames(1) == bench::StopReason::frame);
    }
    REQUIRE(st->get_console_text().size() == 5);

    for (bench::Machine* machine : {st.machine.get(), clone.get()}) {
        for (const std::size_t index : {3, 0, 2, 2, 1}) {
            CAPTURE(index);
            machine->restore_checkpoint(checkpoints[index]);
            CHECK((get_observable_state(*machine) == expected[index]));
            machine->run({.frame = machine->get_frame() + 1});
            CHECK((get_observable_state(*machine) == expected[index + 1]));
        }
    }
}

TEST_CASE("a checkpoint includes the captured frame and the crash state, and outlives a reboot") {
    StFixture st("org $2000 | loop: addq.w #1,$ffff8240.w | tst.b flag | beq.s loop | illegal | flag: dc.w 0");
    const bench::Checkpoint initial = st->save_checkpoint();
    const Picture initial_picture = st->get_picture();
    st->set_frame_capture(true);
    st.run_frames(2);
    const Picture captured_picture = st->get_picture();
    st->poke_byte(st.get_address("flag"), 1);
    REQUIRE(st.run_frames(1) == bench::StopReason::crashed);
    const bench::Checkpoint crashed = st->save_checkpoint();

    st->restore_checkpoint(initial);
    CHECK((st->get_picture() == initial_picture));
    CHECK(st->get_crash_reason().empty());
    st->boot(st.program);
    st->restore_checkpoint(crashed);
    CHECK((st->get_picture() == captured_picture));
    CHECK(st.run_frames(1) == bench::StopReason::crashed);
    CHECK_FALSE(st->get_crash_reason().empty());
}

TEST_CASE("memory snapshots agree with full copies under random writes") {
    using bench::st::Memory;
    constexpr u32 size = 0x4000;
    std::mt19937 random(1);
    Memory memory(size);
    Bytes expected(size);
    std::vector<std::pair<Memory::Snapshot, Bytes>> saved{{memory.take_snapshot(), expected}};
    for (int step = 0; step < 2000; ++step) {
        if (random() % 8 == 0) saved.emplace_back(memory.take_snapshot(), expected);
        if (random() % 8 == 0) {
            const auto& [snapshot, contents] = saved[random() % saved.size()];
            memory.restore_snapshot(snapshot);
            expected = contents;
            REQUIRE(memory.get_dirty_pages().empty());
            REQUIRE(std::ranges::equal(memory.get_bytes(), expected));
        }
        // As on the CPU's fast path, only the page of the first byte is marked dirty.
        const auto address = static_cast<u32>(random() % (size - Memory::max_overhang + 1));
        const auto value = static_cast<u8>(random());
        std::fill_n(memory.get_writable_bytes(address, 1).data(), Memory::max_overhang, value);
        std::fill_n(&expected[address], Memory::max_overhang, value);
    }
    Memory copy(size);
    copy.copy_from(memory);
    CHECK(std::ranges::equal(copy.get_bytes(), expected));
}

}  // namespace wick::test
