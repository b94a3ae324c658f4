// Parses a relocatable ELF32 file from wick, GNU binutils or vasm into an Object, validating every offset and index.

#include <algorithm>
#include <bit>

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/elf_notes.hpp"
#include "linker/formats/elf_tables.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {
namespace {

class ElfReader {
public:
    explicit ElfReader(ByteView file) : file_(file), read_budget_(file.size() * 16 + limits::unpacked_size) {}

    object::Object parse_object() && {
        read_headers();
        for (u32 i = 0; i < headers_.size(); ++i) {
            if ((headers_[i].sh_flags & SHF_ALLOC) != 0 && headers_[i].sh_type != SHT_NOTE) read_program_section(i);
        }
        const auto symbols = std::ranges::find(headers_, SHT_SYMTAB, &Elf32_Shdr::sh_type);
        if (symbols != headers_.end()) read_symbols(*symbols);
        for (const Elf32_Shdr& header : headers_) {
            if (header.sh_type == SHT_RELA || header.sh_type == SHT_REL) read_relocations(header);
        }
        for (const Elf32_Shdr& header : headers_) {
            if (header.sh_type != SHT_PROGBITS || read_section_name(header) != notes_section) continue;
            read_notes(read_section_contents(header, "the .wick section"), object_);
            break;
        }
        return std::move(object_);
    }

private:
    u16 read_halfword(ByteReader& reader) const {
        return object_.cpu == Cpu::z80 ? reader.read_le16() : reader.read_be16();
    }
    u32 read_word(ByteReader& reader) const {
        return object_.cpu == Cpu::z80 ? reader.read_le32() : reader.read_be32();
    }

    std::size_t get_header_offset(const Elf32_Shdr& header) const {
        return headers_offset_ + static_cast<std::size_t>(&header - headers_.data()) * sizeof(Elf32_Shdr);
    }

    /// Subtracts `size` from the read budget. Without one, tables that refer to the same bytes many times could make a
    /// small file exhaust memory.
    void consume_budget(std::size_t size, std::size_t offset) {
        if (size > read_budget_)
            fail_at_offset(diag::invalid_elf_object, offset,
                           "the object's tables refer to the same bytes too many times");
        read_budget_ -= size;
    }

    ByteReader read_section_contents(const Elf32_Shdr& header, std::string_view description) {
        const ByteReader region = file_.get_region(header.sh_offset, header.sh_size, description);
        consume_budget(header.sh_size, get_header_offset(header));
        return region;
    }

    /// Returns the string at `position` in section `table`. `reference_offset` is the file offset for error messages.
    std::string_view read_string(u32 table, u32 position, std::size_t reference_offset) {
        if (table >= headers_.size() || headers_[table].sh_type != SHT_STRTAB) {
            fail_at_offset(diag::invalid_elf_object, reference_offset,
                           "section {} is used as a string table, but is not one", table);
        }
        ByteReader strings = file_.get_region(headers_[table].sh_offset, headers_[table].sh_size, "a string table");
        const std::string_view table_text = as_text(strings.read_remaining());
        const std::size_t end = table_text.find('\0', position);
        if (end == std::string_view::npos)
            fail_at_offset(diag::invalid_elf_object, reference_offset,
                           "the name at position {} is outside its string table", position);
        consume_budget(end - position, reference_offset);
        return table_text.substr(position, end - position);
    }

    std::string_view read_section_name(const Elf32_Shdr& header) {
        return read_string(name_table_index_, header.sh_name, get_header_offset(header));
    }

