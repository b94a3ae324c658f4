#pragma once

#include <memory>
#include <optional>
#include <string>

#include "bench/machine.hpp"
#include "bench/st/crash.hpp"
#include "bench/st/firmware.hpp"
#include "bench/st/motherboard.hpp"

namespace wick::bench::st {

/// An Atari ST or STE: a Motherboard, a Firmware, and the loop that runs them.
class StMachine final : public Machine {
public:
    StMachine(const MachineOptions& options, std::unique_ptr<Firmware> firmware);

    std::unique_ptr<Machine> clone() const override;
    Model get_model() const override { return options_.model; }

    // ExecutionInterface: run_loop.cpp and checkpoint.cpp
    StopReason run(const RunLimit& limit, Recording* recording) override;
    void begin_call(u32 address) override;
    void seek_in_frame(Cycles cycle) override;
    const chipset::Shifter& get_shifter() const { return board_.chipset.get_shifter(); }
    void set_device_log(DeviceLog* log) override { device_log_ = log; }
    DeviceLog* get_device_log() const override { return device_log_; }
    Checkpoint save_checkpoint() override;
    void restore_checkpoint(const Checkpoint& checkpoint) override;
    Cycles get_cycles_per_frame() const override { return board_.chipset.get_cycles_per_frame(); }
    Cycles get_cycles_per_line() const override { return board_.chipset.get_cycles_per_line(); }
    Cycles get_clock() const override { return board_.get_time() - run_state_.clock_origin; }
    i64 get_frame() const override { return board_.chipset.get_frame() - run_state_.frame_origin; }
    Cycles get_frame_cycle() const override { return board_.get_time() - board_.chipset.get_frame_start(); }
    BeamPosition get_beam_position() const override { return board_.chipset.get_beam_position(board_.get_time()); }
    Cycles get_firmware_cycles() const override { return run_state_.firmware_cycles; }
    InterruptEntry get_last_interrupt() const override { return run_state_.last_interrupt; }
    /// Treats mask 6 as masking every interrupt, because no device in an ST raises level 7.
    bool is_deadlocked() const override {
        return board_.get_cpu().activity == cpu::m68k::Activity::stopped && board_.get_cpu().interrupt_mask >= 6;
    }
    std::string get_crash_reason() const override { return crash_ ? crash_->reason : std::string(); }
    bool has_used_unsupported_feature() const override { return crash_ && crash_->is_unsupported_feature; }
    i32 get_exit_code() const override { return firmware_->get_exit_code(); }
    const std::string& get_console_text() const override { return firmware_->get_console_text(); }

    // DebugInterface: debug_access.cpp
    std::span<const RegisterInfo> get_registers() const override;
    u32 get_register(std::size_t index) const override;
    void set_register(std::size_t index, u32 value) override;
    u32 get_pc() const override { return board_.get_cpu().get_pc() & address_mask; }
    u32 get_sp() const override { return board_.get_cpu().get_sp(); }
    MemoryRange get_rom_range() const override {
        return {rom_start, rom_.is_external() ? old_rom_end - rom_start : rom_size};
    }
    LinearAddress get_ram_end() const override { return board_.memory.size(); }
    LinearAddress translate_address(u32 address) const override { return address & address_mask; }
    u8 peek_byte(LinearAddress address) const override { return board_.peek_byte(address); }
    void poke_byte(LinearAddress address, u8 value) override;
    void set_breakpoint(u32 address, bool is_set) override {
        board_.memory.set_mark(address & address_mask, Mark::breakpoint, is_set);
    }

