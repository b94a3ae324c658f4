// Finds the pragmas of a source: comments of the form `wick: key=value`. This runs before the dialect is known, so the
// grammar accepts the comment and string syntax of every dialect. A vector search locates each occurrence of the word
// `wick`; X3 rules then classify the text before it and parse the text after it.
#include <algorithm>
#include <array>
#include <bit>
#include <boost/fusion/adapted/std_tuple.hpp>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "assembler/parser/source.hpp"
#include "assembler/parser/text_vector.hpp"
#include "assembler/parser/x3.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {
namespace {

constexpr std::string_view pragma_marker = "wick";
constexpr std::array<std::string_view, 2> pragma_keys{"budget", "dialect"};

constexpr bool is_word_char(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
/// Returns whether an apostrophe after `c` is part of AF' or of a number such as 1'000, and so opens no string.
constexpr bool is_apostrophe_prefix(char c) { return is_digit(c) || to_lower(c) == 'f'; }

constexpr CharClassParser<is_word_char> word_char;
constexpr CharClassParser<is_apostrophe_prefix> apostrophe_prefix;

// clang-format off
/// A backslash is an escape character in some dialects only: the second alternative matches "C:\".
constexpr auto string_literal = make_rule("a string",
      ('"' >> x3::omit[*(('\\' >> any_char) | (any_char - '"'))] >> '"')
    | ('"' >> x3::omit[*(any_char - '"')] >> '"')
    | ('\'' >> x3::omit[*(any_char - '\'')] >> '\''));

constexpr auto comment_start = make_rule("a comment", x3::lit(';') | "//" | "/*" | (x3::omit[blank_char] >> '*'));
constexpr auto code_token = make_rule("a token", string_literal | x3::omit[(apostrophe_prefix >> '\'') | any_char]);

constexpr auto pragma_end = make_rule("the end of the pragma", x3::lit(';') | "*/" | "//");
constexpr auto pragma_text = make_rule<std::string>("text", *(any_char - pragma_end));
constexpr auto optional_colon = make_rule<bool>("':'", x3::matches[x3::lit(':')]);
/// The text after the marker: whether a colon follows it, and the body.
constexpr auto pragma_rule = make_rule<std::tuple<bool, std::string>>("a pragma",
    x3::omit[*blank_char] >> optional_colon >> pragma_text);

constexpr auto setting_key = make_rule<std::string>("a key", *word_char);
constexpr auto optional_equals = make_rule<bool>("'='", x3::matches[x3::lit('=')]);
/// A body: its key, whether `=` follows the key, and the remaining text.
constexpr auto setting_rule = make_rule<std::tuple<std::string, bool, std::string>>("a setting",
    setting_key >> x3::omit[*blank_char] >> optional_equals >> pragma_text);
// clang-format on

/// Returns the attribute of `rule`, which matches any text.
template <typename Rule>
auto parse_pragma_part(std::string_view text, const Rule& rule) {
    typename Rule::attribute_type attribute{};
    const char* position = text.data();
    x3::parse(position, text.data() + text.size(), rule, attribute);
    return attribute;
}

/// Returns the offsets at which a word starts with the marker, in any letter case.
std::vector<std::size_t> find_marker_offsets(std::string_view text) {
    std::vector<std::size_t> offsets;
    const auto test_offset = [&](std::size_t offset) {
        if (equals_ignoring_case(text.substr(offset, pragma_marker.size()), pragma_marker) &&
            (offset == 0 || !is_word_char(text[offset - 1])))
            offsets.push_back(offset);
    };
    std::size_t offset = 0;
    constexpr std::size_t last_index = pragma_marker.size() - 1;
    for (; offset + last_index + text_block_size <= text.size(); offset += text_block_size) {
        const auto match_letter = [&](std::size_t index) {
            return match_block(&text[offset + index],
                               [&](auto c) { return (c | 0x20) == static_cast<u8>(pragma_marker[index]); });
        };
        for (u64 mask = match_letter(0) & match_letter(last_index); mask != 0; mask &= mask - 1)
            test_offset(offset + std::countr_zero(mask));
    }
    for (; offset < text.size(); ++offset) test_offset(offset);
    return offsets;
}

enum class MarkerContext : u8 {
    code,
    comment,
    unmarked_comment,  ///< after a statement and a blank, which starts a comment on the 68000
};

MarkerContext classify_marker(std::string_view line, std::size_t offset) {
    if (line.starts_with('*')) return MarkerContext::comment;
    const char* const marker = line.data() + offset;
    const char* const end = line.data() + line.size();
    const char* position = line.data();
    while (position < marker) {
        if (x3::parse(position, end, comment_start)) return MarkerContext::comment;
        x3::parse(position, end, code_token);
    }
    const bool is_in_string = position > marker;
    const bool is_after_statement = !trim(line.substr(0, offset)).empty() && is_blank(marker[-1]);
    return is_after_statement && !is_in_string ? MarkerContext::unmarked_comment : MarkerContext::code;
}

/// Returns whether `body` is a malformed pragma and not prose: it assigns to an unknown key, or it starts with a known
/// or misspelt `key` that has no `=` before `value`.
bool is_malformed_pragma(std::string_view body, const std::string& key, std::string_view value) {
    if (const std::size_t equals = body.find('='); equals != body.npos) {
        if (std::ranges::count_if(trim(body.substr(0, equals)), is_blank) <= 1) return true;
    }
    const bool is_one_value = std::ranges::none_of(value, is_blank) || std::ranges::any_of(value, is_digit);
    return is_one_value && (std::ranges::contains(pragma_keys, key) || !find_closest_word(key, pragma_keys).empty());
}

/// Parses `text`, which follows the marker. Returns none if it is prose.
std::optional<Pragma> parse_pragma(std::string_view text, MarkerContext context) {
    const auto [has_colon, untrimmed_body] = parse_pragma_part(text, pragma_rule);
    const std::string_view body = trim(untrimmed_body);
    const auto [written_key, has_equals, untrimmed_value] = parse_pragma_part(body, setting_rule);
    const std::string key = to_lower(written_key);
    const std::string_view value = trim(untrimmed_value);
    if (has_equals && std::ranges::contains(pragma_keys, key)) {
        const bool has_second_setting = key == "dialect" && value.contains('=');
        if (!value.empty() && !has_second_setting) return Pragma{0, key, std::string(value)};
    } else if (!has_colon || context != MarkerContext::comment || !is_malformed_pragma(body, key, value)) {
        return std::nullopt;
    }
    return Pragma{0, "", std::string(body)};
}

}  // namespace

std::vector<Pragma> find_pragmas(std::string_view text) {
    // Only this many characters on each side of a marker are examined, which bounds the cost of a very long line.
    constexpr std::size_t window_size = 1024;
    std::vector<Pragma> pragmas;
    u32 line_number = 1;
    std::size_t counted_size = 0;
    for (const std::size_t offset : find_marker_offsets(text)) {
        const std::string_view prefix =
            text.substr(offset - std::min(offset, window_size), std::min(offset, window_size));
        const std::size_t line_offset = prefix.size() - (prefix.find_last_of("\r\n") + 1);
        std::string_view line = text.substr(offset - line_offset, line_offset + window_size);
        line = line.substr(0, line.find_first_of("\r\n"));
        const std::string_view suffix = line.substr(line_offset + pragma_marker.size());
        const MarkerContext context = classify_marker(line, line_offset);
        if (context == MarkerContext::code || (!suffix.empty() && is_word_char(suffix.front()))) continue;
        std::optional<Pragma> pragma = parse_pragma(suffix, context);
        if (!pragma) continue;
        line_number += static_cast<u32>(std::count(text.begin() + counted_size, text.begin() + offset, '\n'));
        counted_size = offset;
        pragma->line = line_number;
        pragmas.push_back(std::move(*pragma));
    }
    return pragmas;
}

}  // namespace wick::assembler::parser
