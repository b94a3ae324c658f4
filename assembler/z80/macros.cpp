// Operations that the source defines: macros, with IRP, EXITM and .SHIFT, and structures. The arguments of a call are
// scanned by hand, for speed.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"
#include "assembler/z80/statements.hpp"
#include "support/message_format.hpp"

namespace wick::assembler::z80 {
namespace {

using engine::Frame;
using engine::Macro;
using parser::BlockRole;

constexpr auto default_argument = make_token<Token>("a default value", [](Cursor& cursor) {
    const u16 column = cursor.get_column();
    return Token{scan_macro_argument(cursor, cursor.dialect.scratch_arena), column};
});

/// A parameter's name, which ends in `...` if it is variadic, and its optional default.
using ParameterTokens = std::tuple<Token, Token>;
constexpr auto macro_parameter =
    make_rule<ParameterTokens>("a parameter name", make_identifier("a parameter name") > -('=' > default_argument));
constexpr auto macro_parameters =
    make_rule<std::vector<ParameterTokens>>("a parameter name", (x3::eps > macro_parameter) % ',');

std::vector<engine::MacroParameter> parse_parameters(Cursor& cursor) {
    std::vector<engine::MacroParameter> parameters;
    if (cursor.is_exhausted()) return parameters;
    for (const auto& [token, default_value] : parse_arguments(cursor, macro_parameters)) {
        if (!parameters.empty() && parameters.back().is_variadic)
            engine::Reporter::fail_line(diag::z80_macro_parameter, token.column,
                                        "the variadic parameter '{}' must be the last parameter",
                                        parameters.back().name);
        const bool is_variadic = token.text.size() > 3 && token.text.ends_with("...");
        const std::string_view name = token.text.substr(0, token.text.size() - (is_variadic ? 3 : 0));
        cursor.assembler.expander.charge_statements(parameters.size() / 8);
        if (std::ranges::contains(parameters, name, &engine::MacroParameter::name))
            engine::Reporter::fail_line(diag::z80_macro_parameter, token.column,
                                        "the macro has two parameters named '{}'", name);
        parameters.push_back({std::string(name), {}, is_variadic});
        if (default_value) parameters.back().default_value = default_value.text;
        cursor.dialect.ambiguity.is_resolved |= is_variadic || default_value;
    }
    cursor.expect_end();
    return parameters;
}

/// Defines a macro. `name` is the label of the MACRO line, or null if the name is the first argument.
void define_macro(Z80FrontEnd& front_end, Cursor& cursor, Name* name) {
    const engine::BlockBody body = front_end.assembler.expander.read_block_body(BlockRole::macro);
    if (name == nullptr) {
        name = &cursor.assembler.expression_parser.intern_name(cursor.expect_identifier("a macro name"));
        if (!cursor.accept_char(',') && !cursor.is_exhausted())
            front_end.dialect.require_sjasmplus_feature(cursor.get_column(),
                                                        "parameters after the macro name without a comma");
    }
    if (name->macro != nullptr && !front_end.dialect.is_pasmo()) {
        front_end.assembler.reporter.report_error(diag::duplicate_macro, 0, "macro '{}' is already defined",
                                                  name->text);
        return front_end.assembler.reporter.add_note(name->macro->source, "the first definition is here");
    }
    front_end.assembler.expander.define_macro({name, body, parse_parameters(cursor)});
    front_end.register_operation_name(*name);
}

const Statement* parse_macro(StatementCursor& cursor) {
    const auto offset = static_cast<std::size_t>(std::exchange(cursor.position, cursor.end) - cursor.get_line().data());
    return cursor.front_end.make_statement(
        [name = std::exchange(cursor.label, {}).name, line = cursor.get_line(), offset](Z80FrontEnd& front_end) {
            Cursor operands = make_runtime_cursor(front_end.dialect, line, offset);
            define_macro(front_end, operands, name);
        });
}

/// Returns the parameter index and the value if `argument` has the form `name=value` for a parameter of `macro`.
std::optional<std::pair<std::size_t, std::string_view>> parse_named_argument(Z80FrontEnd& front_end, const Macro& macro,
                                                                             std::string_view argument) {
    front_end.assembler.expander.charge_statements(2 + macro.parameters.size() / 8 + argument.size() / 16);
    Cursor cursor(front_end.dialect, argument);
    const auto parameter = std::ranges::find(macro.parameters, cursor.scan_word(), &engine::MacroParameter::name);
    if (parameter == macro.parameters.end() || !cursor.accept_char('=') || cursor.get_rest().starts_with('='))
        return std::nullopt;
    return std::pair(static_cast<std::size_t>(parameter - macro.parameters.begin()), cursor.get_rest());
}

std::vector<std::string_view> order_named_arguments(Z80FrontEnd& front_end, const Macro& macro,
                                                    std::span<const std::string_view> arguments, parser::Arena& arena) {
    front_end.dialect.ambiguity.is_resolved = true;
    std::vector<std::string_view> ordered(macro.parameters.size());
    for (const std::string_view argument : arguments) {
        const auto named = parse_named_argument(front_end, macro, argument);
        if (!named)
            fail(diag::invalid_macro_arguments,
                 "'{}' does not name a parameter of macro '{}'; name all arguments or none", argument,
                 macro.name->text);
        if (ordered[named->first].data() != nullptr)
            fail(diag::invalid_macro_arguments, "parameter '{}' has two arguments",
                 macro.parameters[named->first].name);
        Cursor value(front_end.dialect, named->second);
        ordered[named->first] = scan_macro_argument(value, arena);
    }
    for (std::size_t i = 0; i < ordered.size(); ++i) {
        const engine::MacroParameter& parameter = macro.parameters[i];
        if (ordered[i].data() == nullptr && !parameter.default_value && !parameter.is_variadic)
            fail(diag::invalid_macro_arguments, "parameter '{}' has no argument and no default", parameter.name);
    }
    return ordered;
}

void check_argument_count(const Macro& macro, std::size_t argument_count) {
    const std::vector<engine::MacroParameter>& parameters = macro.parameters;
    if (argument_count == parameters.size()) return;
    const bool is_valid = argument_count > parameters.size()
                              ? !parameters.empty() && parameters.back().is_variadic
                              : std::all_of(parameters.begin() + static_cast<i64>(argument_count), parameters.end(),
                                            [](const engine::MacroParameter& missing) {
                                                return missing.default_value || missing.is_variadic;
                                            });
    if (is_valid) return;
    fail(diag::invalid_macro_arguments, "macro '{}' takes {}, not {}", macro.name->text,
         format_count(std::ssize(parameters), "argument"), argument_count);
}

void run_macro(Z80FrontEnd& front_end, const Macro& macro, const engine::CallSite& site, bool sees_outer_arguments) {
    const Labels::ScopeGuard scope(front_end.labels, Labels::ScopeGuard::Kind::macro);
    const MacroArgumentScope argument_scope(front_end.dialect, sees_outer_arguments);
    front_end.assembler.expander.call_macro(macro, site);
}

void call_macro(Z80FrontEnd& front_end, const Macro& macro, const engine::CallSite& site) {
    if (front_end.dialect.is_pasmo()) return run_macro(front_end, macro, site, false);
    if (site.arguments.empty() && macro.parameters.size() == 1 && !macro.parameters[0].is_variadic) {
        // An empty argument list is one empty argument, like the text after a trailing comma.
        const std::string_view empty_argument = "";
        return run_macro(front_end, macro, {{&empty_argument, 1}}, true);
    }
    const bool is_named = !site.arguments.empty() && site.arguments.front().contains('=') &&
                          parse_named_argument(front_end, macro, site.arguments.front());
    if (!is_named) {
        check_argument_count(macro, site.arguments.size());
        return run_macro(front_end, macro, site, true);
    }
    parser::Arena arena;
    const std::vector<std::string_view> ordered = order_named_arguments(front_end, macro, site.arguments, arena);
    run_macro(front_end, macro, {ordered}, true);
}

[[noreturn]] void fail_unknown_operation(Z80FrontEnd& front_end, std::string_view word, u16 column) {
    // clang-format off
    constexpr auto other_machines = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"Spectrum Next", " nextreg mul swapnib mirror test bsla bsra bsrl bsrf brlc outinb pixeldn pixelad setae ldix"
                          " ldws lddx ldirx ldpirx lddrx savenex "},
        {"Amstrad CPC", " savecpcsna savecdt savecpr saveamsdos "},
        {"Game Boy", " ldh stop swap "},
        {"R800", " mulub muluw "},
    });
    // clang-format on
    for (const auto& [machine, words] : other_machines) {
        if (words.contains(' ' + to_lower(word) + ' '))
            engine::Reporter::fail_line(diag::unsupported_machine, column,
                                        "'{}' is for the {}, which wick does not support", word, machine);
    }

    engine::Reporter::fail_line(diag::unknown_instruction, column,
                                "'{}' is not an instruction, a directive or a macro{}", word.substr(0, 40),
                                front_end.assembler.reporter.suggest_name(word, front_end.keywords.list_names(),
                                                                          front_end.assembler.names, &Name::macro));
}

