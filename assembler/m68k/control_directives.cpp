// The directives for conditionals, repeats, includes and messages.
#include <functional>

#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

using parser::BlockRole;

/// One argument of ECHO: `expr` if it is present, and otherwise `text`.
struct EchoItem {
    std::string_view text;
    Expression expr;
};

constexpr auto text_pair_arguments = make_rule<std::tuple<std::string_view, std::optional<std::string_view>>>(
    "two strings to compare", text_argument > ',' > -text_argument);
constexpr auto rept_arguments = make_rule<std::tuple<Expression, Name*>>(
    "a repeat count", operand_field > make_expression_rule("a repeat count") > -(',' > name_argument));
constexpr auto incdir_arguments = make_list_rule("a directory name", make_text_token("a directory name"));
constexpr auto entry_label_argument = make_rule<std::string_view>("a label", name_text_argument >> end_of_statement);
constexpr auto remaining_text =
    make_token<std::string_view>("a message", [](LineScanner& line) { return std::optional(line.scan_rest()); });
constexpr auto fail_argument = make_rule<std::string_view>("a message", quoted_text_argument | remaining_text);
constexpr auto assert_message_argument = make_rule<std::string_view>("a message", ',' > make_text_token("a message"));
constexpr auto printt_arguments = make_list_rule("a word or a quoted string", text_argument);
constexpr auto printv_arguments = make_rule<std::vector<Expression>>(
    "an expression", operand_field > make_list_rule("an expression", expression_argument));

/// Ends the operand field of the previous item, because a string may contain blanks.
constexpr auto whole_line = make_token("", [](LineScanner& line) {
    line.leave_operand_field();
    return true;
});
constexpr auto set_echo_text = [](auto& context) { x3::_val(context).text = x3::_attr(context); };
constexpr auto set_echo_expression = [](auto& context) { x3::_val(context).expr = x3::_attr(context); };
constexpr auto echo_item =
    make_rule<EchoItem>("a string or an expression",
                        whole_line >> (quoted_text_argument[set_echo_text] | expression_field[set_echo_expression]));
constexpr auto echo_arguments = make_rule<std::vector<EchoItem>>(
    "a string or an expression", -((!end_of_statement) > make_list_rule("a string or an expression", echo_item)));

/// Returns a statement that opens a conditional block. `parse_condition` returns the predicate. The block is opened
/// even if the condition is malformed, so that its ENDC does not cause a second error.
template <typename ParseCondition>
const Statement* parse_conditional(LineParser& line, ParseCondition parse_condition) {
    try {
        return line.make_statement([is_true = parse_condition()](MotorolaFrontEnd& front) {
            front.assembler.expander.begin_if(is_true(front));
        });
    } catch (const Error& error) {
        line.front.assembler.reporter.add_diagnostic(error);
        line.leave_operand_field();
        return line.make_statement([](MotorolaFrontEnd& front) { front.assembler.expander.begin_if(false); });
    }
}

auto make_constant_condition(bool value) {
    return [value](MotorolaFrontEnd&) { return value; };
}

template <typename Compare>
const Statement* parse_if_number(LineParser& line) {
    return parse_conditional(line, [&] {
        const Expression expr = parse_arguments(line, expression_field);
        return [expr](MotorolaFrontEnd& front) { return Compare()(front.evaluate_integer(expr), 0); };
    });
}

template <bool Expected>
const Statement* parse_if_defined(LineParser& line) {
    return parse_conditional(line, [&] {
        return [text = parse_arguments(line, name_text_argument)](MotorolaFrontEnd& front) {
            // An ordinary name is not interned here, because that would change the order of the symbol table.
            Name* name = text.starts_with("__") || text.ends_with('$') ? &front.intern_name(text)
                                                                       : front.assembler.names.find(text);
            return (name != nullptr && front.is_defined(*name)) == Expected;
        };
    });
}

template <bool Expected>
const Statement* parse_if_macro(LineParser& line) {
    return parse_conditional(line, [&] {
        const Name* name = parse_arguments(line, name_argument);
        return [name](MotorolaFrontEnd&) { return (name->macro != nullptr) == Expected; };
    });
}

template <bool Expected>
const Statement* parse_if_same_text(LineParser& line) {
    return parse_conditional(line, [&] {
        const auto [first, second] = parse_arguments(line, text_pair_arguments);
        return make_constant_condition((first == second.value_or("")) == Expected);
    });
}

template <bool Expected>
const Statement* parse_if_blank(LineParser& line) {
    return parse_conditional(line, [&] { return make_constant_condition(line.is_at_statement_end() == Expected); });
}

/// Parses IF1 or IF2. Devpac and vasm parse a source once, and report that as pass 1.
template <bool IsFirstPass>
const Statement* parse_if_pass(LineParser& line) {
    return parse_conditional(line, [] { return make_constant_condition(IsFirstPass); });
}

const Statement* parse_else(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        if (front.assembler.expander.begin_next_branch()) front.assembler.expander.enter_branch(true);
    });
}

