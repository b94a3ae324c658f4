// Synthesizes audio from a SoundTrack. Every source is a step function. Each step is added, at its exact cycle, to a
// buffer of differences at four times the output rate; speexdsp then filters and decimates the running sum.
#include "bench/sound/synthesizer.hpp"

#include <speex/speex_resampler.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "bench/chips/ay_3_8912_generator.hpp"
#include "bench/clock_rate.hpp"
#include "bench/sound/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::sound {
namespace {

constexpr u32 oversampling_factor = 4;
constexpr u32 chunk_sample_count = 1024;
constexpr u32 chunk_cell_count = chunk_sample_count * oversampling_factor;

// The ranges of the sources, in units of a 16-bit sample.
constexpr float psg_channel_range = 8000;
constexpr float beeper_range = 12'000;
constexpr float dma_sample_step = 96;
/// By EAR and MIC bits: the voltages of an issue 3 ULA's pin, 0.34, 0.66, 3.56 and 3.70 V, normalised.
constexpr std::array beeper_levels{0.0F, 0.095F, 0.958F, 1.0F};

using StereoLevel = std::array<float, 2>;

double get_cycles_per_dma_sample(u8 mode) {
    return static_cast<double>(get_clock_rate(Model::ste)) / static_cast<double>(get_dma_sample_rate(mode));
}

}  // namespace

/// Converts steps to the samples of one output channel, one chunk at a time.
class OutputChannel {
public:
    OutputChannel() {
        constexpr int quality = 2;  // 128 taps, with a stop band at about -60 dB
        resampler_.reset(
            speex_resampler_init(1, output_sample_rate * oversampling_factor, output_sample_rate, quality, nullptr));
        if (!resampler_) throw std::bad_alloc();
        speex_resampler_skip_zeros(resampler_.get());
    }

    /// Adds a step of `height` at `position`, in cells from the start of the chunk.
    void add_step(double position, float height) {
        const auto cell = static_cast<i32>(position);
        const float late_part = height * static_cast<float>(position - cell);
        cells_[cell] += height - late_part;
        cells_[cell + 1] += late_part;
    }

    /// Ends the chunk, and stores its samples in every `stride`th element of `output`, as far as they fit.
    void finish_chunk(std::span<i16> output, unsigned stride) {
        for (u32 i = 0; i < chunk_cell_count; ++i) {
            level_ += cells_[i];
            cells_[i] = static_cast<float>(level_);
        }
        std::array<float, chunk_sample_count> samples;
        u32 input_count = chunk_cell_count, output_count = chunk_sample_count;
        speex_resampler_process_float(resampler_.get(), 0, cells_.data(), &input_count, samples.data(), &output_count);
        std::ranges::fill(std::shift_left(cells_.begin(), cells_.end(), chunk_cell_count), cells_.end(), 0.0F);

        // The output capacitor is a high-pass filter at 10 Hz. The bias keeps `mean_` away from subnormal values.
        constexpr float coefficient = 0.0014F, bias = 1;
        for (u32 i = 0; i < output_count && next_index_ < output.size(); ++i, next_index_ += stride) {
            const float sample = samples[i] + bias - mean_;
            mean_ += sample * coefficient;
            output[next_index_] = static_cast<i16>(std::clamp(sample, -32767.0F, 32767.0F));
        }
    }
    bool has_filled(std::span<const i16> output) const { return next_index_ >= output.size(); }
    /// Makes the next chunk start a new output, and returns the size of the previous one.
    std::size_t finish_output() { return std::exchange(next_index_, 0); }

private:
    std::unique_ptr<SpeexResamplerState, void (*)(SpeexResamplerState*)> resampler_{nullptr, speex_resampler_destroy};
    std::array<float, chunk_cell_count + 2> cells_{};
    double level_ = 0;
    float mean_ = 1;
    std::size_t next_index_ = 0;
};

