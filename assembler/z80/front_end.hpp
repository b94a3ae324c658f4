#pragma once

#include "assembler/engine/assembler.hpp"
#include "assembler/lua/interpreter.hpp"
#include "assembler/z80/defines.hpp"
#include "assembler/z80/dialect_context.hpp"
#include "assembler/z80/keywords.hpp"
#include "assembler/z80/labels.hpp"
#include "assembler/z80/line_splitter.hpp"
#include "assembler/z80/memory.hpp"
#include "assembler/z80/outputs.hpp"
#include "assembler/z80/relocation.hpp"
#include "assembler/z80/script_host.hpp"
#include "assembler/z80/structures.hpp"

namespace wick::assembler::z80 {

/// The Z80 front end, for every dialect. It connects the components and implements the engine's interface. Statements
/// and directives use the components through it; no component refers back to it.
class Z80FrontEnd final : public engine::FrontEnd {
public:
    Z80FrontEnd(const engine::AssemblyOptions& options, DialectMode mode);

    void begin_pass() override;
    void end_pass() override;
    void finish_assembly(engine::Assembly& assembly) override;
    bool is_command_line_define_read(std::string_view name) override {
        return dialect.is_pasmo() ? assembler.symbols.is_initial_value_read(name) : defines.is_option_read(name);
    }
    void split_lines(parser::Source& source) override;
    parser::BlockRole classify_line(std::string_view text, bool follows_colon) override;
    std::string_view substitute_text(std::string_view text, engine::ReusePolicy& reuse) override {
        return defines.substitute(text, reuse);
    }
    const Statement* parse_line(std::string_view text, bool follows_colon) override;
    bool parse_term(const char*& position, const char* end, parser::ExpressionParser&) override {
        return parse_dialect_term(dialect, position, end);
    }
    /// Resolves the ambiguity, because pasmo has no function calls.
    bool is_argument_list(std::string_view) override { return dialect.ambiguity.is_resolved = true; }
    Name& resolve_name(Name& spelling) override { return labels.resolve_name(spelling); }
    Value evaluate_custom(u8 code, u32 payload, std::span<const Value> operands, u16 column) override {
        return terms.evaluate(static_cast<Term>(code), payload, operands, column);
    }
    void handle_section_overflow(u32 size) override { memory.handle_limit_overflow(size); }

    /// Makes a statement that calls `action(front)`. `action` must be trivially destructible.
    template <typename Action>
    const Statement* make_statement(Action action) {
        struct ActionStatement final : Statement {
            explicit ActionStatement(Action function) : callback(function) {}
            void execute(engine::FrontEnd& front_end) const override { callback(static_cast<Z80FrontEnd&>(front_end)); }

            Action callback;
        };
        return assembler.expander.get_arena().make<ActionStatement>(action);
    }

    /// Makes a statement that runs `statements` in order, each with its own value of `$`.
    const Statement* make_sequence(std::span<const Statement* const> statements);

    /// Defines `label` at the current address, as relocatable if a relocation block is open.
    void define_label(const Label& label) {
        if (dialect.is_pass_dependent) check_late_label(label);
        Name& name = labels.define_at_current_address(label);
        relocation.mark_label(name);
        if (sld.is_enabled()) record_label(name, label, SldRecorder::SymbolRole::label);
    }
    /// Adds `name`, which has just been defined as `label`, to the SLD data. `page` overrides the page of its address.
    void record_label(const Name& name, const Label& label, SldRecorder::SymbolRole role, std::optional<i64> page = {});
    /// Records that a macro or structure is named `name`, in case that hides a mnemonic or directive.
    void register_operation_name(const Name& name);

    engine::Assembler assembler;
    DialectContext dialect;
    const Keywords keywords;
    Defines defines{assembler, dialect};
    Outputs outputs{assembler, dialect, [this] { memory.flush_bytes(); }};
    Memory memory{assembler, dialect, outputs, [this] { labels.end_all_size_ranges(); }};
    SldRecorder sld{assembler, memory};
    Labels labels{assembler, dialect, memory};
    TermEvaluator terms{assembler, dialect, memory, labels};
    Relocation relocation{assembler, dialect, memory, labels, terms};
    Structures structures{assembler, dialect, defines, memory, labels, relocation, sld};
    ScriptHost script_host{dialect, defines, outputs, memory, labels};
    lua::Script script{assembler, script_host};

    bool is_keyword_shadowed = false;  ///< a macro or structure has the name of a keyword
    bool has_exited_irp = false;       ///< EXITM has ended an IRP
    u8 immediate_offset = 0;           ///< offset of the immediate in the last instruction parsed, for `label+*:`
    Bytes data_bytes;                  ///< reusable buffer for parsing a data directive
    std::vector<Value> data_values;    ///< reusable buffer for running a data directive

private:
    void check_late_label(const Label& label);
    const Statement* parse_checked_line(std::string_view text, bool follows_colon);
};

inline StatementCursor::StatementCursor(Z80FrontEnd& owner, std::string_view line, bool follows_colon)
    : Cursor(owner.dialect, line), front_end(owner), follows_colon(follows_colon) {}

}  // namespace wick::assembler::z80
