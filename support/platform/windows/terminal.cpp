#include "support/platform/terminal.hpp"

#include <io.h>

#include <optional>

#include "support/platform/windows/win32.hpp"

namespace wick {
namespace {

HANDLE get_stream_handle(std::FILE* stream) { return reinterpret_cast<HANDLE>(::_get_osfhandle(fileno(stream))); }

/// Returns nullopt unless `stream` is a console. `_isatty` would accept NUL too.
std::optional<DWORD> get_console_mode(std::FILE* stream) {
    DWORD mode = 0;
    return ::GetConsoleMode(get_stream_handle(stream), &mode) != 0 ? std::optional(mode) : std::nullopt;
}

}  // namespace

void print_verbatim(std::string_view text, std::FILE* stream) {
    if (!get_console_mode(stream)) {
        std::fwrite(text.data(), 1, text.size(), stream);
        return;
    }
    // UTF-16 is independent of the console's code page, which belongs to the shell.
    std::fflush(stream);
    while (!text.empty()) {
        const std::size_t line_size = std::min(text.find('\n'), text.size() - 1) + 1;
        const std::wstring line = to_utf16(text.substr(0, line_size));
        DWORD written_count = 0;
        ::WriteConsoleW(get_stream_handle(stream), line.data(), static_cast<DWORD>(line.size()), &written_count,
                        nullptr);
        text.remove_prefix(line_size);
    }
}

bool is_terminal(std::FILE* stream) {
    const std::optional<DWORD> mode = get_console_mode(stream);
    return mode && ::SetConsoleMode(get_stream_handle(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

}  // namespace wick
