#pragma once

#include "bench/chips/wd1772.hpp"

namespace wick::bench::spectrum {

/// The ports of the Beta 128 disk interface, which respond only while its ROM is paged in. Memory pages that ROM.
///
/// Emulated: the WD1793's registers at $1F, $3F, $5F and $7F, and the system register at $FF with its drive, side and
/// reset outputs and its INTRQ and DRQ inputs.
/// Not emulated: drives B to D, which are not connected, the head-load and density outputs, and the magic button.
class BetaDisk {
public:
    BetaDisk() { controller_.select_drive(true, 0, 0, {}); }

    static constexpr bool decodes_port(u32 port) { return (port & 0x9F) == 0x1F || is_system_port(port); }

    u8 read_port(u32 port, Cycles clock, chips::DiskSlot& slot);
    void write_port(u32 port, u8 value, Cycles clock, chips::DiskSlot& slot);
    void change_disk(const linker::object::Floppy& disk, Cycles clock, chips::DiskSlot& slot);
    /// Keeps the controller's time running when the machine's clock is set back from `clock` to 0.
    void restart_clock(Cycles clock) { clock_origin_ += clock; }

private:
    static constexpr bool is_system_port(u32 port) { return (port & 0xFF) == 0xFF; }

    /// Runs the controller up to `clock`, and returns the controller's time.
    Cycles catch_up(Cycles clock, chips::DiskSlot& slot);

    chips::Wd1772 controller_{chips::Wd1772::Variant::wd1793, 3'500'000};
    Cycles clock_origin_ = 0;
    u8 system_register_ = 0x3C;  ///< drive A, side 0, no reset
};

}  // namespace wick::bench::spectrum
