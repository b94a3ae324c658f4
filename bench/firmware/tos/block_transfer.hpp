// The copies of rectangles between bitmaps that Line-A and the VDI share.
#pragma once

#include <optional>

#include "bench/firmware/tos/painter.hpp"

namespace wick::bench::firmware::tos {

/// The addresses of the input arrays of a VDI or Line-A call: CONTRL, INTIN and PTSIN.
struct GraphicsInputs {
    /// Reads the three pointers at `address`.
    GraphicsInputs(Guest& guest, u32 address)
        : control(guest.read_long(address)),
          integers(guest.read_long(address + 4)),
          points(guest.read_long(address + 8)) {}

    /// Reads `extra_count` more points than CONTRL specifies. Throws Crash if it specifies more than TOS can take.
    std::vector<Point> read_points(Guest& guest, u32 extra_count = 0) const;

    u32 control, integers, points;
};

/// Executes the bit block transfer that the parameter block at `address` describes.
void transfer_bit_block(Guest& guest, u32 address);
/// Executes vrt_cpyfm if `is_transparent` is set, and otherwise vro_cpyfm. `clip` applies only to the screen.
void copy_raster(Guest& guest, const GraphicsInputs& inputs, bool is_transparent, const std::optional<Rectangle>& clip);

}  // namespace wick::bench::firmware::tos
