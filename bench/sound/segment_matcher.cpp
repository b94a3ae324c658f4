// Pairs two sequences of segments in one pass. An untimed segment matches an equal one of the same frame. A timed one
// must also follow its predecessor by the same interval, apart from jitter and from occasional discontinuities. The
// allowance for those is a token bucket, which matching intervals refill.
#include "bench/sound/segment_matcher.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <ranges>

namespace wick::bench::sound {
namespace {

/// The tolerated error in pitch is 1 part in 500, or 3.5 cents.
constexpr Cycles pitch_precision = 500;
/// Port contention slows an engine in uncontended memory by at most this fraction.
constexpr Cycles contention_divisor = 16;

/// A position in a sequence of segments.
struct SegmentCursor {
    std::span<const Segment> segments;
    std::size_t index = 0;

    const Segment* find_segment(std::size_t distance = 0) const {
        return index + distance < segments.size() ? &segments[index + distance] : nullptr;
    }
    /// Returns the cycles from the previous segment to the one at `distance`, which must have a predecessor.
    Cycles get_interval(std::size_t distance = 0) const {
        return segments[index + distance].clock - segments[index + distance - 1].clock;
    }
    /// Returns the segments that start within `cycles` of `clock`.
    std::span<const Segment> get_segments_near(Cycles clock, Cycles cycles) const {
        return {std::ranges::lower_bound(segments, clock - cycles, {}, &Segment::clock),
                std::ranges::upper_bound(segments, clock + cycles, {}, &Segment::clock)};
    }
};

class SegmentMatcher {
public:
    SegmentMatcher(ParameterKind kind, std::span<const Segment> expected, std::span<const Segment> actual,
                   const TimingRules& rules)
        : kind_(kind),
          rules_(rules),
          frame_cycles_(rules.frame_cycles),
          discontinuity_cost_(frame_cycles_ / (is_beeper() ? 2 : 8)),
          max_credit_(6 * discontinuity_cost_),
          expected_{expected},
          actual_{actual},
          offset_(rules.clock_shift),
          credit_(is_beeper() ? 0 : max_credit_) {}

    std::optional<SegmentMismatch> find_mismatch() {
        for (;;) {
            skip_repetitions(expected_);
            skip_repetitions(actual_);
            const Segment* const expected = expected_.find_segment();
            const Segment* const actual = actual_.find_segment();
            if (!expected && !actual) return std::nullopt;
            const bool has_equal_values = expected && actual && expected->value == actual->value;
            if (has_equal_values && accept_timing(*expected, *actual)) {
                record_match();
            } else if (!skip_transient(expected, actual) && !resynchronize()) {
                if (!has_equal_values && is_beyond_end(expected, actual)) return std::nullopt;
                if (!has_equal_values || !is_interval_compared(*expected, *actual))
                    return SegmentMismatch{expected, actual, offset_};
                return first_discontinuity_.value_or(describe_interval());
            }
        }
    }

private:
    bool is_beeper() const { return kind_ == ParameterKind::beeper; }
    bool has_previous_change() const {
        return last_expected_ && !last_expected_->is_initial && !last_actual_->is_initial;
    }

    /// Skips the segments that restore the last matched value after a transient.
    void skip_repetitions(SegmentCursor& cursor) const {
        if (!last_expected_ || kind_ == ParameterKind::envelope_restart || kind_ == ParameterKind::dma_samples) return;
        while (cursor.find_segment() && cursor.find_segment()->value == last_expected_->value) ++cursor.index;
    }

    bool skip_transient(const Segment* expected, const Segment* actual) {
        const bool can_skip_expected = expected && expected->is_transient,
                   can_skip_actual = actual && actual->is_transient;
        if (!can_skip_expected && !can_skip_actual) return false;
        const bool is_expected_first =
            !can_skip_actual || (can_skip_expected && expected->clock + offset_ <= actual->clock);
        ++(is_expected_first ? expected_ : actual_).index;
        return true;
    }

    void record_match() {
        is_drifting_ = false;
        last_expected_ = &expected_.segments[expected_.index++];
        last_actual_ = &actual_.segments[actual_.index++];
        if (has_previous_change()) offset_ = last_actual_->clock - last_expected_->clock;
    }

    /// Returns whether each remaining segment would have come after the end of the other recording.
    bool is_beyond_end(const Segment* expected, const Segment* actual) const {
        // The other recording's last DMA block is incomplete, and so absent.
        const Cycles margin = frame_cycles_ * (kind_ == ParameterKind::dma_samples ? 5 : 1) / 8;
        if (expected && actual) return false;
        if (!rules_.options.is_cut_off) {
            // A run that stops at an address still cuts off the sound that a timer or the DMA plays in the background.
            const Segment& segment = expected ? *expected : *actual;
            const Cycles end_clock = expected ? rules_.expected_end_clock : rules_.actual_end_clock;
            const bool is_background = kind_ == ParameterKind::dma_samples || (!is_beeper() && segment.is_oscillating);
            if (!is_background || !has_previous_change() || segment.clock < end_clock - 2 * frame_cycles_) return false;
        }
        return expected ? expected->clock + offset_ >= rules_.actual_end_clock - margin
                        : actual->clock - offset_ >= rules_.expected_end_clock - margin;
    }

