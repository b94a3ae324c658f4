#pragma once

#include <functional>
#include <optional>

#include "support/target.hpp"

namespace wick::assembler::engine {

/// Returns by how many cycles code is too long for its padding. `get_padding_count` maps the cycles of the code to a
/// count of padding items, and is at most 0 for `cycles`. Returns nothing if the code is not too long.
std::optional<Cycles> find_excess_cycles(Cycles cycles, const std::function<i64(Cycles)>& get_padding_count);

}  // namespace wick::assembler::engine
