// Checked access to the sections of a file that libelf has opened.
#pragma once

#include <libelf.h>

#include <span>
#include <vector>

#include "linker/formats/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"

namespace wick::linker::formats {

template <typename Result>
Result* require_elf_result(Result* result) {
    if (result == nullptr) fail(diag::invalid_elf_object, "the ELF file is damaged: {}", elf_errmsg(-1));
    return result;
}

/// Returns the contents of `section`, which libelf has converted to the host's byte order.
template <typename Entry>
std::span<const Entry> get_section_entries(Elf_Scn* section) {
    const Elf_Data* data = require_elf_result(elf_getdata(section, nullptr));
    return data->d_buf == nullptr ? std::span<const Entry>()
                                  : std::span(static_cast<const Entry*>(data->d_buf), data->d_size / sizeof(Entry));
}

inline const Elf32_Shdr& get_section_header(Elf_Scn* section) { return *require_elf_result(elf32_getshdr(section)); }

/// Returns the sections whose header satisfies `is_selected`.
template <typename Predicate>
std::vector<Elf_Scn*> list_elf_sections(Elf* elf, Predicate is_selected) {
    std::vector<Elf_Scn*> sections;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
        if (is_selected(get_section_header(section))) sections.push_back(section);
    }
    return sections;
}

}  // namespace wick::linker::formats
