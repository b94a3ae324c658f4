// DEFINE, UNDEFINE and DEFARRAY.
#include "assembler/z80/directive_grammar.hpp"
#include "assembler/z80/front_end.hpp"

namespace wick::assembler::z80 {
namespace {

constexpr auto define_name = make_identifier("the name of a define");
constexpr auto define_arguments = make_rule<std::tuple<bool, Token, Token>>(
    "the name of a define", x3::matches['+'] > define_name > remaining_text_token);

void add_define(Z80FrontEnd& front_end, bool may_replace, Token name, Token text) {
    if (!front_end.defines.set_define(name.text, {std::string(text.text)}) && !may_replace) {
        fail(diag::invalid_define, "'{}' is already a define; use DEFINE+ to replace it", name.text);
    }
}

/// The token is absent for `*`, which selects all defines.
constexpr auto undefine_arguments =
    make_rule<Token>("the name of a define, or '*'", ('*' >> x3::attr(Token{})) | define_name);

void remove_define(Z80FrontEnd& front_end, Token name) {
    if (!name) return front_end.defines.clear();
    if (!front_end.defines.remove_define(name.text))
        front_end.dialect.report_sjasmplus_warning(diag::undefine, 0, fmt::format("'{}' is not a define", name.text));
}

constexpr auto array_item = make_token<Token>("an array item", [](Cursor& cursor) {
    const u16 column = cursor.get_column();
    return Token{scan_macro_argument(cursor, cursor.dialect.scratch_arena), column};
});
constexpr auto array_items = make_rule<std::vector<Token>>("at least one array item", !x3::eoi >> array_item % ',');
constexpr auto defarray_arguments = make_rule<std::tuple<bool, Token, std::vector<Token>>>(
    "the name of an array", x3::matches['+'] > make_identifier("the name of an array") > array_items);

void define_array(Z80FrontEnd& front_end, bool is_extension, Token name, const std::vector<Token>& items) {
    Defines::Define new_array;
    Defines::Define* array = is_extension ? front_end.defines.find_define(name.text) : &new_array;
    if (is_extension && (array == nullptr || array->items.empty()))
        fail(diag::invalid_define, "'{}' is not an array; create it with DEFARRAY", name.text);
    for (const Token& item : items) {
        front_end.assembler.expander.charge_statements(2 + item.text.size());
        array->items.emplace_back(item.text);
    }
    if (!is_extension && !front_end.defines.set_define(name.text, std::move(new_array)))
        fail(diag::invalid_define, "'{}' is already a define; use DEFARRAY+ to add items to an array", name.text);
}

constexpr auto define_table = std::to_array<Directive>({
    {"define", KeywordOrigin::sjasmplus, run_with_arguments<define_arguments, add_define>},
    {"undefine", KeywordOrigin::sjasmplus, run_with_arguments<undefine_arguments, remove_define>},
    {"defarray", KeywordOrigin::sjasmplus, run_with_arguments<defarray_arguments, define_array>},
});

}  // namespace

std::span<const Directive> get_define_directives() { return define_table; }

}  // namespace wick::assembler::z80
