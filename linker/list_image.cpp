// Formats the directory of a floppy, a tape or a TR-DOS disk.

#include <algorithm>

#include "linker/disk.hpp"
#include "linker/formats/atari_charset.hpp"
#include "linker/formats/errors.hpp"
#include "linker/formats/scl.hpp"
#include "linker/formats/tap.hpp"
#include "linker/formats/trd.hpp"
#include "linker/formats/tzx.hpp"
#include "linker/image.hpp"
#include "support/message_format.hpp"

namespace wick::linker {
namespace {

std::string list_floppy(const object::Floppy& floppy) {
    const std::string geometry =
        fmt::format("{}, {} tracks, {} sectors{}", format_count(floppy.sides, "side"), floppy.tracks, floppy.sectors,
                    formats::is_bootable(floppy) ? ", executable boot sector" : "");
    std::string text;
    for (const formats::DiskFile& file : formats::read_floppy_files(floppy)) {
        const std::string path = formats::convert_atari_to_utf8(file.path);
        text += file.is_directory() ? fmt::format("{:8}  {}/\n", "", path)
                                    : fmt::format("{:8}  {}\n", file.bytes.size(), path);
    }
    return text + fmt::format("{:8}  bytes free; {}\n", formats::count_free_bytes(floppy), geometry);
}

std::string to_printable(std::string name) {
    std::ranges::replace_if(name, [](char c) { return static_cast<u8>(c) < ' ' || static_cast<u8>(c) > '~'; }, '?');
    return name;
}

std::string list_tape(const object::Tape& tape) {
    constexpr std::array<std::string_view, 4> type_names{"program", "numbers", "characters", "code"};
    std::string text;
    for (std::size_t i = 0; i < tape.blocks.size(); ++i) {
        const std::optional<formats::TapeHeader> header = formats::parse_tape_header(tape.blocks[i]);
        if (!header) {
            text += fmt::format("{:8}  {:10}  flag {}\n", std::max<std::size_t>(tape.blocks[i].size(), 2) - 2, "",
                                tape.blocks[i][0]);
            continue;
        }
        text += fmt::format("{:8}  {:10}  {}", header->length, to_printable(header->name),
                            type_names[static_cast<std::size_t>(header->type)]);
        text += header->type == formats::TapeFileType::code ? fmt::format(" at {}\n", header->parameter1) : "\n";
        if (i + 1 < tape.blocks.size() && tape.blocks[i + 1].size() == header->length + 2U) ++i;
    }
    return text;
}

std::string list_trdos(const formats::TrdosDisk& disk) {
    std::string text;
    for (const formats::TrdosFile& file : disk.files) {
        if (file.is_deleted()) continue;
        text += fmt::format("{:8}  {}", file.length, to_printable(file.name + '.' + file.type));
        text += file.type == 'C' ? fmt::format(" at {}\n", file.start) : "\n";
    }
    return text;
}

}  // namespace

std::string list_image(const Path& path) {
    return formats::attribute_errors_to_file(path.string(), [&] {
        const std::optional<Format> format = find_format(path);
        if (format == Format::tap) return list_tape(formats::read_tap(read_decompressed_file(path)));
        if (format == Format::tzx) return list_tape(formats::read_tzx(read_decompressed_file(path)));
        if (format == Format::trd) return list_trdos(formats::read_trd(read_decompressed_file(path)));
        if (format == Format::scl) return list_trdos(formats::read_scl(read_decompressed_file(path)));
        return list_floppy(open_floppy(path));
    });
}

}  // namespace wick::linker
