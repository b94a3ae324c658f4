// Expands the rows of the Z80 instruction table, at compile time, into forms that are indexed by operands and by
// opcode.
#include "assembler/isa/z80/table.hpp"

#include <algorithm>

#include "support/hash_table.hpp"

namespace wick::assembler::isa::z80 {
namespace opcodes {
namespace {

/// A group of instructions with one encoding pattern. The cycle counts are from Zilog's Z80 CPU User Manual.
///
/// A capital letter in `text` expands to each operand of its OperandGroup, and the same letter in `bits` marks the bits
/// that encode that operand. `n` is a byte, `nn` a word and `offset` a relative address. `bit`, `page`, `mode` and `0`
/// are values embedded in the opcode.
struct TableRow {
    std::string_view text;
    std::string_view bits;
    u8 cycles = 0;
    u8 indexed_cycles = 0;  ///< if nonzero, the row also has forms with IX and IY instead of HL
    u8 taken_cycles = 0;
};

// clang-format off
constexpr auto rows = std::to_array<TableRow>({
    {"ld R,S",       "01RRRSSS",     4,  8},
    {"ld R,n",       "00RRR110",     7, 11},
    {"ld R,(hl)",    "01RRR110",     7, 19},
    {"ld (hl),S",    "01110SSS",     7, 19},
    {"ld (hl),n",    "00110110",    10, 19},
    {"ld a,(bc)",    "00001010",     7},
    {"ld a,(de)",    "00011010",     7},
    {"ld a,(nn)",    "00111010",    13},
    {"ld (bc),a",    "00000010",     7},
    {"ld (de),a",    "00010010",     7},
    {"ld (nn),a",    "00110010",    13},
    {"ld a,i",       "ed 01010111",  9},
    {"ld a,r",       "ed 01011111",  9},
    {"ld i,a",       "ed 01000111",  9},
    {"ld r,a",       "ed 01001111",  9},

    {"ld P,nn",      "00PP0001",    10, 14},
    {"ld hl,(nn)",   "00101010",    16, 20},
    {"ld (nn),hl",   "00100010",    16, 20},
    {"ld P,(nn)",    "ed 01PP1011", 20},
    {"ld (nn),P",    "ed 01PP0011", 20},
    {"ld sp,hl",     "11111001",     6, 10},
    {"push Q",       "11QQ0101",    11, 15},
    {"pop Q",        "11QQ0001",    10, 14},
    {"ex de,hl",     "11101011",     4},
    {"ex af,af'",    "00001000",     4},
    {"ex (sp),hl",   "11100011",    19, 23},
    {"exx",          "11011001",     4},

    {"ldi",          "ed 10100000", 16},
    {"ldd",          "ed 10101000", 16},
    {"cpi",          "ed 10100001", 16},
    {"cpd",          "ed 10101001", 16},
    {"ini",          "ed 10100010", 16},
    {"ind",          "ed 10101010", 16},
    {"outi",         "ed 10100011", 16},
    {"outd",         "ed 10101011", 16},
    {"ldir",         "ed 10110000", 16,  0, 21},
    {"lddr",         "ed 10111000", 16,  0, 21},
    {"cpir",         "ed 10110001", 16,  0, 21},
    {"cpdr",         "ed 10111001", 16,  0, 21},
    {"inir",         "ed 10110010", 16,  0, 21},
    {"indr",         "ed 10111010", 16,  0, 21},
    {"otir",         "ed 10110011", 16,  0, 21},
    {"otdr",         "ed 10111011", 16,  0, 21},

    {"A S",          "10AAASSS",     4,  8},
    {"A (hl)",       "10AAA110",     7, 19},
    {"A n",          "11AAA110",     7},
    {"inc R",        "00RRR100",     4,  8},
    {"dec R",        "00RRR101",     4,  8},
    {"inc (hl)",     "00110100",    11, 23},
    {"dec (hl)",     "00110101",    11, 23},
    {"add hl,P",     "00PP1001",    11, 15},
    {"adc hl,P",     "ed 01PP1010", 15},
    {"sbc hl,P",     "ed 01PP0010", 15},
    {"inc P",        "00PP0011",     6, 10},
    {"dec P",        "00PP1011",     6, 10},

    {"daa",          "00100111",     4},
    {"cpl",          "00101111",     4},
    {"neg",          "ed 01...100",  8},
    {"ccf",          "00111111",     4},
    {"scf",          "00110111",     4},
    {"nop",          "00000000",     4},
    {"halt",         "01110110",     4},
    {"di",           "11110011",     4},
    {"ei",           "11111011",     4},
    {"im mode",      "ed 01...110",  8},

    {"rlca",         "00000111",     4},
    {"rrca",         "00001111",     4},
    {"rla",          "00010111",     4},
    {"rra",          "00011111",     4},
    {"rld",          "ed 01101111", 18},
    {"rrd",          "ed 01100111", 18},
    {"T S",          "cb 00TTTSSS",  8},
    {"T (hl)",       "cb 00TTT110", 15, 23},
    {"bit bit,S",    "cb 01...SSS",  8},
    {"res bit,S",    "cb 10...SSS",  8},
    {"set bit,S",    "cb 11...SSS",  8},
    {"bit bit,(hl)", "cb 01...110", 12, 20},
    {"res bit,(hl)", "cb 10...110", 15, 23},
    {"set bit,(hl)", "cb 11...110", 15, 23},
    // Undocumented, and with an index prefix only: the result is copied to a register too.
    {"T (hl),S",       "cb 00TTTSSS", 0, 23},
    {"bit bit,(hl)",   "cb 01...SSS", 0, 20},
    {"res bit,(hl),S", "cb 10...SSS", 0, 23},
    {"set bit,(hl),S", "cb 11...SSS", 0, 23},

    {"jp nn",        "11000011",    10},
    {"jp C,nn",      "11CCC010",    10},
    {"jp hl",        "11101001",     4,  8},
    {"jr offset",    "00011000",    12},
    {"jr J,offset",  "001JJ000",     7,  0, 12},
    {"djnz offset",  "00010000",     8,  0, 13},
    {"call nn",      "11001101",    17},
    {"call C,nn",    "11CCC100",    10,  0, 17},
    {"rst page",     "11...111",    11},
    {"ret",          "11001001",    10},
    {"ret C",        "11CCC000",     5,  0, 11},
    {"reti",         "ed 01001101", 14},
    {"retn",         "ed 01...101", 14},

    {"in a,(n)",     "11011011",    11},
    {"in R,(c)",     "ed 01RRR000", 12},
    {"in f,(c)",     "ed 01110000", 12},
    {"out (n),a",    "11010011",    11},
    {"out (c),R",    "ed 01RRR001", 12},
    {"out (c),0",    "ed 01110001", 12},
});
// clang-format on

using enum OperandForm;

struct OperandGroup {
    char letter;
    std::array<OperandForm, 8> operands;
};

constexpr std::array<OperandGroup, 6> operand_groups{{{'R', {b, c, d, e, h, l, none, a}},
                                                      {'S', {b, c, d, e, h, l, none, a}},
                                                      {'P', {bc, de, hl, sp}},
                                                      {'Q', {bc, de, hl, af}},
                                                      {'C', {nz, z, nc, c, po, pe, p, m}},
                                                      {'J', {nz, z, nc, c}}}};
constexpr std::array arithmetic_mnemonics{Mnemonic::add,  Mnemonic::adc,  Mnemonic::sub, Mnemonic::sbc,
                                          Mnemonic::and_, Mnemonic::xor_, Mnemonic::or_, Mnemonic::cp};
constexpr std::array shift_mnemonics{Mnemonic::rlc, Mnemonic::rrc, Mnemonic::rl,  Mnemonic::rr,
                                     Mnemonic::sla, Mnemonic::sra, Mnemonic::sll, Mnemonic::srl};

struct ValuePlaceholder {
    std::string_view text;
    OperandForm operand;
    FieldEncoding field;
};

constexpr std::array<ValuePlaceholder, 9> value_placeholders{{{"n", value, FieldEncoding::byte},
                                                              {"nn", value, FieldEncoding::word},
                                                              {"(n)", absolute_indirect, FieldEncoding::byte},
                                                              {"(nn)", absolute_indirect, FieldEncoding::word},
                                                              {"offset", value, FieldEncoding::relative},
                                                              {"bit", value, FieldEncoding::bit},
                                                              {"page", value, FieldEncoding::restart},
                                                              {"mode", value, FieldEncoding::mode},
                                                              {"0", value, FieldEncoding::zero}}};

/// Returns the mask of the opcode bits that `letter` marks in `row`.
constexpr unsigned get_letter_mask(const TableRow& row, char letter) {
    unsigned mask = 0;
    for (const char bit : row.bits.substr(row.bits.size() - 8)) mask = mask << 1 | (bit == letter ? 1 : 0);
    return mask;
}

constexpr std::size_t extract_letter_value(const TableRow& row, char letter, unsigned opcode) {
    const unsigned mask = get_letter_mask(row, letter);
    return (opcode & mask) / (mask & -mask);
}

template <typename Enum>
constexpr Enum find_enumerator(std::span<const std::string_view> names, std::string_view name) {
    std::size_t i = 0;
    while (names[i] != name) ++i;
    return static_cast<Enum>(i);
}

constexpr OperandForm parse_operand(const TableRow& row, std::string_view text, unsigned opcode,
                                    InstructionForm& form) {
    for (const OperandGroup& group : operand_groups) {
        if (text[0] == group.letter) return group.operands[extract_letter_value(row, group.letter, opcode)];
    }
    for (const ValuePlaceholder& placeholder : value_placeholders) {
        if (text != placeholder.text) continue;
        form.field = placeholder.field;
        return placeholder.operand;
    }
    return find_enumerator<OperandForm>(operand_names, text);
}

/// Parses the mnemonic and operands of `row` for `opcode`. Returns nothing for register number 6, which encodes (HL)
/// and has a separate row.
constexpr std::optional<InstructionForm> parse_row(const TableRow& row, unsigned opcode) {
    for (const char letter : {'R', 'S'}) {
        if (get_letter_mask(row, letter) != 0 && extract_letter_value(row, letter, opcode) == 6) return std::nullopt;
    }
    InstructionForm form;
    std::size_t operand_count = 0;
    const std::string_view mnemonic_text = row.text.substr(0, row.text.find(' '));
    if (mnemonic_text == "A") {
        form.mnemonic = arithmetic_mnemonics[extract_letter_value(row, 'A', opcode)];
        const bool has_wide_form = extract_letter_value(row, 'A', opcode) < 4 && form.mnemonic != Mnemonic::sub;
        if (has_wide_form) form.operands[operand_count++] = a;
    } else {
        form.mnemonic = mnemonic_text == "T" ? shift_mnemonics[extract_letter_value(row, 'T', opcode)]
                                             : find_enumerator<Mnemonic>(mnemonic_names, mnemonic_text);
    }
    for (std::string_view remaining_text = row.text.substr(mnemonic_text.size()); !remaining_text.empty();) {
        const std::string_view text = remaining_text.substr(1, remaining_text.find(',', 1) - 1);
        form.operands[operand_count++] = parse_operand(row, text, opcode, form);
        remaining_text.remove_prefix(text.size() + 1);
    }
    return form;
}

/// Replaces HL with IX or IY. If the form has no (HL), also replaces H and L with the halves of that register. Returns
/// whether an operand changed.
constexpr bool substitute_index_register(InstructionForm& form, bool is_iy) {
    const OperandForms original_operands = form.operands;
    form.has_displacement =
        std::find(original_operands.begin(), original_operands.end(), hl_indirect) != original_operands.end();
    for (OperandForm& operand : form.operands) {
        if (operand == hl_indirect) operand = is_iy ? iy_indexed : ix_indexed;
        if (operand == hl) operand = is_iy ? iy : ix;
        if (operand == h && !form.has_displacement) operand = is_iy ? iyh : ixh;
        if (operand == l && !form.has_displacement) operand = is_iy ? iyl : ixl;
    }
    return form.operands != original_operands;
}

constexpr void encode_form(InstructionForm& form, u8 index_prefix, u8 prefix, u8 opcode) {
    if (index_prefix != 0) form.bytes[form.size++] = index_prefix;
    if (prefix != 0) form.bytes[form.size++] = prefix;
    if (form.has_displacement && prefix != 0) ++form.size;
    form.field_offset = form.size;
    form.bytes[form.size++] = opcode;
    if (form.has_displacement && prefix == 0) ++form.size;
    if (form.field == FieldEncoding::none || form.field >= FieldEncoding::bit) return;
    form.field_offset = form.size;
    form.size = static_cast<u8>(form.size + (form.field == FieldEncoding::word ? 2 : 1));
}

/// Returns the index of one of the seven opcode pages: unprefixed, DD and FD; each of those followed by CB; and ED.
constexpr std::size_t get_page_index(u8 index_prefix, u8 prefix) {
    const std::size_t index = index_prefix == 0 ? 0 : index_prefix == 0xDD ? 1 : 2;
    return prefix == 0xED ? 6 : prefix == 0xCB ? 3 + index : index;
}

constexpr u32 hash_form_key(Mnemonic mnemonic, OperandForms operands) {
    u32 key = static_cast<u32>(mnemonic);
    for (const OperandForm operand : operands) key = key << 8 | static_cast<u32>(operand);
    return hash_word(key);
}

struct FormTable {
    std::array<InstructionForm, 1000> forms{};
    u16 form_count = 0;
    HashTable<2048> by_operands;
    std::array<std::array<u16, 256>, 7> by_opcode{};  ///< by page and opcode: the index in `forms` plus one, or 0

