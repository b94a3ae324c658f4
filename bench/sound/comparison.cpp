#include "bench/sound/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "bench/sound/segment_matcher.hpp"
#include "support/message_format.hpp"

namespace wick::bench::sound {
namespace {

TimingRules make_timing_rules(const SoundTrack& expected, const SoundTrack& actual, const ComparisonOptions& options) {
    // The ULA delays an OUT by up to 6 T-states. An ST's timer interrupt waits for an instruction or another handler.
    constexpr Cycles spectrum_jitter = 8, st_jitter = 256;
    TimingRules rules{
        .options = options,
        .frame_cycles = actual.cycles_per_frame,
        .jitter_cycles = get_model_cpu(actual.model) == Cpu::z80 ? spectrum_jitter : st_jitter,
        .frame_shift = actual.first_frame - expected.first_frame,
        .clock_shift = actual.first_frame * actual.cycles_per_frame - expected.first_frame * expected.cycles_per_frame,
        .expected_end_clock = expected.end_clock,
        .actual_end_clock = actual.end_clock,
        .has_contention = actual.model == Model::spectrum48 || actual.model == Model::spectrum128,
        .starts_during_run = !options.is_call && expected.first_frame > 0};
    if (options.is_call && !expected.events.empty() && !actual.events.empty())
        rules.clock_shift = actual.events.front().clock - expected.events.front().clock;
    return rules;
}

/// Converts the mismatch of one parameter to a SoundDifference.
class MismatchDescriber {
public:
    MismatchDescriber(const Parameter& parameter, const SegmentMismatch& mismatch, const SoundTrack& expected,
                      const SoundTrack& actual, const TimingRules& rules)
        : parameter_(parameter), mismatch_(mismatch), expected_(expected), actual_(actual), rules_(rules) {}

    SoundDifference describe_mismatch() const {
        const Segment* const expected = mismatch_.expected;
        const Segment* const actual = mismatch_.actual;
        const bool is_paired =
            mismatch_.is_interval || (expected && actual && is_same_update(*expected, *actual, rules_));
        const bool is_missing = !is_paired && expected &&
                                (!actual || actual->is_initial || expected->clock + mismatch_.offset < actual->clock);
        SoundDifference difference{.frame = is_missing ? expected->frame + rules_.frame_shift : actual->frame,
                                   .clock = is_missing ? expected->clock + mismatch_.offset : actual->clock,
                                   .register_mask = parameter_.get_register_mask(),
                                   .is_missing = is_missing};
        difference.expected_clock = is_paired ? expected->clock : difference.clock - mismatch_.offset;
        if (mismatch_.is_interval) difference.interval = mismatch_.actual_interval;
        if (parameter_.kind == ParameterKind::dma_samples && !is_missing)
            difference.dma_block = *std::ranges::lower_bound(actual_.dma_blocks, actual->clock, {}, &DmaBlock::clock);
        const std::string text = mismatch_.is_interval ? describe_interval() : describe_values(difference, is_paired);
        difference.message = fmt::format("{}: {}", parameter_.name, text);
        return difference;
    }

private:
    std::string describe_interval() const {
        const Cycles error = mismatch_.actual->clock - mismatch_.expected->clock - mismatch_.offset;
        return fmt::format("expected an interval of {}, got {}{}",
                           format_count(mismatch_.actual_interval - error, "cycle"),
                           format_number(mismatch_.actual_interval),
                           mismatch_.is_drift ? "; such differences add up to a change in pitch or pulse width" : "");
    }

