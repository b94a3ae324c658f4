#pragma once

#include "bench/firmware/tos/guest.hpp"
#include "bench/firmware/tos/transcript.hpp"

namespace wick::bench::firmware::tos {

/// The VT52 terminal emulator. It draws on the logical screen and keeps a transcript. It never draws the cursor.
class Console {
public:
    /// Resets the terminal state and the Line-A variables for `resolution`. Does not clear the screen.
    void reset(Guest& guest, u32 resolution);
    void clear_screen(Guest& guest);

    void print_character(Guest& guest, u8 character);
    /// Draws `character` as a glyph, even if it is a control code.
    void print_glyph(Guest& guest, u8 character);

    Transcript transcript;

private:
    enum class ParserState : u8 { text, command, row, column, foreground, background };

    struct Position {
        u32 column = 0;
        u32 row = 0;
    };

    struct Terminal {
        u32 plane_count = 4;
        u32 column_count = 40;
        u32 cell_height = 8;
        Position cursor;
        Position saved_cursor;
        u32 foreground = 15;
        u32 background = 0;
        bool is_reverse_video = false;
        bool is_wrap_enabled = false;
        ParserState parser_state = ParserState::text;
    };

    void draw_glyph(Guest& guest, u8 character);
    void execute_control_code(Guest& guest, u8 code);
    void execute_escape_sequence(Guest& guest, u8 letter);
    void set_cursor(i32 column, i32 row);
    void move_cursor(i32 column_delta, i32 row_delta);
    void advance_line(Guest& guest);
    void draw_cell(Guest& guest, Position cell, u8 character, u32 foreground, u32 background) const;
    /// Erases the columns from `first` up to but excluding `end` in the cursor's row. `erase_rows` does the same for
    /// rows.
    void erase_cells(Guest& guest, u32 first, u32 end) const;
    void erase_rows(Guest& guest, u32 first, u32 end) const;
    void delete_row(Guest& guest, u32 row) const;
    void insert_row(Guest& guest, u32 row) const;

    Terminal terminal_;
};

}  // namespace wick::bench::firmware::tos
