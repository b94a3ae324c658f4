#pragma once

#include "linker/formats/byte_reader.hpp"
#include "linker/object/object.hpp"

namespace wick::linker::formats {

/// The section for data that ELF has no fields for: banks and other placement constraints, source lines, the entry
/// point and symbol kinds. Other linkers discard it.
constexpr std::string_view notes_section = ".wick";

Bytes write_notes(const object::Object& object);
/// Adds the data in `notes` to `object`, which was read from the standard sections.
void read_notes(ByteReader notes, object::Object& object);

}  // namespace wick::linker::formats
