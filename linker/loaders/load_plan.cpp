// Merges a program's segments into load blocks, and finds the RAM that is left for BASIC, a loader or a stack.

#include "linker/loaders/load_plan.hpp"

#include <algorithm>

#include "linker/formats/diagnostic_ids.hpp"
#include "linker/loaders/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::loaders::basic {
namespace {

/// Gaps up to this size are filled with zeros, which load faster than another header and its pauses.
constexpr u32 max_filled_gap_size = 1024;

bool can_merge_blocks(const LoadBlock& first, const LoadBlock& second) {
    // Filling a gap below $6000 could overwrite the system variables.
    const object::Extent gap{first.get_extent().end, second.address};
    if (first.bank != second.bank) return false;
    return gap.start >= gap.end || (gap.size() <= max_filled_gap_size && gap.start >= 0x6000);
}

std::vector<LoadBlock> make_load_blocks(const object::Program& program) {
    std::vector<LoadBlock> segment_blocks;
    for (const object::Segment& segment : program.segments) {
        if (segment.bytes.empty()) continue;
        if (segment.bank > 7)
            fail(diag::unloadable_program, "the program uses bank {}, but a 128K has only banks 0 to 7", segment.bank);
        const LinearAddress linear_address = to_linear_address(segment.address, segment.bank);
        if (linear_address < screen_extent.start) {
            fail(diag::unloadable_program,
                 "the program has bytes at ${:04X}, which is ROM on a Spectrum; use an ORG of $4000 or higher",
                 linear_address);
        }
        segment_blocks.push_back(
            {linear_address & 0xFFFF, object::is_paged_bank(segment.bank) ? segment.bank : no_bank, segment.bytes});
    }
    std::ranges::stable_sort(segment_blocks, {},
                             [](const LoadBlock& block) { return to_linear_address(block.address, block.bank); });

    std::vector<LoadBlock> blocks;
    for (LoadBlock& segment_block : segment_blocks) {
        if (blocks.empty() || !can_merge_blocks(blocks.back(), segment_block)) {
            blocks.push_back(std::move(segment_block));
            continue;
        }
        LoadBlock& block = blocks.back();
        block.bytes.resize(std::max<std::size_t>(block.bytes.size(), segment_block.get_extent().end - block.address));
        std::ranges::copy(segment_block.bytes, &block.bytes[segment_block.address - block.address]);
    }
    return blocks;
}

}  // namespace

LoadPlan::LoadPlan(const object::Program& program, ByteView loading_screen)
    : entry(static_cast<u16>(program.entry)), entry_bank(program.entry_bank) {
    if (program.cpu != Cpu::z80) fail(diag::cpu_mismatch, "a Spectrum cannot load {} code", to_name(program.cpu));
    blocks = make_load_blocks(program);
    if (blocks.empty()) fail(diag::unloadable_program, "the program has no bytes to load");
    if (!loading_screen.empty()) {
        if (loading_screen.size() != screen_extent.size()) {
            fail(diag::invalid_loading_screen, "a loading screen must have {} bytes, not {}", screen_extent.size(),
                 loading_screen.size());
        }
        blocks.insert(blocks.begin(), {screen_extent.start, no_bank, {loading_screen.begin(), loading_screen.end()}});
    }
    for (const LoadBlock& block : blocks) {
        if (block.bank == no_bank) unloaded.reserve_extent(block.get_extent());
    }
    unused = unloaded;
    uses_paging = entry_bank != no_bank;
    for (const object::Segment& segment : program.segments) {
        unused.reserve_extent(object::make_extent(segment.address, segment.bank, segment.size));
        uses_paging |= object::is_paged_bank(segment.bank);
    }
}

std::optional<u16> LoadPlan::find_ramtop(u32 min_program_address) const {
    if (!unloaded.is_free({printer_buffer.start, min_program_address}) ||
        !unused.is_free({system_variables.end, min_program_address}))
        return {};
    u64 lowest_used_address = min_program_address;
    unused.visit_gaps({min_program_address, get_unpaged_end()}, [&](object::Extent gap) {
        if (gap.start == min_program_address) lowest_used_address = gap.end;
        return true;
    });
    return static_cast<u16>(lowest_used_address - 1);
}

std::optional<object::Extent> LoadPlan::find_free_extent(u32 size) const {
    for (const object::FreeSpace* space : {&unused, &unloaded}) {
        for (const object::Extent window :
             {object::Extent{system_variables.end, get_unpaged_end()},
              object::Extent{get_unpaged_end(), uses_paging ? get_unpaged_end() : 0x10000},
              object::Extent{bankm + 16, printer_buffer.end}, screen_extent}) {
            const object::Extent gap = space->find_largest_gap(window);
            if (gap.size() >= size) return object::Extent{gap.end - size, gap.end};
        }
    }
    return std::nullopt;
}

}  // namespace wick::linker::loaders::basic
