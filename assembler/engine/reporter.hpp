#pragma once

#include <functional>
#include <set>

#include "assembler/engine/assembly.hpp"
#include "assembler/engine/diagnostic_ids.hpp"
#include "assembler/engine/file_manager.hpp"
#include "assembler/engine/frame.hpp"

namespace wick::assembler::engine {

/// Aborts the assembly. It does not derive from Error, so the handlers that recover from an error in one line do not
/// catch it.
struct FatalAssemblyError {
    Diagnostic diagnostic;
};

/// Collects the diagnostics of one pass. Each is located at the current line, with notes for the enclosing macro calls,
/// repeats and includes. Only the last pass's diagnostics are shown, so callers may report a value that a later pass
/// will correct. Column 0 means the start of the statement.
class Reporter {
public:
    Reporter(const AssemblyOptions& options, const FileManager& files, parser::ExpansionBudget& budget,
             Frame* const& top_frame)
        : options_(options), files_(files), budget_(budget), top_frame_(top_frame) {}

    template <typename... Args>
    void report_error(DiagnosticId id, u32 column, fmt::format_string<Args...> format, Args&&... args) {
        add_diagnostic(Severity::error, id, column, fmt::format(format, std::forward<Args>(args)...));
    }
    template <typename... Args>
    void report_warning(DiagnosticId id, u32 column, fmt::format_string<Args...> format, Args&&... args) {
        add_diagnostic(Severity::warning, id, column, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Throws an Error that ends the current line.
    template <typename... Args>
    [[noreturn]] static void fail_line(DiagnosticId id, u32 column, fmt::format_string<Args...> format,
                                       Args&&... args) {
        throw Error(id, {.column = column}, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Throws a FatalAssemblyError that is located at the current line.
    [[noreturn]] void abort_assembly(DiagnosticId id, const std::string& message) const;

    void add_diagnostic(Severity severity, DiagnosticId id, u32 column, std::string message);
    void add_diagnostic(const Error& error);
    void add_diagnostic_at_line(Severity severity, DiagnosticId id, linker::object::SourceLine source_line,
                                std::string message);
    /// Reports a warning about the options. It is located at the main source, with no line.
    void add_option_warning(DiagnosticId id, std::string message);
    /// Attaches a note about a related line to the last diagnostic.
    void add_note(linker::object::SourceLine source_line, std::string message);

    /// Returns "; did you mean 'x'?" for the candidate closest to `word`, or "". The candidates are `words` and the
    /// `names` that satisfy `is_candidate`.
    std::string suggest_name(std::string_view word, std::vector<std::string_view> words, const parser::NameTable& names,
                             const std::function<bool(const parser::Name&)>& is_candidate);

    void begin_pass();
    /// Returns the number of diagnostics reported in all passes, including those that are not shown.
    u64 get_reported_count() const { return reported_count_; }
    u32 get_error_count() const { return error_count_; }
    Diagnostic make_diagnostic(Severity severity, linker::object::SourceLine source_line, std::string message) const;
    std::vector<Diagnostic> take_diagnostics();

    /// If set, returns the notes for a diagnostic at the current line of a frame whose text substitution changed.
    std::function<std::vector<Diagnostic>(const Frame&)> explain_substitution;

private:
    void add_unresolved_include(const Diagnostic& diagnostic);
    bool count_and_filter_diagnostic(Severity& severity, DiagnosticId id, linker::object::SourceLine source_line,
                                     const std::string& message);
    Diagnostic make_diagnostic_at_current_line(Severity severity, u32 column, std::string message) const;

    const AssemblyOptions& options_;
    const FileManager& files_;
    parser::ExpansionBudget& budget_;
    Frame* const& top_frame_;
    std::vector<Diagnostic> diagnostics_;
    std::set<std::tuple<u32, u32, std::string>> shown_keys_;
    u64 reported_count_ = 0;
    std::size_t compared_name_count_ = 0;  ///< the number of names compared for suggestions in this pass
    u32 error_count_ = 0;
    u32 shown_error_count_ = 0;
    u32 shown_include_error_count_ = 0;
    u32 shown_warning_count_ = 0;
    bool is_last_shown_ = false;
};

}  // namespace wick::assembler::engine
