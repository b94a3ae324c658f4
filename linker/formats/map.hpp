#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

/// Returns the link map: the address of each section and label, and the free space in each bank.
std::string write_map(const object::Program& program);

}  // namespace wick::linker::formats