    void read_headers() {
        ByteReader(file_).expect_signature(ELFMAG, "an ELF object");
        ByteReader header = file_.get_region(0, sizeof(Elf32_Ehdr), "the ELF header");
        const ByteView identity = header.read_bytes(EI_NIDENT, "the ELF header");
        if (identity[EI_CLASS] != ELFCLASS32)
            fail_at_offset(diag::unsupported_elf_object, EI_CLASS,
                           "the ELF class is {}, but only 32-bit objects (class 1) are supported", identity[EI_CLASS]);
        if (identity[EI_DATA] != ELFDATA2LSB && identity[EI_DATA] != ELFDATA2MSB) {
            fail_at_offset(diag::invalid_elf_object, EI_DATA, "the byte order {} is invalid (expected 1 or 2)",
                           identity[EI_DATA]);
        }
        if (identity[EI_VERSION] != EV_CURRENT)
            fail_at_offset(diag::unsupported_elf_object, EI_VERSION, "ELF version {} is not supported (expected 1)",
                           identity[EI_VERSION]);
        object_.cpu = identity[EI_DATA] == ELFDATA2LSB ? Cpu::z80 : Cpu::m68000;
        const u16 type = read_halfword(header), machine = read_halfword(header);
        if (machine != (object_.cpu == Cpu::z80 ? EM_Z80 : EM_68K)) {
            fail_at_offset(diag::unsupported_elf_object, offsetof(Elf32_Ehdr, e_machine),
                           "ELF machine {} is neither a little-endian Z80 nor a big-endian 68000", machine);
        }
        if (type != ET_REL)
            fail_at_offset(diag::unsupported_elf_object, offsetof(Elf32_Ehdr, e_type),
                           "the ELF file type is {}, but only relocatable objects (type 1) can be linked", type);
        header.skip_bytes(12);
        headers_offset_ = read_word(header);
        // The low byte of a Z80 object's flags identifies the CPU variant.
        if (const u32 variant = read_word(header) & 0xFF; object_.cpu == Cpu::z80 && variant > ef_z80) {
            fail_at_offset(diag::unsupported_elf_object, offsetof(Elf32_Ehdr, e_flags),
                           "the object is for CPU variant {} of the Z80 family, but only the Z80 is supported",
                           variant);
        }
        header.skip_bytes(6);
        if (read_halfword(header) != sizeof(Elf32_Shdr))
            fail_at_offset(diag::invalid_elf_object, header.get_offset() - 2, "the section header size is not {} bytes",
                           sizeof(Elf32_Shdr));
        headers_.resize(read_halfword(header));
        if (headers_.empty())
            fail_at_offset(diag::invalid_elf_object, header.get_offset() - 2, "the object has no sections");
        name_table_index_ = read_halfword(header);
        ByteReader table = file_.get_region(headers_offset_, headers_.size() * sizeof(Elf32_Shdr), "the section table");
        for (Elf32_Shdr& section : headers_) {
            for (const auto field : section_fields) section.*field = read_word(table);
        }
        section_indices_.assign(headers_.size(), object::ObjectSymbol::no_section);
    }

    u32 add_section(object::Section section, u32 alignment, std::size_t offset) {
        if (section.size > limits::output_size || alignment > limits::output_size) {
            fail_at_offset(diag::image_too_large, offset, "section '{}' exceeds the output size limit of {} MiB",
                           section.name, limits::output_size >> 20);
        }
        section.placement.alignment = std::max(alignment, 1U);
        if (!std::has_single_bit(section.placement.alignment)) {
            fail_at_offset(diag::invalid_elf_object, offset,
                           "section '{}' is aligned to {}, which is not a power of two", section.name, alignment);
        }
        object_.sections.push_back(std::move(section));
        return static_cast<u32>(object_.sections.size() - 1);
    }

    void read_program_section(u32 index) {
        const Elf32_Shdr& header = headers_[index];
        object::Section section{
            .name = std::string(read_section_name(header)), .kind = object::SectionKind::bss, .size = header.sh_size};
        if (header.sh_addr != 0) section.placement.address = header.sh_addr;
        if (header.sh_type != SHT_NOBITS) {
            section.kind =
                (header.sh_flags & SHF_EXECINSTR) != 0 ? object::SectionKind::code : object::SectionKind::data;
            append(section.bytes, read_section_contents(header, "a section").read_remaining());
        }
        section_indices_[index] = add_section(std::move(section), header.sh_addralign, get_header_offset(header));
    }

