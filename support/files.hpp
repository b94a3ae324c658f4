#pragma once

// File input and output. support/platform implements the functions that call the operating system.
#include <filesystem>
#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "support/text.hpp"

#ifdef _WIN32
#include "support/windows_file_system.hpp"
#endif

namespace wick {

// Code outside support/ uses `fs` and never names std::filesystem, so that a path is UTF-8 with '/' on every host.
#ifndef _WIN32
namespace fs = std::filesystem;
#endif

using Path = fs::path;

/// Throws UsageError when the file cannot be opened, and Error when it exceeds `limits::file_size`.
Bytes read_file(const Path& path);

/// Returns the extension of `path` in lower case, with its dot.
inline std::string get_extension(const Path& path) { return to_lower(path.extension().string()); }

/// Returns whether a component of `relative_path` would not name an entry of its own below `directory`. That happens
/// only on Windows: for a device such as NUL, a drive or a stream, a trailing dot or space, or another file's 8.3
/// alias.
bool has_reserved_name(const Path& directory, std::string_view relative_path);

struct OutputFile {
    Path path;
    Bytes bytes;
};

/// Writes `files` under temporary names, and renames them only after all were written. Throws UsageError if one of
/// them would replace one of `inputs`.
void write_files(std::span<const OutputFile> files, std::span<const Path> inputs = {});
void write_file(const Path& path, ByteView bytes);

}  // namespace wick
