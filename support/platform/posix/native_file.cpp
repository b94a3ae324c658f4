#include "support/platform/native_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>

namespace wick {
namespace {

NativeFileStatus to_native_status(const struct stat& status) {
    return {.identity = {static_cast<u64>(status.st_dev), status.st_ino},
            .is_regular = S_ISREG(status.st_mode),
            .is_directory = S_ISDIR(status.st_mode),
            .permissions = status.st_mode & 0777U,
            .size = static_cast<u64>(status.st_size)};
}

}  // namespace

std::optional<NativeFileStatus> get_native_status(const Path& path) {
    struct stat status{};
    return ::stat(path.c_str(), &status) == 0 ? std::optional(to_native_status(status)) : std::nullopt;
}

std::optional<NativeFileStatus> get_native_status(int descriptor) {
    struct stat status{};
    return ::fstat(descriptor, &status) == 0 ? std::optional(to_native_status(status)) : std::nullopt;
}

int open_descriptor(const Path& path, int flags) { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); }

void set_permissions(int descriptor, u32 permissions) { ::fchmod(descriptor, static_cast<mode_t>(permissions)); }

std::string get_file_name_key(const Path& name) {
#ifdef __APPLE__
    return to_lower(name.native());  // as on a default APFS volume
#else
    return name.native();
#endif
}

bool can_replace_file(const Path& /*target*/) { return true; }

bool replace_file(const Path& source, const Path& target) { return std::rename(source.c_str(), target.c_str()) == 0; }

bool has_reserved_name(const Path& /*directory*/, std::string_view /*relative_path*/) { return false; }

}  // namespace wick
