// A .dim is a 32-byte header with the geometry, followed by the sectors as in a .st.

#include "linker/formats/dim.hpp"

#include "linker/formats/byte_reader.hpp"
#include "linker/formats/st.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view dim_signature = "BB";
constexpr std::size_t dim_header_size = 32;
enum DimField : u8 {
    dim_omits_free_sectors = 3,
    dim_last_side = 6,
    dim_sector_count = 8,
    dim_first_track = 10,
    dim_last_track = 12,
    dim_is_high_density = 13,
};

}  // namespace

object::Floppy read_dim(ByteView file) {
    ByteReader(file).expect_signature(dim_signature, "a DIM image");
    ByteReader reader(file);
    const ByteView header = reader.read_bytes(dim_header_size, "the header");
    if (header[dim_omits_free_sectors] != 0 || header[dim_first_track] != 0) {
        fail_at_offset(diag::invalid_floppy_image,
                       header[dim_first_track] != 0 ? dim_first_track : dim_omits_free_sectors,
                       "the image holds only selected sectors, which is not supported; save all sectors from track 0");
    }
    object::Floppy floppy{header[dim_last_side] + 1U, header[dim_last_track] + 1U, header[dim_sector_count]};
    const ByteView sectors = reader.read_remaining();
    // Some programs leave the geometry in the header wrong or empty.
    if (floppy.sides > 2 || floppy.tracks > object::max_track_count || floppy.sectors > object::max_sectors_per_track ||
        sectors.empty() || sectors.size() != floppy.get_capacity()) {
        return read_st(sectors);
    }
    append(floppy.bytes, sectors);
    return floppy;
}

Bytes write_dim(const object::Floppy& floppy) {
    Bytes file = to_bytes(dim_signature);
    file.resize(dim_header_size);
    file[dim_last_side] = static_cast<u8>(floppy.sides - 1);
    file[dim_sector_count] = static_cast<u8>(floppy.sectors);
    file[dim_last_track] = static_cast<u8>(floppy.tracks - 1);
    file[dim_is_high_density] = floppy.sectors > 11 ? 1 : 0;
    append(file, floppy.bytes);
    return file;
}

}  // namespace wick::linker::formats
