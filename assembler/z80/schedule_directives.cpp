// The directives of the scheduler.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto schedule_start_arguments = make_rule<std::tuple<Expression, Expression, Token>>(
    "a line length", make_expression("a line length") > make_optional_expression("a line count") >
                         -(',' > make_identifier("an index name")));
constexpr auto schedule_at_arguments = make_rule<Expression>("a cycle", make_expression("a cycle"));

const Statement* parse_schedule_start(StatementCursor& cursor) {
    const auto [line_length, line_count, index] = parse_arguments(cursor, schedule_start_arguments);
    Name* index_name = index ? &cursor.assembler.expression_parser.intern_name(index.text) : nullptr;
    return cursor.front_end.make_statement([line_length, line_count, index_name](Z80FrontEnd& front_end) {
        // A jump in the padding would have no entry in the table of a RELOCATE_START block.
        engine::Scheduler::BlockOptions options{front_end.dialect.evaluate_number(line_length),
                                                front_end.dialect.evaluate_number(line_count),
                                                !front_end.relocation.is_active()};
        if (index_name != nullptr) {
            options.set_line_index = [&front_end, &name = front_end.labels.qualify_name(*index_name)](i64 line_index) {
                front_end.labels.define_symbol(name, Value::make_integer(line_index),
                                               linker::object::SymbolKind::variable);
            };
        }
        front_end.assembler.scheduler.run_block(options);
    });
}

const Statement* parse_schedule_at(StatementCursor& cursor) {
    return cursor.front_end.make_statement(
        [cycle = parse_arguments(cursor, schedule_at_arguments)](Z80FrontEnd& front_end) {
            front_end.assembler.scheduler.begin_slot(front_end.dialect.evaluate_number(cycle));
        });
}

const Statement* parse_schedule_work(StatementCursor& cursor) {
    return cursor.front_end.make_statement([](Z80FrontEnd& front_end) { front_end.assembler.scheduler.begin_work(); });
}

const Statement* parse_schedule_end(StatementCursor& cursor) {
    return cursor.front_end.make_statement([](Z80FrontEnd& front_end) { front_end.assembler.scheduler.end_block(); });
}

constexpr auto schedule_table = std::to_array<Directive>({
    {"schedule_start", KeywordOrigin::wick, parse_schedule_start},
    {"schedule_at", KeywordOrigin::wick, parse_schedule_at},
    {"schedule_work", KeywordOrigin::wick, parse_schedule_work},
    {"schedule_end", KeywordOrigin::wick, parse_schedule_end},
});

}  // namespace

std::span<const Directive> get_schedule_directives() { return schedule_table; }

}  // namespace wick::assembler::z80
