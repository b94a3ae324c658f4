// Reads the line tables of DWARF 2 to 5. libdw reads their file names. Their programs are run here, because libdw sorts
// all rows of a table by address: that mixes the sequences of discarded functions, which a linker leaves at address 0,
// with those of a program that starts there.
#include "linker/formats/dwarf_lines.hpp"

#include <elfutils/libdw.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <utility>

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/elf_sections.hpp"
#include "support/files.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {
namespace {

/// The lines of contiguous instructions.
struct LineSequence {
    std::optional<u64> start;
    u64 end = 0;
    std::size_t address_offset = 0;  ///< in the section, of the operand that set its first address
    std::vector<object::LineSpan> spans;
};

/// The state machine of one line table. The `file` of each span is its index in that table.
class LineProgram {
public:
    LineProgram(ByteReader table, bool is_big_endian) : reader_(table), is_big_endian_(is_big_endian) {
        constexpr u64 long_format_mark = 0xFFFF'FFFF;
        const std::size_t offset_size = read_unsigned(4) == long_format_mark ? 8 : 4;
        if (offset_size == 8) reader_.skip_bytes(8);
        const u64 version = read_unsigned(2);
        if (version >= 5) reader_.skip_bytes(2);  // the sizes of an address and a segment selector
        ByteReader header = reader_.read_region(read_unsigned(offset_size), "a line table's header");
        instruction_size_ = header.read_u8();
        header.skip_bytes(version >= 4 ? 2 : 1);        // maximum_operations_per_instruction and default_is_stmt
        line_base_ = (header.read_u8() ^ 0x80) - 0x80;  // a signed byte
        line_range_ = std::max<u8>(header.read_u8(), 1);
        operand_counts_ = header.read_bytes(std::max<u8>(header.read_u8(), 1) - 1U, "the lengths of the opcodes");
    }

    std::vector<LineSequence> run_opcodes() && {
        while (reader_.get_remaining_size() != 0) run_opcode(reader_.read_u8());
        return std::move(sequences_);
    }

private:
    enum Opcode : u8 { extended, copy, advance_pc, advance_line, set_file, const_add_pc = 8, fixed_advance_pc };
    enum ExtendedOpcode : u8 { end_sequence = 1, set_address };
    struct Row {
        u64 address = 0, file = 1, line = 1;
    };

    u64 read_unsigned(u64 size) {
        const ByteView bytes = reader_.read_bytes(size, "a number");
        u64 value = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i)
            value = value << 8 | bytes[is_big_endian_ ? i : bytes.size() - 1 - i];
        return value;
    }

    u64 read_leb128(bool is_signed = false) {
        u64 value = 0;
        for (u64 scale = 1;;) {
            const u8 byte = reader_.read_u8("a number");
            value += (byte & 0x7FU) * scale;
            scale <<= 7;
            if (byte < 0x80) return is_signed && byte >= 0x40 ? value - scale : value;
        }
    }

    void run_opcode(u8 opcode) {
        const u64 opcode_base = operand_counts_.size() + 1;
        if (opcode >= opcode_base) {
            row_.address += (opcode - opcode_base) / line_range_ * instruction_size_;
            row_.line += static_cast<u64>(line_base_) + (opcode - opcode_base) % line_range_;
            return append_row();
        }
        switch (opcode) {
        case extended: return run_extended_opcode();
        case copy: return append_row();
        case advance_pc: row_.address += read_leb128() * instruction_size_; break;
        case advance_line: row_.line += read_leb128(/*is_signed=*/true); break;
        case set_file: row_.file = read_leb128(); break;
        case const_add_pc: row_.address += (0xFF - opcode_base) / line_range_ * instruction_size_; break;
        case fixed_advance_pc: row_.address += read_unsigned(2); break;
        default:
            for (u8 count = operand_counts_[opcode - 1U]; count != 0; --count) read_leb128();
        }
    }

