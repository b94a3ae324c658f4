// Parses strings, and the expression operands that are specific to the Z80 dialects.
#include "assembler/z80/terms.hpp"

#include <charconv>

namespace wick::assembler::z80 {
namespace {

using parser::ExpressionParser;

/// Converts `c` from code page 1251 to 866. Bytes that are not Cyrillic letters get the remaining codes.
char to_code_page_866(char c) {
    const int byte = static_cast<u8>(c);
    if (byte < 0x80) return c;
    if (byte == 0xA8 || byte == 0xB8) return static_cast<char>(byte == 0xA8 ? 0xF0 : 0xF1);
    if (byte >= 0xC0) return static_cast<char>(byte - (byte >= 0xF0 ? 0x10 : 0x40));
    if (byte == 0xBF) return ' ';
    return static_cast<char>(byte + (byte < 0xA8 ? 0x30 : byte <= 0xB0 ? 0x2F : byte < 0xB8 ? 0x41 : 0x40));
}

/// Parses an escape sequence. The cursor is after the backslash and before the end of the line.
char parse_sjasmplus_escape(Cursor& cursor) {
    constexpr std::string_view letters = "\\'\"?0ntvbrfaed";
    constexpr std::array<char, letters.size()> codes{'\\', '\'', '"', '?', 0, 10, 9, 11, 8, 13, 12, 7, 27, 127};
    if (!std::string_view("\\'\"?ntra").contains(*cursor.position)) cursor.dialect.record_ambiguity();
    const std::size_t index = letters.find(to_lower(*cursor.position));
    if (index == std::string_view::npos) {
        cursor.dialect.report_sjasmplus_warning(
            diag::escape, cursor.get_column(),
            fmt::format("'\\{}' is not an escape sequence in sjasmplus, so the backslash is kept", *cursor.position));
        return '\\';
    }
    ++cursor.position;
    return codes[index];
}

char parse_pasmo_escape(Cursor& cursor) {
    const bool is_hexadecimal = to_lower(*cursor.position) == 'x';
    if (is_hexadecimal || (*cursor.position >= '0' && *cursor.position <= '7')) {
        const char* first = cursor.position + (is_hexadecimal ? 1 : 0);
        unsigned code = 0;
        cursor.position = std::from_chars(first, first + std::min<i64>(is_hexadecimal ? 2 : 3, cursor.end - first),
                                          code, is_hexadecimal ? 16 : 8)
                              .ptr;
        return static_cast<char>(code);
    }
    const char letter = *cursor.position++;
    if (const std::size_t index = std::string_view("nrta").find(letter); index != std::string_view::npos)
        return "\n\r\t\a"[index];
    if (is_letter(letter)) {
        cursor.assembler.reporter.report_warning(diag::escape, cursor.get_column() - 1U,
                                                 "'\\{0}' is not an escape sequence in pasmo, so it is read as '{0}'",
                                                 letter);
    }
    return letter;
}

void append_quoted_string(Cursor& cursor, QuotedString& quoted) {
    const u16 column = cursor.get_column();
    const char quote = *cursor.position++;
    quoted.has_apostrophes = quote == '\'';
    while (true) {
        if (cursor.position == cursor.end)
            engine::Reporter::fail_line(diag::unterminated_string, column, "the string has no closing quote");
        const char c = *cursor.position++;
        if (c == quote && !(quoted.has_apostrophes && cursor.position != cursor.end && *cursor.position == quote))
            return;
        if (c == quote) ++cursor.position;
        if (c == '\\' && !quoted.has_apostrophes && cursor.position != cursor.end) {
            quoted.bytes += cursor.dialect.is_pasmo() ? parse_pasmo_escape(cursor) : parse_sjasmplus_escape(cursor);
        } else {
            quoted.bytes += cursor.dialect.syntax.dos_text ? to_code_page_866(c) : c;
        }
    }
}

/// Parses one dialect-specific operand and adds it to the expression parser.
class TermParser {
public:
    TermParser(Cursor& cursor, ExpressionParser& parser)
        : cursor_(cursor), dialect_(cursor.dialect), parser_(parser), start_(cursor.position) {}

