// Reads and writes the ST's CPU registers and memory for a debugger or a test.
#include <array>

#include "bench/chips/psg_selection.hpp"
#include "bench/st/chipset/address_map.hpp"
#include "bench/st/diagnostic_ids.hpp"
#include "bench/st/machine.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::st {
namespace {

constexpr std::array<RegisterInfo, 21> cpu_registers{{
    {"d0", 32}, {"d1", 32}, {"d2", 32}, {"d3", 32}, {"d4", 32}, {"d5", 32},  {"d6", 32},
    {"d7", 32}, {"a0", 32}, {"a1", 32}, {"a2", 32}, {"a3", 32}, {"a4", 32},  {"a5", 32},
    {"a6", 32}, {"a7", 32}, {"sp", 32}, {"pc", 32}, {"sr", 16}, {"usp", 32}, {"ssp", 32},
}};
enum RegisterIndex : std::size_t { sp_index = 16, pc_index, sr_index, usp_index, ssp_index };

}  // namespace

std::span<const RegisterInfo> StMachine::get_registers() const { return cpu_registers; }

u32 StMachine::get_register(std::size_t index) const {
    if (index >= first_psg_register_index)
        return chips::get_psg_register(board_.chipset.get_sound_chip(), index - first_psg_register_index);
    const cpu::m68k::State& cpu = board_.get_cpu();
    switch (index) {
    case sp_index: return cpu.get_sp();
    case pc_index: return get_pc();
    case sr_index: return cpu.get_sr();
    case usp_index: return cpu.supervisor ? cpu.inactive_sp : cpu.get_sp();
    case ssp_index: return cpu.supervisor ? cpu.get_sp() : cpu.inactive_sp;
    default: return cpu.registers.at(index);
    }
}

void StMachine::set_register(std::size_t index, u32 value) {
    if (index >= first_psg_register_index)
        return chips::set_psg_register(board_.chipset.get_sound_chip(), index - first_psg_register_index,
                                       static_cast<u8>(value));
    cpu::m68k::State& cpu = get_cpu();
    switch (index) {
    case sp_index: cpu.get_sp() = value; break;
    case pc_index: set_pc(value); break;
    case sr_index: cpu.set_sr(value); break;
    case usp_index: cpu.get_usp() = value; break;
    case ssp_index: cpu.get_ssp() = value; break;
    default: cpu.registers.at(index) = value;
    }
}

void StMachine::poke_byte(LinearAddress address, u8 value) {
    // A byte write would set both halves of a colour, and the blitter's word registers would ignore it.
    constexpr LinearAddress blitter_start = 0xFF8A00, blitter_words_end = 0xFF8A3A;
    const bool is_blitter_word = get_model() == Model::ste && address >= blitter_start && address < blitter_words_end;
    if (chipset::is_palette(address) || is_blitter_word) {
        const u32 shift = address % 2 == 0 ? 8 : 0;
        const u32 other_byte = is_blitter_word ? u32{board_.peek_byte(address ^ 1)} << (8 - shift)
                                               : board_.chipset.get_colour(address) & ~(0xFFU << shift);
        board_.write_untimed(address & ~1U, cpu::m68k::Size::word, static_cast<u16>(other_byte | u32{value} << shift));
        return;
    }
    if (address >= hardware_start && board_.write_untimed(address, cpu::m68k::Size::byte, value)) return;
    if (address >= get_ram_end()) {
        fail(diag::st_address_outside_ram, "cannot poke ${:06X}: the address is not in RAM, which ends at ${:06X}",
             address, get_ram_end() - 1);
    }
    board_.memory.get_writable_bytes(address, 1)[0] = value;
    // Refill the prefetch queue, so that a poke into the next instruction takes effect.
    if (address - get_pc() < 4 && get_cpu().activity == cpu::m68k::Activity::running) board_.set_pc(get_cpu().get_pc());
}

void StMachine::begin_call(u32 address) {
    const u32 new_sp = (get_sp() - 4) & address_mask;
    if (new_sp % 2 != 0 || new_sp < lowest_writable_address || new_sp + 4 > get_ram_end()) {
        fail(diag::st_address_outside_ram,
             "cannot call a routine: the stack pointer ${:X} is odd or outside RAM; set sp to an even address from "
             "${:X} to ${:X}",
             get_sp(), lowest_writable_address + 4, get_ram_end());
    }
    store_be(board_.memory.get_writable_bytes(new_sp, 4).data(), rom_.call_return_address, 4);
    get_cpu().get_sp() -= 4;
    run_state_.final_stop.reset();
    set_pc(address);
}

}  // namespace wick::bench::st
