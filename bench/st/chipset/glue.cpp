#include "bench/st/chipset/glue.hpp"

#include <algorithm>

namespace wick::bench::st::chipset {
namespace {

// The lines at which blanking, display or sync changes, if the previous line ends at the named refresh rate.
constexpr int unblank_sixty = 16;
constexpr int unblank_fifty = 25;
constexpr int top_sixty = 34;
constexpr int top_fifty = 63;
constexpr int bottom_sixty = 234;
constexpr int blank_sixty = 258;
constexpr int sync_sixty = 260;
constexpr int bottom_fifty = 263;
constexpr int blank_fifty = 308;
constexpr int sync_fifty = 310;
constexpr int bottom_mono = 434;
constexpr std::array transition_lines{unblank_sixty, unblank_fifty, top_sixty,   top_fifty,  bottom_sixty, blank_sixty,
                                      sync_sixty,    bottom_fifty,  blank_fifty, sync_fifty, bottom_mono};

/// The cycles by which display enable reaches the MFP later than the shifter.
constexpr int timer_b_delay = 24;

/// The cycles of a line in which a resolution switch is a stabiliser. A later one opens the next line's left border.
constexpr int first_stabiliser_cycle = 378;
constexpr int last_stabiliser_cycle = 500;

}  // namespace

void Glue::restart_frame(Cycles time) {
    line_ = 0;
    line_start_ = time - get_vertical_blank_cycle(is_ste_);
    vertical_blank_due_ = false;
    shape_ = {};
    is_shape_stable_ = false;
    begin_frame();
    begin_line();
    schedule_vertical_blank();
    update_next_event();
}

void Glue::begin_frame() {
    frame_start_ = line_start_ + get_vertical_blank_cycle(is_ste_);
    frame_rate_ = mode_.get_rate();
    top_line_ = bottom_line_ = unknown_line;
    lost_line_count_ = 0;
    is_blanking_ = frame_rate_ != RefreshRate::mono;
}

void Glue::begin_line() {
    if (!is_shape_stable_ || has_mode_switch_) {
        previous_shape_ = shape_;
        samples_ = LineSamples(mode_);
        shape_cache_.begin_line();
        shape_ = shape_cache_.get_shape(samples_, previous_shape_);
        is_shape_stable_ = !previous_shape_.loses_sync && previous_shape_.right != RightEdge::missed;
        has_mode_switch_ = edge_moved_ = has_stabiliser_ = false;
        schedule_display_edge();
    }
    edge_due_ = is_line_displayed();
    reload_due_ = mode_.get_rate() != RefreshRate::mono && line_ == (mode_.fifty_hertz ? sync_fifty : sync_sixty) &&
                  (mode_.fifty_hertz || frame_rate_ == RefreshRate::hz_60);
}

void Glue::end_line() {
    if (shape_.right == RightEdge::open && shape_.left == LeftEdge::open && !has_stabiliser_ && is_fetching())
        unstabilised_switch_time_ = right_switch_time_;
    line_start_ += shape_.length;
    if (shape_.loses_sync) ++lost_line_count_;
    if (++line_ == get_lines_per_frame(frame_rate_)) {
        line_ = 0;
        top_line_ = unknown_line;
        vertical_blank_due_ = true;
    }
    update_vertical_state(samples_.get_vertical_rate());
    begin_line();
}

void Glue::update_vertical_state(RefreshRate rate) {
    const bool is_50_hz = rate == RefreshRate::hz_50;
    const bool is_60_hz = rate == RefreshRate::hz_60;
    switch (line_) {
    case unblank_sixty: is_blanking_ &= !is_60_hz; break;
    case unblank_fifty: is_blanking_ &= !is_50_hz; break;
    case blank_sixty: is_blanking_ |= is_60_hz; break;
    case blank_fifty: is_blanking_ |= is_50_hz; break;
    case top_sixty:
        if (!is_50_hz) top_line_ = line_;
        break;
    case top_fifty:
        if (is_50_hz || frame_rate_ != RefreshRate::hz_50) top_line_ = std::min(top_line_, line_);
        break;
    case bottom_sixty:
        if (is_60_hz) {
            bottom_line_ = line_;
        } else if (frame_rate_ == RefreshRate::hz_60) {
            bottom_line_ = sync_sixty;
        }
        break;
    case bottom_fifty:
        if (is_50_hz) {
            bottom_line_ = std::min(bottom_line_, line_);
        } else {
            bottom_line_ = std::min(bottom_line_, frame_rate_ == RefreshRate::mono ? bottom_mono : sync_fifty);
        }
        break;
    default: break;
    }
}

void Glue::schedule_display_edge() {
    int cycle = counts_starts_ ? shape_.get_display_start() : shape_.get_display_end();
    if (!counts_starts_ && shape_.right == RightEdge::open) cycle -= (is_ste_ ? 4 : 2) + 512 - shape_.length;
    // These two corrections match Hatari, in which the edge time depends on whether a switch has moved the edge.
    if (!edge_moved_ && shape_.length == get_line_length(RefreshRate::mono)) cycle -= 4;
    if (edge_moved_ && !is_ste_) ++cycle;
    edge_cycle_ = std::min<int>(cycle + timer_b_delay, shape_.length);
}

void Glue::update_next_event() {
    if (vertical_blank_due_) {
        next_event_ = Event::vertical_blank;
        next_event_time_ = line_start_ + get_vertical_blank_cycle(is_ste_);
    } else if (reload_due_) {
        next_event_ = Event::counter_reload;
        next_event_time_ = line_start_ + (is_ste_ ? 60 : 56);
    } else if (edge_due_) {
        next_event_ = Event::display_edge;
        next_event_time_ = get_edge_time();
    } else {
        next_event_ = Event::line_end;
        next_event_time_ = get_line_end();
    }
}

void Glue::process_event() {
    switch (next_event_) {
    case Event::vertical_blank:
        vertical_blank_due_ = false;
        ++frame_;
        begin_frame();
        schedule_vertical_blank();
        break;
    case Event::display_edge: edge_due_ = false; break;
    case Event::counter_reload: reload_due_ = false; break;
    case Event::line_end: end_line(); break;
    }
    update_next_event();
}

int Glue::count_identical_lines() const {
    if (!is_shape_stable_ || has_mode_switch_ || vertical_blank_due_ || reload_due_ || lost_line_count_ != 0) return 0;
    const auto* next_transition = std::ranges::upper_bound(transition_lines, line_);
    const int limit = std::min(next_transition == transition_lines.end() ? unknown_line : *next_transition,
                               get_lines_per_frame(frame_rate_));
    return limit - 1 - line_;
}

Cycles Glue::get_end_of_identical_lines() const {
    const int lines = count_identical_lines();
    return lines == 0 ? next_event_time_ : get_line_end() + Cycles{lines} * shape_.length;
}

int Glue::skip_lines(Cycles now) {
    if (now < get_line_end()) return 0;
    const Cycles lines = std::min<Cycles>((now - line_start_) / shape_.length, count_identical_lines());
    line_ += static_cast<int>(lines);
    line_start_ += lines * shape_.length;
    update_next_event();
    return static_cast<int>(lines);
}

[[gnu::flatten]] void Glue::set_mode(VideoMode mode, Cycles now) {
    if (mode == mode_) return;
    // On the ST, a resolution switch reaches the GLUE one cycle earlier than a frequency switch.
    const int lead_cycles = !is_ste_ && mode.resolution != mode_.resolution ? 1 : 0;
    const LineShape previous_shape = shape_;
    if (mode.resolution != mode_.resolution) {
        // Medium resolution in the left border also changes the number of words that the shifter consumes.
        const Cycles cycle = now - line_start_;
        has_stabiliser_ |= mode.resolution == Resolution::medium ||
                           (cycle >= first_stabiliser_cycle && cycle <= last_stabiliser_cycle);
    }
    mode_ = mode;
    has_mode_switch_ = true;
    samples_.switch_mode(mode, static_cast<int>(now - line_start_) - lead_cycles, shape_.length, is_ste_);
    shape_ = shape_cache_.get_shape(samples_, previous_shape_);
    if (previous_shape.right != RightEdge::open) right_switch_time_ = now;
    edge_moved_ |= shape_.left != previous_shape.left || shape_.right != previous_shape.right;
    schedule_display_edge();
    schedule_vertical_blank();
    update_next_event();
}

void Glue::set_counted_edge(bool start, Cycles now) {
    if (start == counts_starts_) return;
    counts_starts_ = start;
    schedule_display_edge();
    edge_due_ = is_line_displayed() && get_edge_time() > now;
    update_next_event();
}

void Glue::schedule_vertical_blank() {
    if (vertical_blank_due_) return;
    const Cycles lines = get_lines_per_frame(frame_rate_) - 1 - line_;
    next_vertical_blank_ =
        get_line_end() + lines * get_line_length(mode_.get_rate()) + get_vertical_blank_cycle(is_ste_);
}

Cycles Glue::get_earliest_edge_time(int count) const {
    if (edge_due_ && count == 1) return get_edge_time();
    if (line_ >= bottom_line_ + lost_line_count_) return never;
    const int length = get_line_length(mode_.get_rate());
    if (is_line_displayed() && is_shape_stable_ && !has_mode_switch_)
        return get_edge_time() + (edge_due_ ? count - 1 : count) * length;
    const int top = line_ < top_sixty ? top_sixty : top_fifty;
    return get_line_end() + (is_line_displayed() ? 0 : std::max(top - 1 - line_, 0)) * length;
}

}  // namespace wick::bench::st::chipset
