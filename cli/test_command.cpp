#include <algorithm>
#include <thread>

#include "bench/report/test_report.hpp"
#include "cli/assembler_arguments.hpp"
#include "cli/commands.hpp"
#include "cli/github.hpp"
#include "cli/progress_bar.hpp"
#include "editor/file_watcher.hpp"
#include "linker/diagnostic_ids.hpp"
#include "linker/image.hpp"
#include "support/diagnostic_ids.hpp"
#include "support/platform/process.hpp"
#include "support/platform/terminal.hpp"

namespace wick::cli {
namespace {

class TestCommand final : public Command {
public:
    std::string_view get_name() const override { return "test"; }
    std::string_view get_summary() const override { return "Check cycle budgets, results and screens"; }
    std::string_view get_example() const override { return "wick test samples --junit report.xml"; }

    std::vector<Option> get_options() override {
        std::vector<Option> options{
            {"paths", "PATH", "test files, or directories to search for *.wick.toml (default: the current directory)",
             &paths_},
            {"--program", "FILE", "test this source or image instead of the one in each test file", &program_},
            {"-m,--machine", "MACHINE", "run on this machine instead of the one in each test file", &machine_,
             model_names},
            {"--rom", "FILE", "boot this ROM or TOS instead of the one in each test file", &rom_},
            {"--sym", "FILE", "read more symbols, such as those of a packed part", &symbol_files_},
            {"--filter", "TEXT", "run only tests whose name or file name contains TEXT", &filters_},
            {"--update", "", "write expected screens, memory files, frame hashes and sound", &update_},
            {"--watch", "", "run again whenever a file changes", &watch_},
            {"-j,--jobs", "N", "the number of parallel jobs (default: one per core)", &jobs_},
            {"--baseline", "FILE", "show changes in cycles and bytes since an earlier --json report", &baseline_},
            {"--json", "", "print the results as JSON, or write them to a FILE.json that follows", &json_},
            {"--junit", "FILE", "write the results as JUnit XML", &junit_},
            {"--markdown", "FILE", "write the results as Markdown", &markdown_},
            {"--github", "", "print GitHub annotations; enabled automatically in GitHub Actions", &github_},
            {"--diff-dir", "DIR", "write the images and WAVs of mismatches to DIR instead of beside the expected files",
             &diff_directory_},
        };
        assembler_arguments_.append_options(options);
        return options;
    }

    int run() override {
        if (github_) enable_workflow_command_escaping();
        const bench::testing::SuiteOptions options = make_suite_options();
        const std::optional<bench::report::Baseline> baseline =
            baseline_ ? std::optional(bench::report::read_baseline(*baseline_)) : std::nullopt;
        if (watch_) watch_inputs(options, baseline ? &*baseline : nullptr);
        return run_suite_once(options, baseline ? &*baseline : nullptr).count_failures() == 0 ? 0 : 1;
    }

private:
    bench::testing::SuiteOptions make_suite_options() {
        constexpr i64 max_job_count = 1024;
        if (jobs_ && (*jobs_ < 1 || *jobs_ > max_job_count))
            fail<UsageError>(diag::invalid_option_value, "--jobs must be from 1 to {}, not {}", max_job_count, *jobs_);
        for (const std::optional<std::string>& input : {program_, rom_}) {
            std::error_code ignored_error;
            if (input && !fs::exists(*input, ignored_error))
                fail<UsageError>(diag::cannot_read_file, "cannot read '{}': no such file", *input);
        }
        for (const std::optional<std::string>& output : {junit_, markdown_}) {
            // `--junit *.wick.toml` would overwrite the first test file. Sources and images are rejected by extension
            // too, because the program of an unreadable test file is not on the list of inputs.
            if (output && (get_extension(*output) == ".toml" || assembler::find_source_cpu(*output) ||
                           linker::find_format(*output))) {
                fail<UsageError>(
                    diag::output_conflict,
                    "the report file '{}' has the extension of a test file, source or image; choose another name",
                    *output);
            }
        }
        bench::testing::SuiteOptions options{
            .overrides = {.program = program_, .assembler_settings = assembler_arguments_.list_settings()},
            .filters = filters_,
            .diff_directory = diff_directory_,
            .core_count = static_cast<int>(jobs_.value_or(count_available_cores())),
            .execution = {.update_files = update_, .measure_sizes = json_ || baseline_, .rom = rom_}};
        options.overrides.model = parse_choice<Model>(model_names, machine_);
        options.overrides.symbol_files = {symbol_files_.begin(), symbol_files_.end()};
        for (const std::string& path : paths_) {
            if (json_ && !json_file_ && get_extension(path) == ".json") {
                json_file_ = path;
            } else {
                options.paths.emplace_back(path);
            }
        }
        if (options.paths.empty()) options.paths = {"."};
        return options;
    }

