// The host routines of the built-in TR-DOS.
#include <algorithm>
#include <array>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/firmware/trdos/variables.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::trdos {
namespace {

using bench::spectrum::HostContext;
using bench::spectrum::Termination;
using TrapResult = std::optional<Termination>;

Termination make_unsupported(std::string_view feature) {
    return Termination::make_unsupported(
        fmt::format("the built-in TR-DOS has no {}; use --rom FILE to run a real TR-DOS", feature));
}

Termination make_missing_routine(u32 address) { return make_unsupported(fmt::format("routine at ${:04X}", address)); }

TrapResult check_jump_target(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    static const std::vector<u32> entry_points = [] {
        std::vector<u32> addresses;
        for (const FirmwareLabel& label : get_trdos_rom_image().labels) {
            if (to_lower(label.name.front()) != label.name.front()) addresses.push_back(label.address);
        }
        return addresses;
    }();
    const u32 target = host.peek_word(host.board.cpu.sp);
    if (target >= bench::spectrum::ram_start || std::ranges::contains(entry_points, target)) return std::nullopt;
    return make_missing_routine(target);
}

TrapResult check_function_call(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    if (!host.board.disk_slot.disk)
        return Termination::make_crash("the program calls TR-DOS with no disk in the drive; insert one with --disk");
    if (host.peek_word(basic::variable::chans) != variable::first) return std::nullopt;
    return Termination::make_crash(
        "the program calls TR-DOS, whose system variables do not exist, because it was not loaded from a disk");
}

TrapResult run_command(HostContext& host, basic::BasicInterpreter& interpreter) {
    prepare_command(host, interpreter);
    return std::nullopt;
}

TrapResult check_drive(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    const u32 drive = host.board.cpu.a & 3;
    if (drive == 0) return std::nullopt;
    return Termination::make_crash(
        fmt::format("the program selects drive {:c}, but only drive A is connected", 'A' + drive));
}

TrapResult check_load_flags(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    if (host.peek_byte(variable::peek_flag) != 0) {
        return Termination::make_crash(
            "TR-DOS function $0E loads a file only if the byte at $5D10 is 0, and LOAD CODE has set it; clear it "
            "first");
    }
    if (host.peek_byte(variable::verify_flag) != 0xFF) return std::nullopt;
    return make_unsupported("verification of a file, which $FF at $5CF9 selects");
}

TrapResult reserve_program(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    // The file continues with the end marker of the variables, $AA, and the autostart line.
    constexpr u32 trailer_size = 5, buffer_size = 257;
    const u32 size = host.peek_word(variable::file_start);
    basic::BasicInterpreter::reserve_program(host, size, host.peek_word(variable::file_length), buffer_size);
    host.board.cpu.set_pair(cpu::z80::HL, host.peek_word(basic::variable::prog));
    host.board.cpu.set_pair(cpu::z80::DE, size + trailer_size);
    return std::nullopt;
}

TrapResult start_program(HostContext& host, basic::BasicInterpreter& interpreter) {
    if (host.peek_byte(variable::result) != 0) return std::nullopt;
    interpreter.start_program(host, host.peek_word(host.peek_word(basic::variable::e_line) + 1));
    host.push_word(variable::ram_hook);
    return std::nullopt;
}

TrapResult report_disk_error(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    constexpr u32 track_port = 0x3F, sector_port = 0x5F;
    return Termination::make_crash(fmt::format("TR-DOS reports a disk error at cylinder {}, sector {}",
                                               host.read_port(track_port), host.read_port(sector_port)));
}

TrapResult report_basic_error(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    return Termination::make_crash(fmt::format(
        "TR-DOS returns to BASIC with an error, because bit 7 of (IY+0) is clear; IY is ${:04X}, and must be "
        "$5C3A, with $FF at that address",
        host.board.cpu.get_pair(cpu::z80::IY)));
}

TrapResult reject_function(HostContext& host, basic::BasicInterpreter& /*interpreter*/) {
    return make_unsupported(fmt::format("function ${:02X}", host.board.cpu.byte_registers[cpu::z80::C]));
}

TrapResult reject_track_verification(HostContext& /*host*/, basic::BasicInterpreter& /*interpreter*/) {
    return make_unsupported("verification of a track");
}

struct Trap {
    u32 address;
    TrapResult (*handler)(HostContext&, basic::BasicInterpreter&);
};

std::span<const Trap> get_traps() {
    const auto find = [](std::string_view label) { return get_trdos_rom_image().get_label_address(label); };
    static const auto traps = std::to_array<Trap>({
        {find("JUMP_RETURN"), check_jump_target},
        {find("run_command"), run_command},
        {find("run_function"), check_function_call},
        {find("select_drive"), check_drive},
        {find("load_file"), check_load_flags},
        {find("reserve_program"), reserve_program},
        {find("start_program"), start_program},
        {find("disk_error"), report_disk_error},
        {find("basic_error"), report_basic_error},
        {find("unsupported_function"), reject_function},
        {find("verify_track"), reject_track_verification},
    });
    return traps;
}

}  // namespace

void install_built_in_rom(bench::spectrum::Memory& memory) {
    constexpr auto kind = bench::spectrum::StopKind::trdos_trap;
    const FirmwareImage& image = get_trdos_rom_image();
    Bytes rom(bench::spectrum::bank_size, 0xFF);
    std::ranges::copy(image.bytes, rom.begin() + image.origin);
    memory.load_trdos_rom(rom);
    memory.set_stops(kind, 0, bench::spectrum::bank_size, true);
    for (const FirmwareSpan& span : image.spans) memory.set_stops(kind, span.start, span.size, !span.is_code);
    for (const Trap& trap : get_traps()) memory.set_stops(kind, trap.address, 1, true);
}

TrapResult handle_trap(HostContext& host, basic::BasicInterpreter& interpreter) {
    const std::span<const Trap> traps = get_traps();
    const auto trap = std::ranges::find(traps, host.board.cpu.pc, &Trap::address);
    return trap != traps.end() ? trap->handler(host, interpreter) : make_missing_routine(host.board.cpu.pc);
}

}  // namespace wick::bench::firmware::trdos