    void run_extended_opcode() {
        const u64 size = read_leb128();
        if (size == 0) return;
        const u8 opcode = reader_.read_u8();
        if (opcode == set_address) {
            if (!sequence_.start) sequence_.address_offset = reader_.get_offset();
            row_.address = read_unsigned(size - 1);
            return;
        }
        reader_.skip_bytes(size - 1);
        if (opcode != end_sequence) return;
        append_row();
        sequence_.end = std::exchange(row_, {}).address;
        if (!sequence_.spans.empty()) sequences_.push_back(std::move(sequence_));
        sequence_ = {};
    }

    /// A row ends the span of the previous one. Line 0 means that the code has no source line.
    void append_row() {
        const Row previous = std::exchange(previous_row_, row_);
        if (!sequence_.start) {
            sequence_.start = row_.address;
        } else if (previous.address < row_.address && row_.address <= limits::output_size &&
                   static_cast<i32>(previous.line) > 0) {
            sequence_.spans.push_back({.start = static_cast<u32>(previous.address),
                                       .size = static_cast<u32>(row_.address - previous.address),
                                       .source = {static_cast<u32>(previous.file), static_cast<u32>(previous.line)},
                                       .is_code = true});
        }
    }

    ByteReader reader_;
    bool is_big_endian_;
    u64 instruction_size_ = 1, line_range_ = 1;
    i64 line_base_ = 0;
    ByteView operand_counts_;
    Row row_, previous_row_;
    LineSequence sequence_;
    std::vector<LineSequence> sequences_;
};

/// Converts the file indices of a line table to those of a program.
class SourceFileTable {
public:
    explicit SourceFileTable(std::vector<std::string>& paths) : paths_(paths) {}

    /// Removes the spans that name no file of `files`.
    void convert_file_indices(Dwarf_Files* files, std::span<LineSequence> sequences) {
        std::map<u32, std::optional<u32>> indices;
        for (LineSequence& sequence : sequences) {
            for (object::LineSpan& span : sequence.spans) {
                const auto [entry, is_new] = indices.try_emplace(span.source.file);
                if (is_new) entry->second = add_file(files, span.source.file);
                span.source =
                    entry->second ? object::SourceLine{*entry->second, span.source.line} : object::SourceLine();
            }
            std::erase_if(sequence.spans, [](const object::LineSpan& span) { return span.source.line == 0; });
        }
    }

private:
    std::optional<u32> add_file(Dwarf_Files* files, u32 index) {
        const char* const name = dwarf_filesrc(files, index, nullptr, nullptr);
        if (name == nullptr) return std::nullopt;
        const char* const* directories = nullptr;
        std::size_t directory_count = 0;
        dwarf_getsrcdirs(files, &directories, &directory_count);
        const std::string directory = directory_count != 0 && directories[0] != nullptr ? directories[0] : "";
        // libdw has already prefixed the files of the compilation directory, but not those of relative directories.
        const Path path = std::string_view(name).starts_with(directory + '/') ? Path(name) : Path(directory) / name;
        const auto [entry, is_new] = indices_.try_emplace(path.string(), static_cast<u32>(paths_.size()));
        if (is_new) paths_.push_back(path.lexically_normal().lexically_proximate(fs::current_path()).string());
        return entry->second;
    }

    std::vector<std::string>& paths_;
    std::map<std::string, u32> indices_;
};

Elf_Scn* find_line_section(Elf* elf) {
    const std::size_t names_index = require_elf_result(elf32_getehdr(elf))->e_shstrndx;
    const std::vector<Elf_Scn*> sections = list_elf_sections(elf, [&](const Elf32_Shdr& header) {
        const char* const name = elf_strptr(elf, names_index, header.sh_name);
        return name != nullptr && (std::string_view(name) == ".debug_line" || std::string_view(name) == ".zdebug_line");
    });
    return sections.empty() ? nullptr : sections.front();
}

