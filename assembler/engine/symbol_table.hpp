#pragma once

#include <compare>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "assembler/engine/front_end.hpp"
#include "assembler/engine/reporter.hpp"

namespace wick::assembler::engine {

/// The values of the symbols in each pass. A forward reference reads the value from the previous pass; another pass is
/// required until every such value equals the value that is then defined.
class SymbolTable {
public:
    SymbolTable(const AssemblyOptions& options, parser::NameTable& names, FrontEnd& front_end, Reporter& reporter,
                Frame* const& top_frame)
        : options_(options), names_(names), front_end_(front_end), reporter_(reporter), top_frame_(top_frame) {}

    void begin_pass();
    /// Returns the first symbol whose forward reference read a wrong value, or nullptr.
    const parser::Name* end_pass();
    /// Returns the number of the current pass, counted from 1.
    u8 get_pass_number() const { return pass_; }

    /// Defines `name`. Reports an error if it is already defined in this pass, unless both definitions are variables.
    void define_symbol(parser::Name& name, parser::Value value, linker::object::SymbolKind kind, Bank bank = no_bank);
    /// Defines `name` from the command line, before the first line of a pass.
    void define_initial_value(parser::Name& name, parser::Value value, linker::object::SymbolKind kind);
    /// Returns whether `name` has been defined so far in this pass.
    bool is_defined(const parser::Name& name) const { return name.defined_pass == pass_; }
    /// Returns whether `name` is defined so far in this pass or was defined in the previous pass. A result that proves
    /// wrong causes another pass.
    bool is_defined_anywhere(parser::Name& name);

    /// Returns the symbol that `written_name` refers to in the current scope.
    parser::Name& resolve_symbol(parser::Name& written_name) const {
        return written_name.is_indirect || resolves_all_names ? front_end_.resolve_name(written_name) : written_name;
    }
    parser::Value read_symbol(parser::Name& written_name, u16 column) {
        return read_resolved_symbol(resolve_symbol(written_name), column);
    }
    parser::Value read_resolved_symbol(parser::Name& name, u16 column) {
        name.used_pass = pass_;
        return name.defined_pass == fast_path_pass_ && name.value.is_known() ? name.value
                                                                             : read_slow_path(name, column);
    }
    /// Returns whether this pass read or exported the initial value of the symbol `text`.
    bool is_initial_value_read(std::string_view text) const;
    /// Returns the number of reads of symbols that were not yet defined in their pass.
    u64 get_forward_read_count() const { return forward_read_count_; }

    /// Returns the imports, at the indexes that fixups use, and then the defined symbols. Unless `include_all` is set,
    /// only exported symbols are included. Section indexes are those of SectionWriter.
    std::vector<linker::object::ObjectSymbol> build_object_symbols(bool include_all) const;
    std::vector<BudgetPragma> take_budgets() { return std::move(budgets_); }
    /// Returns the references of this pass. There are none unless AssemblyOptions::record_references is set.
    std::vector<SymbolReference> get_references() const;
    std::vector<NameDefinition> list_other_definitions() const;

    /// If set, FrontEnd::resolve_name resolves every name, as required inside a module.
    bool resolves_all_names = false;

private:
    struct ForwardReference {
        parser::Name* name;
        bool was_defined;
        parser::Value value;
    };

    struct RecordedReference {
        u32 file, line, column, name_id;
        auto operator<=>(const RecordedReference&) const = default;
    };

    void record_reference(const parser::Name& name, u16 column);
    bool record_forward_reference(parser::Name& name);
    parser::Value read_slow_path(parser::Name& name, u16 column);
    parser::Value read_undefined_symbol(parser::Name& name, u16 column);
    void record_budget(const parser::Name& label);

    const AssemblyOptions& options_;
    parser::NameTable& names_;
    FrontEnd& front_end_;
    Reporter& reporter_;
    Frame* const& top_frame_;
    u8 pass_ = 0;
    /// Equals `pass_`, unless references are recorded. It then matches no symbol, so every read takes the slow path and
    /// the fast path needs no extra test.
    u8 fast_path_pass_ = 0;
    u64 forward_read_count_ = 0;
    bool has_read_undefined_ = false;
    const parser::Name* first_unknown_symbol_ = nullptr;
    std::deque<ForwardReference> forward_references_;
    std::set<const parser::Name*>
        replaced_unread_;  ///< the symbols whose initial value a line replaced before any read
    std::map<const parser::Name*, u32> imports_;
    std::vector<BudgetPragma> budgets_;
    std::set<RecordedReference> references_;
};

/// Converts `value`, a number or an address in a relocatable section, to its representation in an object.
linker::object::ObjectSymbol to_object_symbol(parser::Value value, Bank bank);

}  // namespace wick::assembler::engine
