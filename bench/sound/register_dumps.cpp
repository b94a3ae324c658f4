#include "bench/sound/register_dumps.hpp"

#include <algorithm>
#include <array>

#include "bench/clock_rate.hpp"
#include "bench/sound/diagnostic_ids.hpp"

namespace wick::bench::sound {
namespace {

/// Returns a description of the first sound in `track` that one set of PSG registers for each frame cannot hold.
std::string describe_lost_sound(const SoundTrack& track) {
    // A player may change a register a few times in its routine, as it does when it sets the mixer for each channel.
    constexpr int max_changes_per_frame = 3;
    std::array<int, sound_register::count> change_counts{};
    u32 frame = 0;
    for (const SoundEvent& event : track.events) {
        if (event.frame != frame) change_counts = {};
        frame = event.frame;
        if (++change_counts[event.register_index] <= max_changes_per_frame) continue;
        if (event.register_index == sound_register::beeper) return fmt::format("the beeper, in frame {}", frame);
        if (event.register_index < sound_register::psg_count)
            return fmt::format("the timer effect or sample on register {}, in frame {}", event.register_index, frame);
    }
    return track.dma_blocks.empty() ? "" : fmt::format("the DMA sound, in frame {}", track.dma_blocks.front().frame);
}

}  // namespace

Bytes encode_psg(const SoundTrack& track) {
    constexpr std::size_t header_size = 16;
    constexpr u8 frame_marker = 0xFF;
    Bytes file = to_bytes("PSG\x1A");
    file.resize(header_size);
    track.for_each_frame([&](const SoundRegisters& registers, u32 written_mask) {
        if (file.size() == header_size) written_mask = ~0U;
        file.push_back(frame_marker);
        for (u8 index = 0; index < sound_register::psg_count; ++index) {
            if ((written_mask >> index & 1) != 0) file.insert(file.end(), {index, registers[index]});
        }
    });
    return file;
}

Bytes encode_ym(const SoundTrack& track, std::string_view title) {
    constexpr u32 interleaved_flag = 1, register_count = 16;
    constexpr u8 no_envelope_restart = 0xFF;
    const auto frame_count = static_cast<u32>(track.count_frames());
    const Cycles clock_rate = get_clock_rate(track.model);
    Bytes file = to_bytes("YM5!LeOnArD!");
    append_be(file, frame_count, 4);
    append_be(file, interleaved_flag, 4);
    append_be(file, 0, 2);  // the number of drum samples
    append_be(file, static_cast<u32>(clock_rate * 8 / get_cycles_per_psg_tick(track.model)), 4);
    append_be(file, static_cast<u32>((clock_rate + track.cycles_per_frame / 2) / track.cycles_per_frame), 2);
    append_be(file, 0, 4);  // the frame to loop to
    append_be(file, 0, 2);  // the size of additional data
    for (const std::string_view text : {title, std::string_view(), std::string_view("Recorded by wick")}) {
        append(file, as_bytes(text));
        file.push_back(0);
    }
    const std::size_t start = file.size();
    std::size_t position = start;
    file.resize(position + std::size_t{register_count} * frame_count);
    track.for_each_frame([&](SoundRegisters registers, u32 written_mask) {
        // A player starts with shape 0, so the first frame selects any other that was set before the recording.
        const bool is_initial_shape = position == start && registers[sound_register::envelope_shape] != 0;
        if ((written_mask >> sound_register::envelope_shape & 1) == 0 && !is_initial_shape)
            registers[sound_register::envelope_shape] = no_envelope_restart;
        for (std::size_t index = 0; index < sound_register::psg_count; ++index)
            file[position + index * frame_count] = registers[index];
        ++position;
    });
    append(file, as_bytes("End!"));
    return file;
}

std::optional<Diagnostic> check_register_dump(const SoundTrack& track, std::string_view file_name) {
    const std::string lost_sound = describe_lost_sound(track);
    if (lost_sound.empty()) return std::nullopt;
    return Diagnostic{.severity = Severity::warning,
                      .message = fmt::format("'{}' holds the PSG's registers once for each frame, so it lacks {}; "
                                             "record a .wav file to hear that",
                                             file_name, lost_sound),
                      .id = diag::incomplete_register_dump};
}

}  // namespace wick::bench::sound
