#include "bench/session/operand_grammar.hpp"

#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("a range is split at '..' in preference to ':'") {
    const bench::session::RangeSyntax inclusive = bench::session::parse_range_syntax(" a ? b : c .. d.e ");
    CHECK((inclusive.first == "a ? b : c" && inclusive.last == "d.e" && !inclusive.length));
    const bench::session::RangeSyntax sized = bench::session::parse_range_syntax("$4000:2 * 8");
    CHECK((sized.first == "$4000" && !sized.last && sized.length == "2 * 8"));
    const bench::session::RangeSyntax section = bench::session::parse_section_syntax("a ? b : caf\xC3\xA9");
    CHECK((section.first == "a ? b : caf\xC3\xA9" && !section.last && !section.length));
}

TEST_CASE("a sequence has an optional last value and step") {
    const bench::session::SequenceSyntax sequence = bench::session::parse_sequence_syntax("-8..steps step 2");
    CHECK((sequence.first == "-8" && sequence.last == "steps" && sequence.step == "2"));
    const bench::session::SequenceSyntax value = bench::session::parse_sequence_syntax("draw.loop");
    CHECK((value.first == "draw.loop" && !value.last && !value.step));
}

TEST_CASE("a key press lists its frames and keys") {
    const bench::session::KeyPressSyntax press = bench::session::parse_key_press_syntax("5..9: shift + a");
    CHECK((press.first_frame == "5" && press.last_frame == "9"));
    CHECK((press.key_names == std::vector<std::string_view>{"shift", "a"}));
    CHECK((bench::session::parse_key_press_syntax("5:pad+").key_names == std::vector<std::string_view>{"pad+"}));
}

TEST_CASE("a register list expands only ascending ranges of one register type") {
    CHECK(bench::session::parse_register_list("D2-d4 / a6, hl'") ==
          std::vector<std::string>{"d2", "d3", "d4", "a6", "hl'"});
    CHECK(bench::session::parse_register_list("d4-d2/d0-a1/v1-v2.w") ==
          std::vector<std::string>{"d4-d2", "d0-a1", "v1-v2.w"});
}

TEST_CASE("an operand with a missing part is a syntax error") {
    for (const std::string_view text : {"", "a..", "a:"}) {
        CHECK(get_error_id([&] { bench::session::parse_range_syntax(text); }) == "syntax-error");
    }
    for (const std::string_view text : {"space", "5:", ":a", "5..:a"}) {
        CHECK(get_error_id([&] { bench::session::parse_key_press_syntax(text); }) == "syntax-error");
    }
    CHECK(get_error_id([] { bench::session::parse_sequence_syntax("1.. step 2"); }) == "syntax-error");
    CHECK(get_error_id([] { bench::session::parse_register_list("bc,"); }) == "syntax-error");
}
