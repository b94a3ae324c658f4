#pragma once

#include <span>

#include "assembler/lua/interpreter.hpp"

struct lua_State;

namespace wick::assembler::lua {

/// One call from Lua to C++: its arguments, which count from 1, and its single result.
class Call {
public:
    bool has_argument(int index) const;
    bool get_boolean(int index) const;
    /// Returns "" for a missing argument.
    std::string get_string(int index) const;
    /// Returns the name of a file to write. Throws Error unless the user has passed `--allow-host`.
    std::string get_output_path(int index) const;
    /// Returns the argument as a signed 32-bit integer. A real is truncated.
    i64 get_integer(int index) const;
    i64 get_integer(int index, i64 default_value) const {
        return has_argument(index) ? get_integer(index) : default_value;
    }

    void push_integer(i64 result) const;
    void push_string(std::string_view result) const;
    void push_boolean(bool result) const;

    lua_State* state;
    engine::Assembler& assembler;
    Host& host;
    Script& script;
};

/// A C++ function that Lua sees as `table.name`.
struct Binding {
    const char* table;
    const char* name;
    void (*function)(const Call&);
};

/// Returns the functions of the `sj` and `zx` tables, and of the `host` table that only the prelude can reach.
std::span<const Binding> get_bindings();

}  // namespace wick::assembler::lua
