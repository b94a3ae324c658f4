// The options and the result of an assembly.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assembler/engine/source_provider.hpp"
#include "linker/object/object.hpp"
#include "support/diagnostics.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace wick::assembler::engine {

enum class Dialect : u8 { sjasmplus, pasmo, devpac, vasm };
constexpr std::array<std::string_view, 4> dialect_names{"sjasmplus", "pasmo", "devpac", "vasm"};
constexpr Cpu get_dialect_cpu(Dialect dialect) { return dialect >= Dialect::devpac ? Cpu::m68000 : Cpu::z80; }

/// The limits that `--limit` changes.
struct AssemblyLimits {
    i64 statements = limits::expansion;  ///< in one pass
    i64 lua_instructions = limits::lua_instructions;
    i64 lua_memory = limits::lua_memory;

    bool operator==(const AssemblyLimits&) const = default;
};

/// The variations of Motorola syntax. The comments give the options of vasm that select them.
struct MotorolaOptions {
    std::vector<std::string> initial_options;  ///< the operands of an OPT directive before the first line
    bool aligns_data = false;                  ///< -align
    bool aligns_instructions = true;           ///< -noialign clears it
    bool allows_dots_in_names = false;         ///< -ldots
    bool has_underscore_locals = false;        ///< -localu
    bool has_letter_parameters = false;        ///< -allmp
    bool has_escape_sequences = false;         ///< -esc
    bool has_unsigned_shift = false;           ///< -unsshift
    bool relaxes_sized_branches = false;       ///< -opt-allbra
    bool ignores_repeated_includes = false;    ///< -ignore-mult-inc
    bool ignores_section_names = false;        ///< -unnamed-sections
    bool requires_declared_imports = false;    ///< -x
    bool checks_label_names = false;           ///< -chklabels
    u8 padding_byte = 0;                       ///< -pad
    u16 cnop_word = 0x4E71;                    ///< -cnop

    bool operator==(const MotorolaOptions&) const = default;
};

/// How __FILE__ and an SLD file spell the name of a source.
enum class FileNameStyle : u8 { base_name, relative, absolute };

/// The options that only the command lines of sjasmplus and pasmo have.
struct Z80PeerOptions {
    std::vector<Path> further_sources;  ///< assembled after the main source, as part of the same program
    Path output_prefix;                 ///< the directory of the files that directives name
    std::optional<Path> hex_path;       ///< the Intel HEX file that receives every byte in the order emitted
    std::optional<Path> symbol_path;    ///< the symbol file, in the dialect's format
    std::optional<Path> public_symbol_path;
    std::optional<FileNameStyle> file_name_style;
    bool lists_symbols = false;       ///< append a symbol table to the listing
    bool separates_display = false;   ///< DISPLAY writes to Assembly::displayed_text
    bool uses_utc = false;            ///< for __DATE__ and __TIME__
    bool warns_of_low_reads = false;  ///< -Wrdlow
    /// Succeed and fail as sjasmplus does, also where wick could assemble more or would refuse the result.
    bool is_strict = false;
    std::optional<u8> last_pass;  ///< the pass whose result is kept even if values still change
    Bytes default_udgs;           ///< the user-defined graphics of a new Spectrum device

    bool operator==(const Z80PeerOptions&) const = default;
};

struct AssemblyOptions {
    /// If unset, the CPU is taken from `dialect`, then from the source's `; wick: dialect=` pragma, then from the file
    /// extension.
    std::optional<Cpu> cpu;
    std::optional<Dialect> dialect;
    std::vector<std::string> defines;  ///< NAME or NAME=VALUE
    std::vector<Path> include_directories;
    std::vector<std::string> silenced_warnings;
    bool warnings_are_errors = false;
    bool reports_unused_options = false;  ///< warn about each option that has no effect on the source
    AssemblyLimits limits;

    /// Assemble for a later link: undefined symbols are imports, and Z80 code needs no ORG.
    bool is_object_output = false;
    /// Assemble for a .bin: in a named 68000 dialect, code outside any section is at ORG 0.
    bool is_flat_output = false;
    bool include_all_symbols = true;  ///< put all symbols in Object::symbols, not only the imports and exports
    bool include_line_info = true;    ///< fill Section::lines
    bool generate_listing = false;    ///< fill Assembly::listing
    bool generate_sld = false;        ///< fill Assembly::sld

    std::string syntax_flags;             ///< the letters of sjasmplus's --syntax
    std::optional<Path> raw_output_path;  ///< sjasmplus's --raw: the file that receives every byte in the order emitted
    std::optional<Path> export_path;      ///< the file that EXPORT writes
    bool allow_host = false;              ///< permit SHELLEXEC, and commands and file writes from Lua
    bool allow_operand_spaces = false;    ///< vasm's -spaces
    bool disable_optimisations = false;   ///< vasm's -no-opt
    bool prefer_immediate_forms = false;  ///< encode `add #n,dn` and similar instructions in the immediate form
    MotorolaOptions motorola;
    Z80PeerOptions z80_peer;

    /// Supplies the main source and all included files. If null, they are read from disk.
    const SourceProvider* source_provider = nullptr;
    bool record_references = false;  ///< fill Assembly::references and Assembly::other_definitions
    /// Return a partial Assembly with `errors`, instead of throwing Error, if the source is invalid.
    bool allow_errors = false;

    bool operator==(const AssemblyOptions&) const = default;
};

/// A pragma such as `; wick: budget=70500` on the line of a label. For a misplaced, malformed or unknown pragma,
/// `label` is empty and `limit` holds its text.
struct BudgetPragma {
    std::string label;
    std::string limit;  ///< the text of a Formula
    Location location;
};

/// A position at which an expression reads the value of a symbol.
struct SymbolReference {
    std::string name;  ///< the full name, after local labels and modules are resolved; it may be undefined
    linker::object::SourceLine source;
    u32 column = 0;  ///< 0 if macro arguments or defines changed the text of the line

    bool operator==(const SymbolReference&) const = default;
};

/// A name that Object::symbols cannot hold: a macro, or a symbol whose value is not an integer or an address.
struct NameDefinition {
    std::string name;
    linker::object::SourceLine source;
    bool is_macro = false;
    std::string value;  ///< of a real number; otherwise empty
};

struct Assembly {
    linker::object::Object object;
    std::vector<OutputFile> outputs;  ///< the files that directives such as SAVEBIN request; the caller writes them
    std::vector<Path> inputs;         ///< every file that was read
    std::vector<Diagnostic> warnings;
    std::vector<BudgetPragma> budgets;
    std::string listing;
    /// The records of an SLD file. Empty if the source has neither DEVICE nor SLDOPT COMMENT.
    std::string sld;
    std::string displayed_text;
    std::optional<int> exit_status;  ///< set by a script that stops the assembly
    std::string printed_text;        ///< the output of DISPLAY, ECHO and similar directives
    /// The references of the last pass, without duplicates, ordered by file, line and column.
    std::vector<SymbolReference> references;
    std::vector<NameDefinition> other_definitions;
    /// Empty unless AssemblyOptions::allow_errors is set. After an error, `object` holds what the last pass produced
    /// and must not be linked, and `outputs` is empty.
    std::vector<Diagnostic> errors;

    bool has_errors() const { return !errors.empty(); }
};

}  // namespace wick::assembler::engine