    SegmentMismatch describe_interval() const {
        const Segment* const actual = actual_.find_segment();
        return {expected_.find_segment(), actual, offset_, true, is_drifting_, actual->clock - last_actual_->clock};
    }

    /// Returns whether the time since the previous change matters: in a waveform, or between two changes in a frame.
    bool is_interval_compared(const Segment& expected, const Segment& actual) const {
        return has_previous_change() && kind_ < ParameterKind::setting &&
               (expected.is_timed || (!is_beeper() && !last_expected_->is_transient && !last_actual_->is_transient &&
                                      expected.frame == last_expected_->frame && actual.frame == last_actual_->frame));
    }

    bool accept_timing(const Segment& expected, const Segment& actual) {
        if (expected.is_initial || actual.is_initial) {
            // A value from before the recording stands for no restart.
            return expected.is_initial == actual.is_initial ||
                   (kind_ != ParameterKind::envelope_restart && is_same_update(expected, actual, rules_));
        }
        const std::optional<Cycles> tolerance = rules_.options.tolerance;
        const Cycles error = actual.clock - expected.clock - offset_;
        if (!is_interval_compared(expected, actual)) {
            const bool has_same_interval =
                has_previous_change() && std::abs(error) <= tolerance.value_or(rules_.jitter_cycles);
            if (!has_same_interval && !is_same_update(expected, actual, rules_)) return false;
            pitch_error_ = 0;
            first_discontinuity_.reset();
            if (!is_beeper()) credit_ = max_credit_;
            return true;
        }
        if (!expected.is_timed) return std::abs(error) <= std::max(frame_cycles_ / 10, tolerance.value_or(0));
        if (tolerance) return std::abs(error) <= *tolerance;
        const Cycles interval = expected.clock - last_expected_->clock;
        // An interval may contain many contended OUTs that do not change the level.
        const Cycles contention_cycles = rules_.has_contention ? interval / contention_divisor : 0;
        if (std::abs(error) <= rules_.jitter_cycles + contention_cycles &&
            accept_jitter(error, interval, expected.value != 0))
            return true;
        return std::abs(error) > rules_.jitter_cycles && accept_discontinuity(error, interval);
    }

    /// Accumulates a small `error`. Jitter cancels out, but a wrong pitch or pulse width does not.
    bool accept_jitter(Cycles error, Cycles interval, bool is_rising) {
        constexpr double pulse_width_decay = 63.0 / 64;
        Cycles pitch_error = pitch_error_ + error * pitch_precision;
        pitch_error -= std::clamp(pitch_error, -interval, interval);
        const double pulse_width_error =
            is_beeper() ? pulse_width_error_ * pulse_width_decay + static_cast<double>(is_rising ? error : -error) : 0;
        // For as long as the offset, one run is slowed by the contended part of the frame and the other is not.
        const Cycles phase = std::abs(offset_ - rules_.frame_shift * frame_cycles_) % frame_cycles_;
        const Cycles contention_cycles =
            rules_.has_contention ? std::min(phase, frame_cycles_ - phase) / contention_divisor : 0;
        is_drifting_ =
            std::abs(pitch_error) > (4 * rules_.jitter_cycles + contention_cycles) * pitch_precision ||
            std::abs(pulse_width_error) >
                static_cast<double>(12 * rules_.jitter_cycles + std::min(contention_cycles, 48 * rules_.jitter_cycles));
        if (is_drifting_ || credit_ >= 2 * discontinuity_cost_) first_discontinuity_.reset();
        if (is_drifting_) return false;
        pitch_error_ = pitch_error;
        pulse_width_error_ = pulse_width_error;
        credit_ = std::min(credit_ + std::min(interval, discontinuity_cost_ / (is_beeper() ? 8 : 1)), max_credit_);
        return true;
    }

    /// A faster beeper engine has shorter gaps between its notes. A timer's interrupt may be delayed, or its phase
    /// reset.
    bool accept_discontinuity(Cycles error, Cycles interval) {
        const bool is_tolerable = is_beeper() ? error >= -frame_cycles_ / 20 && error <= 4 * rules_.jitter_cycles
                                              : std::abs(error) <= frame_cycles_ / 2 && !is_dropout(interval + error);
        if (!is_tolerable) first_discontinuity_.reset();
        if (!is_tolerable || credit_ < discontinuity_cost_) return false;
        if (!first_discontinuity_) first_discontinuity_ = describe_interval();
        credit_ -= discontinuity_cost_;
        return true;
    }

