#pragma once

#include "bench/session/operands.hpp"

namespace wick::editor::dap {

struct ChipRegisters {
    std::string_view chip_name;
    /// Each has the register's name. The sound chip's are register indices, and the others are memory.
    std::vector<bench::session::Cell> cells;
};

/// Returns the chips of `machine` whose registers can be read and written. The Spectrum's ports are latches instead.
std::vector<ChipRegisters> list_chip_registers(const bench::Machine& machine);

}  // namespace wick::editor::dap
