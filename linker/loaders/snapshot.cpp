// Generates the snapshot of a machine on which BASIC has just loaded the program and called it.

#include <algorithm>

#include "linker/loaders/load_plan.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::loaders {
namespace {

using namespace basic;

struct SystemVariable {
    std::string_view name;
    u16 address;
    u16 value;
};

constexpr u16 channels_address = 0x5CB6, program_area = system_variables.end, edit_line = program_area + 1;
constexpr u16 err_sp = 0x5C3D, ramtop_variable = 0x5CB2;
constexpr u16 bank678 = 0x5B67;  ///< the +3's copy of its second paging port
/// MAIN-4, where the ROM prints its report and waits for the next command.
constexpr u16 main_4 = 0x1303;

/// The system variables that are not zero, from chapter 25 of the ZX Spectrum manual.
constexpr auto initial_system_variables = std::to_array<SystemVariable>({
    {"KSTATE", 0x5C00, 0xFF},
    {"KSTATE", 0x5C04, 0xFF},
    {"REPDEL", 0x5C09, 35},
    {"REPPER", 0x5C0A, 5},
    {"STRMS", 0x5C10, 1},
    {"STRMS", 0x5C12, 6},
    {"STRMS", 0x5C14, 11},
    {"STRMS", 0x5C16, 1},
    {"STRMS", 0x5C18, 1},
    {"STRMS", 0x5C1A, 6},
    {"STRMS", 0x5C1C, 16},
    {"CHARS", 0x5C36, 0x3C00},
    {"RASP", 0x5C38, 64},
    {"ERR NR", 0x5C3A, 0xFF},
    {"FLAGS", 0x5C3B, 0xCC},
    {"NSPPC", 0x5C44, 0xFF},
    {"PPC", 0x5C45, 0xFFFE},
    {"SUBPPC", 0x5C47, 1},
    {"BORDCR", 0x5C48, 0x38},
    {"VARS", 0x5C4B, program_area},
    {"CHANS", 0x5C4F, channels_address},
    {"CURCHL", 0x5C51, channels_address + 5},
    {"PROG", 0x5C53, program_area},
    {"NXTLIN", 0x5C55, program_area},
    {"DATADD", 0x5C57, program_area - 1},
    {"E LINE", 0x5C59, edit_line},
    {"K CUR", 0x5C5B, edit_line},
    {"CH ADD", 0x5C5D, edit_line},
    {"WORKSP", 0x5C61, edit_line + 2},
    {"STKBOT", 0x5C63, edit_line + 2},
    {"STKEND", 0x5C65, edit_line + 2},
    {"MEM", 0x5C68, 0x5C92},
    {"DF SZ", 0x5C6B, 2},
    {"UDG", 0x5C7B, udg_address},
    {"P POSN", 0x5C7F, 33},
    {"PR CC", 0x5C80, 0x5B00},
    {"ECHO E", 0x5C82, 0x1721},
    {"DF CC", 0x5C84, 0x4000},
    {"DF CCL", 0x5C86, 0x50E0},
    {"S POSN", 0x5C88, 0x1821},
    {"S POSNL", 0x5C8A, 0x1721},
    {"SCR CT", 0x5C8C, 1},
    {"ATTR P", 0x5C8D, 0x38},
    {"ATTR T", 0x5C8F, 0x38},
    {"P RAMT", 0x5CB4, 0xFFFF},
});

/// Channels K, S, R and P, each as its output routine, its input routine and its letter; then the terminators of the
/// channel table, the (empty) variables area and the edit line.
constexpr std::array<u8, 24> channel_bytes{0xF4, 0x09, 0xA8, 0x10, 'K',  0xF4, 0x09, 0xC4, 0x15, 'S',  0x81, 0x0F,
                                           0xC4, 0x15, 'R',  0xF4, 0x09, 0xC4, 0x15, 'P',  0x80, 0x80, 0x0D, 0x80};

void write_ram(object::Snapshot& snapshot, u64 address, ByteView bytes) {
    for (const u8 byte : bytes) snapshot.ram[snapshot.get_ram_index(static_cast<u16>(address++))] = byte;
}

void write_ram_word(object::Snapshot& snapshot, u64 address, u16 word) {
    write_ram(snapshot, address, std::array{static_cast<u8>(word), static_cast<u8>(word >> 8)});
}

u8 read_ram_byte(const object::Snapshot& snapshot, u16 address) {
    return address < screen_extent.start ? 0 : snapshot.ram[snapshot.get_ram_index(address)];
}

u16 read_ram_word(const object::Snapshot& snapshot, u16 address) {
    return static_cast<u16>(read_ram_byte(snapshot, address) | read_ram_byte(snapshot, address + 1) << 8);
}

/// Sets SP for a program that fills the RAM: to BASIC's stack if the program contains one, as a disassembled snapshot
/// does, otherwise to the operand of an initial LD SP,nn.
void use_program_stack(object::Snapshot& snapshot) {
    constexpr u8 di = 0xF3, ld_sp = 0x31;
    const auto first_instruction = static_cast<u16>(snapshot.pc + (read_ram_byte(snapshot, snapshot.pc) == di ? 1 : 0));
    const bool has_basic = read_ram_word(snapshot, read_ram_word(snapshot, err_sp)) == main_4;
    snapshot.iff1 = snapshot.iff2 = has_basic;
    snapshot.sp = has_basic                                             ? read_ram_word(snapshot, err_sp)
                  : read_ram_byte(snapshot, first_instruction) == ld_sp ? read_ram_word(snapshot, first_instruction + 1)
                                                                        : u16{screen_extent.start};
}

}  // namespace

