#pragma once

#include <set>

#include "bench/firmware/tos/tos.hpp"

namespace wick::bench::firmware::tos {

/// Selects the GEMDOS calls that refer to drive C, which the host serves beside an external TOS.
class HostDrive {
public:
    static constexpr u32 drive_number = 2;
    /// A TOS has at most 81 handles of its own.
    static constexpr i32 first_handle = 81;

    /// Returns whether the path at `address` is on drive C, for the process at `basepage`.
    static bool contains_path(Guest& guest, u32 basepage, u32 address);
    /// Returns whether `call`, by the process at `basepage`, is a file call for drive C. Reads no argument from `call`.
    bool claim_call(SystemCall call, u32 basepage);

private:
    std::set<u32> transfer_areas_;  ///< those whose last Fsfirst was on drive C
};

}  // namespace wick::bench::firmware::tos