    /// Returns a predicate that tests whether the form at an index has `mnemonic` and `operands`.
    constexpr auto make_key_predicate(Mnemonic mnemonic, OperandForms operands) const {
        return [this, mnemonic, operands](u32 index) {
            const InstructionForm& form = forms[index];
            return form.mnemonic == mnemonic && form.operands[0] == operands[0] && form.operands[1] == operands[1] &&
                   form.operands[2] == operands[2];
        };
    }

    constexpr void add_form(const TableRow& row, InstructionForm form, u8 index_prefix, u8 opcode) {
        const u8 prefix = row.bits[0] == 'c' ? 0xCB : row.bits[0] == 'e' ? 0xED : 0;
        form.cycles = index_prefix == 0 ? row.cycles : row.indexed_cycles;
        if (form.cycles == 0 || (index_prefix != 0 && !substitute_index_register(form, index_prefix == 0xFD))) return;
        form.taken_cycles = std::max(form.cycles, row.taken_cycles);
        encode_form(form, index_prefix, prefix, opcode);
        forms[form_count++] = form;

        by_operands.find_or_insert(hash_form_key(form.mnemonic, form.operands),
                                   make_key_predicate(form.mnemonic, form.operands), [&] { return form_count - 1U; });
        const unsigned free_bits = get_letter_mask(row, '.');
        for (unsigned bits = 0; bits <= free_bits; bits += 8) {
            u16& form_number = by_opcode[get_page_index(index_prefix, prefix)][opcode | bits];
            if (form_number == 0) form_number = form_count;
        }
    }
};

constexpr FormTable make_table() {
    FormTable table;
    for (const TableRow& row : rows) {
        const unsigned fixed_bits = get_letter_mask(row, '1');
        const unsigned variable_bits = 0xFF & ~(fixed_bits | get_letter_mask(row, '0') | get_letter_mask(row, '.'));
        unsigned bits = 0;
        do {
            if (const std::optional<InstructionForm> form = parse_row(row, fixed_bits | bits)) {
                for (const u8 index_prefix : std::array<u8, 3>{0, 0xDD, 0xFD}) {
                    table.add_form(row, *form, index_prefix, static_cast<u8>(fixed_bits | bits));
                }
            }
            bits = (bits - variable_bits) & variable_bits;  // the next subset of `variable_bits`
        } while (bits != 0);
    }
    return table;
}

constexpr FormTable table = make_table();

}  // namespace
}  // namespace opcodes

std::span<const InstructionForm> get_forms() {
    return std::span(opcodes::table.forms).first(opcodes::table.form_count);
}

const InstructionForm* find_form(Mnemonic mnemonic, OperandForms operands) {
    const u32 index = opcodes::table.by_operands.find(opcodes::hash_form_key(mnemonic, operands),
                                                      opcodes::table.make_key_predicate(mnemonic, operands));
    return index == HashTable<>::not_found ? nullptr : &opcodes::table.forms[index];
}

const InstructionForm* find_form(ByteView bytes) {
    std::array<u8, 4> first_bytes{};
    std::copy_n(bytes.begin(), std::min(bytes.size(), first_bytes.size()), first_bytes.begin());
    const bool has_index_prefix = first_bytes[0] == 0xDD || first_bytes[0] == 0xFD;
    u16 form_number = opcodes::table.by_opcode[0][first_bytes[0]];
    if (has_index_prefix && first_bytes[1] == 0xCB) {
        form_number = opcodes::table.by_opcode[opcodes::get_page_index(first_bytes[0], 0xCB)][first_bytes[3]];
    } else if (has_index_prefix) {
        form_number = opcodes::table.by_opcode[opcodes::get_page_index(first_bytes[0], 0)][first_bytes[1]];
    } else if (first_bytes[0] == 0xCB || first_bytes[0] == 0xED) {
        form_number = opcodes::table.by_opcode[opcodes::get_page_index(0, first_bytes[0])][first_bytes[1]];
    }
    return form_number == 0 ? nullptr : &opcodes::table.forms[form_number - 1];
}

}  // namespace wick::assembler::isa::z80
