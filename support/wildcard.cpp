#include "support/wildcard.hpp"

#include <algorithm>
#include <optional>

namespace wick {
namespace {

/// Returns the size of the element that starts `pattern` if it matches `character`, or 0. The element is not `*`.
std::size_t match_wildcard_element(std::string_view pattern, char character, LetterCase letter_case) {
    const auto fold_case = [&](char c) {
        return static_cast<u8>(letter_case == LetterCase::ignored ? to_lower(c) : c);
    };
    const u8 value = fold_case(character);
    const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
    const std::size_t first_member = is_negated ? 2 : 1;
    const std::size_t end = pattern.front() == '[' ? pattern.find(']', first_member + 1) : std::string_view::npos;
    if (end == std::string_view::npos) return pattern.front() == '?' || fold_case(pattern.front()) == value ? 1 : 0;
    bool is_member = false;
    for (std::size_t index = first_member; index < end; ++index) {
        const u8 low = fold_case(pattern[index]);
        if (index + 2 < end && pattern[index + 1] == '-') index += 2;
        is_member |= low <= value && value <= fold_case(pattern[index]);
    }
    return is_member != is_negated ? end + 1 : 0;
}

std::vector<Path> expand_wildcards(const Path& pattern) {
    std::error_code error;
    if (pattern.native().find_first_of("*?[") == std::string::npos || !pattern.has_relative_path()) return {pattern};
    std::vector<Path> matches;
    for (const Path& directory : expand_wildcards(pattern.parent_path())) {
        for (fs::directory_iterator entry(directory / ".", error), end; !error && entry != end;
             entry.increment(error)) {
            const Path name = entry->path().filename();
            if (matches_wildcard(pattern.filename().native(), name.native())) matches.push_back(directory / name);
        }
    }
    return matches;
}

}  // namespace

bool matches_wildcard(std::string_view pattern, std::string_view text, LetterCase letter_case) {
    // After a mismatch, the most recent `*` consumes one more character. Earlier ones never need to.
    std::optional<std::string_view> pattern_after_star;
    std::string_view text_after_star;
    while (!text.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            pattern_after_star = pattern;
            text_after_star = text;
        } else if (const std::size_t size =
                       pattern.empty() ? 0 : match_wildcard_element(pattern, text.front(), letter_case);
                   size != 0) {
            pattern.remove_prefix(size);
            text.remove_prefix(1);
        } else if (pattern_after_star) {
            text_after_star.remove_prefix(1);
            pattern = *pattern_after_star;
            text = text_after_star;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*') == std::string_view::npos;
}

bool has_wildcard_match(const Path& pattern) {
    return std::ranges::any_of(expand_wildcards(pattern), [](const Path& path) {
        std::error_code ignored;
        return fs::exists(path, ignored);
    });
}

}  // namespace wick
