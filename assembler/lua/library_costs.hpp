#pragma once

#include <span>

#include "support/bytes.hpp"

struct lua_Debug;
struct lua_State;

namespace wick::assembler::lua {

/// A Lua library function whose running time is unbounded and which the instruction hook cannot interrupt.
struct UnboundedFunction {
    const char* table;
    const char* name;
    /// Returns the number of steps for the arguments on the Lua stack. Counting stops soon after `max_steps`.
    i64 (*count_steps)(lua_State*, i64 max_steps);
};

std::span<const UnboundedFunction> get_unbounded_functions();

/// A comparison of this many bytes counts as one instruction.
constexpr std::size_t long_string_size = 4096;

/// Lua has no hook for comparisons, so the instruction hook samples them. Returns the cost, in instructions, of the
/// slowest comparison between two strings in the registers of the function `frame`.
i64 estimate_comparison_cost(lua_State* lua, const lua_Debug& frame);

}  // namespace wick::assembler::lua