class Synthesizer {
public:
    Synthesizer(const SoundTrack& track, Cycles start_clock)
        : track_(track),
          generator_(get_model_cpu(track.model) == Cpu::z80 ? chips::Ay38912::Variant::ay_3_8912
                                                            : chips::Ay38912::Variant::ym2149),
          channels_(track.model == Model::ste ? 2 : 1),
          cycles_per_tick_(get_cycles_per_psg_tick(track.model)),
          cells_per_cycle_(double{output_sample_rate * oversampling_factor} /
                           static_cast<double>(get_clock_rate(track.model))),
          start_clock_(start_clock),
          tick_clock_(track.start_clock) {
        for (u8 index = 0; index < sound_register::count; ++index) set_register(index, track.initial_registers[index]);
        generator_.finish_envelope_ramp();
        for (; next_event_ < track.events.size() && track.events[next_event_].clock < start_clock; ++next_event_) {
            const SoundEvent& event = track.events[next_event_];
            skip_ticks_until(event.clock);
            set_register(event.register_index, event.value);
        }
        skip_ticks_until(start_clock);
        chip_output_ = get_chip_output();
    }

    Audio synthesize(std::size_t sample_count) {
        Audio audio{static_cast<unsigned>(channels_.size()), std::vector<i16>(sample_count * channels_.size())};
        while (!channels_.front().has_filled(audio.samples)) synthesize_chunk(audio);
        return audio;
    }

    /// Returns the samples of the further chunks that end at or before `clock`.
    Audio synthesize_until(Cycles clock) {
        Audio audio{static_cast<unsigned>(channels_.size())};
        while (get_chunk_end_clock() <= clock) {
            audio.samples.resize(audio.samples.size() + chunk_sample_count * channels_.size());
            synthesize_chunk(audio);
        }
        for (OutputChannel& channel : channels_) audio.samples.resize(channel.finish_output());
        return audio;
    }

    /// Removes the events and blocks that have been played from `track`, which is the track of this synthesizer.
    void discard_played_sound(SoundTrack& track) {
        track.events.erase(track.events.begin(), track.events.begin() + std::exchange(next_event_, 0));
        std::vector<DmaBlock>& blocks = track.dma_blocks;
        blocks.erase(blocks.begin(), blocks.begin() + std::exchange(next_block_, 0));
        const u32 byte_count = blocks.empty() ? static_cast<u32>(track.dma_bytes.size()) : blocks.front().offset;
        track.dma_bytes.erase(track.dma_bytes.begin(), track.dma_bytes.begin() + byte_count);
        for (DmaBlock& block : blocks) block.offset -= byte_count;
    }

private:
    Cycles get_chunk_end_clock() const {
        return start_clock_ + static_cast<Cycles>((first_cell_ + chunk_cell_count) / cells_per_cycle_);
    }

    void synthesize_chunk(Audio& audio) {
        run_until(get_chunk_end_clock());
        for (unsigned side = 0; side < channels_.size(); ++side)
            channels_[side].finish_chunk(std::span(audio.samples).subspan(side), audio.channel_count);
        first_cell_ += chunk_cell_count;
    }

    void set_register(u8 index, u8 value) {
        registers_[index] = value;
        if (index < sound_register::psg_count) generator_.set_register(index, value);
        if (index < sound_register::mix || track_.model != Model::ste) return;
        // Each step of a volume is 2 dB; the master volume is at most 40, and each side's 20.
        for (const unsigned side : {0U, 1U}) {
            const int steps =
                registers_[sound_register::master_volume] + registers_[sound_register::left_volume - side];
            gains_[side] = std::pow(10.0F, static_cast<float>(std::min(steps - 60, 0)) / 10);
        }
        // The STE's -12 dB setting also mutes the YM2149, because of a fault in its design.
        psg_range_ = registers_[sound_register::mix] == 1 ? psg_channel_range : 0;
    }

    StereoLevel get_chip_output() const {
        const float level =
            (generator_.get_output(0) + generator_.get_output(1) + generator_.get_output(2)) * psg_range_ +
            beeper_levels[registers_[sound_register::beeper] & 3] * beeper_range;
        return {level, level};
    }

    /// Changes the output of a source from `current` to `next` at `clock`.
    void change_output(Cycles clock, StereoLevel& current, StereoLevel next) {
        add_steps(clock, {(next[0] - current[0]) * gains_[0], (next[1] - current[1]) * gains_[1]});
        current = next;
    }

