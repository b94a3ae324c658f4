// Constructs the ST, and loads media into it.
#include "bench/st/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "bench/chips/diagnostic_ids.hpp"
#include "bench/st/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::st {
namespace {

chipset::ChipsetOptions make_chipset_options(const MachineOptions& options) {
    if (options.resolution > 2) {
        throw std::logic_error(
            fmt::format("MachineOptions::resolution is {}; the range is 0 to 2", options.resolution));
    }
    return {options.model == Model::ste, options.is_60_hz, options.resolution};
}

u32 get_ram_size(const MachineOptions& options) {
    if (!std::ranges::contains(std::array{512U, 1024U, 2048U, 4096U}, options.memory_kib)) {
        throw std::logic_error(
            fmt::format("MachineOptions::memory_kib is {}, not 512, 1024, 2048 or 4096", options.memory_kib));
    }
    return options.memory_kib * 1024;
}

}  // namespace

StMachine::StMachine(const MachineOptions& options, std::unique_ptr<Firmware> firmware)
    : options_(options),
      firmware_(std::move(firmware)),
      rom_(firmware_->get_rom()),
      board_(make_chipset_options(options), get_ram_size(options), rom_.image, rom_.code_size) {
    if (rom_.is_external()) board_.map_external_rom(rom_.start, rom_.image, rom_.cartridge);
    for (const u32 address : rom_.host_routine_addresses) board_.memory.set_mark(address, Mark::host_routine, true);
}

void StMachine::load_medium(const linker::object::Medium& medium, StartMode mode) {
    board_.memory.clear();
    board_.restore_state({.chipset = chipset::Chipset(make_chipset_options(options_))});
    run_state_ = {};
    crash_.reset();
    const auto* disk = std::get_if<linker::object::Floppy>(&medium);
    if (disk == nullptr) disk = options_.disk.get();
    if (disk != nullptr) board_.disk_slot.disk = std::make_shared<const chips::FloppyDisk>(*disk);
    get_mutable_firmware().start_medium(board_, medium, mode);
    if (rom_.is_external()) run_boot();
}

/// Runs an external TOS from reset until it starts the program, and then restarts the clock and the frame count.
void StMachine::run_boot() {
    constexpr Cycles timeout_seconds = 60;
    run_state_.is_booting = true;
    StopReason stop = StopReason::breakpoint;
    while (stop == StopReason::breakpoint) stop = run({.clock = timeout_seconds * chipset::cpu_frequency}, nullptr);
    if (run_state_.is_booting) {
        fail(diag::st_boot_failed, "the TOS image did not start the program: {}",
             crash_ ? crash_->reason
                    : fmt::format("after {} seconds of emulated time, the PC is ${:06X}", timeout_seconds, get_pc()));
    }
    run_state_ = {.clock_origin = board_.get_time(), .frame_origin = board_.chipset.get_frame()};
}

void StMachine::insert_disk(const linker::object::Floppy& disk) {
    board_.chipset.change_disk(std::make_shared<const chips::FloppyDisk>(disk), board_.get_time(), board_);
}

linker::object::Floppy StMachine::get_disk_image() const {
    if (firmware_->has_files_outside_disk()) {
        fail(diag::disk_cannot_be_saved,
             "the program has changed files, which the built-in TOS does not store in the disk's sectors; save them "
             "with "
             "--write-folder, or boot a real TOS with --rom");
    }
    return board_.disk_slot.get_image();
}

void StMachine::set_frame_capture(bool is_enabled) {
    board_.chipset.set_capture(is_enabled, board_.get_time(), board_);
    if (!is_enabled) board_.display = {};
}

}  // namespace wick::bench::st
