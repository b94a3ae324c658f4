#include "editor/player/player.hpp"

#include <algorithm>
#include <array>

#include "bench/clock_rate.hpp"
#include "bench/session/message_format.hpp"
#include "bench/session/replay.hpp"
#include "editor/player/outputs.hpp"
#include "editor/player/overlay.hpp"
#include "support/message_format.hpp"

namespace wick::editor::player {
namespace {

/// Each command's value is the number of its function key.
enum Command : u8 {
    toggle_help = 1,
    toggle_overlay,
    toggle_cursor_joystick,
    restart_program,
    toggle_pause,
    step_frame,
    rewind_frames,
    fast_forward,
    take_screenshot,
    write_test_file,
    toggle_full_screen,
    toggle_function_keys,
};

constexpr std::string_view help_text = R"(F1   this help
F2   overlay of routines and budgets
F3   cursor keys and Tab as the joystick
F4   restart, and forget the keys
F5   pause
F6   step one frame
F7   rewind while held; one frame back if paused
F8   fast-forward while held
F9   screenshot; F10 also checks this frame
F10  write what was played as a test
F11  full screen
F12  ST: send F1 to F10 to the machine
Tab  during a test: show the next test
ST: a click captures the mouse; the middle button or F5 releases it)";

constexpr Seconds idle_iteration_time{0.02};
constexpr i64 rewind_speed = 3, fast_forward_speed = 8;

/// Returns 1 for "f1" and so on, or 0 for a key that is not F1 to F12.
int get_function_key_number(std::string_view name) {
    for (int number = toggle_help; number <= toggle_function_keys; ++number) {
        if (name == fmt::format("f{}", number)) return number;
    }
    return 0;
}

Diagnostic explain_crash(const Playback& playback) {
    const bench::Machine& machine = playback.get_machine();
    // The explanation replays the run, which a request can describe only if no test preceded the user's input.
    if (playback.get_segment().step_number == 0) {
        const bench::session::RunRequest request{.frames = machine.get_frame() + 1,
                                                 .key_presses = playback.get_inputs().get_presses()};
        return bench::session::explain_run_failure(playback.get_session(), request,
                                                   {.end_reason = bench::session::RunEndReason::crashed});
    }
    Diagnostic diagnostic = playback.get_session().get_symbols().make_diagnostic(
        machine.translate_address(machine.get_pc()),
        fmt::format("stopped in frame {}: {}", machine.get_frame(), machine.get_crash_reason()));
    diagnostic.id = machine.has_used_unsupported_feature() ? diag::unsupported_machine_feature : diag::program_crashed;
    return diagnostic;
}

}  // namespace

Player::Player(Settings settings, Window& window) : settings_(std::move(settings)), window_(window), pacer_(window) {
    host_input_.uses_cursor_joystick = settings_.uses_cursor_joystick;
    window_.set_title(settings_.source.path.filename().string() + " - wick");
    try {
        load_playback({}, 0);
    } catch (const UsageError&) {
        throw;
    } catch (const Error& error) {
        build_errors_ = error.get_diagnostics();
        settings_.print_diagnostics(build_errors_);
    }
    if (!settings_.is_muted && !window_.get_queued_audio_duration())
        show_message("there is no sound, because no audio device could be opened");
}

void Player::load_playback(InputLog inputs, i64 position) {
    std::set<Path> paths;
    std::unique_ptr<const Build> build;
    watcher_.begin_build();
    try {
        build = load_build(settings_, test_index_, paths);
    } catch (const Error&) {
        watcher_.finish_build(paths);
        throw;
    }
    watcher_.finish_build(paths);
    settings_.print_diagnostics(build->warnings);

    // A key index is valid only for one family of machines.
    if (build_ && build_->session->get_cpu() != build->session->get_cpu()) inputs = {};
    playback_ = std::make_unique<Playback>(*build->session, build->script, build->budgets, std::move(inputs));
    build_ = std::move(build);
    playback_->set_profiling(settings_.shows_overlay);
    build_errors_.clear();
    outcome_ = {};
    resume_position_ = position > 0 ? std::optional(position) : std::nullopt;
}

