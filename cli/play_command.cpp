#include <algorithm>

#include "bench/testing/test_keys.hpp"
#include "cli/argument_parser.hpp"
#include "cli/commands.hpp"
#include "cli/diagnostic_ids.hpp"
#include "cli/manual.hpp"
#include "cli/player_entry.hpp"
#include "cli/run_options.hpp"

namespace wick::cli {
namespace {

/// Returns the top-level test key that has the effect of `option`, or "" if there is none.
std::string find_setting_key(const Option& option) {
    for (const assembler::engine::AssemblerOption& assembler_option : assembler::engine::get_assembler_options()) {
        if (assembler_option.names == option.names) return std::string(assembler_option.key);
    }
    std::string name(get_long_name(option).substr(is_positional(option) ? 0 : 2));
    std::ranges::replace(name, '-', '_');
    const bench::testing::TestKey* key = bench::testing::find_test_key(name);
    return key != nullptr && key->scope == bench::testing::KeyScope::file_or_test ? name : "";
}

/// Visits an Option::Target, and returns its value as a setting without a key, if the option was given.
struct SettingReader {
    using Setting = editor::player::TestSetting;
    using Result = std::optional<Setting>;

    Result operator()(const bool* flag) const { return *flag ? Result({.kind = Setting::Kind::flag}) : std::nullopt; }
    Result operator()(const std::string* text) const { return Setting{.values = {*text}}; }
    Result operator()(const std::optional<std::string>* text) const { return *text ? (*this)(&**text) : std::nullopt; }
    Result operator()(const std::optional<i64>* number) const {
        return *number ? Result({.values = {std::to_string(**number)}}) : std::nullopt;
    }
    Result operator()(const std::vector<std::string>* list) const {
        return list->empty() ? std::nullopt : Result({.kind = Setting::Kind::list, .values = *list});
    }
};

class PlayCommand final : public Command {
public:
    std::string_view get_name() const override { return "play"; }
    std::string_view get_summary() const override { return "Play a program or show a test in a window, with sound"; }
    std::string_view get_example() const override { return "wick play game.asm --machine 128k --joystick"; }

    std::vector<Option> get_options() override {
        // Only the options that a test can repeat are taken, so that a written test starts the same machine.
        std::vector<Option> options = run_options_.get_options();
        std::erase_if(options,
                      [](const Option& option) { return find_setting_key(option).empty() && option.names != "--sym"; });
        options.front().help = "a source, an image or a *.wick.toml test file";
        options.insert(
            options.begin() + 1,
            {{"--overlay", "", "start with the overlay of routines and budgets", &shows_overlay_},
             {"--joystick", "", "start with the cursor keys and Tab as the joystick", &uses_joystick_},
             {"--mute", "", "play no sound", &is_muted_},
             {"--output-dir", "DIR", "write screenshots and tests to DIR instead of the current directory",
              &output_directory_},
             {"--filter", "TEXT", "of a test file, show only the tests whose name contains TEXT", &filter_}});
        return options;
    }

    /// The arguments are also passed on to wick-play.
    std::vector<std::string>* get_unparsed_arguments() override { return is_parsing_ ? nullptr : &arguments_; }

    int run() override {
        is_parsing_ = true;
        return parse_arguments(*this, arguments_) ? start_player(make_settings(), arguments_) : 0;
    }

private:
    editor::player::Settings make_settings() {
        editor::player::Settings settings{
            .source = run_options_.make_program_source(),
            .start_session = [this](const auto& program) { return run_options_.start_session(program); },
            .filter = filter_.value_or(""),
            .output_directory = output_directory_.value_or(""),
            .shows_overlay = shows_overlay_,
            .uses_cursor_joystick = uses_joystick_,
            .is_muted = is_muted_,
            .print_message = [](const std::string& message) { print_text(message + '\n', stderr); },
            .print_diagnostics = print_diagnostics};
        settings.overrides = {.model = settings.source.model,
                              .assembler_settings = run_options_.get_assembler_arguments().list_settings(),
                              .symbol_files = settings.source.symbol_files};
        if (filter_ && !settings.has_test_file())
            fail<UsageError>(diag::unexpected_argument, "--filter applies only to a *.wick.toml test file");

        for (const Option& option : get_options()) {
            const std::string key = find_setting_key(option);
            std::optional<editor::player::TestSetting> setting = std::visit(SettingReader(), option.target);
            if (key.empty() || !setting) continue;
            if (settings.has_test_file()) check_test_override(option, key);
            if (key == "rom") settings.rom = setting->values.front();
            setting->key = key;
            setting->is_path = has_path_value(option);
            settings.test_settings.push_back(std::move(*setting));
        }
        return settings;
    }

    /// Throws UsageError unless `option` can override the `key` of a test file, as for `wick test`.
    static void check_test_override(const Option& option, std::string_view key) {
        if (std::holds_alternative<std::monostate>(bench::testing::find_test_key(key)->parser) ||
            std::ranges::contains(assembler::engine::get_assembler_options(), key,
                                  &assembler::engine::AssemblerOption::key)) {
            return;
        }
        fail<UsageError>(diag::unexpected_argument, "{} does not apply to a test file; set its key '{}' instead",
                         get_long_name(option), key);
    }

    std::vector<std::string> arguments_;
    bool is_parsing_ = false;
    RunOptions run_options_;
    std::optional<std::string> output_directory_, filter_;
    bool shows_overlay_ = false, uses_joystick_ = false, is_muted_ = false;
};

}  // namespace

std::unique_ptr<Command> make_play_command() { return std::make_unique<PlayCommand>(); }

}  // namespace wick::cli
