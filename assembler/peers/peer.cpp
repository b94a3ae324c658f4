#include "assembler/peers/peer.hpp"

#include <utility>

#include "assembler/formula.hpp"
#include "assembler/peers/diagnostic_ids.hpp"
#include "support/help_format.hpp"
#include "support/text.hpp"

namespace wick::assembler::peers {
namespace {

/// One spelling of an option.
struct OptionSpelling {
    const PeerOption* option = nullptr;
    std::string_view name;
    bool allows_attached_value = false;
    bool allows_separate_value = false;
};

std::vector<OptionSpelling> list_spellings(std::span<const PeerOption> options) {
    std::vector<OptionSpelling> spellings;
    for (const PeerOption& option : options) {
        for (const std::string_view part : split(option.usage, ',')) {
            const std::string_view usage = trim(part), name = usage.substr(0, usage.find_first_of(" [<"));
            const std::string_view value = usage.substr(name.size());
            spellings.push_back({&option, name, !value.empty() && !value.starts_with(' '), value.contains(' ')});
        }
    }
    return spellings;
}

/// Returns the last spelling with the longest name that matches `argument`, or null.
const OptionSpelling* find_spelling(std::span<const OptionSpelling> spellings, std::string_view argument) {
    const OptionSpelling* best = nullptr;
    for (const OptionSpelling& spelling : spellings) {
        const bool is_match =
            spelling.allows_attached_value ? argument.starts_with(spelling.name) : argument == spelling.name;
        if (is_match && (best == nullptr || spelling.name.size() >= best->name.size())) best = &spelling;
    }
    return best;
}

}  // namespace

void Peer::parse_arguments(std::span<const std::string> arguments) {
    const std::vector<PeerOption> options = get_options();
    const std::vector<OptionSpelling> spellings = list_spellings(options);
    for (std::size_t index = 0; index < arguments.size() && !is_finished_; ++index) {
        const std::string_view argument = current_option_ = arguments[index];
        if (argument.size() < 2 || argument.front() != '-' || (ends_options_at_operand() && !operands_.empty())) {
            operands_.emplace_back(argument);
            continue;
        }
        const OptionSpelling* spelling = find_spelling(spellings, argument);
        if (spelling == nullptr)
            fail(diag::invalid_peer_arguments, "unknown option '{}'; see 'wick {} --help'", argument, description.name);
        if (!spelling->option->handler) refuse_option(spelling->option->help);
        std::string_view value = argument.substr(spelling->name.size());
        if (value.empty() && spelling->allows_separate_value && index + 1 < arguments.size())
            value = arguments[++index];
        if (value.empty() && (spelling->allows_attached_value || spelling->allows_separate_value))
            fail(diag::invalid_peer_arguments, "{} requires a value; write {}", argument, spelling->option->usage);
        spelling->option->handler(value);
    }
}

PeerResult Peer::run_command_line(std::vector<std::string> arguments) {
    try {
        expand_arguments(arguments);
        parse_arguments(arguments);
        if (!is_finished_) run();
    } catch (const Error& error) {
        result_.diagnostics.append_range(error.get_diagnostics());
        result_.exit_status = 1;
    }
    return std::move(result_);
}

std::optional<std::string> Peer::find_equivalent(std::string_view argument) {
    const std::vector<PeerOption> options = get_options();
    const std::vector<OptionSpelling> spellings = list_spellings(options);
    const OptionSpelling* spelling = find_spelling(spellings, argument);
    if (spelling == nullptr) return std::nullopt;
    const PeerOption& option = *spelling->option;
    if (!option.handler) return std::string(option.help);
    if (option.equivalent.empty()) return fmt::format("remove it, or run 'wick {}'", description.name);
    return fmt::format("write '{}', or run 'wick {}'", option.equivalent, description.name);
}

PeerOption::Handler Peer::make_reporter(std::string_view reason) {
    return [this, reason](std::string_view) {
        add_warning(fmt::format("{} has no effect, because {}", current_option_, reason));
    };
}

PeerOption Peer::make_help_option(std::string_view usage) {
    return {usage, "print this help", [this](std::string_view) {
                result_.output_text += format_help();
                is_finished_ = true;
            }};
}

i64 Peer::parse_number(std::string_view value, i64 min, i64 max) const {
    std::optional<i64> number;
    try {
        number = Formula(value, [](std::string_view) { return std::nullopt; }).evaluate();
    } catch (const Error&) {
        number = std::nullopt;
    }
    if (number && *number >= min && *number <= max) return *number;
    fail(diag::invalid_peer_arguments, "{} requires a number from {} to {}, not '{}'", current_option_, min, max,
         value);
}

void Peer::refuse_option(std::string_view reason) const {
    fail(diag::unsupported_peer_option, "{}'s option {} is not supported: {}", description.name, current_option_,
         reason);
}

void Peer::add_warning(std::string message) {
    result_.diagnostics.push_back(
        {.severity = Severity::warning, .message = std::move(message), .id = diag::unused_option});
}

std::string Peer::format_help() {
    std::string supported, refused;
    for (const PeerOption& option : get_options())
        (option.handler ? supported : refused) += format_help_row(option.usage, option.help);
    return fmt::format(
        "{}\n\nUsage: wick {} [OPTION...] {}\n\nA link to wick named {} is the same command.\n\n{}\nNot "
        "supported:\n{}\nExample:\n  {}\n",
        description.summary, description.name, description.operands, description.link_name, supported, refused,
        description.example);
}

Bytes StandardInputProvider::read_contents(const Path& path) const {
    return DiskSourceProvider::read_contents(path == engine::standard_input_name ? "/dev/stdin" : path);
}

}  // namespace wick::assembler::peers
