#include "bench/spectrum/keyboard.hpp"

namespace wick::bench::spectrum {
namespace {

// clang-format off
constexpr auto key_names = std::to_array<std::string_view>({
    "shift", "z",      "x", "c", "v",
    "a",     "s",      "d", "f", "g",
    "q",     "w",      "e", "r", "t",
    "1",     "2",      "3", "4", "5",
    "0",     "9",      "8", "7", "6",
    "p",     "o",      "i", "u", "y",
    "enter", "l",      "k", "j", "h",
    "space", "symbol", "m", "n", "b",
    "joy-right", "joy-left", "joy-down", "joy-up", "joy-fire",
    "left", "down", "up", "right", "delete", "break",
});
// clang-format on
constexpr u32 first_joystick = 40, first_shifted = 45;
/// The indices of the keys that the last six names press together with CAPS SHIFT: 5, 6, 7, 8, 0 and SPACE.
constexpr std::array<u32, 6> shifted_keys{19, 24, 23, 22, 20, 35};

}  // namespace

std::span<const std::string_view> Keyboard::get_key_names() { return key_names; }

void Keyboard::set_key(std::size_t key_index, bool is_down) {
    const u64 bit = u64{1} << key_index;
    pressed_keys_ = is_down ? pressed_keys_ | bit : pressed_keys_ & ~bit;
}

u8 Keyboard::scan_rows(u8 select) const {
    if (pressed_keys_ == 0) return 0x1F;
    u64 matrix = pressed_keys_;
    for (u32 i = 0; i < shifted_keys.size(); ++i) {
        if ((pressed_keys_ >> (first_shifted + i) & 1) != 0) matrix |= u64{1} << shifted_keys[i] | 1;
    }
    u64 columns = 0;
    for (u32 row = 0; row < 8; ++row) {
        if ((select >> row & 1) == 0) columns |= matrix >> 5 * row;
    }
    return static_cast<u8>(~columns & 0x1F);
}

u8 Keyboard::read_joystick() const { return static_cast<u8>(pressed_keys_ >> first_joystick & 0x1F); }

}  // namespace wick::bench::spectrum
