#include "bench/session/keyboard.hpp"

#include <algorithm>

#include "bench/session/operand_grammar.hpp"
#include "bench/session/run_limits.hpp"
#include "support/message_format.hpp"

namespace wick::bench::session {
namespace {

/// The duration of a tap. It is long enough for a slow main loop to poll the key, and shorter than the auto-repeat
/// delay.
constexpr i64 tap_frame_count = 8;

/// Returns the frame in which `press` ends. A tap is shortened to end halfway to the next one, so that the program
/// does not read two taps as one, or as simultaneous keys.
i64 compute_release_frame(const KeyPress& press, std::span<const KeyPress> presses) {
    if (press.last_frame) return *press.last_frame + 1;
    i64 frame_count = tap_frame_count;
    for (const KeyPress& next : presses) {
        if (!next.mouse_movement && next.frame > press.frame &&
            (!next.last_frame || next.key_index == press.key_index)) {
            frame_count = std::min(frame_count, (next.frame - press.frame + 1) / 2);
        }
    }
    return press.frame + frame_count;
}

std::size_t find_key(const Machine& machine, std::string_view name) {
    const std::span<const std::string_view> names = machine.get_key_names();
    if (const auto index = parse_name<std::size_t>(names, name)) return *index;
    const std::vector<std::string> valid_names(names.begin(), names.end());
    const std::string hint = name.size() > 2 ? format_suggestion(name, names) : std::string();
    fail(diag::unknown_keyboard_key, "the machine '{}' has no key '{}'{}", to_name(machine.get_model()), name,
         hint.empty() ? "; its keys are " + join(valid_names, " ") : hint);
}

MouseMovement parse_mouse_movement(const Session& session, const MouseMovementSyntax& syntax) {
    constexpr i64 max_distance = 32767;
    if (!session.get_machine().has_mouse())
        fail(diag::unknown_keyboard_key, "the machine '{}' has no mouse", to_name(session.get_machine().get_model()));
    return {static_cast<int>(parse_number(session, syntax.x, -max_distance, max_distance)),
            static_cast<int>(parse_number(session, syntax.y, -max_distance, max_distance))};
}

}  // namespace

KeySchedule::KeySchedule(std::span<const KeyPress> presses) {
    for (const KeyPress& press : presses) {
        if (press.mouse_movement) {
            movements_.push_back(press);
            continue;
        }
        events_.push_back({press.frame, true, press.key_index});
        events_.push_back({compute_release_frame(press, presses), false, press.key_index});
    }
    std::ranges::stable_sort(events_, {},
                             [](const KeyEvent& event) { return std::pair(event.frame, event.is_pressed); });
}

void KeySchedule::apply_events(InputInterface& input, i64 first_frame, i64 last_frame) const {
    for (i64 frame = first_frame; frame <= last_frame; ++frame) apply_events(input, frame);
}

void KeySchedule::apply_events(InputInterface& input, i64 frame) const {
    for (const KeyEvent& event : std::ranges::equal_range(events_, frame, {}, &KeyEvent::frame)) {
        input.set_key(event.key_index, event.is_pressed);
    }
    for (const KeyPress& movement : movements_) {
        if (frame >= movement.frame && frame <= movement.last_frame.value_or(movement.frame))
            input.move_mouse(*movement.mouse_movement);
    }
}

std::set<std::size_t> KeySchedule::list_pressed_keys(i64 frame) const {
    std::set<std::size_t> keys;
    for (const KeyEvent& event : events_) {
        if (event.frame > frame) break;
        keys.erase(event.key_index);
        if (event.is_pressed) keys.insert(event.key_index);
    }
    return keys;
}

void KeySchedule::apply_differences(InputInterface& input, i64 frame, const KeySchedule& previous) const {
    const std::set<std::size_t> before = previous.list_pressed_keys(frame), after = list_pressed_keys(frame);
    for (const std::size_t key_index : before) {
        if (!after.contains(key_index)) input.set_key(key_index, false);
    }
    for (const std::size_t key_index : after) {
        if (!before.contains(key_index)) input.set_key(key_index, true);
    }
}

std::optional<std::string> explain_unpressed_key(const KeyPress& press, i64 final_frame, RunEndReason end_reason) {
    if (press.frame < final_frame || (press.frame == final_frame && end_reason != RunEndReason::frames))
        return std::nullopt;
    const std::string reason =
        end_reason == RunEndReason::frames
            ? "the run ends after " + format_count(final_frame, "frame")
            : fmt::format("the {} in frame {}", end_reason == RunEndReason::exited ? "program exits" : "run ends",
                          format_number(final_frame));
    return fmt::format("the key press in frame {} has no effect, because {}", format_number(press.frame), reason);
}

std::optional<i64> KeySchedule::find_next_event_frame(i64 frame) const {
    const auto next = std::ranges::upper_bound(events_, frame, {}, &KeyEvent::frame);
    std::optional<i64> next_frame = next == events_.end() ? std::nullopt : std::optional(next->frame);
    for (const KeyPress& movement : movements_) {
        const i64 candidate = std::max(frame + 1, movement.frame);
        if (candidate <= movement.last_frame.value_or(movement.frame))
            next_frame = std::min(candidate, next_frame.value_or(candidate));
    }
    return next_frame;
}

std::vector<KeyPress> parse_key_presses(const Session& session, std::string_view text) {
    const KeyPressSyntax syntax = parse_key_press_syntax(text);
    KeyPress press{.frame = parse_number(session, syntax.first_frame, 0, limits::max_run_frames)};
    if (syntax.last_frame)
        press.last_frame = parse_number(session, *syntax.last_frame, press.frame, limits::max_run_frames);
    if (syntax.first_frame.starts_with('+')) {
        press.frame += session.get_machine().get_frame();
        if (press.last_frame) *press.last_frame += session.get_machine().get_frame();
    }

    std::vector<KeyPress> presses;
    for (const std::string_view name : syntax.key_names) {
        press.key_index = find_key(session.get_machine(), name);
        presses.push_back(press);
    }
    for (const MouseMovementSyntax& movement : syntax.mouse_movements) {
        press.mouse_movement = parse_mouse_movement(session, movement);
        presses.push_back(press);
    }
    return presses;
}

}  // namespace wick::bench::session
