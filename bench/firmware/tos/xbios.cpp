// Implements the XBIOS calls (TRAP #14).
#include <fmt/core.h>

#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

enum class XbiosCall : u16 {
    initmous = 0,
    ssbrk = 1,
    physbase = 2,
    logbase = 3,
    getrez = 4,
    setscreen = 5,
    setpalette = 6,
    setcolor = 7,
    floprd = 8,
    flopwr = 9,
    flopfmt = 10,
    dbmsg = 11,
    midiws = 12,
    mfpint = 13,
    iorec = 14,
    rsconf = 15,
    keytbl = 16,
    random = 17,
    protobt = 18,
    flopver = 19,
    scrdmp = 20,
    cursconf = 21,
    settime = 22,
    gettime = 23,
    bioskeys = 24,
    ikbdws = 25,
    jdisint = 26,
    jenabint = 27,
    giaccess = 28,
    offgibit = 29,
    ongibit = 30,
    xbtimer = 31,
    dosound = 32,
    setprt = 33,
    kbdvbase = 34,
    kbrate = 35,
    prtblk = 36,
    vsync = 37,
    supexec = 38,
    puntaes = 39,
    floprate = 41,
    blitmode = 64,
};

constexpr u32 high_resolution = 2;
constexpr u32 sound_port_a = 14;

/// Returns whether an argument sets a value. A negative argument keeps the current one.
constexpr bool is_specified(u32 address) { return static_cast<i32>(address) >= 0; }

CallResult handle_setscreen(SystemCall& call) {
    const u32 logical = call.read_long_argument();
    const u32 physical = call.read_long_argument();
    const i32 resolution = call.read_signed_argument();
    if (is_specified(logical)) call.write_long(sysvar::v_bas_ad, logical);
    if (is_specified(physical)) set_video_base(call, physical);
    if (resolution < 0 || static_cast<u32>(resolution) > high_resolution) return 0;
    if ((resolution == high_resolution) != (call.read_byte(sysvar::sshiftmd) == high_resolution)) {
        call.throw_crash(
            fmt::format("Setscreen selects resolution {}, which a {} monitor cannot display; TOS would reboot",
                        resolution, resolution == high_resolution ? "colour" : "monochrome"));
    }
    call.get_cpu().get_data_register(3) = resolution;
    return call.continue_in_rom(Rom::get_instance().change_resolution);
}

CallResult handle_setcolor(SystemCall& call) {
    const u32 address = port::palette + 2 * (call.read_word_argument() & 15);
    const i32 colour = call.read_signed_argument();
    const u32 old_value = call.read_word(address) & (call.get_board().is_ste() ? 0xFFF : 0x777);
    if (colour >= 0) call.write_word(address, colour);
    return old_value;
}

CallResult handle_initmous(SystemCall& call) {
    enum Mode : u16 { off, relative, absolute, keycodes = 4 };
    const u16 mode = call.read_word_argument();
    const u32 parameters = call.read_long_argument();
    const u32 handler = call.read_long_argument();
    Bytes commands{0x12};
    if (mode != off) {
        const Bytes parameter_bytes = call.read_block(parameters, mode == absolute ? 12 : 4);
        if (mode == relative) commands = {0x08, 0x0B, parameter_bytes[2], parameter_bytes[3]};
        if (mode == keycodes) commands = {0x0A, parameter_bytes[2], parameter_bytes[3]};
        if (mode == absolute) {
            commands = {0x09,
                        parameter_bytes[4],
                        parameter_bytes[5],
                        parameter_bytes[6],
                        parameter_bytes[7],
                        0x0C,
                        parameter_bytes[2],
                        parameter_bytes[3],
                        0x0E,
                        0,
                        parameter_bytes[8],
                        parameter_bytes[9],
                        parameter_bytes[10],
                        parameter_bytes[11]};
        }
        append(commands, std::array<u8, 3>{static_cast<u8>(0x10 - (parameter_bytes[0] & 1)), 0x07, parameter_bytes[1]});
    }
    call.write_long(sysvar::mousevec, mode == off ? Rom::get_instance().return_from_routine : handler);
    call.write_block(sysvar::keyboard_commands, commands);
    call.send_to_acia(port::keyboard_acia, sysvar::keyboard_commands, static_cast<u32>(commands.size()));
    return tos_true;
}

CallResult send_string(SystemCall& call, u32 acia) {
    const u32 count = call.read_word_argument() + 1;
    return call.send_to_acia(acia, call.read_long_argument(), count);
}

