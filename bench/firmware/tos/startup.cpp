// Initialises the vectors, system variables and hardware as TOS does, and starts a program or a floppy.
#include "bench/firmware/tos/diagnostic_ids.hpp"
#include "bench/firmware/tos/tos.hpp"
#include "bench/firmware/tos/variables.hpp"
#include "linker/formats/atari_charset.hpp"
#include "linker/image.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::tos {
namespace {

using cpu::m68k::Vector;

/// The screen occupies the top 32 KB of RAM.
constexpr u32 screen_area_size = 0x8000;
constexpr u32 timer_c = 2;
constexpr u32 timer_d = 3;
constexpr u32 acia_interrupt = 6;

u32 get_screen_address(Guest& guest) { return guest.get_board().memory.size() - screen_area_size; }

u32 get_heap_start(const MachineOptions& options, bool boots_from_floppy) {
    return options.load_address.value_or(boots_from_floppy ? sysvar::auto_load_address : sysvar::desktop_load_address) -
           basepage_size;
}

void install_vectors(Guest& guest, st::StartMode mode) {
    const Rom& rom = Rom::get_instance();
    constexpr u32 spurious = 24;
    constexpr u32 first_mfp = 64;
    constexpr auto trap = static_cast<u32>(Vector::trap);
    std::array<u32, first_mfp + 16> handlers{};
    handlers.fill(rom.unhandled_interrupt);
    std::fill_n(handlers.begin(), first_mfp, rom.unhandled_exception);
    std::fill_n(handlers.begin() + spurious, 8, rom.return_from_exception);
    handlers[0] = guest.read_long(st::rom_start);
    handlers[1] = rom.restart;
    // TOS ignores a division by zero, and programs depend on that. In a cold call it is reported as a crash.
    if (mode == st::StartMode::booted) handlers[static_cast<u32>(Vector::zero_divide)] = rom.return_from_exception;
    handlers[static_cast<u32>(Vector::line_a)] = rom.line_a;
    handlers[spurious + 2] = rom.horizontal_blank;
    handlers[spurious + 4] = rom.vertical_blank;
    handlers[trap + 1] = rom.gemdos;
    handlers[trap + 2] = rom.gem;
    handlers[trap + 13] = rom.bios_trap;
    handlers[trap + 14] = rom.xbios_trap;
    for (u32 i = 0; i < handlers.size(); ++i)
        store_be(guest.get_board().memory.get_writable_bytes(4 * i, 4).data(), handlers[i], 4);
}

void install_cookies(Guest& guest) {
    constexpr u32 capacity = 8;
    const bool ste = guest.get_board().is_ste();
    const u32 generation = ste ? 0x10000 : 0;
    const std::pair<std::string_view, u32> cookies[] = {
        {"_CPU", 0}, {"_VDO", generation}, {"_MCH", generation}, {"_SND", ste ? 3 : 1}};
    u32 address = sysvar::cookie_jar;
    for (const auto& [name, value] : cookies) {
        guest.write_block(address, as_bytes(name));
        guest.write_long(address + 4, value);
        address += 8;
    }
    guest.write_long(address + 4, capacity);
}

void install_variables(Guest& guest, const MachineOptions& options, bool has_floppy, u32 heap_start) {
    const Rom& rom = Rom::get_instance();
    const u32 ram_size = guest.get_board().memory.size();
    const std::pair<u32, u32> longs[] = {
        {sysvar::etv_timer, rom.return_from_routine},
        {sysvar::etv_critic, rom.return_from_routine},
        {sysvar::etv_term, rom.return_from_routine},
        {sysvar::swv_vec, rom.restart},
        {sysvar::memvalid, 0x752019F3},
        {sysvar::memval2, 0x237698AA},
        {sysvar::memval3, 0x5555AAAA},
        {sysvar::phystop, ram_size},
        {sysvar::membot, heap_start},
        {sysvar::end_os, heap_start},
        {sysvar::memtop, get_screen_address(guest)},
        {sysvar::v_bas_ad, get_screen_address(guest)},
        {sysvar::vblqueue, sysvar::vbl_list},
        {sysvar::drvbits, has_floppy ? 0b011 : 0b111},
        {sysvar::dskbufp, sysvar::disk_buffer},
        {sysvar::savptr, sysvar::save_area_end},
        {sysvar::sysbase, st::rom_start},
        {sysvar::p_cookies, sysvar::cookie_jar},
    };
    for (const auto& [address, value] : longs) guest.write_long(address, value);
    for (u32 index = 0; index < 5; ++index) guest.write_long(sysvar::dump_vec + 4 * index, rom.return_from_routine);
    const std::pair<u32, u32> words[] = {
        {sysvar::seekrate, 3},
        {sysvar::timr_ms, 20},
        {sysvar::fverify, 0xFF},
        {sysvar::bootdev, has_floppy ? 0 : 2},
        {sysvar::palmode, options.is_60_hz ? 0 : 1},
        {sysvar::vblsem, 1},
        {sysvar::nvbls, 8},
        {sysvar::nflops, 1},
        {sysvar::dumpflg, 0xFFFF},
        {sysvar::tick_divider, 0x1111},
    };
    for (const auto& [address, value] : words) guest.write_word(address, value);

    const u32 banks = guest.get_board().memory_controller.get_matching_configuration();
    guest.write_byte(sysvar::memcntlr, banks);
    guest.write_byte(port::memory_control, banks);
    guest.write_byte(sysvar::defshiftmd, options.resolution % 2);
    guest.write_byte(sysvar::sshiftmd, options.resolution);
    guest.write_byte(sysvar::conterm, 7);
    guest.write_string(sysvar::environment, has_floppy ? "PATH=A:\\" : "PATH=C:\\");
    install_cookies(guest);
    install_device_vectors(guest);
    KeyboardDriver::install_handlers(guest);
}

void set_up_video(Guest& guest, u32 resolution) {
    // An ST ignores bit 3 of each colour channel.
    std::array<u16, 16> colours{0xFFF, 0xF00, 0x0F0, 0xFF0, 0x00F, 0xF0F, 0x0FF, 0xDDD,
                                0x333, 0xF33, 0x3F3, 0xFF3, 0x33F, 0xF3F, 0x3FF, 0x000};
    // Text uses the highest colour index of the resolution, so that colour must be black.
    colours[(1U << (4 >> resolution)) - 1] = 0;
    for (u32 i = 0; i < colours.size(); ++i) guest.write_word(port::palette + 2 * i, colours[i]);
    set_video_base(guest, get_screen_address(guest));
    guest.get_board().chipset.reload_video_counter();
}

void start_interrupts(Guest& guest) {
    constexpr u32 software_end_of_interrupt = 8;
    guest.write_byte(port::mfp_vector, 0x40 | software_end_of_interrupt);
    set_timer(guest, timer_c, 0x50, 192);  // 2,457,600 / 64 / 192 = 200 Hz
    set_timer(guest, timer_d, 0x01, 2);    // 9600 baud
    install_mfp_interrupt(guest, get_timer_channel(timer_c), Rom::get_instance().timer_c);
    install_mfp_interrupt(guest, acia_interrupt, Rom::get_instance().acia);

    constexpr u32 master_reset = 3;
    for (const u32 acia : {port::keyboard_acia, port::midi_acia}) guest.write_byte(acia, master_reset);
    guest.write_byte(port::keyboard_acia, 0x96);
    guest.write_byte(port::midi_acia, 0x95);
    set_sound_register(guest, 7, 0xC0);   // both ports are outputs
    set_sound_register(guest, 14, 0x27);  // no drive is selected
}

void record_loaded_program(Tos& tos, Guest& guest) {
    tos.load_address = tos.get_basepage() + basepage_size;
    tos.initialised_memory.append_range(get_process_ranges(guest, tos.get_basepage()));
}

void start_relocatable_program(Tos& tos, Guest& guest, const linker::object::Program& program,
                               std::string_view command_line) {
    const std::optional<u32> basepage = load_program(tos, guest, program, command_line, sysvar::environment);
    if (!basepage) fail_program_too_large(guest, program, tos.heap.get_largest_free_size());
    tos.started_from_desktop = true;
    install_desktop_variables(guest);
    start_process(tos, guest, {*basepage});
    guest.get_board().set_pc(guest.get_cpu().get_pc() + program.entry);
    record_loaded_program(tos, guest);
}

/// Starts a program that has a fixed address. Like one that a boot sector loads, it is not a GEMDOS process. The heap
/// is the memory above it.
void start_absolute_program(Tos& tos, Guest& guest, const linker::object::Program& program) {
    constexpr u32 stack_size = 0x1000;
    copy_absolute_program(tos, guest, program);
    u32 end = sysvar::desktop_load_address - basepage_size;
    bool covers_stack = false;
    for (const linker::object::Segment& segment : program.segments) {
        if (segment.size == 0) continue;
        const u64 segment_end = u64{segment.address} + segment.size;
        covers_stack |=
            segment.address < sysvar::supervisor_stack && segment_end > sysvar::supervisor_stack - stack_size;
        if (segment.address < get_screen_address(guest)) end = std::max(end, static_cast<u32>(segment_end + 1) & ~1U);
    }
    const u32 top = get_screen_address(guest) - (covers_stack ? stack_size : 0);
    tos.heap = Heap(std::min(end, top), top);
    if (covers_stack) guest.get_cpu().get_sp() = get_screen_address(guest);
    tos.started_as_supervisor = tos.memory_is_used = true;
    guest.get_board().set_pc(program.entry);
}

/// Selects drive A and starts its motor, as they are when TOS has just read the boot sector.
void leave_drive_running(Guest& guest) {
    constexpr u32 disk_data = 0xFF8604, disk_mode = 0xFF8606, command_register = 0x80, force_interrupt = 0xD0;
    set_sound_register(guest, 14, 0x25);
    guest.write_word(disk_mode, command_register);
    guest.write_word(disk_data, force_interrupt);
}

std::string suggest_disk_program(const linker::object::Floppy& floppy) {
    for (const linker::formats::DiskFile& file : linker::formats::read_intact_files(floppy)) {
        if (linker::find_format(file.path) != linker::Format::prg) continue;
        return fmt::format("; name a program on it, as in 'wick run {} --disk IMAGE'",
                           linker::formats::convert_atari_to_utf8(file.path));
    }
    return "";
}

void start_floppy(Tos& tos, Guest& guest, const linker::object::Floppy& floppy) {
    const bool has_boot_code = linker::formats::is_bootable(floppy);
    try {
        for (const linker::formats::DiskFile& file : linker::formats::read_intact_files(floppy)) {
            if (!linker::formats::is_auto_program(file)) continue;
            std::string path = "/" + file.path;
            std::ranges::replace(path, '/', '\\');
            tos.auto_programs.insert(tos.auto_programs.begin(), path);
        }
    } catch (const Error&) {
        if (!has_boot_code) throw;
    }
    if (has_boot_code) {
        guest.write_block(sysvar::disk_buffer, ByteView(floppy.bytes).first(linker::object::sector_size));
        leave_drive_running(guest);
        guest.get_cpu().get_sp() = sysvar::boot_stack;
        guest.write_long(guest.get_cpu().get_sp() -= 4, Rom::get_instance().boot_sector_returned);
        guest.get_board().set_pc(sysvar::disk_buffer);
        tos.memory_is_used = true;
        tos.load_address = sysvar::disk_buffer;
        tos.initialised_memory.push_back({sysvar::disk_buffer, linker::object::sector_size});
        tos.initialised_memory.push_back({guest.get_cpu().get_sp(), 4});
    } else {
        if (tos.auto_programs.empty())
            fail(diag::tos_start_failed,
                 "the floppy does not start: it has no executable boot sector and no program in AUTO{}",
                 suggest_disk_program(floppy));
        start_next_program(tos, guest);
        record_loaded_program(tos, guest);
    }
}

}  // namespace

