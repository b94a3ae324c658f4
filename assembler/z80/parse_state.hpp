#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <utility>

#include "assembler/engine/macro_expander.hpp"

namespace wick::assembler::z80 {

/// Returns a hash of `text` and `seed` for use as a component of the parse state.
inline u32 hash_text(std::string_view text, u32 seed = 0) {
    const u64 product = (std::hash<std::string_view>{}(text) + seed) * 0x9E3779B97F4A7C15;
    return static_cast<u32>(product >> 32);
}

/// Combines the hashes of everything that changes how a line is parsed. The engine reuses a statement only under the
/// sum that it was parsed with. A component in its initial state is 0, because the engine stores state 0 at no cost.
class ParseState {
public:
    enum class Component : u8 {
        syntax,
        defines,
        shadowed_keywords,  ///< macros and structures that have the name of a keyword
        outer_arguments,    ///< parameters of enclosing macro calls that are visible to the current line
        register_labels,    ///< labels that have the name of a register
        memory_checks,      ///< whether Memory must be checked after each statement
    };

    explicit ParseState(engine::MacroExpander& expander) : expander_(expander) {}

    u32 get_hash(Component component) const { return hashes_[std::to_underlying(component)]; }

    void set_hash(Component component, u32 hash) {
        hashes_[std::to_underlying(component)] = hash;
        expander_.set_parse_state(std::ranges::fold_left(hashes_, 0U, std::plus()));
    }

private:
    engine::MacroExpander& expander_;
    std::array<u32, std::to_underlying(Component::memory_checks) + 1> hashes_{};
};

}  // namespace wick::assembler::z80
