#pragma once

#include "linker/loaders/basic.hpp"
#include "linker/object/free_space.hpp"
#include "linker/object/program.hpp"

namespace wick::linker::loaders::basic {

/// Bytes to load at `address`, with `bank` paged in at $C000.
struct LoadBlock {
    u32 address = 0;
    Bank bank = no_bank;
    Bytes bytes;

    object::Extent get_extent() const { return {address, address + bytes.size()}; }
};

/// The blocks that a loader must load for a program, and the RAM that they leave free.
struct LoadPlan {
    /// Throws Error if `program` is not Z80 code that fits a Spectrum's RAM.
    LoadPlan(const object::Program& program, ByteView loading_screen);

    /// Returns the end of the usable memory that is never paged out.
    u64 get_unpaged_end() const { return uses_paging ? object::paged_address : udg_address; }
    /// Returns the RAMTOP that gives BASIC all the memory below the program, or nullopt if the program uses any of
    /// BASIC's memory below `min_program_address`.
    std::optional<u16> find_ramtop(u32 min_program_address) const;
    /// Returns the top `size` bytes of the largest gap that neither the program nor its loading screen loads.
    std::optional<object::Extent> find_free_extent(u32 size) const;

    std::vector<LoadBlock> blocks;  ///< the loading screen is first
    object::FreeSpace unloaded;     ///< memory that no block covers
    object::FreeSpace unused;       ///< memory that neither a block nor bss covers
    bool uses_paging = false;
    u16 entry = 0;
    Bank entry_bank = no_bank;
};

}  // namespace wick::linker::loaders::basic
