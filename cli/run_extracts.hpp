#pragma once

#include "bench/session/partial_trace.hpp"
#include "cli/command.hpp"

namespace wick::cli {

/// The options of `wick run` that take something from the finished run: part of its trace, and a snapshot.
class RunExtracts {
public:
    std::vector<Option> get_options();
    /// Throws UsageError at an invalid option. Call it before the run.
    void parse_options(const bench::session::Session& session);

    bool has_partial_trace() const { return trace_from_ || trace_last_; }
    void print_trace(const bench::session::Session& session, const bench::session::RunRequest& request,
                     std::FILE* stream) const;
    void append_snapshot(const bench::session::Session& session, std::vector<OutputFile>& files) const;

private:
    std::optional<std::string> trace_from_, trace_last_, snapshot_path_;
    bench::session::TraceRange trace_range_;
};

}  // namespace wick::cli
