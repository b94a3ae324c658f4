#include "bench/firmware/spectrum/built_in_firmware.hpp"

#include "bench/firmware/basic/diagnostic_ids.hpp"
#include "bench/firmware/basic/program_memory.hpp"
#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/spectrum/calculator.hpp"
#include "bench/firmware/spectrum/changed_registers.hpp"
#include "bench/firmware/spectrum/rom_image.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

/// Interface 1 and esxDOS use the codes from this value upwards, after RST 8, for their own calls.
constexpr u8 first_hook_code = 0x1B;

/// Initialises the system variables that are still zero, so that the ROM can print in a cold call. The colours are left
/// unchanged, because the program may have selected black.
void initialise_system_variables(bench::spectrum::HostContext& host) {
    if (host.peek_word(basic::variable::chans) != 0) return;
    const linker::object::Snapshot defaults = linker::loaders::make_basic_snapshot(host.board.model);
    for (u32 address = basic::variable::first; address < basic::variable::end_of_channels; ++address) {
        const bool is_colour = address == basic::variable::bordcr || address == basic::variable::attr_p ||
                               address == basic::variable::attr_t;
        if (host.peek_byte(address) == 0 && !is_colour) {
            host.poke_byte(address, defaults.ram[defaults.get_ram_index(static_cast<u16>(address))]);
        }
    }
}

/// Handles a jump into one of the 128K models' other ROMs, of which only the interrupt routine is implemented.
std::optional<bench::spectrum::Termination> enter_editor_rom(bench::spectrum::Board& board) {
    if (board.cpu.pc != basic::rom::mask_int) {
        return bench::spectrum::Termination::make_crash(fmt::format(
            "the program enters the ROM at ${:04X} while 48 BASIC is not paged in; set bit 4 of port $7FFD{}",
            board.cpu.pc, board.model == Model::plus3 ? " and bit 2 of port $1FFD" : ""));
    }
    if (board.model != Model::plus3) board.cpu.pc = get_spectrum_rom_image().get_label_address("editor_interrupt");
    return std::nullopt;
}

/// Returns the Termination for a jump to `address`, where the ROM has no entry point. Unless a known routine of the
/// real ROM starts there, the jump is more likely a fault of the program than a call.
bench::spectrum::Termination make_missing_routine_termination(u32 address) {
    return {StopReason::crashed, describe_missing_routine(address), is_unimplemented_routine(address)};
}

/// Returns the Termination for a trap at `address` that has no handler.
bench::spectrum::Termination make_unhandled_trap_termination(u32 address) {
    const FirmwareImage& image = get_spectrum_rom_image();
    if (address != image.get_label_address("NO_FRACTIONS")) return make_missing_routine_termination(address);
    return bench::spectrum::Termination::make_unsupported(
        "the built-in ROM prints only integers up to 65535; use --rom FILE to run a real ROM");
}

}  // namespace

const basic::BasicRom& BuiltInFirmware::get_basic_rom() {
    static const basic::BasicRom basic_rom{get_spectrum_rom_image().get_label_address("statement_delay"), get_keyword,
                                           check_rom_entry};
    return basic_rom;
}

/// Traps the routines that the host implements, and every address in the ROM that is not code.
void BuiltInFirmware::install_traps(bench::spectrum::Memory& memory) const {
    const FirmwareImage& image = get_spectrum_rom_image();
    u32 gap_start = 0;
    for (const FirmwareSpan& span : image.spans) {
        if (!span.is_code) continue;
        memory.set_stops(bench::spectrum::StopKind::trap, gap_start, span.start - gap_start, true);
        gap_start = span.start + span.size;
    }
    memory.set_stops(bench::spectrum::StopKind::trap, gap_start, bench::spectrum::ram_start - gap_start, true);
    for (const u32 address :
         {basic::rom::reset, basic::rom::fp_calc, basic::rom::stk_store, basic::rom::error, basic::rom::main_exec,
          basic::rom::main_1, basic::rom::chan_open, basic::rom::stmt_ret, basic::rom::stack_bc,
          image.get_label_address("NO_FRACTIONS"), image.get_label_address("calculator_step")}) {
        memory.set_stops(bench::spectrum::StopKind::trap, address, 1, true);
    }
    HostFirmware::install_traps(memory);
}

