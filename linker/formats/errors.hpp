#pragma once

// Adds the file name and the byte offset to errors in binary files.
#include "linker/formats/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {

/// Throws an Error for the invalid data at byte `offset` of a file.
template <typename... Args>
[[noreturn]] void fail_at_offset(DiagnosticId id, std::size_t offset, fmt::format_string<Args...> format,
                                 Args&&... args) {
    fail(id, "at offset {}: {}", offset, fmt::format(format, std::forward<Args>(args)...));
}

/// Returns the result of `action`. An Error without a location is rethrown with `file` as its location.
template <typename Action>
auto attribute_errors_to_file(const std::string& file, Action action) {
    try {
        return action();
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        if (!error.get_diagnostics().front().location.file.empty()) throw;
        throw Error(error.get_id(), Location{file}, error.what());
    }
}

}  // namespace wick::linker::formats
