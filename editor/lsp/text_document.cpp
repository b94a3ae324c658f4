#include "editor/lsp/text_document.hpp"

#include <algorithm>
#include <ranges>

#include "support/byte_order_mark.hpp"
#include "support/utf8.hpp"

namespace wick::editor::lsp {

TextEncoding detect_encoding(std::string_view text) {
    return convert_to_valid_utf8(text) == text ? TextEncoding::utf8 : TextEncoding::code_page;
}

TextDocument::TextDocument(std::string text, TextEncoding encoding) : text_(std::move(text)), encoding_(encoding) {
    line_offsets_.push_back(text_.size() - strip_byte_order_mark(text_).size());
    const std::string_view view = text_;
    for (std::size_t offset = 0; offset < view.size(); ++offset) {
        if (view[offset] == '\n' || (view[offset] == '\r' && text_[offset + 1] != '\n'))
            line_offsets_.push_back(offset + 1);
    }
}

std::string_view TextDocument::get_line(u32 line_number) const {
    if (line_number - 1 >= line_offsets_.size()) return {};
    const std::size_t start = line_offsets_[line_number - 1];
    std::string_view line = std::string_view(text_).substr(start, to_text_index(line_number + 1, 0) - start);
    while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
    return line;
}

/// Returns the number of UTF-16 code units of the character that starts with `byte`, or 0 for a continuation byte.
u32 TextDocument::count_utf16_units(char byte) const {
    if (encoding_ == TextEncoding::code_page) return 1;
    return is_utf8_continuation(byte) ? 0 : static_cast<u8>(byte) >= 0xF0 ? 2 : 1;
}

u32 TextDocument::to_utf16_offset(u32 line_number, u32 byte_offset) const {
    u32 unit_count = 0;
    for (const char byte : get_line(line_number).substr(0, byte_offset)) unit_count += count_utf16_units(byte);
    return unit_count;
}

u32 TextDocument::to_byte_offset(u32 line_number, u32 utf16_offset) const {
    const std::string_view line = get_line(line_number);
    u32 offset = 0;
    for (u64 unit_count = 0; offset < line.size(); ++offset) {
        unit_count += count_utf16_units(line[offset]);
        if (unit_count > utf16_offset) break;
    }
    return offset;
}

std::size_t TextDocument::to_text_index(u32 line_number, u32 byte_offset) const {
    return line_number - 1 < line_offsets_.size() ? line_offsets_[line_number - 1] + byte_offset : text_.size();
}

TextDocument TextDocument::replace_ranges(std::span<const TextRange> ranges, std::string_view replacement) const {
    std::string result;
    std::size_t copied_size = 0;
    for (const TextRange& range : ranges) {
        const std::size_t start = to_text_index(range.line, range.offset);
        (result += std::string_view(text_).substr(copied_size, start - copied_size)) += replacement;
        copied_size = start + range.size;
    }
    return TextDocument(result += std::string_view(text_).substr(copied_size), encoding_);
}

TextDocument TextDocument::convert_to_code_page() const {
    constexpr char inverted_question_mark = '\xBF';
    std::string result;
    for (const char16_t unit : convert_utf8_to_utf16(strip_byte_order_mark(text_)))
        result += unit <= 0xFF ? static_cast<char>(unit) : inverted_question_mark;
    return TextDocument(std::move(result), TextEncoding::code_page);
}

void TextEditor::append_lines(const TextDocument& document) {
    // If lines follow, the document ends with a line end, and its empty last line is the start of the next.
    const u32 line_count = document.get_line_count() - (lines_after_gap_.empty() ? 0 : 1);
    std::size_t start = 0;
    for (u32 line = 1; line <= line_count; ++line) {
        const std::size_t end = document.to_text_index(line + 1, 0);
        lines_before_gap_.push_back(document.get_text().substr(start, end - start));
        start = end;
    }
}

void TextEditor::move_gap(u32 line_number) {
    const auto move_line = [](std::vector<std::string>& source, std::vector<std::string>& destination) {
        destination.push_back(std::move(source.back()));
        source.pop_back();
    };
    while (lines_before_gap_.size() > line_number) move_line(lines_before_gap_, lines_after_gap_);
    while (lines_before_gap_.size() < line_number && !lines_after_gap_.empty())
        move_line(lines_after_gap_, lines_before_gap_);
}

void TextEditor::replace_range(Utf16Position start, Utf16Position end, std::string_view replacement) {
    move_gap(end.line);
    // The line before `start` is included, because the edit may put an LF after its CR.
    const auto kept_count =
        static_cast<u32>(std::max<std::size_t>(std::min<std::size_t>(start.line, lines_before_gap_.size()), 2) - 2);
    std::string text;
    for (const std::string& line : lines_before_gap_ | std::views::drop(kept_count)) text += line;
    lines_before_gap_.resize(kept_count);

    const TextDocument excerpt(text);
    const auto get_index = [&](Utf16Position position) {
        const u32 line = position.line - kept_count;
        return excerpt.to_text_index(line, excerpt.to_byte_offset(line, position.utf16_offset));
    };
    text.replace(get_index(start), get_index(end) - get_index(start), replacement);
    append_lines(TextDocument(std::move(text)));
}

std::string TextEditor::get_text() const {
    std::string text;
    for (const std::string& line : lines_before_gap_) text += line;
    for (const std::string& line : lines_after_gap_ | std::views::reverse) text += line;
    return text;
}

}  // namespace wick::editor::lsp
