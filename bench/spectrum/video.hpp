// The ULA's video output.
//
// Emulated: the bitmap, attributes, FLASH and the border, as they are when the beam reaches each group of eight pixels;
// and the floating bus.
// Not emulated: the snow that an I register from $40 to $7F causes, and the Pentagon's finer border resolution.
#pragma once

#include "bench/spectrum/timing.hpp"
#include "support/picture.hpp"

namespace wick::bench::spectrum {

constexpr u32 bitmap_size = 6144;
constexpr u32 screen_size = 6912;

constexpr u32 get_bitmap_offset(u32 column, u32 line) {
    return (line & 0xC0) << 5 | (line & 7) << 8 | (line & 0x38) << 2 | column;
}
constexpr u32 get_attribute_offset(u32 column, u32 line) { return bitmap_size + line / 8 * 32 + column; }

/// The state that determines the video output.
struct DisplayState {
    ByteView screen;
    u8 border;
    i64 frame;  ///< determines the FLASH phase
};

/// A write to the displayed screen.
struct ScreenWrite {
    u32 cycle;  ///< the frame cycle at which it takes effect
    u16 offset;
    u8 old_value;
};

/// The bitmap byte and the attribute that the beam showed in each cell of eight pixels, including the border.
class CapturedFrame {
public:
    bool empty() const { return bytes_.empty(); }
    void allocate();
    void clear() { bytes_.clear(); }

    /// Copies the cells from `first_cell` to before `end_cell`, which are numbered in the order of the beam.
    void copy_cells(u32 first_cell, u32 end_cell, const DisplayState& state);
    void set_paper_byte(u32 column, u32 line, bool is_attribute, u8 value);

    Picture render_picture() const;
    /// Returns a hash that depends only on the pixels of `render_picture()`.
    u64 compute_hash() const;

private:
    Bytes bytes_;  ///< the bitmap bytes of all cells, and then their attributes
    bool is_flash_inverted_ = false;
};

/// Captures frames. It copies screen memory after the beam has passed it, and undoes the writes that came later.
class Video {
public:
    explicit Video(const Timing& timing);

    bool is_capturing() const { return !current_frame_.empty(); }
    /// Starts capturing at frame cycle `cycle`, or resumes there after a seek.
    void start_capture(u32 cycle);
    void stop_capture();

    /// Captures the cells that the beam passes before frame cycle `cycle`. Since the previous call, `state` must have
    /// changed only by `writes`, which are in order, or before the beam reached the paper.
    void capture_until(u32 cycle, const DisplayState& state, std::span<const ScreenWrite> writes);
    /// Starts the next frame. The current one must have been captured to its end.
    void finish_frame();

    /// Returns the last completely captured frame. If there is none, renders `current_state`.
    Picture get_picture(const DisplayState& current_state) const;
    u64 hash_picture(const DisplayState& current_state) const;
    /// Returns the offset in the screen's bitmap of pixel (`x`, `y`) of the picture, or nullopt in the border.
    static std::optional<u32> find_pixel_offset(u32 x, u32 y);

private:
    u32 count_cells_before(u32 cycle) const;
    void undo_write(const ScreenWrite& write);
    template <typename Result>
    Result convert_frame(const DisplayState& current_state, Result (CapturedFrame::*convert)() const) const;

    u32 first_cycle_;
    u32 cycles_per_line_;
    u32 captured_cycle_ = 0;
    u32 captured_cell_count_ = 0;
    bool is_frame_complete_ = false;
    CapturedFrame current_frame_;
    CapturedFrame completed_frame_;
};

/// Returns the byte that the ULA fetches from `screen` at frame cycle `cycle`, or $FF between its fetches.
u8 read_floating_bus(const Timing& timing, u32 cycle, ByteView screen);

}  // namespace wick::bench::spectrum
