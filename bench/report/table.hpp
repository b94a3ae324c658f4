#pragma once

#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace wick::bench::report {

enum class TextStyle : u8 { plain, bold, faint, success, failure };

/// Returns `text`, enclosed in the ANSI escape codes for `style` if `use_colour` is set.
std::string apply_style(std::string_view text, TextStyle style, bool use_colour);

/// A text table. The first column is left-aligned and the others are right-aligned. Empty columns are omitted.
class Table {
public:
    struct Entry {
        std::string text;
        TextStyle style = TextStyle::plain;
    };

    explicit Table(std::initializer_list<std::string_view> headings);

    void add_row(std::vector<Entry> row) { rows_.push_back(std::move(row)); }
    /// Returns "" if the table has no rows.
    std::string format_text(std::string_view indent, bool use_colour) const;
    std::string format_markdown() const;

private:
    std::vector<std::size_t> get_used_columns() const;

    std::vector<std::string> headings_;
    std::vector<std::vector<Entry>> rows_;
};

/// Returns `part / total` as text such as "12.5%".
std::string format_percentage(i64 part, i64 total);
/// Converts `text` to valid UTF-8, and replaces control characters other than tab and newline with '?'.
std::string sanitize_text(std::string_view text);
/// Sanitises `text`, escapes Markdown syntax and replaces newlines with spaces.
std::string escape_markdown(std::string_view text);
/// Inserts `indent` before each line.
std::string indent_lines(std::string_view lines, std::string_view indent);

}  // namespace wick::bench::report
