// Implements the GEMDOS calls (TRAP #1), except those in processes.cpp.
#include <chrono>

#include "bench/firmware/tos/call_costs.hpp"
#include "bench/firmware/tos/gemdos_calls.hpp"
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"

namespace wick::bench::firmware::tos {
namespace {

constexpr i32 standard_input = 0;
constexpr i32 standard_output = 1;

void require_console(SystemCall& call, FileSystem::Device device) {
    if (device == FileSystem::Device::console) return;
    call.fail_unimplemented(device == FileSystem::Device::serial ? "the serial port" : "the printer port");
}

CallResult write_to_handle(Tos& tos, SystemCall& call, i32 handle, ByteView bytes) {
    const auto device = tos.files.get_device(handle);
    if (!device) {
        const u32 position = tos.files.get_position(handle);
        const i32 result = tos.files.write_bytes(handle, bytes);
        call.used_cycles += get_transfer_cycles(position, static_cast<u32>(std::max(result, 0)), true);
        return result;
    }
    require_console(call, *device);
    // GEMDOS polls the keyboard and calls the BIOS for each character, and prints a tab as up to 8 spaces.
    constexpr Cycles character_cycles = 2950, tab_cycles = 42'000;
    for (const u8 character : bytes) {
        tos.console.print_character(call, character);
        call.used_cycles += character == '\t' ? tab_cycles : character_cycles;
    }
    return static_cast<u32>(bytes.size());
}

CallResult print_character(Tos& tos, SystemCall& call, u32 character) {
    write_to_handle(tos, call, standard_output, std::array{static_cast<u8>(character)});
    return 0;
}

bool has_input(Tos& tos, SystemCall& call) {
    return !tos.files.get_device(standard_input) || KeyboardDriver::has_key(call);
}

/// Reads one character of standard input; `has_input` must be true. Returns Control-Z at the end of a file.
u32 read_input(Tos& tos, SystemCall& call) {
    if (tos.files.get_device(standard_input)) return KeyboardDriver::take_key(call);
    const auto bytes = tos.files.read_bytes(standard_input, 1);
    return bytes && !bytes->empty() ? bytes->front() : 0x1A;
}

CallResult read_character(Tos& tos, SystemCall& call, bool echo) {
    if (!has_input(tos, call)) return call.wait_for_interrupt();
    const u32 key = read_input(tos, call);
    if (echo) print_character(tos, call, key);
    return key;
}

/// Adds the available keys to the input line. Returns the line after Return or at `max_length` characters, and
/// otherwise nullopt.
std::optional<std::string> read_line(Tos& tos, SystemCall& call, u32 max_length) {
    while (tos.input_line.size() < max_length) {
        if (!has_input(tos, call)) return std::nullopt;
        const auto character = static_cast<u8>(read_input(tos, call));
        call.used_cycles += 2000;  // for reading the key
        if (character == '\r' || character == '\n') {
            print_character(tos, call, '\r');
            break;
        }
        if (character != '\b' && character != 0x7F) {
            tos.input_line += static_cast<char>(character);
            print_character(tos, call, character);
        } else if (!tos.input_line.empty()) {
            tos.input_line.pop_back();
            write_to_handle(tos, call, standard_output, as_bytes("\b \b"));
        }
    }
    return std::exchange(tos.input_line, {});
}

CallResult handle_cconrs(Tos& tos, SystemCall& call) {
    const u32 buffer = call.read_long_argument();
    const auto line = read_line(tos, call, call.read_byte(buffer));
    if (!line) return call.wait_for_interrupt();
    call.write_byte(buffer + 1, static_cast<u32>(line->size()));
    call.write_block(buffer + 2, as_bytes(*line));
    return 0;
}

CallResult handle_crawio(Tos& tos, SystemCall& call) {
    const u32 character = call.read_word_argument() & 0xFF;
    if (character != 0xFF) return print_character(tos, call, character);
    return has_input(tos, call) ? read_input(tos, call) : 0;
}

CallResult handle_fread(Tos& tos, SystemCall& call) {
    const i32 handle = call.read_signed_argument();
    const u32 count = call.read_long_argument();
    const u32 buffer = call.read_long_argument();
    if (const auto device = tos.files.get_device(handle)) {
        require_console(call, *device);
        const auto line = read_line(tos, call, std::min(count, 255U));
        if (!line) return call.wait_for_interrupt();
        call.write_block(buffer, as_bytes(*line));
        return static_cast<u32>(line->size());
    }
    const u32 position = tos.files.get_position(handle);
    const auto bytes = tos.files.read_bytes(handle, count);
    if (!bytes) return error::eihndl;
    call.used_cycles += get_transfer_cycles(position, static_cast<u32>(bytes->size()), false);
    call.write_block(buffer, *bytes);
    return static_cast<u32>(bytes->size());
}

/// Implements Super: moves the exception frame to the new supervisor stack, and toggles its supervisor bit.
///
/// Super(ssp) does not derive the user stack pointer from the caller's stack. It resumes on the one that Super(0) left,
/// so a program that leaves supervisor mode at another stack depth loses its stack.
CallResult handle_super(Tos& tos, SystemCall& call) {
    constexpr u32 query_mode = 1;
    constexpr u32 frame_size = 6;
    cpu::m68k::State& cpu = call.get_cpu();
    const u32 stack = call.read_long_argument();
    const u32 old_stack = cpu.get_sp() + frame_size;
    const u32 sr = call.read_word(cpu.get_sp());
    const u32 pc = call.read_long(cpu.get_sp() + 2);
    call.write_long(cpu.get_sp() - 4, pc);  // EmuTOS calls a subroutine on this stack
    cpu.get_data_register(1) = stack == 0 ? 0 : stack - 1;
    if (stack == query_mode) return call.is_from_supervisor_mode() ? tos_true : 0;
    cpu.get_address_register(0) = cpu.get_usp();
    if (call.is_from_supervisor_mode() && tos.started_as_supervisor) return old_stack;
    if (call.is_from_supervisor_mode() && stack == 0) {
        cpu.get_usp() = old_stack;
    } else if (call.is_from_supervisor_mode()) {
        cpu.get_address_register(1) = stack - frame_size;
        if (cpu.get_usp() != old_stack) call.write_long(cpu.get_usp() -= 4, call.read_long(old_stack));
    }
    cpu.get_sp() = stack != 0 ? stack : cpu.get_usp();
    call.push_long(pc);
    call.push_word(sr ^ 0x2000);
    return call.is_from_supervisor_mode() ? sr : old_stack;
}

CallResult allocate_memory(Tos& tos, u32 size) {
    return size == ~u32{0} ? tos.heap.get_largest_free_size()
                           : tos.heap.allocate_block(size, tos.get_basepage()).value_or(0);
}

CallResult shrink_memory(Tos& tos, u32 address, u32 size) {
    const std::optional<u32> old_size = tos.heap.get_block_size(address);
    if (!old_size) return error::eimba;
    if (size > *old_size) return error::egsbf;
    tos.heap.shrink_block(address, size);
    return 0;
}

CallResult set_date_or_time(Tos& tos, SystemCall& call, u32 shift) {
    const u32 half = call.read_word_argument();
    using namespace std::chrono;
    const bool is_valid =
        shift == 0 ? half >> 11 < 24 && (half >> 5 & 63) < 60 && (half & 31) < 30
                   : (year(static_cast<int>(1980 + (half >> 9))) / month(half >> 5 & 15) / day(half & 31)).ok();
    if (!is_valid) return ~u32{0};  // the generic error code
    set_date_and_time(tos, call, (get_date_and_time(tos, call) & ~(0xFFFFU << shift)) | half << shift);
    return 0;
}

/// Returns whether drive `number` exists, for the calls in which 0 is the current drive and 1 is drive A.
bool is_valid_drive_number(u32 number) { return number == 0 || FileSystem::is_drive(number - 1); }

CallResult handle_dfree(FileSystem& files, SystemCall& call) {
    constexpr u32 sectors_per_cluster = 2;
    const u32 buffer = call.read_long_argument();
    if (!is_valid_drive_number(call.read_word_argument())) return error::edrive;
    call.write_long(buffer, files.volume.get_free_bytes() / (sectors_per_cluster * linker::object::sector_size));
    call.write_long(buffer + 4, files.volume.get_capacity() / (sectors_per_cluster * linker::object::sector_size));
    call.write_long(buffer + 8, linker::object::sector_size);
    call.write_long(buffer + 12, sectors_per_cluster);
    return 0;
}

/// Handles the calls whose first argument is a path.
CallResult handle_path_call(Tos& tos, SystemCall& call, GemdosCall function) {
    FileSystem& files = tos.files;
    tos.disk.mount_file_system(files);
    const std::string path = call.read_string(call.read_long_argument());
    switch (function) {
    case GemdosCall::dcreate: return files.create_directory(path);
    case GemdosCall::ddelete: return files.remove_directory(path);
    case GemdosCall::dsetpath: return files.set_current_directory(path);
    case GemdosCall::fcreate: return files.create_file(path, call.read_word_argument(), tos.get_basepage());
    case GemdosCall::fopen: return files.open_file(path, call.read_word_argument(), tos.get_basepage());
    case GemdosCall::fdelete: return files.remove_file(path);
    case GemdosCall::fsfirst:
        return files.find_first_match(call, path, call.read_word_argument(),
                                      call.read_long(tos.get_basepage() + basepage_transfer_area));
    default:
        return files.access_attributes(
            path, call.read_word_argument() != 0 ? std::optional<u32>(call.read_word_argument()) : std::nullopt);
    }
}

}  // namespace

CallResult handle_gemdos_call(Tos& tos, SystemCall& call) {
    FileSystem& files = tos.files;
    const u32 transfer_area = tos.get_basepage() + basepage_transfer_area;
    const u16 number = call.read_word_argument();
    switch (const auto function = static_cast<GemdosCall>(number)) {
    case GemdosCall::cconin: return read_character(tos, call, true);
    case GemdosCall::crawcin:
    case GemdosCall::cnecin: return read_character(tos, call, false);
    case GemdosCall::cconrs: return handle_cconrs(tos, call);
    case GemdosCall::crawio: return handle_crawio(tos, call);
    case GemdosCall::cconis: return has_input(tos, call) ? tos_true : 0;
    case GemdosCall::cconout: return print_character(tos, call, call.read_word_argument());
    case GemdosCall::cconws:
        return write_to_handle(tos, call, standard_output, as_bytes(call.read_string(call.read_long_argument())));
    case GemdosCall::cconos: return tos_true;
    case GemdosCall::cprnos:
    case GemdosCall::cauxis:
    case GemdosCall::cauxos: return 0;
    case GemdosCall::cauxin: call.fail_unimplemented_call(number, "Cauxin");
    case GemdosCall::cauxout: call.fail_unimplemented_call(number, "Cauxout");
    case GemdosCall::cprnout: call.fail_unimplemented_call(number, "Cprnout");

    case GemdosCall::super: return handle_super(tos, call);
    case GemdosCall::sversion: return call.get_board().is_ste() ? 0x1700 : 0x1500;
    case GemdosCall::tgetdate: return get_date_and_time(tos, call) >> 16;
    case GemdosCall::tgettime: return get_date_and_time(tos, call) & 0xFFFF;
    case GemdosCall::tsetdate: return set_date_or_time(tos, call, 16);
    case GemdosCall::tsettime: return set_date_or_time(tos, call, 0);

    case GemdosCall::malloc: return allocate_memory(tos, call.read_long_argument());
    case GemdosCall::mfree: return shrink_memory(tos, call.read_long_argument(), 0);
    case GemdosCall::mshrink: {
        call.read_word_argument();
        const u32 address = call.read_long_argument();
        return shrink_memory(tos, address, call.read_long_argument());
    }

    case GemdosCall::pexec: return handle_pexec(tos, call);
    case GemdosCall::pterm0: return terminate_process(tos, call, 0);
    case GemdosCall::pterm: return terminate_process(tos, call, call.read_signed_argument());
    case GemdosCall::ptermres: {
        const u32 resident_size = call.read_long_argument();
        return terminate_process(tos, call, call.read_signed_argument(), resident_size);
    }

    case GemdosCall::fsnext: return files.find_next_match(call, call.read_long(transfer_area));
    case GemdosCall::fgetdta: return call.read_long(transfer_area);
    case GemdosCall::fsetdta: call.write_long(transfer_area, call.read_long_argument()); return 0;
    case GemdosCall::dgetdrv: return files.drive;
    case GemdosCall::dsetdrv:
        if (const u32 drive = call.read_word_argument(); FileSystem::is_drive(drive)) files.drive = drive;
        return call.read_long(sysvar::drvbits);
    case GemdosCall::dfree: tos.disk.mount_file_system(files); return handle_dfree(files, call);
    case GemdosCall::dgetpath: {
        const u32 buffer = call.read_long_argument();
        if (!is_valid_drive_number(call.read_word_argument())) return error::edrive;
        call.write_string(buffer, files.get_current_path());
        return 0;
    }
    case GemdosCall::frename: {
        tos.disk.mount_file_system(files);
        call.read_word_argument();
        const std::string from = call.read_string(call.read_long_argument());
        return files.rename_node(from, call.read_string(call.read_long_argument()));
    }

    case GemdosCall::fclose: return files.close_handle(call.read_signed_argument());
    case GemdosCall::fread: return handle_fread(tos, call);
    case GemdosCall::fwrite: {
        const i32 handle = call.read_signed_argument();
        const u32 count = call.read_long_argument();
        return write_to_handle(tos, call, handle, call.read_block(call.read_long_argument(), count));
    }
    case GemdosCall::fseek: {
        const auto offset = static_cast<i32>(call.read_long_argument());
        const i32 handle = call.read_signed_argument();
        const u32 old_position = files.get_position(handle);
        const i32 result = files.seek_file(handle, offset, call.read_word_argument());
        call.used_cycles += get_seek_cycles(old_position, files.get_position(handle));
        return result;
    }
    case GemdosCall::fdatime: {
        const u32 buffer = call.read_long_argument();
        const i32 handle = call.read_signed_argument();
        return files.access_timestamp(call, handle, buffer, call.read_word_argument() != 0);
    }
    case GemdosCall::fdup: return files.duplicate_handle(call.read_signed_argument(), tos.get_basepage());
    case GemdosCall::fforce: {
        const i32 standard_handle = call.read_signed_argument();
        return files.redirect_handle(standard_handle, call.read_signed_argument());
    }
    default: return is_path_call(function) ? handle_path_call(tos, call, function) : error::einvfn;
    }
}

}  // namespace wick::bench::firmware::tos