    bool parse_term() {
        if (is_quote(*cursor_.position)) return parse_character_constant();
        if (dialect_.is_pasmo()) return is_letter(*cursor_.position) ? parse_pasmo_operator() : check_pasmo_number();
        if (is_letter(*cursor_.position)) return parse_sjasmplus_operator();
        if (*cursor_.position == '$') return parse_dollar_term();
        if (*cursor_.position == '{') return parse_memory_read();
        if (*cursor_.position == '?')
            return ++cursor_.position != cursor_.end && parser_.is_name_start(*cursor_.position) &&
                   add_name(cursor_.scan_word());
        return false;
    }

private:
    bool add_term(Term term, u8 operands = 0, u32 payload = 0) {
        if (term != Term::defined) dialect_.ambiguity.is_resolved = true;
        parser_.add_custom_op(static_cast<u8>(term), operands, payload, start_);
        return true;
    }
    bool add_name(std::string_view word) {
        parser_.add_name(parser_.intern_name(word), start_);
        return true;
    }
    bool add_expression() { return parser_.add_expression(cursor_.position, cursor_.end); }

    bool parse_character_constant() {
        const std::string bytes = parse_quoted_string(cursor_).bytes;
        const u16 column = parser_.get_column(start_);
        if (bytes.size() != 1)
            dialect_.require_sjasmplus_feature(column, "a string as a value unless it has exactly one character");
        if (bytes.size() > 4)
            dialect_.report_quirk(diag::truncated, column, "a string used as a value keeps only its last 4 characters",
                                  "shorten it");
        u32 number = 0;
        for (const char c : bytes) number = number << 8 | static_cast<u8>(c);
        if (number > 127) dialect_.record_ambiguity();
        // pasmo's characters are signed.
        parser_.add_number(dialect_.is_pasmo() ? static_cast<i8>(number) : i64{number});
        return true;
    }

    bool parse_pasmo_operator() {
        const std::string_view word = cursor_.scan_word();
        if (equals_ignoring_case(word, "defined"))
            return add_term(Term::defined, 0, parser_.intern_name(cursor_.expect_identifier("a symbol name")).id);
        if (!equals_ignoring_case(word, "nul")) return false;
        parser_.add_number(cursor_.scan_rest().empty() ? -1 : 0);
        return true;
    }

    bool check_pasmo_number() {
        const bool is_decimal = is_digit(*cursor_.position);
        u64 number = 0;
        const char* number_end =
            std::from_chars(cursor_.position + (is_decimal ? 0 : 1), cursor_.end, number, is_decimal ? 10 : 16).ptr;
        if (number <= 0xFFFF || (number_end != cursor_.end && parser_.is_name_part(*number_end))) return false;
        const u16 column = parser_.get_column(start_);
        if (!is_decimal)
            engine::Reporter::fail_line(diag::not_in_pasmo, column,
                                        "pasmo does not support the number ${:X}; its maximum is $FFFF", number);
        dialect_.assembler.reporter.report_warning(diag::truncated, column, "pasmo truncates {} to 16 bits, giving {}",
                                                   number, number & 0xFFFF);
        return false;
    }

    bool parse_sjasmplus_operator() {
        const std::string_view word = cursor_.scan_word();
        if (word.size() < 3 || word.size() > 6 || cursor_.position == cursor_.end) return false;
        const bool has_blank = is_blank(*cursor_.position);
        if (!has_blank && *cursor_.position != '(') return false;
        const auto is_word = [&](std::string_view name) { return equals_ignoring_case(word, name); };
        const char next = cursor_.peek_char();
        if (is_mixed_case(word)) {
            // In mixed case these words can be labels, as in `High - Low`.
            const bool is_prefix = is_word("high") || is_word("low") || is_word("not") || is_word("abs");
            return is_prefix && (next == '-' || next == '+' || next == '%' || next == '&') && add_name(word);
        }
        if (is_word("exist")) return parse_symbol_query(Term::exists);
        if (is_word("sizeof")) return parse_symbol_query(Term::size_of);
        if (is_word("pair"))
            return cursor_.accept_char('(') && add_expression() && cursor_.accept_char(',') && add_expression() &&
                   cursor_.accept_char(')') && add_term(Term::pair, 2);
        if (is_word("u16")) return parser_.add_operand(cursor_.position, cursor_.end) && add_term(Term::unsigned16, 1);
        return is_word("norel") && next != '+' && next != '-' && parser_.add_operand(cursor_.position, cursor_.end) &&
               add_term(Term::unrelocated, 1);
    }

    bool parse_symbol_query(Term term) {
        const bool enclosed = cursor_.accept_char('(');
        if (!parser_.is_name_start(cursor_.peek_char())) return false;
        const u32 id = parser_.intern_name(cursor_.scan_word()).id;
        return (!enclosed || cursor_.accept_char(')')) && add_term(term, 0, id);
    }

