#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "assembler/disassembler/code_discovery.hpp"

namespace wick::assembler::disassembler {

/// Assigns labels to the addresses of a program. Symbol names are converted to valid identifiers, and any other
/// referenced address gets a label generated from its value.
class LabelTable {
public:
    LabelTable(const linker::object::Program& program, const CodeDiscovery& discovery);

    /// Returns the identifier for each symbol of the program, in the same order.
    const std::vector<std::string>& get_symbol_names() const { return symbol_names_; }
    const std::multimap<RegionPosition, std::string>& get_labels_by_position() const { return by_position_; }

    /// Returns a label expression for `address`, which the instruction or pointer at `from` refers to, or "".
    std::string format_address(u32 address, RegionPosition from) const;

private:
    std::string make_unique_name(std::string_view preferred_name);
    void add_label(RegionPosition from, RegionPosition to);
    /// Returns the position of the last global label at or before `position` in the same region.
    std::optional<RegionPosition> find_scope(RegionPosition position) const;

    const linker::object::Program& program_;
    const CodeDiscovery& discovery_;
    /// Whether the TOS symbol table must be reproduced. If so, only local labels may be added, because the table omits
    /// them.
    bool preserves_symbol_table_;
    std::vector<std::string> symbol_names_;
    std::multimap<RegionPosition, std::string> by_position_;
    std::map<RegionPosition, std::string> globals_;
    std::unordered_map<u32, std::string> external_labels_;  ///< labels for addresses that the program does not load
    std::unordered_map<std::string, u32> name_use_counts_;
};

}  // namespace wick::assembler::disassembler
