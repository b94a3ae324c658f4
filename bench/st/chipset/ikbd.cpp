#include "bench/st/chipset/ikbd.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace wick::bench::st::chipset {
namespace {

enum Command : u8 {
    set_button_action = 0x07,
    relative_mouse,
    absolute_mouse,
    mouse_as_keys,
    set_threshold,
    set_scale,
    read_position,
    set_position,
    y_at_bottom,
    y_at_top,
    resume,
    disable_mouse,
    pause,
    joystick_events,
    joystick_polling,
    read_joysticks,
    joystick_monitoring,
    fire_button_monitoring,
    joystick_as_keys,
    disable_joysticks,
    set_clock,
    read_clock,
    load_memory = 0x20,
    read_memory,
    run_program,
    restart = 0x80,  ///< this bit also turns a set command into its status inquiry
};

constexpr unsigned get_parameter_count(u8 command) {
    switch (command) {
    case restart:
    case set_button_action:
    case joystick_monitoring: return 1;
    case mouse_as_keys:
    case set_threshold:
    case set_scale:
    case read_memory:
    case run_program: return 2;
    case load_memory: return 3;
    case absolute_mouse: return 4;
    case set_position: return 5;
    case joystick_as_keys:
    case set_clock: return 6;
    default: return 0;
    }
}

// These delays are Hatari's, which were measured on an ST. Hatari varies `reply_cycles` at random around this value.
constexpr Cycles reset_cycles = 502'000;
constexpr Cycles reply_cycles = 7'168;

constexpr u8 release_bit = 0x80;
constexpr u8 fire_bit = 0x80;
constexpr u8 right_button = 1;
constexpr u8 left_button = 2;

constexpr int to_bcd(int value) { return value / 10 << 4 | value % 10; }

}  // namespace

void Ikbd::reset(Cycles now) {
    settings_ = {};
    command_size_ = bytes_to_skip_ = queue_size_ = reported_joystick_ = 0;
    reset_end_time_ = now + reset_cycles;
    queue_packet({0xF1}, reset_end_time_);
}

void Ikbd::queue_packet(std::initializer_list<int> bytes, Cycles time) {
    if (time < reset_end_time_ || queue_size_ + bytes.size() > queue_.size()) return;
    if (queue_size_ == 0) ready_time_ = std::max(ready_time_, time);
    for (const int byte : bytes) queue_[(queue_start_ + queue_size_++) % queue_.size()] = static_cast<u8>(byte);
}

Cycles Ikbd::get_ready_time() const { return queue_size_ == 0 || settings_.paused ? never : ready_time_; }

u8 Ikbd::take_output_byte(Cycles now) {
    const u8 byte = queue_[queue_start_];
    queue_start_ = static_cast<u8>((queue_start_ + 1U) % queue_.size());
    ready_time_ = now;
    if (--queue_size_ == 0 && settings_.joystick_on && settings_.joystick_mode == JoystickMode::monitored) {
        monitor_joysticks(monitor_report_time_ + std::max<int>(settings_.monitor_interval, 1) * cpu_frequency / 100);
    }
    if (queue_size_ == 0) report_movement(now);
    return byte;
}

void Ikbd::monitor_joysticks(Cycles time) {
    monitor_report_time_ = std::max(time, reset_end_time_);
    queue_packet({joystick_ >> 7, joystick_ & 15}, monitor_report_time_);
}

const char* Ikbd::find_unsupported_command(u8 byte) const {
    if (command_size_ != 0 || bytes_to_skip_ != 0) return nullptr;
    switch (byte) {
    case fire_button_monitoring: return "the keyboard's fire button monitoring mode (command $18)";
    case joystick_as_keys: return "the keyboard's joystick keycode mode (command $19)";
    case read_memory:
    case run_program: return "the keyboard processor's memory (command $21 or $22)";
    default: return nullptr;
    }
}

void Ikbd::receive_byte(u8 byte, Cycles now) {
    if (bytes_to_skip_ != 0) {
        --bytes_to_skip_;
        return;
    }
    command_[command_size_++] = byte;
    if (command_size_ <= get_parameter_count(command_[0])) return;
    command_size_ = 0;
    if (std::exchange(settings_.paused, false)) ready_time_ = std::max(ready_time_, now);
    execute_command(now);
}

