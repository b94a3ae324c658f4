// Implements the BIOS calls (TRAP #13).
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

enum class BiosCall : u16 {
    getmpb = 0,
    bconstat = 1,
    bconin = 2,
    bconout = 3,
    rwabs = 4,
    setexc = 5,
    tickcal = 6,
    getbpb = 7,
    bcostat = 8,
    mediach = 9,
    drvmap = 10,
    kbshift = 11,
};
enum class Channel : u16 { printer, serial, console, midi, keyboard, raw_console };

Channel read_channel_argument(SystemCall& call) { return static_cast<Channel>(call.read_word_argument()); }

CallResult handle_bconin(SystemCall& call) {
    if (read_channel_argument(call) != Channel::console)
        call.fail_unimplemented_call(static_cast<u32>(BiosCall::bconin),
                                     "Bconin from a device other than the keyboard");
    return KeyboardDriver::has_key(call) ? KeyboardDriver::take_key(call) : call.wait_for_interrupt();
}

CallResult handle_bconout(Tos& tos, SystemCall& call) {
    const Channel channel = read_channel_argument(call);
    const u32 low_byte = call.get_argument_address() + 1;
    switch (channel) {
    case Channel::console: tos.console.print_character(call, call.read_byte(low_byte)); return tos_true;
    case Channel::raw_console: tos.console.print_glyph(call, call.read_byte(low_byte)); return tos_true;
    case Channel::midi: return call.send_to_acia(port::midi_acia, low_byte, 1);
    case Channel::keyboard: return call.send_to_acia(port::keyboard_acia, low_byte, 1);
    default:
        call.fail_unimplemented_call(static_cast<u32>(BiosCall::bconout), "Bconout to the printer or the serial port");
    }
}

CallResult handle_rwabs(Tos& tos, SystemCall& call) {
    const bool is_write = (call.read_word_argument() & 1) != 0;
    const u32 buffer = call.read_long_argument();
    const u32 count = call.read_word_argument();
    const u32 sector = call.read_word_argument();
    if (const i32 code = check_drive(tos, call, call.read_word_argument()); code != 0) return code;
    // With a null buffer, Rwabs only sets the drive's media change state.
    if (buffer == 0) return 0;
    for (u32 i = 0; i < count; ++i) {
        const std::optional<u32> sector_index = tos.disk.find_logical_sector(sector + i);
        if (!sector_index) return error::esecnf;
        const u32 address = buffer + i * linker::object::sector_size;
        const i32 code = is_write ? tos.disk.write_sectors(call, *sector_index,
                                                           call.read_block(address, linker::object::sector_size))
                                  : tos.disk.read_sectors(call, *sector_index, 1, address);
        if (code != 0) return code;
    }
    return 0;
}

CallResult handle_setexc(SystemCall& call) {
    const u32 vector = 4 * call.read_word_argument();
    const u32 handler = call.read_long_argument();
    const u32 old_value = call.read_long(vector);
    if (static_cast<i32>(handler) >= 0) call.write_long(vector, handler);
    return old_value;
}

CallResult handle_kbshift(SystemCall& call) {
    const i16 state = call.read_signed_argument();
    const u32 old_value = call.read_byte(sysvar::kbshift);
    if (state >= 0) call.write_byte(sysvar::kbshift, state);
    return old_value;
}

}  // namespace

i32 check_drive(Tos& tos, SystemCall& call, u32 drive) {
    if (drive > 1) return error::eundev;
    if (drive != 0 || !tos.disk.is_present()) return error::edrvnr;
    if (tos.files.volume.is_changed()) {
        call.fail_unimplemented("sector calls on a floppy after the program has changed a file on it");
    }
    return 0;
}

CallResult handle_bios_call(Tos& tos, SystemCall& call) {
    const u16 number = call.read_word_argument();
    if (try_to_call_installed_driver(call, number)) return 0;
    switch (static_cast<BiosCall>(number)) {
    case BiosCall::getmpb: call.fail_unimplemented_call(number, "Getmpb");
    case BiosCall::bconstat:
        return read_channel_argument(call) == Channel::console && KeyboardDriver::has_key(call) ? tos_true : 0;
    case BiosCall::bconin: return handle_bconin(call);
    case BiosCall::bconout: return handle_bconout(tos, call);
    case BiosCall::bcostat: return read_channel_argument(call) >= Channel::console ? tos_true : 0;
    case BiosCall::rwabs: return handle_rwabs(tos, call);
    case BiosCall::setexc: return handle_setexc(call);
    case BiosCall::tickcal: return call.read_word(sysvar::timr_ms);
    case BiosCall::getbpb:
        return call.read_word_argument() == 0 && tos.disk.is_present() &&
                       tos.disk.write_parameter_block(call, sysvar::disk_parameters)
                   ? sysvar::disk_parameters
                   : 0;
    case BiosCall::mediach: return call.read_word_argument() == 0 && tos.disk.has_changed() ? 2 : 0;
    case BiosCall::drvmap: return call.read_long(sysvar::drvbits);
    case BiosCall::kbshift: return handle_kbshift(call);
    }
    return number;
}

}  // namespace wick::bench::firmware::tos
