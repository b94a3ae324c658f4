#include "bench/firmware/tos/console.hpp"

#include "bench/firmware/tos/rom.hpp"
#include "bench/firmware/tos/variables.hpp"
#include "bench/st/chipset/shifter.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr u32 row_count = 25;
constexpr u32 row_size = st::chipset::screen_size / row_count;
constexpr u8 escape = 27;

// What EmuTOS takes beyond the measured accesses, as in call_costs.cpp.
constexpr Cycles cursor_cycles = 760;
constexpr Cycles glyph_cycles = 900, glyph_plane_cycles = 310;
constexpr Cycles erase_cycles = 7000, erase_cell_plane_cycles = 90, erase_row_cycles = 13'700;

u32 get_row_address(Guest& guest, u32 row) { return guest.read_long(sysvar::v_bas_ad) + row * row_size; }

}  // namespace

void Console::reset(Guest& guest, u32 resolution) {
    terminal_ = {.plane_count = 4U >> resolution,
                 .column_count = resolution == 0 ? 40U : 80U,
                 .cell_height = resolution == 2 ? 16U : 8U};
    const u32 width = 8 * terminal_.column_count;
    const u32 height = row_count * terminal_.cell_height;
    const u32 line_size = st::chipset::screen_size / height;
    // The Line-A variables that describe the screen, as pairs of offset and value.
    const std::pair<i32, u32> variables[] = {
        {0, terminal_.plane_count},
        {2, line_size},
        {-2, line_size},
        {-4, height},
        {-12, width},
        {-40, row_size},
        {-42, row_count - 1},
        {-44, terminal_.column_count - 1},
        {-46, terminal_.cell_height},
        {-666, 1U << terminal_.plane_count},
        {-692, width - 1},
        {-690, height - 1},
    };
    for (const auto& [offset, value] : variables) guest.write_word(sysvar::line_a_variables + offset, value);
    guest.write_long(sysvar::line_a_variables - 22,
                     resolution == 2 ? Rom::get_instance().large_bitmap : Rom::get_instance().small_bitmap);
}

void Console::clear_screen(Guest& guest) {
    erase_rows(guest, 0, row_count);
    set_cursor(0, 0);
}

void Console::print_character(Guest& guest, u8 character) {
    Terminal& terminal = terminal_;
    transcript.add_terminal_character(character);
    switch (std::exchange(terminal.parser_state, ParserState::text)) {
    case ParserState::text:
        return character < ' ' ? execute_control_code(guest, character) : draw_glyph(guest, character);
    case ParserState::command: return execute_escape_sequence(guest, character);
    case ParserState::row: terminal.parser_state = ParserState::column; return set_cursor(0, character - ' ');
    case ParserState::column: guest.used_cycles += cursor_cycles; return move_cursor(character - ' ', 0);
    case ParserState::foreground: terminal.foreground = character & 15; return;
    case ParserState::background: terminal.background = character & 15; return;
    }
}

void Console::print_glyph(Guest& guest, u8 character) {
    transcript.add_glyph(character);
    draw_glyph(guest, character);
}

void Console::draw_glyph(Guest& guest, u8 character) {
    Terminal& terminal = terminal_;
    guest.used_cycles += glyph_cycles + glyph_plane_cycles * terminal.plane_count;
    draw_cell(guest, terminal.cursor, character, terminal.is_reverse_video ? terminal.background : terminal.foreground,
              terminal.is_reverse_video ? terminal.foreground : terminal.background);
    if (terminal.cursor.column + 1 < terminal.column_count) {
        ++terminal.cursor.column;
    } else if (terminal.is_wrap_enabled) {
        terminal.cursor.column = 0;
        advance_line(guest);
    }
}

void Console::execute_control_code(Guest& guest, u8 code) {
    if (code != escape) guest.used_cycles += cursor_cycles;
    switch (code) {
    case '\b': return move_cursor(-1, 0);
    case '\t': return move_cursor(static_cast<i32>(8 - terminal_.cursor.column % 8), 0);
    case '\n':
    case '\v':
    case '\f': return advance_line(guest);
    case '\r': terminal_.cursor.column = 0; return;
    case escape: terminal_.parser_state = ParserState::command; return;
    default: return;
    }
}

