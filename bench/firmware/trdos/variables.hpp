// The system variables of TR-DOS that host code uses. rom/variables.inc describes them.
#pragma once

#include "support/bytes.hpp"

namespace wick::bench::firmware::trdos::variable {

/// TR-DOS inserts its variables where BASIC's channels start, and moves those up.
constexpr u32 first = 0x5CB6, size = 112;
constexpr u32 ram_hook = 0x5CC2, drive_type = 0x5CC8, descriptor = 0x5CDD, verify_flag = 0x5CF9, step_rate = 0x5CFA;
constexpr u32 name_length = 0x5D06, result = 0x5D0F, peek_flag = 0x5D10, system_copy = 0x5D16;
constexpr u32 file_name_size = 8;
constexpr u32 file_type = descriptor + file_name_size, file_start = file_type + 1, file_length = file_start + 2;

}  // namespace wick::bench::firmware::trdos::variable
