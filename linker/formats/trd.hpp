#pragma once

#include <optional>
#include <string>
#include <vector>

#include "linker/object/media.hpp"

namespace wick::linker::formats {

/// A file of TR-DOS, the operating system of the Beta Disk interface.
struct TrdosFile {
    std::string name;  ///< truncated or padded to eight characters
    char type = 'C';
    u16 start = 0;   ///< the load address of code; the total length of a BASIC program ('B')
    u16 length = 0;  ///< the length in the catalogue; for a BASIC program, without its variables
    Bytes bytes;     ///< the stored data, which may exceed `length`; read back as whole sectors

    bool is_deleted() const { return name.starts_with('\1'); }
};

struct TrdosDisk {
    std::string label;
    std::vector<TrdosFile> files;  ///< in catalogue order; a deleted file's name starts with the byte 1
    Bytes previous_image;          ///< if not empty, it supplies the sectors that neither the catalogue nor a file uses
};

/// Returns the file for a BASIC `program`, with an autostart trailer if `start_line` is set.
TrdosFile make_trdos_program(std::string name, ByteView program, std::optional<u16> start_line);

/// Returns a double-sided 80-track image. Throws Error if the files do not fit.
Bytes write_trd(const TrdosDisk& disk);
TrdosDisk read_trd(ByteView file);
/// Reads a .trd without examining its files. The sectors that a short image omits are filled with zeros.
object::Floppy read_trd_sectors(ByteView file);

class ByteReader;

/// The size of a catalogue entry without the file's position: the name, type, start, length and sector count.
constexpr std::size_t trdos_descriptor_size = 14;
void append_trdos_descriptor(Bytes& destination, const TrdosFile& file);
/// Reads a descriptor up to its sector count.
TrdosFile read_trdos_descriptor(ByteReader& entry);

/// Returns `file` with a Hobeta header.
Bytes write_hobeta(const TrdosFile& file);

}  // namespace wick::linker::formats
