// The operator tables and the evaluation context that configure the assembler's expression parser for formulas.
#include "assembler/formula.hpp"

#include "assembler/diagnostic_ids.hpp"
#include "assembler/parser/expression_parser.hpp"
#include "assembler/parser/x3.hpp"
#include "support/diagnostics.hpp"

namespace wick::assembler {
namespace {

using enum parser::OpCode;

constexpr std::array<parser::Operator, 4> formula_prefix_operators{
    {{"+", plus, 12}, {"-", negate, 12}, {"~", complement, 12}, {"!", logical_not, 12}}};
constexpr std::array<parser::Operator, 19> formula_infix_operators{{{"*", multiply, 11},
                                                                    {"/", divide, 11},
                                                                    {"%", modulo, 11},
                                                                    {"+", add, 10},
                                                                    {"-", subtract, 10},
                                                                    {"<<", shift_left, 9},
                                                                    {">>", shift_right, 9},
                                                                    {"<", less, 8},
                                                                    {"<=", less_equal, 8},
                                                                    {">", greater, 8},
                                                                    {">=", greater_equal, 8},
                                                                    {"==", equal, 7},
                                                                    {"!=", not_equal, 7},
                                                                    {"&", bit_and, 6},
                                                                    {"^", bit_xor, 5},
                                                                    {"|", bit_or, 4},
                                                                    {"&&", logical_and, 3},
                                                                    {"||", logical_or, 2},
                                                                    {"?", conditional, 1}}};
constexpr std::array<parser::Radix, 6> radix_prefixes{
    {{"$", 16}, {"#", 16}, {"0x", 16}, {"%", 2}, {"0b", 2}, {"0o", 8}}};
constexpr std::array<parser::Radix, 4> radix_suffixes{{{"h", 16}, {"b", 2}, {"q", 8}, {"o", 8}}};

constexpr parser::ExpressionSyntax syntax{.prefix_operators = formula_prefix_operators,
                                          .infix_operators = formula_infix_operators,
                                          .radix_prefixes = radix_prefixes,
                                          .radix_suffixes = radix_suffixes,
                                          .digit_separators = "_",
                                          .name_start_chars = ".@",
                                          .name_part_chars = ".'",
                                          .hook_start_chars = "'",
                                          .current_address_char = '\0',
                                          .is_short_circuiting = true,
                                          .arithmetic = {.bits = 64, .true_value = 1}};

struct CharacterConstantHooks final : parser::TermHooks {
    bool parse_term(const char*& position, const char* end, parser::ExpressionParser& parser) override {
        static constexpr auto character_constant =
            parser::make_rule<char>("a character constant", '\'' >> parser::any_char >> '\'');
        char character = 0;
        if (!parser::x3::parse(position, end, character_constant, character)) return false;
        parser.add_number(static_cast<u8>(character));
        return true;
    }
};

struct FormulaContext {
    std::span<const Formula::Binding> bindings;
    std::span<const i64> values;
    const std::string& text;

    parser::Value read_symbol(u32 id, u16) const {
        const Formula::Binding binding = bindings[id];
        return parser::Value::make_integer(binding.is_variable ? values[static_cast<std::size_t>(binding.value)]
                                                               : binding.value);
    }
    [[noreturn]] void report_error(const parser::EvaluationError& error, u16 = 0) const {
        fail(error.id, "{} in '{}'", error.message, text);
    }
    parser::Value get_current_address() const { report_error({diag::syntax_error, "there is no current address"}); }
    static parser::Value evaluate_custom(parser::Op, std::span<const parser::Value>) {
        throw std::logic_error("a formula has no custom operands");
    }
    parser::Value count_cycles(parser::Function, parser::Value, parser::Value, u16) const {
        report_error({diag::cannot_count_cycles, "cycles() is available only in assembly source, not"});
    }
};

}  // namespace

struct Formula::CompiledFormula {
    std::string text;
    parser::Arena arena;
    parser::Expression expression;
    std::vector<Binding> bindings;  ///< indexed by Name::id
};

Formula::Formula(std::string_view text, const NameResolver& resolve_name) {
    auto compiled = std::make_shared<CompiledFormula>();
    compiled->text = text;
    parser::ExpansionBudget unused_budget;
    parser::NameTable name_table(unused_budget);
    parser::Evaluator evaluator;
    CharacterConstantHooks hooks;
    parser::ExpressionParser parser(name_table, evaluator, hooks);
    parser.set_syntax(syntax);
    parser.begin_line(text, compiled->arena);
    try {
        compiled->expression = parser.parse_whole_text(text);
    } catch (const Error& error) {
        fail(error.get_id(), "{} in '{}'", error.what(), text);
    }
    for (const parser::Name* name : name_table.get_all_names()) {
        const std::optional<Binding> binding = resolve_name(name->text);
        if (!binding) fail(diag::undefined_symbol, "unknown name '{}'", name->text);
        compiled->bindings.push_back(*binding);
    }
    compiled_ = std::move(compiled);
}

i64 Formula::evaluate(std::span<const i64> variables) const {
    const parser::Expression& expression = compiled_->expression;
    const FormulaContext context{compiled_->bindings, variables, compiled_->text};
    if (expression.form != parser::Expression::Form::ops)
        return expression.is_constant() ? expression.constant : context.read_symbol(0, 0).number;
    parser::Evaluator evaluator;
    evaluator.set_arithmetic(syntax.arithmetic);
    const parser::Value value =
        evaluator.truncate_to_integer(parser::evaluate_ops({expression.ops, expression.op_count}, evaluator, context));
    if (evaluator.error != nullptr) context.report_error(*evaluator.error);
    return value.number;
}

}  // namespace wick::assembler