/// Parses ELSEIF, which Devpac and vasm treat as ELSE followed by a comment.
const Statement* parse_elseif(LineParser& line) {
    const std::string_view condition(line.position, find_operand_end(line.position, line.end, true, false));
    if (condition.find_first_of("=<>", 1) != std::string_view::npos && !condition.starts_with('*')) {
        line.front.report_quirk(
            diag::elseif, line.get_column(),
            fmt::format("ELSEIF means ELSE, so the condition '{}' is ignored", condition.substr(0, 40)), "write ELIF");
    }
    return parse_else(line);
}

const Statement* parse_elif(LineParser& line) {
    return line.make_statement([expr = parse_arguments(line, expression_field)](MotorolaFrontEnd& front) {
        if (!front.assembler.expander.begin_next_branch()) return;
        const bool is_skipped = front.traits.is_named_devpac();
        if (is_skipped)
            front.report_warning(diag::elif, 0, "Devpac has no ELIF, so the block is skipped; write ELSE and IF");
        front.assembler.expander.enter_branch(!is_skipped && front.evaluate_integer(expr) != 0);
    });
}

const Statement* parse_endc(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) { front.assembler.expander.end_if(); });
}

const Statement* parse_iif(LineParser& line) {
    const Expression condition = parse_arguments(line, expression_field);
    line.leave_operand_field();
    line.skip_blanks();
    if (equals_ignoring_case({line.position, line.front.find_name_end(line.position, line.end)}, "iif")) {
        line.fail(diag::syntax_error, "IIF cannot be nested; join the conditions with &&");
    }
    Name* label = line.get_label();
    const Statement* statement = line.parse_labelled_operation();
    line.leave_operand_field();

    return line.make_statement([=](MotorolaFrontEnd& front) {
        if (front.evaluate_integer(condition) == 0) {
            if (label != nullptr) front.define_label(*label);
        } else if (statement != nullptr) {
            statement->execute(front);
        }
    });
}

const Statement* parse_rept(LineParser& line) {
    const auto [count, counter] = parse_arguments(line, rept_arguments);
    return line.make_statement([count, counter](MotorolaFrontEnd& front) {
        const i64 iteration_count = front.evaluate_integer(count);
        const engine::BlockBody body = front.assembler.expander.read_block_body(BlockRole::repeat);
        if (iteration_count <= 0) front.assembler.check_negative_padding(count);
        front.assembler.expander.check_repeat_count(iteration_count);
        if (iteration_count > 0) ++front.state.block_count;
        front.assembler.expander.repeat_block(body, [&](i64 iteration) {
            if (iteration >= iteration_count) return false;
            if (counter != nullptr) front.set_variable(front.resolve_symbol(*counter), Value::make_integer(iteration));
            return true;
        });
    });
}

const Statement* parse_endr(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        if (!front.assembler.expander.is_last_body_line()) fail(diag::unmatched_directive, "ENDR has no matching REPT");
    });
}

const Statement* parse_rem(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        const auto is_erem = [](std::string_view text) {
            text = trim(text);
            return equals_ignoring_case(text.substr(0, text.find_first_of(" \t;")), "erem");
        };
        front.assembler.expander.read_block_until(is_erem, "EREM");
    });
}

const Statement* parse_erem(LineParser& line) {
    line.fail_at(diag::unmatched_directive, line.operation.data(), "EREM has no matching REM");
}

const Statement* parse_include(LineParser& line) {
    return line.make_statement([name = parse_arguments(line, file_name_argument)](MotorolaFrontEnd& front) {
        const parser::Source& includer = *front.assembler.expander.get_current_frame()->source;
        engine::FileManager& files = front.assembler.files;
        parser::Source& source = files.load_source(
            files.resolve_path(name, includer, engine::FileManager::SearchOrder::working_directory_first));
        if (front.assembler.options.motorola.ignores_repeated_includes &&
            !front.state.included_sources.insert(&source).second)
            return;
        ++front.state.block_count;
        front.assembler.expander.include_source(source);
    });
}

const Statement* parse_incdir(LineParser& line) {
    const auto directories = line.get_arena().copy(parse_arguments(line, incdir_arguments));
    return line.make_statement([directories](MotorolaFrontEnd& front) {
        for (const std::string_view directory : directories) front.assembler.files.add_include_directory(directory);
    });
}

/// Parses END, whose argument is a comment unless it is a single name. TOS, Devpac and vasm start a relocatable program
/// at its first byte, so in a named dialect only an absolute label sets the entry point.
const Statement* parse_end(LineParser& line) {
    std::string_view label;
    if (!try_parse_arguments(line, entry_label_argument, label)) label = {};
    return line.make_statement([label](MotorolaFrontEnd& front) {
        const Name* entry = label.empty() ? nullptr : front.assembler.names.find(label);
        if (entry != nullptr && front.assembler.symbols.is_defined(*entry) &&
            entry->kind == linker::object::SymbolKind::label && (entry->value.is_integer() || !front.traits.is_named)) {
            front.assembler.set_entry(entry->value);
        }
        front.assembler.expander.exit_all_frames();
    });
}

