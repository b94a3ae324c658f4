#pragma once

#include "support/diagnostic_id.hpp"

namespace wick::diag {

WICK_DIAGNOSTIC(cpu_mismatch);
WICK_DIAGNOSTIC(disk_full);
WICK_DIAGNOSTIC(format_limitation);
WICK_DIAGNOSTIC(image_too_large);
WICK_DIAGNOSTIC(invalid_archive);
WICK_DIAGNOSTIC(invalid_boot_code);
WICK_DIAGNOSTIC(invalid_compressed_data);
WICK_DIAGNOSTIC(invalid_depfile_path);
WICK_DIAGNOSTIC(invalid_disk_file_name);
WICK_DIAGNOSTIC(invalid_elf_object);
WICK_DIAGNOSTIC(invalid_file_system);
WICK_DIAGNOSTIC(invalid_floppy_geometry);
WICK_DIAGNOSTIC(invalid_floppy_image);
WICK_DIAGNOSTIC(invalid_intel_hex);
WICK_DIAGNOSTIC(invalid_signature);
WICK_DIAGNOSTIC(invalid_snapshot);
WICK_DIAGNOSTIC(invalid_symbol_file);
WICK_DIAGNOSTIC(invalid_tape);
WICK_DIAGNOSTIC(invalid_tos_program);
WICK_DIAGNOSTIC(invalid_trdos_disk);
WICK_DIAGNOSTIC(snapshot_stack);
WICK_DIAGNOSTIC(truncated_file);
WICK_DIAGNOSTIC(unpacked_size_limit);
WICK_DIAGNOSTIC(unsupported_elf_object);
WICK_DIAGNOSTIC(unsupported_snapshot);
WICK_DIAGNOSTIC(unsupported_tape);

}  // namespace wick::diag