constexpr auto irp_parameter = make_rule<Token>("a parameter name", make_identifier("a parameter name") > ',');

/// Runs IRP as an anonymous macro with one parameter, called once for each item.
void repeat_for_each(Z80FrontEnd& front_end, Cursor& cursor) {
    Macro macro{&front_end.assembler.names.intern("irp"),
                front_end.assembler.expander.read_block_body(BlockRole::repeat)};
    macro.parameters.push_back({std::string(parse_arguments(cursor, irp_parameter).text)});
    parser::Arena arena;
    for (const std::string_view& item : scan_macro_arguments(cursor, arena)) {
        if (front_end.assembler.expander.get_current_frame()->has_exited) break;
        run_macro(front_end, macro, {{&item, 1}}, true);
        if (std::exchange(front_end.has_exited_irp, false)) break;
    }
}

void exit_block(Z80FrontEnd& front_end) {
    const Frame& frame = *front_end.assembler.expander.get_current_frame();
    if (frame.kind == Frame::Kind::file) fail(diag::unmatched_directive, "EXITM is outside any macro or repeat");
    front_end.has_exited_irp = frame.kind == Frame::Kind::macro && frame.macro->name->text == "irp";
    front_end.assembler.expander.exit_frame(frame.kind);
}

void shift_arguments(Z80FrontEnd& front_end) {
    Frame* call = front_end.assembler.expander.get_macro_call();
    while (call != nullptr && call->macro->name->text == "irp") call = call->parent->call;
    if (call == nullptr) fail(diag::unmatched_directive, ".SHIFT is outside any macro");
    ++call->counter;
    ParseState& state = front_end.dialect.parse_state;
    constexpr auto component = ParseState::Component::outer_arguments;
    state.set_hash(component, hash_text("shift", state.get_hash(component)));
}