    bench::testing::SuiteResult run_suite_once(bench::testing::SuiteOptions options,
                                               const bench::report::Baseline* baseline) const {
        std::FILE* const stream = json_ && !json_file_ ? stderr : stdout;
        const bool colour = should_use_colour(stream);
        ProgressBar bar;
        if (is_terminal(stderr)) options.execution.on_progress = [&](double fraction) { bar.show_progress(fraction); };
        Path file;
        options.on_result = [&](const bench::testing::TestResult& test) {
            bar.clear();
            if (test.file != file) {
                print_text((file.empty() ? "" : "\n") +
                               bench::report::apply_style(bench::report::sanitize_text(test.file.string()),
                                                          bench::report::TextStyle::bold, colour) +
                               '\n',
                           stream);
            }
            file = test.file;
            print_text(bench::report::format_test_result(test, baseline, colour), stream);
            std::fflush(stream);
            print_diagnostics(test.warnings);
            print_diagnostics(test.failures);
        };
        bench::testing::SuiteResult suite = bench::testing::run_suite(options);
        bar.clear();
        print_text(bench::report::format_suite_summary(suite, colour), stream);
        write_reports(suite, baseline, stream);
        return suite;
    }

    void write_reports(const bench::testing::SuiteResult& suite, const bench::report::Baseline* baseline,
                       std::FILE* stream) const {
        if (json_ && !json_file_) print(bench::report::format_suite_json(suite, baseline));
        if (github_ || is_github_job())
            print_verbatim(bench::report::format_github_annotations(suite, get_github_workspace()), stream);
        std::fflush(stdout);
        std::vector<OutputFile> files;
        if (json_file_) files.push_back({*json_file_, to_bytes(bench::report::format_suite_json(suite, baseline))});
        if (junit_) files.push_back({*junit_, to_bytes(bench::report::format_suite_junit(suite))});
        if (markdown_) files.push_back({*markdown_, to_bytes(bench::report::format_suite_markdown(suite, baseline))});
        std::vector<Path> inputs = suite.inputs;
        if (baseline_) inputs.emplace_back(*baseline_);
        write_files(files, inputs);
        append_job_summary([&] { return bench::report::format_suite_markdown(suite, baseline); });
    }

    /// Runs the tests, and runs them again whenever polling finds a changed input or test file.
    [[noreturn]] void watch_inputs(const bench::testing::SuiteOptions& options,
                                   const bench::report::Baseline* baseline) const {
        editor::FileWatcher watcher;
        std::set<Path> inputs;
        const auto list_test_files = [&] {
            try {
                return bench::testing::find_test_files(options.paths);
            } catch (const Error&) {
                return std::vector<Path>();  // The file is briefly missing while an editor saves by renaming.
            }
        };
        for (;;) {
            const std::vector<Path> tests = list_test_files();
            watcher.begin_build();
            inputs.insert_range(run_suite_once(options, baseline).inputs);
            watcher.finish_build(inputs);
            print_text("\nwatching for changes; Ctrl-C stops\n", stderr);
            for (bool changed = false; !changed;) {
                std::this_thread::sleep_for(editor::FileWatcher::polling_interval);
                const std::vector<Path> current_tests = list_test_files();
                changed = !current_tests.empty() && (current_tests != tests || watcher.poll_for_change());
            }
            if (is_terminal(stdout)) print("\x1b[H\x1b[2J");
        }
    }

    std::vector<std::string> paths_, filters_, symbol_files_;
    std::optional<std::string> program_, machine_, rom_, baseline_, junit_, markdown_, diff_directory_, json_file_;
    AssemblerArguments assembler_arguments_;
    std::optional<i64> jobs_;
    bool update_ = false, watch_ = false, json_ = false, github_ = false;
};

}  // namespace

std::unique_ptr<Command> make_test_command() { return std::make_unique<TestCommand>(); }

}  // namespace wick::cli
