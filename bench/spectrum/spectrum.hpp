#pragma once

#include <array>
#include <functional>
#include <memory>

#include "bench/machine.hpp"
#include "bench/spectrum/firmware_interface.hpp"

namespace wick::bench::spectrum {

/// Returns the linear address of the byte at `offset` in `segment`.
inline LinearAddress get_byte_address(const linker::object::Segment& segment, u32 offset) {
    return to_linear_address((segment.address + offset) & 0xFFFF, segment.bank);
}

/// Returns the bytes of `medium` if it is a Z80 program that fills exactly $0000 to $3FFF, and so replaces the ROM.
std::optional<Bytes> find_rom_program(const linker::object::Medium& medium);

/// What a Spectrum needs for its Beta 128 interface. A Pentagon always has one, and a 48K or 128K has one with a disk.
struct BetaSetup {
    std::function<void(Memory&)> install_rom;            ///< loads the TR-DOS ROM and its traps; empty if there is none
    std::shared_ptr<const linker::object::Floppy> disk;  ///< MachineOptions::disk
};

/// Implements Machine for the four Spectrum models. spectrum.cpp has the run loop and the checkpoints, loading.cpp
/// loads media, and registers.cpp maps the CPU's registers to names.
class Spectrum final : public Machine {
public:
    /// Throws Error unless `rom_image` holds one 16 KiB ROM or the complete set of ROMs for `machine_model`.
    Spectrum(Model machine_model, ByteView rom_image, std::unique_ptr<FirmwareInterface> firmware,
             BetaSetup beta_setup = {});
    Spectrum(const Spectrum& other);
    Spectrum& operator=(const Spectrum&) = delete;
    ~Spectrum() override = default;

    std::unique_ptr<Machine> clone() const override { return std::make_unique<Spectrum>(*this); }
    Model get_model() const override { return board_.model; }

    // ExecutionInterface.

    StopReason run(const RunLimit& limit, Recording* recording) override;
    void begin_call(u32 address) override;
    void seek_in_frame(Cycles cycle) override;
    void set_device_log(DeviceLog* log) override { device_log_ = log; }
    DeviceLog* get_device_log() const override { return device_log_; }
    Checkpoint save_checkpoint() override;
    void restore_checkpoint(const Checkpoint& checkpoint) override;
    Cycles get_cycles_per_frame() const override { return board_.timing.cycles_per_frame; }
    Cycles get_cycles_per_line() const override { return board_.timing.cycles_per_line; }
    Cycles get_clock() const override { return board_.clock; }
    i64 get_frame() const override { return board_.frame; }
    Cycles get_frame_cycle() const override { return board_.frame_cycle; }
    BeamPosition get_beam_position() const override {
        return BeamPosition::from_frame_cycle(board_.frame_cycle, board_.timing.cycles_per_line);
    }
    Cycles get_firmware_cycles() const override { return run_state_.firmware_cycles; }
    InterruptEntry get_last_interrupt() const override { return run_state_.last_interrupt; }
    bool is_deadlocked() const override { return board_.cpu.is_halted && !board_.cpu.iff1; }
    std::string get_crash_reason() const override { return crash_reason_; }
    bool has_used_unsupported_feature() const override { return run_state_.has_used_unsupported_feature; }
    const std::string& get_console_text() const override { return firmware_->get_console_text(); }

    // DebugInterface.

    std::span<const RegisterInfo> get_registers() const override;
    u32 get_register(std::size_t index) const override;
    void set_register(std::size_t index, u32 value) override;
    u32 get_pc() const override;
    u32 get_sp() const override { return board_.cpu.sp; }
    void read_latches(std::vector<Latch>& latches) const override;
    MemoryRange get_rom_range() const override { return {0, ram_start}; }
    LinearAddress get_ram_end() const override { return to_linear_address(0xFFFF, has_banks() ? 7 : 0) + 1; }
    LinearAddress translate_address(u32 address) const override { return board_.memory.to_linear(address & 0xFFFF); }
    void map_bank(Bank bank) override;
    u8 peek_byte(LinearAddress linear_address) const override {
        return board_.memory.load_byte(board_.memory.get_linear_offset(linear_address));
    }
    void poke_byte(LinearAddress linear_address, u8 value) override;
    void set_breakpoint(u32 address, bool is_enabled) override;

    // VideoInterface.

    MemoryRange get_screen_range() const override;
    Bytes encode_screen_file() const override;
    void set_frame_capture(bool is_enabled) override;
    Picture get_picture() const override { return board_.video.get_picture(board_.get_display_state()); }
    u64 hash_picture() const override { return board_.video.hash_picture(board_.get_display_state()); }
    std::optional<LinearAddress> find_pixel_address(u32 x, u32 y) const override;

