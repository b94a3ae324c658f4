#pragma once

#include "bench/firmware/spectrum/console.hpp"
#include "bench/firmware/spectrum/diagnostic_ids.hpp"
#include "bench/spectrum/firmware_interface.hpp"

namespace wick::bench::firmware::spectrum {

/// The host-side services that every ROM gets: the console, the instant block loader, the detection of a return to
/// BASIC, and running a tape's loader up to its machine code.
class HostFirmware : public bench::spectrum::FirmwareInterface {
public:
    void install_traps(bench::spectrum::Memory& memory) const override;
    std::vector<MemoryRange> boot_tape(bench::spectrum::Spectrum& machine, u32 entry_address) override;
    void boot_disk(bench::spectrum::Spectrum& machine) override;
    linker::object::Program extract_program(const linker::object::Tape& tape, Model model) const override;
    void prepare_cold_disk_access(bench::spectrum::HostContext& host) const override;
    void append_initialised_ranges(const bench::spectrum::HostContext& host,
                                   std::vector<MemoryRange>& ranges) const override;
    std::optional<bench::spectrum::Termination> handle_trap(bench::spectrum::HostContext& host) override;
    const std::string& get_console_text() const override { return console_.get_text(); }

protected:
    /// Returns the Termination for a program that has reached BASIC's report or its editor.
    bench::spectrum::Termination make_exit_termination(const bench::spectrum::HostContext& host) const;
    /// RAMTOP after a reset. The 21 user-defined graphics follow it.
    static constexpr u16 initial_ramtop = 0xFF57;
    static constexpr u32 udg_size = 21 * 8;

    /// Brings `machine` to the state in which BASIC executes LOAD "", and guards its RAM.
    virtual void start_basic(bench::spectrum::Spectrum& machine) = 0;
    /// Returns the state at the start of the tape's first BASIC program, or null.
    virtual Checkpoint run_to_basic_program(bench::spectrum::Spectrum& /*machine*/) { return nullptr; }
    /// Returns whether the run may start with the BASIC program that has just failed to call machine code.
    virtual bool can_run_basic_program() const { return true; }
    /// Brings `machine` to the state in which TR-DOS starts the disk, and guards its RAM. By default, that is a reset.
    virtual void start_trdos(bench::spectrum::Spectrum& machine);
    /// Handles the trap at PC, which is in the 48 BASIC ROM. An override calls it for the traps that it does not own.
    virtual std::optional<bench::spectrum::Termination> handle_rom_trap(bench::spectrum::HostContext& host);

    /// Runs `machine` until frame `end_frame` or another stop, ignoring the user's breakpoints.
    static StopReason run_ignoring_breakpoints(bench::spectrum::Spectrum& machine, i64 end_frame);

    /// Returns the text of the report `code` in quotes, with the cause of a tape loading error.
    std::string describe_report(u8 code) const;

    std::string load_error_;  ///< why the last call of the ROM's tape loader failed, or empty
    bool is_booting_ = false;
    bool is_cold_ = false;  ///< BASIC has not run, so the system variables are zero
    /// The ID of the Error that `boot_tape` throws if the loader crashes.
    DiagnosticId crash_id_ = diag::tape_boot_failed;

private:
    /// Returns what the BASIC program did instead, if it does not call machine code. Throws Error if it fails.
    std::optional<std::string> run_to_machine_code(bench::spectrum::Spectrum& machine) const;
    std::optional<bench::spectrum::Termination> handle_load_trap(bench::spectrum::HostContext& host);

    Console console_;
    std::vector<MemoryRange> loaded_ranges_;  ///< what the block loader has written during `boot_tape`
};

}  // namespace wick::bench::firmware::spectrum
