// Runs tests in parallel, and reports their results and writes their files in test order.
#include "bench/testing/suite.hpp"

#include <algorithm>
#include <chrono>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "assembler/engine/recording_source_provider.hpp"
#include "bench/session/symbol_cache.hpp"
#include "bench/testing/scenario.hpp"

namespace wick::bench::testing {
namespace {

using Clock = std::chrono::steady_clock;

double get_elapsed_seconds(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// A program that is loaded once and shared by all tests with the same ProgramSource.
struct SharedProgram {
    explicit SharedProgram(session::ProgramSource program_source) : source(std::move(program_source)) {}

    const session::ProgramSource source;
    std::mutex mutex;
    std::optional<session::LoadedProgram> loaded;
    assembler::engine::RecordingSourceProvider provider;
    std::vector<Diagnostic> errors;
    bool is_reported = false;  ///< an earlier test has reported all its warnings and errors
};

/// A test to run, or a result that is known without running anything.
struct Job {
    std::optional<Test> test;
    SharedProgram* program = nullptr;
    Execution execution;
    bool is_done = false;
    double progress = 0;
};

TestResult make_failed_result(const Path& file, std::string name, std::vector<Diagnostic> failures) {
    const u32 line = failures.front().location.line;
    return {.file = file, .line = line, .name = std::move(name), .failures = std::move(failures)};
}

void create_parent_directories(const Path& file) {
    std::error_code ignored;  // a failure is reported when the file is written
    fs::create_directories(file.parent_path(), ignored);
}

class SuiteRunner {
public:
    explicit SuiteRunner(const SuiteOptions& options) : options_(options), workers_(options.core_count) {}

    SuiteResult run() {
        const Clock::time_point start = Clock::now();
        std::vector<Path> misnamed_files;
        for (const Path& file : find_test_files(options_.paths, &misnamed_files)) add_jobs(file);
        for (const Path& file : misnamed_files) add_misnamed_file_failure(file);
        workers_.run_in_parallel(jobs_.size(), [&](const WorkerPool::IndexSource& next) {
            while (const std::optional<std::size_t> index = next()) {
                run_job(jobs_[*index]);
                finish_job(jobs_[*index]);
            }
        });
        if (jobs_.empty()) publish_result(make_no_tests_result());
        if (options_.filters.empty()) report_unreached_budgets();
        result_.seconds = get_elapsed_seconds(start);
        return std::move(result_);
    }

private:
    bool matches_filters(const Path& file, std::string_view name) const {
        const std::string text = to_lower(fmt::format("{}: {}", file.string(), name));
        const auto is_match = [&](const std::string& filter) { return text.contains(to_lower(filter)); };
        return options_.filters.empty() || std::ranges::any_of(options_.filters, is_match);
    }

    void add_jobs(const Path& file) {
        result_.inputs.push_back(file);
        try {
            for (Test& test : read_test_file(file, options_.overrides)) {
                if (!matches_filters(file, test.name)) continue;
                auto program = std::ranges::find(programs_, test.source, &SharedProgram::source);
                Job& job = jobs_.emplace_back();
                job.program = program == programs_.end() ? &programs_.emplace_back(test.source) : &*program;
                job.execution.result = {.file = file, .line = test.keys.position.line, .name = test.name};
                job.test = std::move(test);
            }
        } catch (const Error& error) {
            jobs_.emplace_back().execution.result = make_failed_result(file, "the test file", error.get_diagnostics());
        }
    }

    void add_misnamed_file_failure(const Path& file) {
        result_.inputs.push_back(file);
        jobs_.emplace_back().execution.result =
            make_failed_result(file, "the file name",
                               {{.location = {file.string()},
                                 .message = "the file contains tests, but they did not run because its name does not "
                                            "end in '.wick.toml'; rename it",
                                 .id = diag::misnamed_test_file}});
    }

    static void load_shared_program(SharedProgram& program, const Test& test) {
        const std::lock_guard lock(program.mutex);
        if (program.loaded || !program.errors.empty()) return;
        try {
            const TomlValue* program_key = test.keys.find_entry("program");
            program.loaded = (program_key ? *program_key : test.keys).locate_errors_at_value([&] {
                return session::load_program(program.source, &program.provider);
            });
            program.loaded->symbol_cache = std::make_shared<session::SymbolCache>();
        } catch (const Error& error) {
            program.errors = error.get_diagnostics();
        }
    }

    void run_job(Job& job) {
        if (!job.test) return;
        const Clock::time_point start = Clock::now();
        TestResult& result = job.execution.result;
        load_shared_program(*job.program, *job.test);
        ExecutionOptions options = options_.execution;
        if (options.on_progress)
            options.on_progress = [&](double completed_fraction) { report_progress(job, completed_fraction); };
        if (const std::optional<session::LoadedProgram>& program = job.program->loaded) {
            result.model = program->model;
            try {
                job.test->keys.locate_errors_at_value(
                    [&] { execute_test(*job.test, *program, options, workers_, job.execution); });
            } catch (const Error& error) {
                result.failures.append_range(error.get_diagnostics());
            }
        }
        result.seconds = get_elapsed_seconds(start);
    }

    void report_progress(Job& job, double completed_fraction) {
        const std::lock_guard lock(mutex_);
        progress_ += std::max(completed_fraction - job.progress, 0.0);
        job.progress = std::max(job.progress, completed_fraction);
        options_.execution.on_progress(progress_ / static_cast<double>(jobs_.size()));
    }

    /// Marks a job as done. Then writes the files and publishes the result of each job whose predecessors are all done.
    void finish_job(Job& finished_job) {
        if (options_.execution.on_progress) report_progress(finished_job, 1);
        const std::lock_guard lock(mutex_);
        finished_job.is_done = true;
        for (; published_count_ < jobs_.size() && jobs_[published_count_].is_done; ++published_count_) {
            Job& job = jobs_[published_count_];
            Execution& execution = job.execution;
            if (job.program) add_program_diagnostics(job);
            add_inputs(execution.inputs);
            if (!options_.writes_difference_images) execution.difference_images.clear();
            for (const Located<OutputFile>& update : execution.updated_files) write_updated_file(update, job);
            for (auto& [file, failure_index, description] : execution.difference_images) {
                write_difference_image(file, description, execution.result.failures[failure_index]);
            }
            add_inputs(execution.expected_files);
            publish_result(std::move(execution.result));
        }
    }

    void add_inputs(const std::vector<Path>& paths) { result_.inputs.append_range(paths); }

    void add_program_diagnostics(Job& job) {
        SharedProgram& program = *job.program;
        TestResult& result = job.execution.result;
        if (std::exchange(program.is_reported, true)) {
            if (program.errors.empty()) return;
            const auto first = std::ranges::find(program.errors, Severity::error, &Diagnostic::severity);
            result.failures = {{.location = first->location, .message = first->message, .id = first->id}};
            return;
        }
        result_.inputs.push_back(program.source.path);
        result_.inputs.append_range(program.provider.get_paths());
        if (program.loaded) {
            result.warnings.insert(result.warnings.begin(), program.loaded->warnings.begin(),
                                   program.loaded->warnings.end());
            add_inputs(program.loaded->inputs);
        }
        for (const Diagnostic& diagnostic : program.errors) {
            (diagnostic.severity == Severity::error ? result.failures : result.warnings).push_back(diagnostic);
            result_.inputs.emplace_back(diagnostic.location.file);
        }
    }

    void write_updated_file(const Located<OutputFile>& update, Job& job) {
        const OutputFile& file = update.expected;
        TestResult& result = job.execution.result;
        try {
            const auto [previous_update, is_first] =
                updated_files_.try_emplace(fs::absolute(file.path).lexically_normal(), &file.bytes);
            if (!is_first && *previous_update->second != file.bytes) {
                fail(diag::cannot_update_expected_file,
                     "an earlier test wrote different contents to '{}'; use a separate file for each test",
                     file.path.string());
            }
            std::error_code ignored;
            if (fs::is_regular_file(file.path, ignored) && read_file(file.path) == file.bytes) return;
            std::vector<Path> inputs = job.execution.inputs;
            inputs.push_back(result.file);
            if (const auto& program = job.program->loaded) inputs.append_range(program->inputs);
            create_parent_directories(file.path);
            write_files({&file, 1}, inputs);
            result.remarks.push_back("wrote " + file.path.string());
        } catch (const Error& error) {
            result.failures.push_back(update.source.locate_error(error));
        }
    }

    void write_difference_image(OutputFile& file, std::string_view description, Diagnostic& failure) {
        if (options_.diff_directory) file.path = *options_.diff_directory / file.path.filename();
        if (const int use_count = ++difference_image_counts_[file.path]; use_count > 1)
            file.path.replace_extension(fmt::format("{}{}", use_count, file.path.extension().string()));
        Diagnostic note{Severity::note, {file.path.string()}, std::string(description)};
        try {
            create_parent_directories(file.path);
            write_files({&file, 1}, result_.inputs);
        } catch (const Error& error) {
            note.message = error.what();
        }
        failure.notes.push_back(std::move(note));
    }

    void publish_result(TestResult result) {
        if (options_.on_result) options_.on_result(result);
        result_.tests.push_back(std::move(result));
    }

    TestResult make_no_tests_result() const {
        std::vector<std::string> paths;
        paths.reserve(options_.paths.size());
        for (const Path& path : options_.paths) paths.push_back(fmt::format("'{}'", path.string()));
        const std::string reason = result_.inputs.empty() ? "there is no *.wick.toml file in " + join(paths, " or ")
                                                          : fmt::format("no test name or file name contains '{}'",
                                                                        join(options_.filters, "' or '"));
        return make_failed_result({}, "finding tests",
                                  {{.message = "no tests found: " + reason, .id = diag::no_tests_found}});
    }

    /// Publishes a failure for each budget comment whose routine no test reached.
    void report_unreached_budgets() {
        std::map<std::pair<Path, u32>, const assembler::engine::BudgetPragma*> unreached;
        std::vector<std::pair<Path, u32>> evaluated;
        for (const Job& job : jobs_) {
            if (!job.program || !job.program->loaded) continue;
            const std::vector<assembler::engine::BudgetPragma>& comments = job.program->loaded->budgets;
            for (std::size_t i = 0; i < comments.size(); ++i) {
                const std::pair key(fs::absolute(comments[i].location.file).lexically_normal(),
                                    comments[i].location.line);
                unreached.try_emplace(key, &comments[i]);
                if (!job.execution.is_complete || std::ranges::contains(job.execution.evaluated_comments, i))
                    evaluated.push_back(key);
            }
        }
        for (const auto& key : evaluated) unreached.erase(key);
        for (const auto& [key, comment] : unreached) {
            const std::string message =
                fmt::format("{} has a budget, but was never reached by any test", comment->label);
            publish_result(make_failed_result(
                comment->location.file, "the budget of " + comment->label,
                {{.location = comment->location, .message = message, .id = diag::budget_not_measured}}));
        }
    }

    const SuiteOptions& options_;
    WorkerPool workers_;
    std::deque<SharedProgram> programs_;
    std::vector<Job> jobs_;

    std::mutex mutex_;  ///< guards the members below
    std::size_t published_count_ = 0;
    double progress_ = 0;
    std::map<Path, const Bytes*> updated_files_;
    std::map<Path, int> difference_image_counts_;
    SuiteResult result_;
};

}  // namespace

i64 SuiteResult::count_failures() const {
    return std::ssize(tests) - std::ranges::count_if(tests, &TestResult::has_passed);
}

SuiteResult run_suite(const SuiteOptions& options) { return SuiteRunner(options).run(); }

}  // namespace wick::bench::testing
