#include "assembler/parser/evaluator.hpp"

#include <cmath>
#include <numbers>

#include "assembler/parser/diagnostic_ids.hpp"
#include "assembler/parser/trigonometry.hpp"
#include "support/target.hpp"

namespace wick::assembler::parser {
namespace {

constexpr EvaluationError not_relocatable{
    diag::not_constant,
    "the address is not known until the program is linked or loaded, so only addition and subtraction can use it"};
constexpr EvaluationError uncancelled_bases{diag::not_constant,
                                            "the addresses are not known until the program is linked or loaded, and "
                                            "the linker cannot compute their sum or difference"};
constexpr EvaluationError zero_divisor{diag::division_by_zero, "division by zero"};
constexpr EvaluationError non_finite_result{diag::invalid_real_operation, "the result is not a finite number"};
constexpr EvaluationError real_overflow{diag::invalid_real_operation,
                                        "the real number is too large to convert to an integer"};
constexpr EvaluationError angle_overflow{diag::invalid_real_operation, "the angle must be from -1e9 to 1e9 radians"};
constexpr EvaluationError negative_square_root{diag::invalid_real_operation, "the argument of sqrt is negative"};

template <typename Number>
std::optional<bool> apply_comparison(OpCode code, Number left, Number right) {
    switch (code) {
    case OpCode::equal: return left == right;
    case OpCode::not_equal: return left != right;
    case OpCode::less: return left < right;
    case OpCode::less_equal: return left <= right;
    case OpCode::greater: return left > right;
    case OpCode::greater_equal: return left >= right;
    case OpCode::logical_and: return left != 0 && right != 0;
    case OpCode::logical_or: return left != 0 || right != 0;
    default: return std::nullopt;
    }
}

bool is_plain_address(Value value) { return value.kind == Value::Kind::address && value.subtracted_base == 0; }

Value select_address_byte(Value address, Value::Kind byte_kind) {
    address.kind = byte_kind;
    return address;
}

}  // namespace

std::optional<Function> find_function(std::string_view word) {
    static constexpr std::array<std::string_view, 16> names{"sin",   "cos",    "tan",        "sqrt",      "rad", "real",
                                                            "trunc", "floor",  "ceil",       "round",     "abs", "min",
                                                            "max",   "cycles", "cycles_min", "cycles_max"};
    return parse_name<Function>(names, word);
}

Value Evaluator::set_error(const EvaluationError& reason) {
    error = &reason;
    return Value::make_unknown();
}

Value Evaluator::make_finite_real(double real) {
    return std::isfinite(real) ? Value::make_real(real) : set_error(non_finite_result);
}

Value Evaluator::truncate_to_integer(Value value) {
    if (!value.is_real()) return value;
    if (std::fabs(value.to_real()) >= (arithmetic_.bits == 64 ? 0x1p63 : 0x1p32)) return set_error(real_overflow);
    return Value::make_integer(wrap_to_word_size(static_cast<i64>(value.to_real())));
}

Value Evaluator::apply_unary(OpCode code, Value operand) {
    if (operand.is_real() && code == OpCode::negate) return Value::make_real(-operand.to_real());
    if (operand.is_real() && code == OpCode::absolute) return Value::make_real(std::fabs(operand.to_real()));
    operand = truncate_to_integer(operand);
    if (is_plain_address(operand) && code == OpCode::low_byte)
        return select_address_byte(operand, Value::Kind::low_byte);
    if (is_plain_address(operand) && code == OpCode::high_byte)
        return select_address_byte(operand, Value::Kind::high_byte);
    if (!operand.is_integer()) return operand.is_known() ? set_error(not_relocatable) : operand;
    switch (code) {
    case OpCode::negate: return apply_binary(OpCode::subtract, Value::make_integer(0), operand);
    case OpCode::complement: return Value::make_integer(wrap_to_word_size(~operand.number));
    case OpCode::logical_not: return apply_binary(OpCode::equal, operand, Value::make_integer(0));
    case OpCode::low_byte: return Value::make_integer(operand.number & 0xFF);
    case OpCode::high_byte: return Value::make_integer(operand.number >> 8 & 0xFF);
    case OpCode::absolute: return operand.number < 0 ? apply_unary(OpCode::negate, operand) : operand;
    default: return operand;
    }
}

Value Evaluator::apply_signed_operator(OpCode code, i64 left, i64 right) {
    exceeds_16_bits |= static_cast<u64>(code == OpCode::shift_left ? right : left | right) > 0xFFFF;
    const bool is_64_bit = arithmetic_.bits == 64;
    const auto count =
        static_cast<unsigned>(is_64_bit || !arithmetic_.masks_shift_count ? std::clamp<i64>(right, 0, 63) : right & 31);
    switch (code) {
    case OpCode::divide:
    case OpCode::modulo:
        if (right == 0) return set_error(zero_divisor);
        if (right == -1)
            return code == OpCode::divide ? apply_unary(OpCode::negate, Value::make_integer(left))
                                          : Value::make_integer(0);
        return Value::make_integer(code == OpCode::divide ? left / right : left % right);
    case OpCode::shift_left:
        return Value::make_integer(
            is_64_bit && right > 63 ? 0 : wrap_to_word_size(static_cast<i64>(static_cast<u64>(left) << count)));
    case OpCode::shift_right: return Value::make_integer(left >> count);
    case OpCode::shift_right_unsigned:
        return Value::make_integer(wrap_to_word_size(
            static_cast<i64>((is_64_bit ? static_cast<u64>(left) : static_cast<u32>(left)) >> count)));
    case OpCode::minimum: return Value::make_integer(std::min(left, right));
    case OpCode::maximum: return Value::make_integer(std::max(left, right));
    default: return Value::make_integer(to_truth_value(apply_comparison(code, left, right).value_or(false)));
    }
}

Value Evaluator::apply_to_non_integers(OpCode code, Value left, Value right) {
    if (!left.is_known() || !right.is_known()) return Value::make_unknown();
    if (!left.is_relocatable() && !right.is_relocatable()) return apply_to_reals(code, left, right);
    left = truncate_to_integer(left);
    right = truncate_to_integer(right);
    return left.is_known() && right.is_known() ? apply_to_addresses(code, left, right) : Value::make_unknown();
}

Value Evaluator::apply_to_reals(OpCode code, Value left, Value right) {
    const double x = left.to_real(), y = right.to_real();
    switch (code) {
    case OpCode::add: return make_finite_real(x + y);
    case OpCode::subtract: return make_finite_real(x - y);
    case OpCode::multiply: return make_finite_real(x * y);
    case OpCode::divide: return y == 0 ? set_error(zero_divisor) : make_finite_real(x / y);
    case OpCode::modulo: return y == 0 ? set_error(zero_divisor) : make_finite_real(std::fmod(x, y));
    case OpCode::minimum: return Value::make_real(std::min(x, y));
    case OpCode::maximum: return Value::make_real(std::max(x, y));
    default:
        if (const std::optional<bool> condition = apply_comparison(code, x, y))
            return Value::make_integer(to_truth_value(*condition));
        return apply_binary(code, truncate_to_integer(left), truncate_to_integer(right));
    }
}

Value Evaluator::apply_to_addresses(OpCode code, Value left, Value right) {
    if (left.kind > Value::Kind::address || right.kind > Value::Kind::address) {
        const bool is_byte_mask = code == OpCode::bit_and && right == Value::make_integer(0xFF);
        return is_byte_mask ? left : set_error(not_relocatable);
    }
    if (code == OpCode::add || code == OpCode::subtract) {
        // Each operand adds one base and subtracts another. A base that is both added and subtracted cancels.
        std::array<i32, 2> added{left.base, right.base}, subtracted{left.subtracted_base, right.subtracted_base};
        if (code == OpCode::subtract) std::swap(added[1], subtracted[1]);
        for (i32& plus : added) {
            for (i32& minus : subtracted) {
                if (plus == minus) plus = minus = 0;
            }
        }
        const i32 base = added[0] | added[1], minus = subtracted[0] | subtracted[1];
        if ((added[0] != 0 && added[1] != 0) || (subtracted[0] != 0 && subtracted[1] != 0) || minus < 0 ||
            minus > 0xFFFF) {
            return set_error(uncancelled_bases);
        }
        const Value offset = apply_binary(code, Value::make_integer(left.number), Value::make_integer(right.number));
        if (base == 0 && minus == 0) return offset;
        return {offset.number, base, static_cast<u16>(minus), Value::Kind::address};
    }
    if (left.base == right.base && left.subtracted_base == right.subtracted_base) {
        if (const std::optional<bool> condition = apply_comparison(code, left.number, right.number))
            return Value::make_integer(to_truth_value(*condition));
    }
    if (is_plain_address(left) && arithmetic_.bits != 64) {
        if (code == OpCode::bit_and && right == Value::make_integer(0xFF))
            return select_address_byte(left, Value::Kind::low_byte);
        if ((code == OpCode::shift_right && right == Value::make_integer(8)) ||
            (code == OpCode::divide && right == Value::make_integer(256))) {
            return select_address_byte(left, Value::Kind::high_byte);
        }
    }
    return set_error(not_relocatable);
}

Value Evaluator::apply_function(Function function, Value left, Value right) {
    if (function == Function::min) return apply_binary(OpCode::minimum, left, right);
    if (function == Function::max) return apply_binary(OpCode::maximum, left, right);
    if (function == Function::abs) return apply_unary(OpCode::absolute, left);
    if (!left.is_known()) return left;
    if (left.is_relocatable()) return set_error(not_relocatable);
    ++real_function_count;
    const double x = left.to_real();
    if (function <= Function::tan && std::fabs(x) > max_angle) return set_error(angle_overflow);
    switch (function) {
    case Function::sin: return Value::make_real(compute_sine(x));
    case Function::cos: return Value::make_real(compute_cosine(x));
    case Function::tan: return make_finite_real(compute_sine(x) / compute_cosine(x));
    case Function::sqrt: return x < 0 ? set_error(negative_square_root) : Value::make_real(std::sqrt(x));
    case Function::rad: return make_finite_real(x * (std::numbers::pi / 180));
    case Function::real: return Value::make_real(x);
    case Function::floor: return truncate_to_integer(Value::make_real(std::floor(x)));
    case Function::ceil: return truncate_to_integer(Value::make_real(std::ceil(x)));
    case Function::round: return truncate_to_integer(Value::make_real(std::round(x)));
    default: return truncate_to_integer(left);
    }
}

}  // namespace wick::assembler::parser
