// Binds a command's option table to CLI11, and converts CLI11's exceptions to diagnostics.

#include "cli/argument_parser.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>

#include "assembler/formula.hpp"
#include "cli/diagnostic_ids.hpp"
#include "cli/manual.hpp"
#include "cli/peer_commands.hpp"
#include "linker/diagnostic_ids.hpp"
#include "support/message_format.hpp"
#include "support/text.hpp"

namespace wick::cli {
namespace {

[[noreturn]] void fail_missing_value(const Option& option) {
    fail<UsageError>(diag::missing_argument, "{} requires a value ({})", get_long_name(option), option.value_name);
}

/// Validates `argument` as a value of `option`, and returns it, in the canonical letter case if it is a choice.
std::string validate_argument(const Option& option, const std::string& argument) {
    // An unset shell variable expands to an empty argument, or to none, which would make the next option a file name.
    if (has_path_value(option) && is_positional(option) && argument.empty())
        fail<UsageError>(diag::missing_argument, "the {} argument is an empty string", option.value_name);
    if (has_path_value(option) && !is_positional(option) && (argument.empty() || argument.starts_with("--")))
        fail_missing_value(option);
    for (const std::string_view choice : option.choices) {
        if (equals_ignoring_case(choice, argument)) return std::string(choice);
    }
    if (option.choices.empty()) return argument;
    fail<UsageError>(diag::invalid_option_value, "{} must be one of {}, not '{}'", get_long_name(option),
                     join_choices(option, ", "), argument);
}

i64 parse_option_number(const Option& option, const std::string& argument) {
    try {
        return assembler::Formula(argument, [](std::string_view) { return std::nullopt; }).evaluate();
    } catch (const Error&) {
        fail<UsageError>(diag::invalid_option_value, "{} must be a number, not '{}'", get_long_name(option), argument);
    }
}

/// Visits an Option::Target, and stores the validated `argument` in it.
struct OptionValueWriter {
    const Option& option;
    const std::string& argument;

    void operator()(bool* target) const {
        if (argument != "true")
            fail<UsageError>(diag::unexpected_argument, "{} takes no value; remove '={}'", get_long_name(option),
                             argument);
        *target = true;
    }
    void operator()(std::string* target) const { *target = validate_argument(option, argument); }
    void operator()(std::optional<std::string>* target) const { *target = validate_argument(option, argument); }
    void operator()(std::optional<i64>* target) const { *target = parse_option_number(option, argument); }
    void operator()(std::vector<std::string>* target) const { target->push_back(validate_argument(option, argument)); }
};

void bind_option(CLI::App& app, const Option& option) {
    const CLI::callback_t store_values = [&option](const CLI::results_t& arguments) {
        for (const std::string& argument : arguments) std::visit(OptionValueWriter{option, argument}, option.target);
        return true;
    };
    CLI::Option* cli_option = app.add_option(std::string(option.names), store_values)->required(option.required);
    if (std::holds_alternative<bool*>(option.target)) {
        cli_option->expected(0)->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    } else if (is_repeatable(option)) {
        // A named option takes one value per occurrence, so that the next argument is still positional.
        if (is_positional(option)) cli_option->expected(1, CLI::detail::expected_max_vector_size)->allow_extra_args();
        cli_option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    } else if (!is_positional(option)) {
        cli_option->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    }
}

template <typename... Args>
[[noreturn]] void fail_with_help_hint(const Command& command, DiagnosticId id, fmt::format_string<Args...> format,
                                      Args&&... args) {
    fail<UsageError>(id, "{}; see 'wick {} --help'", fmt::format(format, std::forward<Args>(args)...),
                     command.get_name());
}

/// Throws the UsageError for `arguments`, which matched none of `options`.
[[noreturn]] void fail_unmatched_arguments(const Command& command, std::span<const std::string> arguments,
                                           std::span<const Option> options) {
    for (const std::string& argument : arguments) {
        if (argument.contains("\u00A0")) {
            fail<UsageError>(diag::unknown_command_option,
                             "'{}' contains a no-break space (U+00A0); replace it with an ordinary space", argument);
        }
        if (argument.starts_with("\u2013") || argument.starts_with("\u2014")) {
            fail<UsageError>(diag::unknown_command_option, "'{}' starts with a typographic dash; replace it with '--'",
                             argument);
        }
        if (!argument.starts_with('-') || argument == "--") continue;
        std::vector<std::string_view> names;
        for (const Option& option : options) {
            if (!is_positional(option)) names.push_back(get_long_name(option));
        }
        const std::string name = argument.substr(0, argument.find('='));
        if (const std::string hint = format_suggestion(name, names); !hint.empty())
            fail<UsageError>(diag::unknown_command_option, "unknown option '{}'{}", name, hint);
        fail_with_help_hint(command, diag::unknown_command_option, "unknown option '{}'", name);
    }
    fail_with_help_hint(command, diag::unexpected_argument, "unexpected extra argument '{}'", arguments.back());
}

}  // namespace

bool has_path_value(const Option& option) {
    constexpr auto path_value_names =
        std::to_array<std::string_view>({"FILE", "DIR", "PATH", "SOURCE", "PROGRAM", "IMAGE"});
    return std::ranges::any_of(path_value_names,
                               [&](std::string_view kind) { return option.value_name.starts_with(kind); });
}

bool parse_arguments(Command& command, std::vector<std::string> arguments) {
    if (std::vector<std::string>* unparsed_arguments = command.get_unparsed_arguments()) {
        *unparsed_arguments = std::move(arguments);
        return true;
    }
    reject_peer_options(command, arguments);
    const std::vector<Option> options = command.get_options();
    CLI::App app;
    app.allow_windows_style_options(false);  // on Windows, /dir/a.asm would otherwise be an option
    for (const Option& option : options) bind_option(app, option);
    const std::string last_argument = arguments.empty() ? "" : arguments.back();
    try {
        std::ranges::reverse(arguments);
        app.parse(std::move(arguments));
        return true;
    } catch (const CLI::CallForHelp&) {
        print(format_command_help(command));
        return false;
    } catch (const CLI::ExtrasError&) {
        fail_unmatched_arguments(command, app.remaining(), options);
    } catch (const CLI::RequiredError&) {
        fail_with_help_hint(command, diag::missing_argument, "the {} argument is missing",
                            std::ranges::find(options, true, &Option::required)->value_name);
    } catch (const CLI::ParseError& error) {
        for (const Option& option : options) {
            if (!is_positional(option) && std::ranges::contains(split(option.names, ','), last_argument))
                fail_missing_value(option);
        }
        fail_with_help_hint(command, diag::unexpected_argument, "{}", error.what());
    }
}

}  // namespace wick::cli
