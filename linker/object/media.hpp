#pragma once

#include <array>
#include <variant>

#include "linker/object/program.hpp"

namespace wick::linker::object {

/// What happens to a tape's signal level at the start of a pulse.
enum class TapeEdge : u8 { toggle, none, low, high };

struct TapePulse {
    u32 length = 0;  ///< in T-states
    TapeEdge edge = TapeEdge::toggle;
};

/// A part of a tape's signal.
struct TapeSegment {
    enum class Kind : u8 {
        tone,      ///< pulses of `pulse_length`
        data,      ///< two pulses for each bit of `Tape::blocks[index]`: `pulse_length` for 0, `one_length` for 1
        pulses,    ///< `Tape::pulses` from `index`
        pause,     ///< a pulse that ends the preceding one, then a low level; together they last `pulse_length`
        stop,      ///< the user stops the tape
        stop_48k,  ///< the same, on the 48K only
    };

    Kind kind = Kind::tone;
    bool is_standard = false;  ///< it is part of a block with the ROM's timing
    u32 pulse_count = 0;
    u32 pulse_length = 0;
    u32 one_length = 0;
    u32 index = 0;
    u32 block_number = 0;  ///< the position of its block in the file, from 1
};

struct Tape {
    /// The data blocks. The Spectrum ROM saves each as the flag byte, the data and the checksum.
    std::vector<Bytes> blocks;
    /// If empty, the blocks have the ROM's timing: see `formats::add_standard_signal`.
    std::vector<TapeSegment> signal;
    std::vector<TapePulse> pulses;
};

/// The registers, ports and RAM of a Spectrum.
struct Snapshot {
    Model model = Model::spectrum48;
    u16 af = 0, bc = 0, de = 0, hl = 0, af2 = 0, bc2 = 0, de2 = 0, hl2 = 0, ix = 0, iy = 0, sp = 0, pc = 0;
    u8 i = 0, r = 0, interrupt_mode = 1;
    bool iff1 = false, iff2 = false, halted = false;
    u8 border = 7, port_7ffd = 0, port_1ffd = 0, ay_selected = 0;
    std::array<u8, 16> ay{};
    u32 frame_cycle = 0;
    bool is_issue_2 = false;                     ///< the 48K's board, whose EAR input also reads back the MIC output
    bool has_late_timing = false;                ///< the ULA contends and displays one T-state later
    Bytes ram = Bytes(std::size_t{8} * 0x4000);  ///< banks 0 to 7; a 48K uses 5, 2 and 0

    std::span<u8> get_bank(std::size_t bank_number) { return std::span(ram).subspan(bank_number * 0x4000, 0x4000); }
    ByteView get_bank(std::size_t bank_number) const { return std::span(ram).subspan(bank_number * 0x4000, 0x4000); }
    /// Returns the index into `ram` of `address` ($4000 or higher) under the current paging.
    std::size_t get_ram_index(u16 address) const {
        const std::size_t bank_number = address < 0x8000 ? 5 : address < 0xC000 ? 2 : port_7ffd & 7U;
        return bank_number * 0x4000 + (address & 0x3FFF);
    }
};

constexpr u32 sector_size = 512;
constexpr u32 trdos_sector_size = 256;
constexpr u32 max_sectors_per_track = 48;  ///< at extra-high density
constexpr u32 max_track_count = 86;

enum class FloppyKind : u8 { st, trdos };

/// An ST floppy or a TR-DOS disk as its sectors, in logical order.
struct Floppy {
    u32 sides = 2;
    u32 tracks = 80;
    u32 sectors = 9;  ///< per track
    Bytes bytes;      ///< fewer than the capacity if a bootable image lacks its last sectors
    FloppyKind kind = FloppyKind::st;

    Cpu get_cpu() const { return kind == FloppyKind::st ? Cpu::m68000 : Cpu::z80; }
    u32 get_sector_size() const { return kind == FloppyKind::st ? sector_size : trdos_sector_size; }
    std::size_t get_capacity() const { return std::size_t{sides} * tracks * sectors * get_sector_size(); }
};

/// Any input from which a machine can be started.
using Medium = std::variant<Program, Tape, Snapshot, Floppy>;

}  // namespace wick::linker::object
