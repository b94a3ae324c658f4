#include "bench/firmware/spectrum/host_firmware.hpp"

#include <algorithm>
#include <utility>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/spectrum/block_loader.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "bench/firmware/trdos/diagnostic_ids.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

/// A loader has one minute to reach machine code, and that code has one second to start the next stage.
constexpr i64 loader_timeout_frames = 3000, stage_timeout_frames = 50;

/// Runs `machine` to a USR call that follows more loading, or to `entry_address` once the whole tape has been loaded.
/// Returns false if it reaches neither in time.
bool run_to_next_stage(bench::spectrum::Spectrum& machine, u32 entry_address) {
    bench::spectrum::Board& board = machine.get_board();
    const cpu::z80::State& cpu = board.cpu;
    const u32 tape_position = board.tape_deck.get_position();
    for (const RunLimit limit{.frame = machine.get_frame() + stage_timeout_frames};;) {
        const StopReason stop = machine.run(limit, nullptr);
        if (stop != StopReason::breakpoint && stop != StopReason::returned) return false;
        const bool is_usr_call = cpu.get_pair(cpu::z80::BC) == cpu.pc &&
                                 bench::spectrum::HostContext(board).peek_word(cpu.sp) == basic::rom::stack_bc;
        if (stop == StopReason::returned && is_usr_call && board.tape_deck.get_position() != tape_position) return true;
        if (cpu.pc == entry_address && board.tape_deck.is_at_end(board.tape)) return true;
    }
}

/// Runs the machine code that is only a stage of the loader: code that pages, unpacks or loads the rest of the tape.
/// Each stage runs speculatively, and is rolled back if no further stage follows it.
void run_loader_stages(bench::spectrum::Spectrum& machine, u32 entry_address) {
    const bench::spectrum::Board& board = machine.get_board();
    const bool had_breakpoint = board.memory.has_stop(bench::spectrum::StopKind::breakpoint, entry_address & 0xFFFF);
    machine.set_breakpoint(entry_address, true);
    while (!board.tape_deck.is_at_end(board.tape)) {
        const Checkpoint stage_start = machine.save_checkpoint();
        if (run_to_next_stage(machine, entry_address)) continue;
        machine.restore_checkpoint(stage_start);
        break;
    }
    machine.set_breakpoint(entry_address, had_breakpoint);
}

/// Returns a clause with the start of the console's `text`, which may say that the program needs another model.
std::string quote_console(std::string_view text) {
    constexpr std::size_t max_length = 120;
    std::string words;
    for (const char character : text.substr(0, max_length)) {
        const bool is_blank = character == ' ' || character == '\n';
        if (!is_blank || (!words.empty() && words.back() != ' ')) words += is_blank ? ' ' : character;
    }
    return words.empty() ? "" : fmt::format(", after printing \"{}\"", trim(words));
}

/// Returns whether the character that the ROM is about to print reaches the screen or the selected printer.
bool is_console_output(const bench::spectrum::HostContext& host) {
    // A real ROM also prints to channel R to build strings.
    if (host.peek_byte(host.peek_word(basic::variable::curchl) + 4) == 'R') return false;
    // The ROM reads FLAGS through IY, so a wrong IY can send a character to the printer's buffer instead.
    constexpr u8 printer_flag = 2;
    const u32 flags_address = (host.board.cpu.get_pair(cpu::z80::IY) + 1) & 0xFFFF;
    return (host.peek_byte(flags_address) & ~host.peek_byte(basic::variable::flags) & printer_flag) == 0;
}

}  // namespace

bench::spectrum::Termination HostFirmware::make_exit_termination(const bench::spectrum::HostContext& host) const {
    // 128 BASIC enables interrupts whenever it switches ROMs.
    if (is_cold_ || host.board.cpu.iff1 || host.board.model != Model::spectrum48) return {StopReason::exited};
    return bench::spectrum::Termination::make_crash(
        "the program exits to BASIC with interrupts disabled, which halts a 48K Spectrum; execute EI first");
}

void HostFirmware::install_traps(bench::spectrum::Memory& memory) const {
    for (const u32 address : {basic::rom::print_a_2, basic::rom::ld_start, basic::rom::main_4})
        memory.set_stops(bench::spectrum::StopKind::trap, address, 1, true);
}

std::vector<MemoryRange> HostFirmware::boot_tape(bench::spectrum::Spectrum& machine, u32 entry_address) {
    is_booting_ = true;
    start_basic(machine);
    const Checkpoint program_start = run_to_basic_program(machine);
    if (const std::optional<std::string> reason = run_to_machine_code(machine); !reason) {
        run_loader_stages(machine, entry_address);
    } else if (program_start && can_run_basic_program()) {
        machine.restore_checkpoint(program_start);
    } else {
        fail(diag::tape_boot_failed, "the tape's BASIC program {}{}{}", *reason, quote_console(console_.get_text()),
             is_built_in() ? "; to run a pure BASIC program, use --rom FILE" : "");
    }
    is_booting_ = false;
    console_ = {};
    return std::exchange(loaded_ranges_, {});
}