    void add_steps(Cycles clock, StereoLevel heights) {
        const double position =
            std::max(static_cast<double>(clock - start_clock_) * cells_per_cycle_ - first_cell_, 0.0);
        for (unsigned side = 0; side < channels_.size(); ++side) channels_[side].add_step(position, heights[side]);
    }

    u32 count_ticks_until(Cycles clock) const {
        constexpr Cycles max_tick_count = 1 << 30;
        return static_cast<u32>(std::clamp<Cycles>((clock - tick_clock_) / cycles_per_tick_, 0, max_tick_count));
    }

    void advance_generator(u32 ticks) {
        generator_.advance(ticks);
        tick_clock_ += ticks * cycles_per_tick_;
    }

    void skip_ticks_until(Cycles clock) {
        while (const u32 ticks = count_ticks_until(clock)) advance_generator(ticks);
    }

    void run_psg_until(Cycles clock) {
        if (track_.model == Model::spectrum48) return;
        for (u32 remaining_ticks = count_ticks_until(clock); remaining_ticks != 0;) {
            const u32 ticks = generator_.get_ticks_to_next_change(remaining_ticks);
            advance_generator(ticks);
            remaining_ticks -= ticks;
            change_output(tick_clock_, chip_output_, get_chip_output());
        }
    }

    /// Plays each sample until the next. After the last sample of a block, the output is 0 until the next block.
    void run_dma_until(Cycles clock) {
        for (; next_block_ < track_.dma_blocks.size(); ++next_block_, next_sample_ = 0) {
            const DmaBlock& block = track_.dma_blocks[next_block_];
            const auto channel_count = static_cast<u32>(get_dma_channel_count(block.mode));
            const double cycles_per_sample = get_cycles_per_dma_sample(block.mode);
            for (const u32 sample_count = block.size / channel_count; next_sample_ <= sample_count; ++next_sample_) {
                const Cycles sample_clock = block.clock + static_cast<Cycles>(next_sample_ * cycles_per_sample);
                if (sample_clock > clock) return;
                StereoLevel level{};
                if (next_sample_ < sample_count) {
                    const u8* const sample = &track_.dma_bytes[block.offset + next_sample_ * channel_count];
                    level = {static_cast<float>(static_cast<i8>(sample[0])) * dma_sample_step,
                             static_cast<float>(static_cast<i8>(sample[channel_count - 1])) * dma_sample_step};
                }
                change_output(sample_clock, dma_output_, level);
            }
        }
    }

    void run_until(Cycles end_clock) {
        for (; next_event_ < track_.events.size() && track_.events[next_event_].clock <= end_clock; ++next_event_) {
            const SoundEvent& event = track_.events[next_event_];
            run_psg_until(event.clock);
            run_dma_until(event.clock);
            const StereoLevel old_gains = gains_;
            set_register(event.register_index, event.value);
            if (gains_ != old_gains) {
                add_steps(event.clock, {(chip_output_[0] + dma_output_[0]) * (gains_[0] - old_gains[0]),
                                        (chip_output_[1] + dma_output_[1]) * (gains_[1] - old_gains[1])});
            }
            change_output(event.clock, chip_output_, get_chip_output());
        }
        run_psg_until(end_clock);
        run_dma_until(end_clock);
    }

    const SoundTrack& track_;
    chips::Ay38912Generator generator_;
    std::vector<OutputChannel> channels_;
    const Cycles cycles_per_tick_;
    const double cells_per_cycle_;
    const Cycles start_clock_;

    SoundRegisters registers_{};
    StereoLevel gains_{1, 1};
    float psg_range_ = psg_channel_range;
    StereoLevel chip_output_{}, dma_output_{};  ///< before `gains_`

    double first_cell_ = 0;  ///< of the current chunk
    Cycles tick_clock_;      ///< the time to which `generator_` has advanced
    std::size_t next_event_ = 0, next_block_ = 0;
    u32 next_sample_ = 0;
};

