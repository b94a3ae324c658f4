#pragma once

#include <map>

#include "assembler/parser/name_table.hpp"
#include "assembler/z80/memory.hpp"
#include "assembler/z80/sld_recorder.hpp"
#include "assembler/z80/terms.hpp"

namespace wick::assembler::z80 {

/// The bits of Name::role.
namespace role {
constexpr u8 needs_attributes = 1;    ///< an expression uses its page, storage address or size
constexpr u8 parsed_as_register = 2;  ///< a mixed-case register name that has been parsed as the register
constexpr u8 defined_as_label = 4;    ///< a register name that the source defines as a label
constexpr u8 persistent = 8;          ///< stays defined in passes that do not define it
constexpr u8 relocated = 16;          ///< is an address in a relocation block
constexpr u8 relocated_high = 32;     ///< is the high byte of an address in a relocation block
constexpr u8 measured = 64;           ///< is an operand of SIZEOF
}  // namespace role

/// The label of a line, as written in the source.
struct Label {
    Name* name = nullptr;
    i8 offset = 0;            ///< `label+1:` names a byte inside the instruction
    bool opens_scope = true;  ///< later local labels belong to this one; false for `!label`

    explicit operator bool() const { return name != nullptr; }
};

/// Maps names to symbols through modules and local scopes, and records the page, storage address and size of labels.
class Labels {
public:
    /// Opens a scope for the duration of an include, a macro call or a repeat.
    class ScopeGuard {
    public:
        enum class Kind : u8 { file, macro, repeat };
        ScopeGuard(Labels& labels, Kind kind);
        ScopeGuard(const ScopeGuard&) = delete;
        ScopeGuard& operator=(const ScopeGuard&) = delete;
        ~ScopeGuard();

    private:
        Labels& labels_;
        Kind kind_;
        std::size_t aliases_;
        std::size_t outer_block_;
    };

    Labels(engine::Assembler& assembler, DialectContext& dialect, const Memory& memory)
        : assembler_(assembler), dialect_(dialect), memory_(memory) {}

    void begin_pass();
    void end_pass();

    /// Returns the symbol that a reference to `spelling` denotes in the current scope.
    Name& resolve_name(Name& spelling);
    /// Returns the symbol that a definition of `spelling` creates in the current scope.
    Name& qualify_name(Name& spelling);

    Name& define_label(const Label& label, Value value, linker::object::SymbolKind kind);
    /// Defines `label` at the current address, and returns its symbol.
    Name& define_at_current_address(const Label& label);
    /// Defines `name`, which is already qualified.
    void define_symbol(Name& name, Value value, linker::object::SymbolKind kind);
    void set_page(Name& name, i64 page);
    void define_size(Name& name, i64 size);
    /// Returns the SLD description of `name`, which has just been defined as `spelling` in the current scope.
    SldRecorder::Symbol describe_symbol(const Name& name, std::string_view spelling,
                                        SldRecorder::SymbolRole role) const;
    /// Returns the last symbol defined, variables excluded.
    Name* get_last_symbol() const { return last_; }

    Value read_temporary_label(Name& number, bool is_forward, u16 column);
    Name& get_temporary_label(const Name& number, bool is_forward);
    Value read_attribute(Name& spelling, Term attribute, u16 column);
    /// Ends the SIZEOF range of the labels at the current depth or, if `local`, only of the local labels.
    void end_size_ranges(bool local);
    void end_all_size_ranges();

    bool symbol_exists(Name& spelling);
    bool is_used(Name& name);
    /// Keeps `name` defined in later passes, as sjasmplus does for every symbol.
    void make_persistent(Name& name);
    /// While `is_persistent`, calls `make_persistent` for each symbol that is defined.
    void set_persistent_definitions(bool is_persistent) { are_definitions_persistent_ = is_persistent; }

    void begin_module(std::string_view name);
    void end_module();
    std::string_view get_module_name() const;

    // pasmo's PROC, ENDP and LOCAL.
    void begin_procedure();
    void end_procedure();
    void make_local(Name& name);

    /// Returns whether the mixed-case `word`, such as `Hl`, is a register. It is unless the source defines it as a
    /// label.
    bool try_use_as_register(std::string_view word);
    /// Records that the register name `word` is a label, and requests a pass if it was already parsed as the register.
    void mark_register_label(std::string_view word);

private:
    struct Alias {
        Name* name;
        u32 previous_tag;
    };
    struct Procedure {
        linker::object::SourceLine source;
        std::size_t aliases;
        std::size_t outer_block;
    };
    struct SizeRange {
        Name* name;
        int depth;
        Value start;
    };
    struct MacroCallScope {
        u32 serial;
        Name* prefix = nullptr;
    };

    Name& intern_hidden_name(std::string_view text);
    Name& get_attribute_symbol(const Name& name, Term attribute);
    Name& qualify_in_macro_call(MacroCallScope& call, Name& spelling);
    Name& qualify_for_pasmo(Name& spelling);
    void record_attributes(Name& name);
    void end_size_ranges_from(int depth);
    void restore_aliases(std::size_t count);
    void reset_module_scope();

    engine::Assembler& assembler_;
    DialectContext& dialect_;
    const Memory& memory_;
    Name* scope_ = nullptr;  ///< the label that local ones belong to
    Name* last_ = nullptr;
    std::vector<Name*> modules_;  ///< the prefix of each open module, such as `outer.inner.`
    std::vector<MacroCallScope> calls_;
    u32 serial_ = 0;
    std::vector<Alias> aliases_;
    std::size_t block_ = 0;  ///< the index of the innermost block's first alias
    std::vector<Procedure> procedures_;
    std::map<const Name*, u32> temporaries_;  ///< the number of definitions of each temporary label so far
    int depth_ = 0;
    std::vector<SizeRange> open_size_ranges_;
    std::vector<Name*> assumed_unused_;
    std::vector<Name*> persistent_symbols_;
    u32 register_label_count_ = 0;
    bool are_definitions_persistent_ = false;
};

}  // namespace wick::assembler::z80
