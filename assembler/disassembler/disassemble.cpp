// Prints a program as assembly source, from the byte classification of CodeDiscovery and the names of LabelTable.
#include "assembler/disassembler/disassemble.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "assembler/disassembler/diagnostic_ids.hpp"
#include "assembler/disassembler/label_table.hpp"
#include "linker/formats/byte_reader.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/prg.hpp"
#include "linker/formats/tap.hpp"
#include "linker/loaders/loader.hpp"
#include "linker/object/free_space.hpp"

namespace wick::assembler::disassembler {
namespace {

class SourcePrinter {
public:
    explicit SourcePrinter(const linker::object::Program& program)
        : program_(program), is_z80_(program.cpu == Cpu::z80), discovery_(program), labels_(program, discovery_) {}

    std::string print_source() && {
        print_heading();
        print_symbols();
        for (std::size_t index = 0; index < discovery_.get_regions().size(); ++index) print_region(index);
        if (!program_.relocatable) {
            const std::optional<RegionPosition> entry = discovery_.find_position(program_.entry, program_.entry_bank);
            text_ += '\n';
            if (is_banked() && program_.entry >= linker::object::paged_address) {
                print_line(
                    fmt::format("org ${:04x},{}", linker::object::paged_address, std::max<int>(program_.entry_bank, 0)),
                    "paged in at the start");
            }
            print_line("end " + (entry ? labels_.format_address(program_.entry, *entry)
                                       : fmt::format("${:04x}", program_.entry)));
        }
        return std::move(text_);
    }

private:
    static constexpr std::size_t indent = 8, mnemonic_width = 7, statement_width = 40;

    void print_line(std::string_view statement, std::string_view comment = {}) {
        const std::size_t start = text_.size(), space = statement.find(' ');
        const auto pad_to = [&](std::size_t column) { text_.resize(std::max(start + column, text_.size() + 1), ' '); };
        pad_to(indent);
        text_ += statement.substr(0, space);
        if (space != std::string_view::npos) {
            pad_to(indent + mnemonic_width + 1);
            text_ += statement.substr(space + 1);
        }
        if (!comment.empty()) {
            pad_to(indent + statement_width);
            (text_ += "; ") += comment;
        }
        text_ += '\n';
    }

    void print_definition(std::string_view name, std::string_view directive, std::string_view value) {
        fmt::format_to(std::back_inserter(text_), "{:7} {:7} {}\n", fmt::format("{}:", name), directive, value);
    }

    bool is_banked() const {
        return std::ranges::any_of(discovery_.get_regions(),
                                   [](const Region& region) { return region.bank != no_bank; });
    }

    void print_heading() {
        text_ += fmt::format("; Comments give the address, the bytes and the cycles ({}).\n",
                             is_z80_ ? "without contention" : "on the ST's bus");
        if (is_banked()) print_line("device zxspectrum128");
        if (program_.tos_flags != 0) print_line(fmt::format("comment head={}", program_.tos_flags));
        if (program_.tos_symbols != linker::object::TosSymbols::none)
            print_line(program_.tos_symbols == linker::object::TosSymbols::long_names ? "opt x+" : "opt d+");
    }

    void print_symbols() {
        const std::vector<linker::object::Symbol>& symbols = program_.debug.symbols;
        const std::vector<std::string>& names = labels_.get_symbol_names();
        const bool preserves_symbol_table = program_.tos_symbols != linker::object::TosSymbols::none;
        if (preserves_symbol_table)
            text_ += "\n; The symbol table follows the order in which names are first mentioned.\n";
        for (std::size_t i = 0; i < symbols.size(); ++i) {
            if (!discovery_.find_position(symbols[i])) {
                if (program_.relocatable && symbols[i].section) continue;
                const i32 value = symbols[i].value;
                print_definition(
                    names[i], "equ",
                    value < 10 && value > -256 ? std::to_string(value) : fmt::format("${:x}", static_cast<u32>(value)));
            } else if (preserves_symbol_table && !symbols[i].global) {
                print_definition(".order", "set", names[i]);
            }
            if (preserves_symbol_table && symbols[i].global) print_line("xdef " + names[i]);
        }
    }

    void print_region(std::size_t index) {
        const Region& region = discovery_.get_regions()[index];
        next_label_ = labels_.get_labels_by_position().lower_bound({index, 0});
        if (region.size == 0 && get_distance_to_label({index, 0}) != 0) return;
        text_ += '\n';
        if (program_.relocatable) {
            print_line(std::array{"section text", "section data", "section bss"}[index]);
        } else {
            print_line(fmt::format("org ${:04x}", region.address) +
                       (region.bank != no_bank ? fmt::format(",{}", region.bank) : ""));
        }
        for (RegionPosition position{index, 0};;) {
            for (; get_distance_to_label(position) == 0; ++next_label_) (text_ += next_label_->second) += ":\n";
            if (position.offset == region.size) break;
            position.offset += print_item(region, position);
        }
    }

