// Conversions between wick's UTF-8 text and the Windows API.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <memory>
#include <string>
#include <system_error>

#include "support/files.hpp"

namespace wick {

/// Text that is not UTF-8, such as a name in an old source, is read in the system's legacy code page.
std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);

/// Returns the absolute form of `path` that has no length limit, or `\\.\NAME` for a device. Returns "" if it has none.
std::wstring to_native_path(const Path& path);
Path from_native_path(std::wstring_view native_path);
bool is_device_path(std::wstring_view native_path);

/// Returns the string that `function(buffer, capacity)` stores. By the Windows convention, the function returns the
/// string's length, or the capacity that it needs, or 0 on failure.
template <typename Function>
std::wstring query_string(Function function) {
    for (std::wstring text(MAX_PATH, L'\0');;) {
        const DWORD size = function(text.data(), static_cast<DWORD>(text.size()));
        const bool fits = size < text.size();
        text.resize(size);
        if (fits) return text;
        text += L'\0';
    }
}

/// Returns the thread's last Windows error as an `errno` value, so that messages are the same on every host.
std::error_code get_last_error();

struct HandleCloser {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using FileHandle = std::unique_ptr<void, HandleCloser>;

/// Opens a file or directory, which other programs may still change, rename or delete. Returns null on failure.
FileHandle open_handle(const std::wstring& native_path, DWORD access, DWORD disposition = OPEN_EXISTING);

}  // namespace wick
