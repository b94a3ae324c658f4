// Maps the Z80's registers to the names and indices of DebugInterface.

#include <algorithm>

#include "bench/chips/psg_selection.hpp"
#include "bench/spectrum/spectrum.hpp"

namespace wick::bench::spectrum {
namespace {

// The 8-bit registers come first, in the core's order, followed by their pairs.
// clang-format off
constexpr auto register_list = std::to_array<RegisterInfo>({
    {"b", 8}, {"c", 8}, {"d", 8}, {"e", 8}, {"h", 8}, {"l", 8}, {"ixh", 8}, {"ixl", 8}, {"iyh", 8}, {"iyl", 8},
    {"bc", 16}, {"de", 16}, {"hl", 16}, {"ix", 16}, {"iy", 16},
    {"bc'", 16}, {"de'", 16}, {"hl'", 16},
    {"af'", 16}, {"a", 8}, {"f", 8}, {"af", 16}, {"sp", 16}, {"pc", 16}, {"i", 8}, {"r", 8},
    {"im", 2}, {"iff1", 1}, {"iff2", 1},
});
// clang-format on
enum Index : u8 { first_pair = 10, first_shadow = 15, shadow_af = 18, a, f, af, sp, pc, i, r, im, iff1, iff2 };

cpu::z80::ByteRegister get_high_register(std::size_t pair) { return static_cast<cpu::z80::ByteRegister>(2 * pair); }

}  // namespace

std::span<const RegisterInfo> Spectrum::get_registers() const { return register_list; }

u32 Spectrum::get_register(std::size_t index) const {
    const cpu::z80::State& cpu = board_.cpu;
    if (index >= first_psg_register_index) return chips::get_psg_register(board_.ay, index - first_psg_register_index);
    if (index < first_pair) return cpu.byte_registers[index];
    if (index < first_shadow) return cpu.get_pair(get_high_register(index - first_pair));
    switch (index) {
    case shadow_af: return cpu.shadow_af;
    case a: return cpu.a;
    case f: return cpu.f;
    case af: return cpu.a << 8 | cpu.f;
    case Index::sp: return cpu.sp;
    case Index::pc: return get_pc();
    case i: return cpu.i;
    case r: return cpu.r;
    case im: return cpu.interrupt_mode;
    case iff1: return cpu.iff1 ? 1 : 0;
    case iff2: return cpu.iff2 ? 1 : 0;
    default: return cpu.get_shadow_pair(get_high_register(index - first_shadow));
    }
}

void Spectrum::set_register(std::size_t index, u32 value) {
    cpu::z80::State& cpu = board_.cpu;
    if (index >= first_psg_register_index)
        return chips::set_psg_register(board_.ay, index - first_psg_register_index, static_cast<u8>(value));
    value &= (1U << register_list[index].bit_count) - 1;
    switch (index) {
    case shadow_af: cpu.shadow_af = value; return;
    case a: cpu.a = value; return;
    case af: cpu.a = value >> 8; [[fallthrough]];
    case f: cpu.f = value & 0xFF; return;
    case Index::sp: cpu.sp = value; return;
    case Index::pc: return set_pc(value);
    case i: cpu.i = value; return;
    case r: cpu.r = value; return;
    case im: cpu.interrupt_mode = static_cast<u8>(std::min(value, 2U)); return;
    case iff1: cpu.iff1 = value != 0; return;
    case iff2: cpu.iff2 = value != 0; return;
    default: break;
    }
    if (index < first_pair) {
        cpu.byte_registers[index] = value;
    } else if (index < first_shadow) {
        cpu.set_pair(get_high_register(index - first_pair), value);
    } else {
        cpu.set_shadow_pair(get_high_register(index - first_shadow), value);
    }
}

}  // namespace wick::bench::spectrum