/// Handles Floprd, Flopwr, Flopver and Flopfmt, whose first arguments are the same.
CallResult handle_floppy_call(Tos& tos, SystemCall& call, XbiosCall function) {
    const u32 buffer = call.read_long_argument();
    call.read_long_argument();
    const u32 drive = call.read_word_argument();
    const u32 sector = call.read_word_argument();
    const u32 track = call.read_word_argument();
    const u32 side = call.read_word_argument();
    const u32 count = call.read_word_argument();
    if (const i32 code = check_drive(tos, call, drive); code != 0) return code;
    const bool is_format = function == XbiosCall::flopfmt;
    if (is_format && sector != tos.disk.get_sectors_per_track()) {
        call.fail_unimplemented_call(static_cast<u32>(function),
                                     fmt::format("Flopfmt with {} sectors per track on an image that has {}", sector,
                                                 tos.disk.get_sectors_per_track()));
    }
    const auto first = is_format ? tos.disk.find_physical_sector(track, side, 1, sector)
                                 : tos.disk.find_physical_sector(track, side, sector, count);
    if (!first) {
        // EmuTOS takes 11 revolutions to give up.
        call.used_cycles += 11 * st::chipset::cpu_frequency / 5;
        return error::esecnf;
    }
    for (u32 index = 0; function == XbiosCall::flopver && index < count; ++index)
        tos.disk.read_sectors(call, *first + index, 1, buffer + linker::object::sector_size);
    if (function == XbiosCall::floprd) return tos.disk.read_sectors(call, *first, count, buffer);
    if (function == XbiosCall::flopwr)
        return tos.disk.write_sectors(call, *first, call.read_block(buffer, count * linker::object::sector_size));
    call.write_word(buffer, 0);  // the list of bad sectors
    if (!is_format) return 0;
    call.read_long_argument();
    const u32 fill_word = call.read_word_argument();
    Bytes bytes;
    while (bytes.size() < sector * linker::object::sector_size) append_be(bytes, fill_word, 2);
    return tos.disk.write_sectors(call, *first, bytes);
}

u32 generate_random(Tos& tos, SystemCall& call) {
    if (tos.random_seed == 0) tos.random_seed = call.read_long(sysvar::hz_200) * 0x10001;
    tos.random_seed = tos.random_seed * 3'141'592'621U + 1;
    return tos.random_seed >> 8;
}

CallResult handle_protobt(Tos& tos, SystemCall& call) {
    constexpr u16 executable_sum = 0x1234;
    const u32 buffer = call.read_long_argument();
    const u32 serial = call.read_long_argument();
    const i32 type = call.read_signed_argument();
    const i32 executable = call.read_signed_argument();
    Bytes boot = call.read_block(buffer, linker::object::sector_size);
    const auto compute_checksum = [&](u32 size) {
        u32 total = 0;
        for (u32 i = 0; i < size; i += 2) total += load_be16(&boot[i]);
        return static_cast<u16>(total);
    };
    const bool is_executable =
        executable < 0 ? compute_checksum(linker::object::sector_size) == executable_sum : executable != 0;
    if (is_specified(serial)) store_le(&boot[8], serial > 0xFFFFFF ? generate_random(tos, call) : serial, 3);
    if (type >= 0) {
        const auto kind = static_cast<u32>(type);
        const linker::object::Floppy blank =
            linker::formats::make_floppy({}, {.sides = 1 + kind % 2, .tracks = kind < 2 ? 40U : 80U});
        std::copy(&blank.bytes[11], &blank.bytes[30], &boot[11]);
    }
    store_be(&boot[linker::object::sector_size - 2],
             executable_sum - compute_checksum(linker::object::sector_size - 2) + (is_executable ? 0 : 1), 2);
    call.write_block(buffer, boot);
    return 0;
}

CallResult handle_keytbl(SystemCall& call) {
    for (u32 table = 0; table < 3; ++table) {
        if (const u32 address = call.read_long_argument(); is_specified(address))
            call.write_long(sysvar::key_tables + 4 * table, address);
    }
    return sysvar::key_tables;
}

CallResult handle_kbrate(Tos& tos, SystemCall& call) {
    const u16 old_value = tos.key_repeat;
    const i32 delay = call.read_signed_argument();
    const i32 rate = call.read_signed_argument();
    tos.key_repeat =
        static_cast<u16>((delay < 0 ? old_value & 0xFF00 : delay << 8) | (rate < 0 ? old_value : rate) % 256);
    return old_value;
}

CallResult handle_giaccess(SystemCall& call) {
    const u32 value = call.read_word_argument();
    const u32 number = call.read_word_argument();
    if ((number & 0x80) != 0) set_sound_register(call, number, value);
    return get_sound_register(call, number);
}

CallResult handle_xbtimer(SystemCall& call) {
    const u32 timer = call.read_word_argument() & 3;
    const u32 control = call.read_word_argument();
    const u32 data = call.read_word_argument();
    const u32 handler = call.read_long_argument();
    disable_mfp_interrupt(call, get_timer_channel(timer));
    set_timer(call, timer, control, data);
    if (is_specified(handler)) install_mfp_interrupt(call, get_timer_channel(timer), handler);
    return 0;
}

