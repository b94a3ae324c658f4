#pragma once

#include <optional>

#include "bench/memory_range.hpp"
#include "support/picture.hpp"

namespace wick::bench {

/// Gives access to a machine's screen memory and video output.
class VideoInterface {
public:
    virtual ~VideoInterface() = default;

    /// Returns the address range of the screen that is being displayed.
    virtual MemoryRange get_screen_range() const = 0;
    /// Returns screen memory in the .scr or .pi1 format.
    virtual Bytes encode_screen_file() const = 0;
    /// Enables or disables frame capture, which records what the beam reads at the time that it does, and costs
    /// nothing while disabled. Enabling it at StopReason::frame captures the frame that starts there. Disabling it
    /// discards the captured frame.
    virtual void set_frame_capture(bool is_enabled) = 0;
    /// Returns the last completely captured frame, with its borders. If there is none, renders the current screen
    /// memory and colours.
    virtual Picture get_picture() const = 0;
    /// Returns a hash of `get_picture()` without rendering it. Equal pictures have equal hashes, whatever memory and
    /// colours made them. The value is part of the format of `every_frame` files.
    virtual u64 hash_picture() const = 0;
    /// Returns the address of the first byte of screen memory that determines pixel (`x`, `y`) of `get_picture()`, or
    /// nullopt for a border pixel.
    virtual std::optional<LinearAddress> find_pixel_address(u32 x, u32 y) const = 0;
    /// On the ST, returns the clock of the switch that opened the right border of the most recent fullscreen line that
    /// had no stabiliser, if there was such a line.
    virtual std::optional<Cycles> get_unstabilised_switch_clock() const { return std::nullopt; }
};

}  // namespace wick::bench
