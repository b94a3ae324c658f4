// Starts a TR-DOS disk: runs its BASIC program "boot", or otherwise its first BASIC program.
#include <algorithm>
#include <ranges>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/trdos/diagnostic_ids.hpp"
#include "bench/firmware/trdos/trdos.hpp"
#include "bench/firmware/trdos/variables.hpp"
#include "bench/spectrum/spectrum.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::firmware::trdos {
namespace {

constexpr std::string_view boot_name = "boot    ";

/// Returns the padded name of the program that starts the disk. Throws Error if the disk has no BASIC program.
std::string find_boot_program(const chips::FloppyDisk& disk) {
    constexpr u32 catalogue_sector_count = 8, entry_size = 16;
    Bytes catalogue;
    for (u32 number = 1; number <= catalogue_sector_count; ++number)
        append(catalogue, disk.find_sector(0, 0, number)->data);
    std::vector<std::string_view> names;
    for (u32 offset = 0; offset < catalogue.size() && catalogue[offset] != 0; offset += entry_size) {
        if (catalogue[offset] != 1 && catalogue[offset + variable::file_name_size] == 'B')
            names.push_back(as_text(catalogue).substr(offset, variable::file_name_size));
    }
    if (names.empty()) {
        fail(diag::trdos_boot_failed,
             "the disk does not start: it has no BASIC program; to use it as a data disk, pass it with --disk");
    }
    return std::string(std::ranges::contains(names, boot_name) ? boot_name : names.front());
}

/// After a reset, a real TR-DOS puts RUN "boot" in BASIC's edit line. This replaces that name with `name`.
void redirect_boot_command(bench::spectrum::HostContext& host, std::string_view name) {
    const auto format_command = [](std::string_view file) {
        return fmt::format("{:c}\"{}\"\r\x80", static_cast<char>(basic::token::run), file);
    };
    u32 address = host.peek_word(basic::variable::e_line);
    for (u32 offset = 0; const u8 code : format_command(trim(boot_name))) {
        if (host.peek_byte(address + offset++) != code) return;
    }
    for (const u8 code : format_command(name)) host.poke_byte(address++, code);
    for (const u32 pointer : {basic::variable::worksp, basic::variable::stkbot, basic::variable::stkend})
        host.poke_word(pointer, address);
}

/// Returns whether the jump from ROM to RAM that has just happened enters the program. The ROMs also run code of their
/// own among the system variables, and a real TR-DOS does so at $5F10 during a reset.
bool is_program_entry(const bench::spectrum::HostContext& host) {
    const cpu::z80::State& cpu = host.board.cpu;
    if (cpu.get_pair(cpu::z80::BC) == cpu.pc && host.peek_word(cpu.sp) == basic::rom::stack_bc) return true;
    return (cpu.pc < 0x5B00 || cpu.pc >= variable::first + variable::size) && cpu.pc != 0x5F10;
}

}  // namespace

void initialise_variables(bench::spectrum::HostContext& host) {
    const auto addresses = std::views::iota(variable::first, variable::first + variable::size);
    if (std::ranges::any_of(addresses, [&](u32 address) { return host.peek_byte(address) != 0; })) return;
    constexpr std::pair<u32, u8> values[] = {{variable::ram_hook, 0xC9},
                                             {variable::drive_type, 0x83},
                                             {variable::step_rate, 0x08},
                                             {variable::name_length, variable::file_name_size + 1},
                                             {variable::system_copy, 0x3C}};
    for (const auto& [address, value] : values) host.poke_byte(address, value);
}

void start_built_in(bench::spectrum::HostContext& host) {
    namespace basic_variable = basic::variable;
    for (u32 address = variable::first; address < basic_variable::end; ++address) {
        host.poke_byte(address + variable::size, host.peek_byte(address));
        host.poke_byte(address, 0);
    }
    for (const u32 pointer :
         {basic_variable::vars, basic_variable::chans, basic_variable::curchl, basic_variable::prog,
          basic_variable::e_line, basic_variable::worksp, basic_variable::stkbot, basic_variable::stkend})
        host.poke_word(pointer, host.peek_word(pointer) + variable::size);
    initialise_variables(host);
    prepare_run(host, find_boot_program(*host.board.disk_slot.disk));
    host.board.cpu.pc = get_trdos_rom_image().get_label_address("run_function");
    host.board.memory.set_beta_state(bench::spectrum::BetaState::paged_in);
}

void start_external(bench::spectrum::HostContext& host) {
    host.board.cpu = {};
    host.board.memory.set_beta_state(bench::spectrum::BetaState::paged_in);
    host.board.memory.set_guarded_region(bench::spectrum::GuardedRegion::ram);
}

bool run_disk_loader(bench::spectrum::Spectrum& machine) {
    // BASIC may run for 5 seconds between two disk accesses, and for 5 minutes in all.
    constexpr i64 idle_timeout_frames = 250, timeout_frames = 15'000;
    bench::spectrum::HostContext host(machine.get_board());
    const std::string name = find_boot_program(*host.board.disk_slot.disk);
    const Checkpoint start = machine.save_checkpoint();
    for (StopReason stop = StopReason::returned; stop == StopReason::returned || stop == StopReason::breakpoint;) {
        stop = machine.run({.frame = std::min(timeout_frames, machine.get_frame() + idle_timeout_frames)}, nullptr);
        if (stop == StopReason::crashed) return false;
        if (stop != StopReason::returned) continue;
        if (is_program_entry(host)) return true;
        if (name != boot_name) redirect_boot_command(host, name);
    }
    machine.restore_checkpoint(start);
    return true;
}

}  // namespace wick::bench::firmware::trdos
