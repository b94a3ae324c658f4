// Converts register writes to what a listener can hear: for each parameter, the sequence of its audible values.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "bench/sound/track.hpp"

namespace wick::bench::sound {

enum class ParameterKind : u8 { beeper, volume, enable, period, envelope_restart, setting, dma_mode, dma_samples };

/// The condition under which a parameter is audible. The first six are in the order of the channels.
enum class Gate : u8 { volume_a, volume_b, volume_c, tone_a, tone_b, tone_c, noise, envelope, always };

/// A field of the sound registers.
struct Parameter {
    std::string_view name;
    ParameterKind kind;
    u8 register_index = 0;
    u16 mask = 0;  ///< the high byte selects bits of the next register
    Gate gate = Gate::always;

    u32 read_value(const SoundRegisters& registers) const;
    std::string format_value(u32 value) const;
    /// Returns a mask in which bit N is set if the parameter has bits in register N.
    u32 get_register_mask() const { return (mask > 0xFF ? 3U : mask != 0 ? 1U : 0U) << register_index; }
};

/// All parameters. A difference in one may cause differences in the later ones, by changing their gates.
constexpr auto parameters = std::to_array<Parameter>({
    {"beeper", ParameterKind::beeper, sound_register::beeper, 2},
    {"beeper MIC output", ParameterKind::beeper, sound_register::beeper, 1},
    {"channel A volume", ParameterKind::volume, sound_register::volume_a, 0x1F},
    {"channel B volume", ParameterKind::volume, sound_register::volume_a + 1, 0x1F},
    {"channel C volume", ParameterKind::volume, sound_register::volume_c, 0x1F},
    {"channel A tone", ParameterKind::enable, sound_register::mixer, 0x01, Gate::volume_a},
    {"channel B tone", ParameterKind::enable, sound_register::mixer, 0x02, Gate::volume_b},
    {"channel C tone", ParameterKind::enable, sound_register::mixer, 0x04, Gate::volume_c},
    {"channel A noise", ParameterKind::enable, sound_register::mixer, 0x08, Gate::volume_a},
    {"channel B noise", ParameterKind::enable, sound_register::mixer, 0x10, Gate::volume_b},
    {"channel C noise", ParameterKind::enable, sound_register::mixer, 0x20, Gate::volume_c},
    {"channel A tone period", ParameterKind::period, 0, 0xFFF, Gate::tone_a},
    {"channel B tone period", ParameterKind::period, 2, 0xFFF, Gate::tone_b},
    {"channel C tone period", ParameterKind::period, 4, 0xFFF, Gate::tone_c},
    {"noise period", ParameterKind::period, sound_register::noise_period, 0x1F, Gate::noise},
    {"envelope shape", ParameterKind::envelope_restart, sound_register::envelope_shape, 0x0F, Gate::envelope},
    {"envelope period", ParameterKind::period, sound_register::envelope_period, 0xFFFF, Gate::envelope},
    {"LMC1992 mix", ParameterKind::setting, sound_register::mix, 0xFF},
    {"LMC1992 bass", ParameterKind::setting, sound_register::bass, 0xFF},
    {"LMC1992 treble", ParameterKind::setting, sound_register::treble, 0xFF},
    {"LMC1992 master volume", ParameterKind::setting, sound_register::master_volume, 0xFF},
    {"LMC1992 right volume", ParameterKind::setting, sound_register::right_volume, 0xFF},
    {"LMC1992 left volume", ParameterKind::setting, sound_register::left_volume, 0xFF},
    {"DMA sound mode", ParameterKind::dma_mode, sound_register::dma_mode, 0x83},
    {"DMA samples", ParameterKind::dma_samples},
});

/// A period in which a parameter has one value, from the time at which that value becomes audible.
struct Segment {
    Cycles clock = 0;
    u32 value = 0;
    u32 frame = 0;
    bool is_initial = false;  ///< the value was set before the recording
    /// It is audible for under 1 ms between two writes of one update, such as the two bytes of a period. Whether it
    /// exists depends on the order of the writes, so it need not have a counterpart.
    bool is_transient = false;
    bool is_timed = false;        ///< the interval from the previous segment is part of a waveform
    bool is_oscillating = false;  ///< it is in or beside a waveform that alternates between two levels
};

using ParameterSegments = std::array<std::vector<Segment>, parameters.size()>;

/// Returns the segments of each parameter. With `ignores_gates`, every value counts as audible.
ParameterSegments extract_segments(const SoundTrack& track, bool ignores_gates);

}  // namespace wick::bench::sound
