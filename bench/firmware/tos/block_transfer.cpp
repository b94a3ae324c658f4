#include "bench/firmware/tos/block_transfer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wick::bench::firmware::tos {
namespace {

/// What EmuTOS takes at most without a blitter, beyond the accesses that Guest charges.
constexpr Cycles transfer_call_cycles = 5000, transfer_plane_cycles = 1200, transfer_row_cycles = 200;
constexpr Cycles transfer_word_cycles = 90;

/// The top left corner of a block in a bitmap, and the bitmap's strides in bytes.
struct BlockLocation {
    Point corner;
    u32 address;
    i32 word_stride, row_stride, plane_stride;

    u32 get_word_address(i32 x, i32 row, i32 plane) const {
        return address + static_cast<u32>(i64{x >> 4} * word_stride + i64{corner.y + row} * row_stride +
                                          i64{plane} * plane_stride);
    }
};

struct BlockTransfer {
    Point size;
    i32 plane_count;
    /// A plane's bits in these two palette indices select its entry in `operations`. The foreground's is the high bit.
    u32 foreground = 0, background = 0;
    std::array<u8, 4> operations{};
    BlockLocation source, destination;
};

/// Applies one of the 16 logic operations, whose number is its truth table.
u32 combine_bits(u32 operation, u32 source, u32 destination) {
    return ((operation & 1) != 0 ? source & destination : 0) | ((operation & 2) != 0 ? source & ~destination : 0) |
           ((operation & 4) != 0 ? ~source & destination : 0) | ((operation & 8) != 0 ? ~source & ~destination : 0);
}

/// Returns the source bits for each destination word of `plane`. All are read first, because the blocks may overlap.
std::vector<u16> read_aligned_plane(Guest& guest, const BlockTransfer& transfer, i32 plane) {
    const BlockLocation& source = transfer.source;
    const i32 first_x = source.corner.x, last_x = first_x + transfer.size.x - 1;
    std::vector<u16> words;
    for (i32 row = 0; row < transfer.size.y; ++row) {
        const auto read_source_word = [&](i32 x) -> u32 {
            const bool is_in_block = x >> 4 >= first_x >> 4 && x >> 4 <= last_x >> 4;
            return is_in_block ? guest.read_word(source.get_word_address(x, row, plane)) : 0;
        };
        i32 x = first_x - (transfer.destination.corner.x & 15);
        for (u32 bits = read_source_word(x); x <= last_x; x += 16) {
            bits = bits << 16 | read_source_word(x + 16);
            words.push_back(static_cast<u16>(bits >> (16 - (x & 15))));
        }
    }
    return words;
}

void execute_transfer(Guest& guest, const BlockTransfer& transfer) {
    constexpr i32 max_plane_count = 16;
    const BlockLocation& destination = transfer.destination;
    const Point first = destination.corner, last{first.x + transfer.size.x - 1, first.y + transfer.size.y - 1};
    guest.used_cycles += transfer_call_cycles;
    if (transfer.size.x <= 0 || transfer.size.y <= 0) return;
    check_drawing_size(guest, {first, last});
    if (transfer.plane_count > max_plane_count) {
        guest.throw_crash(fmt::format("the block transfer has {} planes, but a colour has only {} bits",
                                      transfer.plane_count, max_plane_count));
    }
    for (i32 plane = 0; plane < transfer.plane_count; ++plane) {
        const u32 operation =
            transfer.operations[(transfer.foreground >> plane & 1) << 1 | (transfer.background >> plane & 1)];
        const std::vector<u16> words = read_aligned_plane(guest, transfer, plane);
        auto word = words.begin();
        for (i32 row = 0; row < transfer.size.y; ++row) {
            for (i32 x = first.x; x <= last.x; x = (x | 15) + 1) {
                const u32 address = destination.get_word_address(x, row, plane), mask = get_span_mask(x, last.x);
                const u32 old_bits = guest.read_word(address);
                guest.write_word(address, (old_bits & ~mask) | (combine_bits(operation, *word++, old_bits) & mask));
            }
        }
        guest.used_cycles +=
            transfer_plane_cycles + transfer_row_cycles * transfer.size.y + transfer_word_cycles * std::ssize(words);
    }
}

BlockLocation read_block_location(Guest& guest, u32 address) {
    return {read_point(guest, address), guest.read_long(address + 4), guest.read_signed_word(address + 8),
            guest.read_signed_word(address + 10), guest.read_signed_word(address + 12)};
}

/// Reads the memory form definition block at `address`. A null bitmap address selects `screen`.
BlockLocation read_memory_form(Guest& guest, u32 address, Point corner, const ScreenFormat& screen) {
    const u32 bitmap = guest.read_long(address);
    if (bitmap == 0) return {corner, screen.address, 2 * screen.plane_count, screen.line_size, 2};
    const i32 word_stride = 2 * guest.read_signed_word(address + 12);
    return {corner, bitmap, word_stride, static_cast<i16>(word_stride * guest.read_signed_word(address + 8)), 2};
}

/// Sets the operations that draw a one-plane source in the write mode `mode`, from 1. Returns false if it is invalid.
bool select_colour_expansion(BlockTransfer& transfer, u32 mode) {
    enum Operation : u8 {
        clear,
        keep_source,
        copy = 3,
        erase,
        toggle = 6,
        paint,
        copy_inverse = 12,
        paint_inverse,
        set = 15
    };
    switch (static_cast<WriteMode>(mode - 1)) {
    case WriteMode::replace: transfer.operations = {clear, copy_inverse, copy, set}; return true;
    case WriteMode::transparent: transfer.operations = {erase, erase, paint, paint}; return true;
    case WriteMode::exclusive_or: transfer.operations.fill(toggle); return true;
    case WriteMode::reverse_transparent:
        transfer.operations = {keep_source, paint_inverse, keep_source, paint_inverse};
        return true;
    }
    return false;
}

}  // namespace

