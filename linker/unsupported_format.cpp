// Recognises the files that are images in a format that wick does not read.

#include <algorithm>

#include "linker/diagnostic_ids.hpp"
#include "linker/image.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker {
namespace {

struct ForeignFormat {
    std::string_view extensions;
    std::string_view description;
};

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {".dsk", "a +3 or CPC disk image"},
    {".stx", "a Pasti image of a copy-protected ST floppy"},
    {".ipf .ctr .scp .hfe .stt .stw .td0", "a track-level floppy image"},
    {".fdi .udi", "a track-level TR-DOS disk image"},
    {".$b .$c", "a Hobeta file"},
    {".mgt .opd .opu .d40 .d80", "a disk image for another Spectrum disk interface"},
    {".mdr", "a Microdrive cartridge"},
    {".dck", "a Timex cartridge"},
    {".pzx .csw .wav .voc", "a tape recording"},
    {".rzx", "an input recording"},
    {".slt .sp .snx .zxs .nex", "a snapshot"},
    {".zip .7z .rar .lzh .lha .arc .zoo .tar .bz2 .xz", "an archive, which must be unpacked first"},
});

}  // namespace

void reject_unsupported_format(const Path& path) {
    const std::string extension = get_extension(strip_gz_extension(path));
    for (const ForeignFormat& format : foreign_formats) {
        if (find_format(path) || !std::ranges::contains(split(format.extensions, ' '), extension)) continue;
        throw Error(diag::unsupported_image_format, {path.string()},
                    fmt::format("a {} file is {}; wick reads .elf, .hex, .ihx, .rom, {}", extension, format.description,
                                list_format_extensions()));
    }
}

}  // namespace wick::linker
