// The files that the player writes. None replaces an existing file.
#pragma once

#include <set>

#include "editor/player/playback.hpp"
#include "editor/player/settings.hpp"

namespace wick::editor::player {

/// Writes the machine's picture as a PNG, and returns its path. Throws Error.
Path write_screenshot(const Playback& playback, const Settings& settings);

struct WrittenTest {
    Path path;
    i64 frame_count = 0;
    std::size_t step_count = 0;
    std::vector<Diagnostic> failures;  ///< of running it
    /// The budget comments that `wick test` reports unless another test reaches their routines, as warnings.
    std::vector<Diagnostic> unreached_budgets;
};

/// Writes the run up to the position of `playback` as a test file, and runs that test to write its expected screens. A
/// step ends at each of `marked_frames`. After a crash, the test ends with the last complete frame. Returns nothing if
/// no frame has run. Throws Error.
std::optional<WrittenTest> write_test(const Playback& playback, const Settings& settings,
                                      const std::set<i64>& marked_frames);

}  // namespace wick::editor::player
