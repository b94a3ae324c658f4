#include "assembler/isa/m68k/table.hpp"

#include <algorithm>

namespace wick::assembler::isa::m68k {
namespace {

// The classes of effective address in Motorola's Programmer's Reference Manual.
constexpr u32 control_alterable = make_bit_mask(OperandMode::indirect, OperandMode::displacement, OperandMode::indexed,
                                                OperandMode::absolute_word, OperandMode::absolute_long);
constexpr u32 pc_relative = make_bit_mask(OperandMode::pc_displacement, OperandMode::pc_indexed);
constexpr u32 memory_alterable =
    control_alterable | make_bit_mask(OperandMode::postincrement, OperandMode::predecrement);
constexpr u32 data_alterable = memory_alterable | make_bit_mask(OperandMode::data_register);
constexpr u32 data_modes = data_alterable | pc_relative | make_bit_mask(OperandMode::immediate);

// A separate namespace keeps the abbreviations of the table out of the rest of the directory.
namespace notation {

constexpr OperandSlot any{data_modes | make_bit_mask(OperandMode::address_register), OperandEncoding::address};
constexpr OperandSlot data{data_modes, OperandEncoding::address};
constexpr OperandSlot data_except_immediate{data_alterable | pc_relative, OperandEncoding::address};
constexpr OperandSlot alterable{data_alterable, OperandEncoding::address};
constexpr OperandSlot memory{memory_alterable, OperandEncoding::address};
constexpr OperandSlot control{control_alterable | pc_relative, OperandEncoding::address};
constexpr OperandSlot movem_destination{control_alterable | make_bit_mask(OperandMode::predecrement),
                                        OperandEncoding::address};
constexpr OperandSlot movem_source{control.modes | make_bit_mask(OperandMode::postincrement), OperandEncoding::address};
constexpr OperandSlot move_destination{data_alterable, OperandEncoding::destination};
constexpr OperandSlot address_register_direct{make_bit_mask(OperandMode::address_register), OperandEncoding::address};

// As in the manual, x is the register in bits 11-9 and y the one in bits 2-0.
constexpr OperandSlot dx{make_bit_mask(OperandMode::data_register), OperandEncoding::high_register};
constexpr OperandSlot dy{make_bit_mask(OperandMode::data_register), OperandEncoding::low_register};
constexpr OperandSlot ax{make_bit_mask(OperandMode::address_register), OperandEncoding::high_register};
constexpr OperandSlot ay{make_bit_mask(OperandMode::address_register), OperandEncoding::low_register};
constexpr OperandSlot predecrement_ax{make_bit_mask(OperandMode::predecrement), OperandEncoding::high_register};
constexpr OperandSlot predecrement_ay{make_bit_mask(OperandMode::predecrement), OperandEncoding::low_register};
constexpr OperandSlot postincrement_ax{make_bit_mask(OperandMode::postincrement), OperandEncoding::high_register};
constexpr OperandSlot postincrement_ay{make_bit_mask(OperandMode::postincrement), OperandEncoding::low_register};
constexpr OperandSlot displacement_ay{make_bit_mask(OperandMode::displacement), OperandEncoding::low_register};

constexpr OperandSlot immediate_data{make_bit_mask(OperandMode::immediate), OperandEncoding::immediate};
constexpr OperandSlot quick{make_bit_mask(OperandMode::immediate), OperandEncoding::quick};
constexpr OperandSlot moveq_immediate{make_bit_mask(OperandMode::immediate), OperandEncoding::low_byte};
constexpr OperandSlot vector{make_bit_mask(OperandMode::immediate), OperandEncoding::vector};
constexpr OperandSlot bit{make_bit_mask(OperandMode::immediate), OperandEncoding::bit_number};
constexpr OperandSlot list{make_bit_mask(OperandMode::register_list), OperandEncoding::register_mask};
constexpr OperandSlot short_target{make_bit_mask(OperandMode::absolute_long), OperandEncoding::short_branch};
constexpr OperandSlot word_target{make_bit_mask(OperandMode::absolute_long), OperandEncoding::word_branch};
constexpr OperandSlot ccr{make_bit_mask(OperandMode::ccr)};
constexpr OperandSlot sr{make_bit_mask(OperandMode::sr)};
constexpr OperandSlot usp{make_bit_mask(OperandMode::usp)};

constexpr u32 word_and_longword = make_bit_mask(OperationSize::word, OperationSize::longword);
constexpr SizeEncoding bwl{word_and_longword | make_bit_mask(OperationSize::byte), {0, 0, 0x40, 0x80}};
constexpr SizeEncoding bwl_move{word_and_longword | make_bit_mask(OperationSize::byte), {0, 0x1000, 0x3000, 0x2000}};
constexpr SizeEncoding wl{word_and_longword, bwl.bits};
constexpr SizeEncoding wl_move{word_and_longword, bwl_move.bits};
constexpr SizeEncoding wl_bit6{word_and_longword, {0, 0, 0, 0x40}};
constexpr SizeEncoding wl_bit8{word_and_longword, {0, 0, 0, 0x100}};
constexpr SizeEncoding strict_b{make_bit_mask(OperationSize::byte)};
constexpr SizeEncoding strict_w{make_bit_mask(OperationSize::word)};
constexpr SizeEncoding b{make_bit_mask(OperationSize::byte), {}, true};
constexpr SizeEncoding w{make_bit_mask(OperationSize::word), {}, true};
constexpr SizeEncoding l{make_bit_mask(OperationSize::longword), {}, true};
constexpr SizeEncoding unsized{make_bit_mask(OperationSize::none), {}, true};

constexpr BusTiming to_register{"Epll", "Epl"};
constexpr BusTiming to_address{"Epnn", "Epns"};
constexpr BusTiming to_register_or_memory{"pll", "EpW"};
constexpr BusTiming from_immediate{"Ipll", "IEpW"};
constexpr BusTiming unary{"pl", "EpW"};
constexpr BusTiming extended{"nRRpW"};
constexpr BusTiming to_status{"pnnnnpp"};
constexpr BusTiming shift{"pnl*"};
constexpr BusTiming read_modify_write{"EpW"};
constexpr BusTiming exception{"nnwwwrrpnp"};

// clang-format off
constexpr auto table = std::to_array<InstructionForm>({
    {OperationCode::move,    0x0000, bwl_move, {any, move_destination},     {"EDWp"}},
    {OperationCode::move,    0x40C0, w,        {sr, alterable},     {"pn", "EpW"}},
    {OperationCode::move,    0x44C0, w,        {data, ccr},         {"Ennpp"}},
    {OperationCode::move,    0x46C0, w,        {data, sr},          {"Ennpp"}},
    {OperationCode::move,    0x4E60, l,        {ay, usp},           {"p"}},
    {OperationCode::move,    0x4E68, l,        {usp, ay},           {"p"}},
    {OperationCode::movea,   0x0040, wl_move,  {any, ax},           {"Ep"}},
    {OperationCode::movem,   0x4880, wl_bit6,  {list, movem_destination},    {"pDMp"}},
    {OperationCode::movem,   0x4C80, wl_bit6,  {movem_source, list}, {"pDMrp"}},
    {OperationCode::movep,   0x0108, wl_bit6,  {displacement_ay, dx},     {"pRRp"}},
    {OperationCode::movep,   0x0188, wl_bit6,  {dx, displacement_ay},     {"pWWp"}},
    {OperationCode::moveq,   0x7000, l,        {moveq_immediate, dx},         {"p"}},
    {OperationCode::lea,     0x41C0, l,        {control, ax},       {"Ap"}},
    {OperationCode::pea,     0x4840, l,        {control},           {"ApW"}},
    {OperationCode::exg,     0xC140, l,        {dx, dy},            {"pn"}},
    {OperationCode::exg,     0xC148, l,        {ax, ay},            {"pn"}},
    {OperationCode::exg,     0xC188, l,        {dx, ay},            {"pn"}},
    {OperationCode::exg,     0xC188, l,        {ay, dx},            {"pn"}},
    {OperationCode::swap,    0x4840, w,        {dy},                {"p"}},
    {OperationCode::ext,     0x4880, wl_bit6,  {dy},                {"p"}},
    {OperationCode::link,    0x4E50, strict_w,   {ay, immediate_data},        {"pwwp"}},
    {OperationCode::unlk,    0x4E58, unsized,  {ay},                {"rrp"}},

    {OperationCode::add,     0xD000, bwl,      {any, dx},           to_register},
    {OperationCode::add,     0xD100, bwl,      {dx, memory},        read_modify_write},
    {OperationCode::adda,    0xD0C0, wl_bit8,  {any, ax},           to_address},
    {OperationCode::addi,    0x0600, bwl,      {immediate_data, alterable}, from_immediate},
    {OperationCode::addq,    0x5000, bwl,      {quick, alterable},  to_register_or_memory},
    {OperationCode::addq,    0x5000, wl,       {quick, address_register_direct}, {"pnn"}},
    {OperationCode::addx,    0xD100, bwl,      {dy, dx},            {"pll"}},
    {OperationCode::addx,    0xD108, bwl,      {predecrement_ay, predecrement_ax},  extended},
    {OperationCode::sub,     0x9000, bwl,      {any, dx},           to_register},
    {OperationCode::sub,     0x9100, bwl,      {dx, memory},        read_modify_write},
    {OperationCode::suba,    0x90C0, wl_bit8,  {any, ax},           to_address},
    {OperationCode::subi,    0x0400, bwl,      {immediate_data, alterable}, from_immediate},
    {OperationCode::subq,    0x5100, bwl,      {quick, alterable},  to_register_or_memory},
    {OperationCode::subq,    0x5100, wl,       {quick, address_register_direct}, {"pnn"}},
    {OperationCode::subx,    0x9100, bwl,      {dy, dx},            {"pll"}},
    {OperationCode::subx,    0x9108, bwl,      {predecrement_ay, predecrement_ax},  extended},
    {OperationCode::cmp,     0xB000, bwl,      {any, dx},           {"Epl"}},
    {OperationCode::cmpa,    0xB0C0, wl_bit8,  {any, ax},           {"Epn"}},
    {OperationCode::cmpi,    0x0C00, bwl,      {immediate_data, alterable}, {"Ipl", "IEp"}},
    {OperationCode::cmpm,    0xB108, bwl,      {postincrement_ay, postincrement_ax},      {"RRp"}},

    {OperationCode::and_,    0xC000, bwl,      {data, dx},          to_register},
    {OperationCode::and_,    0xC100, bwl,      {dx, memory},        read_modify_write},
    {OperationCode::andi,    0x0200, bwl,      {immediate_data, alterable}, from_immediate},
    {OperationCode::andi,    0x023C, b,        {immediate_data, ccr},       to_status},
    {OperationCode::andi,    0x027C, strict_w,   {immediate_data, sr},        to_status},
    {OperationCode::or_,     0x8000, bwl,      {data, dx},          to_register},
    {OperationCode::or_,     0x8100, bwl,      {dx, memory},        read_modify_write},
    {OperationCode::ori,     0x0000, bwl,      {immediate_data, alterable}, from_immediate},
    {OperationCode::ori,     0x003C, b,        {immediate_data, ccr},       to_status},
    {OperationCode::ori,     0x007C, strict_w,   {immediate_data, sr},        to_status},
    {OperationCode::eor,     0xB100, bwl,      {dx, alterable},     to_register_or_memory},
    {OperationCode::eori,    0x0A00, bwl,      {immediate_data, alterable}, from_immediate},
    {OperationCode::eori,    0x0A3C, b,        {immediate_data, ccr},       to_status},
    {OperationCode::eori,    0x0A7C, strict_w,   {immediate_data, sr},        to_status},
    {OperationCode::not_,    0x4600, bwl,      {alterable},         unary},
    {OperationCode::neg,     0x4400, bwl,      {alterable},         unary},
    {OperationCode::negx,    0x4000, bwl,      {alterable},         unary},
    {OperationCode::clr,     0x4200, bwl,      {alterable},         unary},
    {OperationCode::tst,     0x4A00, bwl,      {alterable},         {"Ep"}},
    {OperationCode::tas,     0x4AC0, b,        {alterable},         {"p", "Enwp"}},
    {OperationCode::scc,     0x50C0, b,        {alterable},         {"pn|p", "EpW"}},

    {OperationCode::mulu,    0xC0C0, strict_w,   {data, dx},          {"Ep*"}},
    {OperationCode::muls,    0xC1C0, strict_w,   {data, dx},          {"Ep*"}},
    {OperationCode::divu,    0x80C0, strict_w,   {data, dx},          {"E*p"}},
    {OperationCode::divs,    0x81C0, strict_w,   {data, dx},          {"E*p"}},
    {OperationCode::abcd,    0xC100, b,        {dy, dx},            {"pn"}},
    {OperationCode::abcd,    0xC108, b,        {predecrement_ay, predecrement_ax},  extended},
    {OperationCode::sbcd,    0x8100, b,        {dy, dx},            {"pn"}},
    {OperationCode::sbcd,    0x8108, b,        {predecrement_ay, predecrement_ax},  extended},
    {OperationCode::nbcd,    0x4800, b,        {alterable},         {"pn", "EpW"}},

    {OperationCode::asl,     0xE100, bwl,      {quick, dy},         shift},
    {OperationCode::asl,     0xE120, bwl,      {dx, dy},            shift},
    {OperationCode::asl,     0xE1C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::asr,     0xE000, bwl,      {quick, dy},         shift},
    {OperationCode::asr,     0xE020, bwl,      {dx, dy},            shift},
    {OperationCode::asr,     0xE0C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::lsl,     0xE108, bwl,      {quick, dy},         shift},
    {OperationCode::lsl,     0xE128, bwl,      {dx, dy},            shift},
    {OperationCode::lsl,     0xE3C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::lsr,     0xE008, bwl,      {quick, dy},         shift},
    {OperationCode::lsr,     0xE028, bwl,      {dx, dy},            shift},
    {OperationCode::lsr,     0xE2C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::rol,     0xE118, bwl,      {quick, dy},         shift},
    {OperationCode::rol,     0xE138, bwl,      {dx, dy},            shift},
    {OperationCode::rol,     0xE7C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::ror,     0xE018, bwl,      {quick, dy},         shift},
    {OperationCode::ror,     0xE038, bwl,      {dx, dy},            shift},
    {OperationCode::ror,     0xE6C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::roxl,    0xE110, bwl,      {quick, dy},         shift},
    {OperationCode::roxl,    0xE130, bwl,      {dx, dy},            shift},
    {OperationCode::roxl,    0xE5C0, strict_w,   {memory},            read_modify_write},
    {OperationCode::roxr,    0xE010, bwl,      {quick, dy},         shift},
    {OperationCode::roxr,    0xE030, bwl,      {dx, dy},            shift},
    {OperationCode::roxr,    0xE4C0, strict_w,   {memory},            read_modify_write},

    {OperationCode::btst,    0x0100, l,        {dx, dy},            {"pn"}},
    {OperationCode::btst,    0x0100, b,        {dx, data},          {"Epn", "Ep"}},
    {OperationCode::btst,    0x0800, l,        {bit, dy},           {"ppn"}},
    {OperationCode::btst,    0x0800, b,        {bit, data_except_immediate},       {"pEp"}},
    {OperationCode::bchg,    0x0140, l,        {dx, dy},            {"pn*"}},
    {OperationCode::bchg,    0x0140, b,        {dx, memory},        read_modify_write},
    {OperationCode::bchg,    0x0840, l,        {bit, dy},           {"ppn*"}},
    {OperationCode::bchg,    0x0840, b,        {bit, memory},       {"pEpW"}},
    {OperationCode::bclr,    0x0180, l,        {dx, dy},            {"pnn*"}},
    {OperationCode::bclr,    0x0180, b,        {dx, memory},        read_modify_write},
    {OperationCode::bclr,    0x0880, l,        {bit, dy},           {"ppnn*"}},
    {OperationCode::bclr,    0x0880, b,        {bit, memory},       {"pEpW"}},
    {OperationCode::bset,    0x01C0, l,        {dx, dy},            {"pn*"}},
    {OperationCode::bset,    0x01C0, b,        {dx, memory},        read_modify_write},
    {OperationCode::bset,    0x08C0, l,        {bit, dy},           {"ppn*"}},
    {OperationCode::bset,    0x08C0, b,        {bit, memory},       {"pEpW"}},

    {OperationCode::bra,     0x6000, strict_w,   {word_target},               {"npp"}},
    {OperationCode::bra,     0x6000, strict_b,   {short_target},              {"npp"}},
    {OperationCode::bsr,     0x6100, strict_w,   {word_target},               {"nwwpp"}},
    {OperationCode::bsr,     0x6100, strict_b,   {short_target},              {"nwwpp"}},
    {OperationCode::bcc,     0x6000, strict_w,   {word_target},               {"npp|nnpp"}},
    {OperationCode::bcc,     0x6000, strict_b,   {short_target},              {"npp|nnp"}},
    {OperationCode::dbcc,    0x50C8, w,        {dy, word_target},           {"nnpp|npp|nppp"}},
    {OperationCode::jmp,     0x4EC0, unsized,  {control},           {"Jpp"}},
    {OperationCode::jsr,     0x4E80, unsized,  {control},           {"Jpwwp"}},
    {OperationCode::rts,     0x4E75, unsized,  {},                  {"rrpp"}},
    {OperationCode::rtr,     0x4E77, unsized,  {},                  {"rrrpp"}},
    {OperationCode::rte,     0x4E73, unsized,  {},                  {"rrrpp"}},

    {OperationCode::trap,    0x4E40, unsized,  {vector},            exception},
    {OperationCode::trapv,   0x4E76, unsized,  {},                  {"p"}},
    {OperationCode::chk,     0x4180, strict_w,   {data, dx},          {"Ennnp"}},
    {OperationCode::illegal, 0x4AFC, unsized,  {},                  exception},
    {OperationCode::nop,     0x4E71, unsized,  {},                  {"p"}},
    {OperationCode::reset,   0x4E70, unsized,  {},                  {"*p"}},
    {OperationCode::stop,    0x4E72, unsized,  {immediate_data},            {"nn"}},
});

}  // namespace notation

using wick::assembler::isa::m68k::notation::table;

constexpr std::array<std::string_view, operation_count> operation_names{
    "move", "movea", "movem", "movep", "moveq", "lea", "pea", "exg", "swap", "ext", "link", "unlk",
    "add", "adda", "addi", "addq", "addx", "sub", "suba", "subi", "subq", "subx", "cmp", "cmpa", "cmpi", "cmpm",
    "and", "andi", "or", "ori", "eor", "eori", "not", "neg", "negx", "clr", "tst", "tas", "",
    "mulu", "muls", "divu", "divs", "abcd", "sbcd", "nbcd",
    "asl", "asr", "lsl", "lsr", "rol", "ror", "roxl", "roxr", "btst", "bchg", "bclr", "bset",
    "bra", "bsr", "", "", "jmp", "jsr", "rts", "rtr", "rte",
    "trap", "trapv", "chk", "illegal", "nop", "reset", "stop",
};

using ConditionNames = std::array<std::string_view, 16>;
constexpr ConditionNames bcc_names{
    "", "", "bhi", "bls", "bcc", "bcs", "bne", "beq", "bvc", "bvs", "bpl", "bmi", "bge", "blt", "bgt", "ble"};
constexpr ConditionNames dbcc_names{
    "dbt", "dbf", "dbhi", "dbls", "dbcc", "dbcs", "dbne", "dbeq",
    "dbvc", "dbvs", "dbpl", "dbmi", "dbge", "dblt", "dbgt", "dble"};
constexpr ConditionNames scc_names{
    "st", "sf", "shi", "sls", "scc", "scs", "sne", "seq", "svc", "svs", "spl", "smi", "sge", "slt", "sgt", "sle"};
// clang-format on

static_assert(std::ranges::is_sorted(table, {}, &InstructionForm::operation));

constexpr std::string_view get_spelling(OperationCode operation, u8 condition) {
    switch (operation) {
    case OperationCode::bcc: return bcc_names[condition];
    case OperationCode::dbcc: return dbcc_names[condition];
    case OperationCode::scc: return scc_names[condition];
    default: return operation_names[static_cast<std::size_t>(operation)];
    }
}

/// The table index of the first form of each operation, followed by the table size.
constexpr auto first_form_indices = [] {
    std::array<u8, operation_count + 1> result{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        result[static_cast<std::size_t>(table[i].operation) + 1] = static_cast<u8>(i + 1);
    }
    return result;
}();

constexpr std::span<const InstructionForm> get_form_range(OperationCode first, OperationCode last) {
    return {table.data() + first_form_indices[static_cast<std::size_t>(first)],
            table.data() + first_form_indices[static_cast<std::size_t>(last) + 1]};
}

constexpr OperationCode get_last_specialization(OperationCode operation) {
    switch (operation) {
    case OperationCode::move: return OperationCode::movea;
    case OperationCode::add: return OperationCode::addi;
    case OperationCode::sub: return OperationCode::subi;
    case OperationCode::cmp: return OperationCode::cmpm;
    case OperationCode::and_: return OperationCode::andi;
    case OperationCode::or_: return OperationCode::ori;
    case OperationCode::eor: return OperationCode::eori;
    default: return operation;
    }
}

constexpr Mnemonic make_mnemonic(std::string_view name, OperationCode operation, u8 condition) {
    return {name, get_form_range(operation, get_last_specialization(operation)), condition};
}

constexpr std::array mnemonic_aliases{
    make_mnemonic("dbra", OperationCode::dbcc, 1), make_mnemonic("bhs", OperationCode::bcc, 4),
    make_mnemonic("blo", OperationCode::bcc, 5),   make_mnemonic("dbhs", OperationCode::dbcc, 4),
    make_mnemonic("dblo", OperationCode::dbcc, 5), make_mnemonic("shs", OperationCode::scc, 4),
    make_mnemonic("slo", OperationCode::scc, 5),
};

constexpr auto mnemonic_table = [] {
    constexpr std::size_t conditional_name_count = 14 + 16 + 16;
    std::array<Mnemonic, operation_count - 3 + conditional_name_count + mnemonic_aliases.size()> result{};
    std::size_t count = 0;
    for (std::size_t i = 0; i < operation_count; ++i) {
        const auto operation = static_cast<OperationCode>(i);
        const u8 condition_count = has_condition(operation) ? 16 : 1;
        for (u8 condition = 0; condition < condition_count; ++condition) {
            const std::string_view name = get_spelling(operation, condition);
            if (!name.empty()) result[count++] = make_mnemonic(name, operation, condition);
        }
    }
    for (const Mnemonic& alias : mnemonic_aliases) result[count++] = alias;
    return result;
}();

constexpr u16 get_operand_bit_mask(OperandEncoding encoding) {
    switch (encoding) {
    case OperandEncoding::address: return 0x003F;
    case OperandEncoding::destination: return 0x0FC0;
    case OperandEncoding::low_register: return 0x0007;
    case OperandEncoding::high_register:
    case OperandEncoding::quick: return 0x0E00;
    case OperandEncoding::low_byte:
    case OperandEncoding::short_branch: return 0x00FF;
    case OperandEncoding::vector: return 0x000F;
    default: return 0;
    }
}

constexpr auto fixed_bit_masks = [] {
    std::array<u16, table.size()> result{};
    for (std::size_t i = 0; i < table.size(); ++i) {
        unsigned variable_bits = has_condition(table[i].operation) ? 0x0F00 : 0;
        for (const u16 bits : table[i].size_encoding.bits) variable_bits |= bits;
        for (const OperandSlot& slot : table[i].slots) variable_bits |= get_operand_bit_mask(slot.encoding);
        result[i] = static_cast<u16>(~variable_bits);
    }
    return result;
}();

}  // namespace

std::span<const Mnemonic> get_mnemonics() { return mnemonic_table; }
std::string_view get_mnemonic_name(OperationCode operation, u8 condition) { return get_spelling(operation, condition); }
std::span<const InstructionForm> get_forms(OperationCode operation) { return get_form_range(operation, operation); }

const InstructionForm* find_next_form(u16 opcode, const InstructionForm* after) {
    for (std::size_t i = after ? after - table.data() + 1 : 0; i < table.size(); ++i) {
        if ((opcode & fixed_bit_masks[i]) == table[i].bits) return &table[i];
    }
    return nullptr;
}

}  // namespace wick::assembler::isa::m68k
