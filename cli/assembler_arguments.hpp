#pragma once

#include "assembler/engine/option_table.hpp"
#include "cli/command.hpp"

namespace wick::cli {

/// The assembler's options on the command line of any command that assembles a source.
class AssemblerArguments {
public:
    void append_options(std::vector<Option>& options);

    /// Returns the options that were given. Throws UsageError if a value is invalid.
    std::vector<assembler::engine::OptionSetting> list_settings() const;
    /// Returns the default options, changed by `list_settings()`.
    assembler::engine::AssemblyOptions make_options() const;

private:
    /// The storage of one option, whose kind selects the member.
    struct OptionValues {
        bool flag = false;
        std::optional<std::string> text;
        std::vector<std::string> list;
    };

    std::vector<OptionValues> values_{assembler::engine::get_assembler_options().size()};
};

}  // namespace wick::cli
