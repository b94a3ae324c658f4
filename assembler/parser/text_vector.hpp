// Compares 16 characters at a time, with the vector extensions of GCC and Clang. A predicate is a generic function that
// uses only operators, so that it accepts both a `u8` and a `TextVector`.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "support/bytes.hpp"

namespace wick::assembler::parser {

using TextVector [[gnu::vector_size(16)]] = u8;

/// The number of characters whose matches fit in one mask.
constexpr std::size_t text_block_size = 64;

inline TextVector load_text_vector(const char* text) {
    TextVector characters;
    std::memcpy(&characters, text, sizeof characters);
    return characters;
}

/// Returns a mask in which bit n is set if character n of the TextVector at `text` satisfies `is_match`.
[[gnu::always_inline]] inline u64 match_vector(const char* text, auto is_match) {
    const auto matches = is_match(load_text_vector(text));
#ifdef __SSE2__
    return static_cast<u32>(_mm_movemask_epi8(std::bit_cast<__m128i>(matches)));
#else
    static_assert(std::endian::native == std::endian::little);
    const auto gather_bits = [](u64 bytes) { return (bytes & 0x8040201008040201) * 0x0101010101010101 >> 56; };
    const auto halves = std::bit_cast<std::array<u64, 2>>(matches);
    return gather_bits(halves[0]) | gather_bits(halves[1]) << 8;
#endif
}

/// Returns a mask in which bit n is set if character n of the `Size` characters at `text` satisfies `is_match`.
template <std::size_t Size = text_block_size>
[[gnu::always_inline]] inline u64 match_block(const char* text, auto is_match) {
    if constexpr (Size == sizeof(TextVector)) {
        return match_vector(text, is_match);
    } else {
        return match_block<Size / 2>(text, is_match) | match_block<Size / 2>(text + Size / 2, is_match) << Size / 2;
    }
}

/// Returns the first character from `position` that satisfies `is_match`, or `end`.
[[gnu::always_inline]] inline const char* find_first_match(const char* position, const char* end, auto is_match) {
    for (; static_cast<std::size_t>(end - position) >= sizeof(TextVector); position += sizeof(TextVector)) {
        if (const u64 mask = match_vector(position, is_match); mask != 0) return position + std::countr_zero(mask);
    }
    while (position != end && !is_match(static_cast<u8>(*position))) ++position;
    return position;
}

constexpr auto match_blank = [](auto c) { return c == ' ' || c == '\t'; };

}  // namespace wick::assembler::parser
