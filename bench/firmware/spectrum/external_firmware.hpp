#pragma once

#include "bench/firmware/spectrum/host_firmware.hpp"

namespace wick::bench::firmware::spectrum {

/// The host side of a ROM image that the user supplies. The ROM runs its own BASIC.
class ExternalFirmware final : public HostFirmware {
public:
    std::unique_ptr<bench::spectrum::FirmwareInterface> clone() const override {
        return std::make_unique<ExternalFirmware>(*this);
    }
    void copy_state(const bench::spectrum::FirmwareInterface& other) override {
        *this = dynamic_cast<const ExternalFirmware&>(other);
    }

    bool is_built_in() const override { return false; }
    void install_traps(bench::spectrum::Memory& memory) const override;
    void reset(bool is_cold) override;
    void adopt_snapshot(const bench::spectrum::HostContext& /*host*/) override {}
    std::optional<bench::spectrum::Termination> handle_trap(bench::spectrum::HostContext& host) override;

private:
    void start_basic(bench::spectrum::Spectrum& machine) override;
    Checkpoint run_to_basic_program(bench::spectrum::Spectrum& machine) override;
    std::optional<bench::spectrum::Termination> handle_rom_trap(bench::spectrum::HostContext& host) override;

    /// The address of the routine that prints BASIC's report when a program ends. It differs between ROMs.
    std::optional<u32> report_routine_;
    /// The progress of the first LOAD.
    enum class LoadPhase : u8 { header, program, done } load_phase_ = LoadPhase::header;
};

}  // namespace wick::bench::firmware::spectrum
