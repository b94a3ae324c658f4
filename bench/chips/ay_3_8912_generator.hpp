#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/chips/ay_3_8912.hpp"

namespace wick::bench::chips {

/// The signal path of the AY-3-8912 and the YM2149. Time is in ticks of 8 chip clocks. It advances from one change of
/// the output to the next, not tick by tick.
///
/// Emulated: the three tone generators, the 17-bit noise register, the envelope shapes (16 steps on the AY-3-8912 and
/// 32 on the YM2149), the mixer and each chip's volume curve.
/// Not emulated: the interaction of the channels when their outputs are wired together, as on the ST.
class Ay38912Generator {
public:
    static constexpr unsigned channel_count = 3;

    explicit Ay38912Generator(Ay38912::Variant variant) {
        // Each step attenuates by a fixed ratio, and the load resistor compresses the loudest steps. The data sheets
        // give 3 dB and 1.5 dB; the compression is fitted to published measurements.
        const bool is_ym = variant == Ay38912::Variant::ym2149;
        const double step_decibels = is_ym ? 1.5 : 3.2, compression = is_ym ? 0.15 : 0.9;
        for (unsigned level = 2; level <= max_level; ++level) {
            const unsigned step_count = (max_level - level) >> (is_ym ? 0 : 1);
            const double conductance = std::pow(10.0, -step_decibels * step_count / 20);
            amplitudes_[level] = static_cast<float>(conductance * (1 + compression) / (1 + compression * conductance));
        }
    }

    /// Sets the register `index`, from 0 to 13, to `value`, which has only the bits that the register implements.
    void set_register(u8 index, u8 value) {
        registers_[index] = value;
        if (index < noise_register) {
            tones_[index / 2].set_period(load_le16(&registers_[index & ~1U]));
        } else if (index == noise_register) {
            noise_.set_period(2 * std::max<u32>(value, 1));
        } else if (index == shape_register) {
            envelope_.count = envelope_step_ = 0;
        } else if (index >= envelope_register) {
            envelope_.set_period(load_le16(&registers_[envelope_register]));
        }
    }
    /// Skips the first ramp of the envelope, whose position is unknown when synthesis starts during a run.
    void finish_envelope_ramp() { envelope_step_ = ramp_step_count; }

    /// Returns the ticks until a generator that is connected to an output next changes, or `max_ticks` if it is less.
    u32 get_ticks_to_next_change(u32 max_ticks) const {
        for (unsigned channel = 0; channel < channel_count; ++channel) {
            const bool is_envelope_running =
                uses_envelope(channel) && (envelope_step_ < ramp_step_count || is_envelope_repeating());
            if (is_envelope_running) max_ticks = std::min(max_ticks, envelope_.get_remaining_ticks());
            if (get_level(channel) <= 1) continue;
            const u32 disabled = registers_[Ay38912::mixer_register] >> channel;
            if ((disabled & 1) == 0) max_ticks = std::min(max_ticks, tones_[channel].get_remaining_ticks());
            if ((disabled & 8) == 0) max_ticks = std::min(max_ticks, noise_.get_remaining_ticks());
        }
        return max_ticks;
    }

    void advance(u32 ticks) {
        for (unsigned channel = 0; channel < channel_count; ++channel)
            tone_bits_ ^= (tones_[channel].advance(ticks) & 1) << channel;
        shift_noise(noise_.advance(ticks));
        const u32 step = envelope_step_ + envelope_.advance(ticks);
        envelope_step_ = is_envelope_repeating() ? step % (2 * ramp_step_count) : std::min(step, ramp_step_count);
    }

    /// Returns the output of `channel`, from 0 to 1.
    float get_output(unsigned channel) const {
        const u32 disabled = registers_[Ay38912::mixer_register] >> channel;
        const bool is_high = ((tone_bits_ >> channel | disabled) & (noise_bits_ | disabled >> 3) & 1) != 0;
        return amplitudes_[is_high ? get_level(channel) : 0];
    }

private:
    static constexpr u8 noise_register = 6, volume_register = 8, envelope_register = 11, shape_register = 13;
    static constexpr u32 max_level = 31, ramp_step_count = 32;
    static constexpr u8 hold_bit = 1, alternate_bit = 2, attack_bit = 4, continue_bit = 8;

    /// Counts up to its period. A period that is set below the count expires at the next tick.
    struct Divider {
        u32 period = 1;
        u32 count = 0;

        void set_period(u32 ticks) { period = std::max<u32>(ticks, 1); }
        u32 get_remaining_ticks() const { return count < period ? period - count : 1; }
        /// Returns the number of times that the period expires in `ticks`.
        u32 advance(u32 ticks) {
            const u32 remaining_ticks = get_remaining_ticks();
            if (ticks < remaining_ticks) {
                count += ticks;
                return 0;
            }
            count = ticks - remaining_ticks;
            if (count < period) return 1;
            const u32 extra_count = count / period;
            count %= period;
            return 1 + extra_count;
        }
    };

    bool uses_envelope(unsigned channel) const { return (registers_[volume_register + channel] & 0x10) != 0; }
    bool is_envelope_repeating() const {
        return (registers_[shape_register] & (continue_bit | hold_bit)) == continue_bit;
    }

    /// Returns the input of the channel's converter, from 0 to 31. Levels 0 and 1 are silent.
    u32 get_level(unsigned channel) const {
        if (!uses_envelope(channel)) return registers_[volume_register + channel] * 2U + 1;
        const u8 shape = registers_[shape_register];
        const bool is_first_ramp = envelope_step_ < ramp_step_count;
        const bool is_rising = ((shape & attack_bit) != 0) != (!is_first_ramp && (shape & alternate_bit) != 0);
        if (!is_first_ramp && !is_envelope_repeating()) return (shape & continue_bit) != 0 && is_rising ? max_level : 0;
        return (envelope_step_ % ramp_step_count) ^ (is_rising ? 0 : max_level);
    }

    /// The feedback is bit 0 XOR bit 3, so up to 14 new bits can be computed at once.
    void shift_noise(u32 shift_count) {
        constexpr u32 sequence_length = (1U << 17) - 1;
        for (shift_count %= sequence_length; shift_count != 0;) {
            const u32 count = std::min<u32>(shift_count, 14);
            const u32 feedback = (noise_bits_ ^ noise_bits_ >> 3) & ((1U << count) - 1);
            noise_bits_ = noise_bits_ >> count | feedback << (17 - count);
            shift_count -= count;
        }
    }

    std::array<float, max_level + 1> amplitudes_{};
    Ay38912::Registers registers_{};
    std::array<Divider, channel_count> tones_;
    Divider noise_{.period = 2};
    Divider envelope_;
    u32 tone_bits_ = 0;
    u32 noise_bits_ = 1;
    u32 envelope_step_ = 0;
};

}  // namespace wick::bench::chips
