#include "tests/bench/st/st_fixture.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

const std::string enter_supervisor_source = "clr.l -(sp) | move.w #$20,-(sp) | trap #1 | addq.l #6,sp\n";

/// Uses interrupts, calls, the firmware, STOP and, on an STE, the blitter in shared mode.
const std::string mixed_workload_source = enter_supervisor_source + R"(
    loop: bsr work | move.w #37,-(sp) | trap #14 | addq.l #2,sp | addq.w #1,count | bra loop
    work: lea $ffff8a20.w,a0 | move.l #$00020002,(a0)+ | move.l #$400,(a0)+ | addq.l #6,a0 | move.l #$00020002,(a0)+
    move.l #$f8000,(a0)+ | move.l #$00400004,(a0)+ | move.w #$0203,(a0)+ | move.b #$80,(a0)
    .wait: exg d0,d1 | tst.b (a0) | bmi .wait | rts
    count: dc.w 0)";

std::vector<u32> get_state(const bench::Machine& machine) {
    std::vector<u32> state{static_cast<u32>(machine.get_clock()), static_cast<u32>(machine.get_frame()),
                           static_cast<u32>(machine.get_firmware_cycles())};
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i) state.push_back(machine.get_register(i));
    const Bytes screen = machine.encode_screen_file();
    state.insert(state.end(), screen.begin(), screen.begin() + 1000);
    return state;
}

}  // namespace

TEST_CASE("the timing probes match Hatari's cycles and memory") {
    const Path directory = get_data_directory() / "probes" / "st";
    if (!has_file(directory)) return;
    for (const auto& row : read_table(directory / "expected.tsv")) {
        INFO(row.at("probe"));
        StFixture st("nop", StFixture::cold, {.model = *parse_name<Model>(model_names, row.at("machine"))});
        st.program = linker::link_objects(assembler::assemble(directory / (row.at("probe") + ".s")).object);
        st->load_cold(st.program);
        REQUIRE(st.call_routine("probe") == bench::StopReason::returned);
        if (!row.at("cycles").empty()) CHECK(std::to_string(st->get_clock()) == row.at("cycles"));
        const auto size = static_cast<u32>(row.at("result").size() / 2);
        if (size != 0) CHECK(to_hex(st.read_bytes(st.get_address("result"), size)) == row.at("result"));
    }
}

TEST_CASE("accesses wait for a multiple of 4 cycles, so that instructions pair") {
    const auto [body, cycles] = GENERATE(table<std::string, Cycles>({
        {"", 0},
        {"exg d0,d1", 8},
        {"exg d0,d1 | exg d0,d1", 16},
        {"exg d0,d1 | move.w -(a0),d0", 16},  // 6 + 10
        {"move.w -(a0),d0 | exg d0,d1", 20},
    }));
    StFixture st("routine: " + body + "| rts", StFixture::cold);
    st.set_register("a0", 0x20000);
    REQUIRE(st.call_routine("routine") == bench::StopReason::returned);
    CHECK(st->get_clock() == cycles + 16);
    CHECK(st->get_firmware_cycles() == 0);
}

TEST_CASE("a write to the next instruction has no effect after it has been prefetched") {
    StFixture st(
        "routine: lea near(pc),a0 | lea far(pc),a1 | move.w #$7205,(a1) | move.w #$7005,(a0)\n"
        "near: moveq #1,d0 | far: moveq #1,d1 | rts",
        StFixture::cold);
    st.call_routine("routine");
    CHECK(st.get_register("d0") == 1);
    CHECK(st.get_register("d1") == 5);
}

