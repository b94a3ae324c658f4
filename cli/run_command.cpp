#include <ranges>

#include "bench/clock_rate.hpp"
#include "bench/debug/port_watcher.hpp"
#include "bench/debug/runtime_checker.hpp"
#include "bench/debug/trace.hpp"
#include "bench/report/animation.hpp"
#include "bench/report/run_report.hpp"
#include "bench/session/replay.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/session/screen_format.hpp"
#include "cli/commands.hpp"
#include "cli/run_extracts.hpp"
#include "cli/run_options.hpp"
#include "cli/sound_recording.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/image.hpp"
#include "support/platform/terminal.hpp"

namespace wick::cli {
namespace {

double get_seconds_per_frame(const bench::Machine& machine) {
    return static_cast<double>(machine.get_cycles_per_frame()) /
           static_cast<double>(bench::get_clock_rate(machine.get_model()));
}

class RunCommand final : public Command {
public:
    std::string_view get_name() const override { return "run"; }
    std::string_view get_summary() const override { return "Run a program on a cycle-exact machine"; }
    std::string_view get_example() const override {
        return "wick run flame.tap --frames 100 --screenshot flame.png --time flame_update";
    }

    std::vector<Option> get_options() override {
        std::vector<Option> options = run_options_.get_options();
        options.insert(
            options.end(),
            {{"--time", "ADDR|A..B", "time each call of a routine, or each interval from address A to the next B",
              &timed_},
             {"--peek", "ADDR:LENGTH", "print this memory at the end of the run", &peeks_},
             {"--screenshot", "FILE", "write the last picture (.png) or screen memory (.scr, .pi1)", &screenshots_},
             {"--record", "FILE", "write the frames (.gif), the sound (.wav) or the AY's or YM's registers (.psg, .ym)",
              &recordings_},
             {"--record-from", "FRAME", "start the recordings at this frame", &record_from_},
             {"--save-disk", "FILE", "write the disk in drive A, with the program's changes, as a new image",
              &saved_disk_},
             {"--check", "", "fail on uninitialised reads, ROM writes, execution of data, stack faults and lock-ups",
              &check_},
             {"--trace", "", "print each executed instruction (with --call, only those of the call)", &trace_},
             {"--watch-read", "ADDR[:LENGTH]", "print each read of this memory", &watched_reads_},
             {"--watch-write", "ADDR[:LENGTH]", "print each write to this memory", &watched_writes_},
             {"--watch-port", "PORT", "Spectrum: print each IN and OUT of this port; below 256, of this low byte",
              &watched_ports_},
             {"--raster", "", "print the video writes of each scan line of the last frame, and missed borders",
              &raster_},
             {"--json", "", "print the result as JSON", &json_}});
        options.append_range(extracts_.get_options());
        return options;
    }

    int run() override {
        const bench::session::LoadedProgram program = run_options_.load_target_program();
        bench::session::Session session = run_options_.start_session(program);
        bench::session::RunRequest request = run_options_.make_request(session);
        for (const std::string& text : timed_) {
            parse_option("--time", text,
                         [&] { request.timed_sections.push_back(bench::session::parse_timed_section(session, text)); });
        }
        const std::vector<bench::session::AddressRange> peeks = parse_ranges(session, "--peek", peeks_);
        extracts_.parse_options(session);
        attach_observers(session, request);
        prepare_recordings(session, request);
        prepare_screenshots(session, request);

        const bench::session::RunResult result = bench::session::run_program(session, request);

        extracts_.print_trace(session, request, json_ ? stderr : stdout);
        bench::report::RunReport run_report{session, request, result, peeks, {}};
        if (raster_) {
            run_report.raster = bench::report::make_raster_report(bench::session::record_last_frame(session, request),
                                                                  session.get_symbols());
        }
        if (checker_) run_report.errors = checker_->get_diagnostics();
        if (bench::session::has_failed(request, result))
            run_report.errors.push_back(explain_failed_run(session, request, result));
        print(json_ ? bench::report::format_run_json(run_report)
                    : bench::report::format_run_text(run_report, should_use_colour(stdout)));
        print_unmet_options(session, request, result);
        print_diagnostics(run_report.errors);
        std::vector<OutputFile> files = encode_pictures(session, request, result);
        files.append_range(sound_.encode_files(session) | std::views::as_rvalue);
        if (saved_disk_)
            files.push_back({*saved_disk_, linker::write_floppy(session.get_machine().get_disk_image(), *saved_disk_)});
        extracts_.append_snapshot(session, files);
        write_files(files, run_options_.get_input_paths(session));
        return run_report.errors.empty() ? 0 : 1;
    }

private:
    static std::vector<bench::session::AddressRange> parse_ranges(const bench::session::Session& session,
                                                                  std::string_view option,
                                                                  const std::vector<std::string>& texts) {
        std::vector<bench::session::AddressRange> ranges;
        for (const std::string& text : texts) {
            parse_option(option, text, [&] { ranges.push_back(bench::session::parse_range(session, text)); });
        }
        return ranges;
    }

