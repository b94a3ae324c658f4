#pragma once

#include <array>
#include <vector>

#include "assembler/parser/name_table.hpp"
#include "assembler/parser/statement_cache.hpp"

namespace wick::assembler::parser {

/// Computes the StatementCache keys of a file's lines in batches, and prefetches the entries, statements and names
/// that parsing those lines will look up. These tables exceed the processor's cache for a large source, and the cache
/// misses of a batch overlap, whereas those of one line at a time would take as long as the rest of the assembly.
class LineLookahead {
public:
    LineLookahead(const StatementCache& cache, const NameTable& names) : cache_(cache), names_(names) {}

    /// Returns the key of line `index` of `source`. It is valid until the next call.
    const StatementCache::Key& get_key(const Source& source, u32 index) {
        if (&source != source_ || index - first_index_ >= key_count_) read_batch(source, index);
        return keys_[index - first_index_];
    }

private:
    static constexpr u32 min_batch_size = 4, max_batch_size = 128;

    void read_batch(const Source& source, u32 first_index);
    void collect_words(const StatementCache::Key& key);

    const StatementCache& cache_;
    const NameTable& names_;
    const Source* source_ = nullptr;
    u32 first_index_ = 0;
    u32 key_count_ = 0;
    std::array<StatementCache::Key, max_batch_size> keys_;
    std::vector<u32> word_hashes_;
};

}  // namespace wick::assembler::parser
