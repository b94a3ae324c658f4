#include <algorithm>
#include <array>

#include "bench/comparison/reports.hpp"
#include "bench/session/run_limits.hpp"
#include "cli/commands.hpp"
#include "cli/github.hpp"
#include "cli/run_options.hpp"
#include "linker/diagnostic_ids.hpp"

namespace wick::cli {
namespace {

class CompareCommand final : public Command {
public:
    std::string_view get_name() const override { return "compare"; }
    std::string_view get_summary() const override {
        return "Check that two builds look and sound the same, and show what got faster";
    }
    std::string_view get_example() const override {
        return "wick compare old.tap new.tap --frame-marker main_loop --count 100";
    }

    std::vector<Option> get_options() override {
        std::vector<Option> options{
            {"old", "OLD", "the reference build: a source or an image", &old_path_, {}, true},
            {"new", "NEW", "the build to compare with it", &new_path_, {}, true},
            {"--frame-marker", "ADDR", "compare screen memory at each arrival at ADDR, instead of each video frame",
             &marker_},
            {"--count", "N", "with --frame-marker, the number of arrivals to compare (default: 100)", &arrival_count_},
            {"--sound-tolerance", "CYCLES", "how far each interval of a beeper or sample waveform may differ",
             &sound_tolerance_},
            {"--no-sound", "", "compare only the pictures", &ignores_sound_},
            {"--diff", "FILE.png", "the difference image to write (default: NEW with the extension .diff.png)",
             &image_path_},
            {"--json", "", "print the result as JSON", &json_},
            {"--markdown", "FILE", "write the result as Markdown", &markdown_}};
        constexpr std::array<std::string_view, 7> excluded_names{"program",    "--until",        "--count", "--call",
                                                                 "--at-cycle", "--write-folder", "--sym"};
        for (Option option : run_options_.get_options()) {
            if (option.names == "--frames")
                option.help = "compare N video frames (default: 500); with --frame-marker, the timeout";
            if (option.names == "--set") option.help = "set a register or variable before the run";
            if (!std::ranges::contains(excluded_names, option.names)) options.push_back(option);
        }
        return options;
    }

    int run() override {
        check_options();
        const bench::session::LoadedProgram old_program = load_build(old_path_), new_program = load_build(new_path_);
        if (get_model_cpu(old_program.model) != get_model_cpu(new_program.model)) {
            fail<UsageError>(diag::cpu_mismatch, "'{}' runs on the {}, but '{}' runs on the {}", old_path_,
                             to_name(old_program.model), new_path_, to_name(new_program.model));
        }
        const bench::session::Session old_session = run_options_.start_session(old_program);
        const bench::session::Session new_session = run_options_.start_session(new_program);
        // A function's arguments are evaluated in no fixed order, and an error must always name the same build.
        const bench::session::RunRequest old_request = make_request(old_session),
                                         new_request = make_request(new_session);
        bench::comparison::Comparison comparison = bench::comparison::compare_builds(
            {old_session, old_request}, {new_session, new_request}, {!ignores_sound_, sound_tolerance_});

        std::vector<OutputFile> files;
        if (comparison.difference_image) {
            const Path path = image_path_.value_or(Path(new_path_).replace_extension(".diff.png"));
            files.push_back({path, encode_png(*comparison.difference_image)});
            comparison.differences.front().notes.push_back(
                {Severity::note,
                 {path.string()},
                 "this image shows the old screen, the new screen and the difference"});
        }
        const auto format_markdown = [&] { return bench::comparison::format_comparison_markdown(comparison); };
        if (markdown_) files.push_back({*markdown_, to_bytes(format_markdown())});
        print_text(bench::comparison::format_comparison_text(comparison, should_use_colour(get_text_stream())),
                   get_text_stream());
        if (json_) print(bench::comparison::format_comparison_json(comparison));
        print_diagnostics(comparison.warnings);
        print_diagnostics(comparison.differences);
        std::vector<Path> inputs = run_options_.get_input_paths(old_session);
        inputs.append_range(run_options_.get_input_paths(new_session));
        write_files(files, inputs);
        append_job_summary(format_markdown);
        return comparison.differences.empty() ? 0 : 1;
    }

private:
    std::FILE* get_text_stream() const { return json_ || markdown_ == "-" ? stderr : stdout; }

    void check_options() const {
        if (arrival_count_ && !marker_) fail<UsageError>(diag::missing_option, "--count requires --frame-marker");
        if (arrival_count_ && (*arrival_count_ < 1 || *arrival_count_ > bench::session::limits::max_run_frames)) {
            fail<UsageError>(diag::invalid_option_value, "--count must be from 1 to {}, not {}",
                             format_number(bench::session::limits::max_run_frames), *arrival_count_);
        }
        if (sound_tolerance_ && ignores_sound_)
            fail<UsageError>(diag::conflicting_options, "--sound-tolerance has no effect with --no-sound");
        if (sound_tolerance_ && (*sound_tolerance_ < 0 || *sound_tolerance_ > bench::session::limits::max_run_cycles)) {
            fail<UsageError>(diag::invalid_option_value, "--sound-tolerance must be from 0 to {}, not {}",
                             format_number(bench::session::limits::max_run_cycles), *sound_tolerance_);
        }
        if (image_path_ && get_extension(*image_path_) != ".png")
            fail<UsageError>(diag::invalid_option_value, "--diff {}: the file extension must be .png", *image_path_);
    }

    bench::session::LoadedProgram load_build(const std::string& path) {
        run_options_.set_program(path);
        return run_options_.load_target_program();
    }

    /// Resolves the options against the symbols of one build.
    bench::session::RunRequest make_request(const bench::session::Session& session) const {
        constexpr i64 default_frame_count = 500, default_arrival_count = 100;
        bench::session::RunRequest request;
        try {
            request = run_options_.make_request(session);
            if (marker_) {
                parse_option("--frame-marker", *marker_,
                             [&] { request.until = bench::session::parse_address(session, *marker_); });
            }
        } catch (const UsageError& error) {
            throw UsageError(error.get_id(), Location{session.get_program().path.string()}, error.what());
        }
        request.arrival_count = arrival_count_.value_or(default_arrival_count);
        if (!marker_ && !request.frames) request.frames = default_frame_count;
        if (request.frames == 0) fail<UsageError>(diag::invalid_option_value, "--frames must be at least 1, not 0");
        return request;
    }

    RunOptions run_options_;
    std::string old_path_, new_path_;
    std::optional<std::string> marker_, image_path_, markdown_;
    std::optional<i64> arrival_count_, sound_tolerance_;
    bool json_ = false, ignores_sound_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace wick::cli
