// Forward references, diagnostics, limits, and the extensions that wick adds to every dialect.
#include <cmath>
#include <numbers>

#include "tests/assembler/engine/sources.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

std::string assemble_with_placeholders(const std::string& name, const std::string& text) {
    return assemble_to_hex(name, expand_directive_placeholders(name, text));
}

}  // namespace

TEST_CASE("passes repeat until forward references converge") {
    const std::string name = GENERATE("a.asm", "a.s");
    CHECK(assemble_with_placeholders(name, " BYTE one,two\none equ two+1\ntwo equ three+1\nthree equ 5\n") == "0706");
    CHECK(assemble_with_placeholders(name, "top SPACE size\nmid BYTE mid-top\nlast\nsize equ (last-mid)*3\n") ==
          "00000003");
    // 300 - 0 does not fit in a byte, but `gap` is 0 only in an early pass.
    CHECK(assemble_with_placeholders(
              name, " BYTE 300-gap,1\nfrom SPACE size\nto\ngap equ (to-from)*50\nsize equ 2\n") == "c8010000");
}

TEST_CASE("an engine error has an ID, a line and the relevant values") {
    const std::string name = GENERATE("a.asm", "a.s");
    const auto [text, line, id, detail] = GENERATE(table<std::string, int, std::string, std::string>({
        {"again macro\n again\n endm\n again\n", 2, "limit-exceeded", "depth limit of 1000"},
        {" rept 2000000000\n nop\n endr\n", 1, "limit-exceeded", "expansion limit"},
        {" nop\n SPACE 2000000000\n", 2, "limit-exceeded", "output size limit"},
        {" BYTE 0+" + std::string(9000, '(') + "1\n", 1, "limit-exceeded", "depth limit of 256"},
        {"first SPACE 1-(last-first)\nlast nop\n", 2, "limit-exceeded", "limit of 100 passes"},
        {"one equ two+1\ntwo equ one+1\n BYTE one\n", 2, "circular-definition", "'two'"},
        {" nop\n if 1\n nop\n", 2, "unclosed-block", "ENDIF"},
        {" nop\nopen macro\n nop\n", 2, "unclosed-block", "ENDM"},
        {" nop\n endif\n", 2, "unmatched-directive", "IF"},
        {" nop\n BYTE 1/0\n", 2, "division-by-zero", ""},
        {"twice nop\ntwice nop\n", 2, "duplicate-symbol", "'twice'"},
        {"counter nop\n BYTE countre\n", 2, "undefined-symbol", "did you mean 'counter'?"},
    }));
    const std::string error = assemble_with_placeholders(name, text);
    CAPTURE(name, error);
    CHECK(contains(error, '[' + id + ']'));
    CHECK(contains(error, detail));
    CHECK(contains(error, fmt::format("{}:{}:", name, line)));
}

TEST_CASE("a value that does not fit in its field, and a negative count, are out of range") {
    for (const char* text : {" dc.b 300\n", " ds.b -1\n"}) {
        CHECK(get_error_id([&] { assembler::assemble("a.s", text); }) == "value-out-of-range");
    }
}

TEST_CASE("an error shows the line, a caret and the chain of calls and includes") {
    const TemporaryDirectory scratch;
    scratch.write("plot.i", "plot macro\n\tmoveq #\\1,d0\n\tendm\n\trept 2\n\tplot 100+REPTN*200\n\tendr\n");
    const Path main_path = scratch.write("a.s", "\tnop\n\tinclude plot.i\n");
    const std::string error = get_error_text([&] { assembler::assemble(main_path); });
    const std::vector<std::string_view> lines = split(error, '\n');
    CAPTURE(error);
    REQUIRE(lines.size() == 13);
    CHECK(contains(lines[0], "plot.i:2:9: error: 300 does not fit"));
    CHECK(lines[1] == "\tmoveq #100+REPTN*200,d0");
    CHECK(lines[2] == "\t       ^");
    CHECK(lines[3].ends_with("plot.i:5:2: note: in macro 'plot', called from here"));
    CHECK(lines[6].ends_with("plot.i:4:2: note: in iteration 2 of the repeat that starts here"));
    CHECK(lines[9].ends_with("a.s:2:2: note: included from here"));
}

TEST_CASE("a sine table has the same values as the C library") {
    const std::string name = GENERATE("a.asm", "a.s");
    std::string text;
    Bytes expected;
    for (int t = 0; t < 360; ++t) {
        constexpr double degree = std::numbers::pi / 180;
        text += fmt::format(" BYTE sin(rad(3*{0}))*cos(4*{0}*(pi/180))*90+90\n", t);
        expected.push_back(static_cast<u8>(std::sin(3 * t * degree) * std::cos(4 * t * degree) * 90 + 90));
    }
    CHECK(assemble_with_placeholders(name, text) == to_hex(expected));
    CHECK(assemble_with_placeholders(name, " BYTE 7/2*2,7/2.0*2,sqrt(200),round(2.5)\n") == "06070e03");
}

TEST_CASE("the names of built-in functions and constants are not reserved") {
    CHECK(assemble_with_placeholders("a.asm", " BYTE sin,pi,cycles\nsin equ 1\npi equ 2\ncycles equ 3\n") == "010203");
    CHECK(assemble_with_placeholders("a.s", "sin equ 4\ncycles equ 6\n move.w sin(a0),cycles(a1,d0.w)\n") ==
          "33a800040006");
}

