// Evaluates postfix expressions on a stack machine.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "assembler/parser/expression.hpp"
#include "assembler/parser/value.hpp"
#include "support/diagnostic_id.hpp"
#include "support/limits.hpp"

namespace wick::assembler::parser {

std::optional<Function> find_function(std::string_view word);
constexpr int get_arity(Function function) { return function >= Function::min ? 2 : 1; }

struct EvaluationError {
    DiagnosticId id;
    std::string_view message;
};

/// Applies operators and functions to values. An invalid operation returns an unknown value and sets `error`.
class Evaluator {
public:
    void set_arithmetic(Arithmetic arithmetic) { arithmetic_ = arithmetic; }
    i64 to_truth_value(bool condition) const { return condition ? wrap_to_word_size(arithmetic_.true_value) : 0; }

    i64 wrap_to_word_size(i64 number) const {
        if (arithmetic_.bits == 32) return static_cast<i32>(number);
        return arithmetic_.bits == 16 ? number & 0xFFFF : number;
    }

    Value apply_unary(OpCode code, Value operand);
    Value apply_binary(OpCode code, Value left, Value right) {
        if (!left.is_integer() || !right.is_integer()) return apply_to_non_integers(code, left, right);
        const auto x = static_cast<u64>(left.number), y = static_cast<u64>(right.number);
        switch (code) {
        case OpCode::add: return Value::make_integer(wrap_to_word_size(static_cast<i64>(x + y)));
        case OpCode::subtract: return Value::make_integer(wrap_to_word_size(static_cast<i64>(x - y)));
        case OpCode::multiply: return Value::make_integer(wrap_to_word_size(static_cast<i64>(x * y)));
        case OpCode::bit_and: return Value::make_integer(left.number & right.number);
        case OpCode::bit_or: return Value::make_integer(left.number | right.number);
        case OpCode::bit_xor: return Value::make_integer(left.number ^ right.number);
        default: return apply_signed_operator(code, left.number, right.number);
        }
    }
    /// Applies `function`, which is not a cycle count. A function of one argument ignores `right`.
    Value apply_function(Function function, Value left, Value right);
    /// Truncates a real number to an integer, and returns any other value unchanged.
    Value truncate_to_integer(Value value);

    const EvaluationError* error = nullptr;
    u32 real_function_count = 0;  ///< the number of real functions applied, for the expansion budget
    /// Set when 16-bit unsigned arithmetic could give a different result. The caller clears it.
    bool exceeds_16_bits = false;

private:
    Value set_error(const EvaluationError& reason);
    Value make_finite_real(double real);
    Value apply_signed_operator(OpCode code, i64 left, i64 right);
    Value apply_to_non_integers(OpCode code, Value left, Value right);
    Value apply_to_reals(OpCode code, Value left, Value right);
    Value apply_to_addresses(OpCode code, Value left, Value right);

    Arithmetic arithmetic_;
};

/// Evaluates `ops`, for sources, options and test files alike. `context` provides `read_symbol(id, column)`,
/// `get_current_address()`, `evaluate_custom(op, operands)`, `count_cycles(function, from, to, column)` and
/// `report_error(error, column)`.
template <typename Context>
Value evaluate_ops(std::span<const Op> ops, Evaluator& evaluator, Context& context) {
    union Stack {
        Stack() {}  // uninitialised: the parser bounds the depth, and every element is written before it is read
        std::array<Value, limits::expression_depth + 1> values;
    } stack;
    Value* top = stack.values.data();
    for (const Op *op = ops.data(), *end = op + ops.size(); op != end; ++op) {
        switch (op->code) {
        case OpCode::number: *++top = Value::make_integer(static_cast<i32>(op->payload)); continue;
        case OpCode::wide_number: *++top = Value::make_integer(std::bit_cast<i64>(*++op)); continue;
        case OpCode::real: *++top = Value::make_real(std::bit_cast<double>(*++op)); continue;
        case OpCode::name: *++top = context.read_symbol(op->payload, op->column); continue;
        case OpCode::current_address: *++top = context.get_current_address(); continue;
        case OpCode::custom: {
            const std::size_t operand_count = op->detail % 4;
            top = top + 1 - operand_count;
            *top = context.evaluate_custom(*op, std::span<const Value>(top, operand_count));
            continue;
        }
        case OpCode::and_then:
        case OpCode::or_else:
            if (top->is_integer() && (top->number != 0) == (op->code == OpCode::or_else)) {
                *top = Value::make_integer(evaluator.to_truth_value(top->number != 0));
                op += op->payload;
            }
            continue;
        case OpCode::jump_unless:
            if (top->to_real() == 0) op += op->payload;
            --top;
            continue;
        case OpCode::jump: op += op->payload; continue;
        case OpCode::function: {
            const auto function = static_cast<Function>(op->detail);
            const Value last_argument = *top;
            top -= get_arity(function) - 1;
            *top = function >= Function::cycles ? context.count_cycles(function, *top, last_argument, op->column)
                                                : evaluator.apply_function(function, *top, last_argument);
            break;
        }
        default:
            if (is_unary(op->code)) {
                *top = evaluator.apply_unary(op->code, *top);
            } else {
                --top;
                *top = evaluator.apply_binary(op->code, top[0], top[1]);
            }
        }
        if (evaluator.error != nullptr) context.report_error(*std::exchange(evaluator.error, nullptr), op->column);
    }
    return *top;
}

}  // namespace wick::assembler::parser
