#include "bench/testing/run_command.hpp"

#include <algorithm>

#include "bench/session/machine_settings.hpp"
#include "bench/testing/earlier_calls.hpp"
#include "bench/testing/setting_keys.hpp"
#include "bench/testing/unset_state.hpp"
#include "bench/testing/value_forms.hpp"

namespace wick::bench::testing {
namespace {

std::string quote_shell_word(std::string_view word) {
    const auto is_plain = [](char c) {
        return is_letter(c) || is_digit(c) || std::string_view("_-+=./:,").contains(c);
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
    std::string quoted = "'";
    for (const char c : word) quoted += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    return quoted + '\'';
}

bool is_expressible_address(const session::Address& address, const session::Session& session) {
    return address.bank == no_bank ||
           session.get_symbols().find_preceding_label(to_linear_address(address.value, address.bank));
}

/// Returns `address` as an option value. Only a label can select a bank.
std::string format_address_operand(const session::Address& address, const session::Session& session) {
    if (address.bank == no_bank) return fmt::format("0x{:X}", address.value);
    return session.get_symbols().format_symbolic_address(to_linear_address(address.value, address.bank));
}

}  // namespace

std::optional<std::string> format_run_command(const Plan& plan, const session::Session& session,
                                              const session::RunRequest& request) {
    if (has_earlier_calls(request)) return std::nullopt;
    const session::ProgramSource& source = session.get_program().source;
    std::string command = "wick run " + quote_shell_word(source.path.string());
    const auto add_option = [&](std::string_view name, std::string_view value) {
        command += fmt::format(" {} {}", name, quote_shell_word(value));
    };

    if (source.model) add_option("--machine", to_name(*source.model));
    for (const std::string& define : source.assembly.defines) add_option("-D", define);
    for (const assembler::engine::AssemblerOption& option : assembler::engine::get_assembler_options()) {
        const TomlValue* value = plan.keys.find_entry(option.key);
        if (value == nullptr || option.key == "defines") continue;
        for (const std::string& argument : list_option_arguments(*value, option)) {
            if (option.kind != assembler::engine::AssemblerOption::Kind::flag) {
                add_option(option.get_long_name(), argument);
            } else if (argument == "true") {
                command += fmt::format(" {}", option.get_long_name());
            }
        }
    }
    if (!source.entry.empty()) add_option("--entry", source.entry);
    if (source.origin) add_option("--origin", fmt::format("0x{:X}", *source.origin));
    if (source.disk_path) add_option("--disk", source.disk_path->string());
    for (const Path& path : source.symbol_files) add_option("--sym", path.string());
    if (const TomlValue* rom = plan.keys.find_entry("rom")) add_option("--rom", rom->get_path().string());
    for (const std::string_view name : session::st_setting_names) {
        if (const TomlValue* value = plan.keys.find_entry(name)) add_option(fmt::format("--{}", name), value->text);
    }

    for (const session::RunRequest* step : list_steps(request)) {
        for (const session::Poke& poke : step->pokes) {
            if (!is_expressible_address(poke.address, session)) return std::nullopt;
            add_option("--poke", format_address_operand(poke.address, session) + '=' + to_hex(poke.bytes));
        }
        for (const auto& [cell, value] : step->assignments) {
            if (cell.name.empty() && !is_expressible_address(cell.address, session)) return std::nullopt;
            const std::string name = cell.name.empty() ? format_address_operand(cell.address, session) : cell.name;
            add_option("--set", fmt::format("{}=0x{:X}", name, static_cast<u32>(value) & cell.get_mask()));
        }
    }
    if (const TomlValue* keys = plan.keys.find_entry("keys")) {
        for (const TomlValue& press : normalize_key_presses(*keys)) add_option("--key", press.text);
    }
    add_option("--call", plan.call_name);
    if (request.at_cycle) add_option("--at-cycle", std::to_string(*request.at_cycle));
    if (request.cycle_limit) add_option("--cycle-limit", std::to_string(*request.cycle_limit));
    return command;
}

}  // namespace wick::bench::testing
