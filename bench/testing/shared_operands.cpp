#include "bench/testing/shared_operands.hpp"

#include <algorithm>
#include <map>

#include "bench/debug/instruction.hpp"

namespace wick::bench::testing {

bool is_shared_operand(const session::ProgramSymbols& symbols, const Machine& machine, LinearAddress address,
                       const std::function<bool(LinearAddress)>& is_compared_code) {
    const linker::object::LineSpan* patched_line = symbols.find_line_span(address);
    if (patched_line == nullptr) return false;
    const MemoryRange patched_instruction{symbols.to_cpu_address(patched_line->start), patched_line->size};

    std::map<u32, bool> has_other_caller;  // by the address of each subroutine
    std::vector<u32> patching_addresses;
    for (const linker::object::LineSpan& line : symbols.get_line_spans()) {
        if (!line.is_code) continue;
        const assembler::isa::Instruction instruction =
            debug::decode_instruction(machine, symbols.get_cpu(), line.start);
        if (instruction.is_call() && instruction.target)
            has_other_caller[*instruction.target] |= !is_compared_code(line.start);
        const auto refers_to_patched_instruction = [&](const assembler::isa::Operand& operand) {
            return operand.address_field && patched_instruction.contains(operand.address_field->value);
        };
        if (!instruction.target && std::ranges::any_of(instruction.operands, refers_to_patched_instruction))
            patching_addresses.push_back(symbols.to_cpu_address(line.start));
    }
    // A subroutine that patches its own operand does so between its entry and that operand.
    const auto next_subroutine = has_other_caller.upper_bound(patched_instruction.start);
    if (next_subroutine == has_other_caller.begin()) return false;
    const auto [entry, is_shared] = *std::prev(next_subroutine);
    return is_shared && std::ranges::none_of(patching_addresses, [&](u32 patcher) {
               return patcher >= entry && patcher < patched_instruction.start;
           });
}

}  // namespace wick::bench::testing
