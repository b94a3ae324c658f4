#include "bench/profiler/code_writers.hpp"
#include "bench/profiler/profiler.hpp"
#include "bench/profiler/reports.hpp"
#include "bench/session/replay.hpp"
#include "cli/commands.hpp"
#include "cli/diagnostic_ids.hpp"
#include "cli/run_options.hpp"
#include "linker/diagnostic_ids.hpp"
#include "support/platform/terminal.hpp"

namespace wick::cli {
namespace {

class ProfileCommand final : public Command {
public:
    std::string_view get_name() const override { return "profile"; }
    std::string_view get_summary() const override {
        return "Run a program and report the cycles of each routine and line";
    }
    std::string_view get_example() const override { return "wick profile sprite.s --frames 360 --html profile.html"; }

    std::vector<Option> get_options() override {
        std::vector<Option> all_options = run_options_.get_options();
        all_options.push_back(
            {"--skip", "FRAMES", "exclude this many initial frames from the profile", &skipped_frames_});
        all_options.push_back({"--top", "N", "the number of rows in each table (default: 20)", &row_count_});
        all_options.push_back({"--json", "", "print the whole profile as JSON instead of the tables", &json_});
        all_options.push_back(
            {"--html", "FILE", "write a page with the source, call graph, frames and raster", &html_});
        all_options.push_back(
            {"--callgrind", "FILE", "write the profile for KCachegrind or callgrind_annotate", &callgrind_});
        all_options.push_back({"--lcov", "FILE", "write line coverage for genhtml", &lcov_});
        return all_options;
    }

    int run() override {
        const i64 row_count = row_count_.value_or(20);
        if (row_count < 1) fail<UsageError>(diag::invalid_option_value, "--top must be at least 1, not {}", row_count);
        const i64 skipped_frame_count = skipped_frames_.value_or(0);
        if (skipped_frame_count < 0)
            fail<UsageError>(diag::invalid_option_value, "--skip must be at least 0, not {}", skipped_frame_count);
        const bench::session::LoadedProgram program = run_options_.load_target_program();
        bench::session::Session session = run_options_.start_session(program);
        const bench::debug::SourceMap& map = session.get_symbols();
        bench::session::RunRequest request = run_options_.make_request(session);
        if (html_) bench::session::prepare_picture(request);

        bench::profiler::Profiler profiler(map, skipped_frame_count,
                                           html_   ? bench::profiler::FrameRetention::all_with_timelines
                                           : json_ ? bench::profiler::FrameRetention::all
                                                   : bench::profiler::FrameRetention::busiest);
        bench::session::RunRequest profiled_request = request;
        (request.call ? profiled_request.call_observers : profiled_request.observers).push_back(&profiler);
        bench::sound::SoundRecorder sound_recorder;
        if (html_) sound_recorder.start(session.get_machine());
        const bench::session::RunResult result = bench::session::run_program(session, profiled_request);
        bench::profiler::Profile profile = std::move(profiler).finish_profile();
        profile.includes_firmware = result.includes_firmware;
        bench::profiler::name_code_writers(profile, session, request);
        print_unmet_options(session, request, result);
        if (bench::session::has_failed(request, result))
            print_diagnostics({explain_failed_run(session, request, result)});
        if (profile.frames.empty() || profile.frames[0].number < skipped_frame_count) {
            fail(diag::empty_profile,
                 "the run ended before any frame was profiled (--skip is {}); run more frames, or skip fewer",
                 skipped_frame_count);
        }

        const std::string title = program.path.filename().string();
        std::vector<OutputFile> outputs;
        if (html_) {
            const Picture picture = bench::session::get_final_picture(session, request, result);
            outputs.push_back(
                {*html_, to_bytes(bench::profiler::format_profile_html(
                             profile, map, title, picture, bench::session::record_last_frame(session, request),
                             bench::profiler::make_sound_panel(sound_recorder)))});
        }
        if (callgrind_)
            outputs.push_back({*callgrind_, to_bytes(bench::profiler::format_callgrind_profile(profile, map, title))});
        if (lcov_ && profile.lines.empty())
            fail(diag::empty_profile,
                 "'{}' has no source line information for --lcov; profile its source, or assemble it with --sym",
                 title);
        if (lcov_) outputs.push_back({*lcov_, to_bytes(bench::profiler::format_lcov_coverage(profile, map))});
        write_files(outputs, run_options_.get_input_paths(session));

        print(json_ ? bench::profiler::format_profile_json(profile, map)
                    : bench::profiler::format_profile_table(profile, map, row_count, should_use_colour(stdout)));
        if (result.includes_firmware && !json_)
            print("\nThe routine (ROM) is the built-in firmware; its cycle counts differ from the real ROM's.\n");
        return bench::session::has_failed(request, result) ? 1 : 0;
    }

private:
    RunOptions run_options_;
    std::optional<i64> skipped_frames_, row_count_;
    bool json_ = false;
    std::optional<std::string> html_, callgrind_, lcov_;
};

}  // namespace

std::unique_ptr<Command> make_profile_command() { return std::make_unique<ProfileCommand>(); }

}  // namespace wick::cli
