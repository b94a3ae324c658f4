#pragma once

#include <memory>
#include <set>

#include "editor/player/budget_meter.hpp"
#include "editor/player/script.hpp"
#include "editor/player/settings.hpp"

namespace wick::editor::player {

/// One version of the program or test that is played. It cannot be moved, because its session refers to its program.
struct Build {
    Build() = default;
    Build(const Build&) = delete;
    Build& operator=(const Build&) = delete;

    bench::session::LoadedProgram program;
    std::optional<bench::session::Session> session;  ///< always set; it never runs
    Script script;
    std::vector<Budget> budgets;
    std::vector<Diagnostic> warnings;

    std::optional<std::string> test_name;  ///< set if a test is shown
    std::vector<Diagnostic> test_failures;
};

/// Loads what `settings` specify. Of a test file, it runs the test at `test_index`, modulo the number that match the
/// filter. It writes no file. The paths that the result depends on are added to `inputs`, even if it throws Error.
std::unique_ptr<const Build> load_build(const Settings& settings, std::size_t test_index, std::set<Path>& inputs);

}  // namespace wick::editor::player
