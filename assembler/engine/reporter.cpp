#include "assembler/engine/reporter.hpp"

#include <algorithm>
#include <utility>

#include "support/limits.hpp"
#include "support/message_format.hpp"

namespace wick::assembler::engine {
namespace {

/// Returns the column after the label and the following blanks, or 1 if the line has no statement.
u32 find_statement_column(std::string_view text) {
    const std::size_t start = text.find_first_not_of(" \t", std::min(text.find_first_of(" \t"), text.size()));
    return start == std::string_view::npos || text[start] == ';' ? 1 : static_cast<u32>(start + 1);
}

std::string describe_frame_entry(const Frame& frame) {
    switch (frame.kind) {
    case Frame::Kind::file: return "included from here";
    case Frame::Kind::repeat: return fmt::format("in iteration {} of the repeat that starts here", frame.counter + 1);
    default: return fmt::format("in macro '{}', called from here", frame.macro->name->text);
    }
}

}  // namespace

Diagnostic Reporter::make_diagnostic(Severity severity, linker::object::SourceLine source_line,
                                     std::string message) const {
    const parser::Source& source = files_.get_sources()[source_line.file];
    const parser::ReportedPosition position = source.get_reported_position(source_line.line);
    return {.severity = severity,
            .location = {position.file.empty() ? source.path.string() : position.file, position.line},
            .message = std::move(message),
            .source_line = std::string(source_line.line == 0 ? "" : source.get_line_by_number(source_line.line))};
}

Diagnostic Reporter::make_diagnostic_at_current_line(Severity severity, u32 column, std::string message) const {
    if (top_frame_ == nullptr) return make_diagnostic(severity, {}, std::move(message));
    const auto make_frame_diagnostic = [&](const Frame& frame, Severity frame_severity, u32 frame_column,
                                           std::string text) {
        Diagnostic diagnostic = make_diagnostic(frame_severity, frame.get_source_line(), std::move(text));
        diagnostic.location.column = frame_column != 0 ? frame_column : find_statement_column(frame.get_line_text());
        if (frame.substituted_text.empty()) {
            diagnostic.location.column += frame.get_segment_offset();
        } else {
            diagnostic.source_line = frame.substituted_text;
        }
        return diagnostic;
    };
    Diagnostic diagnostic = make_frame_diagnostic(*top_frame_, severity, column, std::move(message));
    if (explain_substitution && !top_frame_->substituted_text.empty())
        diagnostic.notes = explain_substitution(*top_frame_);

    constexpr std::size_t notes_at_each_end = 4;
    std::vector<const Frame*> frame_chain;
    for (const Frame* frame = top_frame_; frame->parent != nullptr; frame = frame->parent) frame_chain.push_back(frame);
    for (std::size_t i = 0; i < frame_chain.size(); ++i) {
        if (i == notes_at_each_end && frame_chain.size() > 2 * notes_at_each_end + 1) {
            i = frame_chain.size() - notes_at_each_end;
            diagnostic.notes.push_back(
                {Severity::note, {}, fmt::format("{} more nesting levels are omitted", i - notes_at_each_end)});
        }
        diagnostic.notes.push_back(
            make_frame_diagnostic(*frame_chain[i]->parent, Severity::note, 0, describe_frame_entry(*frame_chain[i])));
        diagnostic.notes.back().is_macro_call = frame_chain[i]->kind == Frame::Kind::macro;
        // A define in the arguments of a macro call has been replaced before the call.
        if (const Frame& caller = *frame_chain[i]->parent;
            explain_substitution && !caller.substituted_text.empty() && frame_chain[i] == top_frame_->call)
            diagnostic.notes.append_range(explain_substitution(caller));
    }
    return diagnostic;
}

bool Reporter::count_and_filter_diagnostic(Severity& severity, DiagnosticId id, linker::object::SourceLine source_line,
                                           const std::string& message) {
    ++reported_count_;
    is_last_shown_ = false;
    budget_.charge(32 + message.size() / 8);
    const bool is_warning = severity == Severity::warning;
    if (is_warning) {
        if (std::ranges::contains(options_.silenced_warnings, id.name)) return false;
        if (options_.warnings_are_errors) severity = Severity::error;
    }
    if (severity == Severity::error) ++error_count_;
    u32& shown_count = severity == Severity::error ? shown_error_count_ : shown_warning_count_;
    // Each warning is shown once for each line, even if a repeat reports it with different values.
    if (shown_count > limits::errors ||
        !shown_keys_.emplace(source_line.file, source_line.line, is_warning ? std::string(id.name) : message).second) {
        return false;
    }
    if (shown_count++ == limits::errors) {
        const char* noun = severity == Severity::error ? "errors" : "warnings";
        diagnostics_.push_back(
            {Severity::note, {}, fmt::format("only the first {} {} are shown", limits::errors, noun)});
        return false;
    }
    return is_last_shown_ = true;
}

void Reporter::add_diagnostic(Severity severity, DiagnosticId id, u32 column, std::string message) {
    if (count_and_filter_diagnostic(
            severity, id, top_frame_ == nullptr ? linker::object::SourceLine{} : top_frame_->get_source_line(),
            message)) {
        diagnostics_.push_back(make_diagnostic_at_current_line(severity, column, std::move(message)));
        diagnostics_.back().id = id;
    }
}

/// Reports an unresolved include before all other errors, and under a separate limit: undefined symbols that the file
/// would have defined may already have filled the list.
void Reporter::add_unresolved_include(const Diagnostic& diagnostic) {
    const u32 other_error_count = std::exchange(shown_error_count_, shown_include_error_count_);
    add_diagnostic(Severity::error, diagnostic.id, diagnostic.location.column, diagnostic.message);
    shown_include_error_count_ = std::exchange(shown_error_count_, other_error_count);
    if (std::exchange(is_last_shown_, false)) {
        std::rotate(diagnostics_.begin() + shown_include_error_count_ - 1, diagnostics_.end() - 1, diagnostics_.end());
    }
}

void Reporter::add_diagnostic(const Error& error) {
    constexpr std::size_t exception_cost = 220;
    budget_.charge(exception_cost);
    if (error.get_diagnostics().size() == 1 && error.get_id() == diag::unresolved_include)
        return add_unresolved_include(error.get_diagnostics().front());
    for (const Diagnostic& diagnostic : error.get_diagnostics()) {
        const Location& location = diagnostic.location;
        if (location.file.empty()) {
            add_diagnostic(diagnostic.severity, diagnostic.id, location.column, diagnostic.message);
        } else {
            add_diagnostic(diagnostic.severity, diagnostic.id, 0,
                           fmt::format("{}: {}", location.file, diagnostic.message));
        }
    }
}

void Reporter::add_diagnostic_at_line(Severity severity, DiagnosticId id, linker::object::SourceLine source_line,
                                      std::string message) {
    if (!count_and_filter_diagnostic(severity, id, source_line, message)) return;
    diagnostics_.push_back(make_diagnostic(severity, source_line, std::move(message)));
    diagnostics_.back().id = id;
    diagnostics_.back().location.column = find_statement_column(diagnostics_.back().source_line);
}

void Reporter::add_option_warning(DiagnosticId id, std::string message) {
    if (std::ranges::contains(options_.silenced_warnings, id.name)) return;
    if (options_.warnings_are_errors) ++error_count_;
    diagnostics_.push_back(
        make_diagnostic(options_.warnings_are_errors ? Severity::error : Severity::warning, {}, std::move(message)));
    diagnostics_.back().id = id;
}

void Reporter::add_note(linker::object::SourceLine source_line, std::string message) {
    if (!is_last_shown_ || source_line.line == 0) return;
    diagnostics_.back().notes.push_back(make_diagnostic(Severity::note, source_line, std::move(message)));
}

void Reporter::abort_assembly(DiagnosticId id, const std::string& message) const {
    Diagnostic reason = make_diagnostic_at_current_line(Severity::error, 0, message);
    reason.id = id;
    throw FatalAssemblyError{std::move(reason)};
}

std::string Reporter::suggest_name(std::string_view word, std::vector<std::string_view> words,
                                   const parser::NameTable& names,
                                   const std::function<bool(const parser::Name&)>& is_candidate) {
    constexpr std::size_t max_compared_name_count = 300'000;
    if (error_count_ >= limits::errors || compared_name_count_ > max_compared_name_count) return "";
    for (const parser::Name* name : names.get_all_names()) {
        if (is_candidate(*name)) words.push_back(name->text);
    }
    compared_name_count_ += words.size();
    budget_.charge(names.get_all_names().size() / 8 + 8 * words.size());
    return format_suggestion(word, words);
}

void Reporter::begin_pass() {
    compared_name_count_ = 0;
    diagnostics_.clear();
    shown_keys_.clear();
    error_count_ = shown_error_count_ = shown_include_error_count_ = shown_warning_count_ = 0;
}

std::vector<Diagnostic> Reporter::take_diagnostics() { return std::move(diagnostics_); }

}  // namespace wick::assembler::engine
