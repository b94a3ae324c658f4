#pragma once

#include "linker/object/program.hpp"

namespace wick::linker {

enum class Layout : u8 {
    automatic,  ///< `tos` for 68000 objects in which no section has an address, otherwise `absolute`
    absolute,
    tos,  ///< relocatable: code, data and bss from 0
};

/// The address `symbol` + `offset`, or only `offset` if `symbol` is empty.
struct EntryPoint {
    std::string symbol;
    i32 offset = 0;
};

struct LinkOptions {
    Layout layout = Layout::automatic;
    std::optional<Model> model;       ///< overrides the objects' machine
    std::optional<u32> origin;        ///< the start address for sections without a fixed address
    std::optional<EntryPoint> entry;  ///< overrides the objects' entry point
    bool drop_unused = false;         ///< remove unreferenced sections without a fixed address
    std::vector<std::string> keep;    ///< symbols to treat as referenced
    /// A linker script has given every section an address, which in a TOS program is its offset from the first byte.
    bool is_preplaced = false;
};

/// Links `objects`. Throws Error with all errors of the first pass that fails. Sections of different objects must not
/// overlap. Overlaps within one object are the assembler's to check; the later section overwrites the earlier.
object::Program link_objects(std::span<const object::Object> objects, const LinkOptions& options = {});
inline object::Program link_objects(const object::Object& object, const LinkOptions& options = {}) {
    return link_objects({&object, 1}, options);
}

/// Appends to `objects` the members of `library` that they require, transitively, and those that define the entry
/// symbol or a `keep` symbol of `options`.
void extract_archive_members(std::vector<object::Object>& objects, std::vector<object::Object> library,
                             const LinkOptions& options = {});

}  // namespace wick::linker