void Player::rebuild_program(bool keeps_inputs) {
    needs_redraw_ = true;
    try {
        // A test that has ended is shown again, because the new build may end at another position.
        if (keeps_inputs && playback_ && !playback_->is_at_test_end()) {
            load_playback(playback_->get_inputs(), resume_position_.value_or(playback_->get_position()));
        } else {
            load_playback({}, 0);
            marked_frames_.clear();
            is_paused_ = false;
        }
        const std::string_view verdict = !build_->test_name              ? ""
                                         : build_->test_failures.empty() ? "; the test passes"
                                                                         : "; the test fails";
        if (keeps_inputs) show_message(fmt::format("rebuilt {}{}", settings_.source.path.string(), verdict));
    } catch (const Error& error) {
        build_errors_ = error.get_diagnostics();
        settings_.print_diagnostics(build_errors_);
        message_ = {};
        set_mouse_capture(false);
    }
}

bool Player::run_iteration() {
    for (const HostEvent& event : window_.poll_events())
        std::visit([&](const auto& alternative) { handle_event(alternative); }, event);
    if (!is_open_) return false;
    if (window_.get_time() >= next_poll_time_) {
        next_poll_time_ = window_.get_time() + FileWatcher::polling_interval;
        if (watcher_.poll_for_change()) rebuild_program(/*keeps_inputs=*/true);
    }
    if (!message_.text.empty() && window_.get_time() > message_expiry_time_) {
        message_ = {};
        needs_redraw_ = true;
    }

    const i64 previous_position = playback_ ? playback_->get_position() : 0;
    const Seconds duration = is_playable() ? move_playback() : idle_iteration_time;
    needs_redraw_ |= playback_ && playback_->get_position() != previous_position;
    if (is_playable()) update_outcome();
    if (pacer_.add_time(duration) && needs_redraw_) show_display();
    pacer_.wait_for_deadline();
    return true;
}

void Player::handle_event(const KeyEvent& event) {
    needs_redraw_ = true;
    if (handle_command_key(event) || event.is_repeat) return;
    if (event.name.starts_with("mouse-") && event.is_down && (!is_mouse_captured_ || event.name == "mouse-middle")) {
        set_mouse_capture(!is_mouse_captured_ && is_playable() && playback_->get_machine().has_mouse());
    } else {
        host_input_.set_key(event.name, event.is_down);
    }
}

void Player::handle_event(const PointerEvent& event) {
    if (is_mouse_captured_) {
        host_input_.move_mouse(event.movement);
    } else {
        pointer_position_ = event.position;
        needs_redraw_ |= settings_.shows_overlay;
    }
}

void Player::handle_event(WindowEvent event) {
    needs_redraw_ = true;
    if (event == WindowEvent::closed) is_open_ = false;
    if (event == WindowEvent::focus_lost) set_mouse_capture(false);
}

bool Player::handle_command_key(const KeyEvent& event) {
    const bool is_in_test = settings_.has_test_file() && (!is_playable() || playback_->get_segment().end_clock);
    if (event.name == "tab" && is_in_test && event.is_down && !event.is_repeat) {
        ++test_index_;
        rebuild_program(/*keeps_inputs=*/false);
        return true;
    }
    const int number = get_function_key_number(event.name);
    if (!event.is_down) {
        is_rewinding_ &= number != rewind_frames;
        is_fast_forwarding_ &= number != fast_forward;
        return false;
    }
    if (number == 0 || (passes_function_keys_ && number <= write_test_file)) return false;
    if (event.is_repeat && number != step_frame && number != rewind_frames) return true;
    try {
        run_command(number);
    } catch (const Error& error) {
        report_error(error.get_diagnostics());
    }
    return true;
}

