// Generates random valid and invalid inputs for each entry point of the Spectrum ROM.
#pragma once

#include <cstdint>
#include <random>
#include <string_view>
#include <utility>
#include <vector>

namespace wick::test {

/// The inputs of one call. Registers that a generator does not set are random.
class RomCase {
public:
    static constexpr unsigned data_address = 0x9000, font_address = 0xA000, stack_top = 0xBF00;

    explicit RomCase(unsigned seed) : random_(seed) {
        for (unsigned* value : {&a, &f, &b, &c, &d, &e, &h, &l}) *value = pick(0, 255);
        poke_word(0x5C36, font_address);
        poke_word(0x5C7B, font_address + 0x400);
        for (const unsigned address : {0x5C48, 0x5C8D, 0x5C8E, 0x5C8F, 0x5C90}) poke(address, pick(0, 255));
        poke(0x5C91, pick(0, 255) & (pick(0, 2) == 0 ? 0xFF : 0x0F));
    }

    unsigned pick(unsigned first, unsigned last) {
        return first + static_cast<unsigned>(random_() % (last - first + 1));
    }
    unsigned pick_from(std::initializer_list<unsigned> values) {
        return values.begin()[pick(0, static_cast<unsigned>(values.size() - 1))];
    }
    /// Returns a word whose number of significant bits is uniformly distributed.
    unsigned pick_magnitude() {
        const unsigned shift = pick(0, 16);
        return pick(0, 0xFFFF) >> shift;
    }
    void poke(unsigned address, unsigned value) { pokes.emplace_back(address, value & 0xFF); }
    void poke_word(unsigned address, unsigned value) {
        poke(address, value);
        poke(address + 1, value >> 8);
    }
    void set_bc(unsigned value) { b = value >> 8, c = value & 0xFF; }
    void set_de(unsigned value) { d = value >> 8, e = value & 0xFF; }
    void set_hl(unsigned value) { h = value >> 8, l = value & 0xFF; }

    /// Selects the upper screen, the lower screen or the printer, at a random position. No "scroll?" prompt is due.
    void choose_position(bool may_select_printer = true) {
        const unsigned device = pick(0, may_select_printer ? 9 : 7), lower_size = pick_from({2, 2, 2, 3, 5});
        const bool is_lower = device == 6 || device == 7, is_printer = device > 7;
        poke(0x5C3B, 0xCC | pick(0, 1) | (is_printer ? 2 : 0));
        poke(0x5C3C, is_lower ? 1 : 0);
        poke_word(0x5C51, 0x5CB6 + (is_printer ? 15 : is_lower ? 0 : 5));
        poke(0x5C6B, lower_size);
        poke(0x5C8C, 255);
        const unsigned column = pick_from({0, 32, pick(0, 31), pick(0, 31), pick(0, 31)});
        const unsigned row = pick(0, 5) == 0 ? 23 - lower_size : pick(1, 23 - lower_size);
        const unsigned lower_row = pick(0, lower_size - 1);
        const auto get_address = [&](unsigned y) { return 0x4000 + (y & 0x18) * 256 + (y & 7) * 32 + column; };
        poke_word(0x5C88, (24 - row) << 8 | (33 - column));
        poke_word(0x5C84, get_address(row));
        poke_word(0x5C8A, (24 - lower_row) << 8 | (33 - column));
        poke_word(0x5C86, get_address(24 - lower_size + lower_row));
        poke(0x5C7F, 33 - column);
        poke_word(0x5C80, 0x5B00 + column);
    }

    /// Chooses a code to print, and with a probability of one half makes it the operand of a control code.
    void choose_output() {
        choose_position(false);
        a = pick_from({pick(0, 31), pick(32, 127), pick(32, 127), pick(128, 255), 13, 32});
        if (pick(0, 1) == 0) return choose_position();
        const unsigned control = pick(16, 23);
        const bool is_last_operand = control < 22 || pick(0, 3) != 0;
        for (const unsigned channel : {0x5CB6, 0x5CBB}) poke_word(channel, is_last_operand ? 0x0A87 : 0x0A6D);
        poke(0x5C0E, control);
        poke(0x5C0F, pick(0, 23));
        a = control >= 22 ? pick(0, 33) : pick_from({0, 1, 8, pick(0, 10)});
    }

