// Implements the Line-A calls, except for text and the seed fill, and keeps the mouse's Line-A variables.
#include <algorithm>

#include "bench/firmware/tos/block_transfer.hpp"
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// What EmuTOS takes at most, beyond the accesses that Guest charges.
constexpr Cycles pixel_call_cycles = 1100, sprite_call_cycles = 1500, sprite_row_cycles = 260;
constexpr Cycles restored_row_cycles = 60, mouse_form_cycles = 2000;

/// Offsets in the buffer where a sprite saves the screen, and the bits of its status.
namespace save_block {
constexpr u32 row_count = 0, screen_address = 2, status = 6, words = 8;
constexpr u32 is_valid = 1, is_two_words_wide = 2;
}  // namespace save_block

Painter make_line_a_painter(Guest& guest) {
    u32 palette_index = 0;
    for (u32 plane = 0; plane < 4; ++plane)
        palette_index |= (guest.read_word(line_a::colbit + 2 * plane) != 0 ? 1U : 0U) << plane;
    return {guest, palette_index, static_cast<WriteMode>(guest.read_word(line_a::wmode) & 3)};
}

Rectangle read_corners(Guest& guest, u32 address) {
    return {read_point(guest, address), read_point(guest, address + 4)};
}

FillPattern read_fill_pattern(Guest& guest, bool is_multiplane) {
    const u32 address = guest.read_long(line_a::patptr);
    if (address == 0) return {.words = {0xFFFF}};
    FillPattern pattern{.row_mask = guest.read_word(line_a::patmsk), .is_multiplane = is_multiplane};
    const Cycles used_cycles = guest.used_cycles;
    const auto extra_plane_count = static_cast<u32>(is_multiplane ? ScreenFormat(guest).plane_count - 1 : 0);
    for (u32 i = 0; i <= pattern.row_mask + extra_plane_count * FillPattern::plane_word_count; ++i)
        pattern.words.push_back(guest.read_word(address + 2 * i));
    guest.used_cycles = used_cycles;  // TOS reads only the rows that it draws
    return pattern;
}

u32 access_pixel(Guest& guest, bool is_write) {
    const GraphicsInputs inputs(guest, line_a::contrl);
    Painter painter(guest, is_write ? guest.read_word(inputs.integers) : 0, WriteMode::replace);
    guest.used_cycles += pixel_call_cycles;
    if (!is_write) return painter.get_pixel(read_point(guest, inputs.points));
    painter.draw_pixel(read_point(guest, inputs.points), true);
    return 0;
}

void draw_styled_line(Guest& guest) {
    const auto [from, to] = read_corners(guest, line_a::x1);
    const bool is_last = guest.read_word(line_a::lstlin) != 0;
    guest.write_word(line_a::lnmask,
                     make_line_a_painter(guest).draw_line(from, to, guest.read_word(line_a::lnmask), is_last));
}

void fill_rows(Guest& guest, bool is_single_row) {
    Rectangle area = read_corners(guest, line_a::x1);
    if (is_single_row) {
        area.last.y = area.first.y;
    } else if (guest.read_word(line_a::clip) != 0) {
        area = area.intersect(read_corners(guest, line_a::xmincl));
        write_point(guest, line_a::x1, area.first);
        write_point(guest, line_a::x1 + 4, area.last);
    }
    make_line_a_painter(guest).fill_rectangle(area, read_fill_pattern(guest, guest.read_word(line_a::mfill) != 0));
}

void fill_polygon_row(Guest& guest) {
    const Rectangle clip =
        guest.read_word(line_a::clip) != 0 ? read_corners(guest, line_a::xmincl) : ScreenFormat(guest).get_bounds();
    guest.used_cycles += pixel_call_cycles;
    make_line_a_painter(guest).fill_polygon_row(GraphicsInputs(guest, line_a::contrl).read_points(guest, 1),
                                                read_point(guest, line_a::x1).y, clip, read_fill_pattern(guest, false));
}

