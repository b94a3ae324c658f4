// Shell wildcards: `*`, `?`, and `[a-z]` or `[!a-z]`. They match in the same way on every host.
#pragma once

#include <string_view>

#include "support/files.hpp"

namespace wick {

enum class LetterCase : bool { significant, ignored };

/// Returns whether `pattern` matches the whole of `text`. Backslashes, slashes and leading dots are not special.
bool matches_wildcard(std::string_view pattern, std::string_view text,
                      LetterCase letter_case = LetterCase::significant);

/// Returns whether the path `pattern`, whose components may contain wildcards, matches an existing file.
bool has_wildcard_match(const Path& pattern);

}  // namespace wick
