#pragma once

#include <optional>

#include "bench/chips/lmc1992.hpp"
#include "bench/st/chipset/board.hpp"
#include "bench/st/chipset/mfp.hpp"

namespace wick::bench::st::chipset {

/// The STE's DMA sound. It plays from an 8-byte FIFO, which it refills at the end of each scan line. A frame is the
/// block of samples between the start and end addresses.
///
/// Emulated: the registers, the address counter, looping, the signal to the MFP while a frame plays, and the fetches.
/// Not emulated: the analogue low-pass filter.
class DmaSound {
public:
    explicit DmaSound(bool is_monochrome) : is_monochrome_(is_monochrome) {}

    /// Reads the register at the odd `offset` from $FF8900.
    u8 read_register(unsigned offset) const;
    void write_register(unsigned offset, u8 value, Cycles now, Mfp& mfp);

    bool is_playing() const { return (control_ & play_bit) != 0; }
    u8 get_mode() const { return mode_ & 0x83; }
    /// Refills the FIFO. It reads the samples only if `board` has a sound log, to which it adds them for `video_frame`.
    void fill_buffer(Cycles now, Mfp& mfp, const Board& board, i64 video_frame);
    /// Returns a lower bound on the time at which the current frame ends.
    Cycles get_earliest_end_time() const;

private:
    static constexpr u8 play_bit = 1;
    static constexpr u8 loop_bit = 2;
    static constexpr int buffer_size = 8;

    int get_channel_count() const { return get_dma_channel_count(mode_); }
    i64 get_bytes_per_second() const;
    void drain_buffer(Cycles now);
    void begin_frame(Cycles now, Mfp& mfp);
    void set_active_signal(bool active, Cycles now, Mfp& mfp) const;

    bool is_monochrome_;
    u8 control_ = 0;
    u8 mode_ = 0;
    u32 start_ = 0;
    u32 end_ = 0;
    u32 counter_ = 0;
    u32 frame_end_ = 0;
    u32 fetched_byte_count_ = 0;  ///< since playback started
    i64 buffered_byte_count_ = 0;
    i64 played_fraction_ = 0;  ///< the played fraction of the next byte, in units of 1 / cpu_frequency
    Cycles drain_time_ = 0;
};

/// The STE's Microwire serial interface to the LMC1992 volume and tone chip.
///
/// Emulated: the shifting of the data and mask registers, by one bit every 8 cycles.
/// Not emulated: the delay of a command; the LMC1992 receives it at the start of the transfer, 16 microseconds early.
class Microwire {
public:
    u16 get_data(Cycles now) const { return static_cast<u16>(u32{data_} << get_sent_bit_count(now)); }
    u16 get_mask(Cycles now) const;
    /// Starts a transfer. Like `set_mask`, it has no effect while a transfer is in progress. Returns the
    /// function of the LMC1992 that it sets, if any.
    std::optional<u8> start_transfer(u16 value, Cycles now);
    void set_mask(u16 value, Cycles now);
    const chips::Lmc1992::Settings& get_settings() const { return lmc1992_.get_settings(); }

private:
    int get_sent_bit_count(Cycles now) const;

    chips::Lmc1992 lmc1992_;
    Cycles start_time_ = -never;
    u16 data_ = 0;
    u16 mask_ = 0;
};

}  // namespace wick::bench::st::chipset
