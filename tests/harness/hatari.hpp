#pragma once

#include <optional>
#include <vector>

#include "support/files.hpp"
#include "support/picture.hpp"
#include "support/target.hpp"

namespace wick::test {

/// A run of a TOS program on a 1 MB machine. Addresses in the program are offsets from the start of its text.
struct HatariRun {
    Model model = Model::st;
    bool monochrome = false;
    /// A TOS image, which is patched to start at 50 Hz. Without one the machine is at 60 Hz with no VBL handler, and
    /// has few calls beyond Super, Cconws and Pterm.
    std::optional<Path> tos;

    /// The run ends at the `count`th arrival at this offset, or if it is unset `count` frames after the program starts.
    std::optional<u32> until;
    int count = 1;
    /// The cycle counter is recorded at each arrival at these offsets.
    std::optional<u32> mark;
    std::optional<u32> second_mark;
    bool picture = false;
    bool floppy = false;  ///< the bytes are a .st with the program in its AUTO directory
    Bytes disk;           ///< a .st for drive A, if `floppy` is not set
};

struct HatariResult {
    u32 text = 0;  ///< where the program was loaded
    std::vector<Cycles> marks;
    Bytes ram;
    Picture picture;  ///< the last whole frame: 832 x 552, or 640 x 400 in monochrome
};

/// Returns whether the `hatari` on PATH is version 2.4, which Debian 12 packages.
bool is_hatari_2_4();

/// Tests call `has_program("hatari")` first. Throws, with Hatari's output, if the run does not reach its end.
HatariResult run_in_hatari(ByteView prg, const HatariRun& run);

/// The rows of a screenshot above line 307. Hatari 2.4.1 blanks that line even if the bottom border is open.
constexpr u32 hatari_fullscreen_row_count = 546;

Picture crop_to_rows(Picture picture, u32 row_count);

/// Scales `picture`, which wick drew, to the size of Hatari's screenshots.
Picture scale_to_hatari_size(const Picture& picture);

}  // namespace wick::test
