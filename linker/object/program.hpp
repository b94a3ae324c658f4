#pragma once

#include "linker/object/object.hpp"

namespace wick::linker::object {

/// A contiguous range of a linked program's memory.
struct Segment {
    u32 address = 0;
    Bank bank = no_bank;
    SectionKind kind = SectionKind::code;
    u32 size = 0;
    Bytes bytes;  ///< `size` bytes, or empty for bss
};

struct Symbol {
    std::string name;
    SymbolKind kind = SymbolKind::label;
    i32 value = 0;
    Bank bank = no_bank;
    std::optional<SectionKind> section;  ///< set if the value is an address in a relocatable program
    bool global = false;
    bool local = false;
    SourceLine source;
};

/// Names and source lines for a program's addresses.
struct DebugInfo {
    std::vector<std::string> files;
    std::vector<Symbol> symbols;
    std::vector<LineSpan> lines;            ///< sorted by start; the lines of overlays overlap
    std::vector<ExpandedLine> macro_calls;  ///< as in Object
};

/// The address that the linker assigned to a section, for the link map.
struct MapEntry {
    std::string section;
    std::string object;
    SectionKind kind = SectionKind::code;
    u32 address = 0;
    Bank bank = no_bank;
    u32 size = 0;
    bool dropped = false;
};

/// A linked program. A relocatable one has the TOS layout: one segment each of code, data and bss, from address 0.
struct Program {
    Cpu cpu = Cpu::z80;
    std::optional<Model> model;
    std::vector<Segment> segments;
    u32 entry = 0;
    Bank entry_bank = no_bank;  ///< the bank to page in at $C000 before starting
    bool relocatable = false;
    std::vector<u32> relocations;  ///< sorted addresses of the longs to which the load address is added
    u32 tos_flags = 0;
    TosSymbols tos_symbols = TosSymbols::none;
    DebugInfo debug;
    std::vector<MapEntry> map;
};

}  // namespace wick::linker::object
