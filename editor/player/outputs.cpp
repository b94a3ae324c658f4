#include "editor/player/outputs.hpp"

#include <algorithm>

#include "bench/testing/suite.hpp"
#include "support/diagnostic_ids.hpp"

namespace wick::editor::player {
namespace {

/// A symbolic link exists even if its target does not.
bool is_path_taken(const Path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

void create_output_directory(const Path& directory) {
    std::error_code error;
    if (!directory.empty()) fs::create_directories(directory, error);
    if (error)
        fail(diag::cannot_write_file, "cannot create the directory '{}': {}", directory.string(), error.message());
}

std::string get_program_stem(const Playback& playback) {
    return playback.get_session().get_program().path.stem().string();
}

/// Returns `path` relative to the directory `base`. Its last component is kept, even if that is a symbolic link.
std::string make_relative_path(const Path& path, const Path& base) {
    std::error_code error;
    const Path absolute_path = fs::absolute(path, error);
    const Path directory = fs::proximate(absolute_path.parent_path(), base.empty() ? "." : base, error);
    return (error ? absolute_path : (directory / absolute_path.filename()).lexically_normal()).generic_string();
}

std::string format_setting(const TestSetting& setting, const Path& directory) {
    std::vector<std::string> values;
    values.reserve(setting.values.size());
    for (const std::string& value : setting.values)
        values.push_back(
            bench::testing::format_toml_string(setting.is_path ? make_relative_path(value, directory) : value));
    using enum TestSetting::Kind;
    return fmt::format("{} = {}\n", setting.key,
                       setting.kind == flag   ? "true"
                       : setting.kind == list ? '[' + join(values, ", ") + ']'
                                              : values.front());
}

std::string format_keys(const InputLog& inputs, const bench::Machine& machine) {
    constexpr std::size_t max_line_length = 120;
    std::string text, line;
    for (const bench::session::KeyPress& press : inputs.get_presses()) {
        // A single frame is also written as a range, because "50:a" is a tap that lasts for several frames.
        const std::string item = fmt::format(
            " \"{}..{}:{}\",", press.frame, *press.last_frame,
            press.mouse_movement ? fmt::format("mouse({},{})", press.mouse_movement->x, press.mouse_movement->y)
                                 : std::string(machine.get_key_names()[press.key_index]));
        if (line.empty() || line.size() + item.size() > max_line_length) text += std::exchange(line, "\n   ");
        line += item;
    }
    return line.empty() ? "" : "keys = [" + text + line + "\n]\n";
}

/// Returns the frames at which steps end. Beside the marked ones and the last, they are the frames before the key
/// presses that follow a pause, because the screen then shows the result of the earlier keys.
std::set<i64> select_step_ends(const InputLog& inputs, const std::set<i64>& marked_frames, i64 frame_count) {
    constexpr i64 min_pause_frames = 10;
    constexpr std::size_t max_automatic_count = 8;
    std::vector<i64> candidates;
    i64 last_input_frame = 0;
    for (const bench::session::KeyPress& press : inputs.get_presses()) {
        if (press.frame - last_input_frame >= min_pause_frames) candidates.push_back(press.frame);
        last_input_frame = std::max(last_input_frame, *press.last_frame);
    }
    std::set<i64> ends{frame_count};
    const std::size_t count = std::min(candidates.size(), max_automatic_count);
    for (std::size_t index = 0; index < count; ++index) ends.insert(candidates[index * candidates.size() / count]);
    for (const i64 frame : marked_frames) {
        if (frame > 0 && frame < frame_count) ends.insert(frame);
    }
    return ends;
}

void run_written_test(WrittenTest& test, const Settings& settings) {
    bench::testing::SuiteOptions options{.paths = {test.path}, .execution = {.update_files = true}};
    for (const assembler::engine::OptionSetting& setting : settings.overrides.assembler_settings) {
        // A test file cannot grant this option to itself.
        if (setting.option->key == "allow_host") options.overrides.assembler_settings.push_back(setting);
    }
    for (const bench::testing::TestResult& result : bench::testing::run_suite(options).tests)
        (result.file == test.path ? test.failures : test.unreached_budgets).append_range(result.failures);
    for (Diagnostic& diagnostic : test.unreached_budgets) diagnostic.severity = Severity::warning;
}

}  // namespace

Path write_screenshot(const Playback& playback, const Settings& settings) {
    const std::string stem = fmt::format("{}-frame-{}", get_program_stem(playback), playback.get_machine().get_frame());
    Path path = settings.output_directory / (stem + ".png");
    for (int number = 2; is_path_taken(path); ++number)
        path = settings.output_directory / fmt::format("{}-{}.png", stem, number);
    create_output_directory(settings.output_directory);
    write_file(path, encode_png(playback.get_picture()));
    return path;
}

std::optional<WrittenTest> write_test(const Playback& playback, const Settings& settings,
                                      const std::set<i64>& marked_frames) {
    const bench::StopReason stop = playback.get_stop_reason();
    WrittenTest test{.frame_count = playback.get_machine().get_frame()};
    if (stop == bench::StopReason::exited) ++test.frame_count;
    if (stop == bench::StopReason::crashed) test.frame_count = playback.get_interval_frame();
    if (test.frame_count == 0) return std::nullopt;

    const Path& directory = settings.output_directory;
    Path screen_directory;
    for (int number = 1; number == 1 || is_path_taken(test.path) || is_path_taken(directory / screen_directory);
         ++number) {
        const std::string name = fmt::format("{}-play-{}", get_program_stem(playback), number);
        test.path = directory / (name + ".wick.toml");
        screen_directory = Path("expected") / name;
    }
    create_output_directory(directory / screen_directory);

    InputLog inputs = playback.get_inputs();
    inputs.discard_from(test.frame_count);
    std::string text;
    for (const TestSetting& setting : settings.test_settings) text += format_setting(setting, directory);
    text += fmt::format("\n[[test]]\nname = \"plays {} frames as recorded\"\n{}", test.frame_count,
                        format_keys(inputs, playback.get_machine()));

    i64 step_start = 0;
    for (const i64 step_end : select_step_ends(inputs, marked_frames, test.frame_count)) {
        const Path screen = screen_directory / fmt::format("frame-{}.png", step_end);
        text += fmt::format("\n[[test.step]]\nframes = {}\nscreen = {}\n", step_end - step_start,
                            bench::testing::format_toml_string(screen.generic_string()));
        step_start = step_end;
        ++test.step_count;
    }
    if (stop == bench::StopReason::exited) {
        const i32 exit_code = playback.get_machine().get_exit_code();
        text += exit_code == 0 ? "stop = \"exited\"\n" : fmt::format("exit_code = {}\n", exit_code);
    }
    write_file(test.path, as_bytes(text));
    run_written_test(test, settings);
    return test;
}

}  // namespace wick::editor::player
