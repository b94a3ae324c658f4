#pragma once

#include <limits>

#include "support/target.hpp"

namespace wick::bench {

/// A scan line and a cycle within it, in the machine's usual coordinates. The frame interrupt is at cycle 0 of line 0
/// on a Spectrum, at cycle 64 on the ST and at cycle 68 on the STE.
struct BeamPosition {
    i16 line = 0;
    i16 cycle = 0;
    i16 line_length = 0;        ///< of `line`; on the ST, a mode switch can change it
    i16 later_line_length = 0;  ///< of the following lines
    /// The line number that wraps to 0. A Spectrum's does not wrap, because its line 0 is in the next frame.
    i16 line_count = std::numeric_limits<i16>::max();

    /// Returns the position `cycles` later, provided that the video mode does not change.
    constexpr BeamPosition advance(Cycles cycles) const {
        const Cycles overrun = cycle + cycles - line_length;
        if (overrun < 0) return {line, static_cast<i16>(cycle + cycles), line_length, later_line_length, line_count};
        return {static_cast<i16>((line + 1 + overrun / later_line_length) % line_count),
                static_cast<i16>(overrun % later_line_length), later_line_length, later_line_length, line_count};
    }

    /// Returns the position `frame_cycle` cycles into a frame whose lines all have `cycles_per_line` cycles.
    static constexpr BeamPosition from_frame_cycle(Cycles frame_cycle, Cycles cycles_per_line) {
        const auto length = static_cast<i16>(cycles_per_line);
        return BeamPosition{0, 0, length, length}.advance(frame_cycle);
    }

    constexpr bool operator==(const BeamPosition& other) const { return line == other.line && cycle == other.cycle; }
};

}  // namespace wick::bench
