// The only file that uses SDL. It is linked into wick-play, and not into wick.
#include "editor/player/sdl/window.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <algorithm>
#include <array>
#include <map>
#include <thread>

#include "bench/sound/synthesizer.hpp"
#include "editor/player/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::editor::player::sdl {
namespace {

template <auto Release>
struct Releaser {
    void operator()(auto* resource) const { Release(resource); }
};
template <typename Resource, auto Release>
using Handle = std::unique_ptr<Resource, Releaser<Release>>;

[[noreturn]] void fail_without_display(std::string_view reason) {
    fail(diag::player_unavailable,
         "cannot open a window: {}; 'wick play' needs a desktop, but 'wick run --screenshot FILE' does not", reason);
}

template <typename Resource>
Resource* check_created(Resource* resource) {
    if (resource == nullptr) fail_without_display(SDL_GetError());
    return resource;
}

/// Keeps SDL initialised during its lifetime.
struct Library {
    Library() {
        SDL_SetMainReady();
        // SDL's handlers would delay Ctrl-C until a long build or test has finished.
        SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
        SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
        // Without a display, SDL may fall back to a driver that shows nothing and delivers no events.
        constexpr std::array<std::string_view, 3> invisible_drivers{"dummy", "evdev", "offscreen"};
        if (SDL_Init(SDL_INIT_VIDEO) != 0) fail_without_display(SDL_GetError());
        if (std::ranges::contains(invisible_drivers, std::string_view(SDL_GetCurrentVideoDriver()))) {
            SDL_Quit();
            fail_without_display("there is no display");
        }
        // The player works without either.
        SDL_InitSubSystem(SDL_INIT_AUDIO);
        SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    }
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
    ~Library() { SDL_Quit(); }
};

/// A letter is named by the keyboard layout, and any other key by its position on a US keyboard.
std::string get_key_name(const SDL_Keysym& key) {
    if (key.sym >= SDLK_a && key.sym <= SDLK_z) return {static_cast<char>(key.sym)};
    return to_lower(SDL_GetScancodeName(key.scancode));
}

constexpr std::array<const char*, 5> switch_names{"joy-up", "joy-down", "joy-left", "joy-right", "joy-fire"};
using Switches = std::array<bool, switch_names.size()>;

/// A game controller, or a joystick whose layout SDL does not know.
class Joystick {
public:
    explicit Joystick(int device_index)
        : joystick_(SDL_JoystickOpen(device_index)),
          controller_(SDL_IsGameController(device_index) == SDL_TRUE ? SDL_GameControllerOpen(device_index) : nullptr) {
    }

    Switches read_switches() const {
        constexpr int threshold = SDL_JOYSTICK_AXIS_MAX / 2;
        const int x = read_axis(SDL_CONTROLLER_AXIS_LEFTX), y = read_axis(SDL_CONTROLLER_AXIS_LEFTY);
        return {y < -threshold || is_direction_down(SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_HAT_UP),
                y > threshold || is_direction_down(SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_HAT_DOWN),
                x < -threshold || is_direction_down(SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_HAT_LEFT),
                x > threshold || is_direction_down(SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_HAT_RIGHT),
                std::ranges::any_of(std::array{SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_B,
                                               SDL_CONTROLLER_BUTTON_X, SDL_CONTROLLER_BUTTON_Y},
                                    [&](SDL_GameControllerButton button) { return is_button_down(button); })};
    }

private:
    int read_axis(SDL_GameControllerAxis axis) const {
        return controller_ ? SDL_GameControllerGetAxis(controller_.get(), axis)
                           : SDL_JoystickGetAxis(joystick_.get(), axis);
    }
    bool is_button_down(SDL_GameControllerButton button) const {
        return (controller_ ? SDL_GameControllerGetButton(controller_.get(), button)
                            : SDL_JoystickGetButton(joystick_.get(), button)) != 0;
    }
    bool is_direction_down(SDL_GameControllerButton button, int hat_mask) const {
        return controller_ ? is_button_down(button) : (SDL_JoystickGetHat(joystick_.get(), 0) & hat_mask) != 0;
    }

