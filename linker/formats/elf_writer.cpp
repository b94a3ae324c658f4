// Serialises an Object as a relocatable ELF32 file.

#include <algorithm>

#include "linker/formats/diagnostic_ids.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/elf_notes.hpp"
#include "linker/formats/elf_tables.hpp"
#include "linker/object/extent.hpp"

namespace wick::linker::formats {
namespace {

/// Appends `text` and a NUL to the string table `table`, and returns its offset.
u32 add_string(Bytes& table, std::string_view text) {
    const auto offset = static_cast<u32>(table.size());
    append(table, as_bytes(text));
    table.push_back(0);
    return offset;
}

/// Writes the sections in this order: the null section, the object's sections, the symbol table and its string table,
/// the relocations, the notes and the section name table.
class ElfWriter {
public:
    explicit ElfWriter(const object::Object& object)
        : object_(object), append_integer_(object.cpu == Cpu::z80 ? append_le : append_be), file_(sizeof(Elf32_Ehdr)) {}

    Bytes write_object() && {
        if (object_.sections.size() * 2 + 5 >= SHN_LORESERVE)
            fail(diag::format_limitation,
                 "the object has {} sections, which is more than an ELF file can index; merge sections, or split the "
                 "source",
                 object_.sections.size());
        for (const object::Section& section : object_.sections) add_program_section(section);
        const auto symbol_table = static_cast<u32>(headers_.size());
        add_symbols();
        for (u32 i = 0; i < object_.sections.size(); ++i) add_relocations(i, symbol_table);
        add_section(notes_section, {.sh_type = SHT_PROGBITS, .sh_flags = SHF_EXCLUDE}, write_notes(object_));
        const u32 name_table_name_offset = add_string(section_names_, ".shstrtab");
        add_section("", {.sh_type = SHT_STRTAB}, Bytes(section_names_));
        headers_.back().sh_name = name_table_name_offset;

        file_.resize(object::align_up(file_.size(), 4));
        std::ranges::copy(make_file_header(), file_.begin());
        for (const Elf32_Shdr& header : headers_) {
            for (const auto field : section_fields) append_integer_(file_, header.*field, 4);
        }
        return std::move(file_);
    }

private:
    void add_section(std::string_view name, Elf32_Shdr header, ByteView bytes) {
        file_.resize(object::align_up(file_.size(), 4));
        header.sh_name = add_string(section_names_, name);
        header.sh_offset = static_cast<u32>(file_.size());
        header.sh_addralign = std::max(header.sh_addralign, 1U);
        if (header.sh_type != SHT_NOBITS) header.sh_size = static_cast<u32>(bytes.size());
        headers_.push_back(header);
        append(file_, bytes);
    }

    void add_program_section(const object::Section& section) {
        add_section(
            section.name,
            {.sh_type = section.kind == object::SectionKind::bss ? SHT_NOBITS : SHT_PROGBITS,
             .sh_flags = section.kind == object::SectionKind::code ? SHF_ALLOC | SHF_EXECINSTR : SHF_ALLOC | SHF_WRITE,
             .sh_addr = section.placement.address.value_or(0),
             .sh_size = section.size,
             .sh_addralign = std::max(section.placement.alignment,
                                      object_.cpu == Cpu::m68000 && !section.placement.address ? 2U : 1U)},
            section.bytes);
    }

