// Dispatches the host routines of rom/tos.s, charges their emulated time, and keeps the date and time.
#include "bench/firmware/tos/tos.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "bench/firmware/tos/call_costs.hpp"
#include "bench/firmware/tos/gemdos_calls.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

/// A slice of a call's cycles ends at the chipset's next event. This limit bounds how far it overruns a run's end.
constexpr Cycles max_slice_cycles = 2048;
/// What EmuTOS takes beyond the measured work, as in call_costs.cpp.
constexpr Cycles line_a_cycles = 260;
constexpr Cycles resolution_change_cycles = 20'000;

/// Takes one slice of the pending cycles in the host routine at `address`, and continues after it if none remain.
void charge_cycles(Tos& tos, st::Motherboard& board, u32 address) {
    const Cycles cycles_to_event = board.chipset.get_next_event_time(board.get_cpu().interrupt_mask) - board.get_time();
    const Cycles remaining_cycles = std::max(tos.pending_cycles, (tos.disk_ready_time - board.get_time() + 3) & ~3);
    const Cycles slice_cycles =
        std::min(remaining_cycles, std::clamp(cycles_to_event, Cycles{4}, max_slice_cycles) & ~3);
    tos.pending_cycles -= std::min(tos.pending_cycles, slice_cycles);
    board.run_idle_cycles(slice_cycles);
    board.set_pc(remaining_cycles == slice_cycles ? address + 2 : address);
}

/// Continues at `address` in the ROM, from where the cycles of `guest` are charged.
void finish_call(Tos& tos, Guest& guest, u32 address = Rom::get_instance().charge_cycles) {
    tos.pending_cycles += (guest.used_cycles + 3) & ~3;
    tos.disk_ready_time = std::max(tos.disk_ready_time, guest.disk_ready_time);
    guest.get_board().set_pc(address);
}

void finish_bios_call(Tos& tos, Guest& guest, u32 continuation) {
    guest.get_cpu().get_address_register(0) = continuation;
    finish_call(tos, guest, Rom::get_instance().charge_bios_cycles);
}

/// Replaces data register `number` with a value that differs from it, and whose high word is zero, as it usually is
/// after a real call.
void clobber_data_register(cpu::m68k::State& cpu, u32 number) {
    const u32 value = 0xD0D0 + 0x101 * number;
    cpu.get_data_register(number) = cpu.get_data_register(number) == value ? value + 2 : value;
}

void dispatch_gemdos_call(Tos& tos, st::Motherboard& board) {
    constexpr u16 super = std::to_underlying(GemdosCall::super);
    constexpr u32 saved_size_below_frame = 44;
    SystemCall call(board, Layer::gemdos);
    const u16 function = call.read_word(call.get_argument_address());
    if (!call.is_from_supervisor_mode()) board.get_cpu().get_address_register(0) = board.get_cpu().get_usp();
    if (function != super) save_caller_registers(tos, call);
    const CallResult result = handle_gemdos_call(tos, call);
    if (!result) return;
    board.get_cpu().get_data_register(0) = *result;
    call.used_cycles += get_call_cost(Layer::gemdos, function).cycles;
    if (function == super || !call.is_from_supervisor_mode()) return finish_call(tos, call);
    // Moving the stack pointer shows observers that the saved registers are on the stack.
    board.get_cpu().get_sp() -= saved_size_below_frame;
    finish_call(tos, call, Rom::get_instance().leave_gemdos);
}

void dispatch_bios_call(Tos& tos, st::Motherboard& board, Layer layer) {
    constexpr u8 stack_filler = 0xA5;
    cpu::m68k::State& cpu = board.get_cpu();
    SystemCall call(board, layer);
    const CallCost cost = get_call_cost(layer, call.read_word(call.get_argument_address()));
    const CallResult result = layer == Layer::bios ? handle_bios_call(tos, call) : handle_xbios_call(tos, call);
    if (!result) return;
    cpu.get_data_register(0) = *result;
    if ((cost.effects & CallCost::no_result) != 0) clobber_data_register(cpu, 0);
    clobber_data_register(cpu, 1);
    if ((cost.effects & CallCost::device_work) != 0) {
        clobber_data_register(cpu, 2);
        cpu.get_address_register(2) = call.get_continuation();
    }
    const Cycles cycles = call.used_cycles + cost.cycles;
    call.write_block(cpu.get_sp() -= cost.stack_size, Bytes(cost.stack_size, stack_filler));
    call.used_cycles = cycles;
    finish_bios_call(tos, call, call.get_continuation());
}

/// Handles TRAP #2. Programs test for GDOS and the AES with `vq_gdos` and `vq_aes`; unchanged registers mean that they
/// are absent.
void handle_gem_call(Tos& tos, st::Motherboard& board) {
    constexpr u16 vq_gdos = 0xFFFE;
    constexpr u16 vq_aes = 0xC9;
    constexpr u16 vdi = 0x73, aes = 0xC8;
    SystemCall call(board, Layer::gemdos);
    const auto selector = static_cast<u16>(board.get_cpu().get_data_register(0));
    if (selector == 0) return static_cast<void>(terminate_process(tos, call, 0));
    if (selector == vq_gdos || selector == vq_aes) return finish_call(tos, call);
    if (selector != vdi && selector != aes) call.fail_unimplemented(fmt::format("TRAP #2 with D0 = ${:X}", selector));
    cpu::m68k::State& cpu = board.get_cpu();
    if (selector == vdi) execute_vdi_call(tos, call, cpu.get_data_register(1));
    if (selector == aes && tos.started_from_desktop) execute_aes_call(call, cpu.get_data_register(1));
    clobber_data_register(cpu, 0);
    finish_call(tos, call);
}

