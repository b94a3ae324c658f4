// The WD1772's registers, motor control and type I and IV commands. The sequence of each command is that of the
// flowcharts in Western Digital's WD177X and FD179X datasheets.
#include "bench/chips/wd1772.hpp"

#include <array>

namespace wick::bench::chips {
namespace {

constexpr u8 update_track_bit = 0x10, motor_bit = 0x08, verify_bit = 0x04, settle_bit = 0x04;
constexpr u8 interrupt_on_index = 0x04, interrupt_immediately = 0x08;
constexpr u8 last_cylinder = 85;
constexpr u8 spin_up_revolutions = 6, search_revolutions = 5;

}  // namespace

// The ST's clock is 0.3% faster than the datasheet's 8 MHz, and the WD1772 counts its delays in cycles of that clock.
Wd1772::Wd1772(Variant variant, Cycles clock_rate)
    : millisecond_(variant == Variant::wd1772 ? 8000 : static_cast<i32>(clock_rate / 1000)),
      revolution_(static_cast<i32>(clock_rate / 5)),
      variant_(variant) {
    reset();
}

void Wd1772::reset() {
    enter_phase(Phase::idle, never);
    index_time_ = never;
    command_ = flags_ = interrupt_conditions_ = 0;
    sector_ = 1;
    has_type_1_status_ = variant_ == Variant::wd1793;
    is_motor_on_ = is_spun_up_ = is_interrupt_pending_ = is_data_requested_ = false;
}

u8 Wd1772::get_status(Cycles now, const DiskSlot& slot) const {
    // Bit 7 is "motor on" in the WD1772, and "not ready" in the WD1793.
    u8 status =
        flags_ | (is_motor_on_ == (variant_ == Variant::wd1772) ? 0x80 : 0) | (phase_ != Phase::idle ? 0x01 : 0);
    if (!has_type_1_status_) return status | (is_data_requested_ ? 0x02 : 0);
    if (variant_ == Variant::wd1772 ? is_spun_up_ : is_motor_on_) status |= 0x20;
    if (!is_selected_) return status;
    const Cycles index_pulse_length = millisecond_ * 371 / 100;
    if (is_rotating(slot) && now % revolution_ < index_pulse_length) status |= 0x02;
    if (cylinder_ == 0) status |= 0x04;
    if (!slot.disk || now < disk_change_end_) status |= 0x40;
    return status;
}

u8 Wd1772::read_register(unsigned index, Cycles now, const DiskSlot& slot) {
    switch (index) {
    case status_register:
        is_interrupt_pending_ = (interrupt_conditions_ & interrupt_immediately) != 0;
        return get_status(now, slot);
    case track_register: return track_;
    case sector_register: return sector_;
    default: is_data_requested_ = false; return data_;
    }
}

void Wd1772::write_register(unsigned index, u8 value, Cycles now, DiskSlot& slot) {
    switch (index) {
    case status_register: value >> 4 == 13 ? force_interrupt(value, now, slot) : start_command(value, now, slot); break;
    case track_register: track_ = value; break;
    case sector_register: sector_ = value; break;
    default: is_data_requested_ = false; data_ = value;
    }
}

void Wd1772::select_drive(bool is_selected, unsigned side, Cycles now, const DiskSlot& slot) {
    if (is_selected == is_selected_ && side == side_) return;
    is_selected_ = is_selected;
    side_ = static_cast<u8>(side);
    update_rotation(now, slot);
}

void Wd1772::signal_disk_change(Cycles now, const DiskSlot& slot) {
    // TOS samples the sensor of each drive once in 16 frames.
    disk_change_end_ = now + 2 * Cycles{revolution_};
    update_rotation(now, slot);
}

/// Schedules the events that depend on the disk under the head, after that disk or the motor's state has changed.
void Wd1772::update_rotation(Cycles now, const DiskSlot& slot) {
    index_time_ = is_rotating(slot) ? now - now % revolution_ + revolution_ : never;
    if (phase_ == Phase::searching) find_next_id(now, slot);
}

void Wd1772::enter_phase(Phase phase, Cycles timer) {
    phase_ = phase;
    timer_ = timer;
}

void Wd1772::start_command(u8 command, Cycles now, const DiskSlot& slot) {
    // The WD1772 decodes a command only after the spin-up, so until then another of the same type replaces it.
    const bool is_same_type = is_type_1() ? command < 0x80 : is_sector_command() && command >> 6 == 2;
    const bool is_replaceable = variant_ == Variant::wd1772 && phase_ <= Phase::spinning_up && is_same_type;
    if (phase_ != Phase::idle && !is_replaceable) return;
    command_ = command;
    is_interrupt_pending_ = (interrupt_conditions_ & interrupt_immediately) != 0;
    flags_ = interrupt_conditions_ = 0;
    is_data_requested_ = false;
    has_type_1_status_ = is_type_1();
    if (variant_ == Variant::wd1793) {
        if (!is_type_1() && !is_motor_on_) return finish_command(0);
        if (is_type_1()) is_motor_on_ = (command & motor_bit) != 0;
        update_rotation(now, slot);
    }
    enter_phase(Phase::preparing, now + (is_type_1() ? millisecond_ * 9 / 100 : completion_delay));
}

void Wd1772::force_interrupt(u8 command, Cycles now, DiskSlot& slot) {
    if (phase_ == Phase::writing || (phase_ == Phase::closing_sector && is_writing())) commit_write(slot);
    if (phase_ == Phase::idle) {
        has_type_1_status_ = true;
        flags_ = 0;
        if (variant_ == Variant::wd1772) {
            is_spun_up_ = false;
            // A real WD1772 starts the motor even with no disk, and then never stops it. A program that runs from a
            // host directory has no disk, and would wait forever for the motor to stop.
            is_motor_on_ |= is_selected_ && slot.disk;
        }
    }
    enter_phase(Phase::idle, never);
    index_count_ = 0;
    // After $D8, $D0 only enables the next command or read of the status to clear the interrupt.
    is_interrupt_pending_ = ((interrupt_conditions_ | command) & interrupt_immediately) != 0;
    interrupt_conditions_ = command & 0x0F;
    is_data_requested_ = false;
    update_rotation(now, slot);
}

void Wd1772::finish_command(u8 error_flags) {
    enter_phase(Phase::idle, never);
    flags_ |= error_flags;
    index_count_ = 0;
    is_interrupt_pending_ = true;
}

Cycles Wd1772::get_event_time_after(u32 byte_count) const {
    const bool is_transferring = phase_ == Phase::reading || phase_ == Phase::writing;
    const Cycles skipped_count = is_transferring ? std::min(byte_count, remaining_size_ - 1) : 0;
    return std::min(index_time_, timer_ + skipped_count * byte_time_);
}

void Wd1772::process_event(DiskSlot& slot) {
    const Cycles now = get_next_event_time();
    if (now != timer_) return handle_index_pulse(now, slot);
    switch (phase_) {
    case Phase::preparing: return start_motor(now, slot);
    case Phase::stepping: return command_ < 0x20 ? step_head(now, slot) : finish_positioning(now, slot);
    case Phase::settling: return begin_disk_access(now, slot);
    case Phase::searching: return check_id(now, slot);
    case Phase::reading: return read_byte(now, slot);
    case Phase::delaying_data_request: return request_first_byte(now, slot);
    case Phase::awaiting_first_byte: return check_first_byte(now, slot);
    case Phase::writing: return write_byte(now, slot);
    case Phase::closing_sector: return close_sector(now, slot);
    default: return finish_command(0);
    }
}

void Wd1772::handle_index_pulse(Cycles now, const DiskSlot& slot) {
    index_time_ += revolution_;
    ++index_count_;
    switch (phase_) {
    case Phase::idle:
        is_interrupt_pending_ |= (interrupt_conditions_ & interrupt_on_index) != 0;
        is_motor_on_ = index_count_ < (variant_ == Variant::wd1772 ? 9 : 15);
        return update_rotation(now, slot);
    case Phase::spinning_up:
        if (index_count_ == spin_up_revolutions) execute_command(now, slot);
        return;
    case Phase::searching:
        if (index_count_ == search_revolutions) finish_command(not_found_flag);
        return;
    case Phase::waiting_for_index: return begin_track_transfer(now, slot);
    default: return;
    }
}

void Wd1772::start_motor(Cycles now, const DiskSlot& slot) {
    if (variant_ == Variant::wd1793) return execute_command(now, slot);
    const bool needs_spin_up = !is_motor_on_ && (command_ & motor_bit) == 0;
    is_motor_on_ = true;
    update_rotation(now, slot);
    if (!needs_spin_up) return execute_command(now, slot);
    is_spun_up_ = false;
    index_count_ = 0;
    enter_phase(Phase::spinning_up, never);
}

void Wd1772::execute_command(Cycles now, const DiskSlot& slot) {
    is_spun_up_ = true;
    if (!is_type_1()) return enter_phase(Phase::settling, now + ((command_ & settle_bit) != 0 ? get_settle_time() : 0));
    if (command_ < 0x10) {
        // Restore is a seek from track 255 to track 0, which the drive's track 0 sensor ends.
        track_ = 0xFF;
        data_ = 0;
    }
    if (command_ >= 0x40) is_stepping_in_ = command_ < 0x60;
    step_head(now, slot);
}

void Wd1772::step_head(Cycles now, const DiskSlot& slot) {
    const bool is_seek = command_ < 0x20;
    if (is_seek) {
        if (track_ == data_) {
            if (command_ < 0x10 && !(is_selected_ && cylinder_ == 0)) return finish_command(not_found_flag);
            return finish_positioning(now, slot);
        }
        is_stepping_in_ = data_ > track_;
    }
    const int direction = is_stepping_in_ ? 1 : -1;
    if (is_seek || (command_ & update_track_bit) != 0) track_ = static_cast<u8>(track_ + direction);
    if (is_selected_ && cylinder_ == 0 && !is_stepping_in_) {
        track_ = 0;
        return finish_positioning(now, slot);
    }
    if (is_selected_) cylinder_ = static_cast<u8>(std::min<int>(cylinder_ + direction, last_cylinder));
    constexpr std::array<std::array<Cycles, 4>, 2> step_milliseconds{{{6, 12, 2, 3}, {6, 12, 20, 30}}};
    enter_phase(Phase::stepping, now + step_milliseconds[static_cast<u8>(variant_)][command_ & 3] * millisecond_);
}

void Wd1772::finish_positioning(Cycles now, const DiskSlot& slot) {
    if ((command_ & verify_bit) == 0) return enter_phase(Phase::finishing, now + completion_delay);
    is_motor_on_ = true;
    enter_phase(Phase::settling, now + get_settle_time());
    update_rotation(now, slot);
}

}  // namespace wick::bench::chips
