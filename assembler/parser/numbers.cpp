// Scans numeric literals. The radix prefixes, radix suffixes and digit separators come from the dialect's tables.
#include <charconv>

#include "assembler/parser/diagnostic_ids.hpp"
#include "assembler/parser/expression_parser.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {
namespace {

constexpr unsigned not_a_digit = 36;

constexpr std::array<u8, 256> digit_values = [] {
    std::array<u8, 256> values{};
    for (std::size_t byte = 0; byte < values.size(); ++byte) {
        const char c = to_lower(static_cast<char>(byte));
        values[byte] = static_cast<u8>(is_digit(c) ? c - '0' : is_letter(c) ? c - 'a' + 10 : int{not_a_digit});
    }
    return values;
}();

unsigned get_digit_value(char c) { return digit_values[static_cast<u8>(c)]; }

/// Returns the end of a run of letters and digits, in which single `separators` may appear between two of them.
const char* find_digits_end(const char* position, const char* end, std::string_view separators) {
    for (const char* start = position; position != end; ++position) {
        if (get_digit_value(*position) != not_a_digit) continue;
        if (position == start || position + 1 == end || get_digit_value(position[1]) == not_a_digit) break;
        if (!separators.contains(*position)) break;
    }
    return position;
}

struct ParsedDigits {
    u64 value = 0;
    bool is_valid = false;
    bool has_overflowed = false;
};

ParsedDigits parse_digits(const char* position, const char* end, unsigned base) {
    ParsedDigits digits{.is_valid = position != end};
    for (; position != end; ++position) {
        const unsigned digit = get_digit_value(*position);
        if (digit == not_a_digit) continue;
        if (digit >= base) return {};
        digits.has_overflowed |= __builtin_mul_overflow(digits.value, base, &digits.value);
        digits.has_overflowed |= __builtin_add_overflow(digits.value, digit, &digits.value);
    }
    return digits;
}

}  // namespace

bool ExpressionParser::scan_number(const char*& position, const char* end) {
    const bool starts_with_digit = is_digit(*position);
    const char* number_end = position;
    ParsedDigits digits;
    if (starts_with_digit) {
        number_end = find_digits_end(position, end, syntax_.digit_separators);
        digits = parse_digits(position, number_end, 10);
        if (digits.is_valid && end - number_end >= 2 && *number_end == '.' && is_digit(number_end[1]))
            return scan_real(position, end);
        // Suffixes are tried before prefixes, because 0b1h is hexadecimal. 0x1b is not valid binary, so its prefix
        // applies.
        for (const Radix& radix : digits.is_valid ? std::span<const Radix>() : syntax_.radix_suffixes) {
            if (to_lower(number_end[-1]) == radix.marker.front())
                digits = parse_digits(position, number_end - 1, radix.base);
        }
    }
    for (const Radix& radix : syntax_.radix_prefixes) {
        if (digits.is_valid) break;
        if (!equals_ignoring_case(std::string_view(position, end).substr(0, radix.marker.size()), radix.marker))
            continue;
        const char* first = position + radix.marker.size();
        const char* last = find_digits_end(first, end, syntax_.digit_separators);
        digits = parse_digits(first, last, radix.base);
        if (digits.is_valid || (first != last && is_digit(*first))) number_end = last;
    }
    if (!digits.is_valid && (number_end == position || is_name_start(*position))) return false;

    const std::string_view spelling = std::string_view(position, number_end).substr(0, 40);
    if (!digits.is_valid) {
        throw Error(diag::invalid_number, {.column = get_column(position)},
                    fmt::format("'{}' is not a number; check its digits and its radix prefix or suffix", spelling));
    }
    const bool is_64_bit = syntax_.arithmetic.bits == 64;
    if (digits.has_overflowed || (!is_64_bit && digits.value > 0xFFFFFFFF)) {
        throw Error(diag::invalid_number, {.column = get_column(position)},
                    fmt::format("{} does not fit in {} bits", spelling, is_64_bit ? 64 : 32));
    }
    add_number(static_cast<i64>(digits.value));
    position = number_end;
    return true;
}

bool ExpressionParser::scan_real(const char*& position, const char* end) {
    double real = 0;
    const std::from_chars_result result = std::from_chars(position, end, real);
    if (result.ec != std::errc()) {
        throw Error(diag::invalid_number, {.column = get_column(position)},
                    fmt::format("{} is outside the range of a 64-bit real number",
                                std::string_view(position, result.ptr).substr(0, 40)));
    }
    add_wide_op(OpCode::real, Value::make_real(real).number);
    if (syntax_.truncates_reals && call_depth_ == 0) {
        add_op({OpCode::function, static_cast<u8>(Function::trunc), get_column(position)}, 1);
    }
    position = result.ptr;
    return true;
}

}  // namespace wick::assembler::parser