void handle_line_a_call(Tos& tos, st::Motherboard& board) {
    cpu::m68k::State& cpu = board.get_cpu();
    const u32 instruction = Guest(board, cpu.get_pc()).read_long(cpu.get_sp() + 2);
    Guest guest(board, instruction);
    const u32 opcode = guest.read_word(instruction);
    if (opcode > 0xA00F) throw st::make_exception_crash({cpu::m68k::Vector::line_a, instruction});
    if (opcode == 0xA000) {
        cpu.get_data_register(0) = cpu.get_address_register(0) = sysvar::line_a_variables;
        cpu.get_address_register(1) = Rom::get_instance().fonts;
        cpu.get_address_register(2) = 0;
    } else {
        const std::optional<u32> result = execute_line_a_call(guest, opcode);
        for (u32 number = 0; number < 3; ++number) {
            clobber_data_register(cpu, number);
            cpu.get_address_register(number) = Rom::get_instance().line_a;
        }
        if (result) cpu.get_data_register(0) = *result;
    }
    guest.write_long(cpu.get_sp() + 2, instruction + 2);
    guest.write_long(cpu.get_sp() - 4, instruction);  // EmuTOS calls a subroutine on this stack
    guest.used_cycles += line_a_cycles;
    finish_call(tos, guest);
}

void process_keyboard_byte(Tos& tos, Guest& guest) {
    cpu::m68k::State& cpu = guest.get_cpu();
    const auto packet = tos.keyboard.receive_byte(guest, static_cast<u8>(cpu.get_data_register(0)));
    if (!packet) return guest.get_board().set_pc(Rom::get_instance().return_from_routine);
    cpu.get_address_register(0) = packet->address;
    cpu.get_address_register(1) = packet->handler;
    guest.get_board().set_pc(cpu.get_pc() + 2);
}

void set_resolution(Tos& tos, Guest& guest) {
    const u32 resolution = guest.get_cpu().get_data_register(3);
    guest.write_byte(port::resolution, resolution);
    guest.write_byte(sysvar::sshiftmd, resolution);
    tos.console.reset(guest, resolution);
    tos.console.clear_screen(guest);
    guest.used_cycles += resolution_change_cycles;
    finish_bios_call(tos, guest, Rom::get_instance().leave_bios);
}

}  // namespace

void dispatch_host_routine(Tos& tos, st::Motherboard& board) {
    const Rom& rom = Rom::get_instance();
    const u32 pc = board.get_cpu().get_pc() & st::address_mask;
    Guest guest(board, pc);
    if (pc == rom.gemdos) return dispatch_gemdos_call(tos, board);
    if (pc == rom.bios) return dispatch_bios_call(tos, board, Layer::bios);
    if (pc == rom.xbios) return dispatch_bios_call(tos, board, Layer::xbios);
    if (pc == rom.gem) return handle_gem_call(tos, board);
    if (pc == rom.line_a) return handle_line_a_call(tos, board);
    if (pc == rom.charge_cycles || pc == rom.charge_bios_cycles) return charge_cycles(tos, board, pc);
    if (pc == rom.process_keyboard_byte) return process_keyboard_byte(tos, guest);
    if (pc == rom.set_resolution) return set_resolution(tos, guest);
    if (pc == rom.boot_sector_returned) return start_next_program(tos, guest);
    if (pc == rom.handle_mouse) {
        process_mouse_packet(guest, board.get_cpu().get_address_register(0));
        return board.set_pc(pc + 2);
    }
    if (pc == rom.play_sound) {
        tos.sound.run_tick(guest);
        return board.set_pc(pc + 2);
    }
    if (pc != rom.exit_to_desktop) {
        throw st::Crash{fmt::format("jump to ${:06X}, where the built-in TOS has no routine", pc),
                        board.get_cpu().instruction_address};
    }
    tos.has_exited = true;
}

/// The clock runs with the machine's, from midnight on 1 January 1980 unless a program sets it.
u32 get_date_and_time(const Tos& tos, Guest& guest) {
    using namespace std::chrono;
    const u32 initial_value = tos.date_and_time;
    const sys_days first_day = year(static_cast<int>(1980 + (initial_value >> 25))) / month(initial_value >> 21 & 15) /
                               day(initial_value >> 16 & 31);
    const auto now = first_day + hours(initial_value >> 11 & 31) + minutes(initial_value >> 5 & 63) +
                     seconds(2 * (initial_value & 31) +
                             (guest.get_board().get_time() - tos.clock_set_time) / st::chipset::cpu_frequency);
    const sys_days today = floor<days>(now);
    const year_month_day date(today);
    const auto second = static_cast<u32>((now - today).count());
    return static_cast<u32>(static_cast<int>(date.year()) - 1980) << 25 | static_cast<unsigned>(date.month()) << 21 |
           static_cast<unsigned>(date.day()) << 16 | second / 3600 << 11 | second / 60 % 60 << 5 | second % 60 / 2;
}

void set_date_and_time(Tos& tos, Guest& guest, u32 value) {
    tos.date_and_time = value;
    tos.clock_set_time = guest.get_board().get_time();
}

}  // namespace wick::bench::firmware::tos
