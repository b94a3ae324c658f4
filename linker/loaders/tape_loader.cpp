// Generates a tape: one BASIC line and the program's blocks, each after a standard header. If BASIC cannot load the
// blocks (its messages would corrupt the screen, the program needs paging, or it overwrites BASIC), the line loads and
// starts a second-stage loader in machine code instead.

#include <algorithm>

#include "linker/formats/tap.hpp"
#include "linker/loaders/diagnostic_ids.hpp"
#include "linker/loaders/load_plan.hpp"
#include "linker/loaders/loader.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::loaders {
namespace {

using namespace basic;

constexpr std::string_view second_stage_name = "wick load";
/// The lowest program address that leaves space for the BASIC line, its workspace and its stack.
constexpr u32 min_basic_program_address = 24000;
constexpr std::size_t max_basic_block_count = 3;
constexpr u8 tape_header_size = 17;

constexpr u8 get_low_byte(u64 word) { return static_cast<u8>(word); }
constexpr u8 get_high_byte(u64 word) { return static_cast<u8>(word >> 8); }

/// Encodes the paging port value for `bank` in a code header's unused second parameter, for the second stage.
u16 make_paging_parameter(Bank bank) { return 0x8000 | make_paging_value(bank); }

Bank get_header_bank(const formats::TapeHeader& header) {
    const auto bank = static_cast<Bank>(header.parameter2 & 7);
    return bank == 0 ? no_bank : bank;
}

struct SecondStagePlan {
    u16 ramtop = 0;
    u64 run_address = 0;      ///< the address at which the second stage runs
    bool keeps_basic = true;  ///< if false, it copies itself to `run_address` and uses its own stack
};

/// Returns the second stage's code, assembled for `plan.run_address`. `header` is the address of its header buffer.
Bytes assemble_second_stage(const LoadPlan& load_plan, const SecondStagePlan& plan, u64 header) {
    Bytes code;
    const auto emit_bytes = [&](std::initializer_list<u8> bytes) { code.insert(code.end(), bytes); };
    const auto emit_word = [&](std::initializer_list<u8> opcode, u64 word) {
        emit_bytes(opcode);
        emit_bytes({get_low_byte(word), get_high_byte(word)});
    };
    const auto emit_paging = [&] {
        emit_word({0x01}, paging_port);  // ld bc,$7FFD
        emit_bytes({0xED, 0x79});        // out (c),a
    };

    emit_bytes({0x18, 10});  // jr start
    // LD-BYTES is entered after the instructions that make it end with EI, because an interrupt would write to system
    // variables that the program may have overwritten.
    const u64 load_block = plan.run_address + code.size();
    emit_bytes({0x37, 0x14, 0x08, 0x15});  // scf : inc d : ex af,af' : dec d
    emit_word({0xCD}, 0x0562);             // call $0562
    emit_bytes({0xD8});                    // ret c
    // Report "Tape loading error", or reset if BASIC has been overwritten.
    emit_bytes({plan.keeps_basic ? u8{0xCF} : u8{0xC7}, 0x1A});

    emit_bytes({0xF3});                                          // start: di
    if (!plan.keeps_basic) emit_word({0x31}, plan.run_address);  // ld sp,home
    // With 128K mode off, the +3's interrupt handler does not modify bank 7 or the printer buffer.
    if (!plan.keeps_basic || std::ranges::contains(load_plan.blocks, 7, &LoadBlock::bank)) {
        emit_bytes({0xFD, 0xCB, 0x01, 0xA6});  // res 4,(iy+1)
    }
    if (load_plan.entry_bank != no_bank) {
        emit_bytes({0x3E, make_paging_value(load_plan.entry_bank)});  // ld a,n
        emit_word({0x32}, bankm);                                     // ld (BANKM),a
    }
    emit_bytes({0x06, static_cast<u8>(load_plan.blocks.size())});  // ld b,blocks

    const std::size_t loop_offset = code.size();
    emit_bytes({0xC5, 0xAF});             // next: push bc : xor a
    emit_word({0xDD, 0x21}, header);      // ld ix,header
    emit_word({0x11}, tape_header_size);  // ld de,17
    emit_word({0xCD}, load_block);        // call load_block
    if (load_plan.uses_paging) {
        emit_word({0x3A}, header + 15);  // ld a,(header+15)
        emit_paging();
    }
    emit_word({0xDD, 0x2A}, header + 13);                                   // ld ix,(header+13)
    emit_word({0xED, 0x5B}, header + 11);                                   // ld de,(header+11)
    emit_bytes({0x3E, formats::tape_data_flag});                            // ld a,$FF
    emit_word({0xCD}, load_block);                                          // call load_block
    emit_bytes({0xC1, 0x10, get_low_byte(loop_offset - code.size() - 3)});  // pop bc : djnz next

    if (load_plan.uses_paging) {
        emit_bytes({0x3E, make_paging_value(load_plan.entry_bank)});  // ld a,n
        emit_paging();
    }
    emit_bytes({0x3E, 7, 0xD3, 0xFE});  // ld a,7 : out ($FE),a
    if (!plan.keeps_basic) {
        emit_word({0x31}, header + tape_header_size);  // ld sp,past_header
        emit_bytes({0x21, 0, 0, 0xE5});                // ld hl,0 : push hl
    }
    emit_word({0x01}, load_plan.entry);                                    // ld bc,entry, as USR leaves it
    if (load_plan.unloaded.is_free(system_variables)) emit_bytes({0xFB});  // ei
    emit_word({0xC3}, load_plan.entry);                                    // jp entry
    return code;
}

u32 get_second_stage_size(const LoadPlan& load_plan, bool keeps_basic) {
    return static_cast<u32>(assemble_second_stage(load_plan, {.keeps_basic = keeps_basic}, 0).size());
}

/// Chooses the second stage's address: directly below the program, else in a gap above RAMTOP, else in any free RAM.
SecondStagePlan plan_second_stage(const LoadPlan& load_plan) {
    if (const std::optional<u16> ramtop = load_plan.find_ramtop(min_basic_program_address)) {
        const u32 size = get_second_stage_size(load_plan, true) + tape_header_size;
        if (*ramtop + 1U >= min_basic_program_address + size)
            return {static_cast<u16>(*ramtop - size), *ramtop + 1U - size};
        const object::Extent gap =
            load_plan.unused.find_largest_gap({min_basic_program_address, load_plan.get_unpaged_end()});
        if (gap.size() >= size) return {*ramtop, gap.end - size};
    }
    constexpr u32 stack_size = 16;
    const u32 size = stack_size + get_second_stage_size(load_plan, false) + tape_header_size;
    const std::optional<object::Extent> free_extent = load_plan.find_free_extent(size);
    if (!free_extent) {
        fail(diag::loader_memory_conflict,
             "the tape loader needs {} bytes of RAM{} outside the program and the system variables; leave that much "
             "free, or write a snapshot",
             size, load_plan.uses_paging ? " below $C000" : "");
    }
    const bool overlaps_initial_stage = free_extent->overlaps({0x8000, 0x8100});
    return {static_cast<u16>(overlaps_initial_stage ? 0x6FFF : 0x7FFF), free_extent->start + stack_size, false};
}

void add_basic_line(object::Tape& tape, std::string_view title, u16 ramtop, std::size_t block_count, u64 start) {
    std::string text = char{clear_token} + format_basic_number(ramtop);
    // The +3's Loader tries the disk first and leaves that error in ERR NR, which a final RET would report.
    constexpr u16 err_nr = 23610;
    text += std::string{':', poke_token} + format_basic_number(err_nr) + ',' + format_basic_number(255);
    for (std::size_t i = 0; i < block_count; ++i) text += {':', load_token, '"', '"', code_token};
    text += std::string{':', randomize_token, usr_token} + format_basic_number(start);
    constexpr u16 line = 10;
    Bytes program;
    append_basic_line(program, line, text);
    formats::add_tape_file(
        tape, {formats::TapeFileType::program, std::string(title), 0, line, static_cast<u16>(program.size())}, program);
}

void add_second_stage(object::Tape& tape, std::string_view title, const LoadPlan& load_plan) {
    const SecondStagePlan plan = plan_second_stage(load_plan);
    const u32 size = get_second_stage_size(load_plan, plan.keeps_basic);
    const u64 address = plan.keeps_basic ? plan.run_address : plan.ramtop + 1U;
    Bytes code;
    if (!plan.keeps_basic) {
        const u64 body = address + 15;
        code = {0xF3,  // di
                0x21,
                get_low_byte(body),
                get_high_byte(body),  // ld hl,body
                0x11,
                get_low_byte(plan.run_address),
                get_high_byte(plan.run_address),  // ld de,home
                0x01,
                get_low_byte(size),
                get_high_byte(size),  // ld bc,size
                0xED,
                0xB0,  // ldir
                0xC3,
                get_low_byte(plan.run_address),
                get_high_byte(plan.run_address)};  // jp home
    }
    append(code, assemble_second_stage(load_plan, plan, plan.run_address + size));
    add_basic_line(tape, title, plan.ramtop, 1, address);
    formats::add_tape_file(tape,
                           {formats::TapeFileType::code, std::string(second_stage_name), 0, static_cast<u16>(address),
                            make_paging_parameter(load_plan.entry_bank)},
                           code);
}

/// Returns the address after the last RANDOMIZE USR in the BASIC `program`, if it is a literal.
std::optional<u16> find_usr_address(ByteView program) {
    const std::size_t offset = as_text(program).rfind(std::string{randomize_token, usr_token});
    if (offset == std::string_view::npos) return std::nullopt;
    std::string_view text = as_text(program).substr(offset + 2);
    if (text.starts_with(std::string{val_token, '"'})) text.remove_prefix(2);
    u32 address = 0;
    for (; !text.empty() && is_digit(text.front()); text.remove_prefix(1))
        address = address * 10 + (text.front() - '0');
    return address == 0 ? std::nullopt : std::optional(static_cast<u16>(address));
}

}  // namespace