    /// Returns the distance from `position` to the next label to print, or to one byte past the end of the region.
    u32 get_distance_to_label(RegionPosition position) const {
        const bool is_in_region =
            next_label_ != labels_.get_labels_by_position().end() && next_label_->first.region == position.region;
        return (is_in_region ? next_label_->first.offset : discovery_.get_regions()[position.region].size + 1) -
               position.offset;
    }

    /// Prints one instruction, pointer or line of data, and returns its size in bytes.
    u32 print_item(const Region& region, RegionPosition position) {
        const u32 max_size = std::min(get_distance_to_label(position), region.size - position.offset);
        if (region.kind == linker::object::SectionKind::bss) {
            print_line(fmt::format("ds.b {}", max_size), format_address_comment(region, position));
            return max_size;
        }
        const ByteView bytes = ByteView(region.bytes).subspan(position.offset);
        if (region.byte_classes[position.offset] == ByteClass::data) {
            const auto first = region.byte_classes.begin() + position.offset;
            if (data_end_ <= position) {
                const auto end = std::find_if(first, first + max_size,
                                              [](ByteClass byte_class) { return byte_class != ByteClass::data; });
                data_end_ = {position.region, position.offset + static_cast<u32>(end - first)};
            }
            return print_data(bytes.first(data_end_.offset - position.offset),
                              format_address_comment(region, position));
        }
        const u32 address = region.address + position.offset;
        const auto symbolize = [&](const isa::AddressField& field) {
            return format_address_field(field, position, address);
        };
        if (region.byte_classes[position.offset] == ByteClass::pointer) {
            print_interior_labels(position, 4);
            print_line("dc.l " + symbolize({load_be32(bytes.data()), address}),
                       format_address_comment(region, position));
            return 4;
        }
        const isa::Instruction instruction = isa::analysis::decode(program_.cpu, bytes, address);
        print_interior_labels(position, instruction.size);
        std::string comment = fmt::format("{}  {:{}}  {}", format_address_comment(region, position),
                                          to_hex(instruction.get_bytes()), is_z80_ ? 8 : 20, instruction.cycles.min);
        if (instruction.cycles.max != instruction.cycles.min) comment += fmt::format("-{}", instruction.cycles.max);
        print_line(isa::analysis::to_source_text(instruction, symbolize), comment);
        return instruction.size;
    }

    /// Defines, with EQU, the labels that point inside the `size` bytes at `position`.
    void print_interior_labels(RegionPosition position, u32 size) {
        for (; get_distance_to_label(position) < size; ++next_label_) {
            print_definition(next_label_->second, "equ",
                             fmt::format("{}+{}", is_z80_ ? '$' : '*', get_distance_to_label(position)));
        }
    }

    std::string format_address_comment(const Region& region, RegionPosition position) const {
        return fmt::format("{:0{}x}", region.address + position.offset, is_z80_ ? 4 : 6);
    }

    std::string format_address_field(const isa::AddressField& field, RegionPosition position, u32 address) const {
        if (!program_.relocatable)
            return field.is_pc_relative || field.value > 0xFF ? labels_.format_address(field.value, position) : "";
        if (!field.is_pc_relative && !discovery_.is_relocated(field)) return "";
        const std::string name = labels_.format_address(field.value, position);
        return name.empty() ? fmt::format("*{:+}", static_cast<i32>(field.value - address)) : name;
    }

    u32 print_data(ByteView bytes, const std::string& comment) {
        const std::string_view directive = is_z80_ ? "db" : "dc.b";
        std::size_t size = get_fill_length(bytes);
        if (size != 0) {
            print_line(fmt::format("{} {},${:02x}", is_z80_ ? "ds" : "dcb.b", size, bytes[0]), comment);
            return static_cast<u32>(size);
        }
        size = get_text_length(bytes);
        if (size != 0) {
            print_line(fmt::format("{} \"{}\"", directive, as_text(bytes.first(size))), comment);
            return static_cast<u32>(size);
        }
        std::string statement(directive);
        do {
            (statement += size == 0 ? " $" : ",$") += to_hex(bytes.subspan(size, 1));
        } while (++size < std::min<std::size_t>(bytes.size(), 8) && get_fill_length(bytes.subspan(size)) == 0 &&
                 get_text_length(bytes.subspan(size)) == 0);
        print_line(statement, comment);
        return static_cast<u32>(size);
    }

