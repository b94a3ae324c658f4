#include "cli/run_extracts.hpp"

#include "bench/session/run_limits.hpp"
#include "bench/session/snapshot_export.hpp"
#include "bench/testing/diagnostic_ids.hpp"
#include "cli/run_options.hpp"

namespace wick::cli {

std::vector<Option> RunExtracts::get_options() {
    return {{"--trace-from", "FRAME", "trace from the start of this frame", &trace_from_},
            {"--trace-last", "N", "trace only the last N instructions, such as those before a crash", &trace_last_},
            {"--save-snapshot", "FILE.szx", "Spectrum: save the machine at the end of the run", &snapshot_path_}};
}

void RunExtracts::parse_options(const bench::session::Session& session) {
    namespace limits = bench::session::limits;
    if (trace_from_) {
        parse_option("--trace-from", *trace_from_, [&] {
            trace_range_.first_frame = bench::session::parse_number(session, *trace_from_, 0, limits::max_run_frames);
        });
    }
    if (trace_last_) {
        parse_option("--trace-last", *trace_last_, [&] {
            trace_range_.last_line_count =
                bench::session::parse_number(session, *trace_last_, 1, limits::max_retained_trace_lines);
        });
    }
    if (snapshot_path_) {
        parse_option("--save-snapshot", *snapshot_path_,
                     [&] { bench::session::check_snapshot_path(session, *snapshot_path_); });
    }
}

void RunExtracts::print_trace(const bench::session::Session& session, const bench::session::RunRequest& request,
                              std::FILE* stream) const {
    if (!has_partial_trace() ||
        bench::session::print_partial_trace(session, request, trace_range_,
                                            [&](std::string_view line) { print_text(line, stream); }))
        return;
    print_diagnostics({{.severity = Severity::warning,
                        .message = fmt::format("the trace is empty, because nothing ran in or after frame {}",
                                               format_number(trace_range_.first_frame)),
                        .id = diag::ineffective_input}});
}

void RunExtracts::append_snapshot(const bench::session::Session& session, std::vector<OutputFile>& files) const {
    if (!snapshot_path_) return;
    bench::session::ExportedSnapshot snapshot = bench::session::export_snapshot(session);
    if (snapshot.warning) print_diagnostics({*snapshot.warning});
    files.push_back({*snapshot_path_, std::move(snapshot.file)});
}

}  // namespace wick::cli
