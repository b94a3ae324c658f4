#pragma once

namespace wick::assembler::parser {

// Sine and cosine with the same result on every host. C libraries differ in the last bit, which can change a byte of a
// table after truncation. These functions use only exactly specified IEEE 754 operations, in double-double precision,
// and round once.

constexpr double max_angle = 1e9;

double compute_sine(double radians);
double compute_cosine(double radians);

}  // namespace wick::assembler::parser
