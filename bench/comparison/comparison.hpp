// Runs two builds of a program with the same input, and finds where their output first differs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/session/run.hpp"

namespace wick::bench::comparison {

/// A build that has not run yet. If `request.until` is set, it is the frame marker, and `request.arrival_count` is the
/// number of arrivals to compare. Otherwise the video frames are compared.
struct Build {
    const session::Session& session;
    session::RunRequest request;
};

struct RoutineCost {
    i64 call_count = 0;
    Cycles total_cycles = 0;  ///< busy cycles, including the routines that it calls but not interrupts
    bool includes_firmware = false;
    std::optional<u32> byte_count;

    Cycles get_cycles_per_call() const { return call_count == 0 ? 0 : (total_cycles + call_count / 2) / call_count; }
};

/// A routine that at least one build executed.
struct RoutineChange {
    std::string name;
    std::optional<RoutineCost> old_cost, new_cost;

    bool has_changed() const;
};

struct BuildSummary {
    std::string path;
    Cycles busy_cycles = 0;
    bool includes_firmware = false;
};

struct Comparison {
    BuildSummary old_build, new_build;
    bool has_marker = false;
    i64 compared_count = 0;  ///< of frames or laps
    /// The first difference of each kind, and the failure of either run. It is empty if the builds are equivalent.
    std::vector<Diagnostic> differences;
    std::vector<Diagnostic> warnings;
    std::optional<Picture> difference_image;  ///< illustrates the first of `differences`
    std::vector<RoutineChange> routines;      ///< the largest change in total cycles is first
};

struct SoundOptions {
    bool is_compared = true;
    std::optional<Cycles> tolerance;
};

Comparison compare_builds(const Build& old_build, const Build& new_build, const SoundOptions& sound_options);

}  // namespace wick::bench::comparison
