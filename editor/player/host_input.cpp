#include "editor/player/host_input.hpp"

#include <algorithm>
#include <array>

namespace wick::editor::player {
namespace {

struct KeyMapping {
    std::string_view host_name;
    std::string_view machine_names;  ///< separated by '+'
};

// clang-format off
constexpr auto joystick_mappings = std::to_array<KeyMapping>({
    {"up", "joy-up"}, {"down", "joy-down"}, {"left", "joy-left"}, {"right", "joy-right"},
    {"tab", "joy-fire"}, {"right ctrl", "joy-fire"},
});

constexpr auto spectrum_mappings = std::to_array<KeyMapping>({
    {"return", "enter"}, {"keypad enter", "enter"}, {"backspace", "delete"}, {"escape", "break"},
    {"left shift", "shift"}, {"right shift", "shift"}, {"left ctrl", "symbol"}, {"right ctrl", "symbol"},
    {"capslock", "shift+2"}, {",", "symbol+n"}, {".", "symbol+m"}, {"/", "symbol+v"}, {";", "symbol+o"},
    {"'", "symbol+7"}, {"-", "symbol+j"}, {"=", "symbol+l"},
});

constexpr auto st_mappings = std::to_array<KeyMapping>({
    {"left shift", "shift"}, {"right shift", "right-shift"}, {"left ctrl", "control"}, {"right ctrl", "control"},
    {"left alt", "alt"}, {"right alt", "alt"}, {"capslock", "caps-lock"}, {"pageup", "help"}, {"pagedown", "undo"},
    {"-", "minus"}, {"=", "equals"}, {"[", "left-bracket"}, {"]", "right-bracket"}, {";", "semicolon"},
    {"'", "quote"}, {"`", "backquote"}, {"\\", "backslash"}, {"#", "backslash"}, {",", "comma"}, {".", "period"},
    {"/", "slash"}, {"keypad -", "pad-minus"}, {"keypad +", "pad-plus"}, {"keypad /", "pad-slash"},
    {"keypad *", "pad-star"}, {"keypad .", "pad-period"}, {"keypad (", "pad-open"}, {"keypad )", "pad-close"},
});
// clang-format on

/// Returns the machine's names for the host's key `name`. The machine may lack them.
std::string translate_key_name(const std::string& name, Cpu cpu, bool uses_cursor_joystick) {
    using Mappings = std::span<const KeyMapping>;
    for (const Mappings mappings : {uses_cursor_joystick ? Mappings(joystick_mappings) : Mappings(),
                                    cpu == Cpu::z80 ? Mappings(spectrum_mappings) : Mappings(st_mappings)}) {
        const auto mapping = std::ranges::find(mappings, name, &KeyMapping::host_name);
        if (mapping != mappings.end()) return std::string(mapping->machine_names);
    }
    constexpr std::string_view keypad_prefix = "keypad ";
    if (name.starts_with(keypad_prefix)) return (cpu == Cpu::z80 ? "" : "pad-") + name.substr(keypad_prefix.size());
    return name;
}

}  // namespace

void HostInput::set_key(const std::string& name, bool is_down) {
    if (is_down) {
        held_keys_.insert(name);
        pressed_keys_.insert(name);
    } else {
        held_keys_.erase(name);
    }
}

void HostInput::move_mouse(Point movement) { movement_ = {movement_.x + movement.x, movement_.y + movement.y}; }

FrameInput HostInput::take_input(const bench::Machine& machine) {
    constexpr int pixels_per_count = 2, max_count = 32767;
    FrameInput input;
    pressed_keys_.insert(held_keys_.begin(), held_keys_.end());
    for (const std::string& host_name : pressed_keys_) {
        const std::string names =
            translate_key_name(host_name, get_model_cpu(machine.get_model()), uses_cursor_joystick);
        for (const std::string_view name : split(names, '+')) {
            if (const auto index = parse_name<std::size_t>(machine.get_key_names(), name))
                input.key_indices.insert(*index);
        }
    }
    pressed_keys_.clear();
    const auto take_counts = [&](int& pixels) {
        const int count = std::clamp(pixels / pixels_per_count, -max_count, max_count);
        pixels %= pixels_per_count;
        return count;
    };
    if (machine.has_mouse()) input.mouse_movement = {take_counts(movement_.x), take_counts(movement_.y)};
    return input;
}

void HostInput::discard_events() {
    pressed_keys_.clear();
    movement_ = {};
}

}  // namespace wick::editor::player
