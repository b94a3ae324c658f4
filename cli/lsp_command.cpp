#include <cstdlib>

#include "cli/assembler_arguments.hpp"
#include "cli/commands.hpp"
#include "editor/lsp/server.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::cli {
namespace {

class LspCommand final : public Command {
public:
    std::string_view get_name() const override { return "lsp"; }
    std::string_view get_summary() const override { return "Serve an editor through the Language Server Protocol"; }
    std::string_view get_example() const override { return "wick lsp"; }

    std::vector<Option> get_options() override {
        std::vector<Option> options{{"--stdio", "",
                                     "use standard input and output, as is the default; some editors always pass it",
                                     &uses_stdio_}};
        assembler_arguments_.append_options(options);
        return options;
    }

    int run() override {
        const assembler::engine::AssemblyOptions options = assembler_arguments_.make_options();
        if (options.allow_host)
            fail<UsageError>(diag::conflicting_options,
                             "the language server never runs shell commands; remove --allow-host");
        std::_Exit(editor::lsp::run_language_server(stdin, stdout, WICK_VERSION, options));
    }

private:
    AssemblerArguments assembler_arguments_;
    bool uses_stdio_ = true;
};

}  // namespace

std::unique_ptr<Command> make_lsp_command() { return std::make_unique<LspCommand>(); }

}  // namespace wick::cli
