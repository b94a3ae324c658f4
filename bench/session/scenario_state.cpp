#include "bench/session/scenario_state.hpp"

#include "bench/debug/instruction.hpp"

namespace wick::bench::session {
namespace {

Bank find_mapped_bank(const Machine& machine) {
    constexpr u32 paged_address = 0xC000;
    constexpr Bank bank_count = 8;
    for (Bank bank = 0; bank < bank_count; ++bank) {
        if (to_linear_address(paged_address, bank) == machine.translate_address(paged_address)) return bank;
    }
    return no_bank;
}

}  // namespace

SuspendedProgram::SuspendedProgram(const Machine& machine, Bank call_bank)
    : clock_(machine.get_clock()), bank_(find_mapped_bank(machine)), has_mapped_bank_(call_bank != no_bank) {
    for (std::size_t i = 0; i < machine.get_registers().size(); ++i)
        register_values_.push_back(machine.get_register(i));
}

void SuspendedProgram::resume(Machine& machine) const {
    if (has_mapped_bank_) machine.map_bank(bank_);
    // On the 68000, `usp` and `ssp` follow `sr`, so both stack pointers are right whichever mode the call ended in.
    for (std::size_t i = 0; i < register_values_.size(); ++i) machine.set_register(i, register_values_[i]);

    // An interrupt that was taken during the call has also ended the program's HALT or STOP.
    const assembler::isa::Instruction instruction = debug::decode_instruction(
        machine, get_model_cpu(machine.get_model()), machine.translate_address(machine.get_pc()));
    if (instruction.waits_for_interrupt && clock_ != 0 && machine.get_last_interrupt().clock >= clock_) {
        find_register(machine, "pc")->write_value(machine, machine.get_pc() + instruction.size);
    }
}

}  // namespace wick::bench::session
