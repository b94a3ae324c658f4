#pragma once

#include <compare>
#include <string>
#include <vector>

#include "editor/file_uri.hpp"

namespace wick::editor::lsp {

/// Bytes within one line of a file.
struct TextRange {
    Path path;       ///< absolute and normalised
    u32 line = 0;    ///< counted from 1, as in diagnostics
    u32 offset = 0;  ///< in bytes from the start of the line
    u32 size = 0;

    auto operator<=>(const TextRange&) const = default;
};

enum class TextEncoding : u8 { utf8, code_page };

/// Returns `code_page` if `text` is not valid UTF-8.
TextEncoding detect_encoding(std::string_view text);

/// A file's text, divided into lines as the assembler divides it.
class TextDocument {
public:
    explicit TextDocument(std::string text = {}, TextEncoding encoding = TextEncoding::utf8);

    const std::string& get_text() const { return text_; }
    u32 get_line_count() const { return static_cast<u32>(line_offsets_.size()); }
    /// Returns line `line_number` without its line end, or "" if there is no such line.
    std::string_view get_line(u32 line_number) const;

    /// Converts a byte offset in a line to the protocol's unit, a count of UTF-16 code units.
    u32 to_utf16_offset(u32 line_number, u32 byte_offset) const;
    u32 to_byte_offset(u32 line_number, u32 utf16_offset) const;
    /// Returns the index in the text of `byte_offset` in a line, or the size of the text if there is no such line.
    std::size_t to_text_index(u32 line_number, u32 byte_offset) const;

    /// Returns the document with each of `ranges`, which are sorted and disjoint, replaced by `replacement`.
    TextDocument replace_ranges(std::span<const TextRange> ranges, std::string_view replacement) const;
    /// Returns a UTF-8 document with one byte for each UTF-16 code unit: Latin-1 where it has the character.
    TextDocument convert_to_code_page() const;

private:
    u32 count_utf16_units(char byte) const;

    std::string text_;
    TextEncoding encoding_;
    std::vector<std::size_t> line_offsets_;
};

/// A position as the protocol gives it, but with the line counted from 1.
struct Utf16Position {
    u32 line = 1;
    u32 utf16_offset = 0;

    auto operator<=>(const Utf16Position&) const = default;
};

/// Applies a series of edits to a UTF-8 text. It is a gap buffer of lines, so an edit takes time in proportion to its
/// distance from the previous one, not to the size of the text.
class TextEditor {
public:
    explicit TextEditor(const TextDocument& document) { append_lines(document); }

    /// `end` must not be before `start`.
    void replace_range(Utf16Position start, Utf16Position end, std::string_view replacement);
    std::string get_text() const;

private:
    void append_lines(const TextDocument& document);
    /// Moves the gap to after line `line_number`, or after the last line.
    void move_gap(u32 line_number);

    std::vector<std::string> lines_before_gap_;  ///< with their line ends
    std::vector<std::string> lines_after_gap_;   ///< in reverse order
};

}  // namespace wick::editor::lsp
