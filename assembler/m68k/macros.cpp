// Macro definitions and macro calls.
#include "assembler/m68k/macros.hpp"

#include <array>
#include <utility>

#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

using parser::BlockRole;

// Calls.

/// Scans an argument such as `<a, b>`, in which `>>` stands for `>`, and returns it without the brackets.
std::string_view scan_bracketed_argument(LineParser& line) {
    std::string text;
    char quote = 0;
    for (++line.position; line.position != line.end; ++line.position) {
        const char c = *line.position;
        if (c == '>' && quote == 0 && (++line.position == line.end || *line.position != '>')) break;
        if ((c == '"' || c == '\'') && !line.front.traits.has_devpac_rules)
            quote = quote == 0 ? c : quote == c ? '\0' : quote;
        text += c;
    }
    return line.get_arena().copy(text);
}

/// Scans the arguments of a macro call, which are uninterpreted text.
std::vector<std::string_view> scan_macro_arguments(LineParser& line) {
    std::vector<std::string_view> arguments;
    while (!line.is_at_statement_end()) {
        if (*line.position == '<') {
            arguments.push_back(scan_bracketed_argument(line));
            line.skip_blanks();
        } else {
            const char* const start = line.position;
            line.position = find_operand_end(start, line.end, !line.front.traits.allows_spaces, true);
            arguments.push_back(trim({start, line.position}));
        }
        if (line.position == line.end || *line.position != ',') break;
        line.accept_delimiter(',');
    }
    return arguments;
}

bool is_for_later_cpu(std::string_view word) {
    constexpr std::array<std::string_view, 40> later_mnemonics{
        "bfchg", "bfclr", "bfexts", "bfextu", "bfffo", "bfins",  "bfset",   "bftst", "bkpt",  "callm",
        "cas",   "cas2",  "chk2",   "cmp2",   "fneg",  "divul",  "extb",    "divsl", "moves", "move16",
        "pack",  "unpk",  "rtd",    "rtm",    "pmove", "pflush", "pflusha", "ptest", "fmove", "fmovem",
        "fadd",  "fsub",  "fmul",   "fdiv",   "fcmp",  "fsqrt",  "fsin",    "fcos",  "fsave", "frestore"};
    return parse_name<int>(later_mnemonics, word).has_value();
}

[[noreturn]] void fail_unknown_operation(MotorolaFrontEnd& front, const Name& name) {
    if (is_for_later_cpu(name.text)) {
        fail(diag::unsupported_cpu, "{} is an instruction of a later CPU or an FPU; wick supports only the 68000",
             to_upper(name.text));
    }
    std::vector<std::string_view> keyword_names;
    for (const auto& entry : front.keywords.get_entries()) keyword_names.push_back(entry.name);
    fail(diag::unknown_instruction, "'{}' is not an instruction, a directive or a macro{}", name.text.substr(0, 40),
         front.assembler.reporter.suggest_name(name.text, std::move(keyword_names), front.assembler.names,
                                               &Name::macro));
}

// Definitions.

/// One parameter in the list `{x,y=0,rest...}`.
struct ParameterSyntax {
    std::string_view name;
    std::optional<std::string_view> default_value;
    bool is_variadic = false;
};

/// Consumes `{` if a `}` follows on the line, and limits the rest of the rule to the text between them.
constexpr auto brace_field = make_token("'{'", [](LineScanner& line) {
    const std::size_t closing_brace = line.get_rest().find('}');
    if (closing_brace == std::string_view::npos || !line.accept_char('{')) return false;
    line.end = line.position + closing_brace - 1;
    return true;
});
constexpr auto default_argument = make_token<std::string_view>("a default value", [](LineScanner& line) {
    const char* const start = std::exchange(line.position, find_operand_end(line.position, line.end, false, true));
    return std::optional(trim({start, line.position}));
});
constexpr auto set_parameter_name = [](auto& context) {
    x3::_val(context).name = trim({x3::_attr(context).begin(), x3::_attr(context).end()});
};
constexpr auto set_parameter_variadic = [](auto& context) { x3::_val(context).is_variadic = true; };
constexpr auto set_parameter_default = [](auto& context) { x3::_val(context).default_value = x3::_attr(context); };
constexpr auto ellipsis = x3::lexeme[x3::lit('.') >> '.' >> '.'];
constexpr auto parameter_name = x3::raw[x3::lexeme[*(x3::char_ - (x3::lit('=') | ',' | ellipsis))]];
constexpr auto macro_parameter = make_rule<ParameterSyntax>(
    "a parameter", !x3::eoi >> parameter_name[set_parameter_name] >> -ellipsis[set_parameter_variadic] >>
                       -('=' > default_argument[set_parameter_default]));