CallResult handle_dosound(Tos& tos, SystemCall& call) {
    const u32 old_value = tos.sound.next_address;
    if (const u32 list = call.read_long_argument(); is_specified(list)) tos.sound = {list};
    return old_value;
}

CallResult handle_setprt(Tos& tos, SystemCall& call) {
    const u32 old_value = tos.printer_configuration;
    if (const i16 value = call.read_signed_argument(); value != -1) tos.printer_configuration = static_cast<u16>(value);
    return old_value;
}

CallResult handle_blitmode(Tos& tos, SystemCall& call) {
    constexpr u32 blitter_present_bit = 2;
    if (!call.get_board().is_ste()) return 0;
    const u32 old_value = blitter_present_bit | u32{tos.uses_blitter};
    if (const i32 mode = call.read_signed_argument(); mode >= 0) tos.uses_blitter = (mode & 1) != 0;
    return old_value;
}

}  // namespace

CallResult handle_xbios_call(Tos& tos, SystemCall& call) {
    const u16 number = call.read_word_argument();
    switch (const auto function = static_cast<XbiosCall>(number)) {
    case XbiosCall::physbase: return call.get_board().chipset.get_screen_base();
    case XbiosCall::logbase: return call.read_long(sysvar::v_bas_ad);
    case XbiosCall::getrez: return call.read_byte(port::resolution) & 3;
    case XbiosCall::setscreen: return handle_setscreen(call);
    case XbiosCall::setpalette: call.write_long(sysvar::colorptr, call.read_long_argument()); return 0;
    case XbiosCall::setcolor: return handle_setcolor(call);
    case XbiosCall::vsync: return call.continue_in_rom(Rom::get_instance().vsync);
    case XbiosCall::blitmode: return handle_blitmode(tos, call);

    case XbiosCall::initmous: return handle_initmous(call);
    case XbiosCall::ikbdws: return send_string(call, port::keyboard_acia);
    case XbiosCall::midiws: return send_string(call, port::midi_acia);
    case XbiosCall::kbdvbase: return sysvar::keyboard_vectors;
    case XbiosCall::iorec: return call.read_word_argument() == 1 ? sysvar::keyboard_iorec : sysvar::idle_iorec;
    case XbiosCall::keytbl: return handle_keytbl(call);
    case XbiosCall::bioskeys: KeyboardDriver::restore_key_tables(call); return 0;
    case XbiosCall::kbrate: return handle_kbrate(tos, call);

    case XbiosCall::mfpint: {
        const u32 interrupt = call.read_word_argument();
        install_mfp_interrupt(call, interrupt, call.read_long_argument());
        return 0;
    }
    case XbiosCall::jdisint: disable_mfp_interrupt(call, call.read_word_argument()); return 0;
    case XbiosCall::jenabint: enable_mfp_interrupt(call, call.read_word_argument()); return 0;
    case XbiosCall::xbtimer: return handle_xbtimer(call);

    case XbiosCall::giaccess: return handle_giaccess(call);
    case XbiosCall::offgibit:
        set_sound_register(call, sound_port_a, get_sound_register(call, sound_port_a) & call.read_word_argument());
        return 0;
    case XbiosCall::ongibit:
        set_sound_register(call, sound_port_a, get_sound_register(call, sound_port_a) | call.read_word_argument());
        return 0;
    case XbiosCall::dosound: return handle_dosound(tos, call);

    case XbiosCall::floprd:
    case XbiosCall::flopwr:
    case XbiosCall::flopver:
    case XbiosCall::flopfmt: return handle_floppy_call(tos, call, function);
    case XbiosCall::protobt: return handle_protobt(tos, call);
    case XbiosCall::floprate: return call.read_word(sysvar::seekrate);

    case XbiosCall::supexec: return call.continue_in_rom(Rom::get_instance().supexec);
    case XbiosCall::setprt: return handle_setprt(tos, call);
    case XbiosCall::random: return generate_random(tos, call);
    case XbiosCall::gettime: return get_date_and_time(tos, call);
    case XbiosCall::settime: set_date_and_time(tos, call, call.read_long_argument()); return 0;

    // These calls do nothing, because there is no cursor, debugger or AES.
    case XbiosCall::cursconf:
    case XbiosCall::dbmsg:
    case XbiosCall::puntaes: return 0;

    case XbiosCall::ssbrk: call.fail_unimplemented_call(number, "Ssbrk");
    case XbiosCall::rsconf: call.fail_unimplemented_call(number, "Rsconf");
    case XbiosCall::scrdmp: call.fail_unimplemented_call(number, "Scrdmp");
    case XbiosCall::prtblk: call.fail_unimplemented_call(number, "Prtblk");
    }
    // An unknown call returns its number, as in TOS. Programs use this to detect later machines.
    return number;
}

}  // namespace wick::bench::firmware::tos
