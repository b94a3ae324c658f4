#pragma once

// The constants and tables that the ELF reader and writer share. The format follows the "Object Files" chapter of the
// System V ABI, with the relocation numbers that GNU binutils uses for each CPU.
#include <array>

#include "linker/formats/elf_definitions.hpp"
#include "linker/object/object.hpp"

namespace wick::linker::formats {

constexpr u32 ef_z80 = 1, ef_68000 = 0x01000000;

struct RelocationType {
    Cpu cpu;
    u8 number;
    object::FixupKind kind;
};
/// Maps ELF relocation numbers to fixup kinds and back. In both directions, the first matching row applies.
constexpr auto relocation_types = std::to_array<RelocationType>({
    {Cpu::m68000, R_68K_32, object::FixupKind::absolute32},
    {Cpu::m68000, R_68K_16, object::FixupKind::absolute16},
    {Cpu::m68000, R_68K_8, object::FixupKind::absolute8},
    {Cpu::m68000, R_68K_PC32, object::FixupKind::relative32},
    {Cpu::m68000, R_68K_PC16, object::FixupKind::relative16},
    {Cpu::m68000, R_68K_PC8, object::FixupKind::relative8},
    {Cpu::m68000, R_68K_16, object::FixupKind::signed16},
    {Cpu::m68000, R_68K_8, object::FixupKind::signed8},
    {Cpu::m68000, R_68K_PLT32, object::FixupKind::relative32},
    {Cpu::m68000, R_68K_PLT16, object::FixupKind::relative16},
    {Cpu::m68000, R_68K_PLT8, object::FixupKind::relative8},
    {Cpu::z80, 1, object::FixupKind::absolute8},
    {Cpu::z80, 2, object::FixupKind::signed8},
    {Cpu::z80, 3, object::FixupKind::relative8},
    {Cpu::z80, 4, object::FixupKind::absolute16},
    {Cpu::z80, 6, object::FixupKind::absolute32},
    {Cpu::z80, 7, object::FixupKind::low_byte},
    {Cpu::z80, 8, object::FixupKind::high_byte},
    {Cpu::z80, 4, object::FixupKind::signed16},
    {Cpu::z80, 11, object::FixupKind::absolute16},
});

/// The fields of a section header in file order. Each is a 32-bit word.
constexpr std::array section_fields{&Elf32_Shdr::sh_name,   &Elf32_Shdr::sh_type,   &Elf32_Shdr::sh_flags,
                                    &Elf32_Shdr::sh_addr,   &Elf32_Shdr::sh_offset, &Elf32_Shdr::sh_size,
                                    &Elf32_Shdr::sh_link,   &Elf32_Shdr::sh_info,   &Elf32_Shdr::sh_addralign,
                                    &Elf32_Shdr::sh_entsize};

}  // namespace wick::linker::formats
