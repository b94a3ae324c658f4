#pragma once

#include "bench/firmware/basic/interpreter.hpp"
#include "bench/firmware/spectrum/host_firmware.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::spectrum {

/// The host side of wick's own ROM (rom/rom.asm). It runs BASIC, handles RST 8, and stops a program that enters the ROM
/// at an address where no routine is implemented.
class BuiltInFirmware final : public HostFirmware {
public:
    std::unique_ptr<bench::spectrum::FirmwareInterface> clone() const override {
        return std::make_unique<BuiltInFirmware>(*this);
    }
    void copy_state(const bench::spectrum::FirmwareInterface& other) override {
        *this = dynamic_cast<const BuiltInFirmware&>(other);
    }

    bool is_built_in() const override { return true; }
    void install_traps(bench::spectrum::Memory& memory) const override;
    void reset(bool is_cold) override;
    void adopt_snapshot(const bench::spectrum::HostContext& host) override;
    std::optional<bench::spectrum::Termination> handle_rom_entry(bench::spectrum::HostContext& host,
                                                                 u32 initial_iy) const override;
    std::optional<bench::spectrum::Termination> handle_trdos_trap(bench::spectrum::HostContext& host) override;

private:
    static const basic::BasicRom& get_basic_rom();

    static void initialise_basic(bench::spectrum::Spectrum& machine);
    void start_basic(bench::spectrum::Spectrum& machine) override;
    Checkpoint run_to_basic_program(bench::spectrum::Spectrum& machine) override;
    bool can_run_basic_program() const override { return basic_.has_read_keyboard(); }
    void start_trdos(bench::spectrum::Spectrum& machine) override;
    bench::spectrum::Termination make_basic_termination(const Error& error);
    std::optional<bench::spectrum::Termination> handle_rom_trap(bench::spectrum::HostContext& host) override;
    /// Returns the Termination for a program that ends by a jump into BASIC's main loop or by RST 8.
    bench::spectrum::Termination exit_to_basic(const bench::spectrum::HostContext& host) const;
    std::optional<bench::spectrum::Termination> handle_error_report(const bench::spectrum::HostContext& host) const;
    std::optional<bench::spectrum::Termination> handle_statement_trap(bench::spectrum::HostContext& host);
    std::optional<bench::spectrum::Termination> handle_usr_return(bench::spectrum::HostContext& host);

    basic::BasicInterpreter basic_{get_basic_rom()};
    /// The value of SP with which a program that was loaded from a snapshot returns to BASIC.
    std::optional<u32> exit_sp_;
    bool has_disk_program_ = false;
};

}  // namespace wick::bench::firmware::spectrum
