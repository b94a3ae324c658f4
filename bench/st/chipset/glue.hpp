#pragma once

#include <optional>

#include "bench/st/chipset/clock.hpp"
#include "bench/st/chipset/line_shape.hpp"

namespace wick::bench::st::chipset {

constexpr int get_lines_per_frame(RefreshRate rate) {
    return rate == RefreshRate::hz_50 ? 313 : rate == RefreshRate::hz_60 ? 263 : 501;
}

/// Returns the cycle of line 0 at which the vertical blank interrupt is raised.
constexpr Cycles get_vertical_blank_cycle(bool is_ste) { return is_ste ? 68 : 64; }

/// The video timing of the GLUE chip: the beam position and the next video event.
///
/// Emulated: 50, 60 and 71 Hz frames, blanking, display enable, and the effect of frequency and resolution switches on
/// all four borders, in wake state 3.
/// Not emulated: the other wake states.
class Glue {
public:
    enum class Event : u8 {
        vertical_blank,
        display_edge,  ///< delayed to the time at which it reaches Timer B
        counter_reload,
        line_end,
    };

    Glue(bool is_ste, VideoMode mode) : is_ste_(is_ste), mode_(mode) { restart_frame(0); }
    /// Moves the beam to the position directly after a vertical blank at `time`.
    void restart_frame(Cycles time);

    Event get_next_event() const { return next_event_; }
    Cycles get_next_event_time() const { return next_event_time_; }
    /// Processes the next event.
    void process_event();
    /// Skips the identical lines that end by `now`, and returns their count. The beam must be at the start of a line.
    int skip_lines(Cycles now);
    /// Returns a lower bound on the time of the next event, ignoring display edges and the ends of identical lines.
    Cycles get_end_of_identical_lines() const;

    /// Sets the video mode. All events up to `now` must have been processed.
    void set_mode(VideoMode mode, Cycles now);
    /// Selects whether Timer B counts the starts or the ends of displayed lines.
    void set_counted_edge(bool start, Cycles now);

    VideoMode get_mode() const { return mode_; }
    /// Returns the refresh rate at the last vertical blank, which determines the frame's line count.
    RefreshRate get_frame_rate() const { return frame_rate_; }
    i64 get_frame() const { return frame_; }
    Cycles get_frame_start() const { return frame_start_; }
    int get_line() const { return line_; }
    Cycles get_line_start() const { return line_start_; }
    Cycles get_line_end() const { return line_start_ + shape_.length; }
    const LineShape& get_shape() const { return shape_; }
    /// Returns whether the current line is between the top and bottom borders.
    bool is_line_displayed() const { return line_ >= top_line_ && line_ < bottom_line_ + lost_line_count_; }
    bool is_fetching() const { return is_line_displayed() && !is_blanking_ && shape_.left != LeftEdge::none; }

    /// Returns the time of the next vertical blank, provided that the video mode does not change.
    Cycles get_next_vertical_blank() const { return next_vertical_blank_; }
    /// Returns a lower bound on the time of the `count`th next display edge in this frame, provided that the video mode
    /// does not change.
    Cycles get_earliest_edge_time(int count) const;

    /// Returns the time of the switch that opened the right border of the last line that had both side borders open and
    /// no stabiliser. Such a line has 115 words, so three remain in the shifter unless a resolution switch empties it.
    std::optional<Cycles> get_unstabilised_switch_time() const { return unstabilised_switch_time_; }

private:
    static constexpr int unknown_line = 1000;

    /// Returns the number of following lines that are known to be identical to the current line.
    int count_identical_lines() const;
    void begin_frame();
    void begin_line();
    void end_line();
    void update_vertical_state(RefreshRate rate);
    void update_next_event();
    void schedule_display_edge();
    void schedule_vertical_blank();
    Cycles get_edge_time() const { return line_start_ + edge_cycle_; }

    bool is_ste_;
    VideoMode mode_;
    bool counts_starts_ = false;

    i64 frame_ = 0;
    Cycles frame_start_ = 0;
    Cycles next_vertical_blank_ = 0;
    RefreshRate frame_rate_ = RefreshRate::hz_50;
    int top_line_ = unknown_line;
    int bottom_line_ = unknown_line;
    int lost_line_count_ = 0;
    bool is_blanking_ = true;

    int line_ = 0;
    Cycles line_start_ = 0;
    LineSamples samples_;
    LineShape previous_shape_;
    LineShape shape_;
    ShapeCache shape_cache_;
    int edge_cycle_ = 0;
    bool has_mode_switch_ = false;  ///< the video mode has changed on the current line
    bool is_shape_stable_ = false;  ///< no switch on this line or the previous one, so the next has the same shape
    bool edge_moved_ = false;
    bool has_stabiliser_ = false;
    bool edge_due_ = false;
    bool reload_due_ = false;
    bool vertical_blank_due_ = false;

    Cycles right_switch_time_ = 0;
    std::optional<Cycles> unstabilised_switch_time_;

    Event next_event_ = Event::line_end;
    Cycles next_event_time_ = 0;
};

}  // namespace wick::bench::st::chipset