void define_structure(Z80FrontEnd& front_end, Cursor& cursor) {
    if (const Name* name = front_end.structures.define_structure(cursor)) front_end.register_operation_name(*name);
}

void reject_unmatched_ends(Z80FrontEnd&, Cursor&) { fail(diag::unmatched_directive, "ENDS has no matching STRUCT"); }

constexpr auto macro_table = std::to_array<Directive>({
    {"macro", KeywordOrigin::both, parse_macro, BlockRole::macro},
    {"irp", KeywordOrigin::pasmo, repeat_for_each, BlockRole::repeat},
    {"exitm", KeywordOrigin::pasmo, run_with_arguments<no_arguments, exit_block>},
    {".shift", KeywordOrigin::pasmo, run_with_arguments<no_arguments, shift_arguments>},
    {"struct", KeywordOrigin::sjasmplus, define_structure},
    {"ends", KeywordOrigin::sjasmplus, reject_unmatched_ends},
});

}  // namespace

const Statement* parse_invocation(StatementCursor& cursor, std::string_view word) {
    engine::MacroExpander& reader = cursor.assembler.expander;
    const auto offset = static_cast<u32>(cursor.position - cursor.get_line().data());
    const engine::CallSite site = reader.make_call_site(scan_macro_arguments(cursor, reader.get_arena()));
    return cursor.front_end.make_statement([name = &cursor.assembler.expression_parser.intern_name(word),
                                            label = std::exchange(cursor.label, {}), site, line = cursor.get_line(),
                                            offset](Z80FrontEnd& front_end) {
        const StructureLayout* record =
            name->macro == nullptr ? front_end.structures.find_structure(name->text) : nullptr;
        if (record != nullptr) {
            Cursor values = make_runtime_cursor(front_end.dialect, line, offset);
            return front_end.structures.instantiate_structure(*record, label, values);
        }
        if (label) front_end.define_label(label);
        if (name->macro == nullptr)
            fail_unknown_operation(front_end, name->text, static_cast<u16>(offset - name->text.size() + 1));
        call_macro(front_end, *name->macro, site);
    });
}

std::span<const Directive> get_macro_directives() { return macro_table; }

}  // namespace wick::assembler::z80