void validate_medium(const MachineOptions& options, const linker::object::Medium& medium) {
    constexpr u32 min_load_address = sysvar::supervisor_stack + basepage_size;
    const auto* program = std::get_if<linker::object::Program>(&medium);
    if (!std::holds_alternative<linker::object::Floppy>(medium) &&
        (program == nullptr || program->cpu != Cpu::m68000)) {
        fail(diag::tos_start_failed,
             "the input is for a Spectrum, but the machine is an ST; select a Spectrum with --machine");
    }
    if (!options.load_address) return;
    if (!options.rom.empty())
        fail(diag::tos_invalid_load_address,
             "a TOS image chooses its own load address; remove the load address or the ROM");
    if (program != nullptr && !program->relocatable)
        fail(diag::tos_invalid_load_address, "the program has a fixed address; remove the load address or the ORG");
    if (*options.load_address % 2 != 0 || *options.load_address < min_load_address) {
        fail(diag::tos_invalid_load_address, "the load address ${:X} is invalid; it must be even and at least ${:X}",
             *options.load_address, min_load_address);
    }
}

void copy_absolute_program(Tos& tos, Guest& guest, const linker::object::Program& program) {
    const u32 ram_size = guest.get_board().memory.size();
    for (const linker::object::Segment& segment : program.segments) {
        if (segment.size == 0) continue;
        const u64 segment_end = u64{segment.address} + segment.size;
        if (segment.address < st::lowest_writable_address || segment_end > ram_size) {
            fail(diag::tos_program_does_not_fit,
                 "the program occupies ${:X} to ${:X}, but the writable RAM of a {} KB ST is ${:X} to ${:X}; change "
                 "the ORG address or --ram",
                 segment.address, segment_end - 1, ram_size / 1024, st::lowest_writable_address, ram_size - 1);
        }
        if (segment.bytes.empty()) guest.clear_block(segment.address, segment.size);
        guest.write_block(segment.address, segment.bytes);
        tos.initialised_memory.push_back({segment.address, segment.size});
    }
}

