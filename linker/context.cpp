// Collects the errors of a link, and attaches their source lines.

#include "linker/context.hpp"

#include <algorithm>
#include <utility>

#include "support/files.hpp"
#include "support/limits.hpp"

namespace wick::linker {
namespace {

Location get_source_location(const object::Object& object, object::SourceLine line) {
    if (line.line == 0 || line.file >= object.files.size()) return {object.name};
    return {object.files[line.file], line.line};
}

/// Reads the source line of `diagnostic` from its file, if that still exists. Objects contain no source text.
void attach_source_line(Diagnostic& diagnostic) {
    std::error_code ignored_error;
    if (diagnostic.location.line == 0 || !fs::is_regular_file(diagnostic.location.file, ignored_error)) return;
    const Bytes text = read_file(diagnostic.location.file);
    std::string_view remaining_text = as_text(text);
    for (u32 line = 1; !remaining_text.empty(); ++line) {
        const std::size_t end = std::min(remaining_text.find_first_of("\r\n"), remaining_text.size());
        if (line == diagnostic.location.line) diagnostic.source_line = remaining_text.substr(0, end);
        remaining_text.remove_prefix(
            std::min(end + (remaining_text.substr(end).starts_with("\r\n") ? 2 : 1), remaining_text.size()));
    }
}

}  // namespace

void LinkContext::add_error(DiagnosticId id, const object::Object& object, object::SourceLine line,
                            std::string message) {
    if (errors.size() >= static_cast<std::size_t>(limits::errors)) throw_if_errors();
    errors.push_back({.location = get_source_location(object, line), .message = std::move(message), .id = id});
}

void LinkContext::add_error(DiagnosticId id, const InputSection& input, const object::Fixup& fixup,
                            std::string message) {
    if (fixup.source.line == 0) message += fmt::format(" (at {}+${:X})", input.section->name, fixup.offset);
    add_error(id, *input.object, fixup.source, std::move(message));
}

void LinkContext::add_error(DiagnosticId id, const InputSection& input, const std::string& predicate) {
    add_error(id, *input.object, input.section->source, fmt::format("section '{}' {}", input.section->name, predicate));
}

void LinkContext::add_note(const object::Object& object, object::SourceLine line, std::string message) {
    errors.back().notes.push_back({Severity::note, get_source_location(object, line), std::move(message)});
}

void LinkContext::throw_if_errors() {
    if (errors.empty()) return;
    for (Diagnostic& diagnostic : errors) attach_source_line(diagnostic);
    throw Error(std::move(errors));
}

}  // namespace wick::linker
