// The data accesses that the 68000's handlers do not perform inline.
#include "bench/cpu/m68k/exception_entry.hpp"
#include "bench/st/motherboard.hpp"

namespace wick::bench::st {

cpu::m68k::Bus& FastBus::get_bus() { return board_; }

[[gnu::flatten]] void FastBus::read_from_board(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc) {
    state.read_data = cpu::m68k::read_cycles(board_, transfer, address, stacked_pc);
}

[[gnu::flatten]] void FastBus::write_to_board(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc, u32 value) {
    cpu::m68k::write_cycles(board_, transfer, address, stacked_pc, value);
}

[[gnu::flatten]] void FastBus::read_data(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc) {
    if (!recorded_window_.contains(transfer.size, address)) return read_from_board(transfer, address, stacked_pc);
    state.read_data = memory.load(state.clock, transfer.size, address);
    if (cpu::m68k::is_used_data(transfer.space)) recorder.add_access(AccessKind::read, address, transfer.size, 0);
}

[[gnu::flatten]] void FastBus::write_data(cpu::m68k::Transfer transfer, u32 address, u32 stacked_pc, u32 value) {
    if (!recorded_window_.contains(transfer.size, address) || !memory.is_page_dirty(address))
        return write_to_board(transfer, address, stacked_pc, value);
    memory.store(state.clock, transfer.size, address, value);
    recorder.add_access(AccessKind::write, address, transfer.size, 0);
}

}  // namespace wick::bench::st
