// Checks that the line table of a symbol file describes the code that is in memory.
#include "bench/debug/symbol_validation.hpp"

#include <algorithm>
#include <set>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {
namespace {

/// Version 1 of the symbol file has no checksums, so only the instruction boundaries can be compared.
bool matches_memory(const SourceMap& map, const Machine& machine, const linker::object::LineSpan& span) {
    if (span.checksum != 0) return map.matches_checksum(machine, span);
    u32 size = 0;
    while (size < span.size) size += decode_instruction(machine, map.get_cpu(), span.start + size).size;
    return size == span.size;
}

}  // namespace

const linker::object::LineSpan* find_mismatched_line(const SourceMap& map, const Machine& machine) {
    std::vector<const linker::object::LineSpan*> mismatches;
    std::set<u32> data_addresses;
    for (const linker::object::LineSpan& span : map.get_line_spans()) {
        if (!span.is_code || map.is_in_overlay(span.start)) continue;
        if (!matches_memory(map, machine, span)) {
            mismatches.push_back(&span);
            continue;
        }
        const assembler::isa::Instruction instruction = decode_instruction(machine, map.get_cpu(), span.start);
        if (instruction.target) continue;
        for (const assembler::isa::Operand& operand : instruction.operands) {
            if (operand.address_field) data_addresses.insert(operand.address_field->value);
        }
    }
    const auto unexplained = std::ranges::find_if(mismatches, [&](const linker::object::LineSpan* span) {
        const u32 start = map.to_cpu_address(span->start);
        const auto address = data_addresses.lower_bound(start);
        return address == data_addresses.end() || *address - start >= span->size;
    });
    return unexplained == mismatches.end() ? nullptr : *unexplained;
}

}  // namespace wick::bench::debug
