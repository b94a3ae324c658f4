// Selects the command, and converts errors to messages and exit statuses.

#include <cstdio>

#include "bench/report/test_report.hpp"
#include "cli/argument_parser.hpp"
#include "cli/commands.hpp"
#include "cli/diagnostic_ids.hpp"
#include "cli/github.hpp"
#include "cli/manual.hpp"
#include "cli/peer_commands.hpp"
#include "cli/player_entry.hpp"
#include "editor/test_file_schema.hpp"
#include "support/diagnostic_ids.hpp"
#include "support/message_format.hpp"
#include "support/platform/process.hpp"
#include "support/platform/terminal.hpp"

namespace wick::cli {
namespace {

Commands make_commands() {
    Commands commands;
    for (const auto make_command : {make_asm_command, make_link_command, make_disk_command, make_disasm_command,
                                    make_new_command, make_run_command, make_play_command, make_test_command,
                                    make_compare_command, make_profile_command, make_lsp_command, make_dap_command}) {
        commands.push_back(make_command());
    }
    append_peer_commands(commands);
    return commands;
}

Command& find_command(const Commands& commands, std::string_view name) {
    std::vector<std::string_view> names;
    for (const auto& command : commands) {
        if (command->get_name() == name) return *command;
        names.push_back(command->get_name());
    }
    const std::string hint = format_suggestion(name, names);
    fail<UsageError>(diag::unknown_command, "unknown command '{}'{}", name,
                     hint.empty() ? "; 'wick --help' lists the commands" : hint);
}

/// Handles a global option or runs a command, and returns the exit status. `arguments` excludes the program name.
int dispatch_command(std::vector<std::string> arguments) {
    const Commands commands = make_commands();
    if (arguments.empty()) {
        print_text(format_overview(commands), stderr);
        return 2;
    }
    if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
    const std::string first_argument = arguments.front();
    arguments.erase(arguments.begin());
    if (first_argument == "--version") {
        print("wick " WICK_VERSION "\n");
    } else if (first_argument == "--help" || first_argument == "-h" || first_argument == "help") {
        print(format_overview(commands));
    } else if (first_argument == "--man") {
        print(format_man_page(commands));
    } else if (first_argument == "--schema") {
        print(editor::format_test_file_schema());
    } else if (first_argument == "--completion") {
        print(format_completion_script(commands, arguments.empty() ? "" : arguments.front()));
    } else if (Command& command = find_command(commands, first_argument);
               parse_arguments(command, std::move(arguments))) {
        return command.run();
    }
    return 0;
}

}  // namespace
}  // namespace wick::cli

int main(int argument_count, char** arguments) {
    using namespace wick;
    initialize_process();
    try {
        std::vector<std::string> words(arguments + 1, arguments + argument_count);
        if (const std::string_view command = cli::find_linked_command(arguments[0]); !command.empty())
            words.emplace(words.begin(), command);
        if (Path(arguments[0]).stem() == cli::player_name) words.emplace(words.begin(), "play");
        const int status = cli::dispatch_command(std::move(words));
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            fail(diag::cannot_write_file, "cannot write to the standard output");
        return status;
    } catch (const UsageError& error) {
        cli::print_diagnostics(error.get_diagnostics());
        return 2;
    } catch (const Error& error) {
        cli::print_diagnostics(error.get_diagnostics());
        // The standard output may be an output file, and the runner reads commands from both streams.
        if (cli::is_github_job()) {
            print_verbatim(
                bench::report::format_github_annotations(error.get_diagnostics(), cli::get_github_workspace()), stderr);
        }
    } catch (const std::bad_alloc&) {
        cli::print_diagnostics({{.message = "out of memory", .id = diag::unexpected_failure}});
    } catch (const std::exception& error) {
        cli::print_diagnostics({{.message = error.what(), .id = diag::unexpected_failure}});
    }
    return 1;
}
