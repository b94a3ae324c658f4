#include "bench/firmware/spectrum/block_loader.hpp"

#include <fmt/core.h>

#include "bench/firmware/basic/rom_addresses.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

/// Adds `address` to `ranges`, extending the last range if it is adjacent.
void append_address(std::vector<MemoryRange>& ranges, LinearAddress address) {
    if (ranges.empty() || ranges.back().start + ranges.back().size != address) ranges.push_back({address, 0});
    ++ranges.back().size;
}

}  // namespace

BlockLoadResult load_tape_block(bench::spectrum::HostContext& host, std::vector<MemoryRange>* loaded_ranges) {
    bench::spectrum::Board& board = host.board;
    if (board.tape == nullptr) return {.error = "there is no tape"};
    if (board.tape_deck.is_at_end(board.tape)) return {.error = "it is after the end of the tape"};
    if (!board.tape_deck.find_data(*board.tape))
        return {.error = "the rest of the tape has no block with the ROM's timing"};
    const u32 block_number = board.tape_deck.get_block_number();
    cpu::z80::State& cpu = board.cpu;
    const bool is_load = (cpu.shadow_af & 0x01) != 0;
    u32 address = cpu.get_pair(cpu::z80::IX), length = cpu.get_pair(cpu::z80::DE);
    u8 parity = 0, last_byte = 0;
    std::string error;
    const auto read_byte = [&] {
        const std::optional<u8> byte = board.tape_deck.read_byte(*board.tape);
        if (!byte) error = "is too short";
        last_byte = byte.value_or(last_byte);
        parity ^= byte.value_or(0);
        return byte.has_value();
    };

    if ((cpu.shadow_af & 0x40) == 0 && read_byte() && last_byte != cpu.shadow_af >> 8)
        error = fmt::format("has the flag byte ${:02X}, not ${:02X}", last_byte, cpu.shadow_af >> 8);
    for (; error.empty() && length > 0 && read_byte(); --length, address = (address + 1) & 0xFFFF) {
        if (!is_load && host.peek_byte(address) != last_byte) {
            error = fmt::format("differs from the memory at ${:04X}", address);
            break;
        }
        if (is_load) host.poke_byte(address, last_byte);
        if (is_load && loaded_ranges != nullptr) append_address(*loaded_ranges, board.memory.to_linear(address));
    }
    if (error.empty() && read_byte() && parity != 0) {
        error = fmt::format("has the checksum ${:02X}, but the checksum of its bytes is ${:02X}", last_byte,
                            parity ^ last_byte);
    }
    const bool is_valid = error.empty();

    // The real loader calls LD-EDGE-2, which calls LD-EDGE-1, and keeps its state in AF'.
    host.poke_word(cpu.sp - 2, 0x05CD);
    host.poke_word(cpu.sp - 4, 0x05E6);
    cpu.shadow_af = 0x0044 | (cpu.shadow_af & 0x01);
    cpu.set_pair(cpu::z80::IX, address);
    cpu.set_pair(cpu::z80::DE, length);
    cpu.set_pair(cpu::z80::HL, parity << 8 | last_byte);
    cpu.set_pair(cpu::z80::BC, 0xB001);
    cpu.a = parity;
    cpu.f = is_valid ? 0x93 : 0x02;
    cpu.pc = basic::rom::ld_end;
    return {true, is_valid ? "" : fmt::format("block {} {}", block_number, error)};
}

}  // namespace wick::bench::firmware::spectrum
