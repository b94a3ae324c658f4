#pragma once

#include <array>
#include <initializer_list>

#include "bench/st/chipset/clock.hpp"
#include "bench/st/chipset/keys.hpp"

namespace wick::bench::st::chipset {

/// The keyboard processor (IKBD), emulated at the level of its serial protocol.
///
/// Emulated: keys, the joystick in port 1, the mouse in all three of its modes, status inquiries, pause, the
/// calendar clock and reset.
/// Not emulated: fire button monitoring, joystick keycode mode, and the HD6301 processor with its
/// memory.
class Ikbd {
public:
    void reset(Cycles now);
    void receive_byte(u8 byte, Cycles now);
    void set_key(Key key, bool is_down, Cycles now);
    /// Moves the mouse by `distances` counts, to the right and towards the user.
    void move_mouse(std::array<int, 2> distances, Cycles now);

    /// Returns the time at which the next output byte is ready, or `never` if there is none.
    Cycles get_ready_time() const;
    /// Removes that byte from the output queue and returns it. `now` is the time at which the ACIA received it.
    u8 take_output_byte(Cycles now);

    /// Returns the name of the unsupported command that `byte` would start if it were received next, or null.
    const char* find_unsupported_command(u8 byte) const;

private:
    enum class MouseMode : u8 { relative = 0x08, absolute = 0x09, keys = 0x0A };
    enum class JoystickMode : u8 { events = 0x14, polled = 0x15, monitored = 0x17 };

    /// The state that a reset sets to its defaults.
    struct Settings {
        MouseMode mouse_mode = MouseMode::relative;
        JoystickMode joystick_mode = JoystickMode::events;
        bool mouse_on = true;
        bool joystick_on = true;
        bool paused = false;
        bool y_upwards = false;
        bool has_mouse_command_in_reset = false;
        u8 button_action = 0;
        u8 button_history = 0;  ///< presses and releases since the absolute position was last read
        u8 monitor_interval = 0;
        std::array<u8, 2> threshold{1, 1};
        std::array<u8, 2> scale{1, 1};
        std::array<u8, 2> key_distance{1, 1};
        std::array<int, 2> position{};
        std::array<int, 2> unreported_distance{};
        std::array<int, 2> limit{320, 200};
    };

    void queue_packet(std::initializer_list<int> bytes, Cycles time);
    void execute_command(Cycles now);
    void execute_mouse_command(Cycles now);
    void report_setting(Cycles now);
    void report_buttons(u8 previous_buttons, Cycles now);
    void report_movement(Cycles now);
    void report_position(Cycles now);
    void report_joystick(Cycles now);
    void monitor_joysticks(Cycles time);
    void run_calendar(Cycles now);
    u8 get_buttons() const;
    int get_parameter_word(std::size_t index) const { return command_[index] << 8 | command_[index + 1]; }

    Settings settings_;
    std::array<u8, 7> command_{};
    u8 command_size_ = 0;
    u8 bytes_to_skip_ = 0;
    u8 joystick_ = 0;
    u8 reported_joystick_ = 0;
    u8 mouse_buttons_ = 0;

    std::array<u8, 128> queue_{};
    u8 queue_start_ = 0;
    u8 queue_size_ = 0;
    Cycles ready_time_ = 0;
    Cycles reset_end_time_ = 0;
    Cycles monitor_report_time_ = 0;

    std::array<u8, 6> calendar_{};  ///< year, month, day, hour, minute and second
    Cycles calendar_update_time_ = 0;
};

}  // namespace wick::bench::st::chipset
