#pragma once

#include <memory>
#include <set>

#include "editor/file_watcher.hpp"
#include "editor/player/build.hpp"
#include "editor/player/display.hpp"
#include "editor/player/host_input.hpp"
#include "editor/player/pacer.hpp"
#include "editor/player/playback.hpp"

namespace wick::editor::player {

/// The user interface of `wick play`.
class Player {
public:
    /// Loads the program or test. An error in it is shown in `window`, but a UsageError is thrown.
    Player(Settings settings, Window& window);

    /// Handles the window's events, runs about one frame, shows it, and waits until the next is due. Returns false if
    /// the window was closed.
    bool run_iteration();

    /// Returns null until a build has succeeded.
    const Playback* get_playback() const { return playback_.get(); }
    /// Returns the text that is shown over and below the picture.
    DisplayText make_display_text() const;

private:
    void load_playback(InputLog inputs, i64 position);
    void rebuild_program(bool keeps_inputs);

    void handle_event(const KeyEvent& event);
    void handle_event(const PointerEvent& event);
    void handle_event(WindowEvent event);
    /// Returns false if the key of `event` is not one of the player's.
    bool handle_command_key(const KeyEvent& event);
    void run_command(int function_key_number);
    void set_mouse_capture(bool is_enabled);
    void save_screenshot();
    void save_test();

    /// Moves the playback as the present mode requires, and returns the time that this should take.
    Seconds move_playback();
    void replay_to_resume_position();
    void run_forward(Playback::Output output);
    void rewind_playback(i64 interval_count);
    void update_outcome();

    bool is_playable() const { return playback_ && build_errors_.empty(); }
    std::string format_status() const;
    void show_message(std::string text, Colour colour = text_colour);
    void report_error(const std::vector<Diagnostic>& diagnostics);
    void show_display();

    Settings settings_;
    Window& window_;
    Pacer pacer_;
    FileWatcher watcher_;
    Seconds next_poll_time_{};
    HostInput host_input_;

    std::unique_ptr<const Build> build_;
    std::unique_ptr<Playback> playback_;
    std::size_t test_index_ = 0;
    std::vector<Diagnostic> build_errors_;  ///< of the last attempt; the previous build is kept for its inputs
    /// The position before a rebuild, until the new build has reached it. It is kept if that build ends earlier.
    std::optional<i64> resume_position_;
    std::set<i64> marked_frames_;

    bool is_open_ = true;
    bool is_paused_ = false;
    bool is_rewinding_ = false;
    bool is_fast_forwarding_ = false;
    bool shows_help_ = false;
    bool is_mouse_captured_ = false;
    bool passes_function_keys_ = false;
    bool needs_redraw_ = true;
    Picture display_;
    std::optional<Point> pointer_position_;
    TextPanel outcome_;  ///< describes the end of the run or of the test, while the playback is there
    TextPanel message_;
    Seconds message_expiry_time_{};
};

}  // namespace wick::editor::player
