#include "bench/firmware/spectrum/external_firmware.hpp"

#include <array>
#include <utility>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/basic/tokens.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/formats/tap.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::spectrum {

void ExternalFirmware::install_traps(bench::spectrum::Memory& memory) const {
    HostFirmware::install_traps(memory);
    if (report_routine_) memory.set_stops(bench::spectrum::StopKind::trap, *report_routine_, 1, true);
}

void ExternalFirmware::reset(bool is_cold) {
    *this = {};
    is_cold_ = is_cold;
}

/// Waits for the ROM's editor or menu, then enters LOAD "" or ENTER through LAST_K, as the keyboard routine would.
void ExternalFirmware::start_basic(bench::spectrum::Spectrum& machine) {
    // The editor is assumed to be ready once interrupts have been enabled for `ready_frames` consecutive frames.
    constexpr i64 ready_frames = 20, startup_timeout_frames = 500;
    bench::spectrum::Board& board = machine.get_board();
    if (board.memory.has_several_roms()) board.set_paging({0, 0}, 0);

    board.cpu = {};
    bench::spectrum::HostContext host(board);
    const auto run_frame = [&] {
        const StopReason stop = run_ignoring_breakpoints(machine, machine.get_frame() + 1);
        if (stop == StopReason::exited || stop == StopReason::crashed ||
            machine.get_frame() >= startup_timeout_frames) {
            fail(diag::rom_boot_failed,
                 "the ROM image did not start BASIC within {} frames; use a Spectrum BASIC ROM or the built-in ROM",
                 startup_timeout_frames);
        }
    };
    for (i64 enabled_frames = 0; enabled_frames < ready_frames;) {
        run_frame();
        enabled_frames = board.cpu.iff1 ? enabled_frames + 1 : 0;
    }
    const std::array<u8, 4> load_command{basic::token::load, '"', '"', basic::token::enter};
    const bool is_in_menu = !board.memory.is_48_basic_selected();
    for (const u8 key : std::span(load_command).last(is_in_menu ? 1 : load_command.size())) {
        do run_frame();
        while ((host.peek_byte(basic::variable::flags) & basic::variable::new_key_flag) != 0);
        host.poke_byte(basic::variable::last_k, key);
        host.poke_byte(basic::variable::flags, host.peek_byte(basic::variable::flags) | basic::variable::new_key_flag);
    }
    board.memory.set_guarded_region(bench::spectrum::GuardedRegion::ram);
}

std::optional<bench::spectrum::Termination> ExternalFirmware::handle_trap(bench::spectrum::HostContext& host) {
    const cpu::z80::State& cpu = host.board.cpu;
    // The 128K ROMs have the report routine in RAM, which a program may reuse. There, SP must match ERR_SP too.
    if (cpu.pc == report_routine_ &&
        (host.board.memory.is_rom(cpu.pc) || cpu.sp == host.peek_word(basic::variable::err_sp) + 2)) {
        return make_exit_termination(host);
    }
    return HostFirmware::handle_trap(host);
}

std::optional<bench::spectrum::Termination> ExternalFirmware::handle_rom_trap(bench::spectrum::HostContext& host) {
    // During LOAD, ERR_SP points to the address of the report routine.
    if (host.board.cpu.pc == basic::rom::ld_start && is_booting_ && !report_routine_) {
        report_routine_ = host.peek_word(host.peek_word(basic::variable::err_sp));
        install_traps(host.board.memory);
    }
    const bool is_first_load =
        host.board.cpu.pc == basic::rom::ld_start && is_booting_ && load_phase_ != LoadPhase::done;
    const u32 destination = host.board.cpu.get_pair(cpu::z80::IX);
    std::optional<bench::spectrum::Termination> termination = HostFirmware::handle_rom_trap(host);
    if (!is_first_load || !load_error_.empty()) return termination;
    if (load_phase_ == LoadPhase::program) {
        load_phase_ = LoadPhase::done;
    } else if (host.peek_byte(destination) == std::to_underlying(linker::formats::TapeFileType::program)) {
        load_phase_ = LoadPhase::program;
        // A program with no autostart line starts at its first line, as if the user had typed RUN.
        constexpr u32 line_offset = 13, no_line = 0x4000;
        if (host.peek_word(destination + line_offset) >= no_line) host.poke_word(destination + line_offset, 0);
    }
    return termination;
}

Checkpoint ExternalFirmware::run_to_basic_program(bench::spectrum::Spectrum& machine) {
    constexpr i64 load_timeout_frames = 500;
    constexpr Cycles step_cycles = 2000;
    for (const i64 end_frame = machine.get_frame() + load_timeout_frames; machine.get_frame() < end_frame;) {
        const StopReason stop = machine.run({.clock = machine.get_clock() + step_cycles}, nullptr);
        if (stop == StopReason::exited || stop == StopReason::crashed) break;
        if (load_phase_ == LoadPhase::done) return machine.save_checkpoint();
    }
    return nullptr;
}

}  // namespace wick::bench::firmware::spectrum
