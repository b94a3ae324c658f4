#include "assembler/formula.hpp"

#include <cmath>

#include "assembler/parser/trigonometry.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::optional<assembler::Formula::Binding> resolve_test_name(std::string_view name) {
    if (name == "frame") return assembler::Formula::Binding{69888};
    if (name == "old.h") return assembler::Formula::Binding{0, true};
    if (name == "old.e") return assembler::Formula::Binding{1, true};
    return std::nullopt;
}

i64 evaluate_formula(std::string_view text, i64 h = 0, i64 e = 0) {
    return assembler::Formula(text, resolve_test_name).evaluate(std::array{h, e});
}

}  // namespace

// The C++ compiler is the reference: it evaluates the same expression.
#define CHECK_AS_IN_C(expression) CHECK(evaluate_formula(#expression) == static_cast<i64>(expression))
#pragma GCC diagnostic ignored "-Wparentheses"

TEST_CASE("formulas have C's precedence and associativity") {
    CHECK_AS_IN_C(1 + 2 * 3 - 8 / 3 % 2);
    CHECK_AS_IN_C(1 << 2 + 1 | 5 ^ 6 & 3);
    CHECK_AS_IN_C(-7 / 2 + -7 % 4 + ~5 + !0);
    CHECK_AS_IN_C(100 - 10 - 1 > 88 == 1);
    CHECK_AS_IN_C((3 < 2 || 4 >= 5 && 1 != 2) + 10);
    CHECK_AS_IN_C(1 > 2 ? 10 : 3 > 2 ? 20 : 30);
    CHECK_AS_IN_C(2 > 1 ? 1 > 2 ? 4 : 5 : 6 + 1);
    CHECK_AS_IN_C(0x123456789 * 16 >> 3);
    CHECK_AS_IN_C('A' + 0b101);
}

TEST_CASE("formulas accept every numeric literal, constants and variables") {
    CHECK(evaluate_formula("$1f + #1f + 0x1F + 1fh + %11111 + 11111b + 37q + 3_1") == 8 * 31);
    CHECK(evaluate_formula("0b1h") == 0xB1);
    CHECK(evaluate_formula("2 * frame + 32") == 139808);
    CHECK(evaluate_formula("0.25 * frame") == 17472);
    CHECK(evaluate_formula("old.e") == 0);
    CHECK(evaluate_formula("old.h * old.e", 200, 7) == 1400);
    CHECK(evaluate_formula("min(old.h, old.e) + max(1, 2) + abs(-5)", 200, 7) == 14);
}

TEST_CASE("conditional and logical operators short-circuit") {
    CHECK(evaluate_formula("old.e ? old.h / old.e : 255", 9, 0) == 255);
    CHECK(evaluate_formula("old.e ? old.h / old.e : 255", 9, 2) == 4);
    CHECK(evaluate_formula("old.e && 1 / old.e") == 0);
    CHECK(evaluate_formula("5 || 1 / old.e") == 1);
}

TEST_CASE("an invalid formula is rejected with the ID of its error") {
    const auto [text, id, detail] = GENERATE(table<std::string, std::string, std::string>({
        {"1 / old.e", "division-by-zero", "'1 / old.e'"},
        {"fame", "undefined-symbol", "'fame'"},
        {"", "syntax-error", "expected a number"},
        {"1 +", "syntax-error", "expected a number"},
        {"(1", "syntax-error", "expected ')'"},
        {"1 ? 2", "syntax-error", "expected ':'"},
        {"min(1)", "syntax-error", "expected ','"},
        {"abs(1,2)", "syntax-error", "expected ')'"},
        {"1 2", "syntax-error", "'2'"},
        {"12x", "invalid-number", "'12x'"},
        {"99999999999999999999", "invalid-number", "64 bits"},
        {"sqrt(-1)", "invalid-real-operation", "sqrt"},
        {"cycles(1,2)", "cannot-count-cycles", "cycles()"},
        {std::string(1000, '(') + "1", "limit-exceeded", "256"},
        {std::string(1000, '-') + "1", "limit-exceeded", "256"},
    }));
    const std::string error = get_error_text([&] { evaluate_formula(text); });
    CAPTURE(error);
    CHECK(contains(error, '[' + id + ']'));
    CHECK(contains(error, detail));
}

TEST_CASE("sine and cosine are within 0.502 ulp of the long double library's results") {
    for (int step = -20000; step <= 20000; ++step) {
        const double angle = step * 0.0174532925199432957;
        for (const auto& [actual, expected] :
             {std::pair{assembler::parser::compute_sine(angle), std::sin(static_cast<long double>(angle))},
              std::pair{assembler::parser::compute_cosine(angle), std::cos(static_cast<long double>(angle))}}) {
            const double ulp = std::nextafter(std::fabs(actual), 2.0) - std::fabs(actual);
            if (std::fabs(actual - expected) > 0.502L * ulp) FAIL("at " << step << " degrees");
        }
    }
    CHECK(evaluate_formula("round(1000 * sin(rad(30))) + floor(-0.5) + ceil(0.5) + trunc(sqrt(17))") == 504);
}
