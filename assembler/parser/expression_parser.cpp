// The shunting-yard algorithm, which converts operands and operators to postfix form. Their syntax is defined in
// expression_grammar.cpp and numbers.cpp.
#include "assembler/parser/expression_parser.hpp"

#include <algorithm>

#include "assembler/parser/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/limits.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {
namespace {

[[noreturn]] void fail_depth_limit(u16 column) {
    throw Error(diag::limit_exceeded, {.column = column},
                fmt::format("the expression exceeds the depth limit of {}", limits::expression_depth));
}

}  // namespace

std::string format_expectation(std::string_view description, std::string_view rest) {
    rest = trim(rest);
    if (rest.empty()) return fmt::format("expected {}", description);
    return fmt::format("expected {}, found '{}'", description, rest.substr(0, 40));
}

void ExpressionParser::set_syntax(const ExpressionSyntax& syntax) {
    syntax_ = syntax;
    evaluator_.set_arithmetic(syntax.arithmetic);
    for (std::size_t byte = 0; byte < char_classes_.size(); ++byte) {
        const char c = static_cast<char>(byte);
        const bool can_start_name = is_letter(c) || c == '_' || byte > 127;
        char_classes_[byte] = static_cast<u8>(can_start_name ? name_start | name_part
                                              : is_digit(c)  ? name_part | number_start
                                                             : 0);
    }
    const auto add_char_class = [&](std::string_view characters, CharClass char_class) {
        for (const char c : characters) {
            char_classes_[static_cast<u8>(c)] |= char_class;
            char_classes_[static_cast<u8>(to_upper(c))] |= char_class;
        }
    };
    add_char_class(syntax.name_start_chars, name_start);
    add_char_class(syntax.name_part_chars, name_part);
    add_char_class(syntax.indirect_start_chars, indirect_start);
    add_char_class(syntax.hook_start_chars, hook_start);
    for (const Operator& op : syntax.prefix_operators) add_char_class(op.spelling.substr(0, 1), prefix_start);
    for (const Operator& op : syntax.infix_operators) add_char_class(op.spelling.substr(0, 1), infix_start);
    for (const Radix& radix : syntax.radix_prefixes) add_char_class(radix.marker.substr(0, 1), number_start);
}

Expression ExpressionParser::try_parse(const char*& position, const char* end) {
    restore_checkpoint({});
    call_depth_ = 0;
    failure_position_ = nullptr;
    const char* start = position;
    while (start != end && is_blank(*start)) ++start;
    return add_expression(position, end) ? build_expression(start) : Expression{};
}

Expression ExpressionParser::parse(const char*& position, const char* end) {
    const Expression expression = try_parse(position, end);
    if (!expression) {
        throw Error(diag::syntax_error, {.column = get_column(failure_position_)},
                    format_expectation(expected_syntax_, {failure_position_, end}));
    }
    return expression;
}

Expression ExpressionParser::parse_whole_text(std::string_view text) {
    const char* position = text.data();
    const char* end = position + text.size();
    const Expression expression = parse(position, end);
    const std::string_view rest = trim({position, end});
    if (!rest.empty()) {
        throw Error(diag::syntax_error, {.column = get_column(rest.data())},
                    fmt::format("unexpected '{}' after the expression", rest.substr(0, 40)));
    }
    return expression;
}

Name& ExpressionParser::intern_name(std::string_view text) {
    Name& interned = names_.intern(text);
    if (!text.empty() && has_char_class(text.front(), indirect_start)) interned.is_indirect = true;
    return interned;
}

bool ExpressionParser::record_expectation(const char* position, std::string_view description) {
    if (failure_position_ == nullptr || position > failure_position_) {
        failure_position_ = position;
        expected_syntax_ = description;
    }
    return false;
}

void ExpressionParser::restore_checkpoint(const Checkpoint& checkpoint) {
    ops_.resize(checkpoint.op_count);
    operator_stack_.resize(checkpoint.pending_count);
    stack_depth_ = checkpoint.depth;
}

void ExpressionParser::add_op(Op op, int operand_count) {
    ops_.push_back(op);
    stack_depth_ += 1 - operand_count;
    if (stack_depth_ > limits::expression_depth) fail_depth_limit(op.column);
}

void ExpressionParser::add_wide_op(OpCode code, i64 bits) {
    add_op({code}, 0);
    ops_.push_back(std::bit_cast<Op>(bits));
}

