// Converts the output of a C toolchain's linker to a Program, with elfutils' libelf.
#include "linker/formats/elf_executable.hpp"

#include <algorithm>
#include <memory>

#include "linker/formats/dwarf_lines.hpp"
#include "linker/formats/elf_sections.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {
namespace {

class ElfExecutableReader {
public:
    explicit ElfExecutableReader(ByteView file) : file_(std::from_range, file) {
        [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
        elf_.reset(require_elf_result(elf_memory(reinterpret_cast<char*>(file_.data()), file_.size())));
    }

    object::Program read_program() && {
        read_header();
        for (Elf_Scn* section : list_elf_sections(elf_.get(), [](const Elf32_Shdr& header) {
                 return (header.sh_flags & SHF_ALLOC) != 0 && header.sh_type != SHT_NOTE;
             }))
            read_segment(section);
        std::ranges::stable_sort(program_.segments, {}, &object::Segment::address);
        program_.relocatable =
            program_.cpu == Cpu::m68000 && !program_.segments.empty() && program_.segments.front().address == 0;
        if (program_.relocatable) convert_to_tos_layout();
        for (Elf_Scn* section :
             list_elf_sections(elf_.get(), [](const Elf32_Shdr& header) { return header.sh_type == SHT_SYMTAB; }))
            read_symbols(section);
        read_dwarf_lines(elf_.get(), program_);
        return std::move(program_);
    }

private:
    u64 get_address_space_size() const { return program_.cpu == Cpu::z80 ? 0x10000 : 0x1000000; }

    void read_header() {
        const Elf32_Ehdr* header = elf32_getehdr(elf_.get());
        if (header == nullptr || (header->e_machine != EM_68K && header->e_machine != EM_Z80))
            fail(diag::unsupported_elf_object, "the file is not a 32-bit ELF file for the Z80 or the 68000");
        if (header->e_type != ET_EXEC) {
            fail(diag::unsupported_elf_object, "the ELF file type is {}, not a linked program (type 2); link it first",
                 header->e_type);
        }
        program_.cpu = header->e_machine == EM_68K ? Cpu::m68000 : Cpu::z80;
        program_.entry = header->e_entry;
        if (program_.entry >= get_address_space_size())
            fail(diag::invalid_elf_object, "the entry point ${:X} is outside the address space", program_.entry);
    }

    void read_segment(Elf_Scn* section) {
        const Elf32_Shdr& header = get_section_header(section);
        if (header.sh_size == 0) return;
        total_size_ += header.sh_size;
        if (u64{header.sh_addr} + header.sh_size > get_address_space_size() || total_size_ > limits::output_size) {
            fail(diag::invalid_elf_object,
                 "the section of {} bytes at ${:X} does not fit in the address space of the {}", header.sh_size,
                 header.sh_addr, to_name(program_.cpu));
        }
        object::Segment segment{.address = header.sh_addr, .kind = get_section_kind(header), .size = header.sh_size};
        if (segment.kind != object::SectionKind::bss) {
            const Elf_Data* data = require_elf_result(elf_rawdata(section, nullptr));
            segment.bytes.assign_range(ByteView(static_cast<const u8*>(data->d_buf), data->d_size));
            segment.bytes.resize(segment.size);
        }
        program_.segments.push_back(std::move(segment));
    }

    static object::SectionKind get_section_kind(const Elf32_Shdr& header) {
        if (header.sh_type == SHT_NOBITS) return object::SectionKind::bss;
        return (header.sh_flags & SHF_EXECINSTR) != 0 ? object::SectionKind::code : object::SectionKind::data;
    }

    /// Replaces the segments with the three of a TOS program, and collects the longs that hold addresses.
    void convert_to_tos_layout() {
        Bytes image;
        u32 code_end = 0, end = 0;
        for (const object::Segment& segment : program_.segments) {
            end = std::max(end, segment.address + segment.size);
            if (segment.kind == object::SectionKind::code)
                code_end = std::max(code_end, segment.address + segment.size);
            if (segment.bytes.empty()) continue;
            image.resize(std::max<std::size_t>(image.size(), segment.address + segment.size));
            std::ranges::copy(segment.bytes, &image[segment.address]);
        }
        const auto data_end = static_cast<u32>(image.size());
        program_.segments = {
            {0, no_bank, object::SectionKind::code, code_end, Bytes(image.begin(), image.begin() + code_end)},
            {code_end, no_bank, object::SectionKind::data, data_end - code_end,
             Bytes(image.begin() + code_end, image.end())},
            {data_end, no_bank, object::SectionKind::bss, end - data_end}};

        for (Elf_Scn* section :
             list_elf_sections(elf_.get(), [](const Elf32_Shdr& header) { return header.sh_type == SHT_RELA; }))
            read_relocations(section, data_end);
        std::ranges::sort(program_.relocations);
        program_.relocations.erase(std::ranges::unique(program_.relocations).begin(), program_.relocations.end());
    }

    void read_relocations(Elf_Scn* section, u32 image_size) {
        const Elf32_Shdr& header = get_section_header(section);
        if ((get_section_header(elf_getscn(elf_.get(), header.sh_info)).sh_flags & SHF_ALLOC) == 0) return;
        Elf_Scn* symbol_table = elf_getscn(elf_.get(), header.sh_link);
        if (get_section_header(symbol_table).sh_type != SHT_SYMTAB)
            fail(diag::invalid_elf_object, "section {} is used as a symbol table, but is not one", header.sh_link);
        const std::span<const Elf32_Sym> symbols = get_section_entries<Elf32_Sym>(symbol_table);
        for (const Elf32_Rela& relocation : get_section_entries<Elf32_Rela>(section)) {
            const u32 type = ELF32_R_TYPE(relocation.r_info), symbol = ELF32_R_SYM(relocation.r_info);
            if (symbol >= symbols.size() || symbols[symbol].st_shndx == SHN_ABS ||
                symbols[symbol].st_shndx == SHN_UNDEF)
                continue;
            if (type != R_68K_32 && type != R_68K_16 && type != R_68K_8) continue;  // PC-relative
            if (type != R_68K_32 || relocation.r_offset % 2 != 0 || u64{relocation.r_offset} + 4 > image_size) {
                fail(diag::unsupported_elf_object,
                     "TOS cannot relocate the address at ${:X}, which is not an aligned long in the program",
                     relocation.r_offset);
            }
            program_.relocations.push_back(relocation.r_offset);
        }
    }

    void read_symbols(Elf_Scn* table) {
        std::size_t name_budget = limits::unpacked_size;
        for (const Elf32_Sym& entry : get_section_entries<Elf32_Sym>(table)) {
            const char* name = elf_strptr(elf_.get(), get_section_header(table).sh_link, entry.st_name);
            const u32 type = ELF32_ST_TYPE(entry.st_info);
            if (name == nullptr || *name == '\0' || type == STT_SECTION || type == STT_FILE ||
                entry.st_shndx == SHN_UNDEF)
                continue;
            const bool is_absolute = entry.st_shndx >= SHN_LORESERVE;
            object::Symbol symbol{.name = name,
                                  .kind = is_absolute ? object::SymbolKind::constant : object::SymbolKind::label,
                                  .value = static_cast<i32>(entry.st_value),
                                  .global = ELF32_ST_BIND(entry.st_info) != STB_LOCAL,
                                  .local = *name == '.'};
            if (symbol.name.size() > name_budget)
                fail(diag::invalid_elf_object, "the symbol names exceed the limit of {} MiB",
                     limits::unpacked_size >> 20);
            name_budget -= symbol.name.size();
            if (program_.relocatable && !is_absolute)
                symbol.section = get_section_kind(get_section_header(elf_getscn(elf_.get(), entry.st_shndx)));
            program_.debug.symbols.push_back(std::move(symbol));
        }
    }

    Bytes file_;  ///< a copy, because libelf may convert its input in place
    std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
    object::Program program_;
    u64 total_size_ = 0;
};

}  // namespace

object::Program read_elf_executable(ByteView file) { return ElfExecutableReader(file).read_program(); }

}  // namespace wick::linker::formats
