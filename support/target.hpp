#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "support/bytes.hpp"
#include "support/text.hpp"

namespace wick {

enum class Cpu : u8 { z80, m68000 };
enum class Model : u8 { spectrum48, spectrum128, plus3, pentagon, st, ste };

constexpr std::array<std::string_view, 2> cpu_names{"z80", "68000"};
constexpr std::array<std::string_view, 6> model_names{"48k", "128k", "plus3", "pentagon", "st", "ste"};

constexpr std::string_view to_name(Cpu cpu) { return cpu_names[static_cast<std::size_t>(cpu)]; }
constexpr std::string_view to_name(Model model) { return model_names[static_cast<std::size_t>(model)]; }
constexpr Cpu get_model_cpu(Model model) { return model >= Model::st ? Cpu::m68000 : Cpu::z80; }

/// Returns the enumerator whose index in `names` holds `name`, ignoring letter case.
template <typename Enum>
constexpr std::optional<Enum> parse_name(std::span<const std::string_view> names, std::string_view name) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equals_ignoring_case(names[i], name)) return static_cast<Enum>(i);
    }
    return std::nullopt;
}

/// CPU clock cycles: T-states on the Z80.
using Cycles = i64;

/// A 16 KiB RAM bank of the 128K Spectrums, or `no_bank`.
using Bank = i8;
constexpr Bank no_bank = -1;

/// Identifies a byte of memory independently of paging. It equals the CPU address on the ST, on the 48K, in ROM and in
/// banks 5, 2 and 0 at their default addresses; for a byte of any other bank it is $C000 + offset + bank * $10000.
using LinearAddress = u32;

constexpr LinearAddress to_linear_address(u32 address, Bank bank) {
    const u32 offset = address & 0x3FFF;
    switch (bank) {
    case no_bank: return address;
    case 5: return 0x4000 + offset;
    case 2: return 0x8000 + offset;
    default: return 0xC000 + offset + (static_cast<u32>(bank) << 16);
    }
}

}  // namespace wick
