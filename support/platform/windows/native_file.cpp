#include "support/platform/native_file.hpp"

#include <fcntl.h>
#include <io.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "support/platform/windows/win32.hpp"

namespace wick {
namespace {

/// Returns the descriptor of the standard stream that `path` names on Unix, or -1. Portable Makefiles use these names.
int find_standard_descriptor(const Path& path) {
    constexpr std::array<std::string_view, 3> names{"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    const auto name = std::ranges::find(names, path.native());
    return name == names.end() ? -1 : static_cast<int>(name - names.begin());
}

void set_errno_from_last_error() { errno = get_last_error().value(); }

NativeFileStatus read_handle_status(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION information{};
    if (::GetFileType(handle) != FILE_TYPE_DISK || !::GetFileInformationByHandle(handle, &information)) return {};
    const bool is_directory = (information.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return {.identity = {information.dwVolumeSerialNumber,
                         u64{information.nFileIndexHigh} << 32 | information.nFileIndexLow},
            .is_regular = !is_directory,
            .is_directory = is_directory,
            .size = u64{information.nFileSizeHigh} << 32 | information.nFileSizeLow};
}

std::string fold_letter_case(std::wstring text) {
    const auto size = static_cast<int>(text.size());
    ::LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, text.data(), size, text.data(), size);
    return to_utf8(text);
}

/// Calls `operation` until it succeeds, for up to a second if the file is locked: virus scanners open new files
/// briefly.
template <typename Operation>
bool retry_while_locked(Operation operation) {
    for (DWORD delay_ms = 1; !operation(); delay_ms *= 2) {
        set_errno_from_last_error();
        if (delay_ms > 512 || (errno != EBUSY && errno != EACCES)) return false;
        ::Sleep(delay_ms);
    }
    return true;
}

/// Windows versions differ in whether an extension makes a device name ordinary, so this covers them all.
bool is_device_name(std::string_view name) {
    constexpr std::array<std::string_view, 6> devices{"AUX", "CON", "CONIN$", "CONOUT$", "NUL", "PRN"};
    const std::string stem = to_upper(trim(name.substr(0, name.find('.'))));
    if (!stem.starts_with("COM") && !stem.starts_with("LPT")) return std::ranges::contains(devices, stem);
    const std::wstring number = to_utf16(stem.substr(3));
    return number.size() == 1 && std::wstring_view(L"0123456789\u00B9\u00B2\u00B3").contains(number.front());
}

bool is_short_name_alias(const Path& path) {
    WIN32_FIND_DATAW entry{};
    const HANDLE search = ::FindFirstFileW(to_native_path(path).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) return false;
    ::FindClose(search);
    return fold_letter_case(entry.cFileName) != fold_letter_case(to_utf16(path.filename().native()));
}

}  // namespace

std::optional<NativeFileStatus> get_native_status(const Path& path) {
    const std::wstring native_path = to_native_path(path);
    if (find_standard_descriptor(path) >= 0 || is_device_path(native_path)) return NativeFileStatus{};
    const FileHandle handle = open_handle(native_path, FILE_READ_ATTRIBUTES);
    if (!handle) {
        set_errno_from_last_error();
        return std::nullopt;
    }
    NativeFileStatus status = read_handle_status(handle.get());
    // Some network and virtual drives give every file the index 0.
    if (status.identity.second == 0) status.identity.second = std::hash<std::string>()(fold_letter_case(native_path));
    return status;
}

std::optional<NativeFileStatus> get_native_status(int descriptor) {
    return read_handle_status(reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor)));
}

int open_descriptor(const Path& path, int flags) {
    if (const int descriptor = find_standard_descriptor(path); descriptor >= 0) return ::_dup(descriptor);
    FileHandle handle =
        open_handle(to_native_path(path), (flags & O_WRONLY) != 0 ? GENERIC_WRITE | FILE_READ_ATTRIBUTES : GENERIC_READ,
                    (flags & O_EXCL) != 0 ? CREATE_NEW : OPEN_EXISTING);
    if (!handle) {
        set_errno_from_last_error();
        return -1;
    }
    if (read_handle_status(handle.get()).is_directory) {
        errno = EISDIR;
        return -1;
    }
    return ::_open_osfhandle(reinterpret_cast<std::intptr_t>(handle.release()), O_NOINHERIT);
}

// A new file inherits its directory's access control list.
void set_permissions(int /*descriptor*/, u32 /*permissions*/) {}

std::string get_file_name_key(const Path& name) { return fold_letter_case(to_native_path(name)); }

bool can_replace_file(const Path& target) {
    const std::wstring native_path = to_native_path(target);
    const DWORD attributes = ::GetFileAttributesW(native_path.c_str());
    return attributes == INVALID_FILE_ATTRIBUTES ||
           ((attributes & FILE_ATTRIBUTE_READONLY) == 0 &&
            retry_while_locked([&] { return open_handle(native_path, DELETE) != nullptr; }));
}

bool replace_file(const Path& source, const Path& target) {
    const std::wstring native_source = to_native_path(source), native_target = to_native_path(target);
    return retry_while_locked(
        [&] { return ::MoveFileExW(native_source.c_str(), native_target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; });
}

bool has_reserved_name(const Path& directory, std::string_view relative_path) {
    Path path = directory;
    for (const std::string_view name : split(relative_path, '/')) {
        if (name.find_first_of(R"(\:*?"<>|)") != std::string_view::npos || name.ends_with('.') || name.ends_with(' ') ||
            is_device_name(name) || is_short_name_alias(path /= name))
            return true;
    }
    return false;
}

}  // namespace wick
