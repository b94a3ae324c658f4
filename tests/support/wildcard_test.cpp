#include "support/wildcard.hpp"

#include <fnmatch.h>

#include <random>

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("wildcards match as the C library's fnmatch does") {
    constexpr std::array elements{"a", "B",    "b",    "*",     "?",    "\\",   "/",
                                  ".", "[ab]", "[!a]", "[a-c]", "[]a]", "[a-]", "]"};
    constexpr std::string_view characters = "aabBc]-\\/.";
    std::minstd_rand random(1);
    int match_count = 0;
    for (int iteration = 0; iteration < 20000; ++iteration) {
        std::string pattern, text;
        for (auto count = random() % 5; count != 0; --count) pattern += elements.at(random() % elements.size());
        for (auto count = random() % 5; count != 0; --count) text += characters[random() % characters.size()];
        const bool ignores_case = iteration % 2 == 0;
        const bool expected =
            ::fnmatch(pattern.c_str(), text.c_str(), FNM_NOESCAPE | (ignores_case ? FNM_CASEFOLD : 0)) == 0;
        match_count += expected ? 1 : 0;
        if (matches_wildcard(pattern, text, ignores_case ? LetterCase::ignored : LetterCase::significant) != expected)
            FAIL(pattern << " against " << text << " should give " << expected);
    }
    CHECK(match_count > 1000);
    CHECK(matches_wildcard("a[b", "a[b"));
}

TEST_CASE("a wildcard may be in any component of a path") {
    const TemporaryDirectory scratch;
    scratch.write("d1/a.asm", "");
    CHECK(has_wildcard_match(scratch / "d[12]/a.asm"));
    CHECK(has_wildcard_match(scratch / "d1/[ab].asm"));
    CHECK_FALSE(has_wildcard_match(scratch / "d[12]/b.asm"));
    CHECK_FALSE(has_wildcard_match(scratch / "d[23]/a.asm"));
}
