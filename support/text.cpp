#include "support/text.hpp"

#include <algorithm>
#include <numeric>

namespace wick {
namespace {

/// Returns the Damerau-Levenshtein distance (optimal string alignment), ignoring letter case.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> second_previous_row(b.size() + 1), previous_row(b.size() + 1), row(b.size() + 1);
    std::ranges::iota(row, 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        second_previous_row.swap(previous_row);
        previous_row.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const bool same = to_lower(a[i - 1]) == to_lower(b[j - 1]);
            row[j] = std::min({previous_row[j] + 1, row[j - 1] + 1, previous_row[j - 1] + (same ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string to_lower(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = to_lower(c);
    return result;
}

std::string to_upper(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = to_upper(c);
    return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t position = 0; (position = text.find(separator)) != std::string_view::npos;
         text.remove_prefix(position + 1)) {
        parts.push_back(text.substr(0, position));
    }
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (&part != parts.data()) text += separator;
        text += part;
    }
    return text;
}

std::string format_number(long long number) {
    std::string text = std::to_string(number);
    const std::size_t sign = number < 0 ? 1 : 0;
    for (std::size_t position = text.size(); position > sign + 3; position -= 3) text.insert(position - 3, 1, ',');
    return text;
}

std::string_view find_closest_word(std::string_view word, std::span<const std::string_view> candidates) {
    constexpr std::size_t max_word_length = 64;
    std::string_view best;
    if (word.size() > max_word_length) return best;
    std::size_t distance_limit = word.size() < 6 ? 2 : 3;
    for (const std::string_view candidate : candidates) {
        if (candidate.size() >= word.size() + distance_limit || word.size() >= candidate.size() + distance_limit)
            continue;
        if (const std::size_t distance = compute_edit_distance(word, candidate); distance < distance_limit) {
            best = candidate;
            distance_limit = distance;
        }
    }
    return best;
}

}  // namespace wick
