#pragma once

#include <optional>
#include <string_view>

#include "assembler/z80/memory.hpp"
#include "assembler/z80/outputs.hpp"

// Saves device memory as snapshots and disk files, for both directives and Lua. Each function may throw Error.
namespace wick::assembler::z80 {

constexpr u32 trdos_sector_size = 256;

/// Returns the selected device. Throws Error, naming `directive`, if there is none or if code is outside its memory.
Device& get_device_to_save(Memory& memory, std::string_view directive);
/// Also requires the device to be a Spectrum.
Device& get_spectrum_to_save(Memory& memory, std::string_view directive);

void save_snapshot(engine::Assembler& assembler, Memory& memory, Outputs& outputs, std::string_view file, u16 start);

struct DiskEntry {
    enum class Mode : u8 { add, replace, extend };

    std::string_view name;
    i64 start = 0;
    i64 length = 0;
    Mode mode = Mode::add;
    std::optional<i64> start_line;
    std::optional<i64> length_without_variables;
};
void save_to_disk(Memory& memory, Outputs& outputs, std::string_view file, const DiskEntry& entry);

}  // namespace wick::assembler::z80
