#include <cstdlib>

#include "cli/commands.hpp"
#include "editor/dap/server.hpp"

namespace wick::cli {
namespace {

class DapCommand final : public Command {
public:
    std::string_view get_name() const override { return "dap"; }
    std::string_view get_summary() const override { return "Serve a debugger through the Debug Adapter Protocol"; }
    std::string_view get_example() const override { return "wick dap"; }
    std::vector<Option> get_options() override { return {}; }

    int run() override {
        editor::dap::run_debug_adapter(stdin, stdout);
        std::_Exit(EXIT_SUCCESS);
    }
};

}  // namespace

std::unique_ptr<Command> make_dap_command() { return std::make_unique<DapCommand>(); }

}  // namespace wick::cli