void Ikbd::execute_command(Cycles now) {
    const bool is_resetting = now < reset_end_time_;
    switch (command_[0]) {
    case restart:
        if (command_[1] == 1) reset(now);
        break;
    case pause: settings_.paused = !is_resetting; break;
    case joystick_events:
    case joystick_polling:
    case joystick_monitoring:
        settings_.joystick_mode = static_cast<JoystickMode>(command_[0]);
        settings_.joystick_on = true;
        // Games send a mouse command during a reset to enable the mouse and the joystick together.
        if (command_[0] != joystick_polling) settings_.mouse_on = is_resetting && settings_.has_mouse_command_in_reset;
        settings_.monitor_interval = command_[1];
        reported_joystick_ = 0;
        report_joystick(now);
        if (command_[0] == joystick_monitoring) monitor_joysticks(now);
        break;
    case read_joysticks: queue_packet({0xFD, 0, joystick_}, now + reply_cycles); break;
    case disable_joysticks:
        // If the mouse and the joysticks are both disabled during a reset, the IKBD's ROM enables both again.
        settings_.joystick_on = is_resetting && !settings_.mouse_on;
        settings_.mouse_on |= settings_.joystick_on;
        break;
    case set_clock:
        run_calendar(now);
        for (std::size_t i = 0; i < calendar_.size(); ++i) {
            const int tens = command_[i + 1] >> 4;
            const int units = command_[i + 1] & 15;
            if (tens < 10 && units < 10) calendar_[i] = static_cast<u8>(10 * tens + units);
        }
        break;
    case read_clock:
        run_calendar(now);
        queue_packet({0xFC}, now + reply_cycles);
        for (const u8 field : calendar_) queue_packet({to_bcd(field)}, now);
        break;
    case load_memory: bytes_to_skip_ = command_[3]; break;
    default: command_[0] > restart ? report_setting(now) : execute_mouse_command(now);
    }
}

void Ikbd::execute_mouse_command(Cycles now) {
    const std::array pair{command_[1], command_[2]};
    switch (command_[0]) {
    case set_button_action: settings_.button_action = command_[1]; break;
    case relative_mouse:
    case absolute_mouse:
    case mouse_as_keys:
    case disable_mouse:
        settings_.mouse_on = command_[0] != disable_mouse;
        settings_.has_mouse_command_in_reset = now < reset_end_time_;
        if (settings_.mouse_on) settings_.mouse_mode = static_cast<MouseMode>(command_[0]);
        if (command_[0] == absolute_mouse) settings_.limit = {get_parameter_word(1), get_parameter_word(3)};
        if (command_[0] == mouse_as_keys) settings_.key_distance = pair;
        break;
    case set_threshold: settings_.threshold = pair; break;
    case set_scale: settings_.scale = pair; break;
    case read_position: report_position(now + reply_cycles); break;
    case set_position: settings_.position = {get_parameter_word(2), get_parameter_word(4)}; break;
    case y_at_bottom:
    case y_at_top: settings_.y_upwards = command_[0] == y_at_bottom; break;
    default: break;
    }
}

// Replies to a status inquiry with the command that would restore the setting.
void Ikbd::report_setting(Cycles now) {
    const auto send_reply = [&](int command, int first = 0, int second = 0, int third = 0, int fourth = 0) {
        queue_packet({0xF6, command, first, second, third, fourth, 0, 0}, now + reply_cycles);
    };
    const auto& limit = settings_.limit;
    switch (command_[0] & ~restart) {
    case set_button_action: send_reply(set_button_action, settings_.button_action); break;
    case relative_mouse:
    case absolute_mouse:
    case mouse_as_keys:
        switch (settings_.mouse_mode) {
        case MouseMode::relative: send_reply(relative_mouse); break;
        case MouseMode::absolute: send_reply(absolute_mouse, limit[0] >> 8, limit[0], limit[1] >> 8, limit[1]); break;
        case MouseMode::keys: send_reply(mouse_as_keys, settings_.key_distance[0], settings_.key_distance[1]); break;
        }
        break;
    case set_threshold: send_reply(set_threshold, settings_.threshold[0], settings_.threshold[1]); break;
    case set_scale: send_reply(set_scale, settings_.scale[0], settings_.scale[1]); break;
    case y_at_bottom:
    case y_at_top: send_reply(settings_.y_upwards ? y_at_bottom : y_at_top); break;
    case disable_mouse: send_reply(settings_.mouse_on ? 0 : disable_mouse); break;
    case joystick_events:
    case joystick_polling:
    case joystick_as_keys: send_reply(static_cast<int>(settings_.joystick_mode)); break;
    case disable_joysticks: send_reply(settings_.joystick_on ? 0 : disable_joysticks); break;
    default: break;
    }
}

// The joystick's fire button and the right mouse button share one input line.
u8 Ikbd::get_buttons() const { return mouse_buttons_ | ((joystick_ & fire_bit) != 0 ? right_button : 0); }

