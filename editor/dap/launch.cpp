// The launch arguments that test files also have are converted to test keys, and parsed as those are.
#include "editor/dap/launch.hpp"

#include <algorithm>
#include <utility>

#include "bench/session/machine_settings.hpp"
#include "bench/testing/scenario.hpp"
#include "bench/testing/setting_keys.hpp"
#include "bench/testing/test_keys.hpp"
#include "support/message_format.hpp"

namespace wick::editor::dap {
namespace {

namespace testing = bench::testing;
using bench::session::RunRequest;
using testing::TomlValue;

/// Each key that can be an argument of its own, instead of a member of `options`.
constexpr std::array argument_key_names{"machine", "entry", "origin", "disk", "rom", "defines"};

TomlValue to_toml_value(const Json& json, const std::string& key, const std::shared_ptr<const TomlValue::File>& file) {
    using enum TomlValue::Kind;
    TomlValue value{.kind = json.is_string()           ? string
                            : json.is_number_integer() ? integer
                            : json.is_boolean()        ? boolean
                            : json.is_array()          ? array
                            : json.is_object()         ? table
                                                       : other,
                    .key = key,
                    .file = file};
    if (!json.is_structured()) {
        value.text = json.is_string() ? json.get<std::string>() : json.dump();
        return value;
    }
    for (const auto& item : json.items())
        value.items.push_back(to_toml_value(item.value(), json.is_array() ? key : item.key(), file));
    return value;
}

TomlValue collect_settings(const Json& arguments, const Path& directory) {
    std::vector<std::string_view> valid_names;
    for (const testing::TestKey& key : testing::get_test_keys()) {
        if (key.scope == testing::KeyScope::file_or_test && key.name != "program") valid_names.push_back(key.name);
    }
    Json settings = get_object(arguments, "options");
    for (const auto& item : settings.items()) {
        if (!std::ranges::contains(valid_names, item.key()))
            fail_request("unknown option '{}'{}", item.key(), format_suggestion(item.key(), valid_names));
    }
    for (const char* name : argument_key_names) {
        if (arguments.contains(name) && !arguments[name].is_null()) settings[name] = arguments[name];
    }
    return to_toml_value(settings, "", std::make_shared<TomlValue::File>(directory / "launch arguments"));
}

std::vector<std::string> get_string_list(const Json& arguments, const char* name) {
    const Json& items = get_array(arguments, name);
    if (!std::ranges::all_of(items, &Json::is_string)) fail_request("'{}' must be an array of strings", name);
    return items.get<std::vector<std::string>>();
}

void load_launch_program(const bench::session::ProgramSource& source, Launch& launch) {
    launch.program = std::make_unique<bench::session::LoadedProgram>(bench::session::load_program(source));
    launch.diagnostics = launch.program->warnings;
}

void prepare_program(const Json& arguments, const TomlValue& settings, const testing::Overrides& overrides,
                     Launch& launch) {
    bench::session::ProgramSource source{
        .path = *overrides.program, .model = overrides.model, .symbol_files = overrides.symbol_files};
    testing::parse_test_keys<testing::ProgramKeyParser>(settings, source);
    load_launch_program(source, launch);

    bench::MachineOptions options{.model = launch.program->model};
    if (const TomlValue* rom = settings.find_entry("rom")) options.rom = bench::session::read_rom(rom->get_path());
    testing::parse_test_keys<testing::MachineKeyParser>(settings, options);
    launch.session.emplace(*launch.program, std::move(options), bench::session::StartMode::booted);

    RunRequest request{.frames = 0};
    for (const std::string& text : get_string_list(arguments, "keys"))
        request.key_presses.append_range(bench::session::parse_key_presses(*launch.session, text));
    launch.inputs = history::record_request_inputs(*launch.session, request).inputs;
}

/// Makes the assembler options in `settings` apply to a test. The other settings must come from its file.
void add_assembler_overrides(const TomlValue& settings, testing::Overrides& overrides) {
    const auto options = assembler::engine::get_assembler_options();
    for (const TomlValue& setting : settings.items) {
        if (setting.key == "machine" || setting.key == "rom") continue;
        const auto option = std::ranges::find(options, setting.key, &assembler::engine::AssemblerOption::key);
        if (option == options.end())
            fail_request("'{}' cannot be used with 'testFile'; set it in the test", setting.key);
        for (std::string& argument : testing::list_option_arguments(setting, *option))
            overrides.assembler_settings.push_back({&*option, std::move(argument)});
    }
}

testing::Test find_test(const Path& file, const std::string& name, const testing::Overrides& overrides) {
    std::vector<testing::Test> tests = testing::read_test_file(file, overrides);
    std::vector<std::string> names;
    for (testing::Test& test : tests) {
        if (test.name == name || (name.empty() && tests.size() == 1)) return std::move(test);
        names.push_back('\'' + test.name + '\'');
    }
    fail_request("'testName' is '{}', but the tests of '{}' are {}", name, file.string(), join(names, ", "));
}

/// Runs `test`, and returns the request of its first failing step, or else of its last step.
RunRequest run_test(const testing::Test& test, std::optional<Path> rom, Launch& launch, testing::TestResult& result) {
    testing::Execution execution;
    std::optional<RunRequest> request;
    bool has_failed = false;
    testing::ExecutionOptions options{.rom = std::move(rom)};
    options.on_step_run = [&](const bench::session::Session& session, const RunRequest& step) {
        if (!launch.session) launch.session.emplace(session.make_restarted_session());
        if (std::exchange(has_failed, !execution.result.has_passed())) return;
        request = step;
        launch.is_checked = launch.is_checked || step.checker != nullptr;
    };
    testing::WorkerPool workers(1);
    try {
        testing::execute_test(test, *launch.program, options, workers, execution);
    } catch (const Error& error) {
        // A test can be debugged before its expected files exist.
        if (!request) throw;
        execution.result.failures.append_range(error.get_diagnostics());
    }
    result = std::move(execution.result);
    const bool is_varied = result.failure_point && result.failure_point->varied_request;
    return is_varied ? *result.failure_point->varied_request : *request;
}

void prepare_test(const testing::Test& test, const TomlValue& settings, Launch& launch) {
    load_launch_program(test.source, launch);
    const TomlValue* rom = settings.find_entry("rom");
    testing::TestResult result;
    const RunRequest request = run_test(test, rom ? std::optional(rom->get_path()) : std::nullopt, launch, result);
    history::RequestInputs recorded = history::record_request_inputs(*launch.session, request);
    launch.diagnostics.append_range(result.warnings);
    launch.diagnostics.append_range(result.failures);

    Launch::TestStart& start = launch.test_start.emplace(Launch::TestStart{});
    start.description = result.has_passed() ? "the test passes" : result.failures.front().message;
    if (result.failure_point && !result.failure_point->varied_request) start.point = result.failure_point;
    if (!result.has_passed()) start.latest_clock = recorded.end_clock;
    if (recorded.was_called) start.latest_clock = recorded.inputs.back().clock;
    launch.inputs = std::move(recorded.inputs);
}

}  // namespace

Launch prepare_launch(const Json& arguments) {
    Launch launch{.stops_on_entry = get_boolean(arguments, "stopOnEntry", false),
                  .is_checked = get_boolean(arguments, "check", false),
                  .is_debugging = !get_boolean(arguments, "noDebug", false)};
    const Path directory = get_string(arguments, "cwd", "");
    const TomlValue settings = collect_settings(arguments, directory);
    testing::Overrides overrides;
    if (const TomlValue* machine = settings.find_entry("machine"))
        overrides.model = testing::parse_model_value(*machine);
    for (const std::string& file : get_string_list(arguments, "symbolFiles"))
        overrides.symbol_files.push_back(directory / file);

    const std::string program = get_string(arguments, "program", ""), test_file = get_string(arguments, "testFile", "");
    if (!program.empty()) overrides.program = directory / program;
    if (test_file.empty()) {
        if (program.empty()) fail_request("the launch arguments need 'program', a source or an image, or 'testFile'");
        prepare_program(arguments, settings, overrides, launch);
        return launch;
    }
    if (!get_array(arguments, "keys").empty())
        fail_request("'keys' cannot be used with 'testFile'; set it in the test");
    add_assembler_overrides(settings, overrides);
    prepare_test(find_test(directory / test_file, get_string(arguments, "testName", ""), overrides), settings, launch);
    return launch;
}

Cycles find_test_start(Debugger& debugger, const Launch::TestStart& start) {
    history::Timeline& timeline = debugger.get_timeline();
    const Cycles latest_clock = timeline.seek(start.latest_clock);
    if (!start.point) return debugger.find_first_finding(latest_clock).value_or(latest_clock);

    const testing::FailurePoint& point = *start.point;
    Cycles clock = timeline.seek_frame(point.frame);
    if (point.frame_cycle != 0) clock += point.frame_cycle - timeline.get_machine().get_frame_cycle();
    clock = std::max(clock, point.clock);
    if (point.written_address) {
        const auto is_failing_write = [&](const bench::MemoryAccess& access) {
            return access.kind == bench::AccessKind::write &&
                   bench::MemoryRange{access.address, access.size}.contains(*point.written_address);
        };
        std::optional<Cycles> write_clock;
        const auto visit = [&](const history::ReplayedStep& step) {
            if (!write_clock && std::ranges::any_of(step.accesses, is_failing_write)) write_clock = step.clock;
        };
        timeline.replay_steps(clock, timeline.seek_frame(point.frame + 1), visit, /*needs_accesses=*/true);
        clock = write_clock.value_or(clock);
    }
    return std::min(clock, latest_clock);
}

}  // namespace wick::editor::dap
