// The hardware of the ZX Spectrum 48K, 128K and +3, and of the Pentagon 128.
//
// Emulated: the Z80, memory and paging, the ULA's interrupt, contention and video, and the devices in ports.cpp.
// Not emulated: NMI.
#pragma once

#include "bench/chips/ay_3_8912.hpp"
#include "bench/chips/upd765.hpp"
#include "bench/cpu/z80/state.hpp"
#include "bench/device_event.hpp"
#include "bench/recording.hpp"
#include "bench/sound_log.hpp"
#include "bench/spectrum/beta_disk.hpp"
#include "bench/spectrum/keyboard.hpp"
#include "bench/spectrum/memory.hpp"
#include "bench/spectrum/tape_deck.hpp"
#include "bench/spectrum/video.hpp"

namespace wick::bench::spectrum {

/// The hardware state other than memory and the captured frame. It is trivially copyable, so a checkpoint copies it
/// in one assignment.
struct HardwareState {
    cpu::z80::State cpu;
    Cycles clock = 0;
    i64 frame = 0;
    u32 frame_cycle = 0;
    u32 interrupt_end = 0;  ///< the T-state of this frame at which the ULA deasserts INT
    Paging paging;
    u8 port_fe = 7;
    chips::Ay38912 ay{chips::Ay38912::Variant::ay_3_8912};
    Keyboard keyboard;
    TapeDeck tape_deck;
    BetaDisk beta_disk;
    chips::Upd765 plus3_controller;
};

/// The state of the bus during a slice, which is one uninterrupted call of the core.
struct Slice {
    const u8* contention = nullptr;  ///< the contention table entry that corresponds to the core's deadline
    u32 frame_cycle_offset = 0;      ///< converts the core's clock to a frame cycle by addition
    u32 watched_screen_offset = 0;   ///< the memory offset of the displayed screen
    u32 watched_size = 0;            ///< 0 unless frames are captured
    u32 screen_write_count = 0;      ///< the valid entries of Board::screen_writes

    // Only for the observed bus.
    Step* step = nullptr;              ///< the step being executed; null outside an observed slice
    const Step* first_step = nullptr;  ///< the first step of the recording
    MemoryAccess* access = nullptr;    ///< the next free entry; null if accesses are not recorded
    u32 step_start = 0;
};

struct PortRead {
    u32 value;
    u32 wait_cycles;
};

/// The properties in which boards of one model differ. A snapshot selects them.
struct BoardVariant {
    bool is_issue_2 = false;
    bool has_late_timing = false;
    bool operator==(const BoardVariant&) const = default;
};

/// Connects the CPU, the memory and the devices. It contains no firmware logic.
struct Board : HardwareState {
    Board(Model machine_model, ByteView rom);

    BoardVariant get_variant() const { return variant_; }
    void set_variant(BoardVariant variant);

    bool is_interrupt_requested() const { return frame_cycle < interrupt_end; }

    // The next three functions advance the clock. Unless `recording` is null they append to it, so it must not be full.

    /// Executes at least one instruction, and stops no later than the first instruction boundary at or after `cycles`.
    /// `cycles` must not extend beyond the frame.
    void run_slice(u32 cycles, Recording* recording);
    void take_interrupt(Recording* recording);
    void wait_in_halt(u32 cycles, Recording* recording);

    /// Perform an I/O cycle that starts at frame cycle `cycle`. `write_io` returns its wait states.
    PortRead read_io(u32 port, u32 cycle);
    u32 write_io(u32 port, u8 value, u32 cycle);
    void set_paging(Paging new_paging, u32 cycle);

    SoundRegisters get_sound_registers() const;

    u32 get_screen_offset() const { return Memory::get_bank_offset(paging.get_screen_bank()); }
    DisplayState get_display_state() const;
    /// Captures the frame up to frame cycle `cycle`. Call it before changing the border or the displayed bank during a
    /// slice. Between slices, the capture is up to date.
    void capture_until(u32 cycle);

    Slice slice;
    std::array<cpu::z80::DispatchTables<Board>, 2> dispatch_tables{};  ///< of the plain and the observed core
    Memory memory;
    Model model;
    Timing timing;
    Video video;
    const linker::object::Tape* tape = nullptr;
    chips::DiskSlot disk_slot;  ///< of the Beta 128's drive A
    DeviceLog* device_log = nullptr;
    SoundLog* sound_log = nullptr;
    /// The writes of the current slice that the captured frame does not reflect yet. A write takes three T-states.
    std::array<ScreenWrite, (Contention::max_slice_length + Contention::max_overrun) / 3> screen_writes{};

private:
    enum class SliceKind : u8 { run_slice, take_interrupt };

    cpu::z80::Clock begin_slice(u32 cycles);
    void run_observed(SliceKind kind, u32 cycles, Recording& recording);
    void advance_to(u32 cycle);
    u32 compute_port_waits(u32 port, u32 cycle) const;
    bool is_beta_port(u32 port) const { return memory.is_trdos_paged_in() && BetaDisk::decodes_port(port); }
    u8 read_device(Device device, u32 port, u32 cycle);
    void log_access(Device device, AccessKind kind, u32 port, u8 value, u32 cycle) const;
    void log_write(u32 port, u8 value, u32 cycle) const;
    void log_sound_write(u32 port, u32 cycle) const;
    void write_paging_port(u32 port, u8 value, u32 cycle);

    BoardVariant variant_;
    Contention contention_;
    std::vector<MemoryAccess> accesses_;
};

// The two instantiations of the core, each in its own source file. They return the time of the core's clock.
u32 run_plain_core(Board& board, cpu::z80::Clock clock);
u32 interrupt_plain_core(Board& board, cpu::z80::Clock clock);
u32 run_observed_core(Board& board, cpu::z80::Clock clock);
u32 interrupt_observed_core(Board& board, cpu::z80::Clock clock);

}  // namespace wick::bench::spectrum
