// Directives that decide which lines run: conditionals, repeats, INCLUDE and END.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

using parser::BlockRole;

/// Parses the first argument of IF, DUP or WHILE. An error is reported without being thrown, because the block must
/// still open or its closing line would be reported too.
Expression parse_condition(Cursor& cursor) {
    try {
        const Expression expr = cursor.parse_expression();
        if (cursor.peek_char() != ',') cursor.expect_end();
        return expr;
    } catch (const Error& error) {
        cursor.assembler.reporter.add_diagnostic(error);
        cursor.scan_rest();
        return Expression::make_constant(0);
    }
}

bool is_condition_true(Z80FrontEnd& front_end, const Expression& condition) {
    const i64 number = front_end.dialect.evaluate_number(condition);
    if (number != 0 && (number & 0xFFFF) == 0) front_end.dialect.record_ambiguity();
    return number != 0;
}

template <bool Expected>
const Statement* parse_if(StatementCursor& cursor) {
    return cursor.front_end.make_statement([condition = parse_condition(cursor)](Z80FrontEnd& front_end) {
        front_end.assembler.expander.begin_if(is_condition_true(front_end, condition) == Expected);
    });
}

constexpr auto optional_name_argument = make_rule<Token>("a name", -make_token<Token>("a name", [](Cursor& cursor) {
                                                             const u16 column = cursor.get_column();
                                                             const std::string_view word = cursor.scan_word();
                                                             return word.empty() ? Token{} : Token{word, column};
                                                         }));

// IFDEF and IFUSED open their block before they report an invalid argument, so that ENDIF is still matched.

template <bool Expected>
void begin_if_defined(Z80FrontEnd& front_end, Cursor& cursor) {
    const Token name = parse_arguments(cursor, optional_name_argument);
    front_end.assembler.expander.begin_if(front_end.defines.is_defined(name.text) == Expected);
    if (!name) cursor.fail_expected(cursor.position, "the name of a define");
}

template <bool Expected>
void begin_if_used(Z80FrontEnd& front_end, Cursor& cursor) {
    const Token word = parse_arguments(cursor, optional_name_argument);
    Name* name = word ? &front_end.labels.qualify_name(front_end.assembler.expression_parser.intern_name(word.text))
                      : front_end.labels.get_last_symbol();
    front_end.assembler.expander.begin_if(name != nullptr && front_end.labels.is_used(*name) == Expected);
    if (name == nullptr) cursor.fail_expected(cursor.position, "a label name, because no label precedes IFUSED");
}

/// Returns whether an ELSE or ELSEIF is ignored. While skipping lines, sjasmplus reads one in column 1 as a label.
bool is_else_ignored(Z80FrontEnd& front_end, bool in_first_column) {
    if (!in_first_column || front_end.dialect.is_pasmo() || front_end.dialect.syntax.directives_in_first_column ||
        front_end.dialect.ambiguity.has_unindented_instructions)
        return false;
    front_end.dialect.report_quirk(
        diag::label, 1, "sjasmplus ignores an ELSE in column 1, and skips the lines up to ENDIF", "indent it");
    return true;
}

bool is_in_first_column(const StatementCursor& cursor) {
    return !cursor.label && !is_blank(cursor.get_line().front()) && !cursor.follows_colon;
}

/// Skips the text after ELSE, which sjasmplus ignores and sources use as a comment.
void skip_else_comment(StatementCursor& cursor) {
    if (cursor.is_exhausted() || cursor.dialect.is_pasmo()) return;
    cursor.dialect.ambiguity.is_resolved = true;
    if (cursor.front_end.keywords.find_keyword(cursor.peek_word()) != nullptr) {
        cursor.dialect.report_quirk(diag::ignored, cursor.get_column(), "sjasmplus ignores the text after ELSE",
                                    "use ELSEIF or a new line");
    }
    cursor.scan_rest();
}

const Statement* parse_else(StatementCursor& cursor) {
    skip_else_comment(cursor);
    return cursor.front_end.make_statement([in_first_column = is_in_first_column(cursor)](Z80FrontEnd& front_end) {
        if (!in_first_column && front_end.assembler.expander.count_else() > 1)
            front_end.dialect.reject_extension(0, "a second ELSE in one IF");
        if (front_end.assembler.expander.begin_next_branch())
            front_end.assembler.expander.enter_branch(!is_else_ignored(front_end, in_first_column));
    });
}

