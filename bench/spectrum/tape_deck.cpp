#include "bench/spectrum/tape_deck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "linker/formats/tap.hpp"

namespace wick::bench::spectrum {
namespace {

using linker::object::TapeEdge;
using SegmentKind = linker::object::TapeSegment::Kind;

// What the ROM's loader accepts, in T-states. A bit is a pair of pulses.
constexpr Cycles min_pilot_pulse = 1650, max_pilot_pulse = 3300, max_sync_pulse = 1070;
constexpr Cycles max_zero_bit = 2440, max_one_bit = 5440;
constexpr u32 min_pilot_count = 512;
constexpr u32 pulses_per_byte = 16;

constexpr Cycles max_polling_interval = 500;
constexpr u32 reads_to_start = 32;
/// Playback stops after `idle_periods_to_stop` consecutive periods with fewer than `reads_to_continue` reads.
constexpr Cycles polling_period = 70'000;
constexpr u32 reads_to_continue = 64, idle_periods_to_stop = 2;
/// Playback also stops after this many T-states without a read. It exceeds the one-second delay that the ROM's loader,
/// and most loaders derived from it, make during the pilot tone.
constexpr Cycles read_timeout = 4'000'000;

bool is_silent(const linker::object::TapeSegment& segment) { return segment.kind >= SegmentKind::pause; }
bool is_stop(const linker::object::TapeSegment& segment, bool is_48k) {
    return segment.kind == SegmentKind::stop || (segment.kind == SegmentKind::stop_48k && is_48k);
}
bool is_pilot_pulse(Cycles length) { return length >= min_pilot_pulse && length <= max_pilot_pulse; }

}  // namespace

bool TapeDeck::is_at_end(const Tape* tape) const {
    if (tape == nullptr || segment_index_ >= tape->signal.size()) return true;
    const bool is_in_block = pulse_index_ != 0 && tape->signal[segment_index_].kind == SegmentKind::data;
    return std::ranges::all_of(std::span(tape->signal).subspan(segment_index_ + (is_in_block ? 1 : 0)), is_silent);
}

void TapeDeck::skip_segment() {
    ++segment_index_;
    pulse_index_ = 0;
}

const TapeDeck::Segment* TapeDeck::find_segment(const Tape& tape) {
    for (; segment_index_ < tape.signal.size(); skip_segment()) {
        if (pulse_index_ < tape.signal[segment_index_].pulse_count) return &tape.signal[segment_index_];
    }
    return nullptr;
}

TapeDeck::Pulse TapeDeck::get_next_pulse(const Tape& tape, const Segment& segment) const {
    switch (segment.kind) {
    case SegmentKind::data: {
        const u32 bit = pulse_index_ / 2;
        const bool is_one = (tape.blocks[segment.index][bit / 8] << bit % 8 & 0x80) != 0;
        return {is_one ? segment.one_length : segment.pulse_length, !level_};
    }
    case SegmentKind::pulses: {
        const auto [length, edge] = tape.pulses[segment.index + pulse_index_];
        return {length, edge == TapeEdge::toggle ? !level_ : edge == TapeEdge::none ? level_ : edge == TapeEdge::high};
    }
    case SegmentKind::pause: {
        constexpr u32 edge_length = linker::formats::tape_cycles_per_millisecond;
        const bool ends_pulse = segment_index_ != 0 && !is_silent(tape.signal[segment_index_ - 1]);
        return pulse_index_ == 0 ? Pulse{edge_length, ends_pulse && !level_}
                                 : Pulse{segment.pulse_length - edge_length, false};
    }
    default: return {segment.pulse_length, !level_};
    }
}

u32 TapeDeck::start_pulse(const Tape& tape, const Segment& segment) {
    const Pulse pulse = get_next_pulse(tape, segment);
    level_ = pulse.level;
    block_number_ = segment.block_number;
    if (++pulse_index_ == segment.pulse_count) skip_segment();
    return pulse.length;
}

Cycles TapeDeck::measure_interval(const Tape& tape) {
    const Segment* segment = find_segment(tape);
    if (segment == nullptr) return read_timeout;
    Cycles length = start_pulse(tape, *segment);
    // A pulse of no length only changes the polarity of the later ones.
    for (bool level = level_; (segment = find_segment(tape)) != nullptr; length += start_pulse(tape, *segment)) {
        const Pulse next = get_next_pulse(tape, *segment);
        if (length == 0) level = next.level;
        if (next.length != 0 && next.level != level) break;
    }
    return length;
}

bool TapeDeck::find_data(const Tape& tape) {
    stop_playback(tape);
    last_loader_read_.reset();
    for (u32 pilot_count = 0; const Segment* const segment = find_segment(tape);) {
        if (segment->kind == SegmentKind::data) {
            pilot_count = 0;
            skip_segment();
        } else if (segment->kind == SegmentKind::tone && segment->pulse_length > max_sync_pulse) {
            pilot_count = is_pilot_pulse(segment->pulse_length) ? pilot_count + segment->pulse_count - pulse_index_ : 0;
            level_ ^= (segment->pulse_count - pulse_index_) % 2 != 0;
            skip_segment();
        } else if (const Cycles length = measure_interval(tape);
                   length > max_sync_pulse || pilot_count < min_pilot_count) {
            pilot_count = is_pilot_pulse(length) ? pilot_count + 1 : 0;
        } else {
            measure_interval(tape);
            return true;
        }
    }
    return false;
}

std::optional<u8> TapeDeck::read_byte(const Tape& tape) {
    const Segment* const segment = find_segment(tape);
    if (segment != nullptr && segment->kind == SegmentKind::data && segment->is_standard &&
        pulse_index_ % pulses_per_byte == 0 && pulse_index_ + pulses_per_byte < segment->pulse_count) {
        pulse_index_ += pulses_per_byte;
        return tape.blocks[segment->index][pulse_index_ / pulses_per_byte - 1];
    }
    u32 byte = 0;
    for (int bit = 0; bit < 8; ++bit) {
        Cycles length = measure_interval(tape);
        if (length <= max_one_bit) length += measure_interval(tape);
        if (length > max_one_bit) return std::nullopt;
        byte = byte << 1 | (length > max_zero_bit ? 1 : 0);
    }
    return static_cast<u8>(byte);
}

/// A loader polls rapidly, and so does a program that waits for a key. A loader is recognised by counting in B or by
/// selecting no keyboard row. That is not required before a signal that only a custom loader can read,
/// unless the tape has a stop there.
bool TapeDeck::is_loader_poll(const Tape& tape, const Poll& poll) {
    const Cycles interval = poll.clock - std::exchange(last_read_, poll.clock);
    const u32 b_delta = (poll.b - std::exchange(last_b_, poll.b)) & 0xFF;
    if (interval > max_polling_interval) return false;
    const bool is_counting = b_delta == 1 || b_delta == 0xFF;
    if (poll.port >> 8 == 0xFF) return true;
    const auto next = std::find_if_not(tape.signal.begin() + segment_index_, tape.signal.end(), is_silent);
    // After the end of the tape, a read of any keyboard row but that of BREAK is unlikely to be a loader's.
    if (next == tape.signal.end()) return is_counting && poll.port >> 8 == 0x7F;
    if (is_counting || next->is_standard) return is_counting;
    return is_playing_ || std::none_of(tape.signal.begin() + segment_index_, next,
                                       [&](const Segment& segment) { return is_stop(segment, poll.is_48k); });
}

void TapeDeck::start_playback(const Tape& tape, Cycles clock) {
    // Playback resumes after a stop, and omits the pause before a standard block, whose pilot tone is long enough.
    const auto next = std::find_if_not(tape.signal.begin() + segment_index_, tape.signal.end(), is_silent);
    for (auto segment = tape.signal.begin() + segment_index_; segment != next; ++segment) {
        if (segment->kind == SegmentKind::pause && next != tape.signal.end() && !next->is_standard) continue;
        segment_index_ = static_cast<u32>(segment - tape.signal.begin());
        skip_segment();
    }
    is_playing_ = segment_index_ < tape.signal.size();
    if (!is_playing_) return;
    pulse_end_ = period_start_ = clock;
    poll_count_ = idle_period_count_ = 0;
}

/// The tape runs on for a few frames after a loader has finished, so an interrupted tone restarts from its beginning.
void TapeDeck::stop_playback(const Tape& tape) {
    if (is_playing_ && segment_index_ < tape.signal.size() && tape.signal[segment_index_].kind == SegmentKind::tone)
        pulse_index_ = 0;
    is_playing_ = false;
    poll_count_ = 0;
}

void TapeDeck::play_until(const Tape& tape, const Poll& poll) {
    while (is_playing_ && poll.clock >= pulse_end_) {
        const bool is_end = segment_index_ >= tape.signal.size();
        const Segment* const segment = is_end ? nullptr : &tape.signal[segment_index_];
        if (is_end || is_stop(*segment, poll.is_48k)) {
            // An edge ends the last pulse.
            if (segment_index_ != 0 && !is_silent(tape.signal[segment_index_ - 1])) level_ = !level_;
            last_loader_read_.reset();
            stop_playback(tape);
        } else if (segment->pulse_count == 0) {
            skip_segment();
        } else {
            pulse_end_ += start_pulse(tape, *segment);
        }
    }
}

bool TapeDeck::read_level(const Tape& tape, const Poll& poll) {
    if (is_playing_ && poll.clock - last_read_ > read_timeout) stop_playback(tape);
    const bool is_loader = is_loader_poll(tape, poll);
    if (!is_playing_) {
        // The level of a stopped tape decays to low, once the loader has had time to see the last edge.
        if (level_ && poll.clock - pulse_end_ > linker::formats::tape_cycles_per_millisecond) level_ = false;
        // One read between two series, at which the loader reloads its counter, does not end the series.
        poll_count_ = is_loader ? std::min(poll_count_ + 1, reads_to_start) : poll_count_ / 2;
        if (poll_count_ < reads_to_start) return level_;
        start_playback(tape, poll.clock);
    }
    if (is_loader) last_loader_read_ = poll.clock;
    if (!is_playing_) return level_;

    poll_count_ += is_loader ? 1 : 0;
    if (poll.clock - period_start_ >= polling_period) {
        idle_period_count_ = std::exchange(poll_count_, 0) < reads_to_continue ? idle_period_count_ + 1 : 0;
        period_start_ = poll.clock;
        if (idle_period_count_ == idle_periods_to_stop) stop_playback(tape);
    }
    play_until(tape, poll);
    return level_;
}

std::optional<std::string> TapeDeck::describe_wait(const Tape& tape, Cycles clock) const {
    if (!last_loader_read_) return std::nullopt;
    // Only a loader that is in a pilot tone may have stopped polling for longer than a frame.
    const bool is_in_tone = is_playing_ && pulse_index_ != 0 && tape.signal[segment_index_].kind == SegmentKind::tone &&
                            last_read_ == *last_loader_read_;
    if (clock - *last_loader_read_ > (is_in_tone ? read_timeout : polling_period)) return std::nullopt;
    if (!is_playing_) return "a tape loader is waiting for a signal after the end of the tape";
    return fmt::format("a tape loader is still reading block {} of {}", block_number_, tape.signal.back().block_number);
}

void TapeDeck::reset_clock(Cycles clock) {
    for (Cycles* time : {&period_start_, &pulse_end_, &last_read_}) *time -= clock;
    if (last_loader_read_) *last_loader_read_ -= clock;
}

}  // namespace wick::bench::spectrum
