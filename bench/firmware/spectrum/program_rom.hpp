#pragma once

#include "bench/firmware/spectrum/host_firmware.hpp"

namespace wick::bench::firmware::spectrum {

/// The host side of a program that is itself the ROM. No address in it has a known meaning, so there are no traps.
class ProgramRomFirmware final : public HostFirmware {
public:
    std::unique_ptr<bench::spectrum::FirmwareInterface> clone() const override {
        return std::make_unique<ProgramRomFirmware>();
    }
    void copy_state(const bench::spectrum::FirmwareInterface& /*other*/) override {}

    bool is_built_in() const override { return false; }
    void install_traps(bench::spectrum::Memory& /*memory*/) const override {}
    void reset(bool /*is_cold*/) override {}
    void adopt_snapshot(const bench::spectrum::HostContext& /*host*/) override {}

private:
    void start_basic(bench::spectrum::Spectrum& /*machine*/) override {}
};

}  // namespace wick::bench::firmware::spectrum
