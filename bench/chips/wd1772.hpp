#pragma once

#include <algorithm>

#include "bench/chips/floppy_disk.hpp"
#include "bench/chips/timestamp.hpp"

namespace wick::bench::chips {

/// The Western Digital WD1772 floppy disk controller and its relative the WD1793, with one double-sided drive.
///
/// Emulated: all four command types with their flags, the status register, INTRQ and DRQ, step, settle and spin-up
/// times, the rotation of the disk with its index pulse, the time of each byte, lost data, and the motor's timeout. On
/// the WD1793, HLD drives the motor and READY, as the Beta 128 interface wires them.
/// Not emulated: single density, write protection, variation in the motor's speed, interrupts on a change of READY, and
/// gap bytes other than the standard ones. The disk's angle is a function of the time, even while the motor is off.
///
/// The owner processes the events up to the time `now` before each call that takes `now`.
class Wd1772 {
public:
    enum class Variant : u8 { wd1772, wd1793 };
    enum Register : u8 { status_register, track_register, sector_register, data_register };

    /// `clock_rate` is the number of CPU cycles in a second.
    Wd1772(Variant variant, Cycles clock_rate);

    u8 read_register(unsigned index, Cycles now, const DiskSlot& slot);
    /// A write to `status_register` starts a command.
    void write_register(unsigned index, u8 value, Cycles now, DiskSlot& slot);
    /// Pulses the master reset input. The head does not move.
    void reset();
    void select_drive(bool is_selected, unsigned side, Cycles now, const DiskSlot& slot);
    /// Reports that the disk in `slot` has just been replaced, which briefly activates the write-protect sensor.
    void signal_disk_change(Cycles now, const DiskSlot& slot);

    bool is_requesting_interrupt() const { return is_interrupt_pending_; }
    bool is_requesting_data() const { return is_data_requested_; }
    /// Returns whether the current command transfers data to the disk.
    bool is_writing() const { return command_ >> 5 == 5 || command_ >> 4 == 15; }

    /// Returns the time at which the controller next changes its state, or `never`.
    Cycles get_next_event_time() const { return std::min(timer_, index_time_); }
    /// Returns the time of the next event, not counting the transfers of up to `byte_count` bytes.
    Cycles get_event_time_after(u32 byte_count) const;
    void process_event(DiskSlot& slot);
    void run_until(Cycles now, DiskSlot& slot) {
        while (now >= get_next_event_time()) process_event(slot);
    }

private:
    enum class Phase : u8 {
        idle,
        preparing,
        spinning_up,
        stepping,
        settling,
        searching,
        waiting_for_index,
        reading,
        delaying_data_request,
        awaiting_first_byte,  ///< of Write Sector or Write Track
        writing,
        closing_sector,  ///< the data field's CRC passes the head
        finishing,
    };

    // wd1772.cpp: registers, the motor and head positioning
    bool is_type_1() const { return command_ < 0x80; }
    bool is_sector_command() const { return command_ >> 6 == 2; }
    bool is_read_address() const { return command_ >> 4 == 12; }
    bool is_track_command() const { return command_ >= 0xE0; }
    bool is_rotating(const DiskSlot& slot) const { return is_motor_on_ && is_selected_ && slot.disk; }
    u8 get_status(Cycles now, const DiskSlot& slot) const;
    void start_command(u8 command, Cycles now, const DiskSlot& slot);
    void force_interrupt(u8 command, Cycles now, DiskSlot& slot);
    void enter_phase(Phase phase, Cycles timer);
    void finish_command(u8 error_flags);
    void update_rotation(Cycles now, const DiskSlot& slot);
    void handle_index_pulse(Cycles now, const DiskSlot& slot);
    void start_motor(Cycles now, const DiskSlot& slot);
    void execute_command(Cycles now, const DiskSlot& slot);
    void step_head(Cycles now, const DiskSlot& slot);
    void finish_positioning(Cycles now, const DiskSlot& slot);
    Cycles get_settle_time() const { return (variant_ == Variant::wd1772 ? 15 : 30) * millisecond_; }

    // wd1772_transfer.cpp: ID fields and data
    const FloppyTrack& get_track(const DiskSlot& slot) const;
    Cycles get_byte_time(const DiskSlot& slot) const;
    void begin_disk_access(Cycles now, const DiskSlot& slot);
    void find_next_id(Cycles now, const DiskSlot& slot);
    void check_id(Cycles now, const DiskSlot& slot);
    void begin_transfer(Phase phase, Cycles first_byte_time, u32 offset, u32 size, const DiskSlot& slot);
    void begin_track_transfer(Cycles now, const DiskSlot& slot);
    void read_byte(Cycles now, const DiskSlot& slot);
    void request_first_byte(Cycles now, const DiskSlot& slot);
    void check_first_byte(Cycles now, DiskSlot& slot);
    void write_byte(Cycles now, DiskSlot& slot);
    void advance_transfer(Cycles now, u32 byte_count);
    void close_sector(Cycles now, DiskSlot& slot);
    void commit_write(DiskSlot& slot);

    static constexpr u8 lost_data_flag = 0x04, crc_error_flag = 0x08, not_found_flag = 0x10, deleted_flag = 0x20;
    /// The time from the end of a command's work to its interrupt.
    static constexpr Cycles completion_delay = 8;

    Cycles timer_ = never;
    Cycles index_time_ = never;
    Cycles disk_change_end_ = 0;
    i32 millisecond_;
    i32 revolution_;
    i32 byte_time_ = 0;       ///< of the current transfer
    u32 offset_ = 0;          ///< in the track, of the next byte to transfer
    u32 remaining_size_ = 0;  ///< of the current transfer
    u32 sector_index_ = 0;    ///< in the track, of the ID field that passes the head next or is being used
    Variant variant_;
    Phase phase_ = Phase::idle;
    u8 command_ = 0, track_ = 0, sector_ = 1, data_ = 0;
    u8 flags_ = 0;  ///< the status bits that a command sets
    u8 interrupt_conditions_ = 0;
    u8 index_count_ = 0;
    u8 cylinder_ = 0, side_ = 0;
    bool has_type_1_status_ = false;
    bool is_stepping_in_ = true;
    bool is_motor_on_ = false;
    bool is_spun_up_ = false;
    bool is_selected_ = false;
    bool is_interrupt_pending_ = false;
    bool is_data_requested_ = false;
    bool has_data_crc_error_ = false;
};

}  // namespace wick::bench::chips
