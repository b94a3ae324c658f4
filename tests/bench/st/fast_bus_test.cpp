#include <fmt/core.h>

#include <random>

#include "bench/st/motherboard.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

using bench::cpu::m68k::State;

constexpr u32 ram_size = 512 << 10;
constexpr u32 code_address = 0x4000;

/// Returns a register value. Most are even RAM addresses, and some overlap the code.
u32 generate_register_value(std::mt19937& random) {
    const auto value = static_cast<u32>(random());
    switch (random() % 16) {
    case 0: return value;
    case 1: return value % ram_size;
    case 2: return code_address + value % 8 * 2;
    case 3: return ram_size - value % 40 * 2;
    case 4: return value % 0x900 & ~1U;
    default: return value % 0x10000 & ~1U;
    }
}

auto get_cpu_state(bench::st::Motherboard& board) {
    const State& cpu = board.get_cpu();
    return std::tuple(cpu.registers, cpu.inactive_sp, cpu.get_sr(), cpu.get_pc(), cpu.ir, cpu.irc, cpu.clock.get_time(),
                      cpu.clock.get_busy_cycles(), cpu.activity);
}

}  // namespace

// The stepped core is the reference, because the public test vectors check each of its bus cycles.
TEST_CASE("every opcode has the same result on the threaded core and on the stepped core") {
    std::mt19937 random(68000);
    bench::st::Motherboard board({}, ram_size, {}, 0);
    const std::span<u8> ram = board.memory.get_writable_bytes(0, ram_size);
    for (u32 address = 0; address < ram_size; address += 4) store_be(&ram[address], generate_register_value(random), 4);
    const bench::st::Memory::Snapshot initial_memory = board.memory.take_snapshot();
    const bench::st::chipset::Chipset initial_chipset = board.chipset;

    std::string mismatched_opcodes;
    for (u32 opcode = 0; opcode <= 0xFFFF; ++opcode) {
        State start;
        std::ranges::generate(start.registers, [&] { return generate_register_value(random); });
        start.inactive_sp = generate_register_value(random);
        start.set_sr(static_cast<u32>(random()) & 0x271F);
        start.clock = bench::cpu::m68k::Clock(2 * static_cast<Cycles>(random() % 2));
        const auto extension = static_cast<u32>(random()) & (random() % 2 == 0 ? 0x0003FFFE : 0xFFFEFFFE);

        const auto execute_opcode = [&](bool threaded) {
            board.memory.restore_snapshot(initial_memory);
            board.chipset = initial_chipset;
            board.get_cpu() = start;
            // The fast path writes only to pages that are already dirty.
            for (const u32 address : start.registers) {
                if (address < ram_size - 8 && opcode % 4 != 0)
                    board.memory.get_writable_bytes(address - std::min(address, 4U), 8);
            }
            store_be(board.memory.get_writable_bytes(code_address, 2).data(), opcode, 2);
            store_be(board.memory.get_writable_bytes(code_address + 2, 4).data(), extension, 4);
            board.set_pc(code_address);
            threaded ? board.core.run(0) : bench::cpu::m68k::step_instruction(board.get_cpu(), board);
            return get_cpu_state(board);
        };
        const auto stepped = execute_opcode(false);
        const std::vector<u32> pages(board.memory.get_dirty_pages().begin(), board.memory.get_dirty_pages().end());
        const auto read_dirty_pages = [&] {
            Bytes bytes;
            for (const u32 page : pages) append(bytes, board.get_ram().subspan(page, bench::st::Memory::page_size));
            return bytes;
        };
        const Bytes written = read_dirty_pages();
        if (execute_opcode(true) != stepped || read_dirty_pages() != written)
            mismatched_opcodes += fmt::format("{:04X} ", opcode);
    }
    CHECK_THAT(mismatched_opcodes.substr(0, 200), Catch::Matchers::Equals(""));
}

}  // namespace wick::test
