// Decodes an image in any format, and attaches the symbol file beside it.

#include <algorithm>

#include "linker/diagnostic_ids.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/dim.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/elf_executable.hpp"
#include "linker/formats/errors.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/intel_hex.hpp"
#include "linker/formats/msa.hpp"
#include "linker/formats/prg.hpp"
#include "linker/formats/scl.hpp"
#include "linker/formats/sna.hpp"
#include "linker/formats/st.hpp"
#include "linker/formats/sym.hpp"
#include "linker/formats/szx.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/formats/z80.hpp"
#include "linker/image.hpp"
#include "linker/loaders/loader.hpp"
#include "linker/object/extent.hpp"

namespace wick::linker {
namespace {

Image make_image(object::Program program) {
    return {.medium = program, .cpu = program.cpu, .model = program.model, .debug = std::move(program.debug)};
}
Image make_image(const object::Tape& tape) { return {.medium = tape, .model = loaders::to_program(tape).model}; }
Image make_image(const object::Snapshot& snapshot) { return {.medium = snapshot, .model = snapshot.model}; }

Image make_image(const object::Floppy& floppy) {
    Image image{.medium = floppy, .cpu = floppy.get_cpu()};
    if (image.cpu == Cpu::z80 || formats::is_bootable(floppy)) return image;
    const std::vector<formats::DiskFile> files = formats::read_intact_files(floppy);
    const auto first_program = std::ranges::find_if(files, formats::is_auto_program);
    if (first_program == files.end()) return image;
    try {
        image.debug = formats::read_prg(first_program->bytes).debug;
    } catch (const Error& error) {
        fail(error.get_id(), "in {}, {}", first_program->path, error.what());
    }
    return image;
}

Image open_binary(ByteView file, const BinaryOptions& options, const formats::SymbolFile& symbols) {
    const std::optional<Cpu> cpu = options.cpu ? options.cpu : symbols.cpu;
    const std::optional<u32> origin = options.origin   ? options.origin
                                      : symbols.origin ? symbols.origin
                                                       : options.default_origin;
    if (!cpu || !origin) {
        fail<UsageError>(diag::missing_option,
                         "a .bin does not record its machine or load address; pass --machine and --origin, or assemble "
                         "it with --sym NAME.sym");
    }
    object::Program program = formats::read_bin(file, *cpu, *origin);
    if (origin == symbols.origin) program.entry = symbols.entry.value_or(*origin);
    return make_image(std::move(program));
}

object::Floppy decode_disk(ByteView file, Format format) {
    switch (format) {
    case Format::trd: return formats::read_trd_sectors(file);
    case Format::scl: return formats::read_trd_sectors(formats::write_trd(formats::read_scl(file)));
    case Format::msa: return formats::read_msa(file);
    case Format::dim: return formats::read_dim(file);
    default: return formats::read_st(file);
    }
}

object::Floppy read_disk_file(const Path& path, Format format) {
    const Bytes file = read_decompressed_file(path);
    return formats::attribute_errors_to_file(path.string(), [&] { return decode_disk(file, format); });
}

Image decode_image(ByteView file, Format format, const BinaryOptions& binary, const formats::SymbolFile& symbols) {
    switch (format) {
    case Format::bin: return open_binary(file, binary, symbols);
    case Format::tap: return make_image(formats::read_tap(file));
    case Format::tzx: return make_image(formats::read_tzx(file));
    case Format::sna: return make_image(formats::read_sna(file));
    case Format::z80: return make_image(formats::read_z80(file));
    case Format::szx: return make_image(formats::read_szx(file));
    case Format::prg: return make_image(formats::read_prg(file));
    case Format::st:
    case Format::msa:
    case Format::dim:
    case Format::trd:
    case Format::scl: break;
    }
    return make_image(decode_disk(file, format));
}

bool is_elf_path(const Path& path) { return get_extension(strip_gz_extension(path)) == ".elf"; }

bool is_intel_hex_path(const Path& path) {
    const std::string extension = get_extension(strip_gz_extension(path));
    return extension == ".hex" || extension == ".ihx";
}

object::Program read_elf_program(const Path& path, ByteView file) {
    return formats::attribute_errors_to_file(path.string(), [&] { return formats::read_elf_executable(file); });
}

/// Decodes `file`, which was read from `path`. wick reads ELF and Intel HEX files, but they have no Format, because
/// `write_image` does not produce them.
Image decode_file(const Path& path, ByteView file, const BinaryOptions& binary, const formats::SymbolFile& symbols) {
    if (is_elf_path(path)) return make_image(read_elf_program(path, file));
    if (is_intel_hex_path(path))
        return make_image(
            formats::read_intel_hex(as_text(file), binary.cpu.value_or(symbols.cpu.value_or(Cpu::z80)), path));
    const Format format = require_format(path, binary.cpu ? std::optional(Format::bin) : std::nullopt);
    BinaryOptions options = binary;
    if (get_extension(strip_gz_extension(path)) == ".rom" && file.size() == object::bank_size && !symbols.origin &&
        binary.cpu.value_or(Cpu::z80) == Cpu::z80) {
        options.cpu = Cpu::z80;
        options.default_origin = 0;
    }
    return formats::attribute_errors_to_file(path.string(),
                                             [&] { return decode_image(file, format, options, symbols); });
}

}  // namespace

std::optional<Path> find_symbol_file(const Path& image) {
    // ST programs often have upper-case names while the files beside them do not.
    const std::string name = strip_gz_extension(image).stem().string() + ".sym";
    const std::string sdcc_name = strip_gz_extension(image).stem().string() + ".noi";
    if (is_elf_path(image)) return std::nullopt;
    // SDCC's own .sym is a listing of one module's unrelocated symbols.
    for (const std::string& candidate_name : {sdcc_name, name, to_lower(name), to_upper(name)}) {
        std::error_code ignored_error;
        Path path = image.parent_path() / candidate_name;
        if (fs::is_regular_file(path, ignored_error)) return path;
    }
    return std::nullopt;
}

object::DebugInfo open_symbol_file(const Path& path, Cpu cpu) {
    const Bytes bytes = read_file(path);
    formats::SymbolFile file;
    if (formats::has_elf_signature(bytes)) {
        object::Program program = read_elf_program(path, bytes);
        file = {.debug = std::move(program.debug), .cpu = program.cpu};
    } else {
        file = formats::read_sym(as_text(bytes), path);
    }
    if (file.cpu.value_or(cpu) != cpu) {
        fail<UsageError>(diag::cpu_mismatch, "'{}' has the symbols of a {} program, but the program is for the {}",
                         path.string(), to_name(*file.cpu), to_name(cpu));
    }
    if (file.debug.symbols.empty()) {
        throw Error(diag::invalid_symbol_file, Location{path.string()},
                    "the file contains no symbols; expected lines such as 'name: EQU 0x8000' or '00008000 T name'");
    }
    if (cpu == Cpu::z80 || file.origin.value_or(0) != 0) {
        for (object::Symbol& symbol : file.debug.symbols) symbol.section.reset();
    }
    return std::move(file.debug);
}

bool is_image(const Path& path) {
    if (is_elf_path(path) || is_intel_hex_path(path)) return true;
    const std::optional<Format> format = find_format(path);
    if (format != Format::z80 || is_gzipped(path)) return format.has_value();
    return formats::is_z80_snapshot(read_file(path));
}

Bytes read_decompressed_file(const Path& path) {
    Bytes file = read_file(path);
    return is_gzipped(path)
               ? formats::attribute_errors_to_file(
                     path.string(), [&] { return formats::decompress_bytes(file, formats::DeflateContainer::gzip); })
               : file;
}

object::Floppy open_floppy(const Path& path) {
    reject_unsupported_format(path);
    return read_disk_file(path, require_floppy_format(path));
}

object::Floppy open_disk_image(const Path& path) {
    const std::optional<Format> format = find_format(path);
    return format == Format::trd || format == Format::scl ? read_disk_file(path, *format) : open_floppy(path);
}

std::optional<Image> find_saved_image(std::span<const OutputFile> outputs) {
    std::optional<Image> first_tape, first_disk;
    for (const OutputFile& output : outputs) {
        const std::optional<Format> format = find_format(output.path);
        if (!format || get_cpu(*format) != Cpu::z80) continue;
        try {
            Image image = decode_image(output.bytes, *format, {}, {});
            if (const auto* const disk = std::get_if<object::Floppy>(&image.medium)) {
                const bool has_program =
                    std::ranges::contains(formats::read_trd(disk->bytes).files, 'B', &formats::TrdosFile::type);
                if (!first_disk && has_program) first_disk = std::move(image);
                continue;
            }
            const auto* const tape = std::get_if<object::Tape>(&image.medium);
            if (tape == nullptr) return image;
            const auto header = tape->blocks.empty() ? std::nullopt : formats::parse_tape_header(tape->blocks.front());
            if (!first_tape && header && header->type == formats::TapeFileType::program) first_tape = std::move(image);
        } catch (const Error&) {
            continue;  // SAVEBIN can write a part of an image.
        }
    }
    return first_tape ? first_tape : first_disk;
}

Image open_image(const Path& path, const BinaryOptions& binary) {
    reject_unsupported_format(path);
    const Bytes file = read_decompressed_file(path);
    const std::optional<Path> symbol_path = find_symbol_file(path);
    formats::SymbolFile symbols =
        symbol_path ? formats::read_sym(as_text(read_file(*symbol_path)), *symbol_path) : formats::SymbolFile();
    Image image = decode_file(path, file, binary, symbols);
    if (!symbol_path || symbols.cpu.value_or(image.cpu) != image.cpu) return image;

    image.unverified_symbol_file = symbol_path;
    for (const formats::ImageChecksum& checksum : symbols.images) {
        if (checksum.extension != get_extension(path)) continue;
        const bool is_same_file = checksum.crc == formats::compute_crc32(file);
        if (is_same_file) image.unverified_symbol_file.reset();
        if (is_same_file || checksum.is_saved_by_source) continue;
        throw Error(
            diag::stale_symbol_file, {symbol_path->string()},
            fmt::format("the symbol file belongs to another build of '{}'; regenerate it with --sym, or delete it",
                        path.string()));
    }
    if (const auto* program = std::get_if<object::Program>(&image.medium);
        program != nullptr && !program->relocatable) {
        for (object::Symbol& symbol : symbols.debug.symbols) symbol.section.reset();
    }
    image.debug = std::move(symbols.debug);
    // The symbol file's machine overrides the image's, except for a snapshot, which records its own.
    if (symbols.model && !std::holds_alternative<object::Snapshot>(image.medium)) image.model = symbols.model;
    return image;
}

}  // namespace wick::linker