const Statement* parse_else_if(StatementCursor& cursor) {
    return cursor.front_end.make_statement(
        [in_first_column = is_in_first_column(cursor), condition = parse_condition(cursor)](Z80FrontEnd& front_end) {
            if (front_end.assembler.expander.begin_next_branch())
                front_end.assembler.expander.enter_branch(!is_else_ignored(front_end, in_first_column) &&
                                                          is_condition_true(front_end, condition));
        });
}

const Statement* parse_end_if(StatementCursor& cursor) {
    return cursor.front_end.make_statement([](Z80FrontEnd& front_end) { front_end.assembler.expander.end_if(); });
}

/// The statement for `DUP count, index` and for pasmo's `REPT count, index, first, step`.
struct RepeatStatement {
    Expression count;
    Name* index = nullptr;
    Expression first;
    Expression step;

    void operator()(Z80FrontEnd& front_end) const {
        const engine::BlockBody body = front_end.assembler.expander.read_block_body(BlockRole::repeat);
        const i64 iteration_count = front_end.dialect.evaluate_number(count),
                  first_value = front_end.dialect.evaluate_number(first),
                  step_value = front_end.dialect.evaluate_number(step);
        if (iteration_count <= 0) front_end.assembler.check_negative_padding(count);
        if (iteration_count < 0)
            engine::Reporter::fail_line(diag::value_out_of_range, count.column,
                                        "the repeat count must not be negative, but is {}", iteration_count);
        front_end.assembler.expander.check_repeat_count(iteration_count);
        const Labels::ScopeGuard scope(front_end.labels, Labels::ScopeGuard::Kind::repeat);
        if (index != nullptr && front_end.dialect.is_pasmo()) front_end.labels.make_local(*index);
        front_end.assembler.expander.repeat_block(body, [&](i64 iteration) {
            if (iteration < iteration_count && index != nullptr) {
                const Value value = Value::make_integer(
                    front_end.assembler.evaluator.wrap_to_word_size(first_value + iteration * step_value));
                front_end.labels.define_symbol(front_end.labels.qualify_name(*index), value,
                                               linker::object::SymbolKind::variable);
            }
            return iteration < iteration_count;
        });
    }
};

constexpr auto block_condition = make_token<Expression>("an expression", parse_condition);

constexpr auto repeat_arguments = make_rule<std::tuple<Expression, Token, Expression, Expression>>(
    "a repeat count", block_condition > -(',' > make_identifier("an index name")) >
                          make_optional_expression("the first value") > make_optional_expression("the step"));

const Statement* parse_repeat(StatementCursor& cursor) {
    const auto [count, index, first, step] = parse_arguments(cursor, repeat_arguments);
    Name* index_name = index ? &cursor.assembler.expression_parser.intern_name(index.text) : nullptr;
    return cursor.front_end.make_statement(RepeatStatement{
        count, index_name, first ? first : Expression::make_constant(0), step ? step : Expression::make_constant(1)});
}

constexpr auto while_arguments = make_rule<std::tuple<Expression, Expression>>(
    "a condition", block_condition > make_optional_expression("an iteration limit"));

const Statement* parse_while(StatementCursor& cursor) {
    constexpr i64 default_limit = 100'000;
    const auto [condition, given_limit] = parse_arguments(cursor, while_arguments);
    return cursor.front_end.make_statement(
        [condition,
         limit = given_limit ? given_limit : Expression::make_constant(default_limit)](Z80FrontEnd& front_end) {
            const engine::BlockBody body = front_end.assembler.expander.read_block_body(BlockRole::repeat);
            const i64 max_iterations = front_end.dialect.evaluate_number(limit);
            const Labels::ScopeGuard scope(front_end.labels, Labels::ScopeGuard::Kind::repeat);
            front_end.assembler.expander.repeat_block(body, [&](i64 iteration) {
                if (front_end.dialect.evaluate_number(condition) == 0) return false;
                if (iteration >= max_iterations)
                    fail(diag::limit_exceeded,
                         "WHILE exceeds its limit of {} iterations; set another limit with a second operand",
                         max_iterations);
                return true;
            });
        });
}

