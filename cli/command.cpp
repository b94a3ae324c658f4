#include "cli/command.hpp"

#include <atomic>

#include "support/platform/process.hpp"
#include "support/platform/terminal.hpp"

namespace wick::cli {
namespace {

std::atomic<bool>& get_escaping_flag() {
    static std::atomic<bool> is_enabled = get_environment_variable("GITHUB_ACTIONS").has_value();
    return is_enabled;
}

/// The runner executes a line that starts with "::" after any Unicode white space, and "##[" anywhere in a line. It
/// ends lines at CR too.
std::string escape_workflow_commands(std::string_view text) {
    constexpr std::string_view zero_width_space = "\u200B";
    std::string escaped;
    bool is_line_start = true;
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char character = text[index];
        escaped += character;
        if (text.substr(index).starts_with("##[") || (is_line_start && text.substr(index).starts_with("::")))
            escaped += zero_width_space;
        const bool is_visible_ascii = character > ' ' && character < 0x7F;
        is_line_start = character == '\n' || character == '\r' || (is_line_start && !is_visible_ascii);
    }
    return escaped;
}

}  // namespace

void enable_workflow_command_escaping() { get_escaping_flag() = true; }

void print_text(std::string_view text, std::FILE* stream) {
    if (get_escaping_flag()) return print_verbatim(escape_workflow_commands(text), stream);
    print_verbatim(text, stream);
}

void print(std::string_view text) { print_text(text, stdout); }

void print_diagnostics(const std::vector<Diagnostic>& diagnostics) {
    if (diagnostics.empty()) return;
    std::fflush(stdout);
    print_text(render_diagnostics(diagnostics, should_use_colour(stderr)), stderr);
}

}  // namespace wick::cli
