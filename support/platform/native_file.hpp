// The file operations of files.cpp that differ between hosts. Each sets `errno` when it fails.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "support/files.hpp"

namespace wick {

/// Device and file numbers, which are equal for all paths and links to one file.
using FileIdentity = std::pair<u64, u64>;

struct NativeFileStatus {
    FileIdentity identity;
    bool is_regular = false;
    bool is_directory = false;
    u32 permissions = 0;
    u64 size = 0;
};

/// Follows symbolic links.
std::optional<NativeFileStatus> get_native_status(const Path& path);
std::optional<NativeFileStatus> get_native_status(int descriptor);

/// Opens `path` in binary mode with the `O_` constants in `flags`. Returns a descriptor that child processes do not
/// inherit, or -1.
int open_descriptor(const Path& path, int flags);

/// Sets the permissions of an open file, if its file system has them.
void set_permissions(int descriptor, u32 permissions);

/// Returns a key that is equal for two file names if they name one entry of a directory.
std::string get_file_name_key(const Path& name);

/// Returns false if `target` exists, and is locked against `replace_file`.
bool can_replace_file(const Path& target);

/// Renames `source` to `target` atomically, replacing any file there.
bool replace_file(const Path& source, const Path& target);

}  // namespace wick
