#include "assembler/parser/argument_grammar.hpp"

#include <array>
#include <vector>

#include "tests/harness/catch.hpp"

using namespace wick;
namespace x3 = boost::spirit::x3;

namespace {

struct ParserFixture final : assembler::parser::TermHooks {
    ParserFixture() { expressions.set_syntax({}); }
    bool parse_term(const char*&, const char*, assembler::parser::ExpressionParser&) override { return false; }

    assembler::parser::ExpansionBudget budget;
    assembler::parser::NameTable names{budget};
    assembler::parser::Evaluator evaluator;
    assembler::parser::Arena arena;
    assembler::parser::ExpressionParser expressions{names, evaluator, *this};
};

class TestScanner final : public assembler::parser::Scanner {
public:
    TestScanner(ParserFixture& fixture, std::string_view line)
        : assembler::parser::Scanner(fixture.expressions, line), fixture_(fixture) {
        fixture.expressions.begin_line(line, fixture.arena);
    }
    assembler::parser::Expression parse_expression() override { return fixture_.expressions.parse(position, end); }

private:
    ParserFixture& fixture_;
};

auto parse_line(std::string_view line, const auto& rule) {
    ParserFixture fixture;
    TestScanner scanner(fixture, line);
    return assembler::parser::parse_arguments(scanner, rule);
}

/// Returns "COLUMN: MESSAGE" for the syntax error in `line`.
std::string get_syntax_error(std::string_view line, const auto& rule) {
    try {
        parse_line(line, rule);
    } catch (const Error& error) {
        CHECK(error.get_id() == diag::syntax_error);
        const Diagnostic& diagnostic = error.get_diagnostics().front();
        return fmt::format("{}: {}", diagnostic.location.column, diagnostic.message);
    }
    return "no error";
}

enum class TestMode : u8 { append, rewind };
constexpr std::array<std::string_view, 2> test_mode_names{"append", "rewind"};

constexpr auto fill_arguments =
    assembler::parser::make_rule<std::tuple<assembler::parser::Expression, assembler::parser::Expression>>(
        "a byte count",
        assembler::parser::expression_argument >> -(',' > assembler::parser::make_rule<assembler::parser::Expression>(
                                                              "a fill value", assembler::parser::expression_argument)));
constexpr auto file_arguments =
    assembler::parser::make_rule<std::tuple<std::string_view, u16, std::optional<TestMode>>>(
        "a file name", assembler::parser::word_argument > '=' > assembler::parser::current_column >
                           -assembler::parser::make_keyword_choice<TestMode>("a mode", test_mode_names) >
                           assembler::parser::end_of_arguments);
constexpr auto name_list = assembler::parser::make_rule<std::vector<std::string_view>>(
    "a list of names", assembler::parser::word_argument >> *(',' > assembler::parser::word_argument));
constexpr auto switch_argument = assembler::parser::make_rule<bool>(
    "a switch", assembler::parser::make_keyword("set") > ((assembler::parser::make_keyword("on") >> x3::attr(true)) |
                                                          (assembler::parser::make_keyword("off") >> x3::attr(false))));

}  // namespace

TEST_CASE("argument rules return their attributes") {
    const auto [count, fill] = parse_line(" 3 , 7", fill_arguments);
    CHECK(count.constant == 3);
    CHECK(fill.constant == 7);
    CHECK(fill.column == 6);
    CHECK_FALSE(std::get<1>(parse_line("3", fill_arguments)));

    CHECK(parse_line("a = REWIND ", file_arguments) == std::tuple("a", 5, TestMode::rewind));
    CHECK_FALSE(std::get<2>(parse_line("a=", file_arguments)));
    CHECK(parse_line("a, bc ,d", name_list) == std::vector<std::string_view>{"a", "bc", "d"});
    CHECK(parse_line("set On", switch_argument));
    CHECK_FALSE(parse_line("set off", switch_argument));
}

TEST_CASE("a failed expectation names the rule and the column") {
    CHECK(get_syntax_error("", fill_arguments) == "1: expected a byte count");
    CHECK(get_syntax_error("3, ,4", fill_arguments) == "4: expected a fill value, found ',4'");
    CHECK(get_syntax_error("a b", file_arguments) == "3: expected '=', found 'b'");
    CHECK(get_syntax_error("a=appended", file_arguments) == "3: expected the end of the arguments, found 'appended'");
    CHECK(get_syntax_error("a,", name_list) == "3: expected a name");
    CHECK(get_syntax_error("set 1", switch_argument) == "5: expected on or off, found '1'");
}

TEST_CASE("the scanner does not advance when optional arguments do not match") {
    ParserFixture fixture;
    TestScanner scanner(fixture, " ,1");
    std::tuple<assembler::parser::Expression, assembler::parser::Expression> arguments;
    CHECK_FALSE(assembler::parser::try_parse_arguments(scanner, fill_arguments, arguments));
    CHECK(scanner.get_rest() == " ,1");
}