void HostFirmware::boot_disk(bench::spectrum::Spectrum& machine) {
    is_booting_ = true;
    crash_id_ = diag::trdos_boot_failed;
    start_trdos(machine);
    if (!trdos::run_disk_loader(machine)) fail(crash_id_, "the disk's loader failed: {}", machine.get_crash_reason());
    is_booting_ = false;
    console_ = {};
}

void HostFirmware::start_trdos(bench::spectrum::Spectrum& machine) {
    bench::spectrum::HostContext host(machine.get_board());
    trdos::start_external(host);
}

void HostFirmware::prepare_cold_disk_access(bench::spectrum::HostContext& host) const {
    trdos::initialise_variables(host);
}

StopReason HostFirmware::run_ignoring_breakpoints(bench::spectrum::Spectrum& machine, i64 end_frame) {
    StopReason stop = StopReason::breakpoint;
    while (stop == StopReason::breakpoint) stop = machine.run({.frame = end_frame}, nullptr);
    return stop;
}

std::optional<std::string> HostFirmware::run_to_machine_code(bench::spectrum::Spectrum& machine) const {
    bench::spectrum::Board& board = machine.get_board();
    bench::spectrum::HostContext host(board);
    const i64 end_frame = machine.get_frame() + loader_timeout_frames;
    while (machine.get_frame() < end_frame) {
        const StopReason stop =
            run_ignoring_breakpoints(machine, std::min(end_frame, machine.get_frame() + stage_timeout_frames));
        // The 128K ROMs copy their paging routines to the printer buffer, at $5B00.
        const bool is_paging_routine = board.memory.has_several_roms() && machine.get_pc() >> 8 == 0x5B &&
                                       board.cpu.get_pair(cpu::z80::BC) != machine.get_pc();
        if (stop == StopReason::returned && !is_paging_routine) return std::nullopt;
        if (stop == StopReason::crashed) fail(crash_id_, "the tape's loader failed: {}", machine.get_crash_reason());
        if (stop == StopReason::exited) {
            const u8 report = host.peek_byte(basic::variable::err_nr);
            if (report == report_ok || report == report_stop) return "ended without calling machine code with USR";
            fail(diag::tape_boot_failed,
                 "the tape's BASIC program ended with the report {}, without calling machine code with USR",
                 describe_report(report));
        }
        // BASIC may be waiting for a key press.
        if (stop == StopReason::frame)
            host.poke_byte(basic::variable::flags,
                           host.peek_byte(basic::variable::flags) | basic::variable::new_key_flag);
    }
    return fmt::format("did not call machine code with USR within {} frames", loader_timeout_frames);
}

void HostFirmware::append_initialised_ranges(const bench::spectrum::HostContext& host,
                                             std::vector<MemoryRange>& ranges) const {
    ranges.push_back({bench::spectrum::ram_start, basic::variable::end - bench::spectrum::ram_start});
    if (is_cold_) return;
    const u32 stack_top = host.peek_word(basic::variable::ramtop) + 1;
    const u32 basic_end = host.peek_word(basic::variable::stkend);
    if (basic_end > basic::variable::end && basic_end < stack_top)
        ranges.push_back({basic::variable::end, basic_end - basic::variable::end});
    const u32 stack_depth = stack_top - host.board.cpu.sp;
    ranges.push_back({host.board.cpu.sp, stack_depth < 0x100 ? stack_depth : 2});
    ranges.push_back({initial_ramtop + 1, udg_size});
}

std::string HostFirmware::describe_report(u8 code) const {
    const bool has_cause = code == report_tape_error && !load_error_.empty();
    return fmt::format("'{}'{}", get_report_text(code), has_cause ? fmt::format(" ({})", load_error_) : "");
}

std::optional<bench::spectrum::Termination> HostFirmware::handle_load_trap(bench::spectrum::HostContext& host) {
    BlockLoadResult result = load_tape_block(host, is_booting_ ? &loaded_ranges_ : nullptr);
    load_error_ = std::move(result.error);
    if (result.has_found_block) return std::nullopt;
    return bench::spectrum::Termination::make_crash("the program calls the ROM's tape loader, but " + load_error_);
}

std::optional<bench::spectrum::Termination> HostFirmware::handle_trap(bench::spectrum::HostContext& host) {
    const bench::spectrum::Memory& memory = host.board.memory;
    if (!memory.is_rom(host.board.cpu.pc) || !memory.is_48_basic_selected()) return std::nullopt;
    return handle_rom_trap(host);
}

std::optional<bench::spectrum::Termination> HostFirmware::handle_rom_trap(bench::spectrum::HostContext& host) {
    switch (host.board.cpu.pc) {
    case basic::rom::print_a_2:
        if (is_console_output(host)) console_.print_code(static_cast<u8>(host.board.cpu.a));
        return std::nullopt;
    case basic::rom::ld_start: return handle_load_trap(host);
    case basic::rom::main_4: return make_exit_termination(host);
    default: return std::nullopt;
    }
}

}  // namespace wick::bench::firmware::spectrum
