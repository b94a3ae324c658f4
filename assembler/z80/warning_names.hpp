#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "assembler/z80/diagnostic_ids.hpp"

namespace wick::assembler::z80 {

struct WarningName {
    std::string_view name;
    DiagnosticId id;
};

/// The warnings of sjasmplus that wick has too, by their names in `-Wno-NAME` and `; NAME-ok`.
inline constexpr auto sjasmplus_warning_names = std::to_array<WarningName>({
    {"decimaln", diag::decimal},
    {"fake", diag::fake},
    {"fileorg", diag::fileorg},
    {"luamc", diag::lua},
    {"rdlow", diag::rdlow},
    {"reldiverts", diag::relunstable},
    {"relunstable", diag::relunstable},
    {"sna48", diag::sna48},
});

/// Returns the ID of the warning that sjasmplus calls `name`, or else `name`.
constexpr std::string_view to_warning_id(std::string_view name) {
    const auto warning = std::ranges::find(sjasmplus_warning_names, name, &WarningName::name);
    return warning == sjasmplus_warning_names.end() ? name : warning->id.name;
}

}  // namespace wick::assembler::z80
