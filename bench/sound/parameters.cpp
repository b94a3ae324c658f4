#include "bench/sound/parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <span>
#include <utility>

namespace wick::bench::sound {
namespace {

constexpr Cycles end_of_time = std::numeric_limits<Cycles>::max() / 2;
constexpr u32 envelope_volume = 16;
/// A transient lasts less than this fraction of a frame.
constexpr Cycles transients_per_frame = 20;

/// A period in which a gate is open.
struct GateSpan {
    Cycles start = 0;
    Cycles end = end_of_time;
    u32 frame = 0;
    /// The times of the first and the last short gap in the span. Near one, the phase of a timer decides where it
    /// starts or ends.
    Cycles first_gap = end_of_time;
    Cycles last_gap = -end_of_time;
};
using GateSpans = std::vector<GateSpan>;

bool is_gate_open(Gate gate, const SoundRegisters& registers) {
    const auto index = static_cast<unsigned>(gate);
    if (gate <= Gate::volume_c) return has_volume(registers, index);
    if (gate <= Gate::tone_c) return is_tone_audible(registers, index - 3);
    const auto is_audible = gate == Gate::noise ? is_noise_audible : is_envelope_audible;
    return is_audible(registers, 0) || is_audible(registers, 1) || is_audible(registers, 2);
}

auto find_gate_spans(const SoundTrack& track) {
    // A channel whose volume a timer switches on and off is audible throughout.
    const Cycles max_bridged_cycles = track.cycles_per_frame / 2;
    std::array<GateSpans, static_cast<std::size_t>(Gate::always)> gates;
    SoundRegisters registers = track.initial_registers;
    SoundEvent last_restart{track.start_clock, static_cast<u32>(track.first_frame)};
    const auto update_gates = [&](const SoundEvent& event) {
        for (std::size_t index = 0; index < gates.size(); ++index) {
            GateSpans& spans = gates[index];
            const auto gate = static_cast<Gate>(index);
            const bool was_open = !spans.empty() && spans.back().end == end_of_time;
            if (is_gate_open(gate, registers) == was_open) continue;
            // The envelope's level depends on all that has happened to it since its restart.
            const SoundEvent& cause = gate == Gate::envelope ? last_restart : event;
            if (was_open) {
                spans.back().end = event.clock;
            } else if (!spans.empty() && cause.clock - spans.back().end < max_bridged_cycles) {
                spans.back().last_gap = std::exchange(spans.back().end, end_of_time);
                spans.back().first_gap = std::min(spans.back().first_gap, spans.back().last_gap);
            } else {
                spans.push_back({.start = cause.clock, .frame = cause.frame});
            }
        }
    };
    // A channel that selects the envelope just before a restart does not make the previous envelope audible.
    const SoundEvent* next_restart = track.events.data();
    const auto is_before_restart = [&](std::span<const SoundEvent> events) {
        const SoundEvent* const end = std::to_address(events.end());
        next_restart = std::ranges::find(std::max(next_restart, events.data()), end, sound_register::envelope_shape,
                                         &SoundEvent::register_index);
        return next_restart != end &&
               next_restart->clock < events.front().clock + track.cycles_per_frame / transients_per_frame;
    };
    update_gates(last_restart);
    for (std::span events(track.events); !events.empty(); events = events.subspan(1)) {
        const SoundEvent& event = events.front();
        registers[event.register_index] = event.value;
        const bool selects_envelope = sound_register::is_level(event.register_index) && event.value >= envelope_volume;
        if (event.register_index == sound_register::envelope_shape || (selects_envelope && is_before_restart(events)))
            last_restart = event;
        if (event.register_index >= sound_register::mixer && event.register_index <= sound_register::volume_c)
            update_gates(event);
    }
    return gates;
}

ParameterSegments list_changes(const SoundTrack& track) {
    ParameterSegments changes;
    std::array<std::vector<std::size_t>, sound_register::count> parameters_by_register;
    SoundRegisters registers = track.initial_registers;
    for (std::size_t i = 0; i + 1 < parameters.size(); ++i) {
        changes[i].push_back({track.start_clock, parameters[i].read_value(registers),
                              static_cast<u32>(track.first_frame), /*is_initial=*/true});
        for (u32 mask = parameters[i].get_register_mask(); mask != 0; mask &= mask - 1)
            parameters_by_register[std::countr_zero(mask)].push_back(i);
    }
    for (const SoundEvent& event : track.events) {
        registers[event.register_index] = event.value;
        for (const std::size_t i : parameters_by_register[event.register_index]) {
            const u32 value = parameters[i].read_value(registers);
            if (value != changes[i].back().value || parameters[i].kind == ParameterKind::envelope_restart)
                changes[i].push_back({event.clock, value, event.frame});
        }
    }
    static_assert(parameters.back().kind == ParameterKind::dma_samples);
    for (const DmaBlock& block : track.dma_blocks) {
        if (!block.is_partial) changes.back().push_back({block.clock, block.checksum, block.frame});
    }
    return changes;
}

/// Returns the parts of `changes` that lie in `spans`, and marks the transients.
std::vector<Segment> apply_gate(std::span<const Segment> changes, std::span<const GateSpan> spans, bool is_restart,
                                Cycles frame_cycles) {
    std::vector<Segment> segments;
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const Cycles end = i + 1 < changes.size() ? changes[i + 1].clock : end_of_time;
        while (!spans.empty() && spans.front().end <= changes[i].clock) spans = spans.subspan(1);
        for (const GateSpan& span : spans) {
            if (span.start >= end) break;
            Segment segment = changes[i];
            if (span.start > segment.clock) segment = {span.start, segment.value, span.frame};
            const bool has_timer_edge = (span.end < end && span.end - span.last_gap < frame_cycles) ||
                                        (span.start > changes[i].clock && span.first_gap - span.start < frame_cycles);
            segment.is_transient =
                std::min(end, span.end) - segment.clock < frame_cycles / (has_timer_edge ? 2 : transients_per_frame);
            const bool is_repetition = !is_restart && !segments.empty() && !segments.back().is_transient &&
                                       segments.back().value == segment.value;
            if (!is_repetition) segments.push_back(segment);
            if (is_restart) break;
        }
    }
    return segments;
}

/// Calls `visit(first, end)` for each maximal range of indices below `count` that satisfy `predicate`.
template <typename Predicate, typename Visitor>
void for_each_index_run(std::size_t count, Predicate predicate, Visitor visit) {
    for (std::size_t first = 0, end = 0; first < count; first = end + 1) {
        for (end = first; end < count && predicate(end);) ++end;
        if (end != first) visit(first, end);
    }
}

/// Returns the time from segment `index - 1` to segment `index`, or `end_of_time` if either is not a change.
Cycles get_preceding_interval(std::span<const Segment> segments, std::size_t index) {
    if (index == 0 || index >= segments.size() || segments[index - 1].is_initial) return end_of_time;
    return segments[index].clock - segments[index - 1].clock;
}

/// Times every interval except the rests: those of most of a frame, and long ones between much shorter ones.
void mark_beeper_intervals(std::span<Segment> segments, Cycles frame_cycles) {
    for (std::size_t i = 0; i < segments.size(); ++i) {
        const Cycles interval = get_preceding_interval(segments, i);
        segments[i].is_timed = interval < frame_cycles * 3 / 4;
        if (!segments[i].is_timed || interval < frame_cycles / 8) continue;
        Cycles longest_adjacent_interval = 0;
        for (const std::size_t adjacent_index : {i - 2, i - 1, i + 1, i + 2}) {
            if (const Cycles cycles = get_preceding_interval(segments, adjacent_index); cycles != end_of_time)
                longest_adjacent_interval = std::max(longest_adjacent_interval, cycles);
        }
        segments[i].is_timed = longest_adjacent_interval == 0 || interval <= 4 * longest_adjacent_interval;
    }
}

/// Marks the square waves that a timer makes from a volume or from envelope restarts.
void mark_oscillations(std::span<Segment> segments, Cycles frame_cycles) {
    constexpr std::size_t min_length = 6, margin = 2;
    const auto has_equal_values = [&](std::size_t first, std::size_t second) {
        return first < segments.size() && second < segments.size() && segments[first].value == segments[second].value;
    };
    const auto is_near = [&](std::size_t i) { return get_preceding_interval(segments, i) < frame_cycles * 3 / 4; };
    for_each_index_run(
        segments.size(),
        [&](std::size_t i) {
            return is_near(i) &&
                   (has_equal_values(i - 2, i) || has_equal_values(i, i + 2) || has_equal_values(i - 1, i + 1));
        },
        [&](std::size_t first, std::size_t end) {
            if (end - first < min_length) return;
            for (std::size_t i = first - std::min(first, margin); i < std::min(end + margin, segments.size()); ++i) {
                segments[i].is_oscillating = true;
                segments[i].is_timed = is_near(i);
            }
        });
}

/// Marks the waveforms of more than two steps that a timer repeats. They either have an exact period, or are slower
/// than a sample.
void mark_wave_tables(std::span<Segment> segments, Cycles frame_cycles) {
    constexpr std::size_t max_period = 16, min_length = 4;
    const auto mark_range = [&](std::size_t first, std::size_t end, std::size_t margin) {
        for (std::size_t i = first - std::min(first, margin); i < std::min(end + margin, segments.size()); ++i)
            segments[i].is_oscillating = true;
    };
    for_each_index_run(
        segments.size(),
        [&](std::size_t i) { return segments[i].is_timed && get_preceding_interval(segments, i) > frame_cycles / 80; },
        [&](std::size_t first, std::size_t end) {
            if (end - first >= min_length) mark_range(first, end, min_length);
        });
    for (std::size_t period = 3; period <= max_period; ++period) {
        for_each_index_run(
            segments.size(),
            [&](std::size_t i) {
                return i >= period && segments[i].is_timed && segments[i].value == segments[i - period].value;
            },
            [&](std::size_t first, std::size_t end) {
                if (end - first >= period + min_length) mark_range(first - period, end, period);
            });
    }
}

/// Times the intervals in each series of changes that is faster than a music player's updates.
void mark_fast_intervals(std::span<Segment> segments, Cycles frame_cycles) {
    constexpr std::size_t min_interval_count = 4;
    for_each_index_run(
        segments.size(), [&](std::size_t i) { return get_preceding_interval(segments, i) < frame_cycles / 8; },
        [&](std::size_t first, std::size_t end) {
            if (end - first < min_interval_count) return;
            for (std::size_t i = first; i < end; ++i) {
                segments[i].is_timed = true;
                segments[i - 1].is_transient = false;
            }
        });
}

}  // namespace