object::Tape make_tape(const object::Program& program, std::string_view title, ByteView loading_screen) {
    const LoadPlan load_plan(program, loading_screen);
    if (load_plan.blocks.size() > 255)
        fail(diag::unloadable_program, "the tape loader supports at most 255 blocks, but the program has {}",
             load_plan.blocks.size());
    const std::optional<u16> ramtop = load_plan.find_ramtop(min_basic_program_address);
    object::Tape tape;
    if (ramtop && !load_plan.uses_paging && load_plan.blocks.size() <= max_basic_block_count &&
        load_plan.unloaded.is_free(screen_extent)) {
        add_basic_line(tape, title, *ramtop, load_plan.blocks.size(), load_plan.entry);
    } else {
        add_second_stage(tape, title, load_plan);
    }
    for (const LoadBlock& block : load_plan.blocks) {
        formats::TapeHeader header{.name = std::string(title), .parameter1 = static_cast<u16>(block.address)};
        if (load_plan.uses_paging) header.parameter2 = make_paging_parameter(block.bank);
        formats::add_tape_file(tape, header, block.bytes);
    }
    return tape;
}

object::Program to_program(const object::Tape& tape) {
    object::Program program;
    std::optional<u16> entry;
    bool has_second_stage = false;
    for (std::size_t i = 0; i + 1 < tape.blocks.size(); ++i) {
        const std::optional<formats::TapeHeader> header = formats::parse_tape_header(tape.blocks[i]);
        if (!header || tape.blocks[i + 1].size() != header->length + 2U || header->length == 0) continue;
        const ByteView data = ByteView(tape.blocks[i + 1]).subspan(1, header->length);
        if (header->type == formats::TapeFileType::program && !entry) entry = find_usr_address(data);
        if (header->type != formats::TapeFileType::code) continue;
        if (header->name == second_stage_name && data.size() > 2) {
            has_second_stage = true;
            entry = load_le16(&data[data.size() - 2]);
            program.entry_bank = get_header_bank(*header);
            continue;
        }
        const ByteView loaded = data.first(std::min<std::size_t>(data.size(), 0x10000 - header->parameter1));
        const bool is_paged = has_second_stage && header->parameter1 >= object::paged_address;
        program.segments.push_back({header->parameter1,
                                    is_paged ? get_header_bank(*header) : no_bank,
                                    object::SectionKind::code,
                                    static_cast<u32>(loaded.size()),
                                    {loaded.begin(), loaded.end()}});
        if (program.segments.back().bank != no_bank) program.model = Model::spectrum128;
    }
    program.entry = entry.value_or(program.segments.empty() ? 0 : program.segments.back().address);
    return program;
}

}  // namespace wick::linker::loaders
