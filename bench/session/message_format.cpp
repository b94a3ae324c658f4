#include "bench/session/message_format.hpp"

#include <fmt/core.h>

#include "support/text.hpp"

namespace wick::bench::session {

std::string normalize_console_text(std::string_view output) {
    std::string text;
    for (std::size_t i = 0; i < output.size(); ++i) {
        const std::string_view pair = output.substr(i, 2);
        text += output[i] == '\r' ? '\n' : output[i];
        if (pair == "\r\n" || pair == "\n\r") ++i;
    }
    text.erase(text.find_last_not_of('\n') + 1);
    return text;
}

std::string format_exit_status(const ExecutionInterface& machine) {
    const std::string code = machine.get_exit_code() == 0 ? "" : fmt::format(" with code {}", machine.get_exit_code());
    return fmt::format("exited{} in frame {}", code, format_number(machine.get_frame()));
}

}  // namespace wick::bench::session
