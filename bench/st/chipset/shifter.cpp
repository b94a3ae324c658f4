#include "bench/st/chipset/shifter.hpp"

#include <algorithm>
#include <utility>

#include "bench/st/chipset/dma_address.hpp"

namespace wick::bench::st::chipset {
namespace {

constexpr int get_group_size(Resolution resolution) { return 8 >> static_cast<int>(resolution); }

}  // namespace

void Shifter::set_base(unsigned shift, u8 value) {
    // The STE clears the low byte when either higher byte is written, for compatibility with ST programs.
    base_ = replace_address_byte(base_ & ~0xFFU, shift, value);
}

int Shifter::get_extra_byte_count(const LineShape& shape) const {
    if (scrolling_.wide)
        return shape.left <= LeftEdge::normal || shape.left == LeftEdge::short_open || shape.length == 508 ? 8 : 0;
    if (scrolling_.pixels == 0 || !scrolling_.prefetch) return 0;
    // With both borders open, the line already fetches all but one word of the extra group.
    if (shape.left == LeftEdge::open && shape.right >= RightEdge::open && shape.resolution == Resolution::low) return 2;
    return get_group_size(shape.resolution);
}

u32 Shifter::get_line_stride(const Glue& glue) const {
    if (!glue.is_fetching()) return 0;
    return static_cast<u32>(glue.get_shape().get_byte_count() + get_extra_byte_count(glue.get_shape()) +
                            2 * scrolling_.line_offset);
}

u32 Shifter::get_counter(const Glue& glue, Cycles now) const {
    if (!glue.is_fetching()) return (address_ + counter_adjustment_) & dma_address_mask;
    const LineShape& shape = glue.get_shape();
    const bool mono = glue.get_frame_rate() == RefreshRate::mono;
    int start = shape.left == LeftEdge::open ? 0 : shape.left == LeftEdge::early ? 52 : 56;
    int bytes = shape.get_byte_count();
    if (shape.left <= LeftEdge::early && get_extra_byte_count(shape) != 0) {
        start -= 16;
        bytes += 8;
    } else if (shape.left == LeftEdge::short_open && scrolling_.wide) {
        bytes += 8;
    }
    const Cycles elapsed = now - glue.get_line_start() - start;
    int fetched_byte_count = static_cast<int>(std::clamp<Cycles>(elapsed, 0, 2 * bytes)) / 4 * 2;
    if (elapsed > 2 * bytes) fetched_byte_count += 2 * scrolling_.line_offset;
    if (shape.left == LeftEdge::open && !mono) fetched_byte_count -= 2;
    return (address_ + counter_adjustment_ + static_cast<u32>(fetched_byte_count)) & dma_address_mask;
}

bool Shifter::has_fetched(u32 address, const Glue& glue, Cycles now) const {
    return address >= address_ && address < ((get_counter(glue, now) - counter_adjustment_) & dma_address_mask);
}

void Shifter::set_counter(unsigned shift, u8 value, const Glue& glue, Cycles now) {
    const LineShape& shape = glue.get_shape();
    const Cycles cycle = now - glue.get_line_start();
    if (!glue.is_fetching() || cycle <= shape.get_display_start() - (get_extra_byte_count(shape) != 0 ? 16 : 0)) {
        address_ = replace_address_byte(address_ + counter_adjustment_, shift, value);
        counter_adjustment_ = 0;
        return;
    }
    // The other two bytes keep the values that a read at this time would return.
    const u32 current_value = get_counter(glue, now - 8);
    const u32 replaced_value =
        cycle > shape.get_display_end() ? address_ + counter_adjustment_ + get_line_stride(glue) : current_value;
    counter_adjustment_ += replace_address_byte(current_value, shift, value) - replaced_value;
}

void Shifter::set_line_offset(u8 words, const Glue& glue, Cycles now) {
    next_scrolling_.line_offset = words;
    if (!glue.is_line_displayed() || now - glue.get_line_start() <= glue.get_shape().get_display_end())
        scrolling_.line_offset = words;
}

void Shifter::set_scroll(u8 value, bool prefetch, const Glue& glue, Cycles now) {
    scroll_registers_[prefetch] = value;
    next_scrolling_.pixels = value & 15;
    next_scrolling_.prefetch = prefetch;
    // A write of 0 to $FF8264 directly after a nonzero write to $FF8265 leaves the extra fetch enabled.
    next_scrolling_.wide = !prefetch && next_scrolling_.pixels == 0 && (scroll_registers_[1] & 15) != 0 &&
                           now - prefetch_write_time_ <= 40;
    if (prefetch) prefetch_write_time_ = now;
    if (!glue.is_line_displayed() || now - glue.get_line_start() <= 56) {
        scrolling_ = {scrolling_.line_offset, next_scrolling_.pixels, next_scrolling_.prefetch, next_scrolling_.wide};
    }
}

// A stopped shifter loses its phase against the words that arrive, which moves the following lines left in steps of 4
// pixels. As in Hatari, that is modelled with the video counter, and only until the end of the frame.
void Shifter::set_mode_register(u8 value, bool is_odd_address, int cycle) {
    constexpr int first_cycle = 64, max_duration = 32;
    const bool is_stopped = (mode_registers_[is_odd_address] = value & 3) == 3;
    if (is_stopped == (stop_cycle_ >= 0)) return;
    const int stop_cycle = std::exchange(stop_cycle_, static_cast<i16>(is_stopped ? std::max(cycle, 0) : -1));
    if (stop_cycle < first_cycle || cycle < first_cycle + 8 || cycle - stop_cycle > max_duration) return;
    const int step_count = ((stop_cycle + 3) / 4 - (cycle + 3) / 4) & 3;
    lost_byte_count_ = static_cast<u8>(2 * step_count);
    next_frame_shift_ = static_cast<i8>(-4 * step_count);
}

// A 16-pixel group is two words in medium resolution and four in low, so a period of medium resolution while the first
// words arrive misaligns the bit planes. ST programs use this to scroll by 4 pixels.
void Shifter::change_resolution(Resolution from, Resolution to, int cycle) {
    if (to == Resolution::medium) {
        medium_cycle_ = static_cast<i16>(cycle);
        if (from == Resolution::high && cycle <= 20) {
            displacement_.scroll_from = 20;
        } else if (cycle == 20 || cycle == 36) {
            displacement_ = {2, -4, 28};
        }
    } else if (to == Resolution::low && from == Resolution::medium && medium_cycle_ == 84) {
        // This switch moves the rest of the frame, and needs no open border.
        if (cycle < 92 || cycle > 104 || cycle % 4 != 0) return;
        const int step_count = (cycle - 100) / 4 & 3;
        address_ -= static_cast<u32>(2 * step_count);
        frame_shift_ = next_frame_shift_ = static_cast<i8>(13 - 4 * step_count);
    } else if (to == Resolution::low && from == Resolution::medium && displacement_.scroll_from != 0) {
        const int steps = (cycle - displacement_.scroll_from) / 4;
        if (cycle == 16) {
            displacement_ = is_ste_ ? Displacement{-4, -10} : Displacement{-2, -8};
        } else if (cycle % 4 == 0 && steps >= 0 && steps < 4) {
            displacement_ = {static_cast<i8>(4 - 2 * steps), static_cast<i8>(5 - 4 * steps)};
        }
    }
}

void Shifter::advance_lines(const Glue& glue, int count) {
    address_ += get_line_stride(glue) + counter_adjustment_ - std::exchange(lost_byte_count_, u8{0});
    counter_adjustment_ = 0;
    scrolling_ = next_scrolling_;
    displacement_ = {};
    frame_shift_ = next_frame_shift_;
    if (count > 1) address_ += get_line_stride(glue) * static_cast<u32>(count - 1);
    address_ &= dma_address_mask;
}

Scanline Shifter::make_scanline(const Glue& glue) const {
    const LineShape& shape = glue.get_shape();
    Scanline line;
    if (is_monochrome_) {
        line.resolution = Resolution::high;
    } else if (shape.resolution == Resolution::medium) {
        line.resolution = Resolution::medium;
    }
    if (!glue.is_fetching() || shape.blanked) return line;

    line.address = address_;
    line.shift = frame_shift_;
    line.scroll = scrolling_.pixels;
    line.lacks_prefetch = scrolling_.pixels != 0 && !scrolling_.prefetch && !is_monochrome_;
    line.left_byte_count = static_cast<i16>(shape.get_left_byte_count());
    line.right_byte_count = static_cast<i16>(shape.get_right_byte_count());
    if (is_monochrome_) {
        line.left_byte_count = 0;
        line.right_byte_count = 80;
    } else if (shape.left == LeftEdge::open) {
        line.address += static_cast<u32>(displacement_.bytes);
        line.left_byte_count = 24;
        line.shift = displacement_.shift;
    } else if (shape.left == LeftEdge::short_open) {
        line.left_byte_count = scrolling_.wide ? 24 : 16;
        line.shift = -8;
        line.reaches_edge = true;
    } else if (shape.left == LeftEdge::early && shape.right == RightEdge::early) {
        // A whole line at 60 Hz is centred, as in Hatari.
        line.left_byte_count = 0;
        line.right_byte_count = 160;
    }
    if (scrolling_.wide && line.left_byte_count == 0 && !is_monochrome_) line.left_byte_count = 8;
    return line;
}

void Shifter::draw_static_frame(Resolution resolution, ByteView ram, Monitor& monitor) const {
    if (is_monochrome_) {
        resolution = Resolution::high;
    } else if (resolution == Resolution::high) {
        resolution = Resolution::low;
    }
    constexpr int top_border_rows = 29;
    monitor.begin_frame(is_monochrome_, 0, palette_);
    for (int row = 0; row < (is_monochrome_ ? 0 : top_border_rows); ++row) monitor.draw_line({}, ram);
    Scanline line{.address = base_,
                  .right_byte_count = static_cast<i16>(is_monochrome_ ? 80 : 160),
                  .scroll = next_scrolling_.pixels,
                  .lacks_prefetch = next_scrolling_.pixels != 0 && !next_scrolling_.prefetch,
                  .resolution = resolution};
    const int extra = next_scrolling_.pixels != 0 && next_scrolling_.prefetch ? get_group_size(resolution) : 0;
    for (int row = 0; row < (is_monochrome_ ? 400 : 200); ++row) {
        monitor.draw_line(line, ram);
        line.address += static_cast<u32>(line.right_byte_count + extra + 2 * next_scrolling_.line_offset);
    }
    monitor.end_frame();
}

}  // namespace wick::bench::st::chipset
