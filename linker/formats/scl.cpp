// A .scl is a signature, a file count, the catalogue entries without their positions, the files' sectors, and the sum
// of all those bytes.

#include "linker/formats/scl.hpp"

#include <numeric>

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view scl_signature = "SINCLAIR";

}  // namespace

// The checksum is not verified, because many programs write a wrong one or none, and no emulator rejects those files.
TrdosDisk read_scl(ByteView file) {
    ByteReader reader(file);
    reader.expect_signature(scl_signature, "an SCL archive");
    TrdosDisk disk;
    std::vector<std::size_t> sizes;
    for (u32 remaining_count = reader.read_u8("the file count"); remaining_count != 0; --remaining_count) {
        ByteReader entry = reader.read_region(trdos_descriptor_size, "an entry");
        disk.files.push_back(read_trdos_descriptor(entry));
        sizes.push_back(std::size_t{entry.read_u8()} * object::trdos_sector_size);
    }
    for (std::size_t i = 0; i < sizes.size(); ++i)
        append(disk.files[i].bytes, reader.read_bytes(sizes[i], fmt::format("file {}", i + 1)));
    return disk;
}

Bytes write_scl(const TrdosDisk& disk) {
    // Reading the files back from a disk checks that they fit, and pads them to whole sectors.
    std::vector<TrdosFile> files = read_trd(write_trd(disk)).files;
    std::erase_if(files, [](const TrdosFile& file) { return file.is_deleted(); });
    Bytes archive = to_bytes(scl_signature);
    archive.push_back(static_cast<u8>(files.size()));
    for (const TrdosFile& file : files) append_trdos_descriptor(archive, file);
    for (const TrdosFile& file : files) append(archive, file.bytes);
    append_le(archive, std::accumulate(archive.begin(), archive.end(), u32{0}), 4);
    return archive;
}

}  // namespace wick::linker::formats