void Player::run_command(int function_key_number) {
    const auto command = static_cast<Command>(function_key_number);
    if (command == toggle_help) shows_help_ = !shows_help_;
    if (command == toggle_full_screen) window_.toggle_full_screen();
    if (command == restart_program) rebuild_program(/*keeps_inputs=*/false);
    if (command == toggle_function_keys) {
        passes_function_keys_ =
            !passes_function_keys_ && playback_ && playback_->get_session().get_cpu() == Cpu::m68000;
    }
    if (!is_playable()) return;
    switch (command) {
    case toggle_overlay:
        settings_.shows_overlay = !settings_.shows_overlay;
        playback_->set_profiling(settings_.shows_overlay);
        break;
    case toggle_cursor_joystick: host_input_.uses_cursor_joystick = !host_input_.uses_cursor_joystick; break;
    case toggle_pause:
        is_paused_ = !is_paused_;
        host_input_.discard_events();
        if (is_paused_) set_mouse_capture(false);
        break;
    case step_frame:
        if (std::exchange(is_paused_, true) && !resume_position_) run_forward(Playback::Output::picture);
        break;
    case rewind_frames:
        if (is_paused_) rewind_playback(1);
        is_rewinding_ = !is_paused_;
        break;
    case fast_forward: is_fast_forwarding_ = true; break;
    case take_screenshot: save_screenshot(); break;
    case write_test_file: save_test(); break;
    default: break;
    }
}

void Player::set_mouse_capture(bool is_enabled) {
    if (std::exchange(is_mouse_captured_, is_enabled) != is_enabled) window_.set_mouse_capture(is_enabled);
}

void Player::save_screenshot() {
    show_message("wrote " + write_screenshot(*playback_, settings_).string());
    marked_frames_.insert(playback_->get_machine().get_frame());
}

void Player::save_test() {
    if (settings_.has_test_file()) return show_message("to write a test, play the program instead of a test file");
    const std::optional<WrittenTest> test = write_test(*playback_, settings_, marked_frames_);
    if (!test) return show_message("there is nothing to write, because no frame is complete");
    const std::string summary =
        fmt::format("wrote {} with {} in {}", test->path.string(), format_count(test->frame_count, "frame"),
                    format_count(static_cast<i64>(test->step_count), "step"));
    const bool has_passed = test->failures.empty();
    show_message(summary + (has_passed ? "; it passes" : "; it fails"), has_passed ? pass_colour : failure_colour);
    const std::vector<Diagnostic>& diagnostics = has_passed ? test->unreached_budgets : test->failures;
    message_.text += '\n' + render_diagnostics(diagnostics);
    settings_.print_diagnostics(diagnostics);
}

Seconds Player::move_playback() {
    if (is_rewinding_) {
        rewind_playback(rewind_speed);
    } else if (playback_->has_ended()) {
        host_input_.discard_events();
    } else if (resume_position_) {
        replay_to_resume_position();
    } else if (is_fast_forwarding_) {
        const i64 start_position = playback_->get_position();
        do {
            run_forward(Playback::Output::none);
        } while (playback_->get_position() < start_position + fast_forward_speed - 1 && !playback_->has_ended() &&
                 !playback_->is_at_test_end());
        if (playback_->has_ended() || playback_->is_at_test_end()) {
            is_fast_forwarding_ = false;
            playback_->seek_to(playback_->get_position());
        } else {
            run_forward(Playback::Output::picture);
        }
    } else if (!is_paused_) {
        run_forward(settings_.is_muted ? Playback::Output::picture : Playback::Output::picture_and_sound);
        if (!settings_.is_muted) pacer_.queue_audio(playback_->get_audio());
        return Seconds(static_cast<double>(playback_->get_interval_cycles()) /
                       static_cast<double>(bench::get_clock_rate(playback_->get_machine().get_model())));
    }
    return idle_iteration_time;
}

/// Replays the input on a new build, for as long as the window can wait.
void Player::replay_to_resume_position() {
    constexpr i64 intervals_per_time_check = 100;
    const Seconds end_time = window_.get_time() + idle_iteration_time;
    do {
        playback_->seek_to(std::min(playback_->get_position() + intervals_per_time_check, *resume_position_));
    } while (playback_->get_position() < *resume_position_ && !playback_->has_ended() && window_.get_time() < end_time);
    host_input_.discard_events();
    if (playback_->get_position() == *resume_position_) resume_position_.reset();
}

