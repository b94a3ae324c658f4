// The X3 grammar of expressions. It is flat: semantic actions pass each operand and operator to ExpressionParser, which
// applies the dialect's precedence with the shunting-yard algorithm.
//
// Callers try to parse an expression and fall back to another syntax, so a failure must not throw. The grammar
// therefore uses the directive `require` in place of X3's `>` operator.
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "assembler/parser/expression_parser.hpp"
#include "assembler/parser/x3.hpp"

namespace wick::assembler::parser {

struct OperatorToken {
    const Operator* definition = nullptr;
    const char* start = nullptr;
};

struct FunctionToken {
    Function function{};
    const char* start = nullptr;
};

/// The terminals, predicates and semantic actions of the grammar. The terminals read the dialect's tables at run time.
struct ExpressionGrammar {
    using Parser = ExpressionParser;

    // Terminals. A terminal that does not match leaves `position` unchanged.

    static bool parse_dialect_term(Parser& parser, const char*& position, const char* end) {
        return position != end && parser.has_char_class(*position, Parser::hook_start) &&
               parser.hooks_.parse_term(position, end, parser);
    }

    static bool parse_number(Parser& parser, const char*& position, const char* end) {
        return position != end && parser.has_char_class(*position, Parser::number_start) &&
               parser.scan_number(position, end);
    }

    static bool scan_current_address(Parser& parser, const char*& position, const char* end, u16& column) {
        if (position == end || *position != parser.syntax_.current_address_char) return false;
        column = parser.get_column(position++);
        return true;
    }

    static bool scan_prefix_operator(Parser& parser, const char*& position, const char* end, OperatorToken& token) {
        const Operator* definition = parser.match_operator(parser.syntax_.prefix_operators, position, end);
        if (definition == nullptr) return false;
        const Operator* previous = parser.operator_stack_.back().op;
        if (parser.syntax_.is_strict && previous != nullptr && previous->precedence > definition->precedence)
            return false;
        // In `low+1`, the word is a symbol name.
        const char* next = position + definition->spelling.size();
        if (is_letter(*position) && next != end && (*next == '+' || *next == '-')) return false;
        token = {definition, std::exchange(position, next)};
        return true;
    }

    static bool scan_infix_operator(Parser& parser, const char*& position, const char* end, OperatorToken& token) {
        if (position == end || !parser.has_char_class(*position, Parser::infix_start)) return false;
        if (parser.syntax_.is_strict && parser.has_char_class(*position, Parser::number_start) && position + 1 != end) {
            const std::string_view digits = *position == '%' ? "01" : "0123456789abcdefhox";
            if (digits.contains(to_lower(position[1]))) return false;
        }
        token = {parser.match_operator(parser.syntax_.infix_operators, position, end), position};
        if (token.definition == nullptr) return false;
        position += token.definition->spelling.size();
        return true;
    }

    /// Matches a name that does not start a function call.
    static bool scan_symbol_name(Parser& parser, const char*& position, const char* end, std::string_view& name) {
        name = peek_name(parser, position, end);
        if (name.empty() || find_called_function(parser, name, end)) return false;
        position += name.size();
        return true;
    }

    static bool scan_function_name(Parser& parser, const char*& position, const char* end, FunctionToken& token) {
        const std::string_view name = peek_name(parser, position, end);
        const std::optional<Function> function = name.empty() ? std::nullopt : find_called_function(parser, name, end);
        if (!function) return false;
        token = {*function, position};
        position += name.size();
        return true;
    }

    static std::string_view peek_name(const Parser& parser, const char* position, const char* end) {
        if (position == end || !parser.is_name_start(*position)) return {};
        const char* name_end = parser.find_name_end(position + 1, end);
        // A name may contain `!`, but `x!=5` is a comparison.
        if (name_end != end && *name_end == '=' && name_end[-1] == '!') --name_end;
        return {position, name_end};
    }

    /// Returns the function that `name` calls, if an argument list follows it directly.
    static std::optional<Function> find_called_function(Parser& parser, std::string_view name, const char* end) {
        const char* const next = name.data() + name.size();
        if (next == end || *next != '(') return std::nullopt;
        const std::optional<Function> function = find_function(name);
        return function && parser.hooks_.is_argument_list({next + 1, end}) ? function : std::nullopt;
    }

    // Predicates.

