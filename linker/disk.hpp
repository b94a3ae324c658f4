#pragma once

#include "linker/formats/fat.hpp"
#include "support/files.hpp"

namespace wick::linker {

/// The host files to store on an ST floppy.
struct DiskRequest {
    std::vector<Path> auto_programs;  ///< stored in the AUTO directory, in execution order
    std::vector<Path> files;          ///< stored in the root, recursively; `DIR/.` stores only the contents of DIR
    std::optional<Path> boot;         ///< a .prg without relocations, or raw code
    formats::FloppyOptions options;
    std::vector<Path> outputs;  ///< the outputs of this build, which are excluded from the input directories
};

struct BuiltDisk {
    object::Floppy floppy;
    std::vector<Path> inputs;  ///< every file and directory that was read
};

/// Builds the floppy. The result does not depend on the host's timestamps or directory order.
BuiltDisk build_disk(const DiskRequest& request);

/// Returns one line for each file of the floppy, tape or TR-DOS disk at `path`.
std::string list_image(const Path& path);
/// Writes all files of the floppy at `path` under `directory`, or none after an error. Follows no symbolic link, and
/// replaces an existing file only if `replace` is set.
void extract_floppy(const Path& path, const Path& directory, bool replace = false);

}  // namespace wick::linker
