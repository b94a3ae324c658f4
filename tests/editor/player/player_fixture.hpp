// Drives a Player through a window that has a simulated clock and keeps what it is given.
#pragma once

#include <chrono>
#include <utility>

#include "editor/player/player.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {

namespace player = editor::player;

class FakeWindow final : public player::Window {
public:
    std::vector<player::HostEvent> poll_events() override { return std::exchange(events, {}); }
    void show_picture(const Picture& new_picture) override { picture = new_picture; }
    void set_title(const std::string& /*title*/) override {}
    void toggle_full_screen() override {}
    void set_mouse_capture(bool is_enabled) override { is_mouse_captured = is_enabled; }
    void queue_audio(std::span<const i16> new_samples) override { samples.append_range(new_samples); }
    std::optional<player::Seconds> get_queued_audio_duration() const override { return queued_audio_duration; }
    player::Seconds get_time() const override { return time; }
    void sleep_until(player::Seconds end_time) override { time = std::max(time, end_time); }

    std::vector<player::HostEvent> events;
    Picture picture;
    bool is_mouse_captured = false;
    std::vector<i16> samples;
    player::Seconds queued_audio_duration{0.05};
    player::Seconds time{};
};

class PlayerFixture {
public:
    /// Writes `text` to the file `name` and plays it.
    void start_player(const Path& name, std::string_view text, std::optional<Model> model = std::nullopt,
                      const bench::MachineOptions& options = {}) {
        using Setting = player::TestSetting;
        const Path path = directory.write(name, text);
        player::Settings settings{
            .source = {.path = path, .model = model},
            .start_session =
                [options](const bench::session::LoadedProgram& program) {
                    return bench::session::Session(program, options, bench::session::StartMode::booted);
                },
            .test_settings = {{"program", Setting::Kind::text, {path.string()}, true}},
            .output_directory = directory.get_path(),
            .print_message = [this](const std::string& message) { output += message + '\n'; },
            .print_diagnostics = [this](const std::vector<Diagnostic>& list) { output += render_diagnostics(list); }};
        if (model) settings.test_settings.push_back({"machine", Setting::Kind::text, {std::string(to_name(*model))}});
        player_.emplace(std::move(settings), window);
    }

    void run_iterations(int count) {
        for (int index = 0; index < count; ++index) player_->run_iteration();
    }
    /// Holds the key `name` for `iteration_count` iterations. The next iteration receives its release.
    void hold_key(const std::string& name, int iteration_count = 1) {
        window.events.emplace_back(player::KeyEvent{name, true});
        run_iterations(iteration_count);
        window.events.emplace_back(player::KeyEvent{name, false});
    }
    /// Replaces a file, and runs until the player has polled it twice.
    void save_file(const Path& name, std::string_view text) {
        // Two writes can otherwise have the same time, if the file system's clock is coarse.
        fs::last_write_time(directory.write(name, text),
                            fs::file_time_type::clock::now() + std::chrono::seconds(++save_count_));
        run_iterations(15);
    }

    player::Player& get_player() { return *player_; }
    const player::Playback& get_playback() const { return *player_->get_playback(); }
    i64 get_frame() const { return get_playback().get_machine().get_frame(); }
    Bytes read_memory(std::string_view range) const {
        const bench::session::Session& session = get_playback().get_session();
        return bench::session::parse_range(session, range).read_bytes(session.get_machine());
    }

    TemporaryDirectory directory;
    FakeWindow window;
    std::string output;  ///< what the player has printed

private:
    std::optional<player::Player> player_;
    int save_count_ = 0;
};

}  // namespace wick::test
