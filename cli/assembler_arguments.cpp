#include "cli/assembler_arguments.hpp"

#include <ranges>

namespace wick::cli {

void AssemblerArguments::append_options(std::vector<Option>& options) {
    using Kind = assembler::engine::AssemblerOption::Kind;
    for (auto [option, values] : std::views::zip(assembler::engine::get_assembler_options(), values_)) {
        const Option::Target target = option.kind == Kind::flag   ? Option::Target(&values.flag)
                                      : option.kind == Kind::text ? Option::Target(&values.text)
                                                                  : Option::Target(&values.list);
        options.push_back({option.names, option.value_name, option.help, target, option.choices});
    }
}

std::vector<assembler::engine::OptionSetting> AssemblerArguments::list_settings() const {
    std::vector<assembler::engine::OptionSetting> settings;
    for (auto [option, values] : std::views::zip(assembler::engine::get_assembler_options(), values_)) {
        if (values.flag) settings.push_back({&option, "true"});
        if (values.text) settings.push_back({&option, *values.text});
        for (const std::string& value : values.list) settings.push_back({&option, value});
    }
    assembler::engine::AssemblyOptions validated_options;
    assembler::engine::apply_settings(validated_options, settings);
    return settings;
}

assembler::engine::AssemblyOptions AssemblerArguments::make_options() const {
    assembler::engine::AssemblyOptions options;
    assembler::engine::apply_settings(options, list_settings());
    return options;
}

}  // namespace wick::cli
