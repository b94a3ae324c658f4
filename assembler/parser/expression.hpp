// The postfix form of expressions, and the tables that describe a dialect's expression syntax.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "support/bytes.hpp"

namespace wick::assembler::parser {

struct Name;

// clang-format off
enum class OpCode : u8 {
    // Operands. The op after a `wide_number` or a `real` holds its 64-bit value.
    number, wide_number, real, name, current_address, custom, function,
    // Jumps, which skip `payload` ops.
    and_then, or_else, jump_unless, jump,
    // Unary.
    plus, negate, complement, logical_not, low_byte, high_byte, absolute,
    // Binary.
    add, subtract, multiply, divide, modulo, shift_left, shift_right, shift_right_unsigned, bit_and, bit_or, bit_xor,
    equal, not_equal, less, less_equal, greater, greater_equal, logical_and, logical_or, minimum, maximum,
    // `a ? b : c`. It appears only in operator tables, and compiles to jumps.
    conditional,
};
// clang-format on

constexpr bool is_unary(OpCode code) { return code >= OpCode::plus && code < OpCode::add; }

enum class Function : u8 {
    sin,
    cos,
    tan,
    sqrt,
    rad,
    real,
    trunc,
    floor,
    ceil,
    round,
    abs,
    min,
    max,
    cycles,
    cycles_min,
    cycles_max
};

/// One operation of an expression in postfix order.
struct Op {
    OpCode code = OpCode::number;
    u8 detail = 0;  ///< for `custom`, 4 * the front end's code + the operand count; for `function`, the Function
    u16 column = 0;
    u32 payload = 0;  ///< a number, a Name's id or a jump's length
};

/// A parsed expression. A single number or name is stored inline, without ops.
struct Expression {
    enum class Form : u16 { absent, constant, name, ops };  ///< fills the tail padding, as Value::Kind does

    union {
        i64 constant = 0;
        Name* name;
        const Op* ops;
    };
    u32 op_count = 0;
    u16 column = 0;
    Form form = Form::absent;

    static Expression make_constant(i64 number, u16 column = 0) {
        Expression expression;
        expression.constant = number;
        expression.column = column;
        expression.form = Form::constant;
        return expression;
    }
    bool is_constant() const { return form == Form::constant; }
    explicit operator bool() const { return form != Form::absent; }
};

struct Operator {
    std::string_view spelling;  ///< in lower case; it matches in any letter case
    OpCode code;
    u8 precedence;                ///< higher binds tighter; the operand of a prefix extends over all higher operators
    u8 alternate_precedence = 0;  ///< the precedence in the other dialect that the source may be written in
};

struct Radix {
    std::string_view marker;  ///< in lower case
    u8 base;
};

/// The integer semantics of a dialect.
struct Arithmetic {
    u8 bits = 32;  ///< 16 is unsigned; 32 and 64 are signed
    i8 true_value = -1;
    /// Use only the low five bits of a shift count, as most assemblers do on x86 hosts. Ignored if `bits` is 64.
    bool masks_shift_count = true;
};

/// The expression syntax of a dialect.
struct ExpressionSyntax {
    std::span<const Operator> prefix_operators;
    std::span<const Operator> infix_operators;
    std::span<const Radix> radix_prefixes;  ///< tried in order
    std::span<const Radix> radix_suffixes;
    std::string_view digit_separators;
    // Characters that may start or continue a name, in addition to letters, `_` and bytes above 127. Digits may always
    // continue a name.
    std::string_view name_start_chars;
    std::string_view name_part_chars;
    std::string_view indirect_start_chars;  ///< a name that starts with one of these is marked Name::is_indirect
    std::string_view hook_start_chars;      ///< at one of these, TermHooks::parse_term is tried first
    char current_address_char = '$';
    bool has_square_brackets = false;  ///< square brackets group as parentheses do
    bool is_short_circuiting = false;
    bool is_strict = false;        ///< a prefix may not follow a tighter operator, and `&1` or `%1` is always a number
    bool truncates_reals = false;  ///< 1.5 is 1, except in a function's arguments
    Arithmetic arithmetic;
};

}  // namespace wick::assembler::parser