const Statement* parse_end_of_body(StatementCursor& cursor) {
    return cursor.front_end.make_statement([](Z80FrontEnd& front_end) {
        if (!front_end.assembler.expander.is_last_body_line())
            fail(diag::unmatched_directive, "the directive has no matching MACRO, DUP, REPT or WHILE");
    });
}

constexpr auto include_arguments = make_rule<InputFile>("a file name", input_file_token);

void include_source(Z80FrontEnd& front_end, const InputFile& file) {
    parser::Source& source = front_end.assembler.files.load_source(find_input_file(front_end.dialect, file));
    const Labels::ScopeGuard scope(front_end.labels, Labels::ScopeGuard::Kind::file);
    const MacroArgumentScope argument_scope(front_end.dialect, !front_end.dialect.is_pasmo());
    front_end.assembler.expander.include_source(source);
}

/// Returns the symbol that `expr` starts with, as in `name` or `name+3`, or null.
const Name* find_leading_name(Z80FrontEnd& front_end, const Expression& expr) {
    if (expr.form == Expression::Form::name) return &front_end.labels.resolve_name(*expr.name);
    if (expr.form != Expression::Form::ops || expr.ops[0].code != parser::OpCode::name) return nullptr;
    return &front_end.labels.resolve_name(front_end.assembler.names[expr.ops[0].payload]);
}

constexpr auto end_arguments = make_rule<Expression>("an entry point", -make_expression("an entry point"));

void end_source(Z80FrontEnd& front_end, Cursor& cursor) {
    front_end.assembler.expander.exit_all_frames();
    const Expression expr = parse_arguments(cursor, end_arguments);
    if (!expr) return;
    const Value entry = front_end.dialect.evaluate(expr);
    if (entry.is_integer() && (entry.number < 0 || entry.number > 0xFFFF))
        fail(diag::value_out_of_range, "the entry point must be from 0 to 65535, not {}", entry.number);
    if (!entry.is_known()) return;
    front_end.memory.set_entry(entry);
    // Use the bank in which the label was defined, which may not be the bank that is paged in now.
    const Name* label = find_leading_name(front_end, expr);
    if (label == nullptr || label->kind != linker::object::SymbolKind::label) return;
    if (label->value.number / bank_size == entry.number / bank_size) front_end.assembler.set_entry(entry, label->bank);
}

constexpr auto block_table = std::to_array<Directive>({
    {"if", KeywordOrigin::both, parse_if<true>, BlockRole::begin_if},
    {"ifn", KeywordOrigin::sjasmplus, parse_if<false>, BlockRole::begin_if},
    {"ifdef", KeywordOrigin::sjasmplus, begin_if_defined<true>, BlockRole::begin_if},
    {"ifndef", KeywordOrigin::sjasmplus, begin_if_defined<false>, BlockRole::begin_if},
    {"ifused", KeywordOrigin::sjasmplus, begin_if_used<true>, BlockRole::begin_if},
    {"ifnused", KeywordOrigin::sjasmplus, begin_if_used<false>, BlockRole::begin_if},
    {"else", KeywordOrigin::both, parse_else, BlockRole::next_branch},
    {"elseif", KeywordOrigin::sjasmplus, parse_else_if, BlockRole::next_branch},
    {"endif", KeywordOrigin::both, parse_end_if, BlockRole::end_if},
    {"rept", KeywordOrigin::both, parse_repeat, BlockRole::repeat},
    {"dup", KeywordOrigin::sjasmplus, parse_repeat, BlockRole::repeat},
    {"while", KeywordOrigin::sjasmplus, parse_while, BlockRole::repeat},
    {"edup endr endw", KeywordOrigin::sjasmplus, parse_end_of_body, BlockRole::end_repeat},
    {"endm", KeywordOrigin::both, parse_end_of_body, BlockRole::end_macro},
    {"include", KeywordOrigin::both, run_with_arguments<include_arguments, include_source>},
    {"end", KeywordOrigin::both, end_source},
});

}  // namespace

std::span<const Directive> get_block_directives() { return block_table; }

}  // namespace wick::assembler::z80
