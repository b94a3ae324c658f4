#pragma once

#include <unordered_map>

#include "linker/link.hpp"
#include "support/diagnostics.hpp"

// The state of one link, and the passes that link.cpp runs over it.
namespace wick::linker {

/// A section of an input object, and the address assigned to it.
struct InputSection {
    const object::Object* object = nullptr;
    const object::Section* section = nullptr;
    bool is_live = true;
    u32 address = 0;
    Bytes relocated_bytes;  ///< only if it has lines; a later section may overwrite its bytes in the segment

    u32 size() const { return section->size; }
    Bank get_bank() const { return section->placement.bank; }
    LinearAddress get_linear_address() const { return to_linear_address(address, get_bank()); }
};

/// The value of a symbol: an offset into `input`, or an absolute value if `input` is null.
struct SymbolValue {
    InputSection* input = nullptr;
    i32 offset = 0;
    Bank bank = no_bank;
    bool is_defined = true;

    u32 get_address() const { return (input != nullptr ? input->address : 0) + static_cast<u32>(offset); }
};

struct SymbolDefinition {
    const object::Object* object = nullptr;
    const object::ObjectSymbol* symbol = nullptr;
};

struct LinkContext {
    std::span<const object::Object> objects;
    const LinkOptions& options;
    object::Program program;

    std::vector<InputSection> inputs;              ///< all sections, in object order
    std::vector<std::size_t> first_input_indices;  ///< for each object, the index of its first section in `inputs`
    std::unordered_map<std::string_view, SymbolDefinition> globals;
    std::vector<std::vector<SymbolValue>> symbol_values;  ///< indexed by object, then by symbol
    SymbolValue entry;
    bool has_explicit_entry = true;
    bool jumps_to_entry = false;  ///< TOS starts at the first byte, so any other entry point needs a JMP there
    std::vector<Diagnostic> errors;

    std::size_t get_object_index(const object::Object& object) const {
        return static_cast<std::size_t>(&object - objects.data());
    }
    InputSection& get_input_section(const object::Object& object, u32 section) {
        return inputs[first_input_indices[get_object_index(object)] + section];
    }
    SymbolValue get_fixup_target(const object::Object& object, const object::Fixup& fixup) {
        return fixup.external ? symbol_values[get_object_index(object)][fixup.target]
                              : SymbolValue{&get_input_section(object, fixup.target)};
    }

    /// Records an error at `line` of `object`.
    void add_error(DiagnosticId id, const object::Object& object, object::SourceLine line, std::string message);
    /// Records an error at the source line of `fixup`, or at its section offset if it has no line.
    void add_error(DiagnosticId id, const InputSection& input, const object::Fixup& fixup, std::string message);
    /// Records the error "section 'NAME' `predicate`" for `input`.
    void add_error(DiagnosticId id, const InputSection& input, const std::string& predicate);
    /// Adds a note to the last error.
    void add_note(const object::Object& object, object::SourceLine line, std::string message);
    /// Throws Error if any error was recorded.
    void throw_if_errors();
};

inline bool is_export(const object::ObjectSymbol& symbol) {
    return symbol.global && symbol.kind != object::SymbolKind::undefined;
}

/// Returns the value of the symbol `name`, from --entry or --keep, which need not be exported. Throws Error if it is
/// undefined.
SymbolValue resolve_option_symbol(LinkContext& context, const std::string& name);
/// Returns the start of the first non-empty code section, otherwise of the first non-empty data section.
SymbolValue find_default_entry(LinkContext& context);

// The passes, in execution order.
void resolve_symbols(LinkContext& context);
void resolve_entry_point(LinkContext& context);
void gc_sections(LinkContext& context);
void report_undefined_symbols(LinkContext& context);
void place_sections(LinkContext& context);
void apply_relocations(LinkContext& context);
void collect_debug_info(LinkContext& context);

}  // namespace wick::linker