void Player::run_forward(Playback::Output output) {
    playback_->set_next_input(host_input_.take_input(playback_->get_machine()));
    playback_->run_interval(output);
    if (playback_->is_at_test_end() && !playback_->has_ended()) {
        is_paused_ = true;
        is_fast_forwarding_ = false;
    }
}

void Player::rewind_playback(i64 interval_count) {
    resume_position_.reset();
    host_input_.discard_events();
    if (playback_->get_position() > 0) playback_->seek_to(std::max<i64>(playback_->get_position() - interval_count, 0));
}

void Player::update_outcome() {
    if (!playback_->has_ended() && !playback_->is_at_test_end()) {
        outcome_ = {};
        return;
    }
    if (!outcome_.text.empty()) return;
    set_mouse_capture(false);
    needs_redraw_ = true;
    std::vector<Diagnostic> diagnostics;
    if (playback_->is_at_test_end()) {
        diagnostics = build_->test_failures;
        outcome_ = {(diagnostics.empty() ? "pass  " : "FAIL  ") + *build_->test_name, pass_colour};
    } else if (playback_->get_stop_reason() == bench::StopReason::crashed) {
        diagnostics = {explain_crash(*playback_)};
        outcome_ = {"the program stopped"};
    } else {
        outcome_ = {"the program " + bench::session::format_exit_status(playback_->get_machine())};
    }
    settings_.print_message(outcome_.text);
    settings_.print_diagnostics(diagnostics);
    if (!diagnostics.empty()) outcome_ = {outcome_.text + '\n' + render_diagnostics(diagnostics), failure_colour};
}

std::string Player::format_status() const {
    if (!is_playable()) return "save the source to try again";
    const bench::Machine& machine = playback_->get_machine();
    std::vector<std::string> parts{std::string(to_name(machine.get_model())),
                                   fmt::format("frame {}", machine.get_frame())};
    const auto add_part = [&](bool is_shown, std::string text) {
        if (is_shown) parts.push_back(std::move(text));
    };
    const Segment& segment = playback_->get_segment();
    const bool is_running = !playback_->has_ended();
    add_part(is_rewinding_, "rewinding");
    add_part(is_running && is_fast_forwarding_, "fast-forward");
    add_part(is_running && is_paused_, "paused");
    add_part(is_running && playback_->get_inputs().has_input_from(machine.get_frame()), "replaying keys");
    add_part(is_running && machine.is_deadlocked(), "locked up");
    add_part(segment.end_clock.has_value(),
             fmt::format("step {} of '{}'", segment.step_number, build_->test_name.value_or("")));
    add_part(host_input_.uses_cursor_joystick, "joystick");
    add_part(is_mouse_captured_, "mouse captured");
    if (settings_.shows_overlay && pointer_position_ && !is_mouse_captured_) {
        const std::string description = describe_overlay_position(*playback_, *pointer_position_);
        add_part(!description.empty(), description);
    }
    return join(parts, "  ");
}

DisplayText Player::make_display_text() const {
    DisplayText text{outcome_, message_, format_status(), passes_function_keys_ ? "F12 player keys" : "F1 help"};
    if (!build_errors_.empty()) text.top_panel = {render_diagnostics(build_errors_), failure_colour};
    if (shows_help_) text.top_panel = {std::string(help_text)};
    return text;
}

void Player::show_message(std::string text, Colour colour) {
    constexpr Seconds message_duration{5};
    settings_.print_message(text);
    message_ = {std::move(text), colour};
    message_expiry_time_ = window_.get_time() + message_duration;
}

void Player::report_error(const std::vector<Diagnostic>& diagnostics) {
    constexpr Seconds error_duration{10};
    settings_.print_diagnostics(diagnostics);
    message_ = {render_diagnostics(diagnostics), failure_colour};
    message_expiry_time_ = window_.get_time() + error_duration;
}

void Player::show_display() {
    if (!playback_) {
        reset_canvas(display_, {640, 480});
    } else if (settings_.shows_overlay) {
        draw_overlay(display_, *playback_);
    } else {
        draw_plain_view(display_, playback_->get_picture());
    }
    draw_display_text(display_, make_display_text());
    window_.show_picture(display_);
    needs_redraw_ = false;
}

}  // namespace wick::editor::player