void BuiltInFirmware::reset(bool is_cold) {
    *this = BuiltInFirmware();
    is_cold_ = is_cold;
}

void BuiltInFirmware::adopt_snapshot(const bench::spectrum::HostContext& host) {
    const u32 sp = host.board.cpu.sp;
    if (host.peek_word(sp) == basic::rom::stack_bc) exit_sp_ = (sp + 2) & 0xFFFF;
}

std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_rom_entry(bench::spectrum::HostContext& host,
                                                                              u32 initial_iy) const {
    if (!host.board.memory.is_48_basic_selected()) return enter_editor_rom(host.board);
    cpu::z80::State& cpu = host.board.cpu;
    if (check_rom_entry(cpu.pc)) return make_missing_routine_termination(cpu.pc);
    if (is_cold_ && initial_iy == 0 && cpu.get_pair(cpu::z80::IY) == 0 && requires_iy(static_cast<u16>(cpu.pc)))
        cpu.set_pair(cpu::z80::IY, basic::variable::err_nr);
    return std::nullopt;
}

bench::spectrum::Termination BuiltInFirmware::exit_to_basic(const bench::spectrum::HostContext& host) const {
    const u32 iy = host.board.cpu.get_pair(cpu::z80::IY);
    if (is_cold_ || iy == basic::variable::err_nr) return make_exit_termination(host);
    return bench::spectrum::Termination::make_crash(
        fmt::format("the program exits to BASIC with IY = ${:04X}; restore IY to $5C3A first", iy));
}

/// Handles RST 8. The ROM continues to the program's own handler if ERR_SP points to one. Otherwise a report that the
/// program raises is an exit to BASIC, and one that a ROM routine raises is a crash.
std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_error_report(
    const bench::spectrum::HostContext& host) const {
    const bench::spectrum::Memory& memory = host.board.memory;
    const u32 return_address = host.peek_word(host.board.cpu.sp);
    const u8 code = host.peek_byte(return_address);
    if (code >= first_hook_code && code != report_ok) {
        return bench::spectrum::Termination::make_unsupported(
            fmt::format("RST 8 with code ${:02X} calls Interface 1 or esxDOS, which are not modelled", code));
    }
    if (basic::has_error_handler(host)) return std::nullopt;
    if (!memory.is_rom(return_address)) return exit_to_basic(host);
    return bench::spectrum::Termination::make_crash(
        fmt::format("a ROM routine failed with the report {}", describe_report(code)));
}

void BuiltInFirmware::initialise_basic(bench::spectrum::Spectrum& machine) {
    machine.apply_snapshot(linker::loaders::make_basic_snapshot(machine.get_model(), initial_ramtop));
    bench::spectrum::HostContext host(machine.get_board());
    host.board.memory.set_guarded_region(bench::spectrum::GuardedRegion::ram);
    // The user-defined graphics start as copies of the capital letters.
    const u32 glyph_a = basic::rom::font + ('A' - ' ') * 8;
    for (u32 i = 0; i < udg_size; ++i) host.poke_byte(initial_ramtop + 1 + i, host.peek_byte(glyph_a + i));
}

void BuiltInFirmware::start_basic(bench::spectrum::Spectrum& machine) {
    initialise_basic(machine);
    bench::spectrum::HostContext host(machine.get_board());
    if (machine.get_model() != Model::spectrum48) {
        // The tape is loaded from the menu, so the interrupt routine does the work of 128 BASIC.
        host.poke_byte(basic::variable::flags,
                       host.peek_byte(basic::variable::flags) | basic::variable::basic_128_flag);
        host.poke_byte(basic::variable::keypad_timer, 60);
    }
    basic_.start_loading(host);
}

