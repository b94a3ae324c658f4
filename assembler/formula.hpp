#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "support/bytes.hpp"

namespace wick::assembler {

/// An expression in an option or a test file. It has C's operators and precedence on 64-bit integers, and accepts the
/// numeric literals of every dialect. Names may contain dots. A comparison evaluates to 1 or 0.
class Formula {
public:
    /// The binding of a name: a constant, or an index into the `variables` of `evaluate`.
    struct Binding {
        i64 value = 0;
        bool is_variable = false;
    };
    using NameResolver = std::function<std::optional<Binding>(std::string_view)>;

    /// Compiles `text`. Throws Error for a syntax error, or a name for which `resolve_name` returns none.
    Formula(std::string_view text, const NameResolver& resolve_name);

    /// Returns the value. Throws Error for an invalid operation such as division by zero. Thread-safe; does not
    /// allocate.
    i64 evaluate(std::span<const i64> variables = {}) const;

private:
    struct CompiledFormula;
    std::shared_ptr<const CompiledFormula> compiled_;
};

}  // namespace wick::assembler
