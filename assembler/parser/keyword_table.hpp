#pragma once

#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "support/hash_table.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {

/// Maps a front end's mnemonics and directives, in any letter case, to values of type `Keyword`.
template <typename Keyword>
class KeywordTable {
public:
    static constexpr std::size_t max_keyword_count = 512;

    struct Entry {
        std::string_view name;
        u64 key = 0;
        Keyword keyword;
    };

    KeywordTable() { entries_.reserve(max_keyword_count / 2); }

    /// Adds `keyword`, or replaces the keyword that has the same `name`. The text of `name` must outlive the table.
    /// Invalidates the results of `find`.
    void add(std::string_view name, const Keyword& keyword) {
        const u64 key = make_key(name);
        const u32 index = indexes_.find_or_insert(hash_word(key), make_predicate(name, key), [&] {
            if (entries_.size() == max_keyword_count) throw std::logic_error("the keyword table is full");
            entries_.emplace_back();
            return static_cast<u32>(entries_.size() - 1);
        });
        entries_[index] = {name, key, keyword};
    }

    /// Returns the keyword named `word`, or nullptr.
    const Keyword* find(std::string_view word) const {
        const u64 key = make_key(word);
        const u32 index = indexes_.find(hash_word(key), make_predicate(word, key));
        return index == indexes_.not_found ? nullptr : &entries_[index].keyword;
    }

    /// Returns the entries in the order in which they were added.
    std::span<const Entry> get_entries() const { return entries_; }

private:
    /// Packs the last eight characters of `word`, with the lower-case bit set. The key of a shorter word is unique.
    static u64 make_key(std::string_view word) {
        u64 key = 0;
        for (const char c : word) key = key << 8 | static_cast<u8>(c | 0x20);
        return key;
    }

    auto make_predicate(std::string_view word, u64 key) const {
        return [this, word, key](u32 index) {
            const Entry& entry = entries_[index];
            return entry.key == key && (word.size() < sizeof key || equals_ignoring_case(entry.name, word));
        };
    }

    std::vector<Entry> entries_;
    HashTable<2 * max_keyword_count> indexes_;
};

}  // namespace wick::assembler::parser
