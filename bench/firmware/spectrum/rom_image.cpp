#include "bench/firmware/spectrum/rom_image.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bitset>

#include "bench/firmware/basic/rom_addresses.hpp"
#include "bench/firmware/basic/tokens.hpp"
#include "support/text.hpp"

namespace wick::bench::firmware::spectrum {
namespace {

constexpr u32 rom_size = 0x4000;

struct Routine {
    u32 address;
    std::string_view name;
};

/// Routines of Sinclair's ROM that programs are known to call, and that the built-in ROM does not implement.
constexpr auto unimplemented_routines = std::to_array<Routine>({
    {0x0018, "GET-CHAR"},  {0x0020, "NEXT-CHAR"}, {0x0030, "BC-SPACES"}, {0x0066, "NMI"},       {0x03F8, "BEEP"},
    {0x04C2, "SA-BYTES"},  {0x04C6, "SA-BYTES"},  {0x0970, "SA-CONTRL"}, {0x0EAC, "COPY"},      {0x0F2C, "EDITOR"},
    {0x11B7, "NEW"},       {0x11CB, "START-NEW"}, {0x1655, "MAKE-ROOM"}, {0x196E, "LINE-ADDR"}, {0x19E5, "RECLAIM-1"},
    {0x19E8, "RECLAIM-2"}, {0x22CB, "POINT-SUB"}, {0x28B2, "LOOK-VARS"}, {0x22DC, "PLOT"},      {0x232D, "CIRCLE"},
    {0x2394, "DRAW"},      {0x24FB, "SCANNING"},  {0x2538, "S-SCRN$-S"}, {0x33B4, "STACK-NUM"}, {0x3D00, "TR-DOS"},
    {0x3D03, "TR-DOS"},    {0x3D13, "TR-DOS"},    {0x3D2F, "TR-DOS"},
});

/// Programs use the ROM as a table of random numbers, so the unused bytes are pseudo-random.
void fill_pseudo_random(std::span<u8> bytes, u32 seed) {
    for (u8& byte : bytes) {
        seed = seed * 1664525 + 1013904223;
        byte = static_cast<u8>(seed >> 24);
    }
}

Bytes make_48_basic_rom() {
    Bytes bytes(rom_size);
    fill_pseudo_random(bytes, 1);
    const FirmwareImage& firmware = get_spectrum_rom_image();
    for (const FirmwareSpan& span : firmware.spans)
        std::copy_n(&firmware.bytes[span.start], span.size, &bytes[span.start]);
    return bytes;
}

/// Returns the `rom_count` ROMs of a 128K model, whose interrupt routine calls the label `keyboard_routine`. As in the
/// real set, only the last ROM has the font, and its only IM 2 vectors $FFFF are those for I from `first_vector_page`
/// to $3B. The other ROMs keep the code for the interrupt routine.
Bytes make_rom_set(u32 rom_count, std::string_view keyboard_routine, u32 first_vector_page, u8 model_signature) {
    constexpr u32 vector_table = 0x386E, last_vector_page = 0x3B;
    const FirmwareImage& firmware = get_spectrum_rom_image();
    Bytes rom = make_48_basic_rom();
    const u32 operand = firmware.get_label_address("keyboard_call") + 1;
    const u32 target = firmware.get_label_address(keyboard_routine);
    rom[operand] = static_cast<u8>(target);
    rom[operand + 1] = static_cast<u8>(target >> 8);
    rom[firmware.get_label_address("model_signature")] = model_signature;
    fill_pseudo_random(std::span(rom).subspan(vector_table, basic::rom::font - vector_table), 2);

    Bytes set;
    for (u32 index = 1; index < rom_count; ++index) {
        append(set, rom);
        fill_pseudo_random(std::span(set).last(rom_size - basic::rom::font), 3);
    }
    for (u32 page = first_vector_page; page <= last_vector_page; ++page)
        rom[page * 256 + 255] = rom[page * 256 + 256] = 0xFF;
    append(set, rom);
    return set;
}

}  // namespace

ByteView get_built_in_rom(Model model) {
    if (model == Model::spectrum48) {
        static const Bytes image = make_48_basic_rom();
        return image;
    }
    if (model == Model::plus3) {
        static const Bytes image = make_rom_set(4, "read_keyboard_plus3", 0x3B, 126);
        return image;
    }
    static const Bytes image = make_rom_set(2, "read_keyboard_128", 0x38, 159);
    return image;
}

std::optional<std::string> check_rom_entry(u32 address) {
    // A program that enters only the interrupt handler does not need the table to be built.
    if (address == basic::rom::mask_int) return std::nullopt;
    // A label that starts with a capital letter is an entry point.
    static const std::bitset<rom_size> entry_points = [] {
        std::bitset<rom_size> set;
        for (const FirmwareLabel& label : get_spectrum_rom_image().labels) {
            if (to_lower(label.name.front()) != label.name.front()) set.set(label.address);
        }
        return set;
    }();
    if (entry_points.test(address)) return std::nullopt;
    return describe_missing_routine(address);
}

bool is_unimplemented_routine(u32 address) {
    return std::ranges::contains(unimplemented_routines, address, &Routine::address);
}

std::string describe_missing_routine(u32 address) {
    const auto known = std::ranges::find(unimplemented_routines, address, &Routine::address);
    if (known != unimplemented_routines.end() && known->name == "TR-DOS")
        return fmt::format(
            "the program calls TR-DOS at ${:04X}, which needs a Beta 128 interface; add a disk with --disk", address);
    const std::string name = known != unimplemented_routines.end() ? fmt::format(" ({})", known->name) : "";
    return fmt::format("the built-in ROM has no routine at ${:04X}{}; use --rom FILE to run a real ROM", address, name);
}

std::string get_keyword(u8 code) {
    const u8* letter = &get_built_in_rom(Model::spectrum48)[get_spectrum_rom_image().get_label_address("keywords")];
    for (u32 remaining_words = code - basic::token::first_keyword + 1; remaining_words > 0; ++letter)
        remaining_words -= *letter >> 7;
    std::string word;
    do word += static_cast<char>(*letter & 0x7F);
    while (*letter++ < 0x80);
    return word;
}

std::string get_report_text(u8 code) {
    switch (code) {
    case 3: return "4 Out of memory";
    case 4: return "5 Out of screen";
    case 5: return "6 Number too big";
    case 7: return "8 End of file";
    case 10: return "B Integer out of range";
    case 12: return "D BREAK - CONT repeats";
    case 18: return "J Invalid I/O device";
    case 19: return "K Invalid colour";
    case 21: return "M RAMTOP no good";
    case 23: return "O Invalid stream";
    case 26: return "R Tape loading error";
    default: return {static_cast<char>(code == report_ok ? '0' : code < 9 ? '1' + code : 'A' + code - 9)};
    }
}

}  // namespace wick::bench::firmware::spectrum