    /// Presses up to three keys, which are numbered 5 * half-row + bit.
    void choose_keys() {
        constexpr unsigned caps_shift = 0, symbol_shift = 36;
        for (unsigned count = pick_from({0, 1, 1, 1, 2}); count > 0; --count) keys.push_back(pick(0, 39));
        if (pick(0, 1) == 0) keys.push_back(pick_from({caps_shift, symbol_shift}));
    }

    /// Chooses the keyboard's mode, and which keys were down in the last frames.
    void choose_key_state() {
        constexpr std::string_view letters = "_ZXCVASDFGQWERT1234509876POIUY\rLKJH _MNB";
        poke(0x5C41, pick_from({0, 0, 1, 2}));
        poke(0x5C3B, pick_from({0xCC, 0xC4}));
        poke(0x5C6A, pick_from({0, 8}));
        for (const unsigned record : {0x5C00, 0x5C04}) {
            poke(record, pick_from({0xFF, 0xFF, 'Q', static_cast<unsigned>(keys.empty() ? 'A' : letters[keys[0]])}));
            poke(record + 1, pick(1, 5));
            poke(record + 2, pick(1, 2));
            poke(record + 3, pick(32, 127));
        }
    }

    void choose_keyboard() {
        choose_keys();
        choose_key_state();
        poke_word(0x5C78, pick_from({0xFFFF, 0x00FF, pick(0, 0xFFFF)}));
    }

    /// Pushes a random integer on the calculator's stack.
    void push_integer(unsigned magnitude) {
        constexpr unsigned entry = 0x5CCE;
        const bool is_negative = magnitude != 0 && pick(0, 4) == 0;
        poke_word(entry, is_negative ? 0xFF00 : 0);
        poke_word(entry + 2, is_negative ? 0x10000 - magnitude : magnitude);
        poke(entry + 4, 0);
        poke_word(0x5C65, entry + 5);
    }

    /// Puts two random numbers of either form on the calculator's stack.
    void push_numbers() {
        constexpr unsigned first_entry = 0x5CCE;
        for (const unsigned entry : {first_entry, first_entry + 5}) {
            const unsigned magnitude = pick_magnitude();
            const bool is_negative = magnitude != 0 && pick(0, 2) == 0;
            poke_word(entry, is_negative ? 0xFF00 : 0);
            poke_word(entry + 2, is_negative ? 0x10000 - magnitude : magnitude);
            poke(entry + 4, 0);
            if (pick(0, 2) == 0) continue;
            poke(entry, pick_from({pick(0x7E, 0x84), pick(0x70, 0xA2), pick(0x70, 0xA2), pick(0x40, 0xFF)}));
            const unsigned mantissa_size = pick_from({1, 4, 4});
            for (unsigned i = 1; i <= 4; ++i) poke(entry + i, i <= mantissa_size ? pick(0, 255) : 0);
        }
        poke_word(0x5C65, first_entry + 10);
    }