class AudioStream::State {
public:
    explicit State(Model model) : pending_{.model = model}, synthesizer_(pending_, 0) {}

    Audio synthesize_track(const SoundTrack& track) {
        const Cycles clock_offset = pending_.end_clock - track.start_clock;
        // The machine may have been rewound or fast-forwarded since the previous track.
        for (u8 index = 0; index < sound_register::count; ++index) {
            if (track.initial_registers[index] != registers_[index])
                append_event({pending_.end_clock, 0, index, track.initial_registers[index]});
        }
        for (const SoundEvent& event : track.events)
            append_event({event.clock + clock_offset, 0, event.register_index, event.value});
        for (const DmaBlock& block : track.dma_blocks) append_block(block, block.clock + clock_offset);
        append(pending_.dma_bytes, track.dma_bytes);
        pending_.end_clock = track.end_clock + clock_offset;

        Audio audio = synthesizer_.synthesize_until(pending_.end_clock - max_dma_jitter);
        synthesizer_.discard_played_sound(pending_);
        return audio;
    }

private:
    /// A recording that starts during playback has the time at which its first sample was fetched, not played.
    static constexpr Cycles max_dma_jitter = 2 * SoundLog::max_dma_fetch_interval;

    void append_event(const SoundEvent& event) {
        registers_[event.register_index] = event.value;
        pending_.events.push_back(event);
    }

    void append_block(DmaBlock block, Cycles clock) {
        if (!dma_end_clock_ || std::abs(static_cast<double>(clock) - *dma_end_clock_) > max_dma_jitter)
            dma_end_clock_ = static_cast<double>(clock);
        block.clock = static_cast<Cycles>(*dma_end_clock_);
        block.offset += static_cast<u32>(pending_.dma_bytes.size());
        const u32 sample_count = block.size / get_dma_channel_count(block.mode);
        *dma_end_clock_ += sample_count * get_cycles_per_dma_sample(block.mode);
        pending_.dma_blocks.push_back(block);
    }

    SoundTrack pending_;  ///< what has not been played; its clock starts at 0
    Synthesizer synthesizer_;
    SoundRegisters registers_{};
    std::optional<double> dma_end_clock_;
};

AudioStream::AudioStream(Model model) : state_(std::make_unique<State>(model)) {}
AudioStream::~AudioStream() = default;

Audio AudioStream::synthesize_track(const SoundTrack& track) { return state_->synthesize_track(track); }

Audio synthesize_audio(const SoundTrack& track, Cycles start_clock, Cycles end_clock) {
    const Cycles cycles = std::max<Cycles>(end_clock - start_clock, 0), clock_rate = get_clock_rate(track.model);
    if (cycles > limits::audio_seconds * clock_rate) {
        fail(diag::sound_limit, "the audio lasts {} seconds, and the limit is {}; run fewer frames",
             format_number(cycles / clock_rate), format_number(limits::audio_seconds));
    }
    return Synthesizer(track, start_clock).synthesize(std::max<Cycles>(cycles * output_sample_rate / clock_rate, 1));
}

Bytes encode_wav(const Audio& audio) {
    constexpr u32 header_size = 44, format_size = 16, pcm_format = 1, sample_size = 2;
    const auto data_size = static_cast<u32>(audio.samples.size() * sample_size);
    Bytes file = to_bytes("RIFF");
    append_le(file, header_size - 8 + data_size, 4);
    append(file, as_bytes("WAVEfmt "));
    append_le(file, format_size, 4);
    append_le(file, pcm_format, 2);
    append_le(file, audio.channel_count, 2);
    append_le(file, output_sample_rate, 4);
    append_le(file, output_sample_rate * audio.channel_count * sample_size, 4);
    append_le(file, audio.channel_count * sample_size, 2);
    append_le(file, 8 * sample_size, 2);
    append(file, as_bytes("data"));
    append_le(file, data_size, 4);
    file.resize(header_size + data_size);
    u8* destination = &file[header_size];
    for (const i16 sample : audio.samples) {
        store_le(destination, static_cast<u16>(sample), sample_size);
        destination += sample_size;
    }
    return file;
}

}  // namespace wick::bench::sound
