#include "assembler/parser/line_lookahead.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

namespace wick::assembler::parser {

[[gnu::flatten]] void LineLookahead::read_batch(const Source& source, u32 first_index) {
    // The batches grow while the lines are consecutive, so that an include or a skipped branch wastes few keys.
    const bool is_consecutive = &source == source_ && first_index == first_index_ + key_count_;
    const u32 batch_size = is_consecutive ? std::min(2 * key_count_, max_batch_size) : min_batch_size;
    const u32 line_count = std::min(batch_size, static_cast<u32>(source.lines.size()) - first_index);
    const std::string_view text = source.get_text();
    source_ = &source;
    first_index_ = first_index;
    key_count_ = 0;
    for (; key_count_ < line_count && cache_.is_enabled(); ++key_count_) {
        const std::string_view line = source.get_segment_text(first_index + key_count_);
        const auto remaining_size = static_cast<std::size_t>(text.data() + text.size() - line.data());
        if (remaining_size < StatementCache::padded_line_size) break;
        __builtin_prefetch(line.data() + std::min<std::size_t>(remaining_size, 4096));
        cache_.prefetch_entry(keys_[key_count_] = cache_.make_padded_key(line));
    }
    if (key_count_ == 0) {
        keys_[key_count_++] = cache_.make_key(source.get_segment_text(first_index));
        return;
    }

    std::array<u32, max_batch_size> missing_indexes;
    std::size_t missing_count = 0;
    for (u32 index = 0; index < key_count_; ++index) {
        missing_indexes[missing_count] = index;
        missing_count += cache_.prefetch_statement(keys_[index]) ? 0 : 1;
    }
    constexpr std::size_t min_name_count = 1024;  // a smaller table stays in the processor's cache
    if (names_.get_all_names().size() < min_name_count) return;
    word_hashes_.clear();
    for (const u32 index : std::span(missing_indexes).first(missing_count)) collect_words(keys_[index]);
    for (const u32 hash : word_hashes_) names_.prefetch_name(hash);
}

/// Adds the hashes of the words of `key` that are likely to be names, and prefetches their slots. A wrong guess costs
/// only time.
void LineLookahead::collect_words(const StatementCache::Key& key) {
    constexpr std::size_t size = sizeof key.words;
    const char* const text = reinterpret_cast<const char*>(key.words.data());
    const u64 letters = match_block<size>(text, [](TextVector c) { return (c | 0x20) - 'a' <= 'z' - 'a' || c == '_'; });
    const u64 words = letters | match_block<size>(text, [](TextVector c) { return c - '0' <= 9 || c == '$'; });
    u64 starts = letters & ~(words << 1);
    starts &= starts - u64{key.is_indented};  // removes the mnemonic
    // Registers and size suffixes have fewer than four characters.
    for (starts &= words >> 1 & words >> 2 & words >> 3; starts != 0; starts &= starts - 1) {
        const int start = std::countr_zero(starts);
        const auto length = static_cast<std::size_t>(std::countr_one(words >> start));
        word_hashes_.push_back(names_.prefetch_slot({text + start, length}));
    }
}

}  // namespace wick::assembler::parser
