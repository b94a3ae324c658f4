#pragma once

#include <compare>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace wick {

/// `Path` in the Windows build. It has the interface and the results of a POSIX std::filesystem::path: the text is
/// UTF-8, and the separator is '/', to which backslashes are converted. A root name is a drive, "C:", or a share,
/// "//host/share".
class WindowsPath {
public:
    class Iterator;

    WindowsPath() = default;
    // NOLINTBEGIN(*-explicit-constructor): the conversions are implicit, as in std::filesystem::path
    WindowsPath(std::string text);
    WindowsPath(std::string_view text) : WindowsPath(std::string(text)) {}
    WindowsPath(const char* text) : WindowsPath(std::string(text)) {}
    operator std::string() const { return text_; }
    // NOLINTEND(*-explicit-constructor)

    const std::string& native() const { return text_; }
    const char* c_str() const { return text_.c_str(); }
    std::string string() const { return text_; }
    std::string generic_string() const { return text_; }
    bool empty() const { return text_.empty(); }
    void clear() { text_.clear(); }

    WindowsPath root_name() const { return text_.substr(0, get_root_name_size()); }
    WindowsPath root_path() const { return text_.substr(0, get_root_size()); }
    WindowsPath relative_path() const { return text_.substr(get_root_size()); }
    WindowsPath parent_path() const;
    WindowsPath filename() const { return text_.substr(find_filename()); }
    WindowsPath stem() const { return text_.substr(find_filename(), find_extension() - find_filename()); }
    WindowsPath extension() const { return text_.substr(find_extension()); }

    bool has_relative_path() const { return get_root_size() < text_.size(); }
    bool has_parent_path() const { return find_filename() != 0; }
    bool has_filename() const { return find_filename() < text_.size(); }
    bool has_extension() const { return find_extension() < text_.size(); }
    /// Unlike std::filesystem on Windows, this is true for "/a", which does not depend on the working directory's path.
    bool is_absolute() const { return get_root_size() > get_root_name_size() || text_.starts_with('/'); }
    bool is_relative() const { return !is_absolute(); }

    WindowsPath& operator/=(const WindowsPath& other);
    WindowsPath& operator+=(const WindowsPath& other);
    WindowsPath& replace_filename(const WindowsPath& name);
    WindowsPath& replace_extension(const WindowsPath& extension = {});

    WindowsPath lexically_normal() const;
    /// Ignores ASCII letter case, as Windows file systems do.
    WindowsPath lexically_relative(const WindowsPath& base) const;
    WindowsPath lexically_proximate(const WindowsPath& base) const;

    Iterator begin() const;
    Iterator end() const;

    friend WindowsPath operator/(WindowsPath left, const WindowsPath& right) { return std::move(left /= right); }
    friend bool operator==(const WindowsPath& left, const WindowsPath& right) { return std::is_eq(left <=> right); }
    friend std::strong_ordering operator<=>(const WindowsPath& left, const WindowsPath& right) {
        if (left.is_absolute() != right.is_absolute()) return left.is_absolute() <=> right.is_absolute();
        return left.split_components() <=> right.split_components();
    }

private:
    std::size_t get_root_name_size() const;
    std::size_t get_root_size() const;
    std::size_t find_filename() const;
    std::size_t find_extension() const;
    /// Returns the root name, the root directory, each name, and "" after a trailing separator.
    std::vector<std::string_view> split_components() const;

    std::string text_;
};

/// Iterates over the components of a path.
class WindowsPath::Iterator {
public:
    using value_type = WindowsPath;
    using difference_type = std::ptrdiff_t;

    Iterator() = default;
    Iterator(const WindowsPath& path, std::size_t index);

    const WindowsPath& operator*() const { return components_->at(index_); }
    const WindowsPath* operator->() const { return &**this; }
    Iterator& operator++() {
        ++index_;
        return *this;
    }
    Iterator operator++(int) {
        Iterator previous = *this;
        ++index_;
        return previous;
    }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }

private:
    std::shared_ptr<const std::vector<WindowsPath>> components_;
    std::size_t index_ = 0;
};

}  // namespace wick
