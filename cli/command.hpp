#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/diagnostics.hpp"
#include "support/platform/terminal.hpp"
#include "support/target.hpp"

namespace wick::cli {

/// Describes an option or a positional argument, so that only argument_parser.cpp has to compile the CLI11 headers.
struct Option {
    using Target =
        std::variant<bool*, std::string*, std::optional<std::string>*, std::optional<i64>*, std::vector<std::string>*>;

    std::string_view names;       ///< "-o,--output", or a name without hyphens for a positional argument
    std::string_view value_name;  ///< "FILE"; empty for a flag
    std::string_view help;
    Target target;
    std::span<const std::string_view> choices;
    bool required = false;
};

/// A subcommand of wick, such as `asm`.
class Command {
public:
    virtual ~Command() = default;

    virtual std::string_view get_name() const = 0;
    virtual std::string_view get_summary() const = 0;
    virtual std::string_view get_example() const = 0;
    /// Returns the option table. Each `target` points to a member of this command.
    virtual std::vector<Option> get_options() = 0;
    /// Returns the storage for all arguments if the command parses them itself, and otherwise null.
    virtual std::vector<std::string>* get_unparsed_arguments() { return nullptr; }
    /// Runs the command and returns its exit status. Throws Error.
    virtual int run() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

/// Converts the option value `word` to an enumerator. `names` lists the choices in the order of `Enum`.
template <typename Enum>
std::optional<Enum> parse_choice(std::span<const std::string_view> names, const std::optional<std::string>& argument) {
    return argument ? parse_name<Enum>(names, *argument) : std::nullopt;
}

/// Makes `print_text` escape workflow commands, as it always does in GitHub Actions.
void enable_workflow_command_escaping();
/// Prints `text`, which may quote a user's files, to `stream`. In GitHub Actions, a zero-width space is inserted in any
/// text that the runner would execute as a workflow command. `print_verbatim` prints real workflow commands.
void print_text(std::string_view text, std::FILE* stream);
/// Prints `text` to stdout.
void print(std::string_view text);
/// Prints `diagnostics` to stderr, in colour if it is a terminal.
void print_diagnostics(const std::vector<Diagnostic>& diagnostics);

}  // namespace wick::cli
