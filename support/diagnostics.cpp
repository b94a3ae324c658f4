#include "support/diagnostics.hpp"

#include <algorithm>
#include <array>

#include "support/utf8.hpp"

namespace wick {
namespace {

/// Replaces control characters with '?', so that those of a damaged file do not reach the terminal.
std::string replace_control_characters(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        if ((static_cast<u8>(c) < ' ' && c != '\t' && c != '\n') || c == 0x7F) c = '?';
    }
    return result;
}

std::string format_location(const Location& location) {
    if (location.file.empty()) return "wick";
    if (location.line == 0) return location.file;
    if (location.column == 0) return fmt::format("{}:{}", location.file, location.line);
    return fmt::format("{}:{}:{}", location.file, location.line, location.column);
}

/// Returns the part of `line` around `column`, and a caret that is aligned for tabs and UTF-8.
std::string format_excerpt(std::string_view line, u32 column) {
    constexpr std::size_t window = 160;
    std::size_t caret = std::min<std::size_t>(column == 0 ? 0 : column - 1, line.size());
    if (caret > window) {
        line.remove_prefix(caret - window / 2);
        caret = window / 2;
    }
    std::string text = replace_control_characters(line.substr(0, window + window / 2)) + '\n';
    if (column == 0) return text;
    for (const char c : line.substr(0, caret)) {
        if (!is_utf8_continuation(c)) text += c == '\t' ? '\t' : ' ';
    }
    return text + "^\n";
}

std::string get_first_error_message(const std::vector<Diagnostic>& diagnostics) {
    const auto found = std::ranges::find(diagnostics, Severity::error, &Diagnostic::severity);
    return found == diagnostics.end() ? std::string() : found->message;
}

}  // namespace

std::string render_diagnostics(const Diagnostic& diagnostic, bool colour) {
    constexpr std::array labels{"note", "warning", "error"};
    constexpr std::array colours{36, 35, 31};
    const auto severity = static_cast<std::size_t>(diagnostic.severity);
    const std::string location_text = replace_control_characters(format_location(diagnostic.location));
    std::string text =
        colour ? fmt::format("\x1b[1m{}: \x1b[{}m{}:\x1b[0m ", location_text, colours[severity], labels[severity])
               : fmt::format("{}: {}: ", location_text, labels[severity]);
    text += replace_control_characters(diagnostic.message);
    if (!diagnostic.id.name.empty()) text += fmt::format(" [{}]", diagnostic.id.name);
    text += '\n';
    if (!diagnostic.source_line.empty()) text += format_excerpt(diagnostic.source_line, diagnostic.location.column);
    return text + render_diagnostics(diagnostic.notes, colour);
}

std::string render_diagnostics(const std::vector<Diagnostic>& diagnostics, bool colour) {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += render_diagnostics(diagnostic, colour);
    return text;
}

Error::Error(DiagnosticId id, const std::string& message) : Error(id, Location{}, message) {}

Error::Error(DiagnosticId id, Location location, const std::string& message)
    : std::runtime_error(message), diagnostics_{{.location = std::move(location), .message = message, .id = id}} {}

DiagnosticId Error::get_id() const {
    const auto found = std::ranges::find(diagnostics_, Severity::error, &Diagnostic::severity);
    return found == diagnostics_.end() ? DiagnosticId{} : found->id;
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(get_first_error_message(diagnostics)), diagnostics_(std::move(diagnostics)) {}

}  // namespace wick
