#pragma once

#include "cli/command.hpp"

namespace wick::cli {

std::unique_ptr<Command> make_asm_command();
std::unique_ptr<Command> make_link_command();
std::unique_ptr<Command> make_disk_command();
std::unique_ptr<Command> make_disasm_command();
std::unique_ptr<Command> make_new_command();
std::unique_ptr<Command> make_run_command();
std::unique_ptr<Command> make_play_command();
std::unique_ptr<Command> make_test_command();
std::unique_ptr<Command> make_compare_command();
std::unique_ptr<Command> make_profile_command();
std::unique_ptr<Command> make_lsp_command();
std::unique_ptr<Command> make_dap_command();

}  // namespace wick::cli
