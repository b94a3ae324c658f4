#include "bench/testing/routine_size.hpp"

#include "assembler/isa/analysis/routine_boundary.hpp"
#include "bench/debug/instruction.hpp"

namespace wick::bench::testing {

std::optional<u32> measure_routine_size(const session::Session& session, const session::Address& routine) {
    const session::ProgramSymbols& symbols = session.get_symbols();
    const LinearAddress start = routine.resolve_linear_address(session.get_machine());
    assembler::isa::analysis::RoutineBoundary boundary;
    LinearAddress address = start;
    while (!boundary.is_end_label(symbols.to_cpu_address(address))) {
        const LinearAddress end = address + symbols.get_extent(address);
        if (end == address) break;
        while (address < end) {
            if (const linker::object::LineSpan* line = symbols.find_line_span(address); line && !line->is_code) {
                address = line->start + line->size;
                boundary.add_data();
                continue;
            }
            const assembler::isa::Instruction instruction =
                debug::decode_instruction(session.get_machine(), symbols.get_cpu(), address);
            boundary.add_instruction(instruction);
            address += instruction.size;
        }
        address = end;
    }
    return address == start ? std::nullopt : std::optional(address - start);
}

}  // namespace wick::bench::testing