    const linker::object::Program& program_;
    bool is_z80_;
    CodeDiscovery discovery_;
    LabelTable labels_;
    std::string text_;
    std::multimap<RegionPosition, std::string>::const_iterator next_label_;
    RegionPosition data_end_;  ///< the end of the data run being printed, at most the next label
};

using linker::loaders::to_program;

linker::object::Program to_program(linker::object::Program program) { return program; }

linker::object::Program to_program(const linker::object::Floppy& floppy) {
    if (floppy.get_cpu() == Cpu::z80) {
        fail(diag::no_code_to_disassemble,
             "a TR-DOS disk cannot be disassembled, because only its loader knows the addresses; use a tape or a "
             "snapshot");
    }
    if (linker::formats::is_bootable(floppy)) {
        const linker::object::Segment sector{
            0,
            no_bank,
            linker::object::SectionKind::code,
            linker::object::sector_size,
            {floppy.bytes.begin(), floppy.bytes.begin() + linker::object::sector_size}};
        return {.cpu = Cpu::m68000, .segments = {sector}};
    }
    const std::vector<linker::formats::DiskFile> files = linker::formats::read_floppy_files(floppy);
    const auto first = std::ranges::find_if(files, linker::formats::is_auto_program);
    if (first == files.end())
        fail(diag::no_code_to_disassemble,
             "the floppy has no executable boot sector and no AUTO program; extract a program with 'wick disk "
             "--extract' and disassemble that");
    return linker::formats::read_prg(first->bytes);
}

/// Returns the offset of the first difference between `file` and the file that wick writes for `program`.
std::optional<std::size_t> find_first_difference(linker::object::Program program, ByteView file) {
    for (linker::object::Segment& segment : program.segments) segment.size += segment.size % 2;
    const Bytes written = linker::formats::write_prg(program);
    const auto [in_file, in_written] = std::ranges::mismatch(file, written);
    if (in_file == file.end() && in_written == written.end()) return std::nullopt;
    return in_file - file.begin();
}

/// Returns whether the snapshot that wick generates for `program` has the same registers as `original`.
bool has_same_registers(const linker::object::Program& program, const linker::object::Snapshot& original) {
    const auto get_registers = [](const linker::object::Snapshot& snapshot) {
        return std::tie(snapshot.af, snapshot.bc, snapshot.de, snapshot.hl, snapshot.af2, snapshot.bc2, snapshot.de2,
                        snapshot.hl2, snapshot.ix, snapshot.iy, snapshot.sp, snapshot.i, snapshot.interrupt_mode,
                        snapshot.iff1);
    };
    return get_registers(linker::loaders::make_snapshot(program)) == get_registers(original);
}

}  // namespace

std::string disassemble(const linker::object::Program& program) { return SourcePrinter(program).print_source(); }

Disassembly disassemble(const Path& image, const linker::BinaryOptions& binary) {
    linker::Image loaded_image = linker::open_image(image, binary);
    return linker::formats::attribute_errors_to_file(image.string(), [&] {
        if (const auto* tape = std::get_if<linker::object::Tape>(&loaded_image.medium))
            linker::formats::check_tape_files(*tape);
        linker::object::Program program =
            std::visit([](const auto& medium) { return to_program(medium); }, loaded_image.medium);
        if (program.segments.empty()) fail(diag::no_code_to_disassemble, "the tape has no CODE file to disassemble");
        // A TOS symbol table is part of the file, so it takes precedence over a separate symbol file.
        if (program.tos_symbols == linker::object::TosSymbols::none)
            program.debug.symbols = std::move(loaded_image.debug.symbols);
        program.debug.lines = std::move(loaded_image.debug.lines);
        Disassembly result{disassemble(program)};
        const auto add_warning = [&](std::string message) {
            result.warnings.push_back({.severity = Severity::warning,
                                       .location = {image.string()},
                                       .message = std::move(message),
                                       .id = diag::inexact_disassembly});
        };
        if (const auto offset = linker::find_format(image) == linker::Format::prg
                                    ? find_first_difference(program, linker::read_decompressed_file(image))
                                    : std::nullopt) {
            add_warning(
                fmt::format("the source reproduces the code, data and relocations, but the assembled file will differ "
                            "from offset {}: the original has a header field, padding, symbols or trailing bytes that "
                            "assembly source cannot express",
                            *offset));
        }
        if (const auto* snapshot = std::get_if<linker::object::Snapshot>(&loaded_image.medium);
            snapshot && !has_same_registers(program, *snapshot)) {
            add_warning(
                fmt::format("the source reproduces the memory and the entry point, but not the snapshot's other "
                            "registers (SP is ${:04X})",
                            snapshot->sp));
        }
        return result;
    });
}

}  // namespace wick::assembler::disassembler
