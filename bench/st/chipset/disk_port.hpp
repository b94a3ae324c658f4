#pragma once

#include <array>
#include <optional>
#include <utility>

#include "bench/chips/wd1772.hpp"
#include "bench/st/chipset/board.hpp"
#include "bench/st/chipset/dma_address.hpp"
#include "bench/st/chipset/mfp.hpp"

namespace wick::bench::st::chipset {

/// The disk DMA chip, and the WD1772 floppy controller behind it.
///
/// Emulated: the mode, status, sector count and address registers, the 16-byte FIFO, the bus cycles that its transfers
/// take from the CPU, drive A, and the interrupt line to the MFP.
/// Not emulated: drive B, which is not connected, and the hard disk port, whose use is reported as unsupported.
class DiskPort {
public:
    void reset(Cycles now, Mfp& mfp, Board& board);

    /// Accesses $FF8604, the register that the mode selects. `write_data` returns the name of the unsupported hardware
    /// that it starts, or null.
    u16 read_data(Cycles now, Mfp& mfp, Board& board);
    const char* write_data(u16 value, Cycles now, Mfp& mfp, Board& board);
    bool has_read_wait_states() const { return (mode_ & sector_count_selected) == 0; }
    /// Returns the index of the WD1772 register at $FF8604, or nullopt if the mode selects another device.
    std::optional<u8> get_controller_register_index() const {
        if ((mode_ & (sector_count_selected | hard_disk_selected)) != 0) return std::nullopt;
        return static_cast<u8>(get_selected_register());
    }

    /// Reads the DMA status at $FF8606. A write there sets the mode.
    u16 read_status(Cycles now, Mfp& mfp, Board& board) {
        run_controller(now, mfp, board);
        return static_cast<u16>((last_data_ & 0xFFF8) | (sector_count_ != 0 ? 2 : 0) | (has_error_ ? 0 : 1));
    }
    void set_mode(u16 value, Cycles now, Mfp& mfp, Board& board);

    u32 get_address() const { return address_; }
    void set_address(unsigned shift, u8 value) { address_ = replace_address_byte(address_, shift, value); }

    /// Selects the drive and the side from `port_a`, the value of the YM2149's I/O port A.
    void select_drive(u8 port_a, Cycles now, Mfp& mfp, Board& board);
    /// Replaces the disk in `board.disk_slot` while the machine runs.
    void change_disk(std::shared_ptr<const chips::FloppyDisk> disk, Cycles now, Mfp& mfp, Board& board);

    /// Returns the time before which the port accesses no memory and does not change its interrupt line. It is 0 while
    /// `take_stolen_cycles` has cycles to return.
    Cycles get_next_event_time() const { return next_event_time_; }
    void catch_up(Cycles now, Mfp& mfp, Board& board) {
        if (now >= next_event_time_) run_controller(now, mfp, board);
    }
    /// Returns the bus cycles that transfers have used since the last call.
    Cycles take_stolen_cycles();

private:
    static constexpr u16 hard_disk_selected = 0x08;
    static constexpr u16 sector_count_selected = 0x10;
    static constexpr u16 writes_to_disk = 0x100;
    static constexpr u8 fifo_capacity = 16;

    unsigned get_selected_register() const { return mode_ >> 1 & 3; }
    [[gnu::noinline]] void run_controller(Cycles now, Mfp& mfp, Board& board);
    void update_outputs(Cycles now, Mfp& mfp);
    void schedule_event();
    void serve_data_request(Cycles now, Board& board);
    void transfer_fifo(Cycles now, Board& board);

    Cycles next_event_time_ = never;
    chips::Wd1772 controller_{chips::Wd1772::Variant::wd1772, cpu_frequency};
    u32 address_ = 0;
    u32 stolen_cycles_ = 0;
    u16 mode_ = 0;
    u16 sector_count_ = 0;
    u16 sector_offset_ = 0;  ///< the bytes of the current 512-byte sector that have passed through the FIFO
    u16 last_data_ = 0;
    std::array<u8, fifo_capacity> fifo_{};
    u8 fifo_index_ = 0;
    bool has_error_ = false;
};

}  // namespace wick::bench::st::chipset