object::Snapshot make_basic_snapshot(Model model, u16 ramtop) {
    object::Snapshot snapshot{.model = model, .hl2 = 0x2758, .iy = 0x5C3A, .i = 0x3F, .iff1 = true, .iff2 = true};
    write_ram(snapshot, screen_extent.end - 768, Bytes(768, 0x38));
    for (const SystemVariable& variable : initial_system_variables)
        write_ram_word(snapshot, variable.address, variable.value);
    write_ram(snapshot, channels_address, channel_bytes);

    snapshot.sp = static_cast<u16>(ramtop - 3);
    write_ram_word(snapshot, ramtop_variable, ramtop);
    write_ram_word(snapshot, err_sp, snapshot.sp);
    write_ram_word(snapshot, snapshot.sp, main_4);
    write_ram_word(snapshot, ramtop - 1U, 0x3E00);  // ends the GO SUB stack

    if (model != Model::spectrum48) {
        snapshot.port_7ffd = make_paging_value(0);
        write_ram_word(snapshot, bankm, snapshot.port_7ffd);
    }
    if (model == Model::plus3) {
        snapshot.port_1ffd = 4;  // the high bit of the ROM number
        write_ram_word(snapshot, bank678, snapshot.port_1ffd);
    }
    return snapshot;
}

object::Snapshot make_snapshot(const object::Program& program, ByteView loading_screen) {
    const LoadPlan load_plan(program, loading_screen);
    const Model model = program.model.value_or(load_plan.uses_paging ? Model::spectrum128 : Model::spectrum48);
    constexpr u32 stack_size = 64;
    std::optional<u16> ramtop = load_plan.find_ramtop(edit_line + 2 * stack_size);
    for (const u32 size : {stack_size, 8U}) {
        if (ramtop) break;
        if (const std::optional<object::Extent> free_extent = load_plan.find_free_extent(size))
            ramtop = static_cast<u16>(free_extent->end - 1);
    }
    object::Snapshot snapshot = make_basic_snapshot(model, ramtop.value_or(screen_extent.start + 7));
    for (const LoadBlock& block : load_plan.blocks) {
        if (block.bank == no_bank) {
            write_ram(snapshot, block.address, block.bytes);
        } else {
            std::ranges::copy(block.bytes, &snapshot.get_bank(block.bank)[block.address - object::paged_address]);
        }
    }
    snapshot.iff1 = snapshot.iff2 = load_plan.unloaded.is_free(system_variables);
    snapshot.pc = snapshot.bc = load_plan.entry;
    if (model != Model::spectrum48) {
        snapshot.port_7ffd = make_paging_value(load_plan.entry_bank);
        if (load_plan.unloaded.is_free({bankm, bankm + 1})) write_ram(snapshot, bankm, {&snapshot.port_7ffd, 1});
    }
    if (!ramtop) use_program_stack(snapshot);
    return snapshot;
}

object::Program to_program(const object::Snapshot& snapshot) {
    object::Program program{.model = snapshot.model, .entry = snapshot.pc};
    for (const Bank bank : std::to_array<Bank>({5, 2, 0, 1, 3, 4, 6, 7})) {
        if (snapshot.model == Model::spectrum48 && object::is_paged_bank(bank)) break;
        const ByteView bytes = snapshot.get_bank(bank);
        program.segments.push_back({to_linear_address(0, bank) & 0xFFFF,
                                    object::is_paged_bank(bank) ? bank : no_bank,
                                    object::SectionKind::code,
                                    object::bank_size,
                                    {bytes.begin(), bytes.end()}});
    }
    if ((snapshot.port_7ffd & 7) != 0) program.entry_bank = static_cast<Bank>(snapshot.port_7ffd & 7);
    return program;
}

}  // namespace wick::linker::loaders
