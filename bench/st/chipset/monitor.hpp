#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "bench/st/chipset/row_hash.hpp"
#include "support/picture.hpp"

namespace wick::bench::st::chipset {

/// The palette registers. Bit 3 of each 4-bit channel is the STE's least significant bit.
using Palette = std::array<u16, 16>;

/// Captures frames as the bytes that each line fetched and the palette writes, and renders or hashes them on request.
/// It allocates no memory until a frame is captured.
///
/// A colour picture is 416 x 276 pixels, or 832 x 552 if any line is in medium resolution. A monochrome picture is 640
/// x 400. These sizes match Hatari's.
class Monitor {
public:
    static constexpr int get_row_count(bool is_monochrome) { return is_monochrome ? 400 : 276; }
    /// Returns the scan line of the first row.
    static int get_first_line(RefreshRate rate) { return rate == RefreshRate::hz_60 ? 5 : 34; }
    /// Returns the latest cycle of a line at which a palette write affects the first pixel.
    static int get_first_cycle(RefreshRate rate) { return rate == RefreshRate::hz_50 ? 35 : 31; }

    /// Starts a frame. `first_cycle` is a result of `get_first_cycle`.
    void begin_frame(bool is_monochrome, int first_cycle, const Palette& palette);
    /// Records a write of `colour` to palette entry `index` at `cycle` of the line that is drawn next.
    void change_colour(int cycle, unsigned index, u16 colour);
    /// Records that the line that is drawn next has fetched `value` from `address`, which is then overwritten.
    void keep_fetched_byte(u32 address, u8 value) { overwritten_bytes_.emplace_back(address, value); }
    void draw_line(const Scanline& line, ByteView ram);
    /// Completes the frame, and fills its remaining rows with the border colour.
    void end_frame();
    void discard_frame() { is_drawing_ = false; }

    /// Returns whether the current frame has rows left to draw.
    bool is_drawing() const { return is_drawing_ && remaining_row_count_ != 0; }
    bool has_picture() const { return !finished_frame_.rows.empty(); }
    Picture render_picture() const;
    /// Returns a hash of `render_picture()`. It updates a cache, so threads must not share the monitor.
    u64 hash_picture() const;
    std::optional<u32> get_pixel_address(u32 x, u32 y) const;

private:
    struct PaletteChange {
        int cycle;
        u16 index;
        u16 colour;
    };
    struct Row {
        std::size_t change_end = 0;    ///< the count of the frame's palette changes up to the end of this row
        mutable int summed_width = 0;  ///< the picture width for which the row's `key_sums` are valid, or 0
        FetchedLine line;
    };
    /// The two frames are reused in turn, so a row that is as it was two frames earlier keeps its `key_sums`.
    struct Frame {
        bool is_monochrome = false;
        bool is_double_size = false;
        int first_cycle = 0;
        Palette initial_palette{};
        std::vector<PaletteChange> palette_changes;
        std::vector<Row> rows;
        mutable std::vector<RowKeySums> key_sums;  ///< parallel to `rows`, once the frame has been hashed

        int get_width() const;
        bool is_stretched(const Row& row) const {
            return is_double_size && row.line.get_resolution() == Resolution::low;
        }
        /// Returns the first pixel of `row` that `change` affects. It may be negative.
        int get_change_x(const PaletteChange& change, const Row& row) const;
    };

    Frame current_frame_;
    Frame finished_frame_;
    std::vector<std::pair<u32, u8>> overwritten_bytes_;  ///< addresses and values, in time order
    bool is_drawing_ = false;
    std::size_t remaining_row_count_ = 0;
};

}  // namespace wick::bench::st::chipset
