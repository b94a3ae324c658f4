#include "bench/profiler/sound_panel.hpp"

#include <algorithm>
#include <cstdlib>

#include "bench/clock_rate.hpp"
#include "bench/sound/synthesizer.hpp"

namespace wick::bench::profiler {
namespace {

std::array<i32, 2> get_note(const SoundRegisters& registers, unsigned channel, Model model) {
    const Cycles ticks_per_second = get_clock_rate(model) / sound::get_cycles_per_psg_tick(model);
    const auto get_frequency = [&](unsigned index, Cycles ticks_per_period_unit) {
        return static_cast<i32>(ticks_per_second /
                                (ticks_per_period_unit * std::max<Cycles>(load_le16(&registers[index]), 1)));
    };
    const i32 volume = std::min<i32>(registers[sound_register::volume_a + channel], 16);
    if (sound::is_tone_audible(registers, channel)) return {get_frequency(2 * channel, 2), volume};
    // A repeating envelope is a sawtooth of 32 steps, or a triangle of 64.
    const u8 shape = registers[sound_register::envelope_shape];
    if (sound::is_envelope_audible(registers, channel) && (shape & 9) == 8)
        return {get_frequency(sound_register::envelope_period, (shape & 2) != 0 ? 64 : 32), volume};
    return {0, sound::is_noise_audible(registers, channel) ? volume : 0};
}

}  // namespace

SoundPanel make_sound_panel(sound::SoundRecorder& recorder) {
    constexpr Cycles max_seconds = 600;
    if (recorder.has_exceeded_limits()) return {};
    const sound::SoundTrack& track = recorder.finish();
    SoundPanel panel{.first_frame = track.first_frame};
    const Cycles cycles = track.end_clock - track.start_clock;
    if (track.is_silent() || cycles > max_seconds * get_clock_rate(track.model)) return panel;
    track.for_each_frame([&](const SoundRegisters& registers, u32 /*written_mask*/) {
        for (unsigned channel = 0; channel < panel.notes.size(); ++channel)
            panel.notes[channel].push_back(get_note(registers, channel, track.model));
    });
    const sound::Audio audio = sound::synthesize_audio(track, track.start_clock, track.end_clock);
    panel.peaks.resize(panel.notes.front().size());
    for (std::size_t i = 0; i < audio.samples.size(); ++i) {
        i32& peak = panel.peaks[i * panel.peaks.size() / audio.samples.size()];
        peak = std::max(peak, std::abs(i32{audio.samples[i]}));
    }
    return panel;
}

}  // namespace wick::bench::profiler
