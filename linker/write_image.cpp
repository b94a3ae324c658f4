// Encodes a linked program or a floppy in the format that the output path selects.

#include <algorithm>

#include "linker/diagnostic_ids.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/deflate.hpp"
#include "linker/formats/dim.hpp"
#include "linker/formats/errors.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/msa.hpp"
#include "linker/formats/prg.hpp"
#include "linker/formats/scl.hpp"
#include "linker/formats/sna.hpp"
#include "linker/formats/szx.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/formats/z80.hpp"
#include "linker/image.hpp"
#include "linker/loaders/loader.hpp"

namespace wick::linker {
namespace {

Bytes compress_if_gzipped(const Path& path, Bytes bytes) {
    return is_gzipped(path) ? formats::compress_bytes(bytes, formats::DeflateContainer::gzip) : std::move(bytes);
}

/// Returns the stem of `path`, reduced to the characters that both machines display correctly.
std::string make_title(const Path& path) {
    std::string title = strip_gz_extension(path).stem().string();
    std::erase_if(title, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_' && c != '-'; });
    return title.empty() ? "program" : title;
}

Bytes encode_floppy(const object::Floppy& floppy, Format format) {
    switch (format) {
    case Format::scl: return formats::write_scl(formats::read_trd(floppy.bytes));
    case Format::msa: return formats::write_msa(floppy);
    case Format::dim: return formats::write_dim(floppy);
    default: return floppy.bytes;
    }
}

object::Tape make_image_tape(const object::Program& program, const std::string& title, const ImageOptions& options) {
    if (!options.no_loader) return loaders::make_tape(program, title, options.screen);
    if (!options.screen.empty())
        fail<UsageError>(diag::conflicting_options,
                         "--screen conflicts with --no-loader: only the loader can show a loading screen");
    const auto is_paged = [](const object::Segment& segment) {
        return !segment.bytes.empty() && segment.bank != no_bank;
    };
    if (std::ranges::any_of(program.segments, is_paged))
        fail(diag::format_limitation,
             "the program uses paged banks, which only the loader can fill; remove --no-loader");
    object::Tape tape;
    formats::add_tape_file(tape, {.name = title, .parameter1 = static_cast<u16>(formats::find_origin(program))},
                           formats::write_bin(program));
    return tape;
}

/// Returns the snapshot of `program`. Throws Error if its stack would be in ROM.
object::Snapshot make_checked_snapshot(const object::Program& program, ByteView screen) {
    object::Snapshot snapshot = loaders::make_snapshot(program, screen);
    if (static_cast<u16>(snapshot.sp - 2) >= 0x4000 && snapshot.sp != 1) return snapshot;
    fail(diag::snapshot_stack,
         "the program fills the RAM, so the snapshot has no space for a stack; leave 8 bytes free, or make the first "
         "instruction, at ${:04X}, LD SP with an address in RAM",
         snapshot.pc);
}

Bytes encode_program(const object::Program& program, Format format, const std::string& title,
                     const ImageOptions& options) {
    const ByteView screen = options.screen;
    if (const std::optional<Cpu> cpu = get_cpu(format); cpu && cpu != program.cpu) {
        fail(diag::cpu_mismatch, "the output format is for {} code, but the program is {} code; use another extension",
             to_name(*cpu), to_name(program.cpu));
    }
    switch (format) {
    case Format::bin: return formats::write_bin(program);
    case Format::tap: return formats::write_tap(make_image_tape(program, title, options));
    case Format::tzx: return formats::write_tzx(make_image_tape(program, title, options));
    case Format::sna: return formats::write_sna(make_checked_snapshot(program, screen));
    case Format::z80: return formats::write_z80(make_checked_snapshot(program, screen));
    case Format::szx: return formats::write_szx(make_checked_snapshot(program, screen));
    case Format::trd: return formats::write_trd(loaders::make_trdos_disk(program, title, screen));
    case Format::scl: return formats::write_scl(loaders::make_trdos_disk(program, title, screen));
    case Format::prg: return formats::write_prg(program);
    case Format::st:
    case Format::msa:
    case Format::dim: break;
    }
    const formats::DiskFile file{fmt::format("AUTO/{:.8}.PRG", title), formats::write_prg(program)};
    return encode_floppy(formats::make_floppy({&file, 1}), format);
}

}  // namespace

Bytes write_image(const object::Program& program, const Path& path, const ImageOptions& options) {
    const Format format = require_format(path, options.format);
    // pasmo uses the output path, as typed, for the name of a CODE file without a loader.
    const bool is_code_only = options.no_loader && (format == Format::tap || format == Format::tzx);
    const std::string title = !options.title.empty() ? options.title : is_code_only ? path.string() : make_title(path);
    return compress_if_gzipped(path, formats::attribute_errors_to_file(path.string(), [&] {
                                   return encode_program(program, format, title, options);
                               }));
}

Bytes write_floppy(const object::Floppy& floppy, const Path& path) {
    const bool is_trdos = floppy.kind == object::FloppyKind::trdos;
    const Format format = is_trdos ? find_format(path).value_or(Format::bin) : require_floppy_format(path);
    if (is_trdos && format != Format::trd && format != Format::scl) {
        fail<UsageError>(diag::unknown_image_format, "the extension of '{}' is not a TR-DOS format; use .trd or .scl",
                         path.string());
    }
    return compress_if_gzipped(path, encode_floppy(floppy, format));
}

}  // namespace wick::linker
