// The grammars of the symbol files and link maps of assemblers and C compilers, one rule for each tool.
#include "linker/formats/symbol_line.hpp"

#include <boost/spirit/home/x3.hpp>

#include "support/text.hpp"

namespace wick::linker::formats {
namespace symbol_grammar {
namespace {

namespace x3 = boost::spirit::x3;
using object::Symbol;
using object::SymbolKind;

const x3::uint_parser<u32, 16> hexadecimal;
const x3::uint_parser<u32, 16, 8, 8> eight_hex_digits;
const auto blanks = x3::omit[+x3::standard::blank];
const auto visible = x3::standard::char_ - x3::standard::char_(" \t");
const auto end_of_word = &(blanks | x3::eoi);

const auto set_name = [](auto& context) { x3::_val(context).name = x3::_attr(context); };
const auto set_value = [](auto& context) { x3::_val(context).value = static_cast<i32>(x3::_attr(context)); };
const auto set_constant = [](auto& context) { x3::_val(context).kind = SymbolKind::constant; };
const auto set_section = [](auto& context) {
    const std::size_t index = std::string_view("TDB").find(to_upper(x3::_attr(context)));
    if (index == std::string_view::npos) return set_constant(context);
    x3::_val(context).section = static_cast<object::SectionKind>(index);
};

const auto name = x3::rule<struct NameTag, std::string>("a name") = +(visible - (':' >> end_of_word));
const auto number = x3::rule<struct NumberTag, u32>("a number") =
    (x3::lit("0x") | '$' | '#') >> hexadecimal | hexadecimal >> (x3::lit('H') | 'h') | x3::uint32;

/// `draw: EQU 0x8000` from assemblers, and `_draw = $8000 ; addr, public, ...` or `; const, ...` from z88dk.
const auto assignment = x3::rule<struct AssignmentTag, Symbol>("an assignment") =
    name[set_name] >> -x3::lit(':') >> blanks >> (x3::no_case["equ"] | '=') >> blanks
    >> number[set_value] >> end_of_word >> -(blanks >> ';' >> blanks >> x3::lit("const,")[set_constant]);
/// `0000002a T draw`
const auto nm_entry = x3::rule<struct NmTag, Symbol>("an nm entry") =
    hexadecimal[set_value] >> blanks >> visible[set_section] >> blanks >> name[set_name];
/// `DEF _draw 0x8000`
const auto noice_entry = x3::rule<struct NoIceTag, Symbol>("a NoICE definition") =
    "DEF" >> blanks >> name[set_name] >> blanks >> number[set_value] >> end_of_word;
/// `00008000  _draw  main`, where the last word is the module.
const auto sdcc_map_entry = x3::rule<struct SdccMapTag, Symbol>("an SDCC map entry") =
    eight_hex_digits[set_value] >> "  " >> name[set_name];

}  // namespace
}  // namespace symbol_grammar

std::optional<object::Symbol> parse_symbol_line(std::string_view line) {
    using namespace symbol_grammar;
    line = trim(line);
    const auto try_parse = [&](const auto& rule) {
        object::Symbol symbol;
        auto position = line.begin();
        return x3::parse(position, line.end(), rule, symbol) ? std::optional(symbol) : std::nullopt;
    };
    std::optional<object::Symbol> symbol = try_parse(assignment).or_else([&] { return try_parse(nm_entry); });
    if (symbol) {
        // z88dk's debug records are not routines.
        symbol->local = symbol->name.starts_with("__C_LINE_") || symbol->name.starts_with("__ASM_LINE_") ||
                        symbol->name.starts_with("__CDBINFO__");
        return symbol;
    }
    symbol = try_parse(noice_entry).or_else([&] { return try_parse(sdcc_map_entry); });
    // SDCC's linker defines the start and the length of each area, and its debug records contain '$'.
    if (symbol && (symbol->name.starts_with("s__") || symbol->name.starts_with("l__") ||
                   symbol->name.starts_with('.') || symbol->name.contains('$')))
        symbol->kind = SymbolKind::constant;
    return symbol;
}

}  // namespace wick::linker::formats
