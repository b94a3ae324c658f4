#pragma once

#include <string>
#include <vector>

#include "support/bytes.hpp"

namespace wick::linker::formats {

struct ArchiveMember {
    std::string name;
    ByteView bytes;
};

bool is_archive(ByteView file);
/// Returns the members of a GNU or BSD archive, excluding its index. Their bytes point into `file`.
std::vector<ArchiveMember> read_ar(ByteView file);

}  // namespace wick::linker::formats
