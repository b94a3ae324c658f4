#include "assembler/engine/unused_options.hpp"

#include "assembler/engine/option_table.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {

void report_unused_options(const AssemblyOptions& options, Cpu cpu, FrontEnd& front_end, Reporter& reporter) {
    for (const std::string_view define : options.defines) {
        const std::string_view name = get_define_name(define);
        if (front_end.is_command_line_define_read(name)) continue;
        reporter.add_option_warning(
            diag::unused_define, fmt::format("the define '{}' has no effect, because the source never reads it", name));
    }
    for (const Path& directory : options.include_directories) {
        if (directory.empty() || !select_source_provider(options.source_provider).list_directory(directory).empty())
            continue;
        reporter.add_option_warning(
            diag::unused_option, fmt::format("the include directory '{}' has no effect, because it is missing or empty",
                                             directory.string()));
    }
    for (const AssemblerOption& option : get_assembler_options()) {
        if (option.cpu.value_or(cpu) == cpu || !option.is_set(options)) continue;
        reporter.add_option_warning(diag::unused_option,
                                    fmt::format("{} has no effect on {} source", option.get_long_name(), to_name(cpu)));
    }
}

}  // namespace wick::assembler::engine
