// OPT, and the other directives that set assembly options.
#include "assembler/m68k/option_directives.hpp"

#include <algorithm>
#include <array>

#include "assembler/m68k/directive_grammar.hpp"

namespace wick::assembler::m68k {
namespace {

using OptionAlias = std::pair<std::string_view, std::string_view>;

/// Maps the option words of Devpac 3 to the option letters of Devpac 2. The prefix NO negates a word.
constexpr auto long_options = std::to_array<OptionAlias>({{"autopc", "a"},
                                                          {"case", "c"},
                                                          {"chkpc", "p"},
                                                          {"debug", "d"},
                                                          {"symtab", "s"},
                                                          {"type", "t"},
                                                          {"warn", "w"},
                                                          {"xdebug", "x"}});

// clang-format off
constexpr auto rule_options = std::to_array<std::pair<std::string_view, RelaxationRule>>({
    {"a", RelaxationRule::pc_relative}, {"o1", RelaxationRule::branch_size}, {"o2", RelaxationRule::zero_displacement}, {"o3", RelaxationRule::short_address},
    {"o4", RelaxationRule::moveq}, {"o5", RelaxationRule::quick}, {"o7", RelaxationRule::branch_to_nop}, {"o10", RelaxationRule::add_to_lea},
    {"o11", RelaxationRule::lea_to_quick}, {"o12", RelaxationRule::word_immediate}, {"oc", RelaxationRule::clr}, {"og", RelaxationRule::general},
    {"oj", RelaxationRule::branch_to_jump}, {"ol", RelaxationRule::lsl}, {"om", RelaxationRule::movem}, {"op", RelaxationRule::pea},
    {"oq", RelaxationRule::negated_moveq}, {"os", RelaxationRule::speed}, {"ot", RelaxationRule::st}, {"ox", RelaxationRule::multiply}, {"oz", RelaxationRule::size},
});

/// The options that are accepted and ignored. They control the listing, the output format or later CPUs.
constexpr auto ignored_options = std::to_array<std::string_view>({
    "l", "l0", "l1", "l2", "m", "s", "o6", "o8", "o9", "oa", "ob", "od", "of", "on", "ow",
});
// clang-format on

/// The code of a control register is its index modulo 8, plus $800 from index 8.
constexpr std::array<std::string_view, 16> control_register_names{"sfc",  "dfc",   "cacr", "tc",  "itt0", "itt1",
                                                                  "dtt0", "dtt1",  "usp",  "vbr", "caar", "msp",
                                                                  "isp",  "mmusr", "urp",  "srp"};

struct MovecOperands {
    u32 general_register = 0;
    u32 control_index = 0;  ///< in `control_register_names`
    bool writes_control_register = false;
};

constexpr auto opt_arguments = make_rule<std::vector<std::string_view>>("an option", text_argument % ',');
constexpr auto machine_argument = make_text_token("a CPU name such as 68010");
constexpr auto header_flags_argument =
    make_rule<Expression>("HEAD=", (parser::make_keyword("head") >> x3::no_skip['=']) > expression_field);

constexpr auto set_general_register = [](auto& context) { x3::_val(context).general_register = x3::_attr(context); };
constexpr auto set_control_index = [](auto& context) { x3::_val(context).control_index = x3::_attr(context); };
constexpr auto set_control_write = [](auto& context) { x3::_val(context).writes_control_register = true; };
constexpr auto movec_general_register = general_register_argument[set_general_register];
constexpr auto movec_control_register =
    parser::make_keyword_choice<u32>("a control register such as vbr", control_register_names)[set_control_index];
constexpr auto movec_arguments = make_rule<MovecOperands>(
    "a register", operand_field > ((movec_general_register > ',' > movec_control_register)[set_control_write] |
                                   (movec_control_register > ',' > movec_general_register)));

void set_cpu(MotorolaFrontEnd& front, std::string_view name) {
    front.state.is_later_cpu = !name.ends_with("68000") && !name.ends_with("68008");
}

/// Returns the rules that OPT O- disables. In the Devpac dialect it disables A only before the first section or byte.
u32 get_rules_disabled_by_o(const MotorolaFrontEnd& front) {
    return front.traits.has_devpac_rules && front.sections.has_section_or_output()
               ? ~isa::m68k::make_bit_mask(RelaxationRule::pc_relative)
               : ~u32{0};
}

/// Enables or disables the relaxation rules that `letters` names. Returns false if it names no rule.
bool set_rules(MotorolaFrontEnd& front, std::string_view letters, bool is_enabled) {
    const auto option = std::ranges::find(rule_options, letters, [](const auto& pair) { return pair.first; });
    if (letters != "o" && option == rule_options.end()) return false;
    const u32 rules = letters != "o" ? isa::m68k::make_bit_mask(option->second)
                      : is_enabled   ? front.traits.all_rules
                                     : get_rules_disabled_by_o(front);
    ParseState parse_state = front.get_parse_state();
    parse_state.rules =
        is_enabled && front.traits.allows_relaxation ? parse_state.rules | rules : parse_state.rules & ~rules;
    front.set_parse_state(parse_state);
    return true;
}

/// Enables or disables the option `letters`. Returns false if the option is unknown.
bool set_switch(MotorolaFrontEnd& front, std::string_view letters, bool is_enabled) {
    if (set_rules(front, letters, is_enabled) || std::ranges::contains(ignored_options, letters)) return true;
    // Devpac's option C may be followed by the number of significant characters, as in C16+.
    if (letters.empty() || (letters.size() > 1 && !(letters[0] == 'c' && is_digit(letters[1])))) return false;
    ParseState parse_state = front.get_parse_state();
    switch (letters.front()) {
    case 'c':
        parse_state.ignores_case = !is_enabled;
        front.set_parse_state(parse_state);
        break;
    case 'd': front.state.writes_symbol_table = is_enabled; break;
    case 'p':
        front.state.is_position_independent = is_enabled;
        if (is_enabled) front.sections.keep_relocatable();
        break;
    case 't': front.state.checks_ranges = is_enabled; break;
    case 'w': front.state.reports_warnings = is_enabled; break;
    case 'x':
        front.state.writes_symbol_table |= is_enabled;
        front.state.has_long_symbol_names = is_enabled;
        break;
    default: return false;
    }
    return true;
}

/// Returns false if the option is unknown.
bool set_option(MotorolaFrontEnd& front, std::string_view option_text) {
    front.assembler.expander.charge_statements(8 + option_text.size() / 8);
    const std::string lower_case_text = to_lower(option_text);
    std::string_view option = lower_case_text;
    if (option.starts_with("p=")) {
        set_cpu(front, option.substr(2));
        return true;
    }
    const bool is_enabled = !option.ends_with('-') && !option.starts_with("no");
    if (option.starts_with("no")) option.remove_prefix(2);
    if (option.ends_with('+') || option.ends_with('-')) option.remove_suffix(1);
    const auto word = std::ranges::find(long_options, option, &OptionAlias::first);
    const bool has_sign = option.size() != lower_case_text.size();
    const bool is_switch = word != long_options.end() || has_sign || option.starts_with('l');
    return is_switch && set_switch(front, word != long_options.end() ? word->second : option, is_enabled);
}

const Statement* parse_opt(LineParser& line) {
    return line.make_statement(
        [options = line.get_arena().copy(parse_arguments(line, opt_arguments))](MotorolaFrontEnd& front) {
            for (const std::string_view option : options) {
                if (set_option(front, option)) continue;
                front.report_warning(diag::unknown_option, 0,
                                     fmt::format("the OPT option '{}' is unknown, and is ignored", option));
            }
        });
}

const Statement* parse_machine(LineParser& line) {
    const std::string_view name = parse_arguments(line, machine_argument);
    return line.make_statement([name](MotorolaFrontEnd& front) { set_cpu(front, name); });
}

/// Parses a directive that is named after a CPU, such as MC68010.
const Statement* parse_cpu_name(LineParser& line) {
    return line.make_statement([name = line.operation](MotorolaFrontEnd& front) { set_cpu(front, name); });
}

/// Parses MOVEC, the only instruction of later CPUs that wick supports. ST programs use it, after detecting the CPU, to
/// read the vector base or to disable the caches.
const Statement* parse_movec(LineParser& line) {
    const MovecOperands operands = parse_arguments(line, movec_arguments);
    const u32 encoding = (operands.writes_control_register ? 0x4E7B0000 : 0x4E7A0000) |
                         operands.general_register << 12 | operands.control_index / 8 << 11 |
                         operands.control_index % 8;
    line.label_timing = LabelTiming::after_alignment;
    return line.make_statement([encoding](MotorolaFrontEnd& front) {
        if (!front.state.is_later_cpu) {
            fail(diag::unsupported_cpu, "the 68000 has no MOVEC; put MACHINE 68010 or OPT P=68010 before it");
        }
        front.sections.begin_instruction();
        store_be(front.assembler.section_writer.emit(4, engine::ContentKind::data), encoding, 4);
    });
}

/// Parses `COMMENT HEAD=flags`. Any other COMMENT is ignored.
const Statement* parse_comment(LineParser& line) {
    Expression flags;
    if (!try_parse_arguments(line, header_flags_argument, flags)) return nullptr;
    return line.make_statement([flags](MotorolaFrontEnd& front) {
        front.assembler.result.object.tos_flags = static_cast<u32>(front.evaluate_integer(flags));
    });
}

template <bool IsListed>
const Statement* parse_list(LineParser& line) {
    return line.make_statement([](MotorolaFrontEnd& front) {
        if (front.assembler.get_listing() != nullptr) front.assembler.get_listing()->is_visible = IsListed;
    });
}

const Statement* parse_near(LineParser& line) {
    line.fail_at(diag::m68k_unsupported_feature, line.operation.data(),
                 "NEAR (the small data model) is not supported; use BASEREG to address data relative to a register");
}

const Statement* ignore_directive(LineParser& /*line*/) { return nullptr; }

/// Parses `name TTL`, in which `name` is a listing title and not a label.
const Statement* parse_ttl(LineParser& line) {
    line.take_optional_label();
    return nullptr;
}

// clang-format off
constexpr auto option_directives = std::to_array<Directive>({
    {"opt", parse_opt}, {"comment", parse_comment}, {"list", parse_list<true>}, {"nolist", parse_list<false>},
    {"machine", parse_machine}, {"mc68000", parse_cpu_name}, {"mc68010", parse_cpu_name}, {"mc68020", parse_cpu_name},
    {"mc68030", parse_cpu_name}, {"mc68040", parse_cpu_name}, {"mc68060", parse_cpu_name},
    {"movec", parse_movec}, {"near", parse_near}, {"ttl", parse_ttl},
    {"mc68881", ignore_directive}, {"mc68882", ignore_directive}, {"fpu", ignore_directive}, {"far", ignore_directive},
    {"subttl", ignore_directive}, {"page", ignore_directive}, {"nopage", ignore_directive}, {"plen", ignore_directive},
    {"llen", ignore_directive}, {"spc", ignore_directive}, {"listchar", ignore_directive}, {"format", ignore_directive},
    {"output", ignore_directive}, {"idnt", ignore_directive}, {"module", ignore_directive}, {"mask2", ignore_directive},
    {"dsource", ignore_directive}, {"msource", ignore_directive}, {"symdebug", ignore_directive},
});
// clang-format on

}  // namespace

void apply_initial_options(MotorolaFrontEnd& front) {
    for (const std::string& options : front.assembler.options.motorola.initial_options) {
        for (const std::string_view option : split(options, ',')) {
            if (!set_option(front, option))
                fail<UsageError>(diag::invalid_option_value, "--opt: the OPT option '{}' is unknown", option);
        }
    }
}

std::span<const Directive> get_option_directives() { return option_directives; }

}  // namespace wick::assembler::m68k
