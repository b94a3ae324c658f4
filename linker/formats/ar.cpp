// An ar archive is a signature and its members. Each member follows a 60-byte text header and is padded to an even
// size.

#include "linker/formats/ar.hpp"

#include <charconv>

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view archive_signature = "!<arch>\n", thin_signature = "!<thin>\n";
constexpr std::size_t max_member_name_length = 255;

std::size_t parse_decimal(std::string_view field, std::size_t offset) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
    if (error != std::errc() || end != field.data() + field.size())
        fail_at_offset(diag::invalid_archive, offset, "the member header has '{}' where a decimal number is expected",
                       field);
    return value;
}

/// Checks the member offsets in the symbol `index`, to detect an archive that is truncated between two members.
void check_index(ByteReader index, std::size_t file_size) {
    for (u32 count = index.read_be32("the index"); count != 0; --count) {
        const u32 member = index.read_be32("the index");
        if (member >= file_size)
            fail_at_offset(diag::truncated_file, file_size,
                           "the archive is truncated: its index lists a member at offset {}", member);
    }
}

}  // namespace

bool is_archive(ByteView file) {
    return as_text(file).starts_with(archive_signature) || as_text(file).starts_with(thin_signature);
}

std::vector<ArchiveMember> read_ar(ByteView file) {
    if (as_text(file).starts_with(thin_signature))
        fail_at_offset(diag::invalid_archive, 0,
                       "thin archives are not supported; create the archive without the 'T' modifier");
    ByteReader reader(file);
    reader.expect_signature(archive_signature, "an archive");
    std::vector<ArchiveMember> members;
    std::string_view long_names;
    while (reader.get_remaining_size() != 0) {
        const std::size_t offset = reader.get_offset();
        const ByteView header = reader.read_bytes(60, "a member's header");
        if (!as_text(header).ends_with("`\n"))
            fail_at_offset(diag::invalid_archive, offset, "the member header does not end with the bytes $60 $0A");
        std::string name = strip_padding(header.first(16));
        ByteReader body =
            reader.read_region(parse_decimal(strip_padding(header.subspan(48, 10)), offset + 48), "a member");
        if (body.get_remaining_size() % 2 != 0 && reader.get_remaining_size() != 0) reader.skip_bytes(1);

        if (name == "/") check_index(body, file.size());
        if (name == "//") long_names = as_text(body.read_remaining());
        if (name == "/" || name == "//" || name == "/SYM64/") continue;
        if (name.starts_with("#1/")) {
            name = strip_padding(body.read_bytes(parse_decimal(name.substr(3), offset), "a member's name"));
        } else if (name.starts_with('/')) {
            const std::size_t start = parse_decimal(name.substr(1), offset);
            if (start >= long_names.size())
                fail_at_offset(diag::invalid_archive, offset, "the member's name offset {} is outside the name table",
                               start);
            const std::string_view rest = long_names.substr(start, max_member_name_length);
            name = rest.substr(0, rest.find('\n'));
        }
        if (name.ends_with('/')) name.pop_back();
        if (!name.starts_with("__.SYMDEF") && name != "__.LIBDEP") members.push_back({name, body.read_remaining()});
    }
    return members;
}

}  // namespace wick::linker::formats
