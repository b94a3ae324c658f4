// The device event stream: a timestamped record of each access to an I/O port or a memory-mapped device register.
#pragma once

#include <optional>
#include <vector>

#include "bench/beam_position.hpp"
#include "bench/recording.hpp"

namespace wick::bench {

enum class Device : u8 {
    unmapped,  ///< no device decodes the port or address
    psg,       ///< the programmable sound generator: the AY-3-8912 or the YM2149
    floppy,    ///< the floppy disk controller, with its DMA registers on the ST
    joystick,  ///< the Kempston interface or the STE's joypad ports
    // Spectrum only.
    ula,     ///< the border, the beeper, the tape and the keyboard
    paging,  ///< ports $7FFD and $1FFD
    // ST only.
    memory_controller,
    video,  ///< the shifter's and the GLUE's registers, and the video address
    dma_sound,
    blitter,
    mfp,
    keyboard_acia,
    midi_acia,
};

/// One read or write of a device. An access that selects several devices, as the Spectrum's partial port decoding
/// allows, produces one event for each.
struct DeviceEvent {
    Cycles clock = 0;  ///< the machine's clock when the device latches or drives the data
    u32 address = 0;   ///< the 16-bit port on the Z80; the 24-bit address on the 68000
    /// The address of the instruction that made the access. It is always set in a run that has a Recording.
    std::optional<LinearAddress> pc;
    u16 value = 0;  ///< as on the data bus, including the bits that the register discards
    u8 size = 1;    ///< in bytes: 1 or 2
    AccessKind kind = AccessKind::write;
    Device device = Device::unmapped;
    /// The internal register that was accessed, if `address` does not identify it: the PSG's selected register, for
    /// example. It is unset for the write that selects a register.
    std::optional<u8> register_index;
    BeamPosition beam;  ///< at `clock`

    bool operator==(const DeviceEvent&) const = default;
};

/// Events in clock order. A machine only appends to it, so its owner may clear it between runs.
using DeviceLog = std::vector<DeviceEvent>;

}  // namespace wick::bench
