#include "assembler/parser/source.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "assembler/parser/diagnostic_ids.hpp"
#include "assembler/parser/text_vector.hpp"
#include "support/byte_order_mark.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {
namespace {

constexpr char ctrl_z = '\x1A';
constexpr auto not_found = std::string_view::npos;

std::size_t find_line_start(std::string_view text, std::size_t offset) {
    return offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
}

void check_text_encoding(const Path& path, std::string_view text) {
    const auto fail_encoding = [&](std::string_view message) {
        throw Error(diag::invalid_source_encoding, {path.string(), 1}, std::string(message));
    };
    if (is_utf16(text)) {
        fail_encoding("the file is UTF-16; save it as UTF-8 or in an 8-bit code page");
    }
    // Old editors pad the end of a file with NUL bytes. A NUL near the start that is not padding indicates binary data.
    const std::string_view start = text.substr(0, 512);
    const std::size_t nul_offset = start.find('\0');
    if (nul_offset == not_found || (nul_offset > 0 && text.find_first_not_of('\0', nul_offset) == not_found)) return;
    if (nul_offset == 0 || !start.substr(0, nul_offset).contains(ctrl_z)) {
        fail_encoding(
            fmt::format("the file is binary data or UTF-16 text (NUL at offset {}), not assembly source", nul_offset));
    }
}

void normalise_line_ends(Bytes& bytes) {
    const std::string_view text = as_text(bytes);
    std::size_t size = text.find('\r');
    if (size == not_found) return;
    for (std::size_t offset = size; offset < text.size();) {
        // `offset` is at a CR. CR CR LF, which results from converting a file twice, is one line end.
        offset += text.substr(offset, 3) == "\r\r\n" ? 3 : text.substr(offset, 2) == "\r\n" ? 2 : 1;
        const std::size_t length = std::min(text.find('\r', offset), text.size()) - offset;
        bytes[size++] = '\n';
        std::memmove(bytes.data() + size, bytes.data() + offset, length);
        size += length;
        offset += length;
    }
    bytes.resize(size);
}

/// Replaces UTF-8 no-break spaces outside strings with spaces. Sources copied from web pages are indented with them.
void replace_no_break_spaces(Bytes& bytes) {
    const std::string_view text = as_text(bytes);
    for (std::size_t offset = 0; (offset = text.find('\xC2', offset)) != not_found; ++offset) {
        if (text.substr(offset, 2) != "\xC2\xA0") continue;
        char quote = 0;
        for (offset = find_line_start(text, offset); offset < text.size() && text[offset] != '\n'; ++offset) {
            if (quote == 0 && text.substr(offset, 2) == "\xC2\xA0") bytes[offset] = bytes[offset + 1] = ' ';
            if (text[offset] == quote) {
                quote = 0;
            } else if (quote == 0 && (text[offset] == '"' || text[offset] == '\'')) {
                quote = text[offset];
            }
        }
    }
}

/// Replaces a Ctrl-Z at the start or end of a line with a space, or truncates the text there if `ends_file` is set.
/// A Ctrl-Z elsewhere may be data in a string.
void remove_ctrl_z(Bytes& bytes, bool ends_file) {
    const std::string_view text = as_text(bytes);
    for (std::size_t offset = 0; (offset = text.find(ctrl_z, offset)) != not_found; ++offset) {
        const bool ends_line = offset + 1 == text.size() || text[offset + 1] == '\n' || text[offset + 1] == ctrl_z;
        if (!ends_line && offset != 0 && text[offset - 1] != '\n') continue;
        if (ends_file) return bytes.resize(offset);
        bytes[offset] = ' ';
    }
}

}  // namespace

Source::Source(Path file_path, Bytes bytes, bool ctrl_z_ends_file)
    : path(std::move(file_path)), bytes_(std::move(bytes)) {
    if (bytes_.size() > max_source_size)
        throw Error(diag::limit_exceeded, {path.string(), 1}, "the source file exceeds the size limit of 128 MiB");
    check_text_encoding(path, get_text());
    bytes_.erase(bytes_.begin(), bytes_.end() - std::ssize(strip_byte_order_mark(get_text())));
    while (!bytes_.empty() && bytes_.back() == 0) bytes_.pop_back();
    normalise_line_ends(bytes_);
    // One search serves both functions, as few sources have either character.
    const char* const end = get_text().data() + bytes_.size();
    if (find_first_match(get_text().data(), end, [](auto c) { return c == ctrl_z || c == 0xC2; }) != end) {
        remove_ctrl_z(bytes_, ctrl_z_ends_file);
        replace_no_break_spaces(bytes_);
    }
    pragmas = find_pragmas(get_text());
}

void Source::split_at_line_ends() {
    const std::string_view text = get_text();
    // Over-allocate: untouched pages use no memory, whereas reallocation would copy the lines.
    lines.reserve(text.size() / 8 + 1);
    if (text.empty()) return;
    append_line(text.data(), false);
    // A line end that is the last byte starts no line.
    const std::size_t size = text.size() - 1;
    std::size_t offset = 0;
    for (; offset + text_block_size <= size; offset += text_block_size) {
        for (u64 mask = match_block(&text[offset], [](auto c) { return c == '\n'; }); mask != 0; mask &= mask - 1)
            append_line(&text[offset] + std::countr_zero(mask) + 1, false);
    }
    for (; offset < size; ++offset) {
        if (text[offset] == '\n') append_line(&text[offset] + 1, false);
    }
}

void Source::reserve_segments() {
    lines.reserve(bytes_.size() / 16 + 1);
    segments_.reserve(lines.capacity());
}

std::string_view Source::get_whole_line(const Line& line) const {
    const std::string_view rest = get_text().substr(find_line_start(get_text(), line.offset));
    return rest.substr(0, rest.find('\n'));
}

std::string_view Source::get_line_by_number(u32 line_number) const {
    const auto segment = std::ranges::lower_bound(segments_, line_number, {}, &Segment::line_number);
    const std::size_t index =
        segments_.empty() ? line_number - 1 : static_cast<std::size_t>(segment - segments_.begin());
    return index < lines.size() ? get_whole_line(lines[index]) : std::string_view();
}

void Source::set_reported_position(u32 line_number, ReportedPosition position) {
    if (position.file.empty()) position.file = get_reported_position(line_number - 1).file;
    reported_positions_[line_number] = std::move(position);
}

ReportedPosition Source::get_reported_position(u32 line_number) const {
    const auto next = reported_positions_.upper_bound(line_number);
    if (next == reported_positions_.begin()) return {.line = line_number};
    const auto& [first_line_number, position] = *std::prev(next);
    return {position.file, position.line + (line_number - first_line_number)};
}

void Source::set_parse_state(u32 index, u32 state) {
    parse_states_.resize(lines.size());
    parse_states_[index] = state;
}

}  // namespace wick::assembler::parser
