#pragma once

// The part of ELF32 that objects use, under the names of the System V ABI. macOS and Windows have no <elf.h>. That
// header defines the same names as macros, so a file cannot include both.
#include <array>
#include <string_view>

#include "support/bytes.hpp"

namespace wick::linker::formats {

// NOLINTBEGIN(readability-identifier-naming)
constexpr std::string_view ELFMAG = "\177ELF";
constexpr u8 EI_CLASS = 4, EI_DATA = 5, EI_VERSION = 6, EI_NIDENT = 16;
constexpr u8 ELFCLASS32 = 1, ELFDATA2LSB = 1, ELFDATA2MSB = 2, EV_CURRENT = 1;
constexpr u16 ET_REL = 1, EM_68K = 4, EM_Z80 = 220;

constexpr u32 SHT_PROGBITS = 1, SHT_SYMTAB = 2, SHT_STRTAB = 3, SHT_RELA = 4, SHT_NOTE = 7, SHT_NOBITS = 8, SHT_REL = 9;
constexpr u32 SHF_WRITE = 1, SHF_ALLOC = 2, SHF_EXECINSTR = 4, SHF_INFO_LINK = 0x40, SHF_EXCLUDE = 0x80000000;
constexpr u32 SHN_UNDEF = 0, SHN_LORESERVE = 0xFF00, SHN_ABS = 0xFFF1, SHN_COMMON = 0xFFF2;
constexpr u32 STB_LOCAL = 0, STB_GLOBAL = 1, STB_WEAK = 2;
constexpr u32 STT_NOTYPE = 0, STT_SECTION = 3, STT_FILE = 4;

constexpr u8 R_68K_32 = 1, R_68K_16 = 2, R_68K_8 = 3, R_68K_PC32 = 4, R_68K_PC16 = 5, R_68K_PC8 = 6;
constexpr u8 R_68K_PLT32 = 13, R_68K_PLT16 = 14, R_68K_PLT8 = 15;

struct Elf32_Ehdr {
    std::array<u8, EI_NIDENT> e_ident;
    u16 e_type, e_machine;
    u32 e_version, e_entry, e_phoff, e_shoff, e_flags;
    u16 e_ehsize, e_phentsize, e_phnum, e_shentsize, e_shnum, e_shstrndx;
};

struct Elf32_Shdr {
    u32 sh_name, sh_type, sh_flags, sh_addr, sh_offset, sh_size, sh_link, sh_info, sh_addralign, sh_entsize;
};

constexpr u32 elf_symbol_size = 16, elf_relocation_size = 12;

constexpr u32 ELF32_ST_BIND(u32 info) { return info >> 4; }
constexpr u32 ELF32_ST_TYPE(u32 info) { return info & 0xF; }
constexpr u32 ELF32_ST_INFO(u32 binding, u32 type) { return binding << 4 | type; }
constexpr u32 ELF32_R_SYM(u32 info) { return info >> 8; }
constexpr u32 ELF32_R_TYPE(u32 info) { return info & 0xFF; }
constexpr u32 ELF32_R_INFO(u32 symbol, u32 type) { return symbol << 8 | type; }
// NOLINTEND(readability-identifier-naming)

}  // namespace wick::linker::formats
