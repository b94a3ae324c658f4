#pragma once

#include "bench/st/chipset/glue.hpp"
#include "bench/st/chipset/monitor.hpp"

namespace wick::bench::st::chipset {

constexpr u32 screen_size = 32'000;

/// The video data path: the MMU's video address counter, and the shifter's palette and scrolling. A `glue` argument
/// must have caught up to `now`.
///
/// Emulated: the three resolutions, the 4-pixel scrolls of the ST, and the STE's fine scroll, line offset, writable
/// counter and 12-bit palette.
/// Not emulated: the shifter's wake states, and the undefined values of the palette bits that the ST lacks.
class Shifter {
public:
    Shifter(bool is_ste, Resolution resolution)
        : is_ste_(is_ste),
          is_monochrome_(resolution == Resolution::high),
          mode_registers_{static_cast<u8>(resolution)} {}

    bool is_monochrome() const { return is_monochrome_; }
    const Palette& get_palette() const { return palette_; }
    void set_colour(unsigned index, u16 value) { palette_[index] = value & (is_ste_ ? 0xFFF : 0x777); }

    /// Returns the screen base address. In the setters, `shift` selects a byte of the address: 16, 8 or 0.
    u32 get_base() const { return base_; }
    void set_base(unsigned shift, u8 value);
    u32 get_counter(const Glue& glue, Cycles now) const;
    /// Returns the address from which the current line starts to fetch.
    u32 get_line_address() const { return address_; }
    /// Returns whether the current line has fetched the word at `address` by `now`.
    bool has_fetched(u32 address, const Glue& glue, Cycles now) const;
    void set_counter(unsigned shift, u8 value, const Glue& glue, Cycles now);

    u8 get_line_offset() const { return next_scrolling_.line_offset; }
    void set_line_offset(u8 words, const Glue& glue, Cycles now);
    /// Reads $FF8265 if `prefetch` is true, and otherwise $FF8264. Only a write to $FF8265 enables the fetch of an
    /// extra group of words before each line.
    u8 get_scroll_register(bool prefetch) const { return scroll_registers_[prefetch]; }
    void set_scroll(u8 value, bool prefetch, const Glue& glue, Cycles now);
    /// Returns the value that was last written to $FF8261 if `is_odd_address` is set, and otherwise to $FF8260.
    u8 get_mode_register(bool is_odd_address) const { return mode_registers_[is_odd_address]; }
    /// Writes the shifter's own resolution at `cycle` of a line. The value 3 stops it.
    void set_mode_register(u8 value, bool is_odd_address, int cycle);
    /// Applies a change of the GLUE's resolution at `cycle` of a line.
    void change_resolution(Resolution from, Resolution to, int cycle);

    void reload_counter() {
        address_ = base_;
        frame_shift_ = next_frame_shift_ = 0;
    }
    /// Returns the bytes that the STE's fine scroll adds to a line that has `shape`.
    int get_extra_byte_count(const LineShape& shape) const;
    /// Advances the counter over `count` lines that have the shape of the current line.
    void advance_lines(const Glue& glue, int count);
    Scanline make_scanline(const Glue& glue) const;
    /// Draws the screen at the base address, as if no register changed during the frame.
    void draw_static_frame(Resolution resolution, ByteView ram, Monitor& monitor) const;

private:
    /// The STE's scroll settings, which are latched for each line.
    struct Scrolling {
        u8 line_offset = 0;  ///< words skipped after each line
        u8 pixels = 0;
        bool prefetch = false;
        bool wide = false;  ///< the extra group is fetched and shown, with no scrolling
    };

    /// The offset of a line that results from a switch to medium resolution while the left border is being opened.
    struct Displacement {
        i8 bytes = 0;
        i8 shift = -4;
        i16 scroll_from = 0;  ///< from this cycle, a return to low resolution moves the line in 4-pixel steps
    };

    u32 get_line_stride(const Glue& glue) const;

    bool is_ste_;
    bool is_monochrome_;
    std::array<u8, 2> mode_registers_;
    i8 frame_shift_ = 0, next_frame_shift_ = 0;  ///< the pixels by which a 4-pixel scroll moves this line and the next
    i16 stop_cycle_ = -1;                        ///< when the shifter was stopped, or -1 while it runs
    u8 lost_byte_count_ = 0;                     ///< what a stop subtracts from the counter at the end of this line
    i16 medium_cycle_ = 0;                       ///< of the last switch to medium resolution
    Palette palette_{};
    u32 base_ = 0;
    u32 address_ = 0;             ///< the video counter at the start of the current line
    u32 counter_adjustment_ = 0;  ///< the offset that writes to the counter have added during the current line
    Scrolling scrolling_;
    Scrolling next_scrolling_;
    std::array<u8, 2> scroll_registers_{};
    Cycles prefetch_write_time_ = -never;
    Displacement displacement_;
};

}  // namespace wick::bench::st::chipset
