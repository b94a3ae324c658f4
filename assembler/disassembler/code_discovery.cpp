#include "assembler/disassembler/code_discovery.hpp"

#include <algorithm>

#include "assembler/disassembler/diagnostic_ids.hpp"
#include "linker/loaders/basic.hpp"
#include "linker/object/free_space.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::disassembler {
namespace {

constexpr u32 pointer_size = 4;

/// Converts `segments` to regions that do not overlap. A later segment overwrites an earlier one, as tape blocks do.
/// Banks 5, 2 and 0 get their default addresses.
std::vector<Region> flatten_segments(std::span<const linker::object::Segment> segments) {
    std::vector<Region> regions;
    linker::object::FreeSpace space;
    for (auto segment = segments.rbegin(); segment != segments.rend(); ++segment) {
        const LinearAddress start = to_linear_address(segment->address, segment->bank);
        const linker::object::Extent extent{start, start + segment->bytes.size()};
        const Bank bank = linker::object::is_paged_bank(segment->bank) ? segment->bank : no_bank;
        space.visit_gaps(extent, [&](linker::object::Extent part) {
            const ByteView bytes = ByteView(segment->bytes).subspan(part.start - start, part.size());
            regions.push_back({{static_cast<u32>(bank == no_bank ? part.start : part.start & 0xFFFF),
                                bank,
                                segment->kind,
                                static_cast<u32>(bytes.size()),
                                {bytes.begin(), bytes.end()}}});
            return false;
        });
        space.reserve_extent(extent);
    }
    std::ranges::sort(regions, {}, &Region::get_linear_address);
    return regions;
}

}  // namespace

std::size_t get_fill_length(ByteView bytes) {
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(bytes, [&](u8 byte) { return byte != bytes[0]; }) - bytes.begin());
    return length >= 16 ? length : 0;
}

std::size_t get_text_length(ByteView bytes) {
    // Quotes and backslashes are excluded, because the dialects parse them differently.
    const auto is_portable_character = [](char c) {
        return c >= ' ' && c <= '~' && c != '"' && c != '\'' && c != '\\';
    };
    std::string_view text = as_text(bytes).substr(0, 48);
    text = {text.begin(), std::ranges::find_if_not(text, is_portable_character)};
    const auto letter_count = static_cast<std::size_t>(std::ranges::count_if(text, is_letter));
    return letter_count >= 6 && letter_count * 2 > text.size() && text.contains(' ') ? text.size() : 0;
}

CodeDiscovery::CodeDiscovery(const linker::object::Program& program) : program_(program) {
    make_regions();
    mark_relocations();
    classify_by_source_lines();
    if (const std::optional<RegionPosition> entry = find_position(program.entry, program.entry_bank))
        traverse_code(*entry);
    for (std::size_t index = 0; index < regions_.size(); ++index) sweep_region(index);
}

void CodeDiscovery::make_regions() {
    if (program_.relocatable) {
        for (const linker::object::Segment& segment : program_.segments) regions_.push_back({segment});
    } else {
        regions_ = flatten_segments(program_.segments);
    }
    for (Region& region : regions_) {
        region.byte_classes.resize(region.bytes.size());
        region.has_symbol.resize(region.bytes.size());
    }
    for (const linker::object::Symbol& symbol : program_.debug.symbols) {
        const std::optional<RegionPosition> position = find_position(symbol);
        if (position && position->offset < regions_[position->region].bytes.size())
            regions_[position->region].has_symbol[position->offset] = true;
    }
}

std::optional<RegionPosition> CodeDiscovery::find_position_by_linear_address(LinearAddress linear_address) const {
    const auto after = std::ranges::upper_bound(regions_, linear_address, {}, &Region::get_linear_address);
    if (after == regions_.begin()) return std::nullopt;
    const Region& region = *(after - 1);
    if (linear_address - region.get_linear_address() > region.size) return std::nullopt;
    return RegionPosition{static_cast<std::size_t>(&region - regions_.data()),
                          linear_address - region.get_linear_address()};
}

