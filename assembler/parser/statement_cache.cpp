#include "assembler/parser/statement_cache.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/hash_table.hpp"

namespace wick::assembler::parser {
namespace {

constexpr std::size_t max_key_size = sizeof(StatementCache::Key::Words);

/// From offset `max_key_size - n`, a mask that keeps the first n bytes of a key.
constexpr auto key_masks = [] {
    std::array<char, 2 * max_key_size> masks{};
    std::fill_n(masks.begin(), max_key_size, '\xFF');
    return masks;
}();

}  // namespace

void StatementCache::reserve_lines(std::size_t line_count) {
    constexpr std::size_t min_entry_count = 32, max_entry_count = 32768;
    total_line_count_ += line_count;
    const std::size_t entry_count = std::min(std::bit_ceil(total_line_count_ / 8), max_entry_count);
    if (entry_count <= entries_.size() || entry_count < min_entry_count) return;
    entries_.assign(entry_count, {});
    index_mask_ = entry_count - 1;
}

StatementCache::Key StatementCache::make_key(std::string_view line) const {
    if (!is_enabled() || line.empty() || !match_blank(line.front())) return {};
    std::array<char, padded_line_size> padded_line{};
    const std::size_t size = line.copy(padded_line.data(), text_block_size);
    return make_padded_key({padded_line.data(), size});
}

// It avoids branches that depend on the text, as they would often be mispredicted.
StatementCache::Key StatementCache::make_padded_key(std::string_view line) const {
    u64 ends = line.size() < text_block_size ? u64{1} << line.size() : 0;
    u64 blanks = 0;
    // Most lines end in the first half of the block.
#pragma GCC unroll 2
    for (std::size_t offset = 0; offset < text_block_size; offset += text_block_size / 2) {
        blanks |= match_block<text_block_size / 2>(line.data() + offset, match_blank) << offset;
        if (has_comments)
            ends |= match_block<text_block_size / 2>(line.data() + offset, [](auto c) { return c == ';'; }) << offset;
        if (static_cast<u32>(ends) != 0) break;
    }
    const u64 characters = ~blanks & (ends - 1) & ~ends;
    const std::size_t end_offset = std::bit_width(characters);
    const std::size_t indent = std::min<std::size_t>(std::countr_zero(characters), end_offset);
    const std::size_t size = end_offset - indent;
    const bool is_cacheable = ends != 0 && indent != 0 && size <= max_key_size;

    const char* const mask = &key_masks[max_key_size - std::min(size, max_key_size)];
    const auto load_half = [&](std::size_t offset) {
        return load_text_vector(line.data() + indent + offset) & load_text_vector(mask + offset);
    };
    const auto words = std::bit_cast<Key::Words>(std::array{load_half(0), load_half(sizeof(TextVector))});
    const u64 hash = words[0] * 0x9E3779B97F4A7C15 + words[1] * 0xC2B2AE3D27D4EB4F + std::rotl(words[2], 29) +
                     std::rotl(words[3], 43);
    return {words, hash_word(hash ^ hash >> 32), static_cast<u16>(is_cacheable ? indent << 8 | size : 0), indent != 0};
}

}  // namespace wick::assembler::parser
