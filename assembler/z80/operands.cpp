// Parses instruction operands. The grammar combines hand-written terminals with X3 operators, and has no attributes.
#include "assembler/z80/operands.hpp"

#include "assembler/parser/x3.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace operand_grammar {
namespace {

namespace x3 = parser::x3;
using parser::optional_blanks;
using enum isa::z80::OperandForm;

/// Packs a word of up to three letters into one number, ignoring case.
constexpr u32 pack_word(std::string_view word) {
    u32 key = 0;
    for (const char letter : word.size() <= 3 ? word : "") key = key << 8 | static_cast<u8>(letter | 0x20);
    return key;
}

struct OperandState {
    StatementCursor& cursor;
    ParsedOperand argument;
};

/// Returns the register that `word` names in the selected dialect, or `none`.
isa::z80::OperandForm find_dialect_register(Z80FrontEnd& front_end, std::string_view word) {
    const isa::z80::OperandForm found = find_register(word);
    if (word.size() == 1) {
        if (found == none && front_end.dialect.syntax.m_is_memory && pack_word(word) == 'm') return hl_indirect;
        return found == f && front_end.dialect.is_pasmo() ? none : found;
    }
    if (found == none) return none;
    if (front_end.dialect.is_pasmo()) return word.size() == 2 && found >= ixh && found <= iyl ? none : found;
    if (front_end.dialect.syntax.ignores_case || !is_mixed_case(word)) return found;
    return front_end.dialect.mode == DialectMode::unnamed && front_end.labels.try_use_as_register(word) ? found : none;
}

isa::z80::OperandForm get_register_half(isa::z80::OperandForm pair, bool high) {
    switch (pair) {
    case bc: return high ? b : c;
    case de: return high ? d : e;
    case hl: return high ? h : l;
    case af: return high ? a : f;
    case ix: return high ? ixh : ixl;
    case iy: return high ? iyh : iyl;
    default: return none;
    }
}

bool parse_register(OperandState& state, const char*& position, const char* end) {
    if (position == end || !is_letter(*position)) return false;
    StatementCursor cursor = state.cursor;
    cursor.position = position;
    const std::string_view word = cursor.scan_word();
    isa::z80::OperandForm found = word.size() <= 3 ? find_dialect_register(cursor.front_end, word) : none;
    if (found == none && (equals_ignoring_case(word, "high") || equals_ignoring_case(word, "low")) &&
        !cursor.dialect.is_pasmo()) {
        found = get_register_half(find_dialect_register(cursor.front_end, cursor.scan_word()), word.size() == 4);
    }
    if (found == af && cursor.position != end && *cursor.position == '\'') {
        found = af_alternate;
        ++cursor.position;
    }
    if (found == none) return false;
    state.argument.kind = found;
    position = cursor.position;
    return true;
}

bool parse_operand_expression(OperandState& state, const char*& position, const char*) {
    state.cursor.position = position;
    state.argument.expr = state.cursor.try_parse_expression();
    position = state.cursor.position;
    return static_cast<bool>(state.argument.expr);
}

bool is_index_register(OperandState& state, const char*&, const char*) {
    return state.argument.kind == ix || state.argument.kind == iy;
}

bool are_parentheses_indirect(OperandState& state, const char*&, const char*) {
    return !state.cursor.dialect.syntax.only_brackets_indirect || state.argument.kind == c;
}

bool set_register_indirect(OperandState& state, const char*&, const char*) {
    constexpr std::array<std::pair<isa::z80::OperandForm, isa::z80::OperandForm>, 7> pointers{{{hl, hl_indirect},
                                                                                               {ix, ix_indexed},
                                                                                               {iy, iy_indexed},
                                                                                               {de, de_indirect},
                                                                                               {bc, bc_indirect},
                                                                                               {sp, sp_indirect},
                                                                                               {c, c_port}}};
    for (const auto& [pointer, indirect_kind] : pointers) {
        if (state.argument.kind != pointer) continue;
        state.argument.kind = indirect_kind;
        return true;
    }
    return false;
}

bool set_absolute_address(OperandState& state, const char*&, const char*) {
    state.argument.kind = absolute_indirect;
    return true;
}

template <bool (*Function)(OperandState&, const char*&, const char*)>
constexpr parser::FunctionParser step([](OperandState& state, const char*& position, const char* end) {
    return Function(state, position, end);
});

constexpr auto register_name = step<parse_register>;
constexpr auto expression = step<parse_operand_expression>;
constexpr auto index_register = step<is_index_register>;
constexpr auto indirect_parentheses = step<are_parentheses_indirect>;
constexpr auto register_indirect = step<set_register_indirect>;
constexpr auto absolute_address = step<set_absolute_address>;

constexpr auto displacement = index_register >> optional_blanks >> &(x3::lit('+') | '-') >> expression;
constexpr auto pointer = optional_blanks >> register_name >> -displacement >> optional_blanks;
constexpr auto address = expression >> optional_blanks;
constexpr auto in_parentheses = (pointer >> ')' >> indirect_parentheses >> register_indirect) |
                                (address >> ')' >> absolute_address >> indirect_parentheses);
constexpr auto in_brackets = (pointer >> ']' >> register_indirect) | (address >> ']' >> absolute_address);
constexpr auto register_or_memory = (register_name | ('(' >> in_parentheses) | ('[' >> in_brackets)) >>
                                    optional_blanks >> &(x3::eoi | ',');

}  // namespace
}  // namespace operand_grammar

