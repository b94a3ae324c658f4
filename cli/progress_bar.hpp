#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>

#include "support/platform/terminal.hpp"

namespace wick::cli {

/// Draws a progress bar on the last line of stderr, unless the run ends within `initial_delay`.
class ProgressBar {
public:
    /// Draws the bar for `fraction` (0 to 1), at most once per `redraw_interval`.
    void show_progress(double fraction) {
        constexpr std::size_t width = 40;
        if (Clock::now() < next_draw_time_) return;
        next_draw_time_ = Clock::now() + redraw_interval;
        const std::size_t filled_width = std::min(static_cast<std::size_t>(fraction * width), width);
        print_verbatim(fmt::format("\r  [{}{}] {:3.0f}%", std::string(filled_width, '#'),
                                   std::string(width - filled_width, '.'), fraction * 100),
                       stderr);
        is_visible_ = true;
    }

    void clear() {
        if (is_visible_) print_verbatim("\r\x1b[K", stderr);
        is_visible_ = false;
    }

private:
    using Clock = std::chrono::steady_clock;

    static constexpr std::chrono::milliseconds initial_delay{400}, redraw_interval{100};

    Clock::time_point next_draw_time_ = Clock::now() + initial_delay;
    bool is_visible_ = false;
};

}  // namespace wick::cli
