#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/session/session.hpp"
#include "bench/testing/test_file.hpp"

namespace wick::editor::player {

/// A top-level key of a test file, which has the effect of a command-line option.
struct TestSetting {
    enum class Kind : u8 { flag, text, list };

    std::string key;
    Kind kind = Kind::text;
    std::vector<std::string> values;  ///< none for a flag
    bool is_path = false;             ///< the values are relative to the current directory
};

struct Settings {
    /// The program to play, or a test file.
    bench::session::ProgramSource source;
    std::optional<Path> rom;

    // For a program.
    std::function<bench::session::Session(const bench::session::LoadedProgram&)> start_session;
    std::vector<TestSetting> test_settings;  ///< all that a test needs to start the same session

    // For a test file.
    bench::testing::Overrides overrides;
    std::string filter;  ///< only the tests whose name contains it are shown

    Path output_directory;  ///< for screenshots and tests; empty for the current directory
    bool shows_overlay = false;
    bool uses_cursor_joystick = false;
    bool is_muted = false;

    /// Receives what the window reports, as one line without its newline.
    std::function<void(const std::string&)> print_message;
    std::function<void(const std::vector<Diagnostic>&)> print_diagnostics;

    bool has_test_file() const { return get_extension(source.path) == ".toml"; }
};

}  // namespace wick::editor::player