isa::z80::OperandForm find_register(std::string_view word) {
    using namespace operand_grammar;
    // clang-format off
    switch (pack_word(word)) {
    case pack_word("a"): return a;
    case pack_word("b"): return b;
    case pack_word("c"): return c;
    case pack_word("d"): return d;
    case pack_word("e"): return e;
    case pack_word("f"): return f;
    case pack_word("h"): return h;
    case pack_word("i"): return i;
    case pack_word("l"): return l;
    case pack_word("r"): return r;
    case pack_word("af"): return af;
    case pack_word("bc"): return bc;
    case pack_word("de"): return de;
    case pack_word("hl"): return hl;
    case pack_word("ix"): return ix;
    case pack_word("iy"): return iy;
    case pack_word("sp"): return sp;
    case pack_word("ixh"): case pack_word("xh"): case pack_word("hx"): return ixh;
    case pack_word("ixl"): case pack_word("xl"): case pack_word("lx"): return ixl;
    case pack_word("iyh"): case pack_word("yh"): case pack_word("hy"): return iyh;
    case pack_word("iyl"): case pack_word("yl"): case pack_word("ly"): return iyl;
    default: return none;
    }
    // clang-format on
}

ParsedOperand parse_operand(StatementCursor& cursor) {
    using namespace operand_grammar;
    OperandState state{cursor, {.is_parenthesised = cursor.peek_char() == '('}};
    const char* start = cursor.position;
    const char* position = start;
    const bool matched = parser::parse_with_state(state, position, cursor.end, register_or_memory);
    cursor.position = matched ? position : start;
    return matched ? state.argument : parse_value_operand(cursor);
}

ParsedOperand parse_value_operand(StatementCursor& cursor) {
    using namespace operand_grammar;
    const bool is_parenthesised = cursor.peek_char() == '(';
    return {value, cursor.parse_expression(), is_parenthesised};
}

isa::z80::OperandForm accept_condition(StatementCursor& cursor, char terminator) {
    using namespace operand_grammar;
    StatementCursor lookahead = cursor;
    const std::string_view word = lookahead.scan_word();
    if (word.size() > 2 || lookahead.peek_char() != terminator) return none;
    isa::z80::OperandForm found = none;
    switch (pack_word(word)) {
    case pack_word("nz"): found = nz; break;
    case pack_word("z"): found = z; break;
    case pack_word("nc"): found = nc; break;
    case pack_word("c"): found = c; break;
    case pack_word("po"): found = po; break;
    case pack_word("pe"): found = pe; break;
    case pack_word("p"): found = p; break;
    case pack_word("m"): found = m; break;
    case pack_word("s"):
    case pack_word("ns"):
        cursor.dialect.require_sjasmplus_feature(cursor.get_column(), "the conditions S and NS; use M and P");
        found = word.size() == 1 ? m : p;
        break;
    default: return none;
    }
    cursor.position = lookahead.position + (terminator == 0 ? 0 : 1);
    return found;
}

}  // namespace wick::assembler::z80
