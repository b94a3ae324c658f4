// The directives of the scheduler.
#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

constexpr auto schedule_start_arguments = make_rule<std::tuple<Expression, Expression, Name*>>(
    "a line length", operand_field > make_expression_rule("a line length") >
                         -(',' > make_expression_rule("a line count")) > -(',' > name_argument));
constexpr auto schedule_assume_arguments = make_rule<std::tuple<u8, Expression>>(
    "an address register", operand_field > address_register_argument > ',' > make_expression_rule("an address"));

const Statement* parse_schedule_start(LineParser& line) {
    const auto [line_length, line_count, index] = parse_arguments(line, schedule_start_arguments);
    line.label_timing = LabelTiming::after_alignment;
    return line.make_statement([line_length, line_count, index](MotorolaFrontEnd& front) {
        front.sections.align_to_word();
        engine::Scheduler::BlockOptions options{front.evaluate_integer(line_length),
                                                front.evaluate_integer(line_count)};
        if (index != nullptr) {
            options.set_line_index = [&front, &name = front.resolve_symbol(*index)](i64 line_index) {
                front.set_variable(name, Value::make_integer(line_index));
            };
        }
        front.assembler.scheduler.run_block(options);
    });
}

const Statement* parse_schedule_assume(LineParser& line) {
    const auto [register_number, address] = parse_arguments(line, schedule_assume_arguments);
    return line.make_statement([register_number, address](MotorolaFrontEnd& front) {
        front.assembler.scheduler.assume_address(register_number - 8U,
                                                 static_cast<u32>(front.evaluate_integer(address)));
    });
}

const Statement* parse_schedule_at(LineParser& line) {
    return line.make_statement([cycle = parse_arguments(line, expression_field)](MotorolaFrontEnd& front) {
        front.assembler.scheduler.begin_slot(front.evaluate_integer(cycle));
    });
}

const Statement* parse_schedule_work(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) { front.assembler.scheduler.begin_work(); });
}

const Statement* parse_schedule_end(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) { front.assembler.scheduler.end_block(); });
}

constexpr auto schedule_directives = std::to_array<Directive>({
    {"schedule_start", parse_schedule_start},
    {"schedule_assume", parse_schedule_assume},
    {"schedule_at", parse_schedule_at},
    {"schedule_work", parse_schedule_work},
    {"schedule_end", parse_schedule_end},
});

}  // namespace

std::span<const Directive> get_schedule_directives() { return schedule_directives; }

}  // namespace wick::assembler::m68k
