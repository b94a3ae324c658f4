#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wick {

// Letter case is ASCII only: bytes above 127 are in an unknown code page.
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr char to_upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 32) : c; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);

constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (to_lower(a[i]) != to_lower(b[i])) return false;
    }
    return true;
}

constexpr std::string_view trim(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// Formats 1234567 as "1,234,567".
std::string format_number(long long number);

/// Returns the candidate with the smallest edit distance from `word`, or "" if none is within 2 edits (1 for a short
/// word).
std::string_view find_closest_word(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace wick