    void attach_observers(const bench::session::Session& session, bench::session::RunRequest& request) {
        const bench::debug::LineSink sink = [stream = json_ ? stderr : stdout](std::string_view line) {
            print_text(line, stream);
        };
        if (check_) request.checker = &checker_.emplace(session.get_symbols(), session.get_machine());
        if (trace_ && !extracts_.has_partial_trace()) {
            (request.call ? request.call_observers : request.observers)
                .push_back(&tracer_.emplace(session.get_symbols(), sink));
        }
        std::vector<bench::debug::Watchpoint> watchpoints;
        for (const bench::session::AddressRange& range : parse_ranges(session, "--watch-read", watched_reads_)) {
            watchpoints.push_back({range.to_memory_range(session.get_machine()), bench::AccessKind::read});
        }
        for (const bench::session::AddressRange& range : parse_ranges(session, "--watch-write", watched_writes_)) {
            watchpoints.push_back({range.to_memory_range(session.get_machine()), bench::AccessKind::write});
        }
        if (!watchpoints.empty())
            request.observers.push_back(&watcher_.emplace(session.get_symbols(), watchpoints, sink));
        std::vector<u16> ports;
        for (const std::string& text : watched_ports_) {
            parse_option("--watch-port", text, [&] {
                if (session.get_cpu() != Cpu::z80)
                    fail(diag::invalid_option_value, "the 68000 has no ports; use --watch-read or --watch-write");
                ports.push_back(static_cast<u16>(bench::session::parse_number(session, text, 0, 0xFFFF)));
            });
        }
        if (!ports.empty()) request.observers.push_back(&port_watcher_.emplace(session.get_symbols(), ports, sink));
    }

    void prepare_recordings(bench::session::Session& session, bench::session::RunRequest& request) {
        if (record_from_ && recordings_.empty())
            fail<UsageError>(diag::missing_option, "--record-from requires --record");
        for (const std::string& path : recordings_) {
            if (get_extension(path) == ".gif") {
                animation_paths_.push_back(path);
            } else {
                parse_option("--record", path, [&] { sound_.add_output(path, session.get_program().model); });
            }
        }
        i64 first_frame = 0;
        if (record_from_) {
            const i64 last_frame =
                std::max<i64>(request.frames.value_or(bench::session::limits::max_run_frames) - 1, 0);
            parse_option("--record-from", *record_from_,
                         [&] { first_frame = bench::session::parse_number(session, *record_from_, 0, last_frame); });
        }
        sound_.prepare_request(session, request, first_frame);
        if (animation_paths_.empty()) return;
        request.first_captured_frame = first_frame;
        request.add_frame_callback([this, first_frame](const bench::Machine& machine) {
            if (machine.get_frame() > first_frame)
                animation_.add_frame(machine.get_picture(), get_seconds_per_frame(machine));
        });
    }

    void prepare_screenshots(const bench::session::Session& session, bench::session::RunRequest& request) {
        for (const std::string& path : screenshots_) {
            parse_option("--screenshot", path, [&] {
                if (bench::session::get_screen_format(path, session.get_program().model) ==
                    bench::session::ScreenFormat::picture)
                    bench::session::prepare_picture(request);
            });
        }
    }

    std::vector<OutputFile> encode_pictures(const bench::session::Session& session,
                                            const bench::session::RunRequest& request,
                                            const bench::session::RunResult& result) {
        const bench::Machine& machine = session.get_machine();
        std::vector<OutputFile> files;
        for (const std::string& path : screenshots_) {
            const bool is_picture =
                bench::session::get_screen_format(path, machine.get_model()) == bench::session::ScreenFormat::picture;
            files.push_back({path, is_picture ? encode_png(bench::session::get_final_picture(session, request, result))
                                              : machine.encode_screen_file()});
        }
        if (!animation_paths_.empty()) {
            if (animation_.empty() || result.end_reason > bench::session::RunEndReason::until) {
                animation_.add_frame(bench::session::get_final_picture(session, request, result),
                                     get_seconds_per_frame(machine));
            }
            const Bytes animation = animation_.finish();
            for (const std::string& path : animation_paths_) files.push_back({path, animation});
        }
        return files;
    }

    RunOptions run_options_;
    RunExtracts extracts_;
    std::vector<std::string> timed_, peeks_, screenshots_, watched_reads_, watched_writes_;
    std::vector<std::string> recordings_, animation_paths_, watched_ports_;
    std::optional<std::string> record_from_;
    std::optional<std::string> saved_disk_;
    bool check_ = false, trace_ = false, json_ = false;
    bool raster_ = false;

    std::optional<bench::debug::RuntimeChecker> checker_;
    std::optional<bench::debug::Tracer> tracer_;
    std::optional<bench::debug::WatchpointLogger> watcher_;
    std::optional<bench::debug::PortWatcher> port_watcher_;
    bench::report::GifEncoder animation_;
    SoundRecording sound_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<RunCommand>(); }

}  // namespace wick::cli