    void read_symbols(const Elf32_Shdr& header) {
        for (ByteReader table = read_section_contents(header, "the symbol table"); table.get_remaining_size() != 0;) {
            const std::size_t offset = table.get_offset();
            ByteReader entry = table.read_region(elf_symbol_size, "a symbol");
            object::ObjectSymbol symbol{std::string(read_string(header.sh_link, read_word(entry), offset))};
            const u32 value = read_word(entry), size = read_word(entry);
            const u8 info = entry.read_bytes(2, "a symbol")[0];
            const u16 section = read_halfword(entry);
            symbol.value = static_cast<i32>(value);
            symbol.global = ELF32_ST_BIND(info) != STB_LOCAL;
            symbol.weak = ELF32_ST_BIND(info) == STB_WEAK;
            symbol.local = symbol.name.starts_with('.');

            std::optional<object::Fixup>& target = targets_.emplace_back();
            if (section == SHN_UNDEF) {
                if (targets_.size() == 1) continue;
                symbol.kind = object::SymbolKind::undefined;
            } else if (section == SHN_ABS) {
                if (ELF32_ST_TYPE(info) == STT_FILE) continue;
                symbol.kind = object::SymbolKind::constant;
            } else if (section == SHN_COMMON) {
                symbol.section = add_section({std::string(object::common_section), object::SectionKind::bss, {}, size},
                                             value, offset);
                symbol.value = 0;
                symbol.weak = true;
            } else if (section < headers_.size()) {
                symbol.section = section_indices_[section];
                if (symbol.section == object::ObjectSymbol::no_section) continue;  // debugging data
            } else {
                fail_at_offset(diag::invalid_elf_object, offset,
                               "symbol '{}' is in section {}, which the object does not have", symbol.name, section);
            }
            if (ELF32_ST_TYPE(info) == STT_SECTION && symbol.section != object::ObjectSymbol::no_section) {
                target = object::Fixup{.target = symbol.section};
            } else {
                target = object::Fixup{.target = static_cast<u32>(object_.symbols.size()), .external = true};
                object_.symbols.push_back(std::move(symbol));
            }
        }
    }

    /// Returns the target for symbol 0, which is address 0. Assemblers use it for branches to a fixed address.
    object::Fixup get_null_symbol_target() {
        if (!targets_.front()) {
            targets_.front() = object::Fixup{.target = static_cast<u32>(object_.symbols.size()), .external = true};
            object_.symbols.push_back({.name = ".absolute", .kind = object::SymbolKind::constant, .local = true});
        }
        return targets_.front().value_or(object::Fixup());
    }

    void read_relocations(const Elf32_Shdr& header) {
        if (header.sh_info >= headers_.size())
            fail_at_offset(diag::invalid_elf_object, get_header_offset(header),
                           "a relocation table applies to section {}, which the object does not have", header.sh_info);
        if (section_indices_[header.sh_info] == object::ObjectSymbol::no_section) return;
        if (header.sh_type == SHT_REL)
            fail_at_offset(diag::unsupported_elf_object, get_header_offset(header),
                           "SHT_REL relocations are not supported; this CPU requires SHT_RELA");
        object::Section& section = object_.sections[section_indices_[header.sh_info]];
        for (ByteReader table = read_section_contents(header, "a relocation table"); table.get_remaining_size() != 0;) {
            const std::size_t offset = table.get_offset();
            ByteReader entry = table.read_region(elf_relocation_size, "a relocation");
            const u32 field = read_word(entry), info = read_word(entry), symbol = ELF32_R_SYM(info);
            if (ELF32_R_TYPE(info) == 0) continue;
            const auto type = std::ranges::find_if(relocation_types, [&](const RelocationType& row) {
                return row.cpu == object_.cpu && row.number == ELF32_R_TYPE(info);
            });
            if (type == relocation_types.end()) {
                fail_at_offset(diag::unsupported_elf_object, offset, "relocation type {} is not supported; {}",
                               ELF32_R_TYPE(info),
                               object_.cpu == Cpu::z80 ? "24-bit and big-endian fields cannot be linked"
                                                       : "build the object without -fPIC");
            }
            if (u64{field} + object::get_field_size(type->kind) > section.bytes.size()) {
                fail_at_offset(diag::invalid_elf_object, offset, "the relocation at offset {} is outside section '{}'",
                               field, section.name);
            }
            const std::optional<object::Fixup> target = symbol >= targets_.size() ? std::nullopt
                                                        : symbol == 0             ? get_null_symbol_target()
                                                                                  : targets_[symbol];
            if (!target)
                fail_at_offset(diag::invalid_elf_object, offset,
                               "a relocation refers to symbol {}, which has no address", symbol);
            section.fixups.push_back(
                {field, target->target, static_cast<i32>(read_word(entry)), type->kind, target->external});
        }
    }

    ByteReader file_;
    std::size_t read_budget_;
    object::Object object_;
    std::size_t headers_offset_ = 0;
    std::vector<Elf32_Shdr> headers_;
    u32 name_table_index_ = 0;
    std::vector<u32> section_indices_;                   ///< the Object's section index for each ELF section index
    std::vector<std::optional<object::Fixup>> targets_;  ///< the fixup target for each ELF symbol index
};

}  // namespace

bool has_elf_signature(ByteView file) { return as_text(file).starts_with(ELFMAG); }

object::Object read_elf(ByteView file) { return ElfReader(file).parse_object(); }

}  // namespace wick::linker::formats
