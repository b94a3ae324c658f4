#include "editor/dap/memory_reference.hpp"

#include <algorithm>
#include <charconv>

#include "bench/debug/instruction.hpp"
#include "bench/session/operand_grammar.hpp"

namespace wick::editor::dap {
namespace {

constexpr u32 first_bank_prefix = 0x10, paged_slot_start = 0xC000, slot_size = 0x4000;

bool has_banks(const bench::Machine& machine) {
    return get_model_cpu(machine.get_model()) == Cpu::z80 && machine.get_model() != Model::spectrum48;
}

std::optional<bench::session::Address> parse_banked_reference(const bench::Machine& machine, std::string_view text) {
    u32 value = 0;
    if (!has_banks(machine) || !text.starts_with("0x")) return std::nullopt;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data() + 2, end, value, 16).ptr != end || (value >> 16) - first_bank_prefix >= 8)
        return std::nullopt;
    const u32 address = value & 0xFFFF;
    return bench::session::Address{address, address < paged_slot_start ? no_bank : static_cast<Bank>(value >> 16 & 7)};
}

}  // namespace

std::string format_memory_reference(Cpu cpu, const bench::session::Address& address) {
    if (address.bank == no_bank || address.value < paged_slot_start)
        return fmt::format("0x{:0{}X}", address.value, cpu == Cpu::z80 ? 4 : 6);
    return fmt::format("0x{:X}{:04X}", first_bank_prefix + static_cast<u32>(address.bank), address.value);
}

bench::session::Address to_banked_address(const bench::Machine& machine, LinearAddress address) {
    if (!has_banks(machine) || address < paged_slot_start) return {address};
    return {address & 0xFFFF, static_cast<Bank>(address >> 16)};
}

std::string format_memory_reference(const bench::Machine& machine, LinearAddress address) {
    bench::session::Address reference = to_banked_address(machine, address);
    if (machine.translate_address(reference.value) == address) reference.bank = no_bank;
    return format_memory_reference(get_model_cpu(machine.get_model()), reference);
}

bench::session::Address parse_memory_reference(const bench::session::Session& session, std::string_view text) {
    if (const auto address = parse_banked_reference(session.get_machine(), text)) return *address;
    return bench::session::parse_address(session, text);
}

bench::session::AddressRange parse_memory_range(const bench::session::Session& session, std::string_view text) {
    const bench::session::RangeSyntax syntax = bench::session::parse_range_syntax(text);
    const auto start = parse_banked_reference(session.get_machine(), syntax.first);
    if (!start || syntax.last) return bench::session::parse_range(session, text);
    return bench::session::make_checked_range(session, *start,
                                              bench::session::parse_number(session, syntax.length.value_or("1")));
}

bool MemoryCursor::is_valid() const { return address >= 0 && address <= bench::debug::get_address_mask(cpu); }

LinearAddress MemoryCursor::get_linear_address(const bench::Machine& machine) const {
    return bench::session::Address{static_cast<u32>(address), address >= paged_slot_start ? bank : no_bank}
        .resolve_linear_address(machine);
}

std::string MemoryCursor::format_reference() const {
    if (address < 0) return std::to_string(address);
    const i64 prefix = bank == no_bank ? 0 : i64{first_bank_prefix} + bank;
    // Consecutive addresses have consecutive references, so the bank remains in those below $C000.
    return prefix != 0 || !is_valid() ? fmt::format("0x{:X}", (prefix << 16) + address)
                                      : format_memory_reference(cpu, {static_cast<u32>(address)});
}

std::vector<bench::MemoryRange> list_linear_ranges(const bench::Machine& machine,
                                                   const bench::session::AddressRange& range) {
    if (get_model_cpu(machine.get_model()) == Cpu::m68000) return {range.to_memory_range(machine)};
    std::vector<bench::MemoryRange> ranges;
    for (u32 offset = 0; offset < range.size; offset += ranges.back().size) {
        ranges.push_back({range.start.resolve_linear_address(machine, offset),
                          std::min(range.size - offset, slot_size - (range.start.value + offset) % slot_size)});
    }
    return ranges;
}

}  // namespace wick::editor::dap
