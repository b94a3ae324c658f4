#include "bench/testing/register_parts.hpp"

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::bench::testing {

std::string RegisterPart::format_name(Cpu cpu) const {
    if (!unit) return "register " + whole_register.name;
    const std::string name =
        assembler::isa::analysis::format_register_set(cpu, assembler::isa::RegisterSet::from_unit(*unit));
    if (name.contains("flag")) return "the " + name;
    return cpu == Cpu::z80 ? "register " + name : name;
}

std::vector<RegisterPart> list_register_parts(const Machine& machine) {
    std::vector<RegisterPart> parts;
    // The first `flag_count` units of `units` are single bits, and the others are bytes.
    const auto add_register = [&](std::string_view name, assembler::isa::Register units, unsigned flag_count = 0) {
        const session::Cell cell = session::find_register(machine, name).value();
        for (unsigned i = 0, shift = 0; i < units.unit_count; ++i) {
            parts.push_back({cell, (i < flag_count ? 1U : 0xFFU) << shift, units.first_unit + i});
            shift += i < flag_count ? 1 : 8;
        }
    };
    if (get_model_cpu(machine.get_model()) == Cpu::z80) {
        using Registers = assembler::isa::z80::Registers;
        add_register("af", Registers::af, 8);
        add_register("bc", Registers::bc);
        add_register("de", Registers::de);
        add_register("hl", Registers::hl);
        add_register("ix", Registers::ix);
        add_register("iy", Registers::iy);
        add_register("af2", Registers::af_alternate, 8);
        add_register("bc2", Registers::bc_de_hl_alternate.get_part(0, 2));
        add_register("de2", Registers::bc_de_hl_alternate.get_part(2, 2));
        add_register("hl2", Registers::bc_de_hl_alternate.get_part(4, 2));
        add_register("r", Registers::r);
        add_register("i", Registers::i);
        // I keeps pointing into the ROM, because a value in contended RAM changes the timing of unrelated code.
        parts.back().mask = 0x3F;
    } else {
        using Registers = assembler::isa::m68k::Registers;
        add_register("sr", Registers::ccr, Registers::ccr.unit_count);
        for (unsigned number = 0; number < 15; ++number)
            add_register(fmt::format("{}{}", number < 8 ? 'd' : 'a', number % 8), Registers::get_register(number));
    }
    // Registers 14 and 15 of the sound chip are I/O ports, which operate other hardware.
    for (unsigned index = 0; index < 14; ++index) {
        if (const auto cell = session::find_register(machine, fmt::format("psg{}", index)))
            parts.push_back({*cell, cell->get_mask(), std::nullopt});
    }
    if (const auto cell = session::find_register(machine, "psg_select"))
        parts.push_back({*cell, cell->get_mask(), std::nullopt});
    return parts;
}

u32 find_shared_bits(const session::Cell& cell, const session::Cell& other, DebugInterface& machine) {
    if (!other.register_index || other.name == "pc") return 0;
    // Inverting `other` reveals which bits of `cell` it shares.
    const u32 cell_value = cell.read_value(machine), other_value = other.read_value(machine);
    other.write_value(machine, ~other_value);
    const u32 changed_bits = cell.read_value(machine) ^ cell_value;
    other.write_value(machine, other_value);
    return changed_bits;
}

}  // namespace wick::bench::testing
