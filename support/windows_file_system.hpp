// The part of std::filesystem that wick uses, for the Windows build. MinGW's own version treats a junction as a
// directory, stops at 260 characters and rounds times to seconds. support/platform/windows/file_system.cpp implements
// this one.
#pragma once

#include <filesystem>
#include <memory>
#include <system_error>
#include <vector>

#include "support/windows_path.hpp"

// NOLINTBEGIN(readability-identifier-naming,*-explicit-constructor): the interface is the standard library's
namespace wick::fs {

using path = WindowsPath;
using std::filesystem::file_status;
using std::filesystem::file_time_type;
using std::filesystem::file_type;
using std::filesystem::filesystem_error;

/// An optional last argument. If it is omitted, a failure throws filesystem_error.
class ErrorArgument {
public:
    ErrorArgument() = default;
    ErrorArgument(std::error_code& code) : code_(&code) { code.clear(); }

    void report(const path& file, std::error_code code) const;

private:
    std::error_code* code_ = nullptr;
};

/// A junction is reported as a symbolic link, and a device such as NUL as a character file.
file_status symlink_status(const path& file, ErrorArgument error = {});
file_status status(const path& file, ErrorArgument error = {});

inline bool exists(const file_status& value) { return std::filesystem::exists(value); }
inline bool is_directory(const file_status& value) { return std::filesystem::is_directory(value); }
inline bool is_other(const file_status& value) { return std::filesystem::is_other(value); }
inline bool is_regular_file(const file_status& value) { return std::filesystem::is_regular_file(value); }
inline bool is_symlink(const file_status& value) { return std::filesystem::is_symlink(value); }
bool exists(const path& file, ErrorArgument error = {});
bool is_directory(const path& file, ErrorArgument error = {});
bool is_other(const path& file, ErrorArgument error = {});
bool is_regular_file(const path& file, ErrorArgument error = {});
bool is_symlink(const path& file, ErrorArgument error = {});

bool equivalent(const path& first, const path& second, ErrorArgument error = {});
std::uintmax_t file_size(const path& file, ErrorArgument error = {});
file_time_type last_write_time(const path& file, ErrorArgument error = {});

path current_path(ErrorArgument error = {});
path absolute(const path& file, ErrorArgument error = {});
path canonical(const path& file, ErrorArgument error = {});
path weakly_canonical(const path& file, ErrorArgument error = {});
path proximate(const path& file, ErrorArgument error = {});
path proximate(const path& file, const path& base, ErrorArgument error = {});

bool create_directory(const path& directory, ErrorArgument error = {});
bool create_directories(const path& directory, ErrorArgument error = {});
void create_symlink(const path& target, const path& link, ErrorArgument error = {});
bool remove(const path& file, ErrorArgument error = {});

class directory_entry {
public:
    explicit directory_entry(fs::path file) : path_(std::move(file)) {}

    const fs::path& path() const { return path_; }
    operator const fs::path&() const { return path_; }
    bool is_directory(ErrorArgument error = {}) const { return fs::is_directory(path_, error); }
    bool is_regular_file(ErrorArgument error = {}) const { return fs::is_regular_file(path_, error); }
    bool is_symlink(ErrorArgument error = {}) const { return fs::is_symlink(path_, error); }
    auto operator<=>(const directory_entry&) const = default;

private:
    fs::path path_;
};

/// Reads the whole directory when it is constructed.
class directory_iterator {
public:
    using iterator_category = std::input_iterator_tag;
    using value_type = directory_entry;
    using pointer = const directory_entry*;
    using reference = const directory_entry&;
    using difference_type = std::ptrdiff_t;

    directory_iterator() = default;
    explicit directory_iterator(const path& directory, ErrorArgument error = {});

    const directory_entry& operator*() const { return remaining_entries_->back(); }
    const directory_entry* operator->() const { return &**this; }
    directory_iterator& increment(ErrorArgument error = {});
    directory_iterator& operator++() { return increment(); }
    void operator++(int) { increment(); }
    bool operator==(const directory_iterator&) const = default;

    friend directory_iterator begin(const directory_iterator& iterator) { return iterator; }
    friend directory_iterator end(const directory_iterator& /*iterator*/) { return {}; }

private:
    std::shared_ptr<std::vector<directory_entry>> remaining_entries_;  ///< null at the end
};

}  // namespace wick::fs
// NOLINTEND(readability-identifier-naming,*-explicit-constructor)
