// Splits a source file into statements at line ends and colons, and removes comments.
#include "assembler/z80/lines.hpp"

#include "assembler/parser/text_vector.hpp"
#include "assembler/z80/line_splitter.hpp"

#include <cstring>

namespace wick::assembler::z80 {
namespace {

constexpr auto not_found = std::string_view::npos;

bool starts_with_word(std::string_view text, std::string_view word) {
    return equals_ignoring_case(text.substr(0, word.size()), word) &&
           (text.size() == word.size() || is_blank(text[word.size()]) || text[word.size()] == ';' ||
            text[word.size()] == '/' || text[word.size()] == '\n');
}

/// Returns the first character from `position` that the splitter must examine, or `end`.
[[gnu::always_inline]] inline const char* find_special_character(const char* position, const char* end) {
    return parser::find_first_match(position, end, [](auto c) {
        return (c < ' ' && c != '\t') || c == ';' || c == '/' || c == ':' || c == '"' || c == '\'' || c == '\\' ||
               c == '_';
    });
}

class LineSplitter {
public:
    LineSplitter(parser::Source& source, DialectContext& dialect, const Keywords& keywords, Defines& defines)
        : dialect_(dialect),
          keywords_(keywords),
          defines_(defines),
          source_(source),
          text_(source.get_text()),
          editable_(source.get_mutable_text()) {}

    void split() {
        source_.reserve_segments();
        for (add_plain_lines(); position_ < text_.size(); add_plain_lines()) {
            split_line();
            ++position_;
            ++line_number_;
        }
    }

private:
    char peek_char(std::size_t offset = 0) const {
        return position_ + offset < text_.size() ? text_[position_ + offset] : '\n';
    }
    std::size_t find_line_end() const { return std::min(text_.find('\n', position_), text_.size()); }

    /// Adds the lines from `position_` that have at most a label, one statement and a `;` comment, with no special
    /// character. Most lines do, and this loop keeps its state in registers.
    void add_plain_lines() {
        if (position_ >= terminated_size_) return;
        const char* const end = text_.data() + terminated_size_;
        const char* start = text_.data() + position_;
        u32 number = line_number_;
        for (; start != end; ++number) {
            // The line end is found first, so that the processor can overlap the work on consecutive lines.
            const char* const line_end = static_cast<const char*>(std::memchr(start, '\n', end - start));
            const char* first = start;
            while (is_blank(*first)) ++first;
            const char* stop = first;
            for (;; ++stop) {
                stop = find_special_character(stop, end);
                if (*stop != '_' || stop == first || !is_alphanumeric(stop[-1])) break;
            }
            if (*stop == ':' && first == start && stop != first &&
                dialect_.assembler.expression_parser.find_name_end(first, stop) == stop && stop[1] == '\n')
                ++stop;
            const bool may_open_script = stop - first >= 3 && (first[1] | 0x20) == 'u' && (first[0] | 0x20) == 'l';
            if ((*stop != '\n' && *stop != ';') || *first == '>' || may_open_script) break;
            const char* last = stop;
            while (last != start && is_blank(last[-1])) --last;
            source_.add_line({start, last}, number, false);
            start = line_end + 1;
        }
        position_ = static_cast<std::size_t>(start - text_.data());
        line_number_ = number;
    }

    /// Splits one line, and leaves `position_` at its end.
    void split_line() {
        start_ = position_;
        follows_colon_ = false;
        while (is_blank(peek_char())) ++position_;
        if (peek_char() == '>') start_ = ++position_;  // an indented label
        first_ = position_;
        const u32 first_number = line_number_;
        while (true) {
            if (position_ < text_.size())
                position_ = static_cast<std::size_t>(
                    find_special_character(&text_[position_], text_.data() + text_.size()) - text_.data());
            const char c = peek_char();
            if (c == '\n' || c == ';' || (c == '/' && peek_char(1) == '/')) break;
            handle_character(c, first_number);
        }
        dialect_.ambiguity.is_resolved |= peek_char() == '/';
        const bool opens_script = add_statement(first_number);
        if (peek_char() != '\n') position_ = find_line_end();
        if (opens_script) add_script_lines();
    }

    void handle_character(char c, u32 number) {
        if (c == '_') {
            if (position_ == 0 || !is_alphanumeric(text_[position_ - 1]))
                defines_.detect_predefined_name(text_.substr(position_));
        } else if (c == ':' && !is_label_colon()) {
            return split_at_colon(number);
        } else if (is_quote(c) && is_string_start(text_, position_)) {
            if (string_limit_ <= position_) string_limit_ = find_line_end();
            position_ = find_string_end(text_.substr(0, string_limit_), position_);
            return;
        } else if (c == '/' && peek_char(1) == '*') {
            return erase_block_comment();
        } else if (c == '\\' && position_ + 1 < text_.size() && peek_char(1) == '\n') {
            editable_[position_] = editable_[position_ + 1] = ' ';
            ++line_number_;
        } else if (static_cast<u8>(c) < ' ') {
            editable_[position_] = ' ';
        }
        ++position_;
    }

    bool is_label_colon() const {
        if (follows_colon_ || position_ == first_) return false;
        const std::string_view word = text_.substr(first_, position_ - first_);
        const std::string_view suffix(dialect_.assembler.expression_parser.find_name_end(word.begin(), word.end()),
                                      word.end());
        if (first_ == start_) return suffix.empty() || (suffix.size() == 2 && suffix[0] == '+');
        return suffix.empty() && dialect_.mode == DialectMode::unnamed && keywords_.find_keyword(word) == nullptr;
    }

