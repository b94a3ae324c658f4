#pragma once

#include <array>
#include <set>
#include <vector>

#include "assembler/engine/assembler.hpp"
#include "assembler/m68k/diagnostic_ids.hpp"
#include "assembler/m68k/dialect.hpp"
#include "assembler/m68k/keywords.hpp"
#include "assembler/m68k/relaxation.hpp"
#include "assembler/m68k/sections.hpp"

namespace wick::assembler::m68k {

using engine::Statement;
using parser::Expression;
using parser::Name;
using parser::Value;

/// The values of Name::role: whether EQUR or REG defined the name.
enum class NameRole : u8 { none, register_alias, register_list };

/// The state that affects how lines are parsed. A parsed statement is valid only for the state that it was parsed in.
struct ParseState {
    u32 rules = 0;
    bool ignores_case = false;
    u32 alias_hash = 0;          ///< a hash of the EQUR definitions
    u32 keyword_macro_hash = 0;  ///< a hash of the macros that replace keywords
    u8 base_register_mask = 0;   ///< a bit for each address register under BASEREG

    bool operator==(const ParseState&) const = default;
};

/// The state that affects only how statements run. Each pass resets it.
struct PassState {
    Name* scope = nullptr;  ///< the label that local labels belong to
    std::vector<Name*> outer_scopes;
    u32 anonymous_scope_count = 0;
    std::set<Name*> aliases;
    std::set<const parser::Source*> included_sources;
    std::set<std::string_view> weak_names;
    std::array<Value, 8> base_addresses;

    u32 block_count = 0;  ///< the number of includes, repeats and macro calls in this pass
    u32 call_id = 0;      ///< the value of `\@`
    std::vector<u32> saved_ids;
    std::size_t branch_count = 0;

    bool is_later_cpu = false;
    bool reports_warnings = true;
    bool checks_ranges = true;
    bool is_position_independent = false;
    bool writes_symbol_table = false;
    bool has_long_symbol_names = false;
};

/// The front end for Motorola syntax, in the Devpac and vasm dialects.
class MotorolaFrontEnd final : public engine::FrontEnd {
public:
    explicit MotorolaFrontEnd(const engine::AssemblyOptions& options);

    engine::Assembly assemble(const Path& name, Bytes text);

    /// Use these three functions instead of the engine's. With no dialect named, they report an error for an expression
    /// that Devpac and vasm evaluate differently.
    Value evaluate_exactly(const Expression& expr) {
        return expr.form == Expression::Form::ops && !traits.is_named ? evaluate_in_both_dialects(expr)
                                                                      : assembler.evaluate_untruncated(expr);
    }
    Value evaluate_expression(const Expression& expr) {
        const Value exact = evaluate_exactly(expr);
        return exact.is_real() ? assembler.evaluate(expr) : exact;
    }
    i64 evaluate_integer(const Expression& expr) {
        const Value result = evaluate_expression(expr);
        return result.is_relocatable() ? assembler.evaluate_constant(expr) : result.number;
    }

    /// Stores `value` in the output, applying the options OPT P and OPT T.
    void store_output_value(u8* position, Value value, const engine::Field& field, u16 column) {
        if (state.checks_ranges && !state.is_position_independent) {
            assembler.section_writer.store_value(position, value, field, column);
        } else {
            store_with_options(position, value, field, column);
        }
    }

    /// Returns the end of the name at `position`, without a size suffix such as `.w`, or `position` if there is no
    /// name.
    const char* find_name_end(const char* position, const char* end) const;
    /// Interns `text`. A local label is not qualified with its scope until `resolve_symbol` is called.
    Name& intern_name(std::string_view text);
    Name& resolve_symbol(Name& source_name) {
        return source_name.is_indirect ? resolve_name(source_name) : source_name;
    }
    void define_label(Name& source_name);
    /// Assigns `value` to the redefinable symbol `name`.
    void set_variable(Name& name, Value value);
    bool is_defined(Name& source_name);

    const ParseState& get_parse_state() const { return parse_state_; }
    void set_parse_state(const ParseState& parse_state);

    void report_warning(DiagnosticId id, u32 column, const std::string& message);
    /// Reports a probable mistake that Devpac and vasm accept: as a warning in a named dialect, and otherwise as an
    /// error
    /// that suggests `remedy`.
    void report_quirk(DiagnosticId id, u32 column, const std::string& message, std::string_view remedy);

    const DialectTraits traits;
    const Keywords keywords = make_keywords();
    engine::Assembler assembler;
    Sections sections;
    PassState state;
    std::vector<BranchHistory> branch_histories;  ///< in execution order; preserved between passes

    std::set<std::string_view> declared_imports;  ///< the names of all XREF directives

    std::string data_bytes;  ///< reusable buffer for parsing a DC list

    Name& structure_offset;  ///< __RS
    Name& frame_offset;      ///< __FO
    Name& current_argument;  ///< CARG

private:
    void begin_pass() override;
    void end_pass() override;
    void finish_assembly(engine::Assembly& assembly) override;
    bool is_command_line_define_read(std::string_view name) override {
        return assembler.symbols.is_initial_value_read(name);
    }
    parser::BlockRole classify_line(std::string_view text, bool continued) override;
    std::string_view substitute_text(std::string_view text, engine::ReusePolicy& reuse) override;
    const Statement* parse_line(std::string_view text, bool continued) override;
    Name& resolve_name(Name& source_name) override;
    std::optional<Value> find_builtin_value(const Name& name) override;
    Value evaluate_custom(u8 code, u32 payload, std::span<const Value> operands, u16 column) override;
    bool parse_term(const char*& position, const char* end, parser::ExpressionParser& parser) override;
    bool is_argument_list(std::string_view rest) override;

    Name& intern_hidden_variable(std::string_view text);
    void define_command_line_symbols();
    Value evaluate_in_both_dialects(const Expression& expr);
    void store_with_options(u8* position, Value value, engine::Field field, u16 column);

    ParseState parse_state_;
    std::string substituted_;
};

/// Returns `hash` combined with `number`. The result is never 0.
constexpr u32 hash_combine(u32 hash, u32 number) { return ((hash ^ number) * 0x9E3779B1 + 0x7F4A7C15) | 1U << 31; }

}  // namespace wick::assembler::m68k
