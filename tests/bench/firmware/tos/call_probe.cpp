#include "tests/bench/firmware/tos/call_probe.hpp"

namespace wick::test {
namespace {

constexpr std::string_view probe_source = R"(
    movea.l 4(sp),a0 | lea $2f000,sp | move.l #$a0000,d0 | sub.l a0,d0 | move.l d0,-(sp) | pea (a0) | pea $4a0000
    gemdos: trap #1 | bra.s done
    bios: trap #13 | bra.s done
    xbios: trap #14 | bra.s done
    line_a: dc.w $a000
    done: bra.s done
    read_write: moveq #0,d0 | move.w 12(sp),d0 | mulu #512,d0 | addi.l #$40000,d0 | movea.l d0,a0 | movea.l 6(sp),a1
    btst #0,5(sp) | beq.s count | exg a0,a1
    count: move.w 10(sp),d1 | lsl.w #5,d1 | bra.s next
    copy: move.l a1,d0 | lsr.b #1,d0 | bcs.s odd | move.l a0,d0 | lsr.b #1,d0 | bcs.s odd
    rept 4 | move.l (a0)+,(a1)+ | endr | bra.s next
    odd: rept 16 | move.b (a0)+,(a1)+ | endr
    next: dbf d1,copy
    return_zero: moveq #0,d0 | rts)";

constexpr u32 probe_stack = 0x2F000;
constexpr u32 probe_stack_size = 0x400;
constexpr u32 probe_strings = 0x2F100;
constexpr u32 ram_disk = 0x40000;

/// etv_term and the like hold ROM addresses, and the counters depend on the boot time, so they are not compared.
constexpr bench::MemoryRange compared_variables[] = {
    {0x420, 5},     {0x42E, 4},    {0x436, 8},    {0x440, 4},    {0x446, 4},    {0x44C, 1},    {0x44E, 0x14},
    {0x484, 1},     {0x4EE, 2},    {0x51A, 4},    {0xFF8001, 1}, {0xFF8201, 1}, {0xFF8203, 1}, {0xFF820A, 1},
    {0xFF8240, 14}, {0xFF8260, 1}, {0xFFFA09, 1}, {0xFFFA15, 1}, {0xFFFA17, 1}, {0xFFFA19, 1}, {0xFFFA1B, 1},
};

linker::object::Floppy make_probe_floppy() {
    linker::object::Program program = build_st_program("move.w #7,-(sp) | move.w #$4c,-(sp) | trap #1");
    const Bytes child = linker::formats::write_prg(program);
    program.tos_flags = 1;
    Bytes data(20'000);
    std::ranges::generate(data, std::minstd_rand());
    const std::vector<linker::formats::DiskFile> files{
        {"AUTO/PROBE.PRG", linker::formats::write_prg(build_st_program(probe_source))},
        {"DATA.BIN", data},
        {"CHILD.PRG", child},
        {"FASTLOAD.PRG", linker::formats::write_prg(program)}};
    return linker::formats::make_floppy(files, {.sides = 1});
}

}  // namespace

CallProbe::CallProbe(Model model, Bytes rom, u8 resolution)
    : st_(make_probe_floppy(), probe_source, {.model = model, .rom = std::move(rom), .resolution = resolution}) {
    st_->set_breakpoint(st_.get_address("done"), true);
    run_to_done();
}

void CallProbe::install_ram_disk() {
    constexpr u32 hdv_rw = 0x476, hdv_mediach = 0x47E;
    st_.write_bytes(ram_disk, make_probe_floppy().bytes);
    for (const auto& [vector, label] : {std::pair{hdv_rw, "read_write"}, {hdv_mediach, "return_zero"}}) {
        Bytes address;
        append_be(address, st_.get_address(label), 4);
        st_.write_bytes(vector, address);
    }
}

void CallProbe::run_to_done() {
    if (st_.run_frames(500) != bench::StopReason::breakpoint)
        throw std::runtime_error(fmt::format("the call did not return: {}", st_->get_crash_reason()));
}

CallObservation CallProbe::observe_call(std::string_view layer, std::span<const Argument> arguments, bool is_supervisor,
                                        u32 interrupt_mask, u32 seed) {
    std::mt19937 random(seed);
    Bytes stack(probe_stack_size);
    // The built-in TOS fills the stack with a byte above 127.
    std::ranges::generate(stack, [&] { return static_cast<u8>(1 + random() % 127); });
    st_.write_bytes(probe_stack - probe_stack_size, stack);
    st_.write_bytes(probe_stack, encode_arguments(st_, arguments, probe_strings));
    std::array<u32, 16> registers{};
    std::ranges::generate(registers, [&] { return static_cast<u32>(random()); });
    registers.back() = probe_stack;
    const u32 supervisor_stack = st_.get_register("ssp");
    st_.set_register("sr", (is_supervisor ? 0x2000 : 0) | interrupt_mask << 8 | static_cast<u32>(random() % 32));
    for (std::size_t i = 0; i < registers.size(); ++i) st_->set_register(i, registers[i]);
    st_.set_register("pc", st_.get_address(layer));

    st_->seek_in_frame(1000);
    const Cycles start = st_->get_clock();
    run_to_done();
    CallObservation observation{.result = st_.get_register("d0"),
                                .sr = st_.get_register("sr"),
                                .cycles = st_->get_clock() - start,
                                .buffer = st_.read_bytes(buffer, buffer_size)};
    for (std::size_t i = 0; i < registers.size(); ++i)
        observation.changed_registers |= u32{st_->get_register(i) != registers[i]} << i;
    const Bytes final_stack = st_.read_bytes(probe_stack - probe_stack_size, probe_stack_size);
    observation.stack_size = static_cast<u32>(stack.end() - std::ranges::mismatch(stack, final_stack).in1);
    for (const bench::MemoryRange range : compared_variables) {
        for (u32 address = range.start; range.contains(address); ++address)
            observation.variables[address] = st_->peek_byte(address);
    }
    st_.set_register("ssp", supervisor_stack);
    return observation;
}

}  // namespace wick::test