    // AudioInterface.

    void set_sound_log(SoundLog* log) override { board_.sound_log = log; }
    SoundRegisters get_sound_registers() const override { return board_.get_sound_registers(); }

    // InputInterface.

    std::span<const std::string_view> get_key_names() const override { return Keyboard::get_key_names(); }
    void set_key(std::size_t index, bool is_down) override { board_.keyboard.set_key(index, is_down); }

    // MediaInterface.

    void boot(const linker::object::Medium& medium) override;
    void load_cold(const linker::object::Medium& medium) override;
    void insert_disk(const linker::object::Floppy& disk) override;
    linker::object::Floppy get_disk_image() const override { return board_.disk_slot.get_image(); }
    u32 get_load_address() const override { return 0; }
    std::vector<MemoryRange> get_initialised_ranges() const override { return initialised_ranges_; }
    std::optional<std::string> describe_pending_load() const override;

    // For saving a snapshot.

    /// Runs to the first instruction boundary at which a snapshot holds all that another emulator needs: outside the
    /// built-in ROM, with no prefix, EI or interrupt pending. If there is none, changes nothing and returns false.
    bool run_to_portable_state();
    linker::object::Snapshot capture_snapshot() const;

    // For the firmware.

    Board& get_board() { return board_; }
    /// Copies the RAM, the registers and the device state from `snapshot`.
    void apply_snapshot(const linker::object::Snapshot& snapshot);
    /// Boots `tape`, whose headers describe `contents`. Returns the ranges that its loader has loaded.
    std::vector<MemoryRange> boot_tape(const linker::object::Tape& tape, const linker::object::Program& contents);

private:
    /// The state of the run loop. Like HardwareState, it is trivially copyable.
    struct RunState {
        Cycles firmware_cycles = 0;
        InterruptEntry last_interrupt;
        u32 initial_iy = 0;  ///< of the last call
        /// The last addresses at which the built-in ROM was interrupted. A handler may return to them.
        std::array<u32, 4> rom_resume_addresses{};
        std::optional<StopReason> termination_reason;  ///< exited or crashed
        bool has_used_unsupported_feature = false;
        /// While the firmware boots a tape, a jump from ROM to RAM ends the run with StopReason::returned.
        bool is_booting = false;
        bool is_in_call = false;
        bool is_breakpoint_reported = false;
    };
    struct SavedState;

    bool has_banks() const { return board_.model != Model::spectrum48; }
    bool is_in_built_in_rom() const {
        return has_built_in_rom_ && board_.memory.get_guarded_region() == GuardedRegion::ram;
    }
    void set_pc(u32 address);
    void terminate_program(Termination termination);

    std::optional<StopReason> handle_stop_address(Recording* recording);
    std::optional<StopReason> handle_region_change();
    void take_interrupt(Recording* recording);
    void run_slice(u32 cycles, Recording* recording);

    void reset(bool is_cold);
    void check_compatibility(const linker::object::Program& program) const;
    void boot_program(const linker::object::Program& program);
    void load_cold_program(const linker::object::Program& program);
    void start_rom_program();
    void finish_boot();
    void reset_clock();
    void set_initialised_ranges(std::vector<MemoryRange> program_ranges);

    // disk_loading.cpp
    /// Throws Error if the model cannot have the interface, or if there is no TR-DOS ROM.
    void connect_beta_disk();
    /// Puts `disk` in the drive before the program starts, so that the drive signals no change.
    void load_drive(const linker::object::Floppy& disk);
    void reset_disk_interface();
    void boot_disk(const linker::object::Floppy& disk);
    /// Boots the disk that the linker would write for `program`, so that TR-DOS is ready for it, and then inserts the
    /// disk of `beta_setup_`. Returns false if the program leaves no memory for TR-DOS.
    bool boot_program_from_disk(const linker::object::Program& program);

    std::unique_ptr<FirmwareInterface> firmware_;
    BetaSetup beta_setup_;
    bool has_built_in_rom_;
    RunState run_state_;
    std::string crash_reason_;
    Checkpoint base_checkpoint_;      ///< the one last saved or restored, to which the dirty pages are relative
    bool is_firmware_dirty_ = false;  ///< the firmware's state may differ from that in `base_checkpoint_`
    std::shared_ptr<const linker::object::Tape> tape_;
    std::vector<MemoryRange> initialised_ranges_;
    DeviceLog* device_log_ = nullptr;
    Board board_;
};

}  // namespace wick::bench::spectrum
