// Maps file extensions to image formats, and formats to CPUs and layouts.

#include "linker/diagnostic_ids.hpp"
#include "linker/image.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker {

bool is_gzipped(const Path& path) { return get_extension(path) == ".gz"; }
Path strip_gz_extension(const Path& path) { return is_gzipped(path) ? path.parent_path() / path.stem() : path; }

std::string list_format_extensions() {
    std::string list;
    for (const std::string_view name : format_names) {
        list += fmt::format("{}.{}", list.empty() ? "" : name == format_names.back() ? " or " : ", ", name);
        if (name == "prg") list += ", .tos, .ttp";
    }
    return list;
}

std::optional<Format> find_format(const Path& path) {
    const std::string extension = get_extension(strip_gz_extension(path));
    if (extension == ".tos" || extension == ".ttp" || extension == ".app") return Format::prg;
    if (extension == ".rom" || extension == ".img") return Format::bin;
    return extension.empty() ? std::nullopt : parse_name<Format>(format_names, extension.substr(1));
}

Format require_format(const Path& path, std::optional<Format> fallback) {
    if (const std::optional<Format> format = find_format(path)) return *format;
    if (fallback) return *fallback;
    fail<UsageError>(diag::unknown_image_format, "the extension of '{}' is not a known image format; use {}",
                     path.string(), list_format_extensions());
}

Format require_floppy_format(const Path& path) {
    const Format format = find_format(path).value_or(Format::bin);
    if (format < Format::st)
        fail<UsageError>(diag::unknown_image_format,
                         "the extension of '{}' is not a floppy format; use .st, .msa or .dim", path.string());
    return format;
}

std::optional<Cpu> get_cpu(Format format) {
    if (format == Format::bin) return std::nullopt;
    return format >= Format::prg ? Cpu::m68000 : Cpu::z80;
}

Layout get_layout(Format format) { return format >= Format::prg ? Layout::tos : Layout::absolute; }

}  // namespace wick::linker