    // VideoInterface
    MemoryRange get_screen_range() const override { return {board_.chipset.get_screen_base(), chipset::screen_size}; }
    Bytes encode_screen_file() const override { return board_.chipset.make_screen_file(board_.get_ram()); }
    void set_frame_capture(bool is_enabled) override;
    Picture get_picture() const override { return board_.chipset.render_picture(board_.get_ram(), board_.display); }
    u64 hash_picture() const override { return board_.chipset.hash_picture(board_.get_ram(), board_.display); }
    std::optional<LinearAddress> find_pixel_address(u32 x, u32 y) const override {
        return board_.chipset.get_pixel_address(x, y, board_.display);
    }
    std::optional<Cycles> get_unstabilised_switch_clock() const override {
        return board_.chipset.get_unstabilised_switch_time().transform(
            [&](Cycles time) { return time - run_state_.clock_origin; });
    }

    // AudioInterface
    void set_sound_log(SoundLog* log) override {
        board_.sound_log = log;
        update_sound_origins();
    }
    SoundRegisters get_sound_registers() const override { return board_.chipset.get_sound_registers(); }

    // InputInterface
    std::span<const std::string_view> get_key_names() const override { return chipset::Chipset::get_key_names(); }
    void set_key(std::size_t index, bool is_down) override {
        board_.chipset.set_key(index, is_down, board_.get_time());
    }
    bool has_mouse() const override { return true; }
    void move_mouse(MouseMovement movement) override {
        board_.chipset.move_mouse(movement.x, movement.y, board_.get_time());
    }

    // MediaInterface
    void boot(const linker::object::Medium& medium) override { load_medium(medium, StartMode::booted); }
    void load_cold(const linker::object::Medium& medium) override { load_medium(medium, StartMode::cold); }
    void insert_disk(const linker::object::Floppy& disk) override;
    linker::object::Floppy get_disk_image() const override;
    u32 get_load_address() const override { return firmware_->get_load_address(); }
    std::vector<MemoryRange> get_initialised_ranges() const override { return firmware_->get_initialised_memory(); }

private:
    /// The state of the run loop between two instructions.
    struct RunState {
        Cycles clock_origin = 0;  ///< the chipset's time at which the machine's clock was 0
        i64 frame_origin = 0;     ///< the chipset's number for the machine's frame 0
        Cycles firmware_cycles = 0;
        InterruptEntry last_interrupt;
        std::optional<StopReason> final_stop;  ///< `exited` or `crashed`; every later run returns it at once
        bool is_booting = false;               ///< an external TOS has not started the program yet
        bool is_at_breakpoint = false;         ///< the previous run stopped at a breakpoint on the next instruction
        bool is_entering_stop = false;     ///< as in Hatari, STOP first samples the interrupts 4 cycles after it ends
        bool is_entering_handler = false;  ///< an interrupt was taken, and its handler has not executed anything
        bool is_handler_preemptible = false;  ///< another interrupt may be taken before that handler executes
    };
    struct SavedState;

    cpu::m68k::State& get_cpu() { return board_.get_cpu(); }
    Recorder& get_recorder() { return board_.core.recorder; }
    Firmware& get_mutable_firmware() {
        firmware_snapshot_.reset();
        return *firmware_;
    }

    void update_sound_origins() {
        board_.sound_clock_origin = run_state_.clock_origin;
        board_.sound_frame_origin = run_state_.frame_origin;
    }

    void load_medium(const linker::object::Medium& medium, StartMode mode);

    void run_boot();

    // run_loop.cpp
    StopReason run_until(const RunLimit& limit);
    void take_interrupt(unsigned level);
    void wait_in_stop(Cycles deadline);
    void execute_instructions(Cycles deadline);
    void execute_host_routine();
    bool may_have_crashed() const;
    void check_for_crash();
    void record_crash(Crash crash);
    void set_pc(u32 address);

    MachineOptions options_;
    std::unique_ptr<Firmware> firmware_;
    FirmwareRom rom_;
    Motherboard board_;
    RunState run_state_;
    std::shared_ptr<const Crash> crash_;
    DeviceLog* device_log_ = nullptr;
    /// A copy of `*firmware_` that checkpoints share, or null if the firmware has changed since the last copy. Most
    /// runs call no host routine, so most restores copy no firmware state.
    std::shared_ptr<const Firmware> firmware_snapshot_;
};

}  // namespace wick::bench::st
