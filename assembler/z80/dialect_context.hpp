#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "assembler/engine/assembler.hpp"
#include "assembler/z80/diagnostic_ids.hpp"
#include "assembler/z80/parse_state.hpp"
#include "assembler/z80/syntax.hpp"

namespace wick::assembler::z80 {

using engine::Statement;
using parser::Expression;
using parser::Name;
using parser::Value;

/// Returns whether `number` fits in `size` bytes. Both dialects accept -256 to 255 as a byte, and likewise for words.
constexpr bool fits_in_size(i64 number, u8 size) { return static_cast<u64>((number >> (8 * size)) + 1) <= 1; }

/// Records, when no dialect is named, whether pasmo might assemble the source to different bytes.
struct DialectAmbiguity {
    bool is_resolved = false;                  ///< a dialect is named, or the source uses a feature that pasmo rejects
    bool has_unindented_instructions = false;  ///< an instruction starts in column 1, which sjasmplus rejects
    std::vector<linker::object::SourceLine> lines;  ///< the lines that the two dialects may interpret differently
};

/// The selected dialect and its syntax options, with the evaluation and reporting rules that depend on them.
class DialectContext {
public:
    /// Throws UsageError if the `--syntax` option has an unknown letter.
    DialectContext(engine::Assembler& owner, DialectMode selected_mode);

    void begin_pass();
    bool is_pasmo() const { return mode == DialectMode::pasmo; }
    /// Updates the parse state after a change to `syntax`.
    void commit_syntax();
    /// Returns the pass number as sjasmplus counts it, from 1 to 3, and ensures that all three passes run.
    int get_sjasmplus_pass();
    const parser::Source& get_current_source() const { return *assembler.expander.get_current_frame()->source; }

    /// Reports the operators and numbers in the newly parsed `expr` that the dialects interpret differently.
    Expression check_expression(const Expression& expr) {
        if (expr.form == Expression::Form::ops) check_operators(expr);
        return expr;
    }

    // These wrap the engine's evaluation, and record an ambiguity if 16-bit arithmetic could change the result.
    Value evaluate(const Expression& expr) { return check_word_size(assembler.evaluate(expr)); }
    Value evaluate_exactly(const Expression& expr) { return check_word_size(assembler.evaluate_untruncated(expr)); }
    i64 evaluate_number(const Expression& expr) { return check_word_size(assembler.evaluate_constant(expr)); }
    /// Returns `min` while the value is unknown. Throws Error, naming `description`, if it is outside `min` to `max`.
    i64 evaluate_in_range(const Expression& expr, std::string_view description, i64 min, i64 max);
    /// Calls `evaluate_in_range` unless `expr` is absent.
    std::optional<i64> evaluate_if_present(const Expression& expr, std::string_view description, i64 min, i64 max);

    /// Stores `value` as `size` bytes at `destination`, which points into the most recently emitted bytes.
    void store_value(u8* destination, Value value, u8 size, u16 column) {
        if (value.is_integer() && fits_in_size(value.number, size))
            return store_le(destination, static_cast<u32>(value.number), size);
        store_value_slow_path(destination, value, size, column);
    }

    /// Returns the low `size` bytes of `number`, and reports `truncated` if it does not fit.
    i64 truncate_to_size(i64 number, u8 size, u16 column);

    /// Reports error-prone behaviour that a dialect accepts: a warning if the dialect is named, and otherwise an error
    /// that ends with `remedy`. `id` must satisfy `is_quirk`.
    void report_quirk(DiagnosticId id, u16 column, const std::string& message, std::string_view remedy);
    /// Reports a warning that sjasmplus also has. It counts in _WARNINGS, and `--syntax w` makes it an error.
    void report_sjasmplus_warning(DiagnosticId id, u16 column, const std::string& message);
    /// Records that pasmo may interpret the current line differently.
    void record_ambiguity();
    /// Throws Error in the pasmo dialect, which lacks `feature`. Otherwise it resolves the ambiguity.
    void require_sjasmplus_feature(u16 column, std::string_view feature);
    bool is_strict() const { return assembler.options.z80_peer.is_strict; }
    /// If Z80PeerOptions::is_strict is set, reports an error for `feature`, which only wick allows.
    void reject_extension(u16 column, std::string_view feature);
    /// Returns the number of diagnostics and ambiguities so far. A line that adds one cannot share its statement.
    u64 get_report_count() const { return report_count_ + assembler.reporter.get_reported_count(); }

    engine::Assembler& assembler;
    const DialectMode mode;
    SyntaxOptions syntax;
    std::vector<SyntaxOptions> syntax_stack;               ///< for OPT push and pop
    std::set<std::string, std::less<>> silenced_warnings;  ///< from OPT -Wno-NAME
    u32 sjasmplus_warning_count = 0;
    bool is_pass_dependent = false;  ///< `get_sjasmplus_pass` has been called
    DialectAmbiguity ambiguity;
    ParseState parse_state;
    parser::Arena scratch_arena;  ///< holds the operands of the last line that was parsed at run time

private:
    template <typename Result>
    Result check_word_size(Result result) {
        if (assembler.evaluator.exceeds_16_bits) record_ambiguity();
        return result;
    }

    void check_operators(const Expression& expr);
    void store_value_slow_path(u8* destination, Value value, u8 size, u16 column);

    SyntaxOptions initial_syntax_;
    u64 report_count_ = 0;
};

/// Returns whether DialectContext::report_quirk reports `id`, in which case the error already has a remedy.
bool is_quirk(DiagnosticId id);

}  // namespace wick::assembler::z80