// The expected counts come from Zilog's and Motorola's manuals, and for the paired instructions from the ST probes.
TEST_CASE("cycles() counts straight-line code before and after the expression") {
    CHECK(assemble_with_placeholders("a.asm", "a1 ld a,(hl)\n rept 3\n inc hl\n endr\na2 BYTE cycles(a1,a2)\n") ==
          "7e232323"
          "19");
    CHECK(assemble_with_placeholders("a.asm", " BYTE cycles(a1,a2)\na1 ld (ix+1),a\na2\n") ==
          "13"
          "dd7701");
    CHECK(assemble_with_placeholders("a.asm", "a1 jr z,a1\na2 BYTE cycles_min(a1,a2),cycles_max(a1,a2)\n") ==
          "28fe"
          "070c");
    CHECK(assemble_with_placeholders("a.s", "p1 exg d0,d1\n move.w d0,d1\np2 dc.w cycles(p1,p2)\n") ==
          "c1413200"
          "000c");
    CHECK(assemble_with_placeholders("a.s",
                                     "p1 move.w (a0),d0\n dcb.w (16-cycles(p1,*))/4,$4e71\np2 dc.w cycles(p1,p2)\n") ==
          "30104e714e71"
          "0010");
    CHECK(contains(assemble_with_placeholders("a.asm", "a1 jr z,a1\na2 BYTE cycles(a1,a2)\n"), "takes 7 to 12 cycles"));
    CHECK(
        contains(assemble_with_placeholders("a.s", "p1 mulu d0,d1\np2 dc.w cycles(p1,p2)\n"), "[cannot-count-cycles]"));
    CHECK(contains(assemble_with_placeholders("a.asm", "a1 ret\n nop\na2 BYTE cycles(a1,a2)\n"),
                   "after 'ret' [cannot-count-cycles]"));
    CHECK(contains(assemble_with_placeholders("a.asm", "a1 nop\na2 BYTE cycles(a2,a1)\n"), "[cannot-count-cycles]"));
}

TEST_CASE("a listing has addresses, bytes, cycles and expanded macros") {
    const assembler::engine::Assembly assembly =
        assembler::assemble("a.asm", " org $8000\nput macro value\n ld a,value\n endm\ntop put 5 ; five\n jr nz,top\n",
                            {.generate_listing = true});
    CAPTURE(assembly.listing);
    CHECK(contains(assembly.listing, "3+ 8000  3E05           7   ld a,5"));
    CHECK(contains(assembly.listing, "6  8002  20FC        7-12   jr nz,top"));
    CHECK(contains(assembly.listing, "top put 5 ; five"));
}

TEST_CASE("a budget pragma applies to the label on its line") {
    const std::string name = GENERATE("a.asm", "a.s");
    const assembler::engine::Assembly assembly =
        assembler::assemble(name, " nop\ndraw: nop ; wick: budget=2*line\n; wick: budget=5\n");
    REQUIRE(assembly.budgets.size() == 2);
    CHECK(assembly.budgets[0].label == "draw");
    CHECK(assembly.budgets[0].limit == "2*line");
    CHECK(contains(render_diagnostics(assembly.warnings), ":3:"));
}

TEST_CASE("a wick: comment is a valid pragma, a malformed pragma or prose") {
    const auto [name, line, expected] = GENERATE(table<std::string, std::string, std::string>({
        {"a.asm", "f: ret ; draws it. wick: budget=1", "f 1;"},
        {"a.asm", "f: ret ;WICK : Budget = 1 ; or less", "f 1;"},
        {"a.asm", "f: ret // wIcK budget=1", "f 1;"},
        {"a.asm", "f: ret /* wick: budget=2*3 */", "f 2*3;"},
        {"a.asm", "f: ex af,af' ; wick: budget=1 ; it's short", "f 1;"},
        {"a.asm", "f: cp ';' ; wick: dialect=sjasmplus ; wick: budget=1", "f 1;"},
        {"a.s", "f: rts done, wick: budget=1", "f 1;"},
        {"a.s", "f: dc.b \"C:\\\" ; wick: budget=1", "f 1;"},
        {"a.asm", "f: ret ; wick: budget 1", " budget 1;"},
        {"a.asm", "f: ret ; wick: budget: 2 * line", " budget: 2 * line;"},
        {"a.asm", "f: ret ; wick: budgt=1", " budgt=1;"},
        {"a.asm", "f: ret ; wick: budgt 1", " budgt 1;"},
        {"a.asm", "f: ret ; wick: max cycles = 1", " max cycles = 1;"},
        {"a.asm", "f: ret ; wick: budget=", " budget=;"},
        {"a.s", "* wick: dialect vasm", " dialect vasm;"},
        {"a.asm", "; wick: a test bench", ""},
        {"a.asm", "; wick: leaves with a=0", ""},
        {"a.asm", "; Warwick: budget=1", ""},
        {"a.asm", "f: db \"; wick: budget=1\", '; wick: x=1', \"\\\"; wick: x=1\"", ""},
        {"a.asm", "wick: if 1=1\n endif", ""},
    }));
    INFO(line);
    const assembler::engine::Assembly assembly = assembler::assemble(name, line + "\n nop\n");
    std::string found;
    for (const assembler::engine::BudgetPragma& budget : assembly.budgets)
        found += budget.label + ' ' + budget.limit + ';';
    CHECK(found == expected);
    CHECK(contains(render_diagnostics(assembly.warnings), "[wick-comment]") == expected.starts_with(' '));
}