std::optional<RegionPosition> CodeDiscovery::find_position(u32 address, Bank bank) const {
    return find_position_by_linear_address(
        address >= linker::object::paged_address && address <= 0xFFFF ? to_linear_address(address, bank) : address);
}

std::optional<RegionPosition> CodeDiscovery::find_position(const linker::object::Symbol& symbol) const {
    const auto address = static_cast<u32>(symbol.value);
    if (symbol.kind != linker::object::SymbolKind::label) return std::nullopt;
    if (!program_.relocatable)
        return find_position(address, linker::object::is_paged_bank(symbol.bank) ? symbol.bank : no_bank);
    if (!symbol.section) return std::nullopt;
    const auto index = static_cast<std::size_t>(*symbol.section);
    const u32 offset = address - regions_[index].address;
    return offset <= regions_[index].size ? std::optional(RegionPosition{index, offset}) : std::nullopt;
}

RegionPosition CodeDiscovery::find_item_start(RegionPosition position) const {
    const std::vector<ByteClass>& byte_classes = regions_[position.region].byte_classes;
    while (position.offset < byte_classes.size() && byte_classes[position.offset] == ByteClass::interior)
        --position.offset;
    return position;
}

bool CodeDiscovery::is_relocated(const isa::AddressField& field) const {
    return !field.is_pc_relative && std::ranges::binary_search(program_.relocations, field.field_address);
}

void CodeDiscovery::add_reference(RegionPosition from, u32 address) {
    if (const std::optional<RegionPosition> to = find_position(address, regions_[from.region].bank))
        references_.emplace_back(from, *to);
}

void CodeDiscovery::mark_relocations() {
    for (const u32 address : program_.relocations) {
        const RegionPosition position = find_position_by_linear_address(address).value_or(RegionPosition());
        Region& region = regions_[position.region];
        if (position.offset + pointer_size > region.byte_classes.size() ||
            region.byte_classes[position.offset] != ByteClass::unknown) {
            fail(diag::overlapping_relocation,
                 "the relocation at ${:X} overlaps another relocation or the end of its segment, which assembly source "
                 "cannot express",
                 address);
        }
        region.byte_classes[position.offset] = ByteClass::pointer;
        std::fill_n(&region.byte_classes[position.offset + 1], pointer_size - 1, ByteClass::interior);
        add_reference(position, load_be32(&region.bytes[position.offset]));
    }
}

void CodeDiscovery::classify_by_source_lines() {
    LinearAddress classified_end = 0;
    for (const linker::object::LineSpan& span : program_.debug.lines) {
        const std::optional<RegionPosition> start =
            find_position_by_linear_address(std::max(span.start, classified_end));
        if (!start || u64{span.start} + span.size <= classified_end) continue;
        Region& region = regions_[start->region];
        const u64 end =
            std::min<u64>(u64{span.start} + span.size - region.get_linear_address(), region.byte_classes.size());
        for (u32 offset = start->offset; offset < end; ++offset) {
            if (span.is_code) mark_instruction({start->region, offset});
            if (region.byte_classes[offset] == ByteClass::unknown) region.byte_classes[offset] = ByteClass::data;
        }
        classified_end = static_cast<LinearAddress>(region.get_linear_address() + end);
    }
}

