// Generates a TR-DOS disk. TR-DOS starts the BASIC program "boot", which loads each block as a code file.

#include "linker/loaders/diagnostic_ids.hpp"
#include "linker/loaders/load_plan.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::loaders {
namespace {

using namespace basic;

constexpr u32 trdos_command_address = 15619;
/// TR-DOS moves the BASIC program up by its 112 bytes of variables, and by a sector buffer while it loads.
constexpr u32 program_start = system_variables.end + 112;
constexpr u32 trdos_workspace_size = 257 + 200;

std::string make_part_name(std::size_t block_index) { return fmt::format("part{}", block_index + 1); }

Bytes make_boot_program(const LoadPlan& load_plan, u16 ramtop) {
    Bytes program;
    u16 line = 0;
    const auto add_line = [&](const std::string& text) { append_basic_line(program, line += 10, text); };
    Bank selected_bank = no_bank;
    const auto select_bank = [&](Bank bank) {
        if (bank == selected_bank) return;
        const std::string value = ',' + format_basic_number(make_paging_value(bank));
        add_line(char{poke_token} + format_basic_number(bankm) + value + ':' + char{out_token} +
                 format_basic_number(paging_port) + value);
        selected_bank = bank;
    };
    add_line(char{clear_token} + format_basic_number(ramtop));
    for (std::size_t i = 0; i < load_plan.blocks.size(); ++i) {
        select_bank(load_plan.blocks[i].bank);
        add_line(std::string{randomize_token, usr_token} + format_basic_number(trdos_command_address) +
                 std::string{':', rem_token, ':', load_token, '"'} + make_part_name(i) + std::string{'"', code_token});
    }
    select_bank(load_plan.entry_bank);
    add_line(std::string{randomize_token, usr_token} + format_basic_number(load_plan.entry));
    return program;
}

}  // namespace

formats::TrdosDisk make_trdos_disk(const object::Program& program, std::string_view title, ByteView loading_screen) {
    const LoadPlan load_plan(program, loading_screen);
    const auto min_program_address =
        static_cast<u32>(program_start + make_boot_program(load_plan, 0xFFFF).size() + trdos_workspace_size);
    const std::optional<u16> ramtop = load_plan.find_ramtop(min_program_address);
    if (!ramtop) {
        fail(diag::loader_memory_conflict,
             "TR-DOS and the loader need the memory from ${:04X} to ${:04X}, but the program uses part of it; move the "
             "program to a higher address, or write a tape",
             printer_buffer.start, min_program_address - 1);
    }
    formats::TrdosDisk disk{std::string(title.substr(0, 8)),
                            {formats::make_trdos_program("boot", make_boot_program(load_plan, *ramtop), 10)}};
    for (std::size_t i = 0; i < load_plan.blocks.size(); ++i) {
        const LoadBlock& block = load_plan.blocks[i];
        disk.files.push_back({make_part_name(i), 'C', static_cast<u16>(block.address),
                              static_cast<u16>(block.bytes.size()), block.bytes});
    }
    return disk;
}

}  // namespace wick::linker::loaders