    /// Returns whether the actual `interval` is much longer than any in the expected waveform around this time.
    bool is_dropout(Cycles interval) const {
        const std::span nearby = expected_.get_segments_near(last_expected_->clock, frame_cycles_);
        Cycles longest = 0;
        for (std::size_t i = 1; i < nearby.size(); ++i) {
            if (nearby[i].is_timed) longest = std::max(longest, nearby[i].clock - nearby[i - 1].clock);
        }
        // A restarted timer may first finish a period of its previous, lower note.
        return interval > (longest > frame_cycles_ / 16 ? 4 : 2) * longest + rules_.jitter_cycles;
    }

    /// Skips segments of both waveforms up to the nearest point from which they match again. That is needed where a
    /// faster player changes a timer effect at another point of its period, and at the start of a step.
    bool resynchronize() {
        constexpr std::size_t max_skip_count = 256;
        const bool is_at_start = rules_.starts_during_run && !has_previous_change();
        if (is_drifting_ ||
            (!is_at_start && (is_beeper() || rules_.options.tolerance || credit_ < discontinuity_cost_)))
            return false;
        const std::size_t max_expected = count_skippable(expected_, actual_, offset_, is_at_start, max_skip_count);
        const std::size_t max_actual = count_skippable(actual_, expected_, -offset_, is_at_start, max_skip_count);
        for (std::size_t total = 1; total <= max_expected + max_actual; ++total) {
            for (std::size_t count = total - std::min(total, max_actual); count <= std::min(total, max_expected);
                 ++count) {
                const std::optional<Cycles> cost = find_skip_cost(count, total - count, is_at_start);
                if (!cost) continue;
                if (*cost > credit_) return false;
                credit_ -= *cost;
                expected_.index += count;
                actual_.index += total - count;
                if (expected_.find_segment() && actual_.find_segment()) record_match();
                return true;
            }
        }
        return !is_at_start && (skip_last_period(expected_, actual_) || skip_last_period(actual_, expected_));
    }

    /// Returns how many segments at `cursor` are part of a waveform, lie within half a frame, and have values that the
    /// `other` sequence has too around that time, which is `offset` later.
    std::size_t count_skippable(const SegmentCursor& cursor, const SegmentCursor& other, Cycles offset,
                                bool is_at_start, std::size_t max_count) const {
        const Segment* const first = cursor.find_segment();
        if (!first) return 0;
        const bool is_dma = kind_ == ParameterKind::dma_samples;
        const std::span nearby = other.get_segments_near(first->clock + offset, frame_cycles_ * 3 / 2);
        std::size_t count = 0;
        for (; count < max_count; ++count) {
            const Segment* const segment = cursor.find_segment(count);
            const Segment* const next = cursor.find_segment(count + 1);
            if (!segment || segment->clock - first->clock > frame_cycles_ / 2) break;
            if (is_at_start && (is_dma || (segment->is_initial && next && cursor.find_segment(count + 2) &&
                                           cursor.find_segment(count + 2)->is_timed)))
                continue;
            if (!(segment->is_timed || (next && next->is_timed)) ||
                !std::ranges::contains(nearby, segment->value, &Segment::value))
                break;
        }
        return count;
    }

    /// Returns the credit that it costs to skip these numbers of segments, if the sequences then match.
    std::optional<Cycles> find_skip_cost(std::size_t expected_count, std::size_t actual_count, bool is_at_start) const {
        const Segment* const expected = expected_.find_segment(expected_count);
        const Segment* const actual = actual_.find_segment(actual_count);
        if (!expected && !actual)
            return last_expected_ && ends_with_same_value() ? std::optional<Cycles>(0) : std::nullopt;
        if (!expected || !actual || expected->value != actual->value || expected->is_initial || actual->is_initial)
            return std::nullopt;
        const Cycles error = actual->clock - expected->clock - offset_;
        if (std::abs(error) > frame_cycles_ / 2 && !is_same_update(*expected, *actual, rules_)) return std::nullopt;
        if (!has_matching_intervals(expected_count, actual_count)) return std::nullopt;
        if (is_at_start)
            return expected_count == 0 || actual_count == 0 || kind_ != ParameterKind::dma_samples
                       ? std::optional<Cycles>(0)
                       : std::nullopt;
        for (std::size_t i = 0; i <= actual_count && last_expected_; ++i) {
            const bool is_in_waveform = i < actual_count ? actual_.find_segment(i)->is_timed : expected->is_timed;
            if (is_in_waveform && actual_.index + i != 0 && is_dropout(actual_.get_interval(i))) return std::nullopt;
        }
        const auto is_oscillating = [](const SegmentCursor& cursor, std::size_t count) {
            return std::ranges::all_of(cursor.segments.subspan(cursor.index, count), &Segment::is_oscillating);
        };
        const bool is_glitch =
            expected_count == actual_count && std::abs(error) <= rules_.jitter_cycles && !has_level_change();
        if (!is_glitch && is_oscillating(expected_, expected_count) && is_oscillating(actual_, actual_count))
            return discontinuity_cost_;
        // A sample may be cut short by the next, which moves the rest in time. It may not have different contents.
        const bool is_cut = (expected_count == 0 || actual_count == 0) && std::abs(error) > rules_.jitter_cycles;
        return is_cut ? max_credit_ : std::numeric_limits<Cycles>::max();
    }

