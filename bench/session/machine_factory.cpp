#include "bench/session/machine_factory.hpp"

#include "bench/firmware/spectrum/built_in_firmware.hpp"
#include "bench/firmware/spectrum/external_firmware.hpp"
#include "bench/firmware/spectrum/program_rom.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "bench/firmware/tos/firmware.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/session/diagnostic_ids.hpp"
#include "bench/spectrum/diagnostic_ids.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "bench/st/machine.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::session {
namespace {

std::unique_ptr<Machine> make_spectrum(const MachineOptions& options) {
    if (options.rom.empty()) {
        return std::make_unique<spectrum::Spectrum>(
            options.model, firmware::spectrum::get_built_in_rom(options.model),
            std::make_unique<firmware::spectrum::BuiltInFirmware>(),
            spectrum::BetaSetup{firmware::trdos::install_built_in_rom, options.disk});
    }
    // A TR-DOS ROM may follow the model's own ROMs.
    ByteView rom = options.rom;
    spectrum::BetaSetup beta_setup{.disk = options.disk};
    if (rom.size() == spectrum::bank_size && as_text(rom).contains("TR-DOS Ver")) {
        fail(diag::spectrum_rom_size,
             "the ROM image is TR-DOS alone, which needs a real BASIC ROM; join them, as in 'cat 128-0.rom 128-1.rom "
             "trdos.rom > all.rom'");
    }
    if (options.model != Model::plus3 &&
        rom.size() == (options.model == Model::spectrum48 ? 2 : 3) * spectrum::bank_size) {
        beta_setup.install_rom = [trdos = Bytes(std::from_range, rom.last(spectrum::bank_size))](
                                     spectrum::Memory& memory) { memory.load_trdos_rom(trdos); };
        rom = rom.first(rom.size() - spectrum::bank_size);
    }
    return std::make_unique<spectrum::Spectrum>(
        options.model, rom, std::make_unique<firmware::spectrum::ExternalFirmware>(), std::move(beta_setup));
}

}  // namespace

std::unique_ptr<Machine> make_machine(const MachineOptions& options) {
    if (get_model_cpu(options.model) == Cpu::z80) {
        return make_spectrum(options);
    }
    return std::make_unique<st::StMachine>(options, firmware::tos::make_tos_firmware(options));
}

std::unique_ptr<Machine> make_machine(const MachineOptions& options, const linker::object::Medium& medium) {
    const std::optional<Bytes> rom = spectrum::find_rom_program(medium);
    if (!rom || get_model_cpu(options.model) != Cpu::z80) return make_machine(options);
    if (!options.rom.empty())
        fail<UsageError>(diag::invalid_machine_setting, "the program is itself a ROM image, so --rom cannot be used");
    return std::make_unique<spectrum::Spectrum>(options.model, *rom,
                                                std::make_unique<firmware::spectrum::ProgramRomFirmware>(),
                                                spectrum::BetaSetup{.disk = options.disk});
}

}  // namespace wick::bench::session