/// Draws the 16 x 16 sprite that is defined at `definition`, clipped to the screen, and saves the screen's words.
void draw_sprite(Guest& guest, Point position, u32 definition, u32 saved) {
    constexpr i32 size = 16;
    const ScreenFormat screen(guest);
    const Point hot_spot = read_point(guest, definition), corner{position.x - hot_spot.x, position.y - hot_spot.y};
    const bool is_xor_format = guest.read_signed_word(definition + 4) < 0;
    const u32 background = guest.read_word(definition + 6), foreground = guest.read_word(definition + 8);
    const Rectangle area = Rectangle{corner, {corner.x + size, corner.y + size - 1}}.intersect(screen.get_bounds());
    const i32 row_count = area.last.x < area.first.x ? 0 : std::max(area.last.y - area.first.y + 1, 0);
    const bool is_wide = area.first.x >> 4 != area.last.x >> 4;
    guest.write_word(saved + save_block::row_count, static_cast<u32>(row_count));
    guest.write_long(saved + save_block::screen_address, screen.get_word_address(area.first, 0));
    guest.write_byte(saved + save_block::status, save_block::is_valid | (is_wide ? save_block::is_two_words_wide : 0));
    guest.used_cycles += sprite_call_cycles + sprite_row_cycles * row_count * screen.plane_count;

    u32 saved_word = saved + save_block::words;
    for (i32 plane = 0; plane < screen.plane_count; ++plane) {
        for (i32 y = area.first.y; y < area.first.y + row_count; ++y) {
            const u32 row = guest.read_long(definition + 10 + 4 * static_cast<u32>(y - corner.y));
            for (i32 x = area.first.x & ~15; x <= area.last.x; x += 16) {
                const i32 shift = size + corner.x - x;
                const auto align = [&](u32 bits) { return static_cast<u32>(u64{bits & 0xFFFF} << size >> shift); };
                const u32 mask = align(row >> size), image = align(row), inverted = is_xor_format ? image & ~mask : 0;
                const u32 address = screen.get_word_address({x, y}, plane), old_bits = guest.read_word(address);
                u32 bits = (background >> plane & 1) != 0 ? old_bits | mask : old_bits & ~mask;
                bits = (foreground >> plane & 1) != 0 ? bits | image : bits & ~image;
                guest.write_word((saved_word += 2) - 2, old_bits);
                guest.write_word(address, (bits & ~inverted) | (~old_bits & inverted));
            }
        }
    }
}

void undraw_sprite(Guest& guest, u32 saved) {
    const ScreenFormat screen(guest);
    const u32 status = guest.read_byte(saved + save_block::status);
    if ((status & save_block::is_valid) == 0) return;
    guest.write_byte(saved + save_block::status, status & ~save_block::is_valid);
    const i32 row_count = guest.read_signed_word(saved + save_block::row_count);
    const i32 width = (status & save_block::is_two_words_wide) != 0 ? 32 : 16;
    const u32 offset = guest.read_long(saved + save_block::screen_address) - screen.address;
    u32 saved_word = saved + save_block::words;
    guest.used_cycles += sprite_call_cycles;
    for (i32 plane = 0; plane < screen.plane_count; ++plane) {
        for (i32 y = 0; y < row_count; ++y) {
            for (i32 x = 0; x < width; x += 16)
                guest.write_word(screen.get_word_address({x, y}, plane) + offset,
                                 guest.read_word((saved_word += 2) - 2));
            guest.used_cycles += restored_row_cycles;
        }
    }
}

void store_mouse_position(Guest& guest, Point position) {
    const Point last = ScreenFormat(guest).get_bounds().last;
    write_point(guest, line_a::gcurx, {std::clamp(position.x, 0, last.x), std::clamp(position.y, 0, last.y)});
}

}  // namespace

void install_desktop_variables(Guest& guest) {
    constexpr u32 array_count = 5, array_size = 0x100;
    for (u32 i = 0; i < array_count; ++i) guest.write_long(line_a::contrl + 4 * i, sysvar::vdi_arrays + i * array_size);
    const Point last = ScreenFormat(guest).get_bounds().last;
    store_mouse_position(guest, {last.x / 2, last.y / 2});
    guest.write_long(sysvar::mousevec, Rom::get_instance().handle_mouse);
}

void process_mouse_packet(Guest& guest, u32 packet) {
    constexpr u32 relative_header = 0xF8;
    const u32 header = guest.read_byte(packet);
    if (header < relative_header) return;
    guest.write_word(line_a::mouse_bt, (header >> 1 & 1) | (header & 1) << 1);
    const Point position = read_point(guest, line_a::gcurx);
    store_mouse_position(guest, {position.x + static_cast<i8>(guest.read_byte(packet + 1)),
                                 position.y + static_cast<i8>(guest.read_byte(packet + 2))});
}

std::optional<u32> execute_line_a_call(Guest& guest, u32 opcode) {
    cpu::m68k::State& cpu = guest.get_cpu();
    switch (opcode) {
    case 0xA001: access_pixel(guest, true); break;
    case 0xA002: return access_pixel(guest, false);
    case 0xA003: draw_styled_line(guest); break;
    case 0xA004:
    case 0xA005: fill_rows(guest, opcode == 0xA004); break;
    case 0xA006: fill_polygon_row(guest); break;
    case 0xA007: transfer_bit_block(guest, cpu.get_address_register(6)); break;
    case 0xA008: guest.fail_unimplemented("Line-A call $A008 (text block transfer)");
    case 0xA009:
    case 0xA00A: break;  // these and the next control the mouse pointer, which only a real TOS draws
    case 0xA00B: guest.used_cycles += mouse_form_cycles; break;
    case 0xA00C: undraw_sprite(guest, cpu.get_address_register(2)); break;
    case 0xA00D:
        draw_sprite(guest, {static_cast<i16>(cpu.get_data_register(0)), static_cast<i16>(cpu.get_data_register(1))},
                    cpu.get_address_register(0), cpu.get_address_register(2));
        break;
    case 0xA00E:
        copy_raster(guest, {guest, line_a::contrl}, guest.read_word(line_a::copytran) != 0, std::nullopt);
        break;
    default: guest.fail_unimplemented("Line-A call $A00F (seed fill)");
    }
    return std::nullopt;
}

}  // namespace wick::bench::firmware::tos
