#pragma once

#include "linker/object/program.hpp"

namespace wick::linker::formats {

constexpr std::string_view sld_version_line = "|SLD.data.version|1\n";

/// Returns the Source Level Debugging data for DeZog. `program` must be Z80 code.
std::string write_sld(const object::Program& program);

}  // namespace wick::linker::formats
