#include "bench/firmware/basic/parser.hpp"

#include <cmath>
#include <cstdlib>
#include <numbers>

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "bench/firmware/basic/rom_addresses.hpp"
#include "support/diagnostics.hpp"
#include "support/limits.hpp"

namespace wick::bench::firmware::basic {
namespace {

constexpr u32 number_size = 5;
constexpr int not_precedence = 4, minus_precedence = 9, function_precedence = 16;

int get_precedence(u8 code) {
    switch (code) {
    case token::logical_or: return 2;
    case token::logical_and: return 3;
    case '=':
    case '<':
    case '>':
    case token::less_equal:
    case token::greater_equal:
    case token::not_equal: return 5;
    case '+':
    case '-': return 6;
    case '*':
    case '/': return 8;
    case '^': return 10;
    default: return 0;
    }
}

template <typename T>
const T& get_alternative(const BasicValue& value) {
    if (!std::holds_alternative<T>(value)) {
        fail(diag::basic_invalid_value, "type mismatch: expected a {}",
             std::holds_alternative<double>(value) ? "string, but found a number" : "number, but found a string");
    }
    return std::get<T>(value);
}

u32 round_to_integer(double number, u32 max_value) {
    const double rounded_value = std::floor(number + 0.5);
    if (!(rounded_value >= 0 && rounded_value <= max_value)) {
        fail(diag::basic_invalid_value, "{} is out of range (0 to {})", number, max_value);
    }
    return static_cast<u32>(rounded_value);
}

double to_basic_boolean(bool is_true) { return is_true ? 1 : 0; }

BasicValue apply_operator(u8 operation, const BasicValue& left, const BasicValue& right) {
    switch (operation) {
    case '=': return to_basic_boolean(left == right);
    case '<': return to_basic_boolean(left < right);
    case '>': return to_basic_boolean(left > right);
    case token::less_equal: return to_basic_boolean(left <= right);
    case token::greater_equal: return to_basic_boolean(left >= right);
    case token::not_equal: return to_basic_boolean(left != right);
    default: break;
    }
    if (const auto* text = std::get_if<std::string>(&left)) {
        if (operation == token::logical_and) return get_alternative<double>(right) != 0 ? *text : "";
        if (operation == '+' && text->size() > 0xFFFF) {
            fail(diag::basic_limit, "a string has {} characters; the limit is 65535", text->size());
        }
        if (operation == '+') return *text + get_alternative<std::string>(right);
    }
    const double x = get_alternative<double>(left), y = get_alternative<double>(right);
    switch (operation) {
    case token::logical_or: return y != 0 ? 1 : x;
    case token::logical_and: return y != 0 ? x : 0;
    case '+': return x + y;
    case '-': return x - y;
    case '*': return x * y;
    case '/': return x / y;
    default: return std::pow(x, y);
    }
}

/// Decodes a five-byte number. A small integer is stored as 0, sign, low, high, 0; any other number as an exponent and
/// a mantissa whose top bit is the sign.
double decode_number(const u8* bytes) {
    if (bytes[0] == 0) return load_le16(bytes + 2) - (bytes[1] != 0 ? 0x10000 : 0);
    const double magnitude = std::ldexp(load_be32(bytes + 1) | 0x8000'0000, bytes[0] - 128 - 32);
    return (bytes[1] & 0x80) != 0 ? -magnitude : magnitude;
}

}  // namespace

std::string format_basic_number(double number) { return fmt::format("{:.8G}", number + 0.0); }

std::string BasicParser::read_to_line_end(const bench::spectrum::HostContext& host, u32 address) {
    std::string text;
    bool in_quotes = false;
    for (u32 hidden_byte_count = 0; address < 0x10000; ++address) {
        const u8 code = host.peek_byte(address);
        if (hidden_byte_count > 0) {
            --hidden_byte_count;
        } else if (code == token::enter) {
            break;
        } else if (code == '"') {
            in_quotes = !in_quotes;
        } else if (code == token::number && !in_quotes) {
            hidden_byte_count = number_size;
        }
        text += static_cast<char>(code);
    }
    return text;
}

u8 BasicParser::peek_token() {
    while (position_ < text_.size()) {
        const u8 code = text_[position_];
        if (code > ' ' || code == token::number || code == token::enter) return code;
        position_ += code < 16 || code > 23 ? 1 : code < 22 ? 2 : 3;
    }
    skip_line();
    return token::enter;
}

u8 BasicParser::read_token() {
    const u8 code = peek_token();
    if (position_ < text_.size()) ++position_;
    return code;
}

bool BasicParser::accept_token(u8 code) {
    if (peek_token() != code) return false;
    read_token();
    return true;
}

void BasicParser::expect_token(u8 code) {
    if (!accept_token(code)) reject_token(peek_token());
}

bool BasicParser::is_at_statement_end() { return peek_token() == ':' || peek_token() == token::enter; }

void BasicParser::skip_statement() {
    while (!is_at_statement_end()) {
        const u8 code = read_token();
        if (code == '"') position_ = static_cast<u32>(std::min(text_.find('"', position_), text_.size()) + 1);
        if (code == token::number) position_ += number_size;
    }
}

void BasicParser::reject_token(u8 code) const {
    if (code >= token::first_keyword) {
        fail(diag::basic_unsupported,
             "the built-in BASIC does not support {} in this position; use --rom FILE to run a real ROM",
             rom_.get_keyword(code));
    }
    if (code == token::enter) fail(diag::basic_syntax, "the line ends before the statement is complete");
    fail(diag::basic_syntax, "unexpected character {}",
         code > ' ' && code < 0x7F ? fmt::format("'{:c}'", code) : fmt::format("with code {}", code));
}

std::string BasicParser::parse_name() {
    const auto peek_character = [this] { return static_cast<char>(peek_token()); };
    if (!is_letter(peek_character())) reject_token(peek_token());
    std::string word;
    while (is_letter(peek_character()) || is_digit(peek_character())) word += to_lower(static_cast<char>(read_token()));
    return accept_token('$') ? word + '$' : word;
}

u32 BasicParser::evaluate_subscript(u32 size) {
    const u32 index = evaluate_integer();
    if (is_suspended()) return 1;
    if (index == 0 || index > size)
        fail(diag::basic_invalid_value, "subscript {} is out of range (1 to {})", index, size);
    return index;
}

BasicSlice BasicParser::parse_slice(BasicSlice whole) {
    const bool has_first = peek_token() != token::to && peek_token() != ')';
    const u32 first = has_first ? evaluate_integer() : 1;
    u32 last = has_first ? first : whole.size;
    if (accept_token(token::to)) last = peek_token() == ')' ? whole.size : evaluate_integer();
    expect_token(')');
    if (is_suspended() || first > last) return {whole.offset, 0};
    if (first == 0 || last > whole.size)
        fail(diag::basic_invalid_value, "the slice {} TO {} is out of range (1 to {})", first, last, whole.size);
    return {whole.offset + first - 1, last - first + 1};
}

BasicValue BasicParser::apply_slices(BasicValue value) {
    auto* const text = std::get_if<std::string>(&value);
    while (text != nullptr && accept_token('(')) {
        const BasicSlice slice = parse_slice({0, static_cast<u32>(text->size())});
        *text = text->substr(slice.offset, slice.size);
    }
    return value;
}

BasicReference BasicParser::parse_reference() {
    BasicReference reference{parse_name()};
    const bool is_string = reference.name.ends_with('$');
    const std::vector<u32>* const dimensions = variables_.find_dimensions(reference.name);
    if (!is_string && peek_token() != '(') return reference;
    if (!is_string && dimensions == nullptr)
        fail(diag::basic_invalid_value, "the array '{}' is used before DIM", reference.name);
    // The last dimension of an array of strings is their length.
    const std::size_t subscript_count = dimensions == nullptr ? 0 : dimensions->size() - (is_string ? 1 : 0);
    for (std::size_t i = 0; i < subscript_count; ++i) {
        expect_token(i == 0 ? '(' : ',');
        reference.subscripts.push_back(evaluate_subscript((*dimensions)[i]));
    }
    const bool has_inner_slice = is_string && subscript_count != 0 && accept_token(',');
    if (subscript_count != 0 && !has_inner_slice) expect_token(')');
    for (bool is_open = has_inner_slice; is_string && (is_open || accept_token('(')); is_open = false) {
        const auto size = static_cast<u32>(get_alternative<std::string>(variables_.get_value(reference)).size());
        reference.slice = parse_slice({reference.slice.value_or(BasicSlice()).offset, size});
    }
    return reference;
}

double BasicParser::evaluate_rnd() {
    const u32 seed = (host_.peek_word(variable::seed) + 1) * 75 % 65537 - 1;
    host_.poke_word(variable::seed, seed);
    return seed / 65536.0;
}

double BasicParser::evaluate_number() { return get_alternative<double>(evaluate_value()); }
std::string BasicParser::evaluate_string() { return get_alternative<std::string>(evaluate_value()); }

u32 BasicParser::evaluate_integer(u32 max_value) {
    const double result = evaluate_number();
    return is_suspended() ? 0 : round_to_integer(result, max_value);
}

BasicValue BasicParser::evaluate_expression(int precedence) {
    if (++depth_ > limits::expression_depth) {
        fail(diag::basic_limit, "an expression is nested more than {} levels deep", limits::expression_depth);
    }
    BasicValue left = evaluate_operand();
    while (get_precedence(peek_token()) > precedence) {
        const u8 operation = read_token();
        left = apply_operator(operation, left, evaluate_expression(get_precedence(operation)));
    }
    --depth_;
    return left;
}

BasicValue BasicParser::evaluate_operand() {
    const auto first = static_cast<char>(peek_token());
    if (is_digit(first) || first == '.') return parse_literal(false);
    if (is_letter(first)) return variables_.get_value(parse_reference());
    switch (const u8 code = read_token()) {
    case '"': return apply_slices(parse_string_literal());
    case '+': return evaluate_expression(minus_precedence);
    case '-': return -get_alternative<double>(evaluate_expression(minus_precedence));
    case '(': {
        BasicValue inner = evaluate_value();
        expect_token(')');
        return apply_slices(std::move(inner));
    }
    case token::logical_not: return to_basic_boolean(get_alternative<double>(evaluate_expression(not_precedence)) == 0);
    case token::bin: return parse_literal(true);
    case token::rnd: return evaluate_rnd();
    case token::pi: return std::numbers::pi;
    case token::inkey:
        calls_.has_read_keyboard = true;
        return std::string(host_.board.keyboard.scan_rows(0) == 0x1F ? 0 : 1, char(host_.peek_byte(variable::last_k)));
    default:
        if (code < token::code || code > token::chr) reject_token(code);
        return evaluate_function(code);
    }
}

BasicValue BasicParser::evaluate_function(u8 code) {
    const BasicValue argument = evaluate_expression(function_precedence);
    switch (code) {
    case token::code: return static_cast<double>(static_cast<u8>(get_alternative<std::string>(argument)[0]));
    case token::val: return evaluate_val(get_alternative<std::string>(argument));
    case token::len: return static_cast<double>(get_alternative<std::string>(argument).size());
    case token::usr: return evaluate_usr(argument);
    default: break;
    }
    const double x = get_alternative<double>(argument);
    switch (code) {
    case token::sin: return std::sin(x);
    case token::cos: return std::cos(x);
    case token::tan: return std::tan(x);
    case token::asn: return std::asin(x);
    case token::acs: return std::acos(x);
    case token::atn: return std::atan(x);
    case token::ln: return std::log(x);
    case token::exp: return std::exp(x);
    case token::int_keyword: return std::floor(x);
    case token::sqr: return std::sqrt(x);
    case token::sgn: return to_basic_boolean(x > 0) - to_basic_boolean(x < 0);
    case token::abs: return std::abs(x);
    case token::peek: return static_cast<double>(host_.peek_byte(round_to_integer(x, 0xFFFF)));
    case token::in: return static_cast<double>(host_.read_port(round_to_integer(x, 0xFFFF)));
    case token::str: return format_basic_number(x);
    default: return std::string(1, static_cast<char>(round_to_integer(x, 0xFF)));
    }
}

/// Parses a numeric literal. Its hidden five-byte value takes precedence, whatever text precedes it, because loaders
/// often display something else. A literal in the argument of VAL has only digits.
double BasicParser::parse_literal(bool is_binary) {
    std::string digits;
    for (;; digits += static_cast<char>(read_token())) {
        const char next = to_lower(static_cast<char>(peek_token()));
        const bool exponent_sign = (next == '+' || next == '-') && !digits.empty() && to_lower(digits.back()) == 'e';
        if (!is_digit(next) && next != '.' && next != 'e' && !exponent_sign) break;
    }
    if (const std::size_t marker = text_.find(static_cast<char>(token::number), position_);
        marker < text_.size() && marker + number_size < text_.size()) {
        position_ = static_cast<u32>(marker) + 1 + number_size;
        return decode_number(&as_bytes(text_)[position_ - number_size]);
    }
    return is_binary ? static_cast<double>(std::strtoul(digits.c_str(), nullptr, 2))
                     : std::strtod(digits.c_str(), nullptr);
}

std::string BasicParser::parse_string_literal() {
    std::string text;
    for (;;) {
        const std::size_t end = text_.find('"', position_);
        if (end == std::string::npos) fail(diag::basic_syntax, "a string has no closing quotation mark");
        text += text_.substr(position_, end - position_);
        position_ = static_cast<u32>(end + 1);
        if (text_[position_] != '"') return text;
        text += text_[position_++];
    }
}

double BasicParser::evaluate_usr(const BasicValue& argument) {
    if (const auto* letter = std::get_if<std::string>(&argument)) {
        const u8 code = to_lower((*letter)[0]);
        return host_.peek_word(variable::udg) + 8 * (code >= 0x90 ? code - 0x90 : code - 'a');
    }
    if (calls_.used_result_count < calls_.results.size()) return calls_.results[calls_.used_result_count++];
    if (!is_suspended()) calls_.pending_address = round_to_integer(get_alternative<double>(argument), 0xFFFF);
    return 0;
}

double BasicParser::evaluate_val(std::string text) {
    BasicParser inner(std::move(text), host_, rom_, variables_, calls_);
    inner.depth_ = depth_;
    const double result = inner.evaluate_number();
    inner.expect_token(token::enter);
    return result;
}

}  // namespace wick::bench::firmware::basic
