// The subset of GNU-style linker scripts that vlink users write: MEMORY, SECTIONS, ENTRY, PROVIDE and assignments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "linker/object/object.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler::peers {

/// One statement of a script. An expression is kept as text, and is empty if it was omitted.
struct ScriptCommand {
    enum class Kind : u8 {
        assign,         ///< `name = value;`
        provide,        ///< `PROVIDE(name = value);`
        entry,          ///< `ENTRY(name)`
        region,         ///< `name : ORIGIN = value, LENGTH = second_value`
        begin_section,  ///< `name value (NOLOAD) : AT(second_value) {`
        add_sections,   ///< `name(patterns)`, in which `name` matches file names
        end_section,    ///< `} > region AT > load_region = value`
    };

    Kind kind = Kind::assign;
    std::string name, value, second_value, region, load_region;
    std::vector<std::string> patterns;
    bool is_loaded = true;
    Location location;
};

/// Throws Error if `text`, the contents of `file`, is not a valid script.
std::vector<ScriptCommand> parse_linker_script(const std::string& file, std::string_view text);

struct ScriptSection {
    std::string name;
    u32 address = 0, load_address = 0, size = 0;
    u8 fill = 0;
    bool has_bytes = false;
};

struct ScriptLayout {
    std::vector<ScriptSection> sections;
    std::optional<std::string> entry;
};

/// Gives each section of `objects` its address, and appends an object with the symbols and the padding of `script`.
/// Throws Error if a section is not matched or does not fit.
ScriptLayout apply_linker_script(std::span<const ScriptCommand> script, std::vector<linker::object::Object>& objects);

}  // namespace wick::assembler::peers
