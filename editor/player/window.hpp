// All that the player needs from the host's desktop. sdl/ implements it, and the tests substitute their own.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/picture.hpp"

namespace wick::editor::player {

using Seconds = std::chrono::duration<double>;

/// In the pixels of the picture that the window shows.
struct Point {
    int x = 0;
    int y = 0;
};

/// A change of a key, a joystick switch or a mouse button.
struct KeyEvent {
    /// SDL's name of a key in lower case, such as "a" or "left shift"; or "joy-up", "mouse-left" and so on.
    std::string name;
    bool is_down = true;
    bool is_repeat = false;
};
struct PointerEvent {
    Point position;
    Point movement;
};
enum class WindowEvent : u8 { exposed, focus_lost, closed };
using HostEvent = std::variant<KeyEvent, PointerEvent, WindowEvent>;

class Window {
public:
    virtual ~Window() = default;

    /// Returns the events since the previous call, without waiting.
    virtual std::vector<HostEvent> poll_events() = 0;
    /// Shows `picture`, and resizes the window if its size differs from that of the previous one.
    virtual void show_picture(const Picture& picture) = 0;
    virtual void set_title(const std::string& title) = 0;
    virtual void toggle_full_screen() = 0;
    /// While the mouse is captured, the pointer is hidden and cannot leave the window.
    virtual void set_mouse_capture(bool is_enabled) = 0;

    /// Appends interleaved stereo `samples`, at `sound::output_sample_rate`, to the audio device's queue.
    virtual void queue_audio(std::span<const i16> samples) = 0;
    /// Returns the duration of the queued samples, or nullopt if there is no audio device.
    virtual std::optional<Seconds> get_queued_audio_duration() const = 0;

    /// Returns the time of a monotonic clock.
    virtual Seconds get_time() const = 0;
    virtual void sleep_until(Seconds time) = 0;
};

}  // namespace wick::editor::player
