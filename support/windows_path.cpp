#include "support/windows_path.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace wick {

WindowsPath::WindowsPath(std::string text) : text_(std::move(text)) { std::ranges::replace(text_, '\\', '/'); }

std::size_t WindowsPath::get_root_name_size() const {
    if (text_.size() >= 2 && is_letter(text_[0]) && text_[1] == ':') return 2;
    if (text_.size() < 3 || !text_.starts_with("//") || text_[2] == '/') return 0;
    const std::size_t host_end = text_.find('/', 2);
    return host_end == std::string::npos ? text_.size() : std::min(text_.find('/', host_end + 1), text_.size());
}

std::size_t WindowsPath::get_root_size() const {
    return std::min(text_.find_first_not_of('/', get_root_name_size()), text_.size());
}

std::size_t WindowsPath::find_filename() const { return std::max(text_.rfind('/') + 1, get_root_size()); }

std::size_t WindowsPath::find_extension() const {
    const std::size_t start = find_filename(), dot = text_.rfind('.');
    return dot == std::string::npos || dot <= start || std::string_view(text_).substr(start) == ".." ? text_.size()
                                                                                                     : dot;
}

std::vector<std::string_view> WindowsPath::split_components() const {
    const std::string_view text = text_;
    const std::size_t name_size = get_root_name_size(), root_size = get_root_size();
    std::vector<std::string_view> components;
    if (name_size != 0) components.push_back(text.substr(0, name_size));
    if (root_size > name_size) components.emplace_back("/");
    for (const std::string_view name : split(text.substr(root_size), '/')) {
        if (!name.empty()) components.push_back(name);
    }
    if (has_relative_path() && text.ends_with('/')) components.emplace_back();
    return components;
}

WindowsPath WindowsPath::parent_path() const {
    const std::size_t root_size = get_root_size();
    std::size_t size = find_filename();
    while (size > root_size && text_[size - 1] == '/') --size;
    return text_.substr(0, size);
}

WindowsPath& WindowsPath::operator/=(const WindowsPath& other) {
    if (other.get_root_name_size() != 0) return *this = other;
    if (other.is_absolute()) return *this = root_name().text_ + other.text_;
    const bool is_bare_share = is_absolute() && get_root_name_size() == text_.size();
    text_ += has_filename() || is_bare_share ? '/' + other.text_ : other.text_;
    return *this;
}

WindowsPath& WindowsPath::operator+=(const WindowsPath& other) {
    text_ += other.text_;
    return *this;
}

WindowsPath& WindowsPath::replace_filename(const WindowsPath& name) {
    text_.resize(find_filename());
    return *this /= name;
}

WindowsPath& WindowsPath::replace_extension(const WindowsPath& extension) {
    text_.resize(find_extension());
    if (!extension.empty() && !extension.text_.starts_with('.')) text_ += '.';
    return *this += extension;
}

WindowsPath WindowsPath::lexically_normal() const {
    if (empty()) return {};
    const std::vector<std::string_view> original_names = split(std::string_view(text_).substr(get_root_size()), '/');
    std::vector<std::string> names;
    bool is_directory = false;
    for (const std::string_view name : original_names) {
        is_directory = name.empty() || name == "." || name == "..";
        if (name == ".." && !names.empty() && names.back() != "..") {
            names.pop_back();
        } else if (!is_directory || (name == ".." && !is_absolute())) {
            names.emplace_back(name);
        }
    }
    if (is_directory && !names.empty() && names.back() != "..") names.emplace_back();
    const std::string text = root_name().text_ + (is_absolute() ? "/" : "") + join(names, "/");
    return text.empty() ? "." : text;
}

WindowsPath WindowsPath::lexically_relative(const WindowsPath& base) const {
    if (!equals_ignoring_case(root_name().text_, base.root_name().text_) || is_absolute() != base.is_absolute())
        return {};
    const WindowsPath path_below_root = relative_path(), base_below_root = base.relative_path();
    const auto names = path_below_root.split_components(), base_names = base_below_root.split_components();
    const auto [name, base_name] = std::ranges::mismatch(names, base_names, equals_ignoring_case);
    int depth = 0;
    for (const std::string_view step : std::span(base_name, base_names.end()))
        depth += step == ".." ? -1 : step.empty() || step == "." ? 0 : 1;
    if (depth < 0) return {};
    if (depth == 0 && (name == names.end() || name->empty())) return ".";
    std::vector<std::string> steps(static_cast<std::size_t>(depth), "..");
    for (const std::string_view step : std::span(name, names.end())) steps.emplace_back(step);
    return join(steps, "/");
}

WindowsPath WindowsPath::lexically_proximate(const WindowsPath& base) const {
    const WindowsPath relative = lexically_relative(base);
    return relative.empty() ? *this : relative;
}

WindowsPath::Iterator WindowsPath::begin() const { return {*this, 0}; }
WindowsPath::Iterator WindowsPath::end() const { return {*this, split_components().size()}; }

WindowsPath::Iterator::Iterator(const WindowsPath& path, std::size_t index) : index_(index) {
    const std::vector<std::string_view> components = path.split_components();
    components_ = std::make_shared<const std::vector<WindowsPath>>(components.begin(), components.end());
}

}  // namespace wick
