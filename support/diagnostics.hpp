#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "support/diagnostic_id.hpp"

namespace wick {

/// A position in a text file. Lines and columns count from 1; 0 means unknown.
struct Location {
    std::string file;
    u32 line = 0;
    u32 column = 0;
};

enum class Severity : u8 { note, warning, error };

struct Diagnostic {
    Severity severity = Severity::error;
    Location location;
    std::string message;
    std::string source_line;  ///< shown with a caret under the column
    DiagnosticId id;
    std::vector<Diagnostic> notes;  ///< macro calls and includes, innermost first, and related locations
    bool is_macro_call = false;     ///< this note is at a call of a macro
};

/// Returns `file:line:column: error: message [id]`, the source line, a caret and the notes.
std::string render_diagnostics(const Diagnostic& diagnostic, bool colour = false);
std::string render_diagnostics(const std::vector<Diagnostic>& diagnostics, bool colour = false);

/// An invalid source, image or test file: exit status 1.
class Error : public std::runtime_error {
public:
    Error(DiagnosticId id, const std::string& message);
    Error(DiagnosticId id, Location location, const std::string& message);
    /// `diagnostics` holds at least one error, and any warnings that were reported with it.
    explicit Error(std::vector<Diagnostic> diagnostics);

    const std::vector<Diagnostic>& get_diagnostics() const { return diagnostics_; }
    /// Returns the ID of the first diagnostic whose severity is `error`.
    DiagnosticId get_id() const;

private:
    std::vector<Diagnostic> diagnostics_;
};

/// Wrong usage or a missing input: exit status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

/// Throws `Exception` with a formatted message and no location.
template <typename Exception = Error, typename... Args>
[[noreturn]] void fail(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) {
    throw Exception(id, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace wick
