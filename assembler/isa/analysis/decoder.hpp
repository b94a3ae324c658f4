// The CPU-independent entry points of the instruction set library.
#pragma once

#include "assembler/isa/m68k/cycles.hpp"
#include "assembler/isa/m68k/decoder.hpp"
#include "assembler/isa/m68k/registers.hpp"
#include "assembler/isa/z80/decoder.hpp"
#include "assembler/isa/z80/registers.hpp"
#include "assembler/isa/z80/table.hpp"

namespace wick::assembler::isa::analysis {

/// Decodes the instruction at the start of `bytes`, which is located at `address` and is not empty.
inline Instruction decode(Cpu cpu, ByteView bytes, u32 address) {
    return cpu == Cpu::z80 ? z80::decode(bytes, address) : m68k::decode(bytes, address);
}

/// Returns source text that assembles to the bytes of `instruction`: a data directive if it is not canonical.
inline std::string to_source_text(const Instruction& instruction, const AddressSymbolizer& symbolizer = {}) {
    return instruction.cpu == Cpu::z80 ? z80::format_instruction(instruction, symbolizer)
                                       : m68k::format_instruction(instruction, symbolizer);
}

/// Returns the cycles of running each instruction in `code` once, in order.
inline CycleRange count_static_cycles(Cpu cpu, ByteView code) {
    return cpu == Cpu::z80 ? z80::count_static_cycles(code) : m68k::count_static_cycles(code);
}

/// Returns the names of the units in `registers`, separated by commas.
inline std::string format_register_set(Cpu cpu, RegisterSet registers) {
    std::string text;
    for (const unsigned unit : registers) {
        if (!text.empty()) text += ", ";
        text += cpu == Cpu::z80 ? std::string(z80::get_unit_name(unit)) : m68k::get_unit_name(unit);
    }
    return text;
}

}  // namespace wick::assembler::isa::analysis
