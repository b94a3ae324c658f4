#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace wick {

/// Identifies a kind of error or warning, whatever its message says. Each directory declares its own in
/// `diagnostic_ids.hpp`, and `tests/data/diagnostics/NAME.txt` pins the messages of each.
struct DiagnosticId {
    /// Lower case, with hyphens. It is printed after the message, and a warning is suppressed by it. A note has none.
    std::string_view name;

    friend constexpr bool operator==(DiagnosticId, DiagnosticId) = default;
};

/// Converts a C++ identifier to the name of a DiagnosticId.
template <std::size_t Size>
consteval std::array<char, Size - 1> make_diagnostic_name(const char (&identifier)[Size]) {
    std::array<char, Size - 1> name{};
    std::ranges::replace_copy(identifier, identifier + Size - 1, name.begin(), '_', '-');
    return name;
}

}  // namespace wick

/// In namespace `wick::diag`, `WICK_DIAGNOSTIC(too_long);` declares `diag::too_long`, whose name is "too-long". A
/// trailing underscore is not part of the name, so `float_` declares "float".
#define WICK_DIAGNOSTIC(identifier)                                                       \
    inline constexpr auto characters_of_##identifier = make_diagnostic_name(#identifier); \
    inline constexpr DiagnosticId identifier {                                            \
        std::string_view(characters_of_##identifier)                                      \
            .substr(0, std::string_view(#identifier).find_last_not_of('_') + 1)           \
    }
