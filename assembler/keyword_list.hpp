#pragma once

#include <string_view>
#include <vector>

#include "support/target.hpp"

namespace wick::assembler {

/// Returns the mnemonics and directives of `cpu`.
std::vector<std::string_view> list_keywords(Cpu cpu);

}  // namespace wick::assembler
