#pragma once

#include "cli/command.hpp"
#include "linker/outputs.hpp"

namespace wick::cli {

/// The options that `asm` and `link` share.
class OutputOptions {
public:
    void append_options(std::vector<Option>& options);

    /// Validates the options and reads the loading screen.
    linker::OutputRequest make_request() const;
    /// Writes `files` and the depfile, if one was requested. If any write fails, no file is changed.
    void write_output_files(std::vector<OutputFile> files, std::vector<Path> inputs) const;

private:
    std::vector<std::string> outputs_, keep_;
    std::optional<std::string> machine_, format_, entry_, screen_, symbols_, sld_, map_, depfile_;
    std::string title_;
    std::optional<i64> origin_, tos_flags_;
    bool tos_symbols_ = false, drop_unused_ = false, no_loader_ = false;
};

/// Converts the `value` of `option` to u32. Throws UsageError if it is out of range.
std::optional<u32> to_unsigned_value(std::optional<i64> value, std::string_view option);

}  // namespace wick::cli
