#include "bench/spectrum/video.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "support/stable_hash.hpp"

namespace wick::bench::spectrum {
namespace {

constexpr u32 cycles_per_cell = 4;
constexpr u32 paper_columns = 32, border_columns = 4, border_lines = 24;
constexpr u32 columns = paper_columns + 2 * border_columns;
constexpr u32 lines = paper_lines + 2 * border_lines;
constexpr u32 cell_count = columns * lines;

constexpr auto palette = [] {
    std::array<Colour, 16> colours{};
    for (u32 number = 0; number < 16; ++number) {
        const u32 level = number < 8 ? 0xD7 : 0xFF;
        colours[number] = make_rgb((number >> 1 & 1) * level, (number >> 2 & 1) * level, (number & 1) * level);
    }
    return colours;
}();

/// A byte for each of 16 cells. A comparison gives $FF in the elements for which it holds.
using CellVector [[gnu::vector_size(16)]] = u8;

CellVector select_cells(CellVector mask, CellVector if_set, CellVector if_clear) {
    return if_clear ^ (mask & (if_set ^ if_clear));
}

/// Rewrites cells in the only form that their pixels have. `colours` holds attributes, and receives the colour of the
/// leftmost pixel in its low nibble, and the other colour, if any, in its high nibble. `bits` then selects the latter.
void normalize_cells(CellVector& bits, CellVector& colours, u8 flash_mask) {
    const CellVector bright = colours >> 3 & 8;
    const auto add_brightness = [&](CellVector colour) { return (colour | bright) & CellVector(colour != 0); };
    const CellVector ink = add_brightness(colours & 7), paper = add_brightness(colours >> 3 & 7);
    const auto starts_set = CellVector(bits >= 0x80);
    const CellVector starts_with_ink = starts_set ^ (CellVector(colours >= 0x80) & flash_mask);
    const CellVector first = select_cells(starts_with_ink, ink, paper);
    bits = (bits ^ starts_set) & CellVector(ink != paper);
    colours = first | ((ink ^ paper ^ first) & CellVector(bits != 0)) << 4;
}

}  // namespace

void CapturedFrame::allocate() { bytes_.resize(2 * cell_count); }

void CapturedFrame::copy_cells(u32 first_cell, u32 end_cell, const DisplayState& state) {
    u8 *const bitmap = bytes_.data(), *const attributes = bitmap + cell_count;
    is_flash_inverted_ = (state.frame & 16) != 0;
    // A border cell has no ink.
    std::fill(bitmap + first_cell, bitmap + end_cell, 0);
    std::fill(attributes + first_cell, attributes + end_cell, static_cast<u8>(state.border << 3));
    for (u32 line = std::max(first_cell / columns, border_lines) - border_lines; line < paper_lines; ++line) {
        const u32 line_start = (line + border_lines) * columns + border_columns;
        if (line_start >= end_cell) break;
        const u32 first = std::max(line_start, first_cell), end = std::min(line_start + paper_columns, end_cell);
        const auto copy_line = [&](u32 count) {
            std::memcpy(bitmap + first, &state.screen[get_bitmap_offset(first - line_start, line)], count);
            std::memcpy(attributes + first, &state.screen[get_attribute_offset(first - line_start, line)], count);
        };
        // A copy of a constant size is inlined.
        if (first < end) end - first == paper_columns ? copy_line(paper_columns) : copy_line(end - first);
    }
}

void CapturedFrame::set_paper_byte(u32 column, u32 line, bool is_attribute, u8 value) {
    bytes_[(is_attribute ? cell_count : 0) + (line + border_lines) * columns + border_columns + column] = value;
}

Picture CapturedFrame::render_picture() const {
    Picture picture(columns * 8, lines);
    Colour* pixel = picture.pixels.data();
    for (u32 cell = 0; cell < cell_count; ++cell) {
        const u32 attribute = bytes_[cell_count + cell];
        const u32 bits = bytes_[cell] ^ ((attribute & 0x80) != 0 && is_flash_inverted_ ? 0xFF : 0);
        const std::array colours{palette[attribute >> 3 & 15], palette[(attribute >> 3 & 8) | (attribute & 7)]};
#pragma GCC unroll 8
        for (u32 x = 0; x < 8; ++x) *pixel++ = colours[bits >> (7 - x) & 1];
    }
    return picture;
}

u64 CapturedFrame::compute_hash() const {
    static_assert(cell_count % sizeof(CellVector) == 0);
    std::array<u8, 2 * cell_count> normalized;
    const u8* const source = bytes_.data();
    const u8 flash_mask = is_flash_inverted_ ? 0xFF : 0;
    for (u32 cell = 0; cell < cell_count; cell += sizeof(CellVector)) {
        CellVector bits, colours;
        std::memcpy(&bits, source + cell, sizeof bits);
        std::memcpy(&colours, source + cell_count + cell, sizeof colours);
        normalize_cells(bits, colours, flash_mask);
        std::memcpy(&normalized[cell], &bits, sizeof bits);
        std::memcpy(&normalized[cell_count + cell], &colours, sizeof colours);
    }
    return hash_bytes(normalized);
}

Video::Video(const Timing& timing)
    : first_cycle_(timing.first_pixel - border_lines * timing.cycles_per_line - border_columns * cycles_per_cell),
      cycles_per_line_(timing.cycles_per_line) {}

u32 Video::count_cells_before(u32 cycle) const {
    if (cycle < first_cycle_) return 0;
    const u32 line = (cycle - first_cycle_) / cycles_per_line_;
    const u32 column = (cycle - first_cycle_) % cycles_per_line_ / cycles_per_cell;
    return std::min(line * columns + std::min(column, columns), cell_count);
}

void Video::start_capture(u32 cycle) {
    current_frame_.allocate();
    captured_cycle_ = cycle;
    captured_cell_count_ = count_cells_before(cycle);
    is_frame_complete_ = captured_cell_count_ == 0;
}

void Video::stop_capture() {
    current_frame_.clear();
    completed_frame_.clear();
}

void Video::capture_until(u32 cycle, const DisplayState& state, std::span<const ScreenWrite> writes) {
    if (cycle <= captured_cycle_) return;
    const u32 end = count_cells_before(cycle);
    if (end > captured_cell_count_) current_frame_.copy_cells(captured_cell_count_, end, state);
    for (const ScreenWrite& write : writes | std::views::reverse) undo_write(write);
    captured_cell_count_ = end;
    captured_cycle_ = cycle;
}

/// Gives the old value of `write` to the cells that the beam passed after `captured_cycle_` and before the write.
void Video::undo_write(const ScreenWrite& write) {
    const u32 offset = write.offset, column = offset % paper_columns;
    const bool is_attribute = offset >= bitmap_size;
    u32 line = is_attribute ? (offset - bitmap_size) / paper_columns * 8
                            : (offset >> 5 & 0xC0) | (offset >> 2 & 0x38) | (offset >> 8 & 7);
    const u32 end_line = line + (is_attribute ? 8 : 1);
    u32 cell_end =
        first_cycle_ + (line + border_lines) * cycles_per_line_ + (border_columns + column + 1) * cycles_per_cell;
    if (cell_end + (end_line - 1 - line) * cycles_per_line_ <= captured_cycle_) return;
    for (; line < end_line && cell_end <= write.cycle; ++line, cell_end += cycles_per_line_) {
        if (cell_end > captured_cycle_) current_frame_.set_paper_byte(column, line, is_attribute, write.old_value);
    }
}

void Video::finish_frame() {
    if (is_frame_complete_) std::swap(completed_frame_, current_frame_);
    start_capture(0);
}

template <typename Result>
Result Video::convert_frame(const DisplayState& current_state, Result (CapturedFrame::*convert)() const) const {
    if (!completed_frame_.empty()) return (completed_frame_.*convert)();
    CapturedFrame still_frame;
    still_frame.allocate();
    still_frame.copy_cells(0, cell_count, current_state);
    return (still_frame.*convert)();
}

Picture Video::get_picture(const DisplayState& current_state) const {
    return convert_frame(current_state, &CapturedFrame::render_picture);
}

u64 Video::hash_picture(const DisplayState& current_state) const {
    return convert_frame(current_state, &CapturedFrame::compute_hash);
}

std::optional<u32> Video::find_pixel_offset(u32 x, u32 y) {
    const u32 column = x / 8 - border_columns;
    const u32 line = y - border_lines;
    if (column >= paper_columns || line >= paper_lines) return std::nullopt;
    return get_bitmap_offset(column, line);
}

u8 read_floating_bus(const Timing& timing, u32 cycle, ByteView screen) {
    // In each eight T-states the ULA fetches pixels, attribute, pixels, attribute, and is then idle for four.
    const u32 fetch_cycle = cycle - (timing.first_contended + 3);
    const u32 line = fetch_cycle / timing.cycles_per_line;
    const u32 line_cycle = fetch_cycle % timing.cycles_per_line;
    if (!timing.has_ferranti_ula || line >= paper_lines || line_cycle >= paper_cycles || line_cycle % 8 >= 4)
        return 0xFF;
    const u32 column = line_cycle / 8 * 2 + line_cycle % 8 / 2;
    return screen[line_cycle % 2 == 0 ? get_bitmap_offset(column, line) : get_attribute_offset(column, line)];
}

}  // namespace wick::bench::spectrum
