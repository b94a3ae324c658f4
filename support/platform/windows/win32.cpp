#include "support/platform/windows/win32.hpp"

#include <cerrno>

namespace wick {
namespace {

constexpr std::wstring_view long_prefix = LR"(\\?\)", long_share_prefix = LR"(\\?\UNC\)", device_prefix = LR"(\\.\)";

/// Returns "" if `flags` has MB_ERR_INVALID_CHARS and `text` is invalid in `code_page`.
std::wstring decode_text(std::string_view text, UINT code_page, DWORD flags) {
    std::wstring decoded(text.size(), L'\0');
    const auto size = static_cast<int>(text.size());
    decoded.resize(::MultiByteToWideChar(code_page, flags, text.data(), size, decoded.data(), size));
    return decoded;
}

/// The manifest sets the process's code page to UTF-8, so GetACP does not return this one.
UINT get_legacy_code_page() {
    DWORD code_page = 0;
    ::GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                     reinterpret_cast<wchar_t*>(&code_page), sizeof code_page / sizeof(wchar_t));
    return code_page != 0 ? code_page : 1252;
}

}  // namespace

std::wstring to_utf16(std::string_view text) {
    const std::wstring decoded = decode_text(text, CP_UTF8, MB_ERR_INVALID_CHARS);
    return decoded.empty() && !text.empty() ? decode_text(text, get_legacy_code_page(), 0) : decoded;
}

std::string to_utf8(std::wstring_view text) {
    std::string encoded(3 * text.size(), '\0');
    encoded.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()), encoded.data(),
                                         static_cast<int>(encoded.size()), nullptr, nullptr));
    return encoded;
}

std::wstring to_native_path(const Path& path) {
    if (path.native() == "/dev/null") return LR"(\\.\NUL)";
    // A directory from the command line and a name from a source can differ in encoding.
    std::wstring text;
    for (const std::string_view name : split(path.native(), '/')) text += to_utf16(name) + L'\\';
    text.pop_back();
    const std::wstring full_path = query_string(
        [&](wchar_t* buffer, DWORD capacity) { return ::GetFullPathNameW(text.c_str(), capacity, buffer, nullptr); });
    if (full_path.empty() || full_path.starts_with(long_prefix) || full_path.starts_with(device_prefix))
        return full_path;
    if (full_path.starts_with(LR"(\\)")) return std::wstring(long_share_prefix) + full_path.substr(2);
    return std::wstring(long_prefix) + full_path;
}

Path from_native_path(std::wstring_view native_path) {
    if (native_path.starts_with(long_share_prefix)) return "//" + to_utf8(native_path.substr(long_share_prefix.size()));
    const bool has_drive = native_path.starts_with(long_prefix) && native_path.find(L':') == long_prefix.size() + 1;
    std::string text = to_utf8(has_drive ? native_path.substr(long_prefix.size()) : native_path);
    if (has_drive) text.front() = to_upper(text.front());
    return text;
}

bool is_device_path(std::wstring_view native_path) {
    return native_path.starts_with(device_prefix) && native_path.find(LR"(:\)") != device_prefix.size() + 1;
}

std::error_code get_last_error() {
    switch (const DWORD error = ::GetLastError()) {
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_NAME:
    case ERROR_PATH_NOT_FOUND: return {ENOENT, std::generic_category()};
    case ERROR_DIRECTORY: return {ENOTDIR, std::generic_category()};
    case ERROR_SHARING_VIOLATION: return {EBUSY, std::generic_category()};
    default:
        const std::error_condition condition = std::system_category().default_error_condition(static_cast<int>(error));
        return {condition.category() == std::generic_category() ? condition.value() : EIO, std::generic_category()};
    }
}

FileHandle open_handle(const std::wstring& native_path, DWORD access, DWORD disposition) {
    const HANDLE handle =
        ::CreateFileW(native_path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                      disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
    return FileHandle(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

}  // namespace wick
