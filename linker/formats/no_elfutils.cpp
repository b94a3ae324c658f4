// Replaces elf_executable.cpp in a build without elfutils.
#include "linker/formats/diagnostic_ids.hpp"
#include "linker/formats/elf_executable.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {

object::Program read_elf_executable(ByteView /*file*/) {
    fail(diag::unsupported_elf_object,
         "this build of wick has no elfutils, which it needs to read a linked ELF file; convert the file to another "
         "format");
}

}  // namespace wick::linker::formats
