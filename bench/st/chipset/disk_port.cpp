#include "bench/st/chipset/disk_port.hpp"

namespace wick::bench::st::chipset {

void DiskPort::reset(Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    controller_.reset();
    controller_.select_drive(false, 0, now, board.disk_slot);
    mode_ = sector_count_ = sector_offset_ = fifo_index_ = 0;
    has_error_ = false;
    update_outputs(now, mfp);
}

u16 DiskPort::read_data(Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    if ((mode_ & sector_count_selected) != 0) return last_data_;
    if ((mode_ & hard_disk_selected) != 0) return 0;
    const u8 value = controller_.read_register(get_selected_register(), now, board.disk_slot);
    last_data_ = (last_data_ & 0xFF00) | value;
    update_outputs(now, mfp);
    return value;
}

const char* DiskPort::write_data(u16 value, Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    if ((mode_ & sector_count_selected) != 0) {
        sector_count_ = value & 0xFF;
        return nullptr;
    }
    last_data_ = value & 0xFF;
    if ((mode_ & hard_disk_selected) != 0) return "the hard disk port";
    controller_.write_register(get_selected_register(), static_cast<u8>(value), now, board.disk_slot);
    update_outputs(now, mfp);
    return nullptr;
}

void DiskPort::set_mode(u16 value, Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    // A change of the transfer direction resets the DMA chip.
    if (((mode_ ^ value) & writes_to_disk) != 0) {
        sector_count_ = sector_offset_ = fifo_index_ = 0;
        has_error_ = false;
    }
    mode_ = value;
    schedule_event();
}

void DiskPort::select_drive(u8 port_a, Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    // The outputs are active low: bit 0 selects side 1, and bit 1 selects drive A.
    controller_.select_drive((port_a & 2) == 0, ~port_a & 1, now, board.disk_slot);
    schedule_event();
}

void DiskPort::change_disk(std::shared_ptr<const chips::FloppyDisk> disk, Cycles now, Mfp& mfp, Board& board) {
    run_controller(now, mfp, board);
    board.disk_slot.disk = std::move(disk);
    controller_.signal_disk_change(now, board.disk_slot);
    schedule_event();
}

Cycles DiskPort::take_stolen_cycles() {
    const Cycles cycles = std::exchange(stolen_cycles_, 0);
    schedule_event();
    return cycles;
}

void DiskPort::run_controller(Cycles now, Mfp& mfp, Board& board) {
    for (Cycles time = 0; (time = controller_.get_next_event_time()) <= now;) {
        controller_.process_event(board.disk_slot);
        if (controller_.is_requesting_data()) serve_data_request(time, board);
        mfp.set_pin(floppy_pin, !controller_.is_requesting_interrupt(), time);
    }
    schedule_event();
}

void DiskPort::update_outputs(Cycles now, Mfp& mfp) {
    mfp.set_pin(floppy_pin, !controller_.is_requesting_interrupt(), now);
    schedule_event();
}

void DiskPort::schedule_event() {
    // Bytes that only enter or leave the FIFO are processed late, together with the one that fills or empties it.
    const u32 buffered_count = (mode_ & writes_to_disk) != 0 ? (fifo_capacity - fifo_index_) % fifo_capacity
                                                             : fifo_capacity - 1U - fifo_index_;
    next_event_time_ = stolen_cycles_ != 0 ? 0 : controller_.get_event_time_after(buffered_count);
}

/// The DMA chip acknowledges every request, so the controller never reports lost data. With a sector count of 0, it
/// discards the byte or supplies 0, and reports an error.
void DiskPort::serve_data_request(Cycles now, Board& board) {
    const bool is_write = (mode_ & writes_to_disk) != 0;
    has_error_ = sector_count_ == 0;
    if (is_write && !has_error_ && fifo_index_ == 0) transfer_fifo(now, board);
    u8 value = is_write && !has_error_ ? fifo_[fifo_index_] : 0;
    if (is_write) {
        controller_.write_register(chips::Wd1772::data_register, value, now, board.disk_slot);
    } else {
        value = controller_.read_register(chips::Wd1772::data_register, now, board.disk_slot);
    }
    last_data_ = (last_data_ & 0xFF00) | value;
    if (has_error_) return;
    fifo_[fifo_index_] = value;
    if (++fifo_index_ < fifo_capacity) return;
    fifo_index_ = 0;
    if (!is_write) transfer_fifo(now, board);
    sector_offset_ = static_cast<u16>((sector_offset_ + fifo_capacity) % linker::object::sector_size);
    if (sector_offset_ == 0) --sector_count_;
}

void DiskPort::transfer_fifo(Cycles now, Board& board) {
    for (u32 offset = 0; offset < fifo_capacity; offset += 2) {
        if ((mode_ & writes_to_disk) != 0) {
            store_be(&fifo_[offset], board.read_dma_word(address_, now), 2);
        } else {
            board.write_dma_word(address_, load_be16(&fifo_[offset]), now);
        }
        address_ = (address_ + 2) & dma_address_mask;
        stolen_cycles_ += 4;
    }
    last_data_ = load_be16(&fifo_[fifo_capacity - 2]);
}

}  // namespace wick::bench::st::chipset