Checkpoint BuiltInFirmware::run_to_basic_program(bench::spectrum::Spectrum& machine) {
    return machine.save_checkpoint();
}

void BuiltInFirmware::start_trdos(bench::spectrum::Spectrum& machine) {
    initialise_basic(machine);
    bench::spectrum::HostContext host(machine.get_board());
    trdos::start_built_in(host);
    has_disk_program_ = true;
}

std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_trdos_trap(bench::spectrum::HostContext& host) try {
    return trdos::handle_trap(host, basic_);
} catch (const Error& error) {
    return make_basic_termination(error);
}

bench::spectrum::Termination BuiltInFirmware::make_basic_termination(const Error& error) {
    crash_id_ = error.get_id();
    return {StopReason::crashed, error.get_diagnostics().front().message, crash_id_ == diag::basic_unsupported};
}

std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_rom_trap(bench::spectrum::HostContext& host) {
    switch (const u32 pc = host.board.cpu.pc) {
    case basic::rom::reset:
        return bench::spectrum::Termination::make_crash("the program jumped to address 0, which resets the machine");
    case basic::rom::error: return handle_error_report(host);
    case basic::rom::main_exec:
    case basic::rom::main_1:
    case basic::rom::main_4: return exit_to_basic(host);
    case basic::rom::stmt_ret: return handle_statement_trap(host);
    case basic::rom::stack_bc:
        if (!is_cold_) return handle_usr_return(host);
        [[fallthrough]];
    case basic::rom::fp_calc:
    case basic::rom::stk_store:
    case basic::rom::chan_open:
    case basic::rom::print_a_2:
        // Sinclair's ROM would take its output flags from its own code, so the console must not show the character.
        if (const u32 iy = host.board.cpu.get_pair(cpu::z80::IY);
            pc == basic::rom::print_a_2 && host.board.memory.is_rom(iy)) {
            return bench::spectrum::Termination::make_crash(fmt::format(
                "the program prints with IY = ${:04X}, which points into the ROM; restore IY to $5C3A first", iy));
        }
        if (is_cold_) initialise_system_variables(host);
        [[fallthrough]];
    case basic::rom::ld_start: return HostFirmware::handle_rom_trap(host);
    default:
        if (pc == get_spectrum_rom_image().get_label_address("calculator_step"))
            return execute_calculator_operation(host);
        return make_unhandled_trap_termination(pc);
    }
}

std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_statement_trap(bench::spectrum::HostContext& host) {
    if ((host.board.tape == nullptr && !has_disk_program_) ||
        host.board.cpu.get_pair(cpu::z80::IY) != basic::variable::err_nr)
        return exit_to_basic(host);
    try {
        basic_.execute_step(host, is_booting_);
        return std::nullopt;
    } catch (const Error& error) {
        return make_basic_termination(error);
    }
}

/// Handles STACK_BC, which is both the return address of USR and a routine that programs call.
std::optional<bench::spectrum::Termination> BuiltInFirmware::handle_usr_return(bench::spectrum::HostContext& host) {
    const u32 sp = host.board.cpu.sp;
    const bool is_return =
        host.peek_word(sp) == basic::rom::calculator_re_entry || basic_.is_usr_return(sp) || exit_sp_ == sp;
    if (!is_return) return std::nullopt;
    // Sinclair's calculator, which called USR, continues with the operation at HL'. It restores IY itself.
    const u32 next_operation = host.board.cpu.get_shadow_pair(cpu::z80::HL);
    if (next_operation != basic::rom::usr_continuation) {
        return bench::spectrum::Termination::make_crash(
            fmt::format("the program returns to BASIC with HL' = ${:04X}; restore HL' to $2758 first", next_operation));
    }
    if (!basic_.resume_statement(host)) return make_exit_termination(host);
    return std::nullopt;
}

}  // namespace wick::bench::firmware::spectrum
