#include "bench/st/chipset/keys.hpp"

#include <array>

namespace wick::bench::st::chipset {
namespace {

/// A range of keys with consecutive codes, whose names are separated by spaces.
struct KeyRange {
    Key::Kind kind;
    u8 first_code;
    std::string_view names;
};

constexpr auto keyboard = Key::Kind::keyboard;
constexpr std::array key_ranges{
    KeyRange{keyboard, 0x01, "escape 1 2 3 4 5 6 7 8 9 0 minus equals backspace tab q w e r t y u i o p"},
    KeyRange{keyboard, 0x1A, "left-bracket right-bracket return control a s d f g h j k l semicolon quote backquote"},
    KeyRange{keyboard, 0x2A, "shift backslash z x c v b n m comma period slash right-shift"},
    KeyRange{keyboard, 0x38, "alt space caps-lock f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"},
    KeyRange{keyboard, 0x47, "home up"},
    KeyRange{keyboard, 0x4A, "pad-minus left"},
    KeyRange{keyboard, 0x4D, "right pad-plus"},
    KeyRange{keyboard, 0x50, "down"},
    KeyRange{keyboard, 0x52, "insert delete"},
    KeyRange{keyboard, 0x61, "undo help pad-open pad-close pad-slash pad-star pad-7 pad-8 pad-9 pad-4 pad-5 pad-6"},
    KeyRange{keyboard, 0x6D, "pad-1 pad-2 pad-3 pad-0 pad-period pad-enter"},
    KeyRange{keyboard, 0x01, "esc"},
    KeyRange{keyboard, 0x1C, "enter"},
    KeyRange{Key::Kind::joystick, 0, "joy-up joy-down joy-left joy-right"},
    KeyRange{Key::Kind::joystick, 7, "joy-fire"},
    KeyRange{Key::Kind::mouse, 0, "mouse-right mouse-left"},
};

struct KeyTable {
    std::array<std::string_view, 128> names{};
    std::array<Key, 128> keys{};
    std::size_t size = 0;
};

constexpr KeyTable key_table = [] {
    KeyTable result;
    for (const KeyRange& range : key_ranges) {
        u8 code = range.first_code;
        for (std::size_t start = 0, end = 0; end <= range.names.size(); ++end) {
            if (end < range.names.size() && range.names[end] != ' ') continue;
            result.names[result.size] = range.names.substr(start, end - start);
            result.keys[result.size++] = {range.kind, code++};
            start = end + 1;
        }
    }
    return result;
}();

}  // namespace

std::span<const std::string_view> get_key_names() { return std::span(key_table.names).first(key_table.size); }

Key get_key(std::size_t index) { return key_table.keys.at(index); }

}  // namespace wick::bench::st::chipset
