#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/bytes.hpp"

namespace wick::bench::firmware::basic {

using BasicValue = std::variant<double, std::string>;

/// Part of a string.
struct BasicSlice {
    u32 offset = 0;
    u32 size = 0;
};

/// Names a variable, an array element, or a slice of either.
struct BasicReference {
    std::string name;             ///< in lower case; that of a string includes its $
    std::vector<u32> subscripts;  ///< for an array of strings, without the index of the character
    std::optional<BasicSlice> slice;
};

/// The variables and arrays of a program. They are kept on the host, not in the Spectrum's memory.
class BasicVariables {
public:
    /// Returns the dimensions of the array `name`, or null if there is none.
    const std::vector<u32>* find_dimensions(const std::string& name) const;
    void create_array(const std::string& name, std::vector<u32> dimensions);

    /// Throws Error if the variable has not been assigned.
    BasicValue get_value(const BasicReference& reference) const;
    /// A string is truncated or padded to the size of a slice or an array element. Throws Error for the wrong type.
    void set_value(const BasicReference& reference, BasicValue value);

private:
    /// Returns the array that `reference` is in. A number and an array of numbers may have the same name.
    const std::vector<u32>* find_array(const BasicReference& reference) const;

    /// An array element is present only once it has been assigned.
    std::map<std::pair<std::string, std::vector<u32>>, BasicValue> values_;
    std::map<std::string, std::vector<u32>> dimensions_;
};

}  // namespace wick::bench::firmware::basic
