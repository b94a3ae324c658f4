#include "bench/st/chipset/dma_sound.hpp"

#include <algorithm>
#include <bit>

#include "bench/st/chipset/dma_address.hpp"

namespace wick::bench::st::chipset {
namespace {

// The start, counter and end addresses each have three bytes at odd offsets, most significant first.
enum SoundRegister : u8 { control = 0x01, start = 0x03, counter = 0x09, end = 0x0F, unused = 0x15, mode = 0x21 };

constexpr unsigned get_sound_address_shift(unsigned offset) { return 16 - (offset - start) % 6 * 4; }

}  // namespace

u8 DmaSound::read_register(unsigned offset) const {
    if (offset == control) return control_;
    if (offset == mode) return mode_;
    if (offset >= unused) return 0xFF;
    const u32 address = offset >= end ? end_ : offset >= counter && is_playing() ? counter_ : start_;
    return static_cast<u8>(address >> get_sound_address_shift(offset));
}

void DmaSound::write_register(unsigned offset, u8 value, Cycles now, Mfp& mfp) {
    if (offset == control) {
        const bool was_playing = is_playing();
        drain_buffer(now);
        control_ = value & (play_bit | loop_bit);
        if (is_playing() && !was_playing) {
            // The first sample leaves the FIFO immediately.
            buffered_byte_count_ = std::max<i64>(buffered_byte_count_, 0) - get_channel_count();
            played_fraction_ = 0;
            fetched_byte_count_ = 0;
            begin_frame(now, mfp);
        } else if (!is_playing()) {
            set_active_signal(false, now, mfp);
        }
    } else if (offset == mode) {
        drain_buffer(now);
        mode_ = value & 0x8F;
    } else if (offset < counter || (offset >= end && offset < unused)) {
        u32& address = offset < counter ? start_ : end_;
        address = replace_address_byte(address, get_sound_address_shift(offset), value);
    }
}

i64 DmaSound::get_bytes_per_second() const { return get_dma_sample_rate(mode_) * get_channel_count(); }

void DmaSound::drain_buffer(Cycles now) {
    // Limit the interval to one second to prevent overflow. The FIFO empties much sooner.
    played_fraction_ += std::min(now - drain_time_, cpu_frequency) * get_bytes_per_second();
    drain_time_ = now;
    buffered_byte_count_ -= played_fraction_ / cpu_frequency;
    played_fraction_ %= cpu_frequency;
}

void DmaSound::begin_frame(Cycles now, Mfp& mfp) {
    counter_ = start_;
    frame_end_ = end_;
    if (start_ == end_ && (control_ & loop_bit) == 0) {
        control_ = 0;
    } else {
        set_active_signal(true, now, mfp);
    }
}

// The signal is XORed with the monochrome detect signal on MFP pin 7.
void DmaSound::set_active_signal(bool active, Cycles now, Mfp& mfp) const {
    mfp.set_pin(monitor_pin, active == is_monochrome_, now);
    mfp.set_timer_a_input(active, now);
}

void DmaSound::fill_buffer(Cycles now, Mfp& mfp, const Board& board, i64 video_frame) {
    const ByteView ram = board.sound_log != nullptr ? board.get_ram() : ByteView();
    drain_buffer(now);
    while (is_playing() && buffered_byte_count_ + 2 <= buffer_size) {
        if (board.sound_log != nullptr) [[unlikely]] {
            board.sound_log->add_dma_word(now - board.sound_clock_origin, video_frame - board.sound_frame_origin,
                                          counter_, fetched_byte_count_, get_mode(),
                                          counter_ + 1 < ram.size() ? load_be16(&ram[counter_]) : u16{0});
        }
        fetched_byte_count_ += 2;
        buffered_byte_count_ += 2;
        counter_ = (counter_ + 2) & dma_address_mask;
        if (counter_ != frame_end_) continue;
        set_active_signal(false, now, mfp);
        if ((control_ & loop_bit) != 0) {
            begin_frame(now, mfp);
        } else {
            control_ = 0;
        }
    }
}

Cycles DmaSound::get_earliest_end_time() const {
    const i64 bytes = ((frame_end_ - counter_) & dma_address_mask) + buffered_byte_count_ - buffer_size - 2;
    return drain_time_ + bytes * cpu_frequency / get_bytes_per_second();
}

int Microwire::get_sent_bit_count(Cycles now) const {
    return static_cast<int>(std::clamp<Cycles>((now - start_time_) / 8, 0, 16));
}

u16 Microwire::get_mask(Cycles now) const { return std::rotl(mask_, get_sent_bit_count(now)); }

std::optional<u8> Microwire::start_transfer(u16 value, Cycles now) {
    if (get_sent_bit_count(now) < 16) return std::nullopt;
    data_ = value;
    start_time_ = now;
    return lmc1992_.receive_command(data_, mask_);
}

void Microwire::set_mask(u16 value, Cycles now) {
    if (get_sent_bit_count(now) == 16) mask_ = value;
}

}  // namespace wick::bench::st::chipset
