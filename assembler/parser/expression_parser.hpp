#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "assembler/parser/evaluator.hpp"
#include "assembler/parser/name_table.hpp"

namespace wick::assembler::parser {

class ExpressionParser;

/// Returns the column of `character` in `line`, counted from 1, or 0 if it is outside the line or beyond column 65535.
inline u16 find_column(std::string_view line, const char* character) {
    const auto offset = reinterpret_cast<std::uintptr_t>(character) - reinterpret_cast<std::uintptr_t>(line.data());
    return offset <= line.size() && offset < 0xFFFF ? static_cast<u16>(offset + 1) : 0;
}

/// Returns the message "expected DESCRIPTION, found 'TEXT'", where TEXT is the start of `rest`.
std::string format_expectation(std::string_view description, std::string_view rest);

/// Parses the operands that are specific to a dialect, such as character constants, `1b`, `$$` and `{address}`.
class TermHooks {
public:
    /// Parses the operand at `position`, which points to one of ExpressionSyntax::hook_start_chars. On a match, adds
    /// one operand with the `add_` functions of `parser` and advances `position`; otherwise returns false. May throw
    /// Error.
    virtual bool parse_term(const char*& position, const char* end, ExpressionParser& parser) = 0;
    /// Returns whether `rest`, the text after `sin(` or another function name, is an argument list. In `sin(a0)` it is
    /// not: `sin` is a label.
    virtual bool is_argument_list(std::string_view /*rest*/) { return true; }

protected:
    ~TermHooks() = default;
};

/// Compiles text to postfix ops. The grammar is in expression_grammar.cpp; precedence comes from the dialect's tables.
class ExpressionParser {
public:
    ExpressionParser(NameTable& names, Evaluator& evaluator, TermHooks& hooks)
        : names_(names), evaluator_(evaluator), hooks_(hooks) {}

    /// Selects `syntax`, and sets the evaluator's arithmetic from it. Its tables must outlive the parser.
    void set_syntax(const ExpressionSyntax& syntax);
    /// Sets the `line` from which columns are counted, and the `arena` in which ops are allocated.
    void begin_line(std::string_view line, Arena& arena) {
        line_ = line;
        arena_ = &arena;
    }

    /// Parses the longest expression at `position`, after any blanks. If there is none, returns an absent expression
    /// and leaves `position` unchanged.
    Expression try_parse(const char*& position, const char* end);
    /// Parses as `try_parse` does, but throws Error if there is no expression.
    Expression parse(const char*& position, const char* end);
    /// Parses `text`, and throws Error unless all of it is one expression.
    Expression parse_whole_text(std::string_view text);

    bool is_name_start(char c) const { return (char_classes_[static_cast<u8>(c)] & name_start) != 0; }
    bool is_name_part(char c) const { return (char_classes_[static_cast<u8>(c)] & name_part) != 0; }
    const char* find_name_end(const char* position, const char* end) const {
        while (position != end && is_name_part(*position)) ++position;
        return position;
    }
    /// Interns `text`, and marks the name as indirect if it starts with one of ExpressionSyntax::indirect_start_chars.
    Name& intern_name(std::string_view text);
    /// Returns the column of `position`, or 0 if it is outside the line.
    u16 get_column(const char* position) const { return find_column(line_, position); }

    // Functions for TermHooks::parse_term.
    void add_number(i64 number);
    void add_name(const Name& name, const char* position);
    /// Adds an op that calls FrontEnd::evaluate_custom with `code` (below 64), `payload` and the last `operand_count`
    /// (below 4) operands.
    void add_custom_op(u8 code, u8 operand_count, u32 payload, const char* position);
    /// Parses and adds a subexpression.
    bool add_expression(const char*& position, const char* end);
    /// Parses and adds a single operand, with its prefix operators.
    bool add_operand(const char*& position, const char* end);

    /// Set when Operator::alternate_precedence would group an expression differently. The caller clears it.
    bool has_precedence_ambiguity = false;

private:
    friend struct ExpressionGrammar;
    enum CharClass : u8 {
        name_start = 1,
        name_part = 2,
        indirect_start = 4,
        hook_start = 8,
        prefix_start = 16,
        infix_start = 32,
        number_start = 64
    };

    struct PendingOperator {
        const Operator* op;  ///< null for an opening parenthesis
        u16 column;
        u32 jump;  ///< 1 + the index of the jump that skips this operator's right operand, or 0
    };
    struct Checkpoint {
        std::size_t op_count, pending_count;
        int depth;
    };

    bool has_char_class(char c, CharClass char_class) const {
        return (char_classes_[static_cast<u8>(c)] & char_class) != 0;
    }
    bool record_expectation(const char* position, std::string_view description);
    Checkpoint make_checkpoint() const { return {ops_.size(), operator_stack_.size(), stack_depth_}; }
    void restore_checkpoint(const Checkpoint& checkpoint);
    void add_op(Op op, int operand_count);
    void add_wide_op(OpCode code, i64 bits);
    void push_operator(const Operator* op, const char* position, u32 jump = 0);
    void push_infix(const Operator& op, const char* position);
    u32 add_jump(OpCode code);
    void backpatch_jump(u32 jump);
    void reduce_operator();
    void close_group();
    Expression build_expression(const char* start);
    const Operator* match_operator(std::span<const Operator> table, const char* position, const char* end) const;
    bool scan_number(const char*& position, const char* end);
    bool scan_real(const char*& position, const char* end);

    NameTable& names_;
    Evaluator& evaluator_;
    TermHooks& hooks_;
    ExpressionSyntax syntax_;
    std::array<u8, 256> char_classes_{};
    std::string_view line_;
    Arena* arena_ = nullptr;

    std::vector<Op> ops_;
    std::vector<PendingOperator> operator_stack_;
    int stack_depth_ = 0;  ///< the depth of the evaluation stack after `ops_` have run
    int call_depth_ = 0;   ///< the number of function calls that enclose the current position
    const char* failure_position_ = nullptr;
    std::string_view expected_syntax_;
};

}  // namespace wick::assembler::parser
