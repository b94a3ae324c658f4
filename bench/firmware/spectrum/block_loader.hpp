#pragma once

#include "bench/spectrum/firmware_interface.hpp"

namespace wick::bench::firmware::spectrum {

struct BlockLoadResult {
    bool has_found_block = false;
    std::string error;  ///< why the loader reports failure; empty if it succeeds
};

/// Executes the ROM's LD-BYTES from LD-START, in no time, with the next block of the tape. A' holds the expected flag
/// byte; in F', carry selects load instead of verify, and Z treats the flag byte as data. Appends the loaded addresses
/// to `loaded_ranges` unless it is null.
BlockLoadResult load_tape_block(bench::spectrum::HostContext& host, std::vector<MemoryRange>* loaded_ranges);

}  // namespace wick::bench::firmware::spectrum
