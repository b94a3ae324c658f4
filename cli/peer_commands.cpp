#include "cli/peer_commands.hpp"

#include <algorithm>
#include <cstdio>

#include "assembler/peers/peer.hpp"
#include "cli/diagnostic_ids.hpp"
#include "cli/manual.hpp"

namespace wick::cli {
namespace {

class PeerCommand final : public Command {
public:
    explicit PeerCommand(std::unique_ptr<assembler::peers::Peer> peer) : peer_(std::move(peer)) {}

    std::string_view get_name() const override { return peer_->description.name; }
    std::string_view get_summary() const override { return peer_->description.summary; }
    std::string_view get_example() const override { return peer_->description.example; }
    std::vector<Option> get_options() override {
        return {{"arguments", "ARGUMENT", "that tool's options and files; --help lists them", &arguments_}};
    }
    std::vector<std::string>* get_unparsed_arguments() override { return &arguments_; }

    int run() override {
        const assembler::peers::PeerResult result = peer_->run_command_line(arguments_);
        print(result.output_text);
        std::fflush(stdout);
        print_text(result.message_text, stderr);
        std::FILE* const stream = result.prints_diagnostics_to_output ? stdout : stderr;
        print_text(render_diagnostics(result.diagnostics, result.uses_colour.value_or(should_use_colour(stream))),
                   stream);
        print_text(result.summary_text, stderr);
        return result.exit_status;
    }

private:
    std::unique_ptr<assembler::peers::Peer> peer_;
    std::vector<std::string> arguments_;
};

/// Returns the option of `options` that has the name `name`, or null.
const Option* find_option_by_name(std::span<const Option> options, std::string_view name) {
    const auto option = std::ranges::find_if(
        options, [&](const Option& candidate) { return std::ranges::contains(split(candidate.names, ','), name); });
    return option == options.end() ? nullptr : &*option;
}

}  // namespace

void append_peer_commands(Commands& commands) {
    for (const auto make_peer : assembler::peers::peer_factories)
        commands.push_back(std::make_unique<PeerCommand>(make_peer()));
}

std::string_view find_linked_command(const std::string& program) {
    const std::string name = Path(program).stem().string();
    for (const auto make_peer : assembler::peers::peer_factories) {
        const assembler::peers::PeerDescription description = make_peer()->description;
        if (name == description.link_name || name == description.name) return description.name;
    }
    return "";
}

void reject_peer_options(Command& command, std::span<const std::string> arguments) {
    const std::vector<Option> options = command.get_options();
    for (std::size_t index = 0; index < arguments.size() && arguments[index] != "--"; ++index) {
        const std::string_view argument = arguments[index];
        if (!argument.starts_with('-') || argument == "-h" || argument == "--help") continue;
        if (const Option* option = find_option_by_name(options, argument.substr(0, argument.find('=')))) {
            if (!option->value_name.empty() && !argument.contains('=')) ++index;
            continue;
        }
        // An own short option may have an attached value, as in -DNAME. That reading also fits -m68000 and -opt-clr.
        const Option* short_option = find_option_by_name(options, argument.substr(0, 2));
        if (short_option != nullptr && !short_option->value_name.empty() && !argument.starts_with("-m6") &&
            !argument.starts_with("-opt-"))
            continue;
        for (const auto make_peer : assembler::peers::peer_factories) {
            const std::unique_ptr<assembler::peers::Peer> peer = make_peer();
            if (peer->description.own_command != command.get_name()) continue;
            if (const std::optional<std::string> advice = peer->find_equivalent(argument))
                fail<UsageError>(diag::unknown_command_option, "'{}' is an option of {}; {}", argument,
                                 peer->description.name, *advice);
        }
    }
}

}  // namespace wick::cli