    static bool is_prefix_start(Parser& parser, const char*& position, const char* end) {
        return position != end && parser.has_char_class(*position, Parser::prefix_start);
    }
    static bool has_square_brackets(Parser& parser, const char*&, const char*) {
        return parser.syntax_.has_square_brackets;
    }
    static bool is_conditional_pending(Parser& parser, const char*&, const char*) {
        return parser.operator_stack_.back().op->code == OpCode::conditional;
    }

    // Semantic actions.

    static void add_symbol(Parser& parser, std::string_view name) {
        parser.add_name(parser.intern_name(name), name.data());
    }
    static void add_current_address(Parser& parser, u16 column) {
        parser.add_op({OpCode::current_address, 0, column}, 0);
    }
    static void add_function_call(Parser& parser, FunctionToken token) {
        parser.add_op({OpCode::function, static_cast<u8>(token.function), parser.get_column(token.start)},
                      get_arity(token.function));
    }
    static void push_prefix_operator(Parser& parser, OperatorToken token) {
        parser.push_operator(token.definition, token.start);
    }
    static void push_infix_operator(Parser& parser, OperatorToken token) {
        parser.push_infix(*token.definition, token.start);
    }
    /// Ends the second operand of `a ? b : c` with a jump over the third.
    static void begin_else_operand(Parser& parser, x3::unused_type) {
        const u32 jump_over_else = parser.add_jump(OpCode::jump);
        parser.backpatch_jump(std::exchange(parser.operator_stack_.back().jump, jump_over_else));
    }

    // Recursion. These calls also stop X3 from instantiating the grammar once for each enclosing rule.

    static bool parse_operand(Parser& parser, const char*& position, const char* end);
    static bool parse_subexpression(Parser& parser, const char*& position, const char* end) {
        return parser.add_expression(position, end);
    }
    static bool parse_function_argument(Parser& parser, const char*& position, const char* end) {
        ++parser.call_depth_;
        const bool is_match = parser.add_expression(position, end);
        --parser.call_depth_;
        return is_match;
    }

    // Directives.

    /// Records the name of `rule` as the expected syntax if it does not match.
    template <typename Rule>
    static constexpr auto make_expectation(const Rule& rule) {
        return optional_blanks >> FunctionParser([rule](Parser& parser, const char*& position, const char* end) {
                   return parse_with_state(parser, position, end, rule) ||
                          parser.record_expectation(position, rule.name);
               });
    }

    /// Discards the ops that `subject` added if it does not match.
    template <typename Subject>
    static constexpr auto make_backtracking_parser(const Subject& subject) {
        return FunctionParser([subject](Parser& parser, const char*& position, const char* end) {
            const Parser::Checkpoint checkpoint = parser.make_checkpoint();
            if (parse_with_state(parser, position, end, subject)) return true;
            parser.restore_checkpoint(checkpoint);
            return false;
        });
    }

    /// Treats `subject` as if it were in parentheses: its operators are reduced at its end.
    template <typename Subject>
    static constexpr auto make_group_parser(const Subject& subject) {
        return make_backtracking_parser(
            FunctionParser([subject](Parser& parser, const char*& position, const char* end) {
                parser.push_operator(nullptr, position);
                if (!parse_with_state(parser, position, end, subject)) return false;
                parser.close_group();
                return true;
            }));
    }
};

namespace {

/// A terminal with an attribute, from a function `bool(ExpressionParser&, position, end, Attribute&)`.
template <typename Attribute, auto Scan>
struct ExpressionTerminal : x3::parser<ExpressionTerminal<Attribute, Scan>> {
    using attribute_type = Attribute;
    static constexpr bool has_attribute = true;