/// The parameter list is an extension. Devpac and vasm treat any text after MACRO as a comment.
constexpr auto macro_parameters =
    make_rule<std::vector<ParameterSyntax>>("a parameter list", -(brace_field >> (macro_parameter % ',')));

std::vector<engine::MacroParameter> make_parameters(std::span<const ParameterSyntax> list) {
    std::vector<engine::MacroParameter> parameters;
    for (const ParameterSyntax& parameter : list) {
        if (parameter.is_variadic && &parameter != &list.back()) {
            fail(diag::m68k_invalid_macro_definition, "the variadic parameter '{}...' must be the last parameter",
                 parameter.name);
        }
        parameters.push_back(
            {std::string(parameter.name), std::optional<std::string>(parameter.default_value), parameter.is_variadic});
    }
    return parameters;
}

void execute_macro_definition(MotorolaFrontEnd& front, Name* name, std::span<const ParameterSyntax> parameters) {
    const engine::BlockBody body = front.assembler.expander.read_block_body(BlockRole::macro);
    if (name == nullptr)
        fail(diag::m68k_invalid_macro_definition, "the macro has no name; write 'NAME macro' or 'macro NAME'");
    if (const Keyword* keyword = front.keywords.find(name->text)) {
        if (keyword->directive && keyword->directive->structure != BlockRole::none) {
            fail(diag::m68k_invalid_macro_definition,
                 "'{}' is a directive that opens or closes a block; rename the macro", name->text);
        }
        ParseState parse_state = front.get_parse_state();
        parse_state.keyword_macro_hash = hash_combine(parse_state.keyword_macro_hash, name->id);
        front.set_parse_state(parse_state);
    }
    if (name->macro != nullptr) {
        front.report_warning(
            diag::macro_redefined, 0,
            fmt::format("the macro '{}' is redefined; the new definition replaces the old one", name->text));
    }
    front.assembler.expander.define_macro({.name = name, .body = body, .parameters = make_parameters(parameters)});
}

const Statement* parse_macro_definition(LineParser& line) {
    Name* name = line.take_optional_label();
    if (name == nullptr) try_parse_arguments(line, name_argument, name);
    const auto parameters = line.get_arena().copy(parse_arguments(line, macro_parameters));
    return line.make_statement(
        [name, parameters](MotorolaFrontEnd& front) { execute_macro_definition(front, name, parameters); });
}

const Statement* parse_endm(LineParser& line) {
    // vasm ignores a label on ENDM, so a duplicate label here is not an error.
    return line.make_statement([label = line.take_optional_label()](MotorolaFrontEnd& front) {
        if (!front.assembler.expander.is_last_body_line())
            fail(diag::unmatched_directive, "ENDM has no matching MACRO");
        if (label != nullptr && !front.is_defined(*label)) {
            front.assembler.symbols.define_symbol(front.resolve_symbol(*label),
                                                  front.assembler.section_writer.get_current_address(),
                                                  linker::object::SymbolKind::label);
        }
    });
}

const Statement* parse_mexit(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        if (!front.assembler.expander.exit_frame(engine::Frame::Kind::macro))
            fail(diag::unmatched_directive, "MEXIT is outside a macro");
    });
}

/// As in Devpac and vasm, macro definitions do not nest: the first ENDM ends the body, so MACRO opens no block.
constexpr auto macro_directives = std::to_array<Directive>(
    {{"macro", parse_macro_definition}, {"endm", parse_endm, BlockRole::end_macro}, {"mexit", parse_mexit}});

}  // namespace

const Statement* parse_macro_call(LineParser& line) {
    Name& name = line.front.assembler.names.intern(line.operation);
    const engine::CallSite site = line.front.assembler.expander.make_call_site(scan_macro_arguments(line), line.suffix);
    return line.make_statement([&name, site](MotorolaFrontEnd& front) {
        if (name.macro == nullptr) fail_unknown_operation(front, name);
        const u32 outer_id = std::exchange(front.state.call_id, ++front.state.block_count);
        const Value outer_argument = std::exchange(front.current_argument.value, Value::make_integer(1));
        front.assembler.expander.call_macro(*name.macro, site);
        front.state.call_id = outer_id;
        front.current_argument.value = outer_argument;
    });
}

std::span<const Directive> get_macro_directives() { return macro_directives; }

}  // namespace wick::assembler::m68k
