#include "bench/testing/setting_keys.hpp"

#include <algorithm>

#include "assembler/engine/option_table.hpp"
#include "bench/session/machine_settings.hpp"
#include "bench/session/operands.hpp"

namespace wick::bench::testing {
namespace {

using assembler::engine::AssemblerOption;

/// Returns the index of `value` in `names`.
std::size_t parse_choice_value(const TomlValue& value, std::span<const std::string_view> names) {
    if (const auto index = parse_name<std::size_t>(names, trim(value.get_expression()))) return *index;
    const std::vector<std::string> valid_names(names.begin(), names.end());
    value.fail_at_value(diag::invalid_test_value, "unknown {} '{}'; the valid values are {}", value.key, value.text,
                        join(valid_names, ", "));
}

}  // namespace

std::vector<std::string> list_option_arguments(const TomlValue& value, const AssemblerOption& option) {
    using enum AssemblerOption::Kind;
    if (option.kind == flag) return {value.get_boolean() ? "true" : "false"};
    if (!option.choices.empty()) return {std::string(option.choices[parse_choice_value(value, option.choices)])};
    if (option.kind == text) return {value.get_string()};

    std::vector<std::string> arguments;
    if (option.kind == assignment_list && value.kind == TomlValue::Kind::table) {
        for (const TomlValue& entry : value.get_entries())
            arguments.push_back(entry.key + '=' + entry.get_expression_or_boolean());
        return arguments;
    }
    for (const TomlValue& item : value.get_elements()) {
        const auto operands = session::split_once(item.get_string(), "=");
        arguments.push_back(option.kind == path_list ? item.get_path().string()
                            : operands               ? fmt::format("{}={}", operands->first, operands->second)
                                                     : std::string(trim(item.text)));
    }
    return arguments;
}

void parse_assembler_key(const TomlValue& value, session::ProgramSource& source) {
    const AssemblerOption& option =
        *std::ranges::find(assembler::engine::get_assembler_options(), value.key, &AssemblerOption::key);
    for (const std::string& argument : list_option_arguments(value, option)) option.apply(source.assembly, argument);
    // Tests with equal defines then have equal ProgramSources, and share one assembly.
    std::ranges::stable_sort(source.assembly.defines, {}, assembler::engine::get_define_name);
}

void parse_entry_key(const TomlValue& value, session::ProgramSource& source) { source.entry = value.get_string(); }

void parse_origin_key(const TomlValue& value, session::ProgramSource& source) {
    source.origin = session::parse_origin(value.get_expression());
}

void parse_disk_key(const TomlValue& value, session::ProgramSource& source) { source.disk_path = value.get_path(); }

void parse_st_setting_key(const TomlValue& value, MachineOptions& options) {
    session::apply_st_setting(options, value.key, value.get_string());
}

Model parse_model_value(const TomlValue& value) { return static_cast<Model>(parse_choice_value(value, model_names)); }

}  // namespace wick::bench::testing