    /// Returns whether the expected waveform has different values before and after the cursor.
    bool has_level_change() const {
        constexpr std::size_t window_size = 24;
        const auto collect_values = [&](std::size_t first, std::size_t end) {
            u64 mask = 0;
            for (std::size_t i = first; i < std::min(end, expected_.segments.size()); ++i)
                mask |= u64{1} << expected_.segments[i].value % 64;
            return mask;
        };
        const std::size_t index = expected_.index;
        return collect_values(index - std::min(index, window_size), index) !=
               collect_values(index + 1, index + 1 + window_size);
    }

    /// Skips the last period of a square wave at `cursor`, if the `other` wave has stopped just before it.
    bool skip_last_period(SegmentCursor& cursor, const SegmentCursor& other) {
        const auto is_timed = [](const Segment* segment) { return segment && segment->is_timed; };
        if (!last_expected_ || !last_expected_->is_oscillating || is_timed(other.find_segment()) ||
            !is_timed(cursor.find_segment()) || !is_timed(cursor.find_segment(1)) || is_timed(cursor.find_segment(2)) ||
            cursor.find_segment(1)->value != last_expected_->value || cursor.index < 2 ||
            cursor.find_segment()->value != cursor.segments[cursor.index - 2].value)
            return false;
        cursor.index += 2;
        return true;
    }

    bool ends_with_same_value() const {
        return expected_.segments.back().value == actual_.segments.back().value &&
               expected_.segments.back().is_oscillating && actual_.segments.back().is_oscillating;
    }

    /// Returns whether the segments after the skipped ones match for a few intervals, or to the end of both waveforms.
    bool has_matching_intervals(std::size_t expected_count, std::size_t actual_count) const {
        const Cycles tolerance = rules_.options.tolerance.value_or(rules_.jitter_cycles);
        const std::size_t interval_count = is_beeper()                                              ? 64
                                           : expected_.find_segment(expected_count)->is_oscillating ? 2
                                                                                                    : 8;
        for (std::size_t i = 1; i <= interval_count; ++i) {
            const Segment* const expected = expected_.find_segment(expected_count + i);
            const Segment* const actual = actual_.find_segment(actual_count + i);
            if (!expected || !actual) return expected == actual || is_beyond_end(expected, actual);
            if (!expected->is_timed && !actual->is_timed) break;
            if (expected->value != actual->value || std::abs(expected_.get_interval(expected_count + i) -
                                                             actual_.get_interval(actual_count + i)) > tolerance)
                return false;
        }
        return true;
    }

    const ParameterKind kind_;
    const TimingRules& rules_;
    const Cycles frame_cycles_;
    const Cycles discontinuity_cost_;
    const Cycles max_credit_;
    SegmentCursor expected_, actual_;
    const Segment* last_expected_ = nullptr;
    const Segment* last_actual_ = nullptr;
    Cycles offset_;  ///< the actual clock minus the expected clock, at the last match of two changes
    Cycles credit_;
    Cycles pitch_error_ = 0;  ///< the sum of the errors times `pitch_precision`, less the elapsed cycles
    double pulse_width_error_ = 0;
    bool is_drifting_ = false;
    /// The start of the series of discontinuities that is using up the credit.
    std::optional<SegmentMismatch> first_discontinuity_;
};

}  // namespace

bool is_same_update(const Segment& expected, const Segment& actual, const TimingRules& rules) {
    return (!rules.options.is_call && expected.frame + rules.frame_shift == actual.frame) ||
           std::abs(actual.clock - expected.clock - rules.clock_shift) <= rules.frame_cycles / 2;
}

std::optional<SegmentMismatch> match_segments(ParameterKind kind, std::span<const Segment> expected,
                                              std::span<const Segment> actual, const TimingRules& rules) {
    return SegmentMatcher(kind, expected, actual, rules).find_mismatch();
}

}  // namespace wick::bench::sound