const Statement* parse_fail(LineParser& line) {
    return line.make_statement([message = parse_arguments(line, fail_argument)](MotorolaFrontEnd&) {
        fail(diag::source_assertion, "FAIL: {}", message);
    });
}

/// Parses ASSERT. It has no operand field: the condition may contain blanks, and a comment requires a `;`.
const Statement* parse_assert(LineParser& line) {
    const char* const start = line.position;
    const Expression condition = parse_arguments(line, expression_argument);
    std::string_view message(start, line.position);
    try_parse_arguments(line, assert_message_argument, message);
    return line.make_statement([condition, message](MotorolaFrontEnd& front) {
        if (front.evaluate_expression(condition) != Value::make_integer(0)) return;
        front.assembler.reporter.report_error(diag::source_assertion, condition.column, "assertion failed: {}",
                                              message);
    });
}

const Statement* parse_echo(LineParser& line) {
    const auto items = line.get_arena().copy(parse_arguments(line, echo_arguments));
    return line.make_statement([items](MotorolaFrontEnd& front) {
        for (const EchoItem& item : items) {
            front.assembler.print_text(item.expr ? fmt::format("{}", front.evaluate_exactly(item.expr).to_real())
                                                 : item.text);
        }
        front.assembler.print_text("\n");
    });
}

const Statement* parse_printt(LineParser& line) {
    const auto texts = line.get_arena().copy(parse_arguments(line, printt_arguments));
    return line.make_statement([texts](MotorolaFrontEnd& front) {
        for (const std::string_view text : texts) front.assembler.print_text(fmt::format("{}\n", text));
    });
}

const Statement* parse_printv(LineParser& line) {
    const auto expressions = line.get_arena().copy(parse_arguments(line, printv_arguments));
    return line.make_statement([expressions](MotorolaFrontEnd& front) {
        for (const Expression& expr : expressions) {
            const i64 number = front.evaluate_expression(expr).number;
            front.assembler.print_text(fmt::format("${0:X} {1} %{0:b}\n", static_cast<u32>(number), number));
        }
    });
}

const Statement* parse_showoffset(LineParser& line) {
    std::string_view text;
    try_parse_arguments(line, text_argument, text);
    return line.make_statement([text](MotorolaFrontEnd& front) {
        front.assembler.print_text(fmt::format(
            "{} {:X}\n", text, static_cast<u32>(front.assembler.section_writer.get_current_address().number)));
    });
}

constexpr Directive make_conditional(std::string_view name, const Statement* (*parse_directive)(LineParser&)) {
    return {name, parse_directive, BlockRole::begin_if};
}

constexpr auto control_directives = std::to_array<Directive>({
    make_conditional("if", parse_if_number<std::not_equal_to<>>),
    make_conditional("ifne", parse_if_number<std::not_equal_to<>>),
    make_conditional("ifeq", parse_if_number<std::equal_to<>>),
    make_conditional("ifgt", parse_if_number<std::greater<>>),
    make_conditional("ifge", parse_if_number<std::greater_equal<>>),
    make_conditional("iflt", parse_if_number<std::less<>>),
    make_conditional("ifle", parse_if_number<std::less_equal<>>),
    make_conditional("ifmi", parse_if_number<std::less<>>),
    make_conditional("ifpl", parse_if_number<std::greater_equal<>>),
    make_conditional("ifd", parse_if_defined<true>),
    make_conditional("ifnd", parse_if_defined<false>),
    make_conditional("ifmacrod", parse_if_macro<true>),
    make_conditional("ifmacrond", parse_if_macro<false>),
    make_conditional("ifc", parse_if_same_text<true>),
    make_conditional("ifnc", parse_if_same_text<false>),
    make_conditional("ifb", parse_if_blank<true>),
    make_conditional("ifnb", parse_if_blank<false>),
    make_conditional("if1", parse_if_pass<true>),
    make_conditional("ifp1", parse_if_pass<true>),
    make_conditional("if2", parse_if_pass<false>),
    {"else", parse_else, BlockRole::next_branch},
    {"elseif", parse_elseif, BlockRole::next_branch},
    {"elif", parse_elif, BlockRole::next_branch},
    {"endc", parse_endc, BlockRole::end_if},
    {"endif", parse_endc, BlockRole::end_if},
    {"iif", parse_iif},
    {"rept", parse_rept, BlockRole::repeat},
    {"endr", parse_endr, BlockRole::end_repeat},
    {"rem", parse_rem},
    {"erem", parse_erem},
    {"include", parse_include},
    {"incdir", parse_incdir},
    {"end", parse_end},
    {"fail", parse_fail},
    {"assert", parse_assert},
    {"echo", parse_echo},
    {"printt", parse_printt},
    {"printv", parse_printv},
    {"showoffset", parse_showoffset},
});

}  // namespace

std::span<const Directive> get_control_directives() { return control_directives; }

}  // namespace wick::assembler::m68k
