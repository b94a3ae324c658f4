// Separates code from data in three passes: source line information, recursive traversal from the entry point, and a
// linear sweep of the remaining bytes.
#pragma once

#include <optional>
#include <vector>

#include "assembler/isa/analysis/decoder.hpp"
#include "linker/object/program.hpp"

namespace wick::assembler::disassembler {

/// The classification of a byte. `interior` is any byte of an instruction or pointer after the first.
enum class ByteClass : u8 { unknown, data, instruction, pointer, interior };

/// A contiguous address range that is printed under one ORG or in one section.
struct Region : linker::object::Segment {
    std::vector<ByteClass> byte_classes;  ///< one element for each of `bytes`
    std::vector<bool> has_symbol;         ///< for each of `bytes`, whether a symbol points to it

    LinearAddress get_linear_address() const { return to_linear_address(address, bank); }
};

/// The position of a byte in a region, or of the end of the region.
struct RegionPosition {
    std::size_t region = 0;
    u32 offset = 0;
    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the comparison's own 0 for a pointer.
    auto operator<=>(const RegionPosition&) const = default;
};

/// Classifies each byte of a program as an instruction, a pointer or data.
class CodeDiscovery {
public:
    explicit CodeDiscovery(const linker::object::Program& program);

    const std::vector<Region>& get_regions() const { return regions_; }
    /// Returns the source and target position of each jump and address operand.
    const std::vector<std::pair<RegionPosition, RegionPosition>>& get_references() const { return references_; }

    /// Returns the position of `address`. `bank` is the bank of the code that refers to it.
    std::optional<RegionPosition> find_position(u32 address, Bank bank) const;
    std::optional<RegionPosition> find_position(const linker::object::Symbol& symbol) const;
    /// Returns the start of the instruction or pointer that contains `position`.
    RegionPosition find_item_start(RegionPosition position) const;
    bool is_relocated(const isa::AddressField& field) const;

private:
    std::optional<RegionPosition> find_position_by_linear_address(LinearAddress linear_address) const;
    void make_regions();
    void mark_relocations();
    void classify_by_source_lines();
    void traverse_code(RegionPosition start);
    void sweep_region(std::size_t index);
    std::optional<isa::Instruction> mark_instruction(RegionPosition position);
    void add_reference(RegionPosition from, u32 address);

    const linker::object::Program& program_;
    std::vector<Region> regions_;  ///< sorted by linear address
    std::vector<std::pair<RegionPosition, RegionPosition>> references_;
};

/// Returns the length of the run of equal bytes that starts `bytes`, or 0 if it is too short for a fill directive.
std::size_t get_fill_length(ByteView bytes);
/// Returns the length of the text that starts `bytes`, up to one line, or 0 if the bytes do not resemble text.
std::size_t get_text_length(ByteView bytes);

}  // namespace wick::assembler::disassembler
