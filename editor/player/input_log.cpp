#include "editor/player/input_log.hpp"

#include <algorithm>
#include <iterator>

#include "bench/session/keyboard.hpp"

namespace wick::editor::player {
namespace {

bool has_same_effect(const bench::session::KeyPress& first, const bench::session::KeyPress& second) {
    if (!first.mouse_movement || !second.mouse_movement)
        return !first.mouse_movement && !second.mouse_movement && first.key_index == second.key_index;
    return first.mouse_movement->x == second.mouse_movement->x && first.mouse_movement->y == second.mouse_movement->y;
}

}  // namespace

void InputLog::record_input(i64 previous_frame, i64 frame, const FrameInput& input) {
    discard_from(frame);
    const auto add_press = [&](const bench::session::KeyPress& press) {
        const auto continued = std::ranges::find_if(presses_, [&](const bench::session::KeyPress& earlier) {
            return earlier.last_frame >= (press.mouse_movement ? frame - 1 : previous_frame) &&
                   has_same_effect(earlier, press);
        });
        (continued == presses_.end() ? presses_.emplace_back(press) : *continued).last_frame = frame;
    };
    for (const std::size_t key_index : input.key_indices) add_press({.frame = frame, .key_index = key_index});
    if (input.has_mouse_movement()) add_press({.frame = frame, .mouse_movement = input.mouse_movement});
}

void InputLog::discard_from(i64 frame) {
    std::erase_if(presses_, [&](const bench::session::KeyPress& press) { return press.frame >= frame; });
    for (bench::session::KeyPress& press : presses_) press.last_frame = std::min(*press.last_frame, frame - 1);
}

void InputLog::apply_input(bench::InputInterface& machine, i64 first_frame, i64 last_frame) const {
    std::vector<bench::session::KeyPress> current_presses;
    const auto end = std::ranges::upper_bound(presses_, last_frame, {}, &bench::session::KeyPress::frame);
    std::copy_if(presses_.begin(), end, std::back_inserter(current_presses),
                 [&](const bench::session::KeyPress& press) { return *press.last_frame + 1 >= first_frame; });
    bench::session::KeySchedule(current_presses).apply_events(machine, first_frame, last_frame);
}

bool InputLog::has_input_from(i64 frame) const {
    return std::ranges::any_of(presses_,
                               [&](const bench::session::KeyPress& press) { return press.last_frame >= frame; });
}

}  // namespace wick::editor::player
