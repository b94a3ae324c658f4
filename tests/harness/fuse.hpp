#pragma once

#include "support/picture.hpp"
#include "support/target.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

/// Returns the path of OpenSE BASIC, which replaces every ROM of every model.
Path get_opense_rom_path();
/// Skips the test, as `has_program` does, unless both Fuse and OpenSE BASIC are installed.
bool has_fuse();

struct FuseRun {
    Model model = Model::spectrum48;
    Path file;  ///< a snapshot, or a tape, for which LOAD "" is typed

    /// The run ends at the `count`th arrival at `until`, or without one after `frames`.
    std::optional<u32> until;
    u32 count = 1;
    i64 frames = 1000;  ///< from power-on, so that a tape's first 200 are spent on typing

    u32 peek_address = 0x4000;
    u32 peek_size = 6912;
    bool picture = false;  ///< needs fmfconv
    Path trdos_rom;        ///< for the Pentagon, together with `disk`
    Path disk;
};

struct FuseResult {
    /// For each arrival at `until`, the T-states since frame 0 began.
    std::vector<Cycles> arrivals;
    Bytes memory;
    /// The last of `frames`, 320 by 240, in wick's colours.
    Picture picture;
};

/// Throws if Fuse fails, or if `frames` pass before the last arrival.
FuseResult run_in_fuse(const FuseRun& run);

}  // namespace wick::test
