#include "assembler/engine/option_table.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "linker/diagnostic_ids.hpp"

namespace wick::assembler::engine {
namespace {

using OptionKind = AssemblerOption::Kind;

template <bool AssemblyOptions::* Member>
constexpr AssemblerOption make_flag_option(std::string_view names, std::string_view key, std::string_view help,
                                           std::optional<Cpu> cpu = std::nullopt) {
    return {.names = names,
            .key = key,
            .help = help,
            .apply = [](AssemblyOptions& options, std::string_view value) { options.*Member = value == "true"; },
            .cpu = cpu,
            .is_set = [](const AssemblyOptions& options) { return options.*Member; }};
}

constexpr auto assembler_options = std::to_array<AssemblerOption>({
    {"-D,--define", "defines", OptionKind::assignment_list, "NAME[=VALUE]", "define a symbol; may be repeated",
     set_define},
    {"-I,--include", "include_dirs", OptionKind::path_list, "DIR",
     "add a directory to the include path; may be repeated",
     [](AssemblyOptions& options, std::string_view value) { options.include_directories.emplace_back(value); }},
    {"--cpu", "cpu", OptionKind::text, "CPU", "the CPU of the source, if no file extension implies it",
     [](AssemblyOptions& options, std::string_view value) { options.cpu = parse_name<Cpu>(cpu_names, value); },
     cpu_names},
    {"--dialect", "dialect", OptionKind::text, "DIALECT", "produce the same bytes as this assembler",
     [](AssemblyOptions& options, std::string_view value) {
         options.dialect = parse_name<Dialect>(dialect_names, value);
     },
     dialect_names},
    {"--no-warning", "no_warning", OptionKind::text_list, "NAME",
     "suppress the warning whose ID is NAME; may be repeated",
     [](AssemblyOptions& options, std::string_view value) { options.silenced_warnings.emplace_back(value); }},
    make_flag_option<&AssemblyOptions::warnings_are_errors>("--werror", "werror",
                                                            "treat the assembler's warnings as errors"),
    {"--limit", "limits", OptionKind::assignment_list, "NAME=N",
     "change the limit statements, lua_instructions or lua_memory; may be repeated", set_limit},
    {"--syntax",
     "syntax",
     OptionKind::text,
     "LETTERS",
     "sjasmplus's and pasmo's syntax options",
     [](AssemblyOptions& options, std::string_view value) { options.syntax_flags = value; },
     {},
     Cpu::z80,
     [](const AssemblyOptions& options) { return !options.syntax_flags.empty(); }},
    make_flag_option<&AssemblyOptions::allow_host>("--allow-host", "allow_host",
                                                   "let the source run shell commands, and write files from Lua"),
    make_flag_option<&AssemblyOptions::allow_operand_spaces>(
        "--spaces", "spaces", "allow spaces in 68000 operands, as vasm's -spaces does", Cpu::m68000),
    make_flag_option<&AssemblyOptions::disable_optimisations>(
        "--no-opt", "no_opt", "disable the optimisation of 68000 instructions", Cpu::m68000),
    make_flag_option<&AssemblyOptions::prefer_immediate_forms>(
        "--addi", "addi", "encode 'add #n,dn' and similar instructions in the immediate form (ADDI)", Cpu::m68000),
    {"--align",
     "align",
     OptionKind::flag,
     "",
     "align words and longs in the vasm dialect, as vasm's -align does",
     [](AssemblyOptions& options, std::string_view value) { options.motorola.aligns_data = value == "true"; },
     {},
     Cpu::m68000,
     [](const AssemblyOptions& options) { return options.motorola.aligns_data; }},
    {"--opt",
     "opt",
     OptionKind::text_list,
     "OPTION",
     "apply the 68000 directive OPT OPTION before the first line; may be repeated",
     [](AssemblyOptions& options, std::string_view value) { options.motorola.initial_options.emplace_back(value); },
     {},
     Cpu::m68000,
     [](const AssemblyOptions& options) { return !options.motorola.initial_options.empty(); }},
});

}  // namespace

std::span<const AssemblerOption> get_assembler_options() { return assembler_options; }

void apply_settings(AssemblyOptions& options, std::span<const OptionSetting> settings) {
    for (const OptionSetting& setting : settings) setting.option->apply(options, setting.value);
}

void set_limit(AssemblyOptions& options, std::string_view assignment) {
    constexpr auto members = std::to_array<std::pair<std::string_view, i64 AssemblyLimits::*>>({
        {"statements", &AssemblyLimits::statements},
        {"lua_instructions", &AssemblyLimits::lua_instructions},
        {"lua_memory", &AssemblyLimits::lua_memory},
    });
    constexpr i64 max_value = 1'000'000'000'000'000;
    const std::string_view name = get_define_name(assignment);
    const auto member = std::ranges::find(members, name, [](const auto& pair) { return pair.first; });
    if (member == members.end()) {
        fail<UsageError>(diag::invalid_option_value,
                         "unknown limit '{}'; the limits are statements, lua_instructions and lua_memory", name);
    }
    const std::string_view text = assignment.substr(std::min(name.size() + 1, assignment.size()));
    i64 value = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), value).ptr != text.data() + text.size() || value < 1 ||
        value > max_value) {
        fail<UsageError>(diag::invalid_option_value, "the limit '{}' must be a decimal number from 1 to {}, not '{}'",
                         name, max_value, text);
    }
    options.limits.*member->second = value;
}

void set_define(AssemblyOptions& options, std::string_view define) {
    const auto previous = std::ranges::find(options.defines, get_define_name(define), get_define_name);
    (previous == options.defines.end() ? options.defines.emplace_back() : *previous) = define;
}

}  // namespace wick::assembler::engine
