#include "assembler/parser/name_table.hpp"

#include <cstring>

#include "assembler/parser/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"

namespace wick::assembler::parser {
namespace {

/// Returns a hash that ignores letter case, so that one table serves case-sensitive and case-insensitive lookups.
u32 hash_name(std::string_view text) {
    u64 hash = text.size();
    const auto mix_word = [&](u64 word) {
        hash = (hash ^ (word | 0x2020202020202020)) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32;
    };
    const auto load_word = [&]<typename Word>(Word word, std::size_t offset) {
        std::memcpy(&word, text.data() + offset, sizeof word);
        return u64{word};
    };
    const std::size_t size = text.size();
    if (size >= 8) {
        for (std::size_t offset = 0; offset + 8 < size; offset += 8) mix_word(load_word(u64{}, offset));
        mix_word(load_word(u64{}, size - 8));
    } else if (size >= 4) {
        mix_word(load_word(u32{}, 0) | load_word(u32{}, size - 4) << 32);
    } else if (size > 0) {
        mix_word(load_word(u8{}, 0) | load_word(u8{}, size / 2) << 8 | load_word(u8{}, size - 1) << 16);
    }
    return hash_word(hash);
}

}  // namespace

inline bool NameTable::is_match(u32 id, std::string_view text) const {
    const std::string_view candidate = (*this)[id].text;
    return candidate == text || (ignore_case_ && equals_ignoring_case(candidate, text));
}

Name* NameTable::find(std::string_view text) const {
    budget_.charge(1 + text.size() / 16);
    const u32 id = ids_.find(hash_name(text), [&](u32 candidate) { return is_match(candidate, text); });
    return id == HashTable<>::not_found ? nullptr : &(*this)[id];
}

Name& NameTable::intern(std::string_view text) {
    budget_.charge(1 + text.size() / 16);
    const u32 id = ids_.find_or_insert(
        hash_name(text), [&](u32 candidate) { return is_match(candidate, text); }, [&] { return add_name(text); });
    return (*this)[id];
}

u32 NameTable::add_name(std::string_view text) {
    // Names may contain bytes above 127, so an indent of no-break spaces would silently turn `ret` into a label.
    if (text.starts_with('\xA0') || text.contains("\xC2\xA0")) {
        fail(diag::invalid_source_encoding,
             "the line contains a no-break space ($A0); replace it with a space or a tab");
    }
    budget_.charge(20);
    if (name_count_ % chunk_size == 0) chunks_.push_back(arena_.make_array<Name>(chunk_size).data());
    Name& name = (*this)[name_count_];
    name.text = text.size() <= name.short_text.size()
                    ? std::string_view(name.short_text.data(), text.copy(name.short_text.data(), text.size()))
                    : arena_.copy(text);
    return name.id = name_count_++;
}

u32 NameTable::prefetch_slot(std::string_view text) const {
    const u32 hash = hash_name(text);
    ids_.prefetch_slot(hash);
    return hash;
}

void NameTable::prefetch_name(u32 hash) const {
    const u32 id = ids_.find(hash, [](u32) { return true; });
    if (id == HashTable<>::not_found) return;
    const Name& name = (*this)[id];
    __builtin_prefetch(&name.is_indirect);
    __builtin_prefetch(&name.short_text.back());
}

Name& NameTable::intern_concatenation(const Name& prefix, Name& suffix) {
    concatenation_buffer_.assign(prefix.text).append(suffix.text);
    Name& concatenation = intern(concatenation_buffer_);
    suffix.cached_concatenation_id = concatenation.id;
    suffix.cached_prefix_id = prefix.id;
    return concatenation;
}

}  // namespace wick::assembler::parser