TEST_CASE("a cold machine is in supervisor mode with its registers zero") {
    StFixture st("start: move.l #start,d0 | rts", StFixture::cold);
    CHECK(st.get_register("sr") == 0x2700);
    for (std::size_t i = 0; i < 15; ++i) CHECK(st->get_register(i) == 0);
    st.call_routine("start");
    CHECK(st.get_register("d0") == st->get_load_address());
    CHECK(st->get_cycles_per_frame() == 160'256);
}

TEST_CASE("a run stops at its limits") {
    StFixture st("loop: bra loop");
    CHECK(st->run({.clock = 1001}) == bench::StopReason::clock);
    CHECK(st->get_clock() == 1008);
    CHECK(st->run({.frame = 3}) == bench::StopReason::frame);
    CHECK(st->get_clock() - st->get_frame_cycle() == 3 * 160'256);
    CHECK(st.read_long(0x466) == 2);  // the third VBL is still pending

    REQUIRE(st->run({.stop_on_interrupt = true}) == bench::StopReason::interrupt);
    CHECK(st->get_pc() == st.read_long(0x70));
    CHECK(st->get_last_interrupt().pc == st.get_address("loop"));
    CHECK(st->get_last_interrupt().sp == st.get_register("usp"));

    const Cycles clock = st->get_clock();
    st->seek_in_frame(50'002);
    CHECK(st->get_frame_cycle() == 50'002);
    CHECK(st->get_clock() == clock);
}

TEST_CASE("a breakpoint stops once for each execution") {
    StFixture st(enter_supervisor_source + "loop: stop #$2300 | counted: addq.w #1,d7 | bra loop");
    const std::string label = GENERATE("loop", "counted");
    st->set_breakpoint(st.get_address(label), true);
    for (u32 arrival = 0; arrival < 10; ++arrival) {
        REQUIRE(st.run_frames(10) == bench::StopReason::breakpoint);
        CHECK(st->get_pc() == st.get_address(label));
        CHECK(st.get_register("d7") == arrival);
    }
    CHECK(st->clone()->run({.frame = 100}) == bench::StopReason::breakpoint);
    st->set_breakpoint(st.get_address(label), false);
    CHECK(st.run_frames(2) == bench::StopReason::frame);
}

TEST_CASE("a recording does not change the run, and has each cycle in exactly one step") {
    StFixture plain(mixed_workload_source, StFixture::booted, {.model = Model::ste});
    const std::unique_ptr<bench::Machine> recorded = plain->clone();
    REQUIRE(plain.run_frames(4) == bench::StopReason::frame);

    bench::Recording recording(GENERATE(1, 100), GENERATE(false, true));
    Cycles cycles = 0;
    std::map<bench::StepKind, int> kinds;
    std::size_t screen_writes = 0;
    for (bench::StopReason stop = bench::StopReason::recording_full; stop == bench::StopReason::recording_full;) {
        recording.step_count = 0;
        recording.accesses.clear();
        stop = recorded->run({.frame = 4}, &recording);
        for (const bench::Step& step : std::span(recording.steps).first(recording.step_count)) {
            cycles += step.cycles;
            ++kinds[step.kind];
        }
        for (const bench::MemoryAccess& access : recording.accesses) {
            if (access.step_index >= recording.step_count) FAIL("an access belongs to no step");
            screen_writes +=
                access.kind == bench::AccessKind::write && access.address >= 0xF8000 && access.address < 0xFFD00;
        }
    }
    CHECK(get_state(*recorded) == get_state(*plain.machine));
    CHECK(cycles == plain->get_clock());
    CHECK(kinds[bench::StepKind::trap] == 5);
    CHECK(kinds[bench::StepKind::interrupt] == 3 + 15);  // the VBL, and Timer C every 40,106 cycles
    CHECK(screen_writes == (recording.records_accesses ? 4 * 256 : 0));
}

TEST_CASE("a step reports the cycles lost to bus alignment") {
    StFixture st("routine: exg d0,d1 | clr.w $20000 | rts", StFixture::cold);
    bench::Recording recording(10, true);
    st->begin_call(st.get_address("routine"));
    REQUIRE(st->run({}, &recording) == bench::StopReason::returned);
    REQUIRE(recording.step_count == 3);
    const auto get_timing = [&](std::size_t i) {
        return std::pair<u32, u32>(recording.steps[i].cycles, recording.steps[i].wait_cycles);
    };
    CHECK(get_timing(0) == std::pair(6U, 0U));
    CHECK(get_timing(1) == std::pair(22U, 2U));
    CHECK(recording.steps[2].kind == bench::StepKind::subroutine_return);
    // CLR discards the value that it reads, so that read is not recorded.
    REQUIRE(recording.accesses.size() == 3);
    CHECK(recording.accesses[0].kind == bench::AccessKind::write);
    CHECK(recording.accesses[0].address == 0x20000);
}

TEST_CASE("a checkpoint during a blit repeats the run, also in a clone") {
    StFixture st(mixed_workload_source, StFixture::booted, {.model = Model::ste});
    st->run({.clock = 1500});  // in the middle of a blit
    const bench::Checkpoint checkpoint = st->save_checkpoint();
    const Bytes before = st.read_bytes(0, st->get_ram_end());
    const std::unique_ptr<bench::Machine> copy = st->clone();
    st.run_frames(3);
    const auto state = get_state(*st.machine);

    for (bench::Machine* machine : {st.machine.get(), copy.get(), copy.get()}) {
        machine->restore_checkpoint(checkpoint);
        if (machine == st.machine.get()) CHECK((st.read_bytes(0, st->get_ram_end()) == before));
        machine->run({.frame = 3});
        CHECK(get_state(*machine) == state);
    }
}

TEST_CASE("restoring a checkpoint undoes a long write that crosses a page boundary") {
    StFixture st("routine: moveq #-1,d0 | move.b d0,$20000 | move.l d0,$200fe | move.w #1,$20100 | rts",
                 StFixture::cold);
    const bench::Checkpoint checkpoint = st->save_checkpoint();
    st.call_routine("routine");
    CHECK(st.read_long(0x200FE) == 0xFFFF0001);
    st->restore_checkpoint(checkpoint);
    CHECK(st.read_long(0x200FE) == 0);
}

TEST_CASE("a crash reports its cause and leaves the PC at the faulting instruction") {
    const auto [source, reason] = GENERATE(table<std::string, std::string>({
        {"here: move.w $20001,d0", "address error reading $020001 at $012596"},
        {"here: clr.w $500000", "bus error reading $500000"},
        {"here: move.w d0,$ffff8240.w", "bus error writing $FF8240 in user mode"},
        {"here: tst.w $4ba.w", "bus error reading $0004BA in user mode"},
        {"here: move.w d0,$e00000", "bus error writing $E00000"},
        {enter_supervisor_source + "here: move.w d0,4.w", "bus error writing $000004"},
        {enter_supervisor_source + "here: tst.w $ffff8a00.w", "bus error reading $FF8A00"},
        {"here: jmp $20001", "address error reading $020001"},
        {"here: jmp $800000", "bus error reading $800000"},
        {"here: rts", "must exit with Pterm"},
        {enter_supervisor_source + "here: jmp 0.w", "jump to address 0"},
        {"here: jsr $e30000", "jump to $E30000, where the built-in TOS has no routine"},
        {"nop | here: illegal", "illegal instruction at $012598"},
        {"here: dc.w $f000", "line F"},
        {"here: dc.w $a123", "line A"},
        {"here: move.w #$2700,sr", "privilege violation"},
        {"here: trap #7", "TRAP #7"},
        {"moveq #2,d0 | here: chk #1,d0", "CHK"},
        {"move.w #2,ccr | here: trapv", "TRAPV"},
        {enter_supervisor_source + "clr.l $10.w | here: illegal", "illegal instruction"},
        {enter_supervisor_source + "clr.l $70.w | here: bra here", "interrupt with no handler in the vector at $70"},
        {enter_supervisor_source + "move.b #$70,$fffffa09.w | move.b #$70,$fffffa15.w | here: bra here",
         "vector at $110"},
        {enter_supervisor_source + "addq.l #1,sp | here: trap #0", "halted the CPU"},
        {"pea $600000 | move.w #9,-(sp) | here: trap #1", "bus error reading $600000 in a TOS call"},
    }));
    INFO(source);
    StFixture st(source);
    REQUIRE(st.run_frames(3) == bench::StopReason::crashed);
    INFO(st->get_crash_reason());
    CHECK(contains(st->get_crash_reason(), reason));
    CHECK_FALSE(st->has_used_unsupported_feature());
    CHECK(st->get_pc() == st.get_address("here"));
    CHECK(st.run_frames(1) == bench::StopReason::crashed);
}

TEST_CASE("unsupported hardware or an unimplemented call stops the run at the instruction that uses it") {
    const auto [source, feature] = GENERATE(table<std::string, std::string>({
        {enter_supervisor_source + "move.w #$88,$ffff8606.w | here: move.w #$80,$ffff8604.w", "the hard disk port"},
        {"move.w #15,-(sp) | here: trap #14", "Rsconf, XBIOS call 15"},
        {"move.w #5,-(sp) | here: trap #1", "Cprnout, GEMDOS call 5 ($05)"},
        {"move.l #block,d1 | move.w #200,d0 | here: trap #2 | block: dc.l control,0,0,0 | control: dc.w 52",
         "the AES's function 52"},
        {"here: dc.w $a008", "Line-A call $A008 (text block transfer)"},
    }));
    StFixture st(source);
    REQUIRE(st.run_frames(3) == bench::StopReason::crashed);
    INFO(st->get_crash_reason());
    CHECK(st->has_used_unsupported_feature());
    CHECK(contains(st->get_crash_reason(), feature));
    CHECK(st->get_pc() == st.get_address("here"));
}

TEST_CASE("a division by zero is ignored under TOS, and a crash in a cold call") {
    const std::string source = "routine: divu #0,d0 | clr.w -(sp) | trap #1";
    CHECK(StFixture(source).run_frames(1) == bench::StopReason::exited);
    StFixture cold(source, StFixture::cold);
    CHECK(cold.call_routine("routine") == bench::StopReason::crashed);
    CHECK(cold->get_crash_reason() == "division by zero at $012596");
}

TEST_CASE("a program's own handlers receive trace exceptions and bus errors") {
    StFixture st(enter_supervisor_source +
                     R"(move.l #traced,$24.w | move.l #probed,8.w | movea.l sp,a6 | tst.b $ffff8900.w | st d6
        probed: movea.l a6,sp | ori.w #$8000,sr | nop | nop | andi.w #$7fff,sr | done: bra done
        traced: addq.w #1,d7 | rte)",
                 StFixture::booted, {.model = GENERATE(Model::st, Model::ste)});
    REQUIRE(st.run_frames(1) == bench::StopReason::frame);
    CHECK(st.get_register("d7") == 3);
    CHECK(st.get_register("d6") == (st->get_model() == Model::ste ? 0xFF : 0));
}

TEST_CASE("addresses have 24 bits, and unpopulated RAM causes no bus error") {
    StFixture st(
        "routine: move.l #$12345678,$ab020000 | move.w #1,$200000 | lea tagged+$7f000000,a0 | jmp (a0)\n"
        "tagged: lea tagged(pc),a1 | move.l $20000,d0 | rts",
        StFixture::cold);
    REQUIRE(st.call_routine("routine") == bench::StopReason::returned);
    CHECK(st.get_register("d0") == 0x12345678);
    CHECK(st.get_register("a1") == st.get_address("tagged") + 0x7F000000);
    CHECK(st.read_word(0) == 0x602E);
}

TEST_CASE("the screen is at the top of RAM for each memory size") {
    const u32 kib = GENERATE(512, 1024, 2048, 4096);
    StFixture st("loop: bra loop", StFixture::booted, {.model = Model::st, .memory_kib = kib});
    CHECK(st.read_long(0x42E) == kib * 1024);
    CHECK(st->get_screen_range().start == kib * 1024 - 0x8000);
}

TEST_CASE("an invalid ROM, medium or address is an error") {
    CHECK(get_error_id([] { bench::session::make_machine({.model = Model::st, .rom = Bytes(10)}); }) ==
          "tos-invalid-image");
    CHECK(get_error_id([] { bench::session::make_machine({.model = Model::st})->boot(linker::object::Tape()); }) ==
          "tos-start-failed");
    CHECK(contains(get_error_text([] { StFixture("nop | bss | ds.b 1000000"); }), "needs 1,000,266 bytes"));
    CHECK(get_error_id([] { StFixture("org $100000 | nop"); }) == "tos-program-does-not-fit");
    CHECK(get_error_id([] { StFixture("nop")->poke_byte(0x500000, 0); }) == "st-address-outside-ram");
    CHECK_THROWS_AS(bench::session::make_machine({.model = Model::st, .memory_kib = 100}), std::logic_error);
}

}  // namespace wick::test
