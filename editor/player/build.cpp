#include "editor/player/build.hpp"

#include <algorithm>

#include "assembler/engine/recording_source_provider.hpp"
#include "bench/session/replay.hpp"
#include "bench/testing/budget_check.hpp"
#include "bench/testing/scenario.hpp"
#include "support/platform/process.hpp"

namespace wick::editor::player {
namespace {

namespace testing = bench::testing;

bench::session::LoadedProgram load_watched_program(const bench::session::ProgramSource& source,
                                                   std::set<Path>& inputs) {
    const assembler::engine::RecordingSourceProvider provider;
    const auto add_provider_paths = [&] { inputs.insert(provider.get_paths().begin(), provider.get_paths().end()); };
    inputs.insert(source.path);
    try {
        bench::session::LoadedProgram program = bench::session::load_program(source, &provider);
        add_provider_paths();
        inputs.insert(program.inputs.begin(), program.inputs.end());
        return program;
    } catch (const Error&) {
        add_provider_paths();
        throw;
    }
}

/// Adds the budgets that `parse` adds to a plan. Of two for the same routine, the lower is kept. Those that are invalid
/// are omitted, because `wick test` reports them.
void add_parsed_budgets(Build& build, const std::function<void(testing::Plan&)>& parse) {
    testing::Plan plan;
    try {
        parse(plan);
    } catch (const Error&) {
        plan.request.timed_sections.resize(plan.budgets.size());
    }
    for (std::size_t index = 0; index < plan.budgets.size(); ++index) {
        const Budget budget{plan.request.timed_sections[index], plan.budgets[index].limit.cycles};
        const auto existing = std::ranges::find_if(
            build.budgets, [&](const Budget& other) { return other.section.name == budget.section.name; });
        if (existing == build.budgets.end()) {
            build.budgets.push_back(budget);
        } else {
            existing->limit = std::min(existing->limit, budget.limit);
        }
    }
}

/// `keys` is the table of a test or of a step.
void add_test_budgets(const testing::TomlValue& keys, Build& build) {
    if (const testing::TomlValue* budgets = keys.find_entry("budgets"))
        add_parsed_budgets(build,
                           [&](testing::Plan& plan) { testing::parse_budgets_key(*budgets, *build.session, plan); });
    if (const testing::TomlValue* steps = keys.find_entry("step")) {
        for (const testing::TomlValue& step : steps->get_elements()) add_test_budgets(step, build);
    }
}

bool is_test_of_program(const testing::Test& test, const bench::session::LoadedProgram& program) {
    std::error_code ignored;
    return fs::equivalent(test.source.path, program.path, ignored) &&
           test.source.model.value_or(program.model) == program.model &&
           std::ranges::is_permutation(test.source.assembly.defines, program.source.assembly.defines);
}

/// Adds the budgets of the program's tests in `directory`.
void add_directory_budgets(const Path& directory, const Settings& settings, Build& build, std::set<Path>& inputs) {
    std::vector<Path> names = assembler::engine::DiskSourceProvider().list_directory(directory);
    std::ranges::sort(names);
    for (const Path& name : names) {
        const Path path = directory / name.filename();
        if (!testing::is_test_file(path)) continue;
        inputs.insert(path);
        try {
            for (const testing::Test& test :
                 testing::read_test_file(path, {.assembler_settings = settings.overrides.assembler_settings})) {
                if (is_test_of_program(test, build.program)) add_test_budgets(test.keys, build);
            }
        } catch (const Error&) {
            continue;  // `wick test` reports an invalid test file.
        }
    }
}

void load_program_build(const Settings& settings, Build& build, std::set<Path>& inputs) {
    build.program = load_watched_program(settings.source, inputs);
    build.session.emplace(settings.start_session(build.program));
    build.script = make_interactive_script(*build.session);
    const Path program_directory = build.program.path.has_parent_path() ? build.program.path.parent_path() : ".";
    for (const Path& directory : std::set<Path>{program_directory, ".", "tests"})
        add_directory_budgets(directory, settings, build, inputs);
}

testing::Test select_test(const Settings& settings, std::size_t test_index) {
    std::vector<testing::Test> tests = testing::read_test_file(settings.source.path, settings.overrides);
    std::erase_if(tests,
                  [&](const testing::Test& test) { return !to_lower(test.name).contains(to_lower(settings.filter)); });
    if (tests.empty()) {
        fail<UsageError>(diag::no_tests_found, "no test name in '{}' contains '{}'", settings.source.path.string(),
                         settings.filter);
    }
    return std::move(tests[test_index % tests.size()]);
}

void load_test_build(const Settings& settings, const testing::Test& test, Build& build, std::set<Path>& inputs) {
    build.test_name = test.name;
    build.program = test.keys.locate_errors_at_value([&] { return load_watched_program(test.source, inputs); });

    std::vector<ExecutedStep> steps;
    testing::ExecutionOptions options{.rom = settings.rom};
    options.on_step_run = [&](const bench::session::Session& session, const bench::session::RunRequest& request) {
        if (!build.session) build.session.emplace(session.make_restarted_session());
        steps.push_back({bench::session::remove_observers(request), session.get_machine().get_frame()});
    };
    testing::WorkerPool workers(count_available_cores());
    testing::Execution execution;
    try {
        test.keys.locate_errors_at_value([&] { execute_test(test, build.program, options, workers, execution); });
    } catch (const Error& error) {
        execution.result.failures.append_range(error.get_diagnostics());
    }
    inputs.insert(execution.inputs.begin(), execution.inputs.end());
    inputs.insert(execution.expected_files.begin(), execution.expected_files.end());
    if (steps.empty()) throw Error(execution.result.failures);

    build.warnings = execution.result.warnings;
    build.test_failures = execution.result.failures;
    build.script = make_test_script(*build.session, steps);
    add_test_budgets(test.keys, build);
}

}  // namespace

std::unique_ptr<const Build> load_build(const Settings& settings, std::size_t test_index, std::set<Path>& inputs) {
    auto build = std::make_unique<Build>();
    inputs.insert(settings.source.path);
    if (settings.rom) inputs.insert(*settings.rom);
    if (settings.has_test_file()) {
        load_test_build(settings, select_test(settings, test_index), *build, inputs);
    } else {
        load_program_build(settings, *build, inputs);
    }
    add_parsed_budgets(*build, [&](testing::Plan& plan) { testing::add_comment_budgets(*build->session, plan); });
    build->warnings.append_range(build->program.warnings);
    return build;
}

}  // namespace wick::editor::player
