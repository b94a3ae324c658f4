#include "assembler/option_warnings.hpp"

#include <algorithm>
#include <utility>

namespace wick::assembler {

std::vector<Diagnostic> filter_warnings(std::vector<Diagnostic> warnings, const engine::AssemblyOptions& options) {
    std::erase_if(warnings, [&](const Diagnostic& warning) {
        return std::ranges::contains(options.silenced_warnings, warning.id.name);
    });
    if (warnings.empty() || !options.warnings_are_errors) return warnings;
    for (Diagnostic& warning : warnings) warning.severity = Severity::error;
    throw Error(std::move(warnings));
}

}  // namespace wick::assembler
