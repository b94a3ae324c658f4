#include "bench/spectrum/beta_disk.hpp"

namespace wick::bench::spectrum {

Cycles BetaDisk::catch_up(Cycles clock, chips::DiskSlot& slot) {
    const Cycles now = clock_origin_ + clock;
    controller_.run_until(now, slot);
    return now;
}

u8 BetaDisk::read_port(u32 port, Cycles clock, chips::DiskSlot& slot) {
    const Cycles now = catch_up(clock, slot);
    if (!is_system_port(port)) return controller_.read_register(port >> 5 & 3, now, slot);
    return (controller_.is_requesting_interrupt() ? 0x80 : 0) | (controller_.is_requesting_data() ? 0x40 : 0) | 0x3F;
}

void BetaDisk::write_port(u32 port, u8 value, Cycles clock, chips::DiskSlot& slot) {
    constexpr u8 drive_mask = 0x03, enable_bit = 0x04, side_0_bit = 0x10, restore_command = 0x03;
    const Cycles now = catch_up(clock, slot);
    const bool was_enabled = (system_register_ & enable_bit) != 0;
    if (is_system_port(port)) system_register_ = value;
    controller_.select_drive((system_register_ & drive_mask) == 0, (system_register_ & side_0_bit) == 0 ? 1 : 0, now,
                             slot);
    if ((system_register_ & enable_bit) == 0) return controller_.reset();
    // The WD1793 executes a Restore when its reset input is released.
    if (!was_enabled) controller_.write_register(chips::Wd1772::status_register, restore_command, now, slot);
    if (!is_system_port(port)) controller_.write_register(port >> 5 & 3, value, now, slot);
}

void BetaDisk::change_disk(const linker::object::Floppy& disk, Cycles clock, chips::DiskSlot& slot) {
    const Cycles now = catch_up(clock, slot);
    slot.disk = std::make_shared<const chips::FloppyDisk>(disk);
    controller_.signal_disk_change(now, slot);
}

}  // namespace wick::bench::spectrum
