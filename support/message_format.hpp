#pragma once

#include <string>

#include "support/bytes.hpp"

namespace wick {

/// Formats `count` with the singular or plural of `noun`: "1 frame", "1,200 frames".
std::string format_count(i64 count, std::string_view noun);
/// Returns "; did you mean 'x'?" for the candidate closest to `word`, or "" if none is close.
std::string format_suggestion(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace wick
