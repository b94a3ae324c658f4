// The hash table, the keyword table, the name table and the statement cache.
#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "assembler/engine/front_end.hpp"
#include "assembler/parser/keyword_table.hpp"
#include "assembler/parser/line_lookahead.hpp"
#include "assembler/parser/name_table.hpp"
#include "assembler/parser/statement_cache.hpp"
#include "assembler/parser/text_vector.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;

namespace {

struct DummyStatement final : assembler::engine::Statement {
    void execute(assembler::engine::FrontEnd&) const override {}
};

/// Returns whether `line` finds the statement that was stored for `stored_line`.
bool shares_statement(const std::string& stored_line, const std::string& line, bool has_comments = false) {
    const DummyStatement statement;
    assembler::parser::StatementCache cache;
    cache.has_comments = has_comments;
    cache.reserve_lines(256);
    cache.store_statement(cache.make_key(stored_line), 0, &statement);
    return cache.find_statement(cache.make_key(line), 0) == &statement;
}

}  // namespace

TEST_CASE("a hash table keeps colliding entries as it grows") {
    constexpr u32 entry_count = 5000;
    HashTable<> table;
    const auto make_predicate = [](u32 key) { return [key](u32 index) { return index == key; }; };
    for (u32 key = 0; key < entry_count; ++key) {
        table.find_or_insert(hash_word(key / 4), make_predicate(key), [key] { return key; });
    }
    u32 found_count = 0;
    for (u32 key = 0; key < entry_count; ++key) {
        if (table.find(hash_word(key / 4), make_predicate(key)) == key) ++found_count;
    }
    CHECK(found_count == entry_count);
    CHECK(table.find(hash_word(0), make_predicate(entry_count)) == HashTable<>::not_found);
}

TEST_CASE("a keyword table ignores letter case and compares long names in full") {
    assembler::parser::KeywordTable<int> keywords;
    keywords.add("ld", 1);
    keywords.add("relocate_start", 2);
    keywords.add("allocate_start", 3);
    keywords.add("LD", 4);
    CHECK(keywords.get_entries().size() == 3);
    CHECK(*keywords.find("Ld") == 4);
    CHECK(*keywords.find("RELOCATE_START") == 2);
    CHECK(*keywords.find("allocate_start") == 3);
    for (const char* word : {"", "l", "ldd", "te_start", "dislocate_start"}) CHECK(keywords.find(word) == nullptr);
}

TEST_CASE("a name keeps its address, text and ID as the name table grows") {
    assembler::parser::ExpansionBudget budget;
    assembler::parser::NameTable names(budget);
    std::vector<assembler::parser::Name*> expected_names;
    for (std::size_t size = 1; size <= 100; ++size) expected_names.push_back(&names.intern(std::string(size, 'n')));
    CHECK(std::ranges::equal(names.get_all_names(), expected_names));
    for (u32 id = 0; id < expected_names.size(); ++id) {
        const std::string text(id + 1, 'n');
        CHECK(names[id].text == text);
        CHECK(names.find(text) == expected_names[id]);
    }
}

TEST_CASE("the vector search finds the first match at every offset") {
    for (std::size_t size = 0; size <= 40; ++size) {
        for (std::size_t offset = 0; offset <= size; ++offset) {
            const std::string text = std::string(offset, '\xA0') + std::string(size - offset, '\t');
            const char* const match =
                assembler::parser::find_first_match(text.data(), text.data() + size, [](auto c) { return c < ' '; });
            REQUIRE(match == text.data() + offset);
        }
    }
}

TEST_CASE("the statement cache matches only the same text and indent") {
    for (std::size_t size = 1; size <= 32; ++size) {
        for (const std::size_t indent : {1, 16, 31}) {
            CAPTURE(size, indent);
            const std::string line = std::string(indent, ' ') + std::string(size, 'a');
            CHECK(shares_statement(line, line));
            CHECK_FALSE(shares_statement(line, ' ' + line));
            CHECK_FALSE(shares_statement(line, line + 'a'));
            CHECK_FALSE(shares_statement(line, line + '\0'));
            for (std::size_t offset = indent; offset < line.size(); ++offset)
                CHECK_FALSE(shares_statement(line, std::string(line).replace(offset, 1, "b")));
        }
    }
    CHECK_FALSE(shares_statement("nop", "nop"));
    CHECK_FALSE(shares_statement(" nop", " nop" + std::string(70, ' ') + "x"));
}

TEST_CASE("the statement cache ignores a comment only if lines have comments") {
    CHECK(shares_statement("\tnop", "\tnop \t; " + std::string(100, 'x'), true));
    CHECK(shares_statement("\tnop", "\tnop" + std::string(40, ' ') + ";", true));
    CHECK_FALSE(shares_statement("\tcp ';'", "\tcp ';'+1"));
}

TEST_CASE("the statement cache needs a large source and the same parse state") {
    const DummyStatement statement;
    assembler::parser::StatementCache cache;
    for (const bool is_large : {false, true}) {
        cache.reserve_lines(100);
        cache.store_statement(cache.make_key(" nop"), 7, &statement);
        CHECK(cache.find_statement(cache.make_key(" nop"), 7) == (is_large ? &statement : nullptr));
        CHECK(cache.find_statement(cache.make_key(" nop"), 8) == nullptr);
    }
}

TEST_CASE("the lookahead returns the key of each line, in any order and up to the end of the file") {
    assembler::parser::ExpansionBudget budget;
    assembler::parser::NameTable names(budget);
    std::string text;
    for (std::size_t index = 0; index < 1100; ++index) {
        const std::string label = "label" + std::to_string(index);
        names.intern(label);
        text += std::string(index % 37, ' ') + "jsr " + label + std::string(index % 29, index % 2 == 0 ? ' ' : 'x');
        text += index % 3 == 0 ? "; comment\n" : "\n";
    }
    assembler::parser::Source source("test.s", to_bytes(text), false);
    source.split_at_line_ends();
    assembler::parser::StatementCache cache;
    cache.has_comments = true;
    cache.reserve_lines(source.lines.size());
    assembler::parser::LineLookahead lookahead(cache, names);
    for (const u32 stride : {1, 3, 701}) {
        for (u32 step = 0; step < source.lines.size(); ++step) {
            const u32 index = step * stride % static_cast<u32>(source.lines.size());
            const auto expected_key = cache.make_key(source.get_segment_text(index));
            const auto& key = lookahead.get_key(source, index);
            REQUIRE(key.layout == expected_key.layout);
            if (key.layout != 0)
                REQUIRE(std::tie(key.words, key.hash) == std::tie(expected_key.words, expected_key.hash));
        }
    }
}
