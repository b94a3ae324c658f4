#include "bench/debug/instruction.hpp"

#include <algorithm>

#include "assembler/isa/analysis/polling_loop.hpp"

namespace wick::bench::debug {

assembler::isa::Instruction decode_instruction(const Machine& machine, Cpu cpu, LinearAddress pc) {
    std::array<u8, assembler::isa::get_max_instruction_size(Cpu::m68000)> bytes{};
    const u32 address = pc & get_address_mask(cpu);
    const u32 size = std::min(assembler::isa::get_max_instruction_size(cpu), get_address_mask(cpu) + 1 - address);
    for (u32 i = 0; i < size; ++i) bytes[i] = machine.peek_byte(pc + i);
    return assembler::isa::analysis::decode(cpu, std::span(bytes).first(size), address);
}

std::string disassemble_instruction(const Machine& machine, Cpu cpu, LinearAddress pc) {
    const assembler::isa::Instruction instruction = decode_instruction(machine, cpu, pc);
    // The built-in firmware calls the host with opcodes that no real ROM executes.
    const bool is_host_call = !instruction.is_legal || instruction.flow == assembler::isa::ControlFlow::fault;
    return is_host_call && machine.get_rom_range().contains(pc) ? "(firmware)"
                                                                : assembler::isa::analysis::to_source_text(instruction);
}

std::optional<MemoryRange> find_polling_loop_range(const Machine& machine, Cpu cpu, LinearAddress pc) {
    const auto decode_at_offset = [&](u32 offset) { return decode_instruction(machine, cpu, pc + offset); };
    return assembler::isa::analysis::find_polling_loop(pc & get_address_mask(cpu), std::cref(decode_at_offset))
        .transform([&](u32 size) { return MemoryRange{pc, size}; });
}

}  // namespace wick::bench::debug
