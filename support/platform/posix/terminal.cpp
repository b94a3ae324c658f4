#include "support/platform/terminal.hpp"

#include <unistd.h>

namespace wick {

void print_verbatim(std::string_view text, std::FILE* stream) { std::fwrite(text.data(), 1, text.size(), stream); }

bool is_terminal(std::FILE* stream) { return ::isatty(fileno(stream)) != 0; }

}  // namespace wick
