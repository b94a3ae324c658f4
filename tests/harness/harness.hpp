#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "support/diagnostics.hpp"
#include "support/files.hpp"

namespace wick::test {

Path get_source_directory();
Path get_build_directory();
/// The directory of the `wick` that tests run. In a cross build, that is a script that starts the emulator.
Path get_program_directory();
/// `tests/data/`: sources, tables and expected outputs.
Path get_data_directory();
/// Third-party reference material beside the checkout, which may be absent.
Path get_shared_directory();

// A test with an external dependency starts with `if (!has_...) return;`. If the dependency is missing, the test is
// marked as skipped; in CI it fails, unless the dependency is optional.
bool has_file(const Path& path);
bool has_program(const std::string& name);
/// Returns the path in the environment variable `variable`, or skips the test, in CI too.
std::optional<Path> get_optional_path(const char* variable);
/// Skips, in CI too, unless the file exists.
bool has_optional_file(const Path& path);
/// Skips, in CI too, unless the program is on PATH.
bool has_optional_program(const std::string& name);
/// Skips, in CI too, if `wick` runs under an emulator.
bool is_native_build();

struct ProcessResult {
    int status = 0;
    std::string out;
    std::string err;
};

/// A temporary directory in which a test writes files and runs programs.
class TemporaryDirectory {
public:
    TemporaryDirectory();
    TemporaryDirectory(const TemporaryDirectory&) = delete;
    TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
    ~TemporaryDirectory();

    const Path& get_path() const { return path_; }
    Path operator/(const Path& name) const { return path_ / name; }

    /// Creates any missing parent directories.
    Path write(const Path& name, std::string_view text) const;
    Path write(const Path& name, ByteView bytes) const;
    Bytes read(const Path& name) const;
    std::string read_string(const Path& name) const;
    bool has_file(const Path& name) const;

    /// Runs a shell command in the directory, with the built `wick` first on PATH and no display.
    ProcessResult run(const std::string& command) const;

private:
    Path path_;
};

/// Quotes `path` as one shell word.
std::string quote_for_shell(const Path& path);

/// Returns the rendered diagnostics of the Error that `action` throws, or "" if it throws none.
std::string get_error_text(const std::function<void()>& action);

/// Returns the name of the ID of the Error that `action` throws, or "" if it throws none.
std::string get_error_id(const std::function<void()>& action);

std::string read_text(const Path& path);

bool contains(std::string_view text, std::string_view part);

/// Reads a tab-separated file whose first row names the columns.
std::vector<std::map<std::string, std::string>> read_table(const Path& path);

}  // namespace wick::test
