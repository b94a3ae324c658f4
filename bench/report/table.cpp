#include "bench/report/table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "support/utf8.hpp"

namespace wick::bench::report {
namespace {

std::size_t get_display_width(std::string_view text) {
    return text.size() - std::ranges::count_if(text, is_utf8_continuation);
}

}  // namespace

std::string apply_style(std::string_view text, TextStyle style, bool use_colour) {
    constexpr std::array codes{"", "1", "2", "32", "1;31"};
    if (!use_colour || style == TextStyle::plain || text.empty()) return std::string(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(style)], text);
}

Table::Table(std::initializer_list<std::string_view> headings) {
    for (const std::string_view heading : headings) headings_.emplace_back(heading);
}

std::vector<std::size_t> Table::get_used_columns() const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < headings_.size(); ++column) {
        const auto is_filled = [&](const std::vector<Entry>& row) { return !row[column].text.empty(); };
        if (std::ranges::any_of(rows_, is_filled)) columns.push_back(column);
    }
    return columns;
}

std::string Table::format_text(std::string_view indent, bool use_colour) const {
    if (rows_.empty()) return {};
    std::vector<std::vector<Entry>> rows(1);
    for (const std::string& heading : headings_) rows[0].push_back({heading, TextStyle::faint});
    rows.append_range(rows_);

    std::vector<std::string> lines(rows.size(), std::string(indent));
    for (const std::size_t column : get_used_columns()) {
        std::size_t width = 0;
        for (const std::vector<Entry>& row : rows)
            width = std::max(width, get_display_width(sanitize_text(row[column].text)));
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const std::string text = sanitize_text(rows[i][column].text);
            const std::string padding(width - get_display_width(text), ' ');
            const std::string styled_text = apply_style(text, rows[i][column].style, use_colour);
            lines[i] +=
                column == 0 ? fmt::format("{}{}", styled_text, padding) : fmt::format("  {}{}", padding, styled_text);
        }
    }
    for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
    return join(lines, "\n") + '\n';
}

std::string Table::format_markdown() const {
    if (rows_.empty()) return {};
    const std::vector<std::size_t> columns = get_used_columns();
    std::string text;
    for (const std::size_t column : columns) text += fmt::format("| {} ", headings_[column]);
    text += "|\n";
    for (const std::size_t column : columns) text += column == 0 ? "|---" : "|--:";
    text += "|\n";
    for (const std::vector<Entry>& row : rows_) {
        for (const std::size_t column : columns) {
            const std::string_view emphasis =
                row[column].style == TextStyle::failure && !row[column].text.empty() ? "**" : "";
            text += fmt::format("| {0}{1}{0} ", emphasis, escape_markdown(row[column].text));
        }
        text += "|\n";
    }
    return text;
}

std::string format_percentage(i64 part, i64 total) {
    return fmt::format("{:.1f}%", total == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(total));
}

std::string sanitize_text(std::string_view text) {
    std::string sanitized;
    for (const char c : convert_to_valid_utf8(text)) {
        const auto byte = static_cast<u8>(c);
        const bool is_high_control = byte >= 0x80 && byte < 0xA0 && sanitized.ends_with('\xC2');
        if (is_high_control) sanitized.pop_back();
        sanitized += is_high_control || byte == 0x7F || (byte < ' ' && c != '\t' && c != '\n') ? '?' : c;
    }
    return sanitized;
}

std::string escape_markdown(std::string_view text) {
    std::string escaped;
    for (const char c : sanitize_text(text)) {
        if (std::string_view("\\`*_[]<>|&~$#!").contains(c)) escaped += '\\';
        escaped += c == '\n' ? ' ' : c;
    }
    return escaped;
}

std::string indent_lines(std::string_view lines, std::string_view indent) {
    std::string text;
    for (const char c : lines) {
        if (text.empty() || text.back() == '\n') text += indent;
        text += c;
    }
    return text;
}

}  // namespace wick::bench::report
