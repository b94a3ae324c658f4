// The Spectrum's I/O ports.
//
// Emulated: partial address decoding, I/O contention, the floating bus, the border, the keyboard, the EAR input of an
// issue 2 or 3 board, the Kempston joystick, the disk controllers, ports $7FFD and $1FFD, the AY-3-8912, and the EAR
// and MIC outputs. Not emulated: the +3's printer port.

#include <algorithm>

#include "bench/spectrum/board.hpp"

namespace wick::bench::spectrum {
namespace {

constexpr bool is_ula(u32 port) { return (port & 0x0001) == 0; }
constexpr bool is_kempston(u32 port) { return (port & 0x00E0) == 0; }
constexpr bool is_ay_select(u32 port) { return (port & 0xC002) == 0xC000; }
constexpr bool is_ay_data(u32 port) { return (port & 0xC002) == 0x8000; }
constexpr bool is_1ffd(u32 port, Model model) { return model == Model::plus3 && (port & 0xF002) == 0x1000; }
constexpr bool is_floppy(u32 port, Model model) { return model == Model::plus3 && (port & 0xE002) == 0x2000; }
constexpr bool is_floppy_data(u32 port) { return (port & 0x1000) != 0; }
constexpr bool is_7ffd(u32 port, Model model) {
    return model == Model::plus3 ? (port & 0xC002) == 0x4000 : model != Model::spectrum48 && (port & 0x8002) == 0;
}

constexpr u8 get_beeper_bits(u8 port_fe) { return port_fe >> 3 & 3; }

/// The levels of the AY's I/O port A. An idle RS-232 line holds bit 6 low.
constexpr u8 ay_port_a_pins = 0xBF;

/// Returns the device that responds to a read of `port`.
constexpr Device decode_read_port(u32 port, Model model) {
    if (is_ula(port)) return Device::ula;
    if (is_kempston(port)) return Device::joystick;
    if (model == Model::spectrum48) return Device::unmapped;
    if (is_ay_select(port) || (model == Model::plus3 && is_ay_data(port))) return Device::psg;
    if (is_floppy(port, model)) return Device::floppy;
    // The 128K's paging latch does not distinguish a read from a write.
    return model == Model::spectrum128 && is_7ffd(port, model) ? Device::paging : Device::unmapped;
}

}  // namespace

/// Returns the wait states of an I/O cycle. The ULA contends the second T-state of an access to its own port. If `port`
/// is also an address in contended memory, it contends the first T-state too, or all four for another device's port.
u32 Board::compute_port_waits(u32 port, u32 cycle) const {
    const bool is_contended_address = memory.is_in_contended_bank(port);
    if (!timing.has_ferranti_ula || !(is_contended_address || is_ula(port)) || !contention_.is_active_at(cycle))
        return 0;
    const u8* const waits = contention_.get_wait_entry(cycle);
    u32 wait_cycles = is_contended_address ? waits[0] : 0;
    for (u32 state = 1; state <= (is_ula(port) ? 1 : 3); ++state) wait_cycles += waits[wait_cycles + state];
    return wait_cycles;
}

PortRead Board::read_io(u32 port, u32 cycle) {
    const u32 wait_cycles = compute_port_waits(port, cycle);
    const u32 sample_cycle = cycle + wait_cycles + 3;
    const Device device = is_beta_port(port) ? Device::floppy : decode_read_port(port, model);
    const u8 value = read_device(device, port, sample_cycle);
    if (device_log != nullptr) [[unlikely]] {
        log_access(device, AccessKind::read, port, value, sample_cycle);
    }
    return {value, wait_cycles};
}

u8 Board::read_device(Device device, u32 port, u32 cycle) {
    if (device == Device::ula) {
        // With no tape signal, the board reads back its own EAR output, and an issue 2 board its MIC output too.
        const bool is_48k = model == Model::spectrum48;
        const bool ear_output = model != Model::plus3 && (port_fe & (is_48k && variant_.is_issue_2 ? 0x18 : 0x10)) != 0;
        const bool tape_level =
            tape != nullptr &&
            tape_deck.read_level(*tape, {clock + cycle - frame_cycle, port, cpu.byte_registers[cpu::z80::B], is_48k});
        return 0xA0 | (ear_output != tape_level ? 0x40 : 0) | keyboard.scan_rows(static_cast<u8>(port >> 8));
    }
    if (device == Device::joystick) return keyboard.read_joystick();
    if (device == Device::psg) return ay.read_data(ay_port_a_pins);
    if (device == Device::floppy) {
        if (model != Model::plus3) return beta_disk.read_port(port, clock + cycle - frame_cycle, disk_slot);
        return is_floppy_data(port) ? plus3_controller.read_data() : plus3_controller.read_status();
    }
    const u8 value = read_floating_bus(timing, cycle, get_display_state().screen);
    if (device == Device::paging) write_paging_port(port, value, cycle);
    return value;
}

u32 Board::write_io(u32 port, u8 value, u32 cycle) {
    const u32 write_cycle =
        cycle + 1 +
        (timing.has_ferranti_ula && memory.is_in_contended_bank(port) ? contention_.get_wait_cycles(cycle) : 0);
    if (is_ula(port)) {
        if (((value ^ port_fe) & 7) != 0) capture_until(write_cycle);
        port_fe = value;
    }
    if (is_ay_select(port)) ay.select_register(value);
    if (is_ay_data(port)) ay.write_data(value);
    if (is_floppy(port, model) && is_floppy_data(port)) plus3_controller.write_data(value);
    if (is_beta_port(port)) beta_disk.write_port(port, value, clock + write_cycle - frame_cycle, disk_slot);
    write_paging_port(port, value, write_cycle);
    if (device_log != nullptr) [[unlikely]] {
        log_write(port, value, write_cycle);
    }
    if (sound_log != nullptr) [[unlikely]] {
        log_sound_write(port, write_cycle);
    }
    return compute_port_waits(port, cycle);
}

[[gnu::noinline]] void Board::log_sound_write(u32 port, u32 cycle) const {
    const Cycles write_clock = clock + cycle - frame_cycle;
    if (is_ula(port)) sound_log->add_write(write_clock, frame, sound_register::beeper, get_beeper_bits(port_fe));
    const u8 index = ay.get_selected_index();
    // The 48K has no AY. SoundRecorder removes its writes from the track, and notes that there were some.
    if (is_ay_data(port) && index < sound_register::psg_count)
        sound_log->add_write(write_clock, frame, index, ay.get_registers()[index]);
}

SoundRegisters Board::get_sound_registers() const {
    SoundRegisters registers{};
    if (model != Model::spectrum48)
        std::copy_n(ay.get_registers().begin(), sound_register::psg_count, registers.begin());
    registers[sound_register::beeper] = get_beeper_bits(port_fe);
    return registers;
}

/// Logs a write of `value` at frame cycle `cycle`, once for each device that decodes `port`.
[[gnu::noinline]] void Board::log_write(u32 port, u8 value, u32 cycle) const {
    const std::size_t previous_size = device_log->size();
    const auto log_device = [&](Device device) { log_access(device, AccessKind::write, port, value, cycle); };
    if (is_ula(port)) log_device(Device::ula);
    if (model != Model::spectrum48 && (is_ay_select(port) || is_ay_data(port))) log_device(Device::psg);
    if (is_floppy(port, model) || is_beta_port(port)) log_device(Device::floppy);
    if (is_7ffd(port, model) || is_1ffd(port, model)) log_device(Device::paging);
    if (device_log->size() == previous_size) log_device(Device::unmapped);
}

[[gnu::noinline]] void Board::log_access(Device device, AccessKind kind, u32 port, u8 value, u32 cycle) const {
    DeviceEvent event{
        .clock = clock + cycle - frame_cycle, .address = port, .value = value, .kind = kind, .device = device};
    event.beam = BeamPosition::from_frame_cycle(cycle, timing.cycles_per_line);
    if (slice.step != nullptr) event.pc = slice.step->pc;
    if (device == Device::psg && (kind == AccessKind::read || is_ay_data(port))) {
        event.register_index = ay.get_selected_index();
    }
    device_log->push_back(event);
}

void Board::write_paging_port(u32 port, u8 value, u32 cycle) {
    if (paging.is_locked()) return;
    if (is_7ffd(port, model)) set_paging({value, paging.port_1ffd}, cycle);
    if (is_1ffd(port, model)) set_paging({paging.port_7ffd, value}, cycle);
}

void Board::set_paging(Paging new_paging, u32 cycle) {
    if (new_paging.get_screen_bank() != paging.get_screen_bank()) capture_until(cycle);
    paging = new_paging;
    memory.apply_paging(paging);
    slice.watched_screen_offset = get_screen_offset();
}

}  // namespace wick::bench::spectrum
