// The syntax tree of a test file. It keeps toml++ out of the other files, and locates diagnostics at keys and values.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "bench/testing/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace wick::bench::testing {

/// A value in a test file, with its key and the positions of both.
class TomlValue {
public:
    enum class Kind : u8 { string, integer, boolean, array, table, other };
    struct Position {
        u32 line = 0;
        u32 column = 0;  ///< counts characters, not bytes
    };
    struct File {
        Path path;
        Bytes bytes;
    };

    Kind kind = Kind::table;
    std::string key;               ///< an element of an array has the key of the array
    std::string text;              ///< the contents of a string, an integer in decimal, "true" or "false"
    std::vector<TomlValue> items;  ///< the elements of an array or the entries of a table, in source order
    std::shared_ptr<const File> file;
    Position key_position;
    Position position;

    /// Returns the entry with the key `name`, or null if it is absent or this value is not a table.
    const TomlValue* find_entry(std::string_view name) const;

    // Each accessor throws Error if the value has a different type.
    const std::string& get_string() const;
    /// Returns the text of an integer, or of a string that contains an expression.
    const std::string& get_expression() const;
    /// Returns the same text as `get_expression`, but also accepts a boolean, as "1" or "0".
    std::string get_expression_or_boolean() const;
    bool get_boolean() const;
    /// Returns a path relative to the directory of the test file. Both / and \ are separators.
    Path get_path() const;
    /// Returns the elements of an array, or any other value as a list of one element.
    std::span<const TomlValue> get_elements() const;
    /// Returns the entries of a table. TOML parses `d0.w = 1` as nested tables; it is returned as one entry, "d0.w".
    std::vector<TomlValue> get_entries() const;

    /// Returns an error that is located at the value.
    template <typename... Args>
    Diagnostic make_error(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) const {
        return make_diagnostic(position, id, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Returns an error that is located at the key.
    template <typename... Args>
    Diagnostic make_key_error(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) const {
        return make_diagnostic(key_position, id, fmt::format(format, std::forward<Args>(args)...));
    }
    /// Returns an error with the ID and message of `error` that is located at the value.
    Diagnostic locate_error(const Error& error) const {
        return make_diagnostic(position, error.get_id(), error.what());
    }
    /// Returns a warning that is located at the value.
    Diagnostic make_warning(DiagnosticId id, std::string message) const;

    template <typename... Args>
    [[noreturn]] void fail_at_value(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) const {
        throw Error({make_error(id, format, std::forward<Args>(args)...)});
    }
    template <typename... Args>
    [[noreturn]] void fail_at_key(DiagnosticId id, fmt::format_string<Args...> format, Args&&... args) const {
        throw Error({make_key_error(id, format, std::forward<Args>(args)...)});
    }

    /// Returns `action()`. If that throws an Error without a line number, rethrows it with the location of the value.
    template <typename Action>
    auto locate_errors_at_value(Action action) const {
        return locate_errors(position, action);
    }
    /// Returns `action()`. If that throws an Error without a line number, rethrows it with the location of the key.
    template <typename Action>
    auto locate_errors_at_key(Action action) const {
        return locate_errors(key_position, action);
    }

private:
    Diagnostic make_diagnostic(Position start, DiagnosticId id, std::string message) const;

    template <typename Action>
    auto locate_errors(Position start, Action action) const {
        try {
            return action();
        } catch (const Error& error) {
            if (error.get_diagnostics().front().location.line != 0) throw;
            throw Error({make_diagnostic(start, error.get_id(), error.what())});
        }
    }
};

/// Parses the TOML file at `path`. Throws Error if it is unreadable or invalid.
TomlValue read_document(const Path& path);
/// Returns `text` as a TOML basic string, with its quotes.
std::string format_toml_string(std::string_view text);

}  // namespace wick::bench::testing
