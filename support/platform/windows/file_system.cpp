// Implements support/windows_file_system.hpp.
#include <chrono>

#include "support/platform/native_file.hpp"
#include "support/platform/windows/win32.hpp"

namespace wick::fs {
namespace {

/// Reports the last Windows error unless `has_succeeded`, which it returns.
bool check_call(bool has_succeeded, const path& file, ErrorArgument error) {
    if (!has_succeeded) error.report(file, get_last_error());
    return has_succeeded;
}

/// Returns whether a reparse point stands for another path. Others, such as the files of cloud storage, are ordinary.
bool is_link_reparse_point(const std::wstring& native_path) {
    WIN32_FIND_DATAW entry{};
    const HANDLE search =
        ::FindFirstFileW(native_path.substr(0, native_path.find_last_not_of(L'\\') + 1).c_str(), &entry);
    if (search == INVALID_HANDLE_VALUE) return true;
    ::FindClose(search);
    // Wine gives no tag for the host's symbolic links.
    return entry.dwReserved0 == 0 || IsReparseTagNameSurrogate(entry.dwReserved0);
}

/// A missing file is a status, not an error.
file_status get_failure_status(const path& file, ErrorArgument error) {
    const std::error_code code = get_last_error();
    if (code == std::errc::no_such_file_or_directory || code == std::errc::not_a_directory)
        return file_status(file_type::not_found);
    error.report(file, code);
    return file_status(file_type::none);
}

std::optional<BY_HANDLE_FILE_INFORMATION> read_information(const path& file) {
    const FileHandle handle = open_handle(to_native_path(file), FILE_READ_ATTRIBUTES);
    BY_HANDLE_FILE_INFORMATION information{};
    if (!handle || !::GetFileInformationByHandle(handle.get(), &information)) return std::nullopt;
    return information;
}

file_status to_file_status(DWORD attributes) {
    return file_status((attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? file_type::directory : file_type::regular);
}

}  // namespace

void ErrorArgument::report(const path& file, std::error_code code) const {
    if (code_ == nullptr) throw filesystem_error("cannot access '" + file.native() + "'", code);
    *code_ = code;
}

file_status symlink_status(const path& file, ErrorArgument error) {
    const std::wstring native_path = to_native_path(file);
    if (is_device_path(native_path)) return file_status(file_type::character);
    const DWORD attributes = ::GetFileAttributesW(native_path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return get_failure_status(file, error);
    const bool is_link = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && is_link_reparse_point(native_path);
    return is_link ? file_status(file_type::symlink) : to_file_status(attributes);
}

file_status status(const path& file, ErrorArgument error) {
    if (const file_status own_status = symlink_status(file, error); !fs::is_symlink(own_status)) return own_status;
    const auto information = read_information(file);
    return information ? to_file_status(information->dwFileAttributes) : get_failure_status(file, error);
}

bool exists(const path& file, ErrorArgument error) { return fs::exists(status(file, error)); }
bool is_directory(const path& file, ErrorArgument error) { return fs::is_directory(status(file, error)); }
bool is_other(const path& file, ErrorArgument error) { return fs::is_other(status(file, error)); }
bool is_regular_file(const path& file, ErrorArgument error) { return fs::is_regular_file(status(file, error)); }
bool is_symlink(const path& file, ErrorArgument error) { return fs::is_symlink(symlink_status(file, error)); }

bool equivalent(const path& first, const path& second, ErrorArgument error) {
    const auto first_status = get_native_status(first), second_status = get_native_status(second);
    if (!first_status && !second_status)
        error.report(first, std::make_error_code(std::errc::no_such_file_or_directory));
    return first_status && second_status && first_status->identity == second_status->identity;
}

std::uintmax_t file_size(const path& file, ErrorArgument error) {
    const auto native_status = get_native_status(file);
    if (native_status && native_status->is_regular) return native_status->size;
    error.report(file, {native_status ? ENOTSUP : errno, std::generic_category()});
    return static_cast<std::uintmax_t>(-1);
}

file_time_type last_write_time(const path& file, ErrorArgument error) {
    using namespace std::chrono;
    const auto information = read_information(file);
    if (!check_call(information.has_value(), file, error)) return file_time_type::min();
    const FILETIME time = information->ftLastWriteTime;
    const duration<i64, std::ratio<1, 10'000'000>> ticks(i64{time.dwHighDateTime} << 32 | time.dwLowDateTime);
    return file_clock::from_sys(sys_days(1601y / January / 1) + ticks);
}

path current_path(ErrorArgument error) { return absolute(".", error); }

path absolute(const path& file, ErrorArgument error) {
    const std::wstring native_path = to_native_path(file);
    if (native_path.empty()) error.report(file, std::make_error_code(std::errc::invalid_argument));
    return from_native_path(native_path);
}

path canonical(const path& file, ErrorArgument error) {
    const FileHandle handle = open_handle(to_native_path(file), FILE_READ_ATTRIBUTES);
    if (!check_call(handle != nullptr, file, error)) return {};
    const std::wstring final_path = query_string([&](wchar_t* buffer, DWORD capacity) {
        return ::GetFinalPathNameByHandleW(handle.get(), buffer, capacity, 0);
    });
    // The drivers of some RAM disks cannot resolve a path.
    return final_path.empty() ? absolute(file, error) : from_native_path(final_path);
}

path weakly_canonical(const path& file, ErrorArgument error) {
    const path full_path = absolute(file, error);
    if (!full_path.has_relative_path()) return full_path;
    if (exists(full_path, error)) return canonical(full_path, error);
    return weakly_canonical(full_path.parent_path(), error) / full_path.filename();
}

path proximate(const path& file, ErrorArgument error) { return proximate(file, ".", error); }

path proximate(const path& file, const path& base, ErrorArgument error) {
    return weakly_canonical(file, error).lexically_proximate(weakly_canonical(base, error));
}

bool create_directory(const path& directory, ErrorArgument error) {
    if (std::error_code ignored; is_directory(directory, ignored)) return false;
    return check_call(::CreateDirectoryW(to_native_path(directory).c_str(), nullptr) != 0, directory, error);
}

bool create_directories(const path& directory, ErrorArgument error) {
    if (!directory.has_relative_path() || is_directory(directory, error)) return false;
    create_directories(directory.parent_path(), error);
    return create_directory(directory, error);
}

void create_symlink(const path& target, const path& link, ErrorArgument error) {
    check_call(::CreateSymbolicLinkW(to_native_path(link).c_str(), to_native_path(link.parent_path() / target).c_str(),
                                     SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE) != 0,
               link, error);
}

bool remove(const path& file, ErrorArgument error) {
    const std::wstring native_path = to_native_path(file);
    const DWORD attributes = ::GetFileAttributesW(native_path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES) return false;
    const auto remove_entry = (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? ::RemoveDirectoryW : ::DeleteFileW;
    return check_call(remove_entry(native_path.c_str()) != 0, file, error);
}

directory_iterator::directory_iterator(const path& directory, ErrorArgument error) {
    std::wstring pattern = to_native_path(directory);
    if (pattern.empty()) {
        error.report(directory, std::make_error_code(std::errc::no_such_file_or_directory));
        return;
    }
    pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
    WIN32_FIND_DATAW entry{};
    const HANDLE search = ::FindFirstFileW(pattern.c_str(), &entry);
    // The root of an empty drive has no entries, not even ".".
    if (search == INVALID_HANDLE_VALUE && ::GetLastError() == ERROR_FILE_NOT_FOUND) return;
    if (!check_call(search != INVALID_HANDLE_VALUE, directory, error)) return;
    const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
    std::vector<directory_entry> entries;
    do {
        const std::string name = to_utf8(entry.cFileName);
        if (name != "." && name != "..") entries.emplace_back(directory / name);
    } while (::FindNextFileW(search, &entry) != 0);
    if (check_call(::GetLastError() == ERROR_NO_MORE_FILES, directory, error) && !entries.empty())
        remaining_entries_ = std::make_shared<std::vector<directory_entry>>(entries.rbegin(), entries.rend());
}

directory_iterator& directory_iterator::increment(ErrorArgument /*error*/) {
    remaining_entries_->pop_back();
    if (remaining_entries_->empty()) remaining_entries_.reset();
    return *this;
}

}  // namespace wick::fs