    void add_symbols() {
        Bytes table(elf_symbol_size), names{0};
        const auto get_symbol_count = [&] { return static_cast<u32>(table.size() / elf_symbol_size); };
        const auto add_symbol = [&](u32 name, u32 value, u32 binding, u32 type, u32 section) {
            for (const u32 word : {name, value, 0U}) append_integer_(table, word, 4);
            table.insert(table.end(), {static_cast<u8>(ELF32_ST_INFO(binding, type)), 0});
            append_integer_(table, section, 2);
        };
        if (!object_.files.empty())
            add_symbol(add_string(names, object_.files.front()), 0, STB_LOCAL, STT_FILE, SHN_ABS);
        first_section_symbol_ = get_symbol_count();
        for (u32 i = 0; i < object_.sections.size(); ++i) add_symbol(0, 0, STB_LOCAL, STT_SECTION, i + 1);

        u32 first_global = 0;
        symbol_indices_.resize(object_.symbols.size());
        for (const bool is_global_pass : {false, true}) {
            first_global = get_symbol_count();
            for (std::size_t i = 0; i < object_.symbols.size(); ++i) {
                const object::ObjectSymbol& symbol = object_.symbols[i];
                const bool is_import = symbol.kind == object::SymbolKind::undefined;
                if ((symbol.global || is_import) != is_global_pass) continue;
                symbol_indices_[i] = get_symbol_count();
                add_symbol(add_string(names, symbol.name), is_import ? 0 : static_cast<u32>(symbol.value),
                           !is_global_pass ? STB_LOCAL
                           : symbol.weak   ? STB_WEAK
                                           : STB_GLOBAL,
                           STT_NOTYPE,
                           is_import                                            ? SHN_UNDEF
                           : symbol.section == object::ObjectSymbol::no_section ? SHN_ABS
                                                                                : symbol.section + 1);
            }
        }
        add_section(".symtab",
                    {.sh_type = SHT_SYMTAB,
                     .sh_link = static_cast<u32>(headers_.size() + 1),
                     .sh_info = first_global,
                     .sh_addralign = 4,
                     .sh_entsize = elf_symbol_size},
                    table);
        add_section(".strtab", {.sh_type = SHT_STRTAB}, names);
    }

    void add_relocations(u32 index, u32 symbol_table) {
        const object::Section& section = object_.sections[index];
        if (section.fixups.empty()) return;
        Bytes table;
        for (const object::Fixup& fixup : section.fixups) {
            const auto type = std::ranges::find_if(relocation_types, [&](const RelocationType& row) {
                return row.cpu == object_.cpu && row.kind == fixup.kind;
            });
            if (type == relocation_types.end()) {
                throw Error(
                    diag::format_limitation,
                    {fixup.source.line != 0 ? object_.files[fixup.source.file] : object_.name, fixup.source.line},
                    "ELF has no relocation type for a field of this size and kind; define the target in the same "
                    "section");
            }
            const u32 symbol = fixup.external ? symbol_indices_[fixup.target] : first_section_symbol_ + fixup.target;
            for (const u32 word : {fixup.offset, ELF32_R_INFO(symbol, type->number), static_cast<u32>(fixup.addend)}) {
                append_integer_(table, word, 4);
            }
        }
        add_section(".rela" + section.name,
                    {.sh_type = SHT_RELA,
                     .sh_flags = SHF_INFO_LINK,
                     .sh_link = symbol_table,
                     .sh_info = index + 1,
                     .sh_addralign = 4,
                     .sh_entsize = elf_relocation_size},
                    table);
    }

    /// Returns the ELF header, assuming that the section header table is appended to `file_` next.
    Bytes make_file_header() const {
        const bool is_z80 = object_.cpu == Cpu::z80;
        Bytes header = to_bytes(ELFMAG);
        header.insert(header.end(), {ELFCLASS32, is_z80 ? ELFDATA2LSB : ELFDATA2MSB, EV_CURRENT});
        header.resize(EI_NIDENT);
        append_integer_(header, ET_REL, 2);
        append_integer_(header, is_z80 ? EM_Z80 : EM_68K, 2);
        for (const u32 word : {u32{EV_CURRENT}, 0U, 0U, static_cast<u32>(file_.size()), is_z80 ? ef_z80 : ef_68000}) {
            append_integer_(header, word, 4);
        }
        for (const std::size_t halfword : std::array<std::size_t, 6>{sizeof(Elf32_Ehdr), 0, 0, sizeof(Elf32_Shdr),
                                                                     headers_.size(), headers_.size() - 1}) {
            append_integer_(header, static_cast<u32>(halfword), 2);
        }
        return header;
    }

    const object::Object& object_;
    void (*append_integer_)(Bytes&, u32, unsigned);
    Bytes file_;
    Bytes section_names_{0};
    std::vector<Elf32_Shdr> headers_{1};
    u32 first_section_symbol_ = 0;
    std::vector<u32> symbol_indices_;
};

}  // namespace

Bytes write_elf(const object::Object& object) { return ElfWriter(object).write_object(); }

}  // namespace wick::linker::formats
