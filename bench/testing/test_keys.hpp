// The table of all keys that a test file can contain.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "bench/testing/plan.hpp"

namespace wick::bench::testing {

// A test is resolved in three stages, because each stage requires the result of the previous one.

/// Stage 1: defines how the program is assembled or loaded.
using ProgramKeyParser = void (*)(const TomlValue& value, session::ProgramSource& source);
/// Stage 2: configures the machine, whose model is now known.
using MachineKeyParser = void (*)(const TomlValue& value, MachineOptions& options);
/// Stage 3: defines what is run and checked, with the symbols of the loaded program.
using PlanKeyParser = void (*)(const TomlValue& value, const session::Session& session, Plan& plan);

enum class KeyScope : u8 {
    file_or_test,  ///< at the top level, the key is a default for all tests of the file
    test,          ///< in a test, or in one of its steps
};

/// The TOML values that a key accepts, for the JSON Schema. One item may be written instead of any list.
enum class ValueType : u8 {
    boolean,
    text,
    expression,  ///< an integer, or an expression in quotes
    path,
    text_list,
    assignments,   ///< a list of NAME or NAME=VALUE, or a table
    number_table,  ///< the forms of `normalize_entries`, with one expression for each name
    list_table,    ///< the same, but a name may have a list of expressions
    cycles,        ///< an expression, or a table of them
    key_presses,
    ranges,
    machines,
    stop_reason,
    reference_routine,
    steps,
};

struct TestKey {
    std::string_view name;
    KeyScope scope = KeyScope::test;
    ValueType type = ValueType::text;
    std::string_view description;
    /// std::monostate for a key that the command line can override, or that identifies the test.
    std::variant<std::monostate, ProgramKeyParser, MachineKeyParser, PlanKeyParser> parser;
    std::string_view prerequisite;              ///< a key that the test must also have, or ""
    std::span<const std::string_view> choices;  ///< if not empty, the only valid values of a text
};

/// Returns all keys in the order in which they are parsed. A parser may use the results of earlier keys.
std::span<const TestKey> get_test_keys();

/// Returns the definition of the key `name`, or null.
const TestKey* find_test_key(std::string_view name);

/// Runs one stage: calls the `Parser` of each key in `keys` that has one. Errors are located at the value by default.
template <typename Parser, typename... Arguments>
void parse_test_keys(const TomlValue& keys, Arguments&... arguments) {
    for (const TestKey& key : get_test_keys()) {
        const Parser* parser = std::get_if<Parser>(&key.parser);
        const TomlValue* value = parser ? keys.find_entry(key.name) : nullptr;
        if (value) value->locate_errors_at_value([&] { (*parser)(*value, arguments...); });
    }
}

}  // namespace wick::bench::testing
