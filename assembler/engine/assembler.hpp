#pragma once

#include "assembler/engine/constant_solver.hpp"
#include "assembler/engine/cycle_counter.hpp"
#include "assembler/engine/macro_expander.hpp"
#include "assembler/engine/scheduler.hpp"
#include "assembler/engine/symbol_table.hpp"

namespace wick::assembler::engine {

/// The components of an assembler that are independent of the CPU and the dialect, and the loop that runs passes to a
/// fixed point. A front end owns one, and its statements call the components.
class Assembler {
    // These members are declared first because the components hold references to them.
    Frame* top_frame_ = nullptr;
    parser::ExpansionBudget budget_;
    std::optional<Listing> listing_;

public:
    Assembler(const AssemblyOptions& options, Cpu cpu, FrontEnd& front_end);

    /// Runs passes over `text`, the main source, until no value changes. Throws Error if the source is invalid, unless
    /// AssemblyOptions::allow_errors is set. Call it only once.
    Assembly assemble(const Path& name, Bytes text);

    /// Evaluates `expression` without truncating a real result, as for the value of a symbol.
    parser::Value evaluate_untruncated(const parser::Expression& expression) {
        if (expression.form == parser::Expression::Form::name)
            return symbols.read_symbol(*expression.name, expression.column);
        return expression.form == parser::Expression::Form::ops ? evaluate_postfix(expression)
                                                                : parser::Value::make_integer(expression.constant);
    }
    /// Evaluates `expression`, and truncates a real result. An absent expression evaluates to 0.
    parser::Value evaluate(const parser::Expression& expression) {
        const parser::Value value = evaluate_untruncated(expression);
        return value.is_real() ? truncate_real(value, expression.column) : value;
    }
    /// Evaluates a count or a condition. Returns 0 for an unknown value, and reports an error for a relocatable
    /// address.
    i64 evaluate_constant(const parser::Expression& expression);

    bool is_recording_constants() const { return constant_solver_.is_recording(); }
    /// Tells the ConstantSolver that the constant `name` is about to be defined as `expression`, which has `value`.
    void record_constant(parser::Name& name, const parser::Expression& expression, parser::Value value) {
        if (!is_recording_constants() || symbols.is_defined(name)) return;
        budget_.charge(8 + 2 * expression.op_count);
        constant_solver_.record_definition(name, expression, value, section_writer.get_statement_address());
    }

    /// Throws Error if `count` is the padding for a result of `cycles()` that is too large. Call it directly after
    /// `count` has evaluated to 0 or less: a division may have truncated a negative count to 0.
    void check_negative_padding(const parser::Expression& count);
    /// Returns how often an expression has read `*` or `$`.
    u64 get_address_read_count() const { return address_read_count_; }

    /// Requests another pass, because an assumption of the front end was wrong. `reason` starts the error message if
    /// the pass limit is reached.
    void request_pass(std::string_view reason);
    /// Returns the listing, or nullptr unless AssemblyOptions::generate_listing is set.
    Listing* get_listing() { return listing_ ? &*listing_ : nullptr; }
    /// Appends `text` to the output of DISPLAY, ECHO and similar directives.
    void print_text(std::string_view text, std::string Assembly::* destination = &Assembly::printed_text);
    /// Calls `convert_png`, and charges its cost to the expansion budget.
    Bytes convert_picture(ByteView png, std::string_view format);
    void set_entry(parser::Value address, Bank bank = no_bank);

    const AssemblyOptions& options;
    const Cpu cpu;
    parser::NameTable names;
    parser::Evaluator evaluator;
    parser::ExpressionParser expression_parser;
    FileManager files;
    Reporter reporter;
    SymbolTable symbols;
    SectionWriter section_writer;
    MacroExpander expander;
    Scheduler scheduler{*this};
    /// Cleared at the start of each pass. The front end sets the outputs, and the model and TOS fields of the object.
    Assembly result;

private:
    struct EvaluationContext;
    struct PaddingContext;

    parser::Value evaluate_postfix(const parser::Expression& expression);
    parser::Value truncate_real(parser::Value real, u16 column);
    void run_pass(parser::Source& main_source);
    void run_passes(parser::Source& main_source);
    void check_pragmas();
    void build_object();
    std::vector<Diagnostic> run_to_completion(parser::Source& main_source);

    FrontEnd& front_end_;
    CycleCounter cycle_counter_;
    u64 address_read_count_ = 0;
    ConstantSolver constant_solver_{symbols, names, evaluator};
    std::string next_pass_reason_;  ///< why another pass is required, or empty
    linker::object::SourceLine next_pass_source_;
};

}  // namespace wick::assembler::engine