void fail_program_too_large(Guest& guest, const linker::object::Program& program, u32 free_size) {
    fail(
        diag::tos_program_does_not_fit,
        "the program needs {} bytes, but a {} KB ST has only {} bytes free; increase --ram or make the program smaller",
        format_number(get_required_memory(program)), guest.get_board().memory.size() / 1024, format_number(free_size));
}

void prepare_cold_call(cpu::m68k::State& cpu) {
    cpu.set_sr(0x2700);
    std::fill_n(cpu.registers.begin(), 15, 0);
}

void start_tos(Tos& tos, st::Motherboard& board, const MachineOptions& options, const linker::object::Medium& medium,
               st::StartMode mode) try {
    const auto* program = std::get_if<linker::object::Program>(&medium);
    const auto* floppy = std::get_if<linker::object::Floppy>(&medium);
    validate_medium(options, medium);

    Guest guest(board, 0);
    install_vectors(guest, mode);
    tos.disk.follow_drive(board.disk_slot);
    if (tos.disk.is_present()) tos.files.drive = 0;
    const u32 heap_start = std::min(get_heap_start(options, floppy != nullptr), get_screen_address(guest));
    install_variables(guest, options, tos.disk.is_present(), heap_start);
    set_up_video(guest, options.resolution);
    if (mode == st::StartMode::booted) start_interrupts(guest);
    if (mode == st::StartMode::booted && board.is_ste()) {
        // Some programs never set the end masks, and depend on the values that the desktop leaves in them.
        for (u32 mask = 0; mask < 3; ++mask) guest.write_word(port::blitter_end_masks + 2 * mask, 0xFFFF);
    }
    tos.console.reset(guest, options.resolution);
    tos.heap = Heap(heap_start, get_screen_address(guest));
    tos.initialised_memory = {{0, sysvar::end_of_variables}, {get_screen_address(guest), screen_area_size}};
    create_root_process(tos, guest);

    cpu::m68k::State& cpu = board.get_cpu();
    cpu.set_sr(0x2300);
    cpu.get_sp() = sysvar::supervisor_stack;
    if (floppy != nullptr) {
        start_floppy(tos, guest, *floppy);
    } else if (program->relocatable) {
        start_relocatable_program(tos, guest, *program, options.command_line);
    } else {
        start_absolute_program(tos, guest, *program);
    }
    if (mode == st::StartMode::cold) prepare_cold_call(cpu);
} catch (const st::Crash& crash) {
    throw Error(diag::tos_start_failed, crash.reason);
}

}  // namespace wick::bench::firmware::tos
