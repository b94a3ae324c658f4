#include "support/message_format.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace wick {

std::string format_count(i64 count, std::string_view noun) {
    return fmt::format("{} {}{}", format_number(count), noun, count == 1 ? "" : "s");
}

std::string format_suggestion(std::string_view word, std::span<const std::string_view> candidates) {
    const std::string_view closest = find_closest_word(word, candidates);
    return closest.empty() ? std::string() : fmt::format("; did you mean '{}'?", closest);
}

}  // namespace wick
