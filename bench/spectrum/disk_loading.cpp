// Connects the Beta 128 interface to a Spectrum, and boots TR-DOS disks.

#include "bench/spectrum/diagnostic_ids.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/formats/trd.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::spectrum {

void Spectrum::connect_beta_disk() {
    if (board_.memory.get_beta_state() != BetaState::absent) return;
    if (get_model() == Model::plus3) {
        fail(diag::spectrum_incompatible_medium,
             "the plus3 cannot have a Beta 128 interface for a TR-DOS disk; use --machine pentagon, 128k or 48k");
    }
    if (!beta_setup_.install_rom) {
        fail(diag::spectrum_incompatible_medium,
             "a TR-DOS disk needs a TR-DOS ROM, which the ROM image lacks; append one to the image's {}, or remove "
             "--rom",
             has_banks() ? "two ROMs" : "ROM");
    }
    beta_setup_.install_rom(board_.memory);
    board_.memory.set_beta_state(BetaState::paged_out);
}

void Spectrum::load_drive(const linker::object::Floppy& disk) {
    connect_beta_disk();
    board_.disk_slot.disk = std::make_shared<const chips::FloppyDisk>(disk);
}

void Spectrum::reset_disk_interface() {
    board_.disk_slot = {};
    board_.memory.set_beta_state(BetaState::absent);
    if (get_model() == Model::pentagon && beta_setup_.install_rom) connect_beta_disk();
    if (beta_setup_.disk) load_drive(*beta_setup_.disk);
}

void Spectrum::insert_disk(const linker::object::Floppy& disk) {
    connect_beta_disk();
    board_.beta_disk.change_disk(disk, board_.clock, board_.disk_slot);
}

void Spectrum::boot_disk(const linker::object::Floppy& disk) {
    if (disk.get_cpu() != Cpu::z80) {
        fail(diag::spectrum_incompatible_medium, "an ST floppy cannot run on the {}; use --machine st or ste",
             to_name(get_model()));
    }
    reset(false);
    load_drive(disk);
    run_state_.is_booting = true;
    firmware_->boot_disk(*this);
    finish_boot();
    // As in a snapshot, nothing records which bytes belong to the program, so all RAM counts as initialised.
    initialised_ranges_ = {{ram_start, get_ram_end() - ram_start}};
}

bool Spectrum::boot_program_from_disk(const linker::object::Program& program) {
    linker::object::Floppy disk;
    try {
        disk = linker::formats::read_trd_sectors(
            linker::formats::write_trd(linker::loaders::make_trdos_disk(program, "program")));
    } catch (const Error&) {
        return false;
    }
    boot_disk(disk);
    load_drive(*beta_setup_.disk);
    return true;
}

}  // namespace wick::bench::spectrum
