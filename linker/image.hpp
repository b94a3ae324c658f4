#pragma once

#include "linker/link.hpp"
#include "linker/object/media.hpp"
#include "support/files.hpp"

namespace wick::linker {

enum class Format : u8 { bin, tap, tzx, sna, z80, szx, trd, scl, prg, st, msa, dim };
constexpr auto format_names = std::to_array<std::string_view>(
    {"bin", "tap", "tzx", "sna", "z80", "szx", "trd", "scl", "prg", "st", "msa", "dim"});

/// Returns the extensions of all formats, as a list for a message.
std::string list_format_extensions();
/// Throws Error, listing the supported formats, if the extension of `path` is that of a known, unsupported one.
void reject_unsupported_format(const Path& path);

/// Returns whether `path` ends in .gz.
bool is_gzipped(const Path& path);
/// Returns `path` without a final .gz.
Path strip_gz_extension(const Path& path);

/// Returns the format that the extension of `path` selects, ignoring letter case and a final .gz.
std::optional<Format> find_format(const Path& path);
/// Returns the format of `path`, otherwise `fallback`. Throws UsageError if there is neither.
Format require_format(const Path& path, std::optional<Format> fallback = {});
/// Returns the format of `path`. Throws UsageError unless it is .st, .msa or .dim.
Format require_floppy_format(const Path& path);
/// Returns the CPU whose code `format` holds, or nullopt for .bin, which holds either.
std::optional<Cpu> get_cpu(Format format);
/// Returns the layout with which a program must be linked for `format`.
Layout get_layout(Format format);

/// Returns whether `path` is an image and not a source. A .z80 file may be either, so its contents are examined.
bool is_image(const Path& path);

struct ImageOptions {
    std::string title;             ///< the name on a tape or disk; by default the file's stem
    std::optional<Format> format;  ///< for a path whose extension selects no format
    Bytes screen;                  ///< a Spectrum loading screen, or empty
    bool no_loader = false;        ///< a tape is a single CODE file with the bytes of the .bin
};

/// Encodes `program` in the format that the extension of `path` selects. Writes no file. Throws Error.
Bytes write_image(const object::Program& program, const Path& path, const ImageOptions& options = {});

/// Encodes `floppy` in the format that `path` selects. Writes no file. Throws UsageError if that is for another
/// machine.
Bytes write_floppy(const object::Floppy& floppy, const Path& path);

/// A decoded image and its symbols.
struct Image {
    object::Medium medium;
    Cpu cpu = Cpu::z80;
    std::optional<Model> model;  ///< set if the image or its symbol file specifies one
    object::DebugInfo debug;     ///< from NAME.sym, otherwise from the image (or its first AUTO program)
    /// The symbol file from which `debug` was read, unless it records the checksum of this image.
    std::optional<Path> unverified_symbol_file;
};

/// The properties that a .bin does not record. Unset ones are taken from NAME.sym beside it.
struct BinaryOptions {
    std::optional<Cpu> cpu;
    std::optional<u32> origin;
    std::optional<u32> default_origin;  ///< used if neither `origin` nor NAME.sym has one
};

/// Returns the path of the NAME.sym beside `image`, which `open_image` reads, or nullopt if there is none.
std::optional<Path> find_symbol_file(const Path& image);

/// Reads a symbol file other than an image's own, for a program for `cpu`. Symbols keep their section only if the
/// addresses are relative to a load address.
object::DebugInfo open_symbol_file(const Path& path, Cpu cpu);

/// Reads the file at `path`, and decompresses it if its name ends in .gz.
Bytes read_decompressed_file(const Path& path);

/// Reads a .st, .msa or .dim, which may be gzipped.
object::Floppy open_floppy(const Path& path);
/// Reads an ST floppy as `open_floppy` does, or a .trd or .scl.
object::Floppy open_disk_image(const Path& path);

/// Returns the first Spectrum snapshot or disk among the `outputs` of a source, otherwise its first tape that starts
/// with a BASIC program.
std::optional<Image> find_saved_image(std::span<const OutputFile> outputs);

/// Reads an image in any format, which may be gzipped. Throws Error with the offset and the cause of any corruption.
Image open_image(const Path& path, const BinaryOptions& binary = {});

}  // namespace wick::linker
