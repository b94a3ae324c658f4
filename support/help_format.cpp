#include "support/help_format.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace wick {

std::string format_help_row(std::string_view left, std::string_view right) {
    constexpr std::size_t indent = 28, width = 100;
    std::string text = fmt::format("  {:{}}", left, indent - 3);
    std::size_t column = text.size();
    if (column >= indent) column = width;  // a long heading gets a line of its own
    for (const std::string_view word : split(right, ' ')) {
        if (column + 1 + word.size() > width) {
            text += '\n' + std::string(indent - 1, ' ');
            column = indent - 1;
        }
        text += fmt::format(" {}", word);
        column += 1 + word.size();
    }
    return text + '\n';
}

}  // namespace wick
