#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "support/target.hpp"

namespace wick::linker::object {

/// A line in one of the `files` of an Object or a Program. Line 0 means that it is unknown.
struct SourceLine {
    u32 file = 0;
    u32 line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

/// One of the times that the assembler ran a source line.
struct ExpandedLine {
    SourceLine source;
    /// The innermost macro call around the line, as a position in `macro_calls` that counts from 1, or 0.
    u32 macro_call = 0;
    u32 repetition = 0;  ///< differs for each iteration of a repeat, and for each inclusion of a file
    auto operator<=>(const ExpandedLine&) const = default;
};

/// Returns the value of `macro_call` after its `macro_calls` have been appended to `earlier_count` others.
constexpr u32 offset_macro_call(u32 macro_call, u32 earlier_count) {
    return macro_call == 0 ? 0 : macro_call + earlier_count;
}

/// The bytes that one statement emitted. Consecutive data from one line is one span, even across repetitions.
struct LineSpan {
    u32 start = 0;  ///< in a Section, an offset; in a Program, the LinearAddress at which the bytes run
    u32 size = 0;
    SourceLine source;     ///< the line of the statement, which may be inside a macro
    SourceLine expansion;  ///< the line of the outermost macro call, if any
    bool is_code = false;
    // In a Program, these identify the bytes of a code line.
    u8 first_byte = 0;
    u16 checksum = 0;  ///< from `compute_line_checksum`, or 0 if it is unknown
    // These are as in ExpandedLine. They are 0 if a file does not record them.
    u32 macro_call = 0;
    u32 repetition = 0;

    ExpandedLine get_expanded_line() const { return {source, macro_call, repetition}; }
    /// Returns the line of the outermost macro call, or else that of the statement.
    SourceLine get_outer_line() const { return expansion.line != 0 ? expansion : source; }
    /// Returns whether the statement is in a macro whose outermost call is on another line.
    bool is_in_macro() const { return get_outer_line() != source; }
};

enum class SectionKind : u8 { code, data, bss };

/// The field's value is target + addend, minus the field's address for the relative kinds, in the CPU's byte order.
enum class FixupKind : u8 {
    absolute8,
    absolute16,
    absolute32,
    relative8,
    relative16,
    relative32,
    signed8,  ///< absolute, in a field that the CPU sign-extends
    signed16,
    low_byte,
    high_byte,
};

constexpr bool is_relative(FixupKind kind) { return kind >= FixupKind::relative8 && kind <= FixupKind::relative32; }
constexpr bool is_signed(FixupKind kind) { return kind >= FixupKind::relative8 && kind <= FixupKind::signed16; }
constexpr unsigned get_field_size(FixupKind kind) {
    constexpr std::array<u8, 10> sizes{1, 2, 4, 1, 2, 4, 1, 2, 1, 1};
    return sizes[static_cast<std::size_t>(kind)];
}

/// A field whose value the linker computes.
struct Fixup {
    u32 offset = 0;  ///< the field's offset in the section; the bytes there are ignored
    u32 target = 0;  ///< an index into the object's sections, or into its symbols if `external`
    i32 addend = 0;
    FixupKind kind = FixupKind::absolute32;
    bool external = false;
    SourceLine source;
};

/// The constraints on a section's address.
struct Placement {
    std::optional<u32> address;
    u32 alignment = 1;
    Bank bank = no_bank;
    bool within_page = false;  ///< must not cross a 256-byte boundary
    bool uncontended = false;
};

/// The name of the bss section that is created for each common symbol in another tool's object.
constexpr std::string_view common_section = "COMMON";

struct Section {
    std::string name;
    SectionKind kind = SectionKind::code;
    Placement placement;
    u32 size = 0;
    Bytes bytes;  ///< `size` bytes, or empty for bss
    std::vector<Fixup> fixups;
    std::vector<LineSpan> lines;
    SourceLine source;
    std::optional<LinearAddress> run_address;  ///< the address to which the program copies it, as with DISP
};

enum class SymbolKind : u8 { label, constant, variable, undefined };

struct ObjectSymbol {
    static constexpr u32 no_section = ~u32{0};

    std::string name;
    SymbolKind kind = SymbolKind::label;
    u32 section = no_section;  ///< `value` is an offset into this section, or absolute if there is none
    i32 value = 0;
    Bank bank = no_bank;  ///< the bank of an absolute label
    bool global = false;  ///< exported, or imported when undefined
    bool local = false;   ///< a local label, such as `.loop`, which does not start a routine
    SourceLine source;
    bool weak = false;  ///< yields to another definition; if left undefined, its value is 0
};

/// The kind of symbol table that a source requests for a TOS program.
enum class TosSymbols : u8 { none, short_names, long_names };

/// The assembler's output for one source, and the contents of an ELF object.
struct Object {
    std::string name;
    Cpu cpu = Cpu::z80;
    std::optional<Model> model;  ///< set by the source, as with DEVICE
    std::vector<std::string> files;
    std::vector<Section> sections;  ///< in the order of their first use
    std::vector<ObjectSymbol> symbols;
    std::optional<ObjectSymbol> entry;  ///< only `section`, `value` and `bank` are used
    std::optional<u32> tos_flags;
    TosSymbols tos_symbols = TosSymbols::none;
    /// The line of each macro call that emitted a LineSpan. A call follows the call around it.
    std::vector<ExpandedLine> macro_calls;
};

}  // namespace wick::linker::object