    void split_at_colon(u32 number) {
        const bool opens_script = add_statement(number);
        follows_colon_ = true;
        // `::` and `:.:` end the range that SIZEOF measures.
        const std::size_t mark = peek_char(1) == ':' ? 2 : peek_char(1) == '.' && peek_char(2) == ':' ? 3 : 0;
        if (mark != 0) source_.add_line(text_.substr(position_, mark), number, true);
        start_ = position_ += std::max<std::size_t>(mark, 1);
        if (opens_script) add_script_lines();
        while (is_blank(peek_char())) ++position_;
        first_ = position_;
    }

    /// Adds the statement that ends at `position_`, and returns whether it is a LUA directive.
    bool add_statement(u32 number) {
        std::size_t last = position_;
        while (last > start_ && is_blank(text_[last - 1])) --last;
        source_.add_line({text_.data() + start_, last - start_}, number, follows_colon_);
        return first_ + 3 <= last && to_lower(text_[first_ + 1]) == 'u' &&
               starts_with_word(text_.substr(first_, last - first_), "lua");
    }

    /// Adds the lines of a Lua block without splitting them, and stops at the end of the last one.
    void add_script_lines() {
        std::size_t last = find_line_end();
        while (last < text_.size() && !is_end_of_script(text_.substr(last + 1))) {
            last = std::min(text_.find('\n', last + 1), text_.size());
        }
        if (last == text_.size()) return;
        for (bool first = true; true; first = false, ++position_, ++line_number_) {
            const std::size_t stop = find_line_end();
            if (!first || stop != position_) {
                source_.add_line(text_.substr(position_, stop - position_), line_number_, first);
                source_.lines.back().block_role = parser::BlockRole::none;
            }
            start_ = position_ = stop;
            if (stop == last) break;
        }
        defines_.enable_predefined_names();
    }

    /// Replaces a block comment with spaces. Block comments can be nested.
    void erase_block_comment() {
        dialect_.ambiguity.is_resolved = true;
        int depth = 0;
        std::size_t position = position_;
        do {
            if (position >= text_.size())
                throw Error(diag::unclosed_block, {source_.path.string(), line_number_},
                            "the comment has no closing */");
            const std::string_view pair = text_.substr(position, 2);
            const int change = pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
            depth += change;
            if (change != 0) editable_[position++] = ' ';
            if (text_[position] != '\n') editable_[position] = ' ';
            ++position;
        } while (depth > 0);
    }

    DialectContext& dialect_;
    const Keywords& keywords_;
    Defines& defines_;
    parser::Source& source_;
    std::string_view text_;
    std::span<char> editable_;
    std::size_t terminated_size_ = text_.rfind('\n') + 1;  ///< of the text up to its last line end
    std::size_t position_ = 0;
    std::size_t start_ = 0;         ///< the start of the current statement
    std::size_t first_ = 0;         ///< the first non-blank character of the current statement
    std::size_t string_limit_ = 0;  ///< the end of the last line that contained a string
    u32 line_number_ = 1;
    bool follows_colon_ = false;
};

}  // namespace

std::size_t find_string_end(std::string_view text, std::size_t position) {
    const char quote = text[position];
    for (++position; position < text.size() && text[position] != quote; ++position) {
        if (quote == '"' && text[position] == '\\') ++position;
    }
    return std::min(position + 1, text.size());
}

bool is_string_start(std::string_view text, std::size_t position) {
    if (!is_quote(text[position])) return false;
    if (text[position] == '"' || position == 0 || !is_alphanumeric(text[position - 1])) return true;
    // An apostrophe directly after a mnemonic does start a string, as in `cp'a'`.
    std::size_t start = position;
    while (start > 0 && is_letter(text[start - 1])) --start;
    const bool is_word = start != position && (start == 0 || is_blank(text[start - 1]));
    return is_word && !equals_ignoring_case(text.substr(start, position - start), "af");
}

std::string_view strip_comment(std::string_view line, bool allows_slashes) {
    std::size_t position = 0;
    while (position < line.size()) {
        const char* const delimiter = parser::find_first_match(&line[position], line.data() + line.size(), [](auto c) {
            return c == ';' || c == '/' || c == '"' || c == '\'';
        });
        position = static_cast<std::size_t>(delimiter - line.data());
        if (position == line.size() || *delimiter == ';' || (allows_slashes && line.substr(position, 2) == "//")) break;
        position = is_string_start(line, position) ? find_string_end(line, position) : position + 1;
    }
    while (position > 0 && static_cast<u8>(line[position - 1]) <= ' ') --position;
    return line.substr(0, position);
}

bool is_end_of_script(std::string_view line) {
    const std::size_t first = line.find_first_not_of(" \t");
    return first != not_found && starts_with_word(line.substr(first), "endlua");
}

void split_source(parser::Source& source, DialectContext& dialect, const Keywords& keywords, Defines& defines) {
    if (!dialect.is_pasmo()) return LineSplitter(source, dialect, keywords, defines).split();
    u32 number = 0;
    for (const std::string_view line : wick::split(source.get_text(), '\n')) {
        if (line.data() != source.get_text().end()) source.add_line(strip_comment(line, false), ++number, false);
    }
}

}  // namespace wick::assembler::z80