void ExpressionParser::add_number(i64 value) {
    value = evaluator_.wrap_to_word_size(value);
    if (value == static_cast<i32>(value)) {
        add_op({.code = OpCode::number, .payload = static_cast<u32>(value)}, 0);
    } else {
        add_wide_op(OpCode::wide_number, value);
    }
}

void ExpressionParser::add_name(const Name& operand, const char* position) {
    add_op({OpCode::name, 0, get_column(position), operand.id}, 0);
}

void ExpressionParser::add_custom_op(u8 code, u8 operand_count, u32 payload, const char* position) {
    add_op({OpCode::custom, static_cast<u8>(code * 4 + operand_count), get_column(position), payload}, operand_count);
}

u32 ExpressionParser::add_jump(OpCode code) {
    ops_.push_back({code});
    return static_cast<u32>(ops_.size());
}

void ExpressionParser::backpatch_jump(u32 jump) { ops_[jump - 1].payload = static_cast<u32>(ops_.size()) - jump; }

void ExpressionParser::push_operator(const Operator* op, const char* position, u32 jump) {
    if (operator_stack_.size() >= limits::expression_depth) fail_depth_limit(get_column(position));
    operator_stack_.push_back({op, get_column(position), jump});
}

void ExpressionParser::push_infix(const Operator& op, const char* position) {
    for (; operator_stack_.back().op != nullptr; reduce_operator()) {
        const Operator& previous = *operator_stack_.back().op;
        const bool is_previous_reduced = previous.precedence >= op.precedence && previous.code != OpCode::conditional;
        if (previous.alternate_precedence != 0 && op.alternate_precedence != 0) {
            has_precedence_ambiguity |=
                is_previous_reduced != (previous.alternate_precedence >= op.alternate_precedence);
        }
        if (!is_previous_reduced) break;
    }
    u32 jump = 0;
    if (op.code == OpCode::conditional) jump = add_jump(OpCode::jump_unless);
    if (op.code == OpCode::logical_and && syntax_.is_short_circuiting) jump = add_jump(OpCode::and_then);
    if (op.code == OpCode::logical_or && syntax_.is_short_circuiting) jump = add_jump(OpCode::or_else);
    push_operator(&op, position, jump);
}

void ExpressionParser::reduce_operator() {
    const PendingOperator top = operator_stack_.back();
    operator_stack_.pop_back();
    if (top.op->code == OpCode::conditional) {
        stack_depth_ -= 2;
    } else if (top.op->code != OpCode::plus) {
        add_op({top.op->code, 0, top.column}, is_unary(top.op->code) ? 1 : 2);
    }
    if (top.jump != 0) backpatch_jump(top.jump);
}

void ExpressionParser::close_group() {
    while (operator_stack_.back().op != nullptr) reduce_operator();
    operator_stack_.pop_back();
}

Expression ExpressionParser::build_expression(const char* start) {
    const Op first = ops_.front();
    Expression expression = Expression::make_constant(static_cast<i32>(first.payload), get_column(start));
    if (first.code == OpCode::number && ops_.size() == 1) return expression;
    if (first.code == OpCode::number && ops_.size() == 2 && ops_[1].code == OpCode::negate) {
        expression.constant = evaluator_.wrap_to_word_size(-expression.constant);
    } else if (first.code == OpCode::name && ops_.size() == 1) {
        expression.form = Expression::Form::name;
        expression.name = &names_[first.payload];
    } else {
        expression.form = Expression::Form::ops;
        expression.ops = arena_->copy(ops_).data();
        expression.op_count = static_cast<u32>(ops_.size());
    }
    return expression;
}

const Operator* ExpressionParser::match_operator(std::span<const Operator> table, const char* position,
                                                 const char* end) const {
    const std::string_view rest(position, end);
    const char first = to_lower(*position);
    const Operator* longest_match = nullptr;
    for (const Operator& op : table) {
        if (op.spelling.front() != first) continue;
        const std::size_t size = op.spelling.size();
        if (!equals_ignoring_case(rest.substr(0, size), op.spelling)) continue;
        if (is_letter(first) && size < rest.size() && is_name_part(rest[size])) continue;
        if (longest_match == nullptr || size > longest_match->spelling.size()) longest_match = &op;
    }
    return longest_match;
}

}  // namespace wick::assembler::parser