u32 Parameter::read_value(const SoundRegisters& registers) const {
    const u32 value = (mask > 0xFF ? load_le16(&registers[register_index]) : registers[register_index]) & mask;
    if (kind == ParameterKind::period) return std::max(value, 1U);
    return kind == ParameterKind::volume ? std::min(value, envelope_volume) : value;
}

std::string Parameter::format_value(u32 value) const {
    if (kind == ParameterKind::beeper) return value != 0 ? "high" : "low";
    if (kind == ParameterKind::enable) return value != 0 ? "off" : "on";
    if (kind == ParameterKind::volume && value == envelope_volume) return "the envelope";
    if (kind != ParameterKind::dma_mode) return fmt::format("{}", value);
    const auto mode = static_cast<u8>(value);
    return fmt::format("{} Hz {}", format_number(get_dma_sample_rate(mode)),
                       get_dma_channel_count(mode) == 1 ? "mono" : "stereo");
}

ParameterSegments extract_segments(const SoundTrack& track, bool ignores_gates) {
    const Cycles frame_cycles = track.cycles_per_frame;
    const auto gates = find_gate_spans(track);
    const GateSpans open_gate{{.start = track.start_clock}};
    ParameterSegments result = list_changes(track);
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Parameter& parameter = parameters[i];
        std::vector<Segment>& segments = result[i];
        const bool is_restart = parameter.kind == ParameterKind::envelope_restart;
        if (parameter.gate != Gate::always) {
            segments = apply_gate(segments, ignores_gates ? open_gate : gates[static_cast<std::size_t>(parameter.gate)],
                                  is_restart, frame_cycles);
        }
        if (parameter.kind == ParameterKind::beeper) {
            mark_beeper_intervals(segments, frame_cycles);
        } else if (parameter.kind < ParameterKind::setting) {
            mark_fast_intervals(segments, frame_cycles);
            // A restart has no value to tell it from the next, so one that has no effect must not be matched.
            if (is_restart) std::erase_if(segments, [](const Segment& segment) { return segment.is_transient; });
            if (is_restart || parameter.kind == ParameterKind::volume) mark_oscillations(segments, frame_cycles);
            if (parameter.kind == ParameterKind::volume) mark_wave_tables(segments, frame_cycles);
        }
    }
    return result;
}

}  // namespace wick::bench::sound