    Handle<SDL_Joystick, SDL_JoystickClose> joystick_;
    Handle<SDL_GameController, SDL_GameControllerClose> controller_;
};

class SdlWindow final : public Window {
public:
    SdlWindow()
        : window_(check_created(SDL_CreateWindow("wick", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480,
                                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIDDEN))),
          renderer_(check_created(SDL_CreateRenderer(window_.get(), -1, 0))) {
        // An input method would intercept held letters.
        SDL_StopTextInput();
        SDL_AudioSpec format{};
        format.freq = bench::sound::output_sample_rate;
        format.format = AUDIO_S16SYS;
        format.channels = 2;
        format.samples = 512;
        if (SDL_WasInit(SDL_INIT_AUDIO) != 0) audio_device_ = SDL_OpenAudioDevice(nullptr, 0, &format, nullptr, 0);
        if (audio_device_ != 0) SDL_PauseAudioDevice(audio_device_, 0);
    }

    std::vector<HostEvent> poll_events() override {
        std::vector<HostEvent> events;
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) translate_event(event, events);
        return events;
    }

    void show_picture(const Picture& picture) override {
        const Point size{static_cast<int>(picture.width), static_cast<int>(picture.height)};
        if (size.x != size_.x || size.y != size_.y) resize_window(size);
        Point output_size;
        SDL_GetRendererOutputSize(renderer_.get(), &output_size.x, &output_size.y);
        const bool is_integer_scale = output_size.x % size.x == 0 && output_size.y % size.y == 0;
        SDL_SetTextureScaleMode(texture_.get(), is_integer_scale ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
        SDL_UpdateTexture(texture_.get(), nullptr, picture.pixels.data(), size.x * int{sizeof(Colour)});
        SDL_RenderClear(renderer_.get());
        SDL_RenderCopy(renderer_.get(), texture_.get(), nullptr, nullptr);
        SDL_RenderPresent(renderer_.get());
    }

    void set_title(const std::string& title) override { SDL_SetWindowTitle(window_.get(), title.c_str()); }

    void toggle_full_screen() override {
        SDL_SetWindowFullscreen(window_.get(),
                                has_flag(SDL_WINDOW_FULLSCREEN) ? 0 : Uint32{SDL_WINDOW_FULLSCREEN_DESKTOP});
    }

    void set_mouse_capture(bool is_enabled) override { SDL_SetRelativeMouseMode(is_enabled ? SDL_TRUE : SDL_FALSE); }

    void queue_audio(std::span<const i16> samples) override {
        SDL_QueueAudio(audio_device_, samples.data(), static_cast<Uint32>(samples.size_bytes()));
    }

    std::optional<Seconds> get_queued_audio_duration() const override {
        if (audio_device_ == 0) return std::nullopt;
        constexpr double bytes_per_second = 2.0 * sizeof(i16) * bench::sound::output_sample_rate;
        return Seconds(SDL_GetQueuedAudioSize(audio_device_) / bytes_per_second);
    }

    Seconds get_time() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
    void sleep_until(Seconds time) override { std::this_thread::sleep_for(time - get_time()); }

private:
    bool has_flag(Uint32 flags) const { return (SDL_GetWindowFlags(window_.get()) & flags) != 0; }

    /// Keeps the magnification that the user chose, as far as the window fits on the desktop.
    void resize_window(Point size) {
        constexpr int desktop_height_per_scale = 900;
        SDL_Rect desktop{0, 0, size.x, size.y};
        SDL_GetDisplayUsableBounds(std::max(SDL_GetWindowDisplayIndex(window_.get()), 0), &desktop);
        int height = 0;
        SDL_GetWindowSize(window_.get(), nullptr, &height);
        const double scale =
            std::min({texture_ ? 1.0 * height / size_.y : std::max(desktop.h / desktop_height_per_scale, 1),
                      1.0 * desktop.w / size.x, 1.0 * desktop.h / size.y});
        if (!has_flag(SDL_WINDOW_FULLSCREEN | SDL_WINDOW_MAXIMIZED)) {
            SDL_SetWindowSize(window_.get(), static_cast<int>(size.x * scale), static_cast<int>(size.y * scale));
            SDL_Rect bounds;
            SDL_GetWindowPosition(window_.get(), &bounds.x, &bounds.y);
            SDL_GetWindowSize(window_.get(), &bounds.w, &bounds.h);
            if (!texture_ || bounds.x + bounds.w > desktop.x + desktop.w ||
                bounds.y + bounds.h > desktop.y + desktop.h) {
                SDL_SetWindowPosition(window_.get(), desktop.x + (desktop.w - bounds.w) / 2,
                                      desktop.y + (desktop.h - bounds.h) / 2);
            }
        }
        SDL_RenderSetLogicalSize(renderer_.get(), size.x, size.y);
        texture_.reset(check_created(
            SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, size.x, size.y)));
        size_ = size;
        SDL_ShowWindow(window_.get());
    }

