// Parses the structure of a line: decides by the dialect's rules whether it starts with a label, and dispatches the
// operation.
#include "assembler/z80/statements.hpp"

#include "assembler/z80/front_end.hpp"
#include "assembler/z80/operands.hpp"
#include "assembler/z80/source_position.hpp"

namespace wick::assembler::z80 {
namespace {

using parser::BlockRole;

bool is_macro(const Z80FrontEnd& front_end, std::string_view word) {
    const Name* name = front_end.assembler.names.find(word);
    return name != nullptr && name->macro != nullptr;
}

bool is_user_operation(Z80FrontEnd& front_end, std::string_view word) {
    return is_macro(front_end, word) || front_end.structures.find_structure(word) != nullptr;
}

/// Returns whether the next token is `=`, EQU, DEFL or MACRO, which makes the preceding word a name.
bool is_definition_next(StatementCursor cursor) {
    if (cursor.peek_char() == '=') return true;
    const Keyword* keyword = cursor.front_end.keywords.find_keyword(cursor.scan_word());
    return keyword != nullptr && (keyword->name == "equ" || keyword->name == "defl" || keyword->name == "macro");
}

/// Returns whether the remaining text can only be operands, in which case the preceding word is not a label.
bool are_operands_next(StatementCursor cursor) {
    if (cursor.is_exhausted() || cursor.peek_char() == '=' || cursor.peek_char() == ':') return false;
    const std::string_view word = cursor.scan_word();
    return cursor.front_end.keywords.find_keyword(word) == nullptr && !is_user_operation(cursor.front_end, word);
}

bool is_block_terminator(const Keyword& keyword) {
    return keyword.get_structure() == BlockRole::next_branch || keyword.get_structure() == BlockRole::end_if ||
           keyword.get_structure() == BlockRole::end_macro;
}

bool is_pasmo_label(const StatementCursor& lookahead, std::string_view word) {
    const Keyword* keyword = lookahead.front_end.keywords.find_keyword(word);
    if (keyword != nullptr && keyword->get_origin() != KeywordOrigin::wick) return false;
    if (Cursor(lookahead).peek_char() == ':' || is_definition_next(lookahead)) return true;
    return !is_macro(lookahead.front_end, word) && (keyword == nullptr || !are_operands_next(lookahead));
}

bool is_first_column_label(const StatementCursor& lookahead, std::string_view word) {
    Z80FrontEnd& front_end = lookahead.front_end;
    if (lookahead.position != lookahead.end && *lookahead.position == ':') return true;
    if (front_end.dialect.syntax.directives_in_first_column && word.size() > 1 && word[0] == '.' && is_digit(word[1]))
        return false;
    const Keyword* keyword = front_end.keywords.find_keyword(word);
    if (keyword == nullptr)
        return front_end.dialect.mode != DialectMode::unnamed || !is_macro(front_end, word) ||
               !are_operands_next(lookahead);
    if (is_definition_next(lookahead)) return true;

    const bool is_sjasmplus_directive = keyword->directive != nullptr &&
                                        keyword->get_origin() <= KeywordOrigin::sjasmplus &&
                                        (front_end.dialect.syntax.ignores_case || !is_mixed_case(word));
    if (is_sjasmplus_directive && front_end.dialect.syntax.directives_in_first_column) return keyword->name == "end";
    if (word.front() == '.') return keyword->name != "endm";
    if (is_sjasmplus_directive && is_block_terminator(*keyword)) return false;
    if (front_end.dialect.mode != DialectMode::unnamed) return true;
    if (is_block_terminator(*keyword) || keyword->get_structure() == BlockRole::end_repeat) return false;
    if (!are_operands_next(lookahead)) return true;
    front_end.dialect.ambiguity.has_unindented_instructions = true;
    return false;
}

bool is_indented_label(const StatementCursor& lookahead, std::string_view word) {
    Z80FrontEnd& front_end = lookahead.front_end;
    if (front_end.keywords.find_keyword(word) != nullptr || lookahead.position == lookahead.end) return false;
    return *lookahead.position == ':' || (is_definition_next(lookahead) && !is_user_operation(front_end, word));
}

/// Consumes the line's label, if any, and returns it as written. The rest of the line need not be valid.
std::string_view scan_label(StatementCursor& cursor) {
    Z80FrontEnd& front_end = cursor.front_end;
    if (cursor.follows_colon) return {};
    if (front_end.dialect.is_pasmo()) {
        while (cursor.position != cursor.end && is_digit(*cursor.position)) ++cursor.position;  // a line number
    }
    const bool in_first_column = cursor.position != cursor.end && !is_blank(*cursor.position);
    if (!in_first_column && front_end.dialect.mode == DialectMode::sjasmplus) return {};

    StatementCursor lookahead = cursor;
    std::string_view word = lookahead.scan_word();
    if (word.empty()) return {};
    if (!(front_end.dialect.is_pasmo() ? is_pasmo_label
          : in_first_column            ? is_first_column_label
                                       : is_indented_label)(lookahead, word)) {
        return {};
    }
    cursor.position = lookahead.position;
    if (const std::string_view rest = cursor.get_rest();
        rest.size() >= 2 && rest[0] == '+' && !front_end.dialect.is_pasmo()) {
        cursor.position += 2;
        word = {word.data(), cursor.position};
    }
    cursor.accept_char(':');
    return word;
}

bool is_pasmo_reserved(std::string_view word) {
    constexpr std::array<std::string_view, 14> operators{"mod", "shl", "shr", "not", "eq",      "ne",   "lt",
                                                         "le",  "gt",  "ge",  "nul", "defined", "high", "low"};
    const auto matches_word = [&](std::string_view reserved) { return equals_ignoring_case(reserved, word); };
    return word.size() <= 7 && !matches_word("f") &&
           (std::ranges::any_of(isa::z80::operand_names, matches_word) || std::ranges::any_of(operators, matches_word));
}

/// Warns if `word`, a label without a colon, may have been intended as an instruction.
void check_bare_label(const StatementCursor& cursor, std::string_view word) {
    Z80FrontEnd& front_end = cursor.front_end;
    const Keyword* keyword = word.front() == '.' ? nullptr : front_end.keywords.find_keyword(word);
    if (front_end.dialect.is_pasmo()) {
        if (word.data() == cursor.get_line().data() || !Cursor(cursor).is_exhausted()) return;
        return front_end.assembler.reporter.report_warning(
            diag::label, cursor.get_column(word.data()),
            "'{}' is not an instruction, so pasmo reads it as a label; add a colon if it is a label", word);
    }
    const bool is_operation =
        keyword != nullptr ? keyword->get_origin() == KeywordOrigin::both : is_macro(front_end, word);
    if (!is_operation) return;
    front_end.dialect.record_ambiguity();
    if (!Cursor(cursor).is_exhausted()) return;
    const std::string message = fmt::format("'{}' in column 1 is read as a label and emits nothing", word);
    if (front_end.dialect.ambiguity.has_unindented_instructions)
        return front_end.dialect.report_quirk(diag::label, 1, message, "indent it or add a colon");
    front_end.assembler.reporter.add_diagnostic(Severity::warning, diag::label, 1, message);
}

Label parse_label(const StatementCursor& cursor, std::string_view word) {
    Z80FrontEnd& front_end = cursor.front_end;
    const u16 column = cursor.get_column(word.data());
    const bool has_colon = std::string_view(word.end(), cursor.position).contains(':');
    Label label;
    if (word.size() > 2 && word[word.size() - 2] == '+') {
        if (!is_digit(word.back()) && word.back() != '*')
            engine::Reporter::fail_line(diag::invalid_label, column, "a label's offset must be +0 to +9, or +*");
        label.offset = static_cast<i8>(word.back() == '*' ? -1 : word.back() - '0');
        word.remove_suffix(2);
        front_end.dialect.ambiguity.is_resolved = true;
    }
    if (word.size() > 1 && word.front() == '!') {
        label.opens_scope = false;
        word.remove_prefix(1);
    }
    const bool is_temporary = !front_end.dialect.is_pasmo() && std::ranges::all_of(word, is_digit);
    if (!is_temporary && !front_end.assembler.expression_parser.is_name_start(word.front())) {
        engine::Reporter::fail_line(diag::invalid_label, column, "'{}' is not a valid label name", word.substr(0, 40));
    }
    if (front_end.dialect.is_pasmo() && is_pasmo_reserved(word))
        engine::Reporter::fail_line(diag::invalid_label, column,
                                    "'{}' is a reserved word in pasmo and cannot be a label", word);
    if (!has_colon) check_bare_label(cursor, word);
    if (word.size() <= 3 && find_register(word) != isa::z80::OperandForm::none) {
        front_end.dialect.ambiguity.is_resolved |= is_pasmo_reserved(word);
        front_end.labels.mark_register_label(word);
    }
    label.name = &front_end.assembler.expression_parser.intern_name(word);
    return label;
}

const Statement* parse_operation(StatementCursor& cursor, int depth = 0);

/// Parses a dot repeater: `.3 nop` or `.(count) nop`.
const Statement* parse_repeater(StatementCursor& cursor, int depth) {
    constexpr int max_depth = 8;
    if (depth == max_depth)
        cursor.fail(diag::limit_exceeded, "dot repeaters are nested deeper than the limit of {}", max_depth);
    cursor.dialect.require_sjasmplus_feature(cursor.get_column(), "the dot repeater; use REPT");
    ++cursor.position;
    const bool enclosed = cursor.accept_char('(');
    const char* end = cursor.end;
    if (!enclosed) cursor.end = std::find_if(cursor.position, end, is_blank);
    const Expression count = cursor.parse_expression();
    cursor.end = end;
    if (enclosed) cursor.expect_char(')');

    const Label label = std::exchange(cursor.label, {});
    const Statement* inner = parse_operation(cursor, depth + 1);
    cursor.label = label;
    cursor.is_instruction = false;
    if (inner == nullptr) return nullptr;
    return cursor.front_end.make_statement([count, inner](Z80FrontEnd& front_end) {
        const i64 iteration_count = front_end.dialect.evaluate_number(count);
        if (iteration_count <= 0) front_end.assembler.check_negative_padding(count);
        if (iteration_count < 0)
            engine::Reporter::fail_line(diag::value_out_of_range, count.column,
                                        "the repeat count must not be negative, but is {}", iteration_count);
        front_end.assembler.expander.check_repeat_count(iteration_count);
        for (i64 iteration = 0; iteration < iteration_count; ++iteration) {
            front_end.assembler.expander.charge_statements(1);
            front_end.assembler.section_writer.mark_statement_start();
            front_end.assembler.section_writer.begin_repetition();
            inner->execute(front_end);
        }
    });
}

const Statement* parse_directive(StatementCursor& cursor, const Directive& directive, bool has_leading_dot) {
    Z80FrontEnd& front_end = cursor.front_end;
    if (directive.origin == KeywordOrigin::sjasmplus || directive.origin == KeywordOrigin::wick ||
        (has_leading_dot && directive.origin == KeywordOrigin::both)) {
        // pasmo reads an unknown word without operands as a label, so that case remains ambiguous.
        front_end.dialect.ambiguity.is_resolved |= !Cursor(cursor).is_exhausted() || cursor.label;
        front_end.dialect.record_ambiguity();
    }
    if (directive.parse != nullptr) return directive.parse(cursor);
    const auto offset = static_cast<std::size_t>(std::exchange(cursor.position, cursor.end) - cursor.get_line().data());
    return front_end.make_statement([run = directive.run, line = cursor.get_line(), offset](Z80FrontEnd& front_end) {
        Cursor operands = make_runtime_cursor(front_end.dialect, line, offset);
        run(front_end, operands);
        operands.expect_end();
    });
}

const Statement* parse_operation(StatementCursor& cursor, int depth) {
    Z80FrontEnd& front_end = cursor.front_end;
    if (cursor.is_exhausted()) return nullptr;
    if (*cursor.position == '=' && cursor.label) {
        front_end.dialect.require_sjasmplus_feature(cursor.get_column(), "'=' for assignment; use DEFL");
        ++cursor.position;
        return parse_assignment(cursor, linker::object::SymbolKind::variable);
    }
    if (*cursor.position == '.' && cursor.position + 1 != cursor.end &&
        (is_digit(cursor.position[1]) || cursor.position[1] == '('))
        return parse_repeater(cursor, depth);

    const std::string_view full_word = cursor.scan_word();
    if (full_word.empty() || is_digit(full_word.front())) {
        cursor.position = full_word.data();
        if (cursor.label && cursor.get_line().starts_with(cursor.label.name->text) &&
            front_end.keywords.find_keyword(cursor.label.name->text) != nullptr) {
            cursor.fail(
                diag::syntax_error,
                "'{}' in column 1 is read as a label, so '{}' is not its operand; indent it, or pass --syntax d "
                "for directives",
                cursor.label.name->text, cursor.get_rest().substr(0, 40));
        }
        cursor.fail_expected(cursor.position, "an instruction");
    }
    // The prefix `@` selects the keyword even if a macro has the same name.
    const bool ignores_macros = full_word.front() == '@' && !front_end.dialect.is_pasmo();
    std::string_view word = full_word == "@" ? cursor.scan_word() : full_word.substr(ignores_macros ? 1 : 0);
    const Keyword* keyword = front_end.keywords.find_keyword(word);
    if (keyword == nullptr && !front_end.dialect.is_pasmo() && !is_user_operation(front_end, full_word)) {
        // The word may include the start of an operand, as in `and#7F`.
        word = word.substr(0, word.find_first_of("#!@.", 1));
        keyword = front_end.keywords.find_keyword(word);
        if (keyword != nullptr) cursor.position = word.end();
    }
    if (keyword == nullptr ||
        (front_end.is_keyword_shadowed && !ignores_macros && is_user_operation(front_end, word))) {
        return parse_invocation(cursor, full_word);
    }
    cursor.is_instruction = keyword->directive == nullptr && !cursor.label;
    if (keyword->directive == nullptr) return parse_instruction(cursor, keyword->mnemonic);
    return parse_directive(cursor, *keyword->directive, word.front() == '.');
}

const Statement* make_labelled_statement(Z80FrontEnd& front_end, Label label, const Statement* operation) {
    if (label.offset < 0) {
        label.offset = static_cast<i8>(front_end.immediate_offset);
        if (label.offset == 0)
            front_end.assembler.reporter.report_error(
                diag::invalid_label, 1, "the label offset '+*' needs an instruction with an immediate operand");
    }
    return front_end.make_statement([label, operation](Z80FrontEnd& front_end) {
        front_end.define_label(label);
        if (operation != nullptr) operation->execute(front_end);
    });
}

const Statement* parse_source_line(StatementCursor& cursor) {
    Z80FrontEnd& front_end = cursor.front_end;
    front_end.dialect.ambiguity.is_resolved |= cursor.follows_colon;
    if (cursor.follows_colon && *cursor.position == ':') {
        return front_end.make_statement([local = cursor.get_line().size() == 3](Z80FrontEnd& front_end) {
            front_end.labels.end_size_ranges(local);
        });
    }
    if (const Statement* directive = *cursor.position == '#' ? parse_line_directive(cursor) : nullptr) return directive;

    const std::string_view word = scan_label(cursor);
    if (word.empty()) {
        const Statement* operation = parse_operation(cursor);
        cursor.expect_end();
        return operation;
    }
    if (!front_end.dialect.is_pasmo() && word.data() != cursor.get_line().data() &&
        is_user_operation(front_end, word)) {
        // The word is an indented macro call followed by a colon, not a label.
        StatementCursor call = cursor;
        call.position = call.end = word.end();
        const std::array both{parse_invocation(call, word), parse_operation(cursor)};
        cursor.expect_end();
        cursor.is_instruction = false;
        return front_end.make_sequence(std::span(both).first(both[1] == nullptr ? 1 : 2));
    }

    cursor.label = parse_label(cursor, word);
    front_end.immediate_offset = 0;
    const Statement* operation = nullptr;
    try {
        operation = parse_operation(cursor);
        cursor.expect_end();
    } catch (const Error& error) {
        // Define the label anyway, so that references to it cause no further errors.
        front_end.assembler.reporter.add_diagnostic(error);
        operation = nullptr;
    }
    return cursor.label ? make_labelled_statement(front_end, cursor.label, operation) : operation;
}

}  // namespace

BlockRole Z80FrontEnd::classify_line(std::string_view text, bool follows_colon) {
    StatementCursor cursor(*this, text, follows_colon);
    scan_label(cursor);
    const Keyword* keyword = keywords.find_keyword(cursor.scan_word());
    return keyword == nullptr ? BlockRole::none : keyword->get_structure();
}

const Statement* Z80FrontEnd::parse_line(std::string_view text, bool follows_colon) {
    if (!sld.is_enabled()) return parse_checked_line(text, follows_colon);
    return make_statement([statement = parse_checked_line(text, follows_colon)](Z80FrontEnd& front_end) {
        front_end.sld.record_comment();
        if (statement != nullptr) statement->execute(front_end);
    });
}

/// Returns the statement of `text`, followed by the checks that Memory requires.
const Statement* Z80FrontEnd::parse_checked_line(std::string_view text, bool follows_colon) {
    if (text.empty()) return nullptr;
    const u64 report_count = dialect.get_report_count();
    StatementCursor cursor(*this, text, follows_colon);
    const Statement* parsed = parse_source_line(cursor);
    if (cursor.is_instruction && report_count == dialect.get_report_count() && !memory.needs_statement_checks())
        assembler.expander.share_statement();
    if (parsed == nullptr || !memory.needs_statement_checks()) return parsed;
    return make_statement([parsed](Z80FrontEnd& front_end) {
        parsed->execute(front_end);
        front_end.memory.check_statement();
    });
}

}  // namespace wick::assembler::z80
