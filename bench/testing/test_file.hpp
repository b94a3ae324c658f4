#pragma once

#include <optional>
#include <span>

#include "assembler/engine/option_table.hpp"
#include "bench/session/loaded_program.hpp"
#include "bench/testing/document.hpp"

namespace wick::bench::testing {

/// One `[[test]]` table on one machine, before its program is loaded.
struct Test {
    std::string name;
    session::ProgramSource source;
    /// The keys of the table, and the top-level keys that it does not override. All are in `get_test_keys()`.
    TomlValue keys;
};

/// Command-line options that override the keys of every test.
struct Overrides {
    std::optional<Path> program;
    std::optional<Model> model;
    std::vector<assembler::engine::OptionSetting> assembler_settings;
    std::vector<Path> symbol_files;  ///< read for every test
};

/// Returns the tests of a file; there is at least one. Throws Error with all unknown keys, or with the first other
/// error.
std::vector<Test> read_test_file(const Path& path, const Overrides& overrides);

/// Returns the test files at or below `paths`, without duplicates and in a deterministic order. Throws UsageError if a
/// path does not exist. A file that has tests and almost the name of a test file is added to `misnamed_files`.
std::vector<Path> find_test_files(std::span<const Path> paths, std::vector<Path>* misnamed_files = nullptr);

/// Returns whether the name of `path` ends in ".wick.toml", in any letter case.
bool is_test_file(const Path& path);

}  // namespace wick::bench::testing
