#include "bench/session/disks.hpp"

#include <algorithm>

#include "linker/formats/atari_charset.hpp"
#include "linker/formats/errors.hpp"
#include "linker/formats/fat.hpp"
#include "linker/formats/prg.hpp"

namespace wick::bench::session {

linker::object::Floppy open_disk(const Path& path, Cpu cpu) {
    linker::object::Floppy disk = linker::open_disk_image(path);
    if (disk.get_cpu() == cpu) return disk;
    fail<UsageError>(diag::cpu_mismatch, "'{}' is {}", path.string(),
                     cpu == Cpu::z80 ? "an ST floppy, but a Spectrum needs a .trd or a .scl"
                                     : "a TR-DOS disk, but an ST needs a .st, a .msa or a .dim");
}

std::optional<linker::Image> open_program_on_disk(const Path& disk_path, const Path& path) {
    if (linker::find_format(path) != linker::Format::prg) return std::nullopt;
    const linker::object::Floppy disk = open_disk(disk_path, Cpu::m68000);
    std::string name = linker::formats::convert_utf8_to_atari(path.generic_string());
    std::ranges::replace(name, '\\', '/');
    return linker::formats::attribute_errors_to_file(disk_path.string(), [&]() -> std::optional<linker::Image> {
        for (const linker::formats::DiskFile& file : linker::formats::read_intact_files(disk)) {
            if (!equals_ignoring_case(file.path, name)) continue;
            const linker::object::Program program = linker::formats::read_prg(file.bytes);
            return linker::Image{.medium = program, .cpu = program.cpu, .debug = program.debug};
        }
        return std::nullopt;
    });
}

}  // namespace wick::bench::session