void Console::execute_escape_sequence(Guest& guest, u8 letter) {
    Terminal& terminal = terminal_;
    const auto [column, row] = terminal.cursor;
    if (std::string_view("ABCDEHILMkl").contains(static_cast<char>(letter))) guest.used_cycles += cursor_cycles;
    switch (letter) {
    case 'A': return move_cursor(0, -1);
    case 'B': return move_cursor(0, 1);
    case 'C': return move_cursor(1, 0);
    case 'D': return move_cursor(-1, 0);
    case 'E': return clear_screen(guest);
    case 'H': return set_cursor(0, 0);
    case 'I': return row == 0 ? insert_row(guest, 0) : move_cursor(0, -1);
    case 'J': erase_cells(guest, column, terminal.column_count); return erase_rows(guest, row + 1, row_count);
    case 'K': return erase_cells(guest, column, terminal.column_count);
    case 'L': terminal.cursor.column = 0; return insert_row(guest, row);
    case 'M': terminal.cursor.column = 0; return delete_row(guest, row);
    case 'Y': terminal.parser_state = ParserState::row; return;
    case 'b': terminal.parser_state = ParserState::foreground; return;
    case 'c': terminal.parser_state = ParserState::background; return;
    case 'd': erase_cells(guest, 0, column + 1); return erase_rows(guest, 0, row);
    case 'j': terminal.saved_cursor = terminal.cursor; return;
    case 'k': terminal.cursor = std::exchange(terminal.saved_cursor, {}); return;
    case 'l': terminal.cursor.column = 0; return erase_rows(guest, row, row + 1);
    case 'o': return erase_cells(guest, 0, column + 1);
    case 'p':
    case 'q': terminal.is_reverse_video = letter == 'p'; return;
    case 'v':
    case 'w': terminal.is_wrap_enabled = letter == 'v'; return;
    default: return;
    }
}

void Console::set_cursor(i32 column, i32 row) {
    terminal_.cursor.column = std::clamp<i32>(column, 0, static_cast<i32>(terminal_.column_count - 1));
    terminal_.cursor.row = std::clamp<i32>(row, 0, row_count - 1);
}

void Console::move_cursor(i32 column_delta, i32 row_delta) {
    set_cursor(static_cast<i32>(terminal_.cursor.column) + column_delta,
               static_cast<i32>(terminal_.cursor.row) + row_delta);
}

void Console::advance_line(Guest& guest) {
    if (terminal_.cursor.row == row_count - 1) return delete_row(guest, 0);
    ++terminal_.cursor.row;
}

void Console::draw_cell(Guest& guest, Position cell, u8 character, u32 foreground, u32 background) const {
    const Terminal& terminal = terminal_;
    const u32 top = get_row_address(guest, cell.row) + (cell.column & ~1U) * terminal.plane_count + cell.column % 2;
    for (u32 line = 0; line < terminal.cell_height; ++line) {
        const u32 glyph_bits = Rom::get_instance().get_glyph_row(character, terminal.cell_height, line);
        for (u32 plane = 0; plane < terminal.plane_count; ++plane) {
            const u32 bits =
                ((foreground >> plane & 1) != 0 ? glyph_bits : 0) | ((background >> plane & 1) != 0 ? ~glyph_bits : 0);
            guest.write_byte(top + line * terminal.column_count * terminal.plane_count + 2 * plane, bits);
        }
    }
}

void Console::erase_cells(Guest& guest, u32 first, u32 end) const {
    guest.used_cycles += erase_cycles + erase_cell_plane_cycles * terminal_.plane_count * (end - first);
    for (u32 column = first; column < end; ++column)
        draw_cell(guest, {column, terminal_.cursor.row}, ' ', 0, terminal_.background);
}

void Console::erase_rows(Guest& guest, u32 first, u32 end) const {
    guest.used_cycles += erase_cycles + erase_row_cycles * (end - first);
    Bytes blank(row_size);
    for (u32 i = 0; i < row_size; ++i)
        blank[i] = (terminal_.background >> (i / 2 & (terminal_.plane_count - 1)) & 1) != 0 ? 0xFF : 0;
    for (u32 row = first; row < end; ++row) guest.write_block(get_row_address(guest, row), blank);
}

void Console::delete_row(Guest& guest, u32 row) const {
    const u32 address = get_row_address(guest, row);
    guest.write_block(address, guest.read_block(address + row_size, (row_count - 1 - row) * row_size));
    erase_rows(guest, row_count - 1, row_count);
}

void Console::insert_row(Guest& guest, u32 row) const {
    const u32 address = get_row_address(guest, row);
    guest.write_block(address + row_size, guest.read_block(address, (row_count - 1 - row) * row_size));
    erase_rows(guest, row, row + 1);
}

}  // namespace wick::bench::firmware::tos