    bool parse_dollar_term() {
        const auto count = static_cast<int>(std::min(cursor_.get_rest().substr(0, 4).find_first_not_of('$'),
                                                     std::min<std::size_t>(cursor_.get_rest().size(), 4)));
        if (count < 2) return false;
        cursor_.position += count;
        const auto select_term = [&](Term first) { return static_cast<Term>(static_cast<int>(first) + count - 2); };
        if (cursor_.position == cursor_.end || !parser_.is_name_start(*cursor_.position))
            return add_term(select_term(Term::page));
        return add_term(select_term(Term::page_of), 0, parser_.intern_name(cursor_.scan_word()).id);
    }

    bool parse_memory_read() {
        const std::string_view rest = cursor_.get_rest();
        const bool is_byte = rest.size() > 2 && to_lower(rest[1]) == 'b' && is_blank(rest[2]);
        cursor_.position += is_byte ? 2 : 1;
        return add_expression() && cursor_.accept_char('}') && add_term(is_byte ? Term::peek_byte : Term::peek_word, 1);
    }

    Cursor& cursor_;
    DialectContext& dialect_;
    ExpressionParser& parser_;
    const char* start_;
};

/// Parses `1_b` or `1_f` and, if `allows_bare`, also `1b` or `1f`.
std::optional<parser::Op> parse_temporary_label(DialectContext& dialect, const char*& position, const char* end,
                                                bool allows_bare) {
    const char* digits_end = std::find_if_not(position, end, is_digit);
    const bool underscored = digits_end != end && *digits_end == '_';
    const char* letter = digits_end + (underscored ? 1 : 0);
    if ((!allows_bare && !underscored) || digits_end == position || letter == end ||
        (to_lower(*letter) != 'b' && to_lower(*letter) != 'f') ||
        (letter + 1 != end && dialect.assembler.expression_parser.is_name_part(letter[1]))) {
        return std::nullopt;
    }
    const Term term = to_lower(*letter) == 'b' ? Term::previous_temporary : Term::next_temporary;
    dialect.ambiguity.is_resolved |= underscored || term == Term::next_temporary;
    dialect.record_ambiguity();
    const parser::Op op{parser::OpCode::custom, static_cast<u8>(static_cast<u8>(term) * 4),
                        dialect.assembler.expression_parser.get_column(position),
                        dialect.assembler.names.intern({position, digits_end}).id};
    position = letter + 1;
    return op;
}

}  // namespace

QuotedString parse_quoted_string(Cursor& cursor) {
    QuotedString quoted;
    append_quoted_string(cursor, quoted);
    while (!cursor.dialect.is_pasmo() && cursor.position != cursor.end) {
        const bool has_suffix = *cursor.position == 'Z' || (*cursor.position == 'C' && !quoted.bytes.empty());
        if (has_suffix && *cursor.position == 'C') quoted.bytes.back() |= '\x80';
        if (has_suffix && *cursor.position++ == 'Z') quoted.bytes += '\0';
        const bool is_concatenated = cursor.peek_char() == '.' && cursor.get_rest().starts_with("..");
        cursor.dialect.ambiguity.is_resolved |= has_suffix || is_concatenated;
        if (!is_concatenated) break;
        cursor.position += 2;
        if (!is_quote(cursor.peek_char())) cursor.fail_expected(cursor.position, "a string after '..'");
        append_quoted_string(cursor, quoted);
    }
    return quoted;
}

Expression accept_temporary_label(Cursor& cursor) {
    if (!is_digit(cursor.peek_char()) || cursor.dialect.is_pasmo()) return {};
    Cursor lookahead = cursor;
    const std::optional<parser::Op> op = parse_temporary_label(cursor.dialect, lookahead.position, lookahead.end, true);
    if (!op || (!lookahead.is_exhausted() && lookahead.peek_char() != ',')) return {};
    cursor.position = lookahead.position;
    Expression expr;
    expr.form = Expression::Form::ops;
    expr.ops = cursor.assembler.expander.get_arena().make<parser::Op>(*op);
    expr.op_count = 1;
    expr.column = op->column;
    return expr;
}

bool parse_dialect_term(DialectContext& dialect, const char*& position, const char* end) {
    ExpressionParser& parser = dialect.assembler.expression_parser;
    if (is_digit(*position) && !dialect.is_pasmo()) {
        const char* start = position;
        const std::optional<parser::Op> op = parse_temporary_label(dialect, position, end, false);
        if (op) parser.add_custom_op(op->detail / 4, 0, op->payload, start);
        return op.has_value();
    }
    // Recover the start of the expression parser's line, from which columns are counted.
    const char* line = position - std::max(parser.get_column(position) - 1, 0);
    Cursor cursor(dialect, {line, end});
    cursor.position = position;
    if (!TermParser(cursor, parser).parse_term()) return false;
    position = cursor.position;
    return true;
}

}  // namespace wick::assembler::z80
