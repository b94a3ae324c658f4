#include "linker/inputs.hpp"

#include "linker/formats/ar.hpp"
#include "linker/formats/elf.hpp"
#include "linker/formats/errors.hpp"

namespace wick::linker {
namespace {

object::Object read_object(ByteView file, const std::string& name) {
    object::Object object = formats::attribute_errors_to_file(name, [&] { return formats::read_elf(file); });
    object.name = name;
    return object;
}

}  // namespace

std::vector<object::Object> read_objects(std::span<const Path> paths, const LinkOptions& options) {
    std::vector<object::Object> objects, library;
    for (const Path& path : paths) {
        const Bytes file = read_file(path);
        if (!formats::is_archive(file)) {
            objects.push_back(read_object(file, path.string()));
            continue;
        }
        for (const formats::ArchiveMember& member :
             formats::attribute_errors_to_file(path.string(), [&] { return formats::read_ar(file); })) {
            library.push_back(read_object(member.bytes, fmt::format("{}({})", path.string(), member.name)));
        }
    }
    if (!library.empty()) extract_archive_members(objects, std::move(library), options);
    return objects;
}

}  // namespace wick::linker
