#include "bench/sound/track.hpp"

#include <algorithm>

namespace wick::bench::sound {

SoundRegisters SoundTrack::get_registers_at(Cycles clock) const {
    SoundRegisters registers = initial_registers;
    for (const SoundEvent& event : events) {
        if (event.clock > clock) break;
        registers[event.register_index] = event.value;
    }
    return registers;
}

bool SoundTrack::is_silent() const {
    const auto is_sounding = [](const SoundRegisters& registers) {
        return std::ranges::any_of(std::array{0U, 1U, 2U}, [&](unsigned channel) {
            return is_tone_audible(registers, channel) || is_noise_audible(registers, channel) ||
                   is_envelope_audible(registers, channel);
        });
    };
    SoundRegisters registers = initial_registers;
    if (!dma_blocks.empty() || is_sounding(registers)) return false;
    return std::ranges::none_of(events, [&](const SoundEvent& event) {
        registers[event.register_index] = event.value;
        return sound_register::is_level(event.register_index) || is_sounding(registers);
    });
}

i64 SoundTrack::count_frames() const {
    const bool has_event_in_last_frame = !events.empty() && events.back().frame >= last_frame;
    return std::max<i64>(last_frame - first_frame + (has_event_in_last_frame ? 1 : 0), 1);
}

}  // namespace wick::bench::sound
