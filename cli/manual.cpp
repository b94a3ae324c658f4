#include "cli/manual.hpp"

#include "linker/diagnostic_ids.hpp"
#include "support/help_format.hpp"
#include "support/text.hpp"

namespace wick::cli {
namespace {

constexpr std::string_view purpose = "Z80 and 68000 assembler, linker and cycle-exact test bench";
constexpr std::string_view exit_statuses =
    "0 for success; 1 for an invalid source or image or a failed test; 2 for incorrect usage or a missing input.";

struct GlobalOption {
    std::string_view name, value_name, help;
};
constexpr std::array<GlobalOption, 5> global_options{{
    {"--help", "", "list the commands; after a command, its options"},
    {"--version", "", "print the version"},
    {"--man", "", "print the manual page"},
    {"--schema", "", "print the JSON Schema of test files"},
    {"--completion", "SHELL", "print the completion script for bash, zsh or fish"},
}};

std::string replace_character(std::string_view text, char character, std::string_view replacement) {
    std::string result;
    for (const char c : text) result += c == character ? replacement : std::string_view(&c, 1);
    return result;
}

std::string format_option_heading(const Option& option) {
    const std::string value(option.value_name);
    if (is_positional(option))
        return (value.empty() ? to_upper(option.names) : value) + (is_repeatable(option) ? "..." : "");
    return replace_character(option.names, ',', ", ") + (value.empty() ? "" : ' ' + value);
}

std::string format_option_description(const Option& option) {
    return std::string(option.help) + (option.choices.empty() ? "" : ": " + join_choices(option, ", "));
}

std::string format_synopsis(Command& command) {
    std::string text = fmt::format("wick {} [OPTION...]", command.get_name());
    for (const Option& option : command.get_options()) {
        if (is_positional(option))
            text += option.required ? ' ' + format_option_heading(option) : " [" + format_option_heading(option) + ']';
    }
    return text;
}

std::string escape_roff(std::string_view text) {
    return "\\&" + replace_character(replace_character(text, '\\', "\\e"), '-', "\\-");
}

std::string format_roff_item(std::string_view term, std::string_view text) {
    return fmt::format(".TP\n\\fB{}\\fR\n{}\n", escape_roff(term), escape_roff(text));
}

/// Returns the valid first arguments (commands and global options), separated by spaces.
std::string list_first_arguments(const Commands& commands) {
    std::string words;
    for (const auto& command : commands) words += fmt::format("{} ", command->get_name());
    for (const GlobalOption& option : global_options) words += fmt::format("{} ", option.name);
    return std::string(trim(words));
}

std::string format_bash_completion(const Commands& commands) {
    std::string values, names;
    for (const auto& command : commands) {
        std::string option_names = "--help";
        for (const Option& option : command->get_options()) {
            if (is_positional(option)) continue;
            option_names += ' ' + replace_character(option.names, ',', " ");
            if (option.choices.empty()) continue;
            for (const std::string_view name : split(option.names, ',')) {
                values += fmt::format("        \"{} {}\") words=\"{}\" ;;\n", command->get_name(), name,
                                      join_choices(option, " "));
            }
        }
        names += fmt::format("        {}) words=\"{}\" ;;\n", command->get_name(), option_names);
    }
    return fmt::format(R"(_wick() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
    [[ $word == -* ]] && case ${{COMP_WORDS[1]}} in
{}    esac
    ((COMP_CWORD == 1)) && words="{}"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _wick wick
)",
                       values, names, list_first_arguments(commands));
}

std::string format_zsh_completion(const Commands& commands) {
    std::string text = fmt::format(
        "#compdef wick\n\nif ((CURRENT == 2)); then\n    compadd -- {}\n    return\nfi\n"
        "shift words\n((CURRENT--))\ncase $words[1] in\n",
        list_first_arguments(commands));
    for (const auto& command : commands) {
        text += fmt::format("{}) _arguments \\\n", command->get_name());
        for (const Option& option : command->get_options()) {
            if (is_positional(option)) continue;
            const std::string help = replace_character(replace_character(option.help, '\'', "'\\''"), ']', "\\]");
            const std::string action = option.choices.empty() ? "_files" : '(' + join_choices(option, " ") + ')';
            const std::string value =
                option.value_name.empty()
                    ? ""
                    : fmt::format(":{}:{}", replace_character(option.value_name, ':', "\\:"), action);
            for (const std::string_view name : split(option.names, ',')) {
                text += fmt::format("    '{}{}[{}]{}' \\\n", is_repeatable(option) ? "*" : "", name, help, value);
            }
        }
        text += "    '*:file:_files' ;;\n";
    }
    return text + "esac\n";
}

std::string format_fish_completion(const Commands& commands) {
    const auto quote_text = [](std::string_view text) { return '\'' + replace_character(text, '\'', "\\'") + '\''; };
    std::string text;
    for (const auto& command : commands) {
        text += fmt::format("complete -c wick -n __fish_use_subcommand -f -a {} -d {}\n", command->get_name(),
                            quote_text(command->get_summary()));
        for (const Option& option : command->get_options()) {
            if (is_positional(option)) continue;
            text += fmt::format("complete -c wick -n '__fish_seen_subcommand_from {}'", command->get_name());
            for (const std::string_view name : split(option.names, ',')) {
                text += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                               : fmt::format(" -s {}", name.substr(1));
            }
            if (!option.value_name.empty())
                text += option.choices.empty() ? " -r" : " -x -a " + quote_text(join_choices(option, " "));
            text += " -d " + quote_text(option.help) + '\n';
        }
    }
    return text;
}

}  // namespace