    void translate_event(const SDL_Event& event, std::vector<HostEvent>& events) {
        switch (event.type) {
        case SDL_QUIT: events.emplace_back(WindowEvent::closed); break;
        case SDL_WINDOWEVENT:
            events.emplace_back(event.window.event == SDL_WINDOWEVENT_FOCUS_LOST ? WindowEvent::focus_lost
                                                                                 : WindowEvent::exposed);
            break;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            events.emplace_back(
                KeyEvent{get_key_name(event.key.keysym), event.type == SDL_KEYDOWN, event.key.repeat != 0});
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP: {
            constexpr std::array<const char*, 3> names{"mouse-left", "mouse-middle", "mouse-right"};
            if (const std::size_t index = event.button.button - SDL_BUTTON_LEFT; index < names.size())
                events.emplace_back(KeyEvent{names[index], event.type == SDL_MOUSEBUTTONDOWN});
            break;
        }
        case SDL_MOUSEMOTION:
            events.emplace_back(PointerEvent{{event.motion.x, event.motion.y}, {event.motion.xrel, event.motion.yrel}});
            break;
        case SDL_JOYDEVICEADDED:
            joysticks_.try_emplace(SDL_JoystickGetDeviceInstanceID(event.jdevice.which), event.jdevice.which);
            break;
        case SDL_JOYDEVICEREMOVED: joysticks_.erase(event.jdevice.which); [[fallthrough]];
        case SDL_JOYAXISMOTION:
        case SDL_JOYHATMOTION:
        case SDL_JOYBUTTONDOWN:
        case SDL_JOYBUTTONUP: append_switch_changes(events); break;
        default: break;
        }
    }

    /// All joysticks operate the same switches.
    void append_switch_changes(std::vector<HostEvent>& events) {
        for (std::size_t index = 0; index < switches_.size(); ++index) {
            const bool is_closed =
                std::ranges::any_of(joysticks_, [&](const auto& entry) { return entry.second.read_switches()[index]; });
            if (is_closed != switches_[index]) events.emplace_back(KeyEvent{switch_names[index], is_closed});
            switches_[index] = is_closed;
        }
    }

    Library library_;
    Handle<SDL_Window, SDL_DestroyWindow> window_;
    Handle<SDL_Renderer, SDL_DestroyRenderer> renderer_;
    Handle<SDL_Texture, SDL_DestroyTexture> texture_;
    Point size_;  ///< of `texture_`
    SDL_AudioDeviceID audio_device_ = 0;
    std::map<SDL_JoystickID, Joystick> joysticks_;
    Switches switches_{};
};

}  // namespace

std::unique_ptr<Window> open_window() { return std::make_unique<SdlWindow>(); }

}  // namespace wick::editor::player::sdl
