// A direct-mapped cache from the text of an instruction to its parsed statement, with second-chance replacement.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "assembler/parser/source.hpp"
#include "assembler/parser/text_vector.hpp"

namespace wick::assembler::parser {

/// Lets identical lines share one statement. Most lines of a source, and nearly all lines of unrolled code, repeat an
/// earlier line.
class StatementCache {
public:
    /// The text of a line without its indent, its comment and the blanks before the comment.
    struct Key {
        using Words = std::array<u64, 4>;

        Words words{};  ///< the text, truncated or padded with zeros
        u32 hash = 0;
        u16 layout = 0;  ///< the indent in the high byte and the text size in the low byte; 0 if it cannot be cached
        bool is_indented = false;
    };

    /// The number of characters that `make_padded_key` reads.
    static constexpr std::size_t padded_line_size = text_block_size + sizeof(Key::Words);

    /// Grows the cache for a source file of `line_count` more lines. The cache stays disabled while the total is too
    /// small to repay the allocation.
    void reserve_lines(std::size_t line_count);
    bool is_enabled() const { return !entries_.empty(); }

    /// Returns the key of `line`. Only an indented line whose text fits in Key::words can be cached.
    Key make_key(std::string_view line) const;
    /// Returns what `make_key` does, without copying `line`, from whose start `padded_line_size` bytes can be read.
    Key make_padded_key(std::string_view line) const;

    /// Returns the statement that was stored for `key` under `parse_state`, or nullptr.
    const engine::Statement* find_statement(const Key& key, u32 parse_state) {
        if (key.layout == 0) return nullptr;
        Entry& entry = entries_[get_entry_index(key)];
        if (!entry.has_key(key) || entry.parse_state != parse_state) return nullptr;
        entry.is_referenced = true;
        return entry.statement;
    }
    void store_statement(const Key& key, u32 parse_state, const engine::Statement* statement) {
        if (key.layout == 0) return;
        Entry& entry = entries_[get_entry_index(key)];
        if (!std::exchange(entry.is_referenced, false)) entry = {key.words, parse_state, key.layout, false, statement};
    }

    /// Starts to load the entry for `key` into the processor's cache. The cache must be enabled.
    void prefetch_entry(const Key& key) const {
        const Entry& entry = entries_[get_entry_index(key)];
        __builtin_prefetch(&entry.words);
        __builtin_prefetch(&entry.parse_state);
    }
    /// Starts to load the statement for `key` under any parse state. Returns false if the line will be parsed.
    bool prefetch_statement(const Key& key) const {
        const Entry& entry = entries_[get_entry_index(key)];
        __builtin_prefetch(entry.statement);
        return entry.has_key(key) || key.words[0] == 0;
    }

    /// Whether a line may still have a comment, which starts at its first `;`.
    bool has_comments = false;

private:
    struct Entry {
        Key::Words words{};
        u32 parse_state = 0;
        u16 layout = 0;
        bool is_referenced = false;  ///< set by a hit; the entry then survives one collision
        const engine::Statement* statement = nullptr;

        /// A comparison of the arrays would call memcmp.
        bool has_key(const Key& key) const {
            return ((words[0] ^ key.words[0]) | (words[1] ^ key.words[1]) | (words[2] ^ key.words[2]) |
                    (words[3] ^ key.words[3]) | static_cast<u64>(layout ^ key.layout)) == 0;
        }
    };

    std::size_t get_entry_index(const Key& key) const { return key.hash & index_mask_; }

    std::vector<Entry> entries_;
    std::size_t index_mask_ = 0;
    std::size_t total_line_count_ = 0;
};

}  // namespace wick::assembler::parser