    std::string describe_values(const SoundDifference& difference, bool is_paired) const {
        const Segment* const expected = is_paired || difference.is_missing ? mismatch_.expected : nullptr;
        const Segment* const actual = difference.is_missing ? nullptr : mismatch_.actual;
        const std::string expected_text = describe_value(expected, expected_, difference.expected_clock);
        const std::string actual_text = describe_value(actual, actual_, difference.clock);
        if (parameter_.kind == ParameterKind::dma_samples && expected && actual)
            return "the 10 ms of samples that start in this frame differ";
        std::string text = fmt::format("expected {}, got {}", expected_text, actual_text);
        if (!is_paired && mismatch_.expected && mismatch_.actual && !mismatch_.actual->is_initial &&
            !mismatch_.expected->is_initial && mismatch_.expected->value == mismatch_.actual->value) {
            text += difference.is_missing
                        ? fmt::format("; the next such change is in frame {}", mismatch_.actual->frame)
                        : fmt::format("; the next such change is expected in frame {}",
                                      mismatch_.expected->frame + rules_.frame_shift);
        }
        return text;
    }

    /// Describes the value that `segment` sets or, if it is null, the value that `track` has at `clock`.
    std::string describe_value(const Segment* segment, const SoundTrack& track, Cycles clock) const {
        if (parameter_.kind == ParameterKind::dma_samples) return segment ? "samples" : "silence";
        if (parameter_.kind == ParameterKind::envelope_restart) {
            if (!segment) return "no restart";
            return fmt::format("{}shape {}", segment->is_initial ? "" : "a restart with ", segment->value);
        }
        if (parameter_.kind == ParameterKind::beeper && !(segment && segment->is_initial))
            return !segment ? "no edge" : segment->value != 0 ? "a rising edge" : "a falling edge";
        return parameter_.format_value(segment ? segment->value : parameter_.read_value(track.get_registers_at(clock)));
    }

    const Parameter& parameter_;
    const SegmentMismatch& mismatch_;
    const SoundTrack& expected_;
    const SoundTrack& actual_;
    const TimingRules& rules_;
};

std::optional<SoundDifference> compare_lengths(const SoundTrack& expected, const SoundTrack& actual) {
    const i64 expected_count = expected.last_frame - expected.first_frame;
    const i64 actual_count = actual.last_frame - actual.first_frame;
    if (expected_count == actual_count) return std::nullopt;
    const i64 common_count = std::min(expected_count, actual_count);
    return SoundDifference{.message = fmt::format("the run has {}, but the expected sound has {}",
                                                  format_count(actual_count, "frame"), format_number(expected_count)),
                           .frame = actual.first_frame + common_count,
                           .clock = actual.start_clock + common_count * actual.cycles_per_frame,
                           .expected_clock = expected.start_clock + common_count * expected.cycles_per_frame};
}

}  // namespace

std::optional<SoundDifference> find_sound_difference(const SoundTrack& expected, const SoundTrack& actual,
                                                     const ComparisonOptions& options) {
    std::optional<SoundDifference> first = options.is_cut_off ? compare_lengths(expected, actual) : std::nullopt;
    if (expected.initial_registers == actual.initial_registers && expected.first_frame == actual.first_frame &&
        expected.events == actual.events && expected.dma_blocks.empty() && actual.dma_blocks.empty())
        return first;

    const TimingRules rules = make_timing_rules(expected, actual, options);
    const ParameterSegments expected_segments = extract_segments(expected, options.is_call);
    const ParameterSegments actual_segments = extract_segments(actual, options.is_call);
    bool is_first_oscillating = false;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const std::optional mismatch =
            match_segments(parameters[i].kind, expected_segments[i], actual_segments[i], rules);
        if (!mismatch) continue;
        SoundDifference difference =
            MismatchDescriber(parameters[i], *mismatch, expected, actual, rules).describe_mismatch();
        // A timer's square wave often follows a tone period, whose difference is then the clearer one to report.
        const bool is_oscillating = mismatch->expected && mismatch->expected->is_oscillating;
        if (first && std::pair(difference.frame, is_oscillating) >= std::pair(first->frame, is_first_oscillating))
            continue;
        first = std::move(difference);
        is_first_oscillating = is_oscillating;
    }
    return first;
}

}  // namespace wick::bench::sound