std::vector<Point> GraphicsInputs::read_points(Guest& guest, u32 extra_count) const {
    constexpr u32 max_point_count = 1024;
    const u32 count = guest.read_word(control + 2);
    if (count > max_point_count)
        guest.throw_crash(fmt::format("CONTRL specifies {} points; the limit is {}", count, max_point_count));
    std::vector<Point> result(count + extra_count);
    for (u32 i = 0; i < result.size(); ++i) result[i] = read_point(guest, points + 4 * i);
    return result;
}

void transfer_bit_block(Guest& guest, u32 address) {
    BlockTransfer transfer{.size = read_point(guest, address),
                           .plane_count = guest.read_signed_word(address + 4),
                           .foreground = guest.read_word(address + 6),
                           .background = guest.read_word(address + 8),
                           .source = read_block_location(guest, address + 14),
                           .destination = read_block_location(guest, address + 28)};
    std::ranges::copy(guest.read_block(address + 10, 4), transfer.operations.begin());
    if (guest.read_long(address + 42) != 0) guest.fail_unimplemented("a bit block transfer with a pattern");
    execute_transfer(guest, transfer);
    // TOS counts the planes and shifts the colours in the block, and uses its last 24 bytes as work space.
    guest.clear_block(address + 4, 6);
    guest.write_block(address + 52, Bytes(24, 0xA5));
}

void copy_raster(Guest& guest, const GraphicsInputs& inputs, bool is_transparent,
                 const std::optional<Rectangle>& clip) {
    constexpr u32 pattern_flag = 16;
    const ScreenFormat screen(guest);
    const auto read_rectangle = [&](u32 address) {
        return Rectangle::from_corners(read_point(guest, address), read_point(guest, address + 4));
    };
    const u32 mode = guest.read_word(inputs.integers), destination_form = guest.read_long(inputs.control + 18);
    if (mode >= 2 * pattern_flag) return;
    if (mode >= pattern_flag) guest.fail_unimplemented("a raster copy with a pattern");

    const Rectangle source = read_rectangle(inputs.points);
    const Point corner = read_rectangle(inputs.points + 8).first;
    const Point offset{corner.x - source.first.x, corner.y - source.first.y};
    Rectangle area{corner, {source.last.x + offset.x, source.last.y + offset.y}};
    if (clip && guest.read_long(destination_form) == 0) area = area.intersect(*clip);

    const BlockLocation destination = read_memory_form(guest, destination_form, area.first, screen);
    BlockTransfer transfer{.size = {area.last.x - area.first.x + 1, area.last.y - area.first.y + 1},
                           .plane_count = destination.word_stride / 2,
                           .operations = {static_cast<u8>(mode)},
                           .source = read_memory_form(guest, guest.read_long(inputs.control + 14),
                                                      {area.first.x - offset.x, area.first.y - offset.y}, screen),
                           .destination = destination};
    if (transfer.source.word_stride != (is_transparent ? 2 : destination.word_stride)) return;
    if (is_transparent) {
        if (!select_colour_expansion(transfer, mode)) return;
        transfer.source.plane_stride = 0;
        transfer.foreground = screen.to_palette_index(guest.read_word(inputs.integers + 2));
        transfer.background = screen.to_palette_index(guest.read_word(inputs.integers + 4));
    }
    execute_transfer(guest, transfer);
}

}  // namespace wick::bench::firmware::tos