/// Returns the offsets in `line_section` that have a relocation, or nullopt if the linker has not kept relocations.
std::optional<std::set<std::size_t>> find_relocated_offsets(Elf* elf, Elf_Scn* line_section) {
    const std::vector<Elf_Scn*> sections = list_elf_sections(elf, [&](const Elf32_Shdr& header) {
        return header.sh_type == SHT_RELA && elf_getscn(elf, header.sh_info) == line_section;
    });
    if (sections.empty()) return std::nullopt;
    std::set<std::size_t> offsets;
    for (const Elf32_Rela& relocation : get_section_entries<Elf32_Rela>(sections.front())) {
        if (ELF32_R_SYM(relocation.r_info) != 0) offsets.insert(relocation.r_offset);
    }
    return offsets;
}

/// Returns the end of each function, by its start.
std::map<u64, u64> find_function_ranges(Elf* elf) {
    std::map<u64, u64> ranges;
    for (Elf_Scn* table :
         list_elf_sections(elf, [](const Elf32_Shdr& header) { return header.sh_type == SHT_SYMTAB; })) {
        for (const Elf32_Sym& symbol : get_section_entries<Elf32_Sym>(table)) {
            if (ELF32_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size != 0)
                ranges[symbol.st_value] = u64{symbol.st_value} + symbol.st_size;
        }
    }
    return ranges;
}

/// Of the sequences at address 0, at most one describes the program. Only its address has a relocation. In a file
/// without relocations, it must be the only one that fits the other sequences and the functions.
void remove_discarded_sequences(Elf* elf, Elf_Scn* line_section, const object::Program& program,
                                std::vector<LineSequence>& sequences) {
    const auto relocated_offsets = find_relocated_offsets(elf, line_section);
    const std::map<u64, u64> functions = find_function_ranges(elf);
    u64 max_end = !program.segments.empty() && program.segments.front().address == 0 ? limits::output_size : 0;
    for (const LineSequence& sequence : sequences) {
        if (sequence.start != 0U) max_end = std::min(max_end, sequence.start.value_or(0));
    }
    const auto is_discarded = [&](const LineSequence& sequence) {
        if (sequence.start != 0U) return false;
        if (sequence.end > max_end) return true;
        if (relocated_offsets) return !relocated_offsets->contains(sequence.address_offset);
        return functions.contains(0) && std::prev(functions.upper_bound(sequence.end - 1))->second != sequence.end;
    };
    std::erase_if(sequences, is_discarded);
    const auto is_at_zero = [](const LineSequence& sequence) { return sequence.start == 0U; };
    if (std::ranges::count_if(sequences, is_at_zero) > 1) std::erase_if(sequences, is_at_zero);
}

}  // namespace

void read_dwarf_lines(Elf* elf, object::Program& program) {
    // This also decompresses the debug sections.
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(elf, DWARF_C_READ, nullptr), dwarf_end);
    Elf_Scn* const section = dwarf ? find_line_section(elf) : nullptr;
    const ByteView bytes = section != nullptr ? get_section_entries<u8>(section) : ByteView();
    if (bytes.size() > limits::unpacked_size) {
        fail(diag::unsupported_elf_object, "the DWARF line tables exceed the limit of {} MiB; link with --strip-debug",
             limits::unpacked_size >> 20);
    }
    if (bytes.empty()) return;

    const bool is_big_endian = require_elf_result(elf32_getehdr(elf))->e_ident[EI_DATA] == ELFDATA2MSB;
    SourceFileTable source_files(program.debug.files);
    std::vector<LineSequence> sequences;
    Dwarf_CU* unit = nullptr;
    Dwarf_Files* files = nullptr;
    for (Dwarf_Off start = 0, end = 0;
         dwarf_next_lines(dwarf.get(), start, &end, &unit, &files, nullptr, nullptr, nullptr) == 0; start = end) {
        std::vector<LineSequence> table =
            LineProgram(ByteReader(bytes).get_region(start, end - start, "a line table"), is_big_endian).run_opcodes();
        source_files.convert_file_indices(files, table);
        sequences.append_range(table | std::views::as_rvalue);
    }
    remove_discarded_sequences(elf, section, program, sequences);
    for (const LineSequence& sequence : sequences) program.debug.lines.append_range(sequence.spans);
    std::ranges::stable_sort(program.debug.lines, {}, &object::LineSpan::start);
}

}  // namespace wick::linker::formats