bool is_positional(const Option& option) { return !option.names.starts_with('-'); }
bool is_repeatable(const Option& option) { return std::holds_alternative<std::vector<std::string>*>(option.target); }
std::string_view get_long_name(const Option& option) { return split(option.names, ',').back(); }

std::string join_choices(const Option& option, std::string_view separator) {
    return join(std::vector<std::string>(option.choices.begin(), option.choices.end()), separator);
}

std::string format_overview(const Commands& commands) {
    std::string text = fmt::format("wick: {}\n\nUsage: wick COMMAND [OPTION...]\n\nCommands:\n", purpose);
    for (const auto& command : commands) {
        text += fmt::format("  {:9} {}\n", command->get_name(), command->get_summary());
        text += fmt::format("  {:9}   {}\n", "", split(command->get_example(), '\n').front());
    }
    text += "\nOptions:\n";
    for (const GlobalOption& option : global_options)
        text += format_help_row(fmt::format("{} {}", option.name, option.value_name), option.help);
    return text + fmt::format("\nExit status: {}\n", exit_statuses);
}

std::string format_command_help(Command& command) {
    std::string text = fmt::format("{}\n\nUsage: {}\n\n", command.get_summary(), format_synopsis(command));
    for (const Option& option : command.get_options())
        text += format_help_row(format_option_heading(option), format_option_description(option));
    return text + fmt::format("\nExample:\n  {}\n", replace_character(command.get_example(), '\n', "\n  "));
}

std::string format_man_page(const Commands& commands) {
    std::string text = fmt::format(".TH WICK 1 \"\" \"wick " WICK_VERSION
                                   "\"\n.SH NAME\nwick \\- {}\n"
                                   ".SH SYNOPSIS\n\\fBwick\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.SH OPTIONS\n",
                                   purpose);
    for (const GlobalOption& option : global_options)
        text += format_roff_item(fmt::format("{} {}", option.name, option.value_name), option.help);
    text += ".SH COMMANDS\n";
    for (const auto& command : commands) {
        text +=
            fmt::format(".SS {}\n{}\n", escape_roff(format_synopsis(*command)), escape_roff(command->get_summary()));
        for (const Option& option : command->get_options())
            text += format_roff_item(format_option_heading(option), format_option_description(option));
        text += fmt::format(".PP\nExample:\n.PP\n.RS\n.EX\n{}\n.EE\n.RE\n", escape_roff(command->get_example()));
    }
    return text + fmt::format(".SH EXIT STATUS\n{}\n", exit_statuses);
}

std::string format_completion_script(const Commands& commands, std::string_view shell) {
    if (shell == "bash") return format_bash_completion(commands);
    if (shell == "zsh") return format_zsh_completion(commands);
    if (shell == "fish") return format_fish_completion(commands);
    fail<UsageError>(diag::invalid_option_value, "--completion must be one of bash, zsh, fish, not '{}'", shell);
}

}  // namespace wick::cli
