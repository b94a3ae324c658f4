#pragma once

#include <optional>

#include "bench/session/session.hpp"

namespace wick::bench::session {

struct ExportedSnapshot {
    Bytes file;
    std::optional<Diagnostic> warning;  ///< set if the program cannot continue from the snapshot
};

/// Throws Error unless `path` is a valid name for a snapshot of the machine of `session`.
void check_snapshot_path(const Session& session, const Path& path);
/// Encodes the state of a Spectrum as a .szx file. A program that a call has interrupted is resumed first.
ExportedSnapshot export_snapshot(const Session& session);

}  // namespace wick::bench::session
