#include "assembler/parser/trigonometry.hpp"

#include <array>
#include <cmath>

namespace wick::assembler::parser {
namespace {

/// A number represented as the unevaluated sum of two doubles.
struct DoubleDouble {
    double high = 0;
    double low = 0;
};

DoubleDouble add_exactly(double a, double b) {
    const double sum = a + b, b_part = sum - a;
    return {sum, (a - (sum - b_part)) + (b - b_part)};
}

DoubleDouble multiply_exactly(double a, double b) { return {a * b, std::fma(a, b, -(a * b))}; }

DoubleDouble operator+(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble high = add_exactly(a.high, b.high), low = add_exactly(a.low, b.low);
    const DoubleDouble sum = add_exactly(high.high, high.low + low.high);
    return add_exactly(sum.high, sum.low + low.low);
}

DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const DoubleDouble product = multiply_exactly(a.high, b.high);
    return add_exactly(product.high, product.low + (a.high * b.low + a.low * b.high));
}

DoubleDouble operator/(DoubleDouble a, double divisor) {
    const double quotient = a.high / divisor;
    return add_exactly(quotient, (std::fma(-quotient, divisor, a.high) + a.low) / divisor);
}

/// Returns sin(`radians` + `quadrant` * pi / 2).
double compute_shifted_sine(double radians, long quadrant) {
    constexpr std::array<double, 3> half_pi{0x1.921fb54442d18p0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110};
    const double quarter_turn_count = std::round(radians / half_pi[0]);
    DoubleDouble x{radians};
    for (const double part : half_pi) x = x + multiply_exactly(-quarter_turn_count, part);
    quadrant += static_cast<long>(quarter_turn_count);

    // The Taylor series of the sine, or of the cosine in odd quadrants. Its 13th term is below 2^-90 for |x| <= pi / 4.
    const int first_power = (quadrant & 1) != 0 ? 0 : 1;
    const DoubleDouble square = x * x;
    DoubleDouble term = first_power == 0 ? DoubleDouble{1} : x;
    DoubleDouble sum = term;
    for (int power = first_power + 2; power < 26; power += 2) {
        term = term * square / -(power * (power - 1.0));
        sum = sum + term;
    }
    return (quadrant & 2) != 0 ? -sum.high : sum.high;
}

}  // namespace

double compute_sine(double radians) { return compute_shifted_sine(radians, 0); }
double compute_cosine(double radians) { return compute_shifted_sine(radians, 1); }

}  // namespace wick::assembler::parser