void Ikbd::set_key(Key key, bool is_down, Cycles now) {
    if (key.kind == Key::Kind::keyboard) {
        if (settings_.joystick_mode != JoystickMode::monitored)
            queue_packet({is_down ? key.code : key.code | release_bit}, now);
        return;
    }
    const u8 previous_buttons = get_buttons();
    u8& bits = key.kind == Key::Kind::joystick ? joystick_ : mouse_buttons_;
    bits = static_cast<u8>(is_down ? bits | 1 << key.code : bits & ~(1 << key.code));
    report_joystick(now);
    if (settings_.mouse_on && get_buttons() != previous_buttons) report_buttons(previous_buttons, now);
}

void Ikbd::move_mouse(std::array<int, 2> distances, Cycles now) {
    // The limit prevents an overflow while the output is paused.
    constexpr int max_distance = 1 << 20;
    if (!settings_.mouse_on || now < reset_end_time_) return;
    if (settings_.y_upwards && settings_.mouse_mode != MouseMode::keys) distances[1] = -distances[1];
    for (std::size_t axis = 0; axis < 2; ++axis) {
        int& distance = settings_.unreported_distance[axis];
        distance = std::clamp(distance + distances[axis], -max_distance, max_distance);
        if (settings_.mouse_mode != MouseMode::absolute) continue;
        const int scale = std::max<int>(settings_.scale[axis], 1);
        settings_.position[axis] = std::clamp(settings_.position[axis] + distance / scale, 0, settings_.limit[axis]);
        distance %= scale;
    }
    if (queue_size_ == 0) report_movement(now);
}

// Queues at most one report for each axis. The rest of the distance is reported when the queue is next empty.
void Ikbd::report_movement(Cycles now) {
    constexpr std::array<std::array<int, 2>, 2> cursor_keys{{{0x4B, 0x4D}, {0x48, 0x50}}};
    if (!settings_.mouse_on || settings_.mouse_mode == MouseMode::absolute) return;
    auto& distances = settings_.unreported_distance;
    const auto& steps = settings_.mouse_mode == MouseMode::keys ? settings_.key_distance : settings_.threshold;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        const int step = std::max<int>(steps[axis], 1);
        if (std::abs(distances[axis]) < step) continue;
        if (settings_.mouse_mode == MouseMode::relative) {
            const int x = std::clamp(distances[0], -128, 127);
            const int y = std::clamp(distances[1], -128, 127);
            distances = {distances[0] - x, distances[1] - y};
            return queue_packet({0xF8 | get_buttons(), x, y}, now);
        }
        const int key = cursor_keys[axis][distances[axis] > 0 ? 1 : 0];
        distances[axis] -= distances[axis] > 0 ? step : -step;
        queue_packet({key, key | release_bit}, now);
    }
}

void Ikbd::report_joystick(Cycles now) {
    if (!settings_.joystick_on || settings_.joystick_mode != JoystickMode::events) return;
    const bool is_fire_pressed = !settings_.mouse_on && (get_buttons() & right_button) != 0;
    const u8 state = static_cast<u8>((joystick_ & ~fire_bit) | (is_fire_pressed ? fire_bit : 0));
    if (std::exchange(reported_joystick_, state) != state) queue_packet({0xFF, state}, now);
}

void Ikbd::report_buttons(u8 previous_buttons, Cycles now) {
    const bool left = (get_buttons() ^ previous_buttons) == left_button;
    const bool pressed = get_buttons() > previous_buttons;
    settings_.button_history |= static_cast<u8>((pressed ? 1 : 2) << (left ? 2 : 0));
    if ((settings_.button_action & 4) != 0 || settings_.mouse_mode == MouseMode::keys) {
        queue_packet({(left ? 0x74 : 0x75) | (pressed ? 0 : release_bit)}, now);
    } else if (settings_.mouse_mode == MouseMode::relative) {
        queue_packet({0xF8 | get_buttons(), 0, 0}, now);
    } else if ((settings_.button_action & (pressed ? 1 : 2)) != 0) {
        report_position(now);
    }
}

void Ikbd::report_position(Cycles now) {
    const auto& position = settings_.position;
    queue_packet({0xF7, std::exchange(settings_.button_history, u8{0}), position[0] >> 8, position[0], position[1] >> 8,
                  position[1]},
                 now);
}

void Ikbd::run_calendar(Cycles now) {
    auto& [year, month, day, hour, minute, second] = calendar_;
    const auto increment_field = [](u8& field, int end, u8 first) {
        if (++field < end) return false;
        field = first;
        return true;
    };
    for (; now - calendar_update_time_ >= cpu_frequency; calendar_update_time_ += cpu_frequency) {
        const int days = month == 2 ? (year % 4 == 0 ? 29 : 28) : 30 + (month + month / 8) % 2;
        if (increment_field(second, 60, 0) && increment_field(minute, 60, 0) && increment_field(hour, 24, 0) &&
            increment_field(day, days + 1, 1) && increment_field(month, 13, 1)) {
            increment_field(year, 100, 0);
        }
    }
}

}  // namespace wick::bench::st::chipset
