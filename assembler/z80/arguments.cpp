#include "assembler/z80/arguments.hpp"

#include <bit>

#include "assembler/z80/lines.hpp"

namespace wick::assembler::z80 {
namespace {

/// Scans `<...>` and returns its contents, with the escapes `!>` and `!!` resolved. Returns none if there is no `>`.
std::optional<std::string_view> scan_bracketed_argument(Cursor& cursor, parser::Arena& arena) {
    std::string text;
    for (const char* next = cursor.position + 1; next != cursor.end; text += *next++) {
        if (*next == '!' && next + 1 != cursor.end && (next[1] == '!' || next[1] == '>')) {
            ++next;
        } else if (*next == '>') {
            cursor.position = std::find(next, cursor.end, ',');
            cursor.dialect.ambiguity.is_resolved = true;
            return arena.copy(text.append(trim({next + 1, cursor.position})));
        }
    }
    return std::nullopt;
}

}  // namespace

Token scan_identifier(Cursor& cursor) {
    if (!cursor.assembler.expression_parser.is_name_start(cursor.peek_char())) return {};
    const u16 column = cursor.get_column();
    return {cursor.scan_word(), column};
}

Token scan_text(Cursor& cursor) {
    if (cursor.is_exhausted() || *cursor.position == ',') return {};
    const u16 column = cursor.get_column();
    std::string text;
    while (true) {
        const char opener = cursor.peek_char(), closer = opener == '<' ? '>' : opener;
        const bool is_bare = !is_quote(opener) && opener != '<';
        const std::string_view rest = cursor.get_rest().substr(is_bare ? 0 : 1);
        const std::size_t size = is_bare ? rest.find_first_of(" \t,") : rest.find(closer);
        if (!is_bare && size == std::string_view::npos)
            cursor.fail(diag::unterminated_string, "the string has no closing {}", closer);
        const std::string_view part = rest.substr(0, size);
        if (is_bare && part.empty()) cursor.fail_expected(cursor.position, "a string after '..'");
        text += part;
        cursor.position = part.end() + (is_bare ? 0 : 1);
        if (cursor.peek_char() != '.' || !cursor.get_rest().starts_with("..")) break;
        cursor.position += 2;
    }
    return {cursor.dialect.scratch_arena.copy(text), column};
}

std::optional<QuotedString> try_parse_string_item(Cursor& cursor) {
    if (!is_quote(cursor.peek_char())) return std::nullopt;
    Cursor lookahead = cursor;
    QuotedString quoted = parse_quoted_string(lookahead);
    if (quoted.bytes.size() == 1 && !lookahead.is_exhausted() && *lookahead.position != ',' &&
        *lookahead.position != '}')
        return std::nullopt;
    cursor.position = lookahead.position;
    return quoted;
}

ByteItem parse_byte_item(Cursor& cursor) {
    ByteItem item{try_parse_string_item(cursor)};
    if (!item.string) item.value = cursor.parse_expression();
    return item;
}

u8 evaluate_byte(DialectContext& dialect, const Expression& expr) {
    return static_cast<u8>(dialect.truncate_to_size(dialect.evaluate_number(expr), 1, expr.column));
}

void append_byte_item(DialectContext& dialect, Bytes& bytes, const ByteItem& item) {
    if (item.string) return append(bytes, as_bytes(item.string->bytes));
    bytes.push_back(evaluate_byte(dialect, item.value));
}

Alignment evaluate_alignment(DialectContext& dialect, const Expression& boundary, const Expression& fill) {
    Alignment alignment;
    if (boundary)
        alignment.boundary = static_cast<u32>(dialect.evaluate_in_range(boundary, "the alignment", 1, 0x8000));
    if (!std::has_single_bit(alignment.boundary))
        engine::Reporter::fail_line(diag::value_out_of_range, boundary.column,
                                    "the alignment must be a power of two, not {}", alignment.boundary);
    if (fill) alignment.fill = static_cast<u8>(dialect.evaluate_in_range(fill, "the fill byte", 0, 255));
    return alignment;
}

std::string_view scan_macro_argument(Cursor& cursor, parser::Arena& arena) {
    if (cursor.peek_char() == '<' && !cursor.dialect.is_pasmo()) {
        if (const std::optional<std::string_view> bracketed = scan_bracketed_argument(cursor, arena)) return *bracketed;
    }
    const std::string_view rest = cursor.get_rest();
    std::size_t size = 0;
    while (size < rest.size() && rest[size] != ',')
        size = is_string_start(rest, size) ? find_string_end(rest, size) : size + 1;
    cursor.position += size;
    return trim(rest.substr(0, size));
}

std::vector<std::string_view> scan_macro_arguments(Cursor& cursor, parser::Arena& arena) {
    std::vector<std::string_view> arguments;
    if (cursor.is_exhausted()) return arguments;
    do {
        arguments.push_back(scan_macro_argument(cursor, arena));
    } while (cursor.accept_char(','));
    return arguments;
}

Token scan_output_file_name(Cursor& cursor) {
    Token name = scan_text(cursor);
    const Path& prefix = cursor.assembler.options.z80_peer.output_prefix;
    if (!name.text.empty() && !prefix.empty())
        name.text = cursor.dialect.scratch_arena.copy(std::string_view((prefix / name.text).native()));
    return name;
}

const Path& find_input_file(const DialectContext& dialect, const InputFile& file) {
    using Search = engine::FileManager::SearchOrder;
    const Search order = dialect.is_pasmo()        ? Search::working_directory_first
                         : file.has_angle_brackets ? Search::include_directories_first
                                                   : Search::including_directory_first;
    // In a macro, the search starts at the file that is being read, not at the file that defines the macro.
    const parser::Source& including_file =
        *dialect.assembler.expander.find_innermost_frame(engine::Frame::Kind::file)->source;
    return dialect.assembler.files.resolve_path(file.name.text, including_file, order);
}

}  // namespace wick::assembler::z80
