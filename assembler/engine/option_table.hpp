// The one definition of the options that control how a source is assembled. The commands and the test files derive
// their options and keys from it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assembler/engine/assembly.hpp"

namespace wick::assembler::engine {

struct AssemblerOption {
    enum class Kind : u8 {
        flag,
        text,
        text_list,
        path_list,
        assignment_list,  ///< each value is NAME or NAME=VALUE, and replaces an earlier one with the same name
    };

    std::string_view names;  ///< on a command line: "-D,--define"
    std::string_view key;    ///< in a test file
    Kind kind = Kind::flag;
    std::string_view value_name;
    std::string_view help;
    /// Stores one value, which is "true" or "false" for a flag and one of `choices` if there are any. Throws UsageError
    /// if it is invalid.
    void (*apply)(AssemblyOptions& options, std::string_view value) = nullptr;
    std::span<const std::string_view> choices;
    std::optional<Cpu> cpu;                            ///< set if the option affects only one CPU
    bool (*is_set)(const AssemblyOptions&) = nullptr;  ///< required if `cpu` is set

    std::string_view get_long_name() const { return names.substr(names.rfind("--")); }
};

/// One occurrence of an option.
struct OptionSetting {
    const AssemblerOption* option = nullptr;
    std::string value;
};

std::span<const AssemblerOption> get_assembler_options();

void apply_settings(AssemblyOptions& options, std::span<const OptionSetting> settings);

/// Returns the NAME of `define`, which is NAME or NAME=VALUE.
constexpr std::string_view get_define_name(std::string_view define) { return define.substr(0, define.find('=')); }
/// Appends `define` to the defines of `options`, or replaces the one with the same name.
void set_define(AssemblyOptions& options, std::string_view define);
/// Applies `assignment`, which is NAME=N, to the limits of `options`. Throws UsageError if it is invalid.
void set_limit(AssemblyOptions& options, std::string_view assignment);

}  // namespace wick::assembler::engine