    template <typename Context, typename RuleContext, typename Destination>
    bool parse(const char*& position, const char* const& end, const Context& context, RuleContext&,
               Destination& destination) const {
        Attribute attribute{};
        if (!Scan(x3::get<StateTag>(context), position, end, attribute)) return false;
        if constexpr (std::is_same_v<Destination, Attribute>) destination = attribute;
        return true;
    }
};

/// A terminal, predicate or recursive reference without an attribute.
template <auto Parse>
constexpr FunctionParser primitive([](ExpressionParser& parser, const char*& position, const char* end) {
    return Parse(parser, position, end);
});

/// A semantic action that calls `Action(parser, attribute)`.
template <auto Action>
constexpr auto on_match = [](auto& context) { Action(x3::get<StateTag>(context), x3::_attr(context)); };

constexpr auto store_attribute = [](auto& context) { x3::_val(context) = x3::_attr(context); };
constexpr auto check_unary = [](auto& context) { x3::_pass(context) = get_arity(x3::_val(context).function) == 1; };

constexpr ExpressionTerminal<std::string_view, ExpressionGrammar::scan_symbol_name> symbol_name;
constexpr ExpressionTerminal<FunctionToken, ExpressionGrammar::scan_function_name> function_name;
constexpr ExpressionTerminal<u16, ExpressionGrammar::scan_current_address> current_address;
constexpr ExpressionTerminal<OperatorToken, ExpressionGrammar::scan_prefix_operator> prefix_operator;
constexpr ExpressionTerminal<OperatorToken, ExpressionGrammar::scan_infix_operator> infix_operator;
constexpr auto dialect_term = primitive<ExpressionGrammar::parse_dialect_term>;
constexpr auto number_literal = primitive<ExpressionGrammar::parse_number>;
constexpr auto operand_reference = primitive<ExpressionGrammar::parse_operand>;
constexpr auto subexpression = primitive<ExpressionGrammar::parse_subexpression>;
constexpr auto function_argument = primitive<ExpressionGrammar::parse_function_argument>;
constexpr auto conditional_pending = primitive<ExpressionGrammar::is_conditional_pending>;

constexpr auto closing_parenthesis = ExpressionGrammar::make_expectation(make_rule("')'", x3::lit(')')));
constexpr auto closing_bracket = ExpressionGrammar::make_expectation(make_rule("']'", x3::lit(']')));
constexpr auto argument_separator = ExpressionGrammar::make_expectation(make_rule("','", x3::lit(',')));
constexpr auto else_separator = ExpressionGrammar::make_expectation(make_rule("':'", x3::lit(':')));

// clang-format off
/// If no operand follows a word such as `low` or `abs`, the word is parsed again as a symbol name.
constexpr auto prefixed_operand = make_rule("a unary operator",
    primitive<ExpressionGrammar::is_prefix_start>
    >> ExpressionGrammar::make_backtracking_parser(prefix_operator[on_match<ExpressionGrammar::push_prefix_operator>] >> operand_reference));

constexpr auto function_call = make_rule<FunctionToken>("a function call",
    function_name[store_attribute] >> '(' >> function_argument
    >> (x3::eps[check_unary] | (argument_separator >> function_argument)) >> closing_parenthesis);

constexpr auto bracketed_expression = make_rule("'('",
      ('(' >> subexpression >> closing_parenthesis)
    | ('[' >> primitive<ExpressionGrammar::has_square_brackets> >> subexpression >> closing_bracket));

constexpr auto operand_rule = make_rule("a number, a name or '('",
      dialect_term
    | number_literal
    | prefixed_operand
    | symbol_name[on_match<ExpressionGrammar::add_symbol>]
    | function_call[on_match<ExpressionGrammar::add_function_call>]
    | current_address[on_match<ExpressionGrammar::add_current_address>]
    | bracketed_expression);

constexpr auto right_operand = make_rule("an operand",
      (conditional_pending >> subexpression >> else_separator[on_match<ExpressionGrammar::begin_else_operand>] >> operand_reference)
    | (!conditional_pending >> operand_reference));

/// The final `!infix_operator` rejects an expression whose last operator has no right operand.
constexpr auto expression_rule = make_rule("an expression",
    operand_reference
    >> *(optional_blanks >> infix_operator[on_match<ExpressionGrammar::push_infix_operator>] >> right_operand)
    >> !(optional_blanks >> infix_operator));
// clang-format on

}  // namespace

bool ExpressionGrammar::parse_operand(Parser& parser, const char*& position, const char* end) {
    static constexpr auto grammar = make_expectation(operand_rule);
    return parse_with_state(parser, position, end, grammar);
}

bool ExpressionParser::add_expression(const char*& position, const char* end) {
    static constexpr auto grammar = ExpressionGrammar::make_group_parser(expression_rule);
    return parse_with_state(*this, position, end, grammar);
}

bool ExpressionParser::add_operand(const char*& position, const char* end) {
    static constexpr auto grammar = ExpressionGrammar::make_group_parser(operand_reference);
    return parse_with_state(*this, position, end, grammar);
}

}  // namespace wick::assembler::parser
