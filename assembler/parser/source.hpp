// A source file: its normalised text, its lines and their parsed statements.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.hpp"

namespace wick::assembler::engine {
class Statement;  // opaque in this directory
}

namespace wick::assembler::parser {

/// The role of a line in the block structure. A skipped line is classified, but not parsed.
enum class BlockRole : u8 { unclassified, none, begin_if, next_branch, end_if, repeat, end_repeat, macro, end_macro };

/// A source line, or one colon-separated segment of a line. It is packed because a source may have millions.
#pragma pack(push, 4)
struct Line {
    const engine::Statement* statement = nullptr;  ///< set once parsed, unless the parse depends on macro arguments
    u32 offset : 27 = 0;
    bool is_continuation : 1 = false;  ///< not the first segment of its line
    BlockRole block_role : 4 = BlockRole::unclassified;
};
#pragma pack(pop)

/// The largest value of Line::offset.
constexpr u32 max_source_size = (1 << 27) - 1;

/// A comment of the form `wick: key=value`. If it is malformed or unknown, `key` is empty and `value` is its text.
struct Pragma {
    u32 line = 0;
    std::string key;
    std::string value;
    bool is_used = false;
};

/// The file name and line number that messages give for a line. A `#line` directive changes them.
struct ReportedPosition {
    std::string file;  ///< empty for the real file
    u32 line = 0;
};

/// A file's text, with LF line ends and no byte order mark.
class Source {
public:
    /// Throws Error if `bytes` is not 8-bit text.
    Source(Path file, Bytes bytes, bool ctrl_z_ends_file);

    std::string_view get_text() const { return as_text(bytes_); }
    /// Returns the text for a front end that replaces block comments with spaces before it splits the lines.
    std::span<char> get_mutable_text() { return {reinterpret_cast<char*>(bytes_.data()), bytes_.size()}; }

    /// Adds one Line for each line of the text.
    void split_at_line_ends();
    /// Adds a Line for `segment`, a substring of `get_text()`. `line_number` must not decrease from call to call.
    void add_line(std::string_view segment, u32 line_number, bool is_continuation) {
        append_line(segment.data(), is_continuation);
        segments_.push_back({line_number, static_cast<u32>(segment.size())});
    }
    /// Reserves memory for the calls of `add_line`.
    void reserve_segments();

    /// Returns the text of `line`, which is an element of `lines`.
    std::string_view get_segment_text(const Line& line) const {
        return get_segment_text(static_cast<std::size_t>(&line - lines.data()));
    }
    std::string_view get_segment_text(std::size_t index) const {
        const Line& line = lines[index];
        const char* start = get_text().data() + line.offset;
        if (!segments_.empty()) return {start, segments_[index].size};
        return &line == &lines.back() ? get_whole_line(line)
                                      : std::string_view(start, lines[index + 1].offset - 1U - line.offset);
    }
    /// Returns the whole source line that contains the segment `line`.
    std::string_view get_whole_line(const Line& line) const;
    u32 get_line_number(u32 index) const { return segments_.empty() ? index + 1 : segments_[index].line_number; }
    /// Returns the text of line `line_number`, or "" if there is no such line.
    std::string_view get_line_by_number(u32 line_number) const;

    /// Returns the parse state (see MacroExpander::set_parse_state) of the statement of `lines[index]`.
    u32 get_parse_state(u32 index) const { return parse_states_.empty() ? 0 : parse_states_[index]; }
    void set_parse_state(u32 index, u32 state);

    /// Makes line `line_number` report `position`, and the following lines count from it. An empty file name keeps the
    /// current one.
    void set_reported_position(u32 line_number, ReportedPosition position);
    ReportedPosition get_reported_position(u32 line_number) const;

    Path path;
    u32 file = 0;  ///< index in the object's files
    std::vector<Line> lines;
    std::vector<Pragma> pragmas;
    bool is_split = false;

private:
    struct Segment {
        u32 line_number;
        u32 size;
    };

    void append_line(const char* start, bool is_continuation) {
        Line line;
        line.offset = static_cast<u32>(start - get_text().data()) & max_source_size;
        line.is_continuation = is_continuation;
        lines.push_back(line);
    }

    Bytes bytes_;
    std::vector<Segment> segments_;  ///< empty if each Line is a whole line
    std::map<u32, ReportedPosition> reported_positions_;
    std::vector<u32> parse_states_;  ///< empty while every state is 0
};

/// Returns the pragmas in `text`, whose line ends need not be normalised.
std::vector<Pragma> find_pragmas(std::string_view text);

}  // namespace wick::assembler::parser
