#pragma once

#include "bench/chips/floppy_disk.hpp"
#include "bench/sound_log.hpp"
#include "bench/st/chipset/monitor.hpp"
#include "support/target.hpp"

namespace wick::bench::st::chipset {

/// The lowest and highest addresses of a sequence of words, before they wrap around at 24 bits.
struct AddressSpan {
    i64 lowest;
    i64 highest;
};

/// Words of one line that the blitter transfers directly in RAM.
struct BlitterBatch {
    u32 source;
    i32 source_step;
    u32 destination;
    i32 destination_step;
    u32 word_count;
    bool reads_source;
    bool reads_destination;
};

/// The chipset's access to the RAM, the monitor and the disk. It is passed to each call, so that Chipset holds no
/// pointer and is trivially copyable.
class Board {
public:
    SoundLog* sound_log = nullptr;
    Cycles sound_clock_origin = 0;  ///< the chipset's time at which the machine's clock was 0
    i64 sound_frame_origin = 0;     ///< the chipset's number for the machine's frame 0

    virtual ByteView get_ram() const = 0;
    virtual Monitor& get_monitor() = 0;
    /// Requests a call of `Chipset::prepare_ram_write` before each write to `size` bytes at `address`, which replace
    /// the previous range. `size` is at most 1024.
    virtual void watch_ram_writes(u32 /*address*/, u32 /*size*/) {}

    /// Performs a supervisor-mode word access for the blitter or the disk DMA at any even `address`. An access to a
    /// hardware register calls back into the chipset, and adds its wait states to `now`. After a bus error, a read
    /// returns 0 and a write has no effect.
    virtual u16 read_dma_word(u32 address, Cycles& now) = 0;
    virtual void write_dma_word(u32 address, u16 value, Cycles& now) = 0;
    /// Returns the whole RAM if the blitter may read and write the two address spans directly, and otherwise an empty
    /// span.
    virtual std::span<u8> get_dma_ram(AddressSpan /*read*/, AddressSpan /*written*/) { return {}; }
    /// Reports the accesses to the result of `get_dma_ram`.
    virtual void record_blitter_batch(const BlitterBatch& /*batch*/) {}

    chips::DiskSlot disk_slot;  ///< of drive A

protected:
    Board() = default;
    Board(const Board&) = default;
    Board& operator=(const Board&) = default;
    ~Board() = default;
};

}  // namespace wick::bench::st::chipset