/// Marks the instruction at `position` and returns it. Returns nothing if the bytes are already classified, are
/// probably data, or cannot be expressed in source.
std::optional<isa::Instruction> CodeDiscovery::mark_instruction(RegionPosition position) {
    Region& region = regions_[position.region];
    if (position.offset >= region.byte_classes.size() || region.byte_classes[position.offset] != ByteClass::unknown)
        return std::nullopt;
    const u32 address = region.address + position.offset;
    const isa::Instruction instruction =
        isa::analysis::decode(program_.cpu, ByteView(region.bytes).subspan(position.offset), address);
    // An instruction that is printed as data has no operand that could name an address.
    isa::FixedVector<isa::AddressField, 2> fields;
    for (const isa::Operand& operand : instruction.operands) {
        if (instruction.is_canonical && operand.address_field) fields.push_back(*operand.address_field);
    }
    const bool is_likely_data =
        program_.cpu == Cpu::m68000 && (!instruction.is_legal || instruction.target.value_or(0) % 2 != 0);
    const bool has_relocated_word = std::ranges::any_of(
        fields, [&](const isa::AddressField& field) { return field.size < pointer_size && is_relocated(field); });
    if (is_likely_data || has_relocated_word) return std::nullopt;

    for (u32 i = 1; i < instruction.size; ++i) {
        const ByteClass byte_class = region.byte_classes[position.offset + i];
        // A label inside an instruction needs an EQU, which would change the symbol's type in a TOS symbol table.
        if (region.has_symbol[position.offset + i] && program_.tos_symbols != linker::object::TosSymbols::none)
            return std::nullopt;
        if (byte_class == ByteClass::data || byte_class == ByteClass::instruction) return std::nullopt;
        if (byte_class == ByteClass::pointer && std::ranges::none_of(fields, [&](const isa::AddressField& field) {
                return field.field_address == address + i && !field.is_pc_relative;
            })) {
            return std::nullopt;
        }
    }
    region.byte_classes[position.offset] = ByteClass::instruction;
    std::fill_n(region.byte_classes.begin() + position.offset + 1, instruction.size - 1, ByteClass::interior);
    for (const isa::AddressField& field : fields) {
        // A small number is more often a count than an address.
        constexpr u32 lowest_likely_address = 0x6000;
        const bool is_likely_address =
            !program_.relocatable && (field.value == instruction.target || field.value >= lowest_likely_address);
        if (field.is_pc_relative || is_likely_address) add_reference(position, field.value);
    }
    return instruction;
}

void CodeDiscovery::traverse_code(RegionPosition start) {
    for (std::vector<RegionPosition> pending{start}; !pending.empty();) {
        RegionPosition position = pending.back();
        pending.pop_back();
        const Region& region = regions_[position.region];
        while (get_fill_length(
                   ByteView(region.bytes).subspan(std::min<std::size_t>(position.offset, region.bytes.size()))) == 0) {
            const std::optional<isa::Instruction> instruction = mark_instruction(position);
            if (!instruction) break;
            if (instruction->target) {
                if (const std::optional<RegionPosition> target = find_position(*instruction->target, region.bank))
                    pending.push_back(*target);
            }
            if (instruction->is_barrier()) break;
            position.offset += instruction->size;
        }
    }
}

/// Classifies the bytes that traversal did not reach: as data if they resemble data, and otherwise as code.
void CodeDiscovery::sweep_region(std::size_t index) {
    Region& region = regions_[index];
    for (u32 offset = 0, end = 0; offset < region.byte_classes.size();) {
        if (region.byte_classes[offset] != ByteClass::unknown) {
            ++offset;
            continue;
        }
        if (end <= offset) {
            end = offset + 1;
            while (end < region.byte_classes.size() && region.byte_classes[end] == ByteClass::unknown &&
                   !region.has_symbol[end])
                ++end;
        }
        const ByteView remaining_bytes = ByteView(region.bytes).subspan(offset, end - offset);
        const LinearAddress linear_address = region.get_linear_address() + offset;
        const bool is_screen = program_.cpu == Cpu::z80 &&
                               region.size >= linker::loaders::basic::screen_extent.size() &&
                               linker::loaders::basic::screen_extent.overlaps({linear_address, linear_address + 1});
        std::size_t data_size = region.kind != linker::object::SectionKind::code ? remaining_bytes.size()
                                : is_screen
                                    ? 1
                                    : std::max(get_fill_length(remaining_bytes), get_text_length(remaining_bytes));
        if (data_size == 0 && !mark_instruction({index, offset})) data_size = 1;
        std::fill_n(&region.byte_classes[offset], data_size, ByteClass::data);
    }
}

}  // namespace wick::assembler::disassembler