    unsigned a, f, b, c, d, e, h, l;
    std::vector<std::pair<unsigned, unsigned>> pokes;
    std::vector<unsigned> keys;
    bool is_memory_compared = true;

private:
    std::mt19937 random_;
};

struct RomRoutine {
    std::string_view name;
    unsigned address;
    void (*prepare)(RomCase& in);
};

inline std::vector<RomRoutine> list_rom_routines() {
    const auto keep = +[](RomCase& /*in*/) {};
    const auto keyboard = +[](RomCase& in) { in.choose_keyboard(); };
    const auto output = +[](RomCase& in) { in.choose_output(); };
    const auto screen = +[](RomCase& in) { in.choose_position(false); };
    const auto integer = +[](RomCase& in) { in.push_integer(in.pick_magnitude()); };
    const auto colour = +[](RomCase& in) { in.a = in.pick(0, 8); };
    const auto input = +[](RomCase& in) {
        in.poke(0x5C3B, in.pick_from({0xCC, 0xEC, 0xEC, 0xEC}));
        in.poke(0x5C3C, in.pick_from({0, 0, 0, 0x20}));
        in.poke(0x5C08, in.pick_from({in.pick(0, 31), in.pick(0, 255)}));
        in.poke(0x5C41, in.pick(0, 2));
    };
    return {
        {"MASK-INT", 0x0038, keyboard},
        {"KEY-SCAN", 0x028E, keyboard},
        {"KEYBOARD", 0x02BF, keyboard},
        {"K-TEST", 0x031E,
         [](RomCase& in) {
             in.d = in.pick_from({0xFF, 0x27, 0x18});
             in.e = in.pick_from({0xFF, 0x18, in.pick(0, 39), in.pick(0, 39)});
         }},
        {"K-DECODE", 0x0333,
         [](RomCase& in) {
             in.choose_key_state();
             in.b = in.pick_from({0xFF, 0x27, 0x18}), in.c = in.pick(0, 2);
             in.e = in.pick_from({in.pick('0', '9'), in.pick('A', 'Z'), in.pick('A', 'Z'), in.pick_from({13, 14, 32})});
         }},
        {"KEY-INPUT", 0x10A8, input},
        {"KEY-INPUT+7", 0x10AF, input},
        {"WAIT-KEY", 0x15D4,
         [](RomCase& in) {
             in.poke_word(0x5C51, in.pick_from({0x5CB6, 0x5CB6, 0x5CBB}));
             // Unless bit 5 of TV_FLAG is set, Sinclair's ROM displays the editor's cursor.
             in.is_memory_compared = in.pick(0, 1) == 0;
             in.poke(0x5C3B, 0xEC), in.poke(0x5C3C, in.is_memory_compared ? 0x21 : 1),
                 in.poke(0x5C08, in.pick(32, 127));
         }},
        {"BREAK-KEY", 0x1F54, [](RomCase& in) { in.keys = {in.pick_from({35, 36}), in.pick(0, 1)}; }},
        {"RST 16", 0x0010, output},
        {"PRINT-OUT", 0x09F4, output},
        {"PRINT-A-2", 0x15F2, output},
        {"OUT-CODE", 0x15EF, [](RomCase& in) { in.choose_position(), in.a = in.pick(0, 9); }},
        {"PO-MSG", 0x0C0A, [](RomCase& in) { in.choose_position(), in.set_de(0x0095), in.a = in.pick(0, 90); }},
        {"PR-STRING", 0x203C,
         [](RomCase& in) {
             in.choose_position(), in.set_de(RomCase::data_address), in.set_bc(in.pick(0, 12));
             for (unsigned i = 0; i < in.c; ++i) in.poke(RomCase::data_address + i, in.pick(32, 127));
         }},
        {"CHAN-OPEN", 0x1601, [](RomCase& in) { in.choose_position(), in.a = (in.pick(0, 7) - 3) & 0xFF; }},
        {"CHAN-OP-1", 0x1610, [](RomCase& in) { in.choose_position(), in.set_de(5 * in.pick(0, 3) + 1); }},
        {"CHAN-OP-1+1", 0x1611, [](RomCase& in) { in.choose_position(), in.set_de(5 * in.pick(0, 3)); }},
        {"CHAN-FLAG", 0x1615, [](RomCase& in) { in.choose_position(), in.set_hl(0x5CB6 + 5 * in.pick(0, 3)); }},
        {"FREE-MEM", 0x1F1A, [](RomCase& in) { in.poke_word(0x5C65, in.pick_from({0x5CCE, 0x5D00, 0xBEC0})); }},
        {"POINT-SUB+3", 0x22CE, keep},
        {"PO-ATTR", 0x0BDB, [](RomCase& in) { in.h = in.pick(0x40, 0x57); }},
        {"TEMPS", 0x0D4D, screen},
        {"CLS", 0x0D6B, screen},
        {"CLS-LOWER", 0x0D6E, screen},
        {"CL-ALL", 0x0DAF, screen},
        {"CL-SET", 0x0DD9, [](RomCase& in) { in.choose_position(), in.b = in.pick(23, 24), in.c = in.pick(1, 33); }},
        {"CL-SC-ALL", 0x0DFE, screen},
        {"CL-SCROLL", 0x0E00, [](RomCase& in) { in.choose_position(false), in.b = in.pick(2, 23); }},
        {"CL-LINE", 0x0E44, [](RomCase& in) { in.choose_position(false), in.b = in.pick(1, 24); }},
        {"CL-ADDR", 0x0E9B, [](RomCase& in) { in.b = in.pick(1, 24); }},
        {"CL-ADDR+3", 0x0E9E, [](RomCase& in) { in.a = in.pick(0, 23); }},
        {"permanent colours", 0x1CAD, keep},
        {"BORDER", 0x2294, [](RomCase& in) { in.push_integer(in.pick(0, 8)); }},
        {"BORDER+3", 0x2297, colour},
        {"BORDER+7", 0x229B, [](RomCase& in) { in.a = in.pick(0, 7); }},
        {"PIXEL-ADD", 0x22AA, keep},
        {"PIXEL-ADD+2", 0x22AC, [](RomCase& in) { in.a = 191; }},
        {"PIXEL-ADD+6", 0x22B0, [](RomCase& in) { in.a = in.pick(0, 191); }},
        {"PIXEL-ADD+7", 0x22B1, [](RomCase& in) { in.a = in.b = in.pick(0, 191); }},
        {"PLOT+3", 0x22DF, screen},
        {"PLOT-SUB", 0x22E5, keep},
        {"DRAW-LINE", 0x24BA,
         [](RomCase& in) {
             in.poke(0x5C7D, in.pick(0, 255)), in.poke(0x5C7E, in.pick(0, 175));
             in.b = in.pick_magnitude() >> 10, in.c = in.pick_magnitude() >> 9;
             in.d = in.pick_from({1, 0xFF}), in.e = in.pick_from({1, 0xFF});
         }},
        {"OUT-NUM-1", 0x1A1B, [](RomCase& in) { in.choose_position(), in.set_bc(in.pick_magnitude()); }},
        {"OUT-NUM-2", 0x1A28,
         [](RomCase& in) {
             const unsigned number = in.pick_magnitude() % 10000;
             in.choose_position(), in.set_hl(RomCase::data_address);
             in.poke(RomCase::data_address, number >> 8), in.poke(RomCase::data_address + 1, number);
         }},
        {"FIND-INT1", 0x1E94, integer},
        {"FIND-INT2", 0x1E99, integer},
        {"STK-STORE", 0x2AB6, [](RomCase& in) { in.poke_word(0x5C65, in.pick_from({0x5CCE, 0x5D00, 0xBEC0})); }},
        {"STK-FETCH", 0x2BF1, integer},
        {"STACK-A", 0x2D28, keep},
        {"STACK-BC", 0x2D2B, keep},
        {"FP-TO-BC", 0x2DA2, integer},
        {"FP-TO-A", 0x2DD5, integer},
        {"PRINT-FP", 0x2DE3, [](RomCase& in) { in.choose_position(), in.push_integer(in.pick_magnitude()); }},
        {"HL=HL*DE", 0x30A9, [](RomCase& in) { in.set_hl(in.pick_magnitude()), in.set_de(in.pick_magnitude()); }},
        {"BEEPER", 0x03B5, [](RomCase& in) { in.set_hl(in.pick(100, 1200)), in.set_de(in.pick(0, 4)); }},
        {"SA/LD-RET", 0x053F, [](RomCase& in) { in.keys = {in.pick(34, 37)}; }},
        {"LD-EDGE-2", 0x05E3, [](RomCase& in) { in.b = in.pick(0xA0, 0xFF); }},
        {"LD-EDGE-1", 0x05E7, [](RomCase& in) { in.b = in.pick(0xA0, 0xFF), in.keys = {in.pick(30, 39)}; }},
    };
}

}  // namespace wick::test
