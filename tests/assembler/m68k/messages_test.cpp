// Checks the ID and location of each 68000 diagnostic. tests/data/diagnostics pins the message texts.
#include "tests/assembler/m68k/assembling.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct ErrorCase {
    const char* source;
    const char* expected;           ///< "ID LINE:COLUMN"
    const char* message_part = "";  ///< text that the message must contain
    const assembler::engine::AssemblyOptions& options = unnamed_dialect;
};

struct WarningCase {
    const char* source;
    const char* id;
    const assembler::engine::AssemblyOptions& options = unnamed_dialect;
};

/// Checks that each source has exactly one error, which is the expected one.
void check_errors(std::initializer_list<ErrorCase> rows) {
    for (const ErrorCase& row : rows) {
        INFO(row.source);
        CHECK(assemble_to_hex(row.source, row.options) == fmt::format("error {}", row.expected));
        if (*row.message_part == '\0') continue;
        CHECK(contains(get_error_text([&] { assemble_m68k(row.source, row.options); }), row.message_part));
    }
}

void check_warning(const char* source, const char* id, const assembler::engine::AssemblyOptions& options) {
    INFO(source);
    const assembler::engine::Assembly assembly = assemble_m68k(source, options);
    REQUIRE(assembly.warnings.size() == 1);
    CHECK(assembly.warnings[0].id.name == id);
}

}  // namespace

TEST_CASE("errors in the syntax of a line") {
    check_errors({
        {"#nop", "syntax-error 1:1"},
        {"move.w d0,d1", "mnemonic-as-label 1:1"},
        {"x (a0)¦ bra.w x", "syntax-error 1:3"},
        {" mvoe d0,d1", "unknown-instruction 1:2", "did you mean 'move'"},
        {"plot macro¦ endm¦ polt", "unknown-instruction 3:2", "did you mean 'plot'"},
        {" extb.l d0", "unsupported-cpu 1:2"},
        {" dc.b \"abc", "unclosed-string 1:7"},
        {" dc.l 'abcde'", "invalid-number 1:7"},
        {" move.w d0,(a1)-", "syntax-error 1:16"},
        {" equ 1", "missing-label 1:2"},
        {" xdef 1", "syntax-error 1:7"},
        {" include", "syntax-error 1:9"},
        {" cnop 4", "syntax-error 1:8"},
    });
}

TEST_CASE("errors in operands") {
    check_errors({
        {" jmp", "invalid-operand 1:5"},
        {" move.w d0", "invalid-operand 1:11"},
        {" move.w #1 + 2,d0", "invalid-operand 1:11", "a blank ends the operands"},
        {" lea (a0)+,a1", "invalid-operand 1:6"},
        {" move.q d0,d1", "m68k-invalid-size 1:7"},
        {" move.b a0,d0", "m68k-invalid-size 1:7"},
        {" mulu.l d0,d1", "m68k-invalid-size 1:7"},
        {" btst.w #8,(a0)", "m68k-invalid-size 1:7"},
        {" clr 2(d0)", "invalid-operand 1:8"},
        {" clr 2(x)", "syntax-error 1:8"},
        {" clr 2(a0,x)", "syntax-error 1:11"},
        {" clr 2(a0,d0.b)", "invalid-operand 1:11"},
        {" clr 2(a0,d0*2)", "invalid-operand 1:11"},
        {" clr 2(a0", "syntax-error 1:10"},
        {" clr 2.b", "m68k-invalid-size 1:6"},
        {" clr (2.l,a0)", "m68k-invalid-size 1:6"},
        {" movem.l d0/x,-(sp)", "syntax-error 1:13"},
        {" movec vbr,d0", "unsupported-cpu 1:2"},
        {" movec d0,d1", "syntax-error 1:11"},
    });
}

TEST_CASE("errors in values") {
    check_errors({
        {" addq #9,d0", "value-out-of-range 1:8"},
        {" moveq #256,d0", "value-out-of-range 1:9"},
        {" trap #16", "value-out-of-range 1:8"},
        {" clr 128(a0,d0)", "value-out-of-range 1:6"},
        {" linea 4096", "value-out-of-range 1:8"},
        {"x moveq #x,d0", "not-constant 1:10"},
        {" clr $ff8240.w", "value-out-of-range 1:6", "did you mean $ffff8240"},
        {" bra.s x¦ ds.b 130¦x rts", "branch-out-of-range 1:8", "3 bytes too far"},
        {"x ds.b 32768¦ lea x(pc),a0", "branch-out-of-range 2:6", "2 bytes too far"},
        {" bra.s x¦x rts", "branch-out-of-range 1:8"},
        {" jmp 2(pc)", "pc-displacement 1:6", "*+2+2(pc)", devpac},
        {" opt p+¦x jmp x", "m68k-position-dependent 2:7"},
    });
}

TEST_CASE("errors in directives") {
    check_errors({
        {" dc.z 1", "m68k-invalid-size 1:5"},
        {" dc.q 1", "m68k-unsupported-feature 1:5"},
        {"x dr.s x", "m68k-invalid-size 1:6"},
        {" section foo", "m68k-invalid-section 1:10"},
        {" popsection", "unmatched-directive 1:2"},
        {" align 256", "value-out-of-range 1:8", "CNOP 0,256"},
        {" org 8¦ dc.l 1¦ org 10¦ nop", "section-overlap 3:2"},
        {"x equr pc", "syntax-error 1:8"},
        {"x nop¦x equr d0", "duplicate-symbol 2:3"},
        {" basereg 0,d0", "syntax-error 1:12"},
        {" near a4", "m68k-unsupported-feature 1:2"},
        {" einline", "unmatched-directive 1:2"},
        {" iif 1 iif 2 nop", "syntax-error 1:8"},
        {" endr", "unmatched-directive 1:2"},
        {" erem", "unmatched-directive 1:2"},
        {" ifeq (¦ nop¦ endc", "syntax-error 1:8"},
        {" fail too big", "source-assertion 1:2", "FAIL: too big"},
        {" assert 1 = 2", "source-assertion 1:9", "failed: 1 = 2"},
        {"a nop¦ assert b-a<2,\"too long\"¦b", "source-assertion 2:9", "failed: too long"},
    });
}

TEST_CASE("a missing directive argument is named in the error") {
    check_errors({
        {" rept", "syntax-error 1:6", "expected a repeat count"},
        {" dcb.w 1,", "syntax-error 1:10", "expected a fill value"},
        {" cnop 0,", "syntax-error 1:9", "expected an alignment"},
        {" comm x,", "syntax-error 1:9", "expected a byte count"},
        {" incbin", "syntax-error 1:8", "expected a file name"},
        {" cargs #4,a,", "syntax-error 1:13", "expected a name"},
        {" echo 1,", "syntax-error 1:9", "expected an expression"},
        {" ifc a¦ endc", "syntax-error 1:7", "expected ','"},
    });
}

TEST_CASE("errors in macros") {
    check_errors({
        {" macro¦ endm", "m68k-invalid-macro-definition 1:2"},
        {"else macro¦ endm", "m68k-invalid-macro-definition 1:6"},
        {"m macro {a...,b}¦ endm", "m68k-invalid-macro-definition 1:3"},
        {"m macro {a}¦ dc.w \\{b}¦ endm¦ m", "m68k-macro-substitution 2:2"},
        {"m macro¦ dc.w \\<x>¦ endm¦x m", "not-constant 2:2"},
        {"m macro¦ bra x\\@@¦ endm¦ m", "m68k-macro-substitution 2:2"},
        {"m macro¦ m \\1\\1\\1\\1¦ endm¦ m x", "limit-exceeded 2:2"},
        {" endm", "unmatched-directive 1:2"},
        {" mexit", "unmatched-directive 1:2"},
    });
}

TEST_CASE("a quirk is a warning in a named dialect, and otherwise an error") {
    const WarningCase rows[] = {
        {" dc.w 10 * 4", "spaced-expression"},
        {" dc.w 1 ,2", "spaced-expression"},
        {" move.w d0,x + size ; why¦x nop¦size equ 2", "spaced-expression"},
        {" ds.b 2,7", "ignored-text"},
        {" dc.w x-*¦ dc.b 'ab¦x", "unclosed-string"},
        {" dcb.b 2,$1234", "truncated"},
        {" bss¦ dc.w 1", "data-in-bss"},
        {" dc.l 0¦ rorg 2", "rorg"},
        {" ifeq 1¦ elseif 1=2¦ endc", "elseif"},
    };
    for (const WarningCase& row : rows) {
        INFO(row.source);
        CHECK(assemble_to_hex(row.source).starts_with(fmt::format("error {} ", row.id)));
        check_warning(row.source, row.id, devpac);
    }
}

TEST_CASE("ordinary comments cause no warning") {
    for (const char* source :
         {" dc.w 10 * rows of the screen", " dc.w 10 * rows", " moveq #1,d0 * 4", " dc.w 1 - see below",
          "x move.w d0,x * 5", "x dc.w 1 * x", " dc.w 1 **", " dc.w 1 ; * 4", " clr -(sp)* push", " bss¦ dc.w 0",
          " ifeq 1¦ elseif the other case¦ endc"}) {
        INFO(source);
        CHECK(assemble_m68k(source).warnings.empty());
    }
}

TEST_CASE("each warning has its ID, and OPT W- suppresses warnings") {
    const WarningCase rows[] = {
        {"rts", "mnemonic-as-label"},
        {" dc.b 1¦ nop", "auto-align"},
        {" moveq #200,d0", "moveq-sign"},
        {" jmp 2(pc,d0.w)", "pc-displacement"},
        {"x bra.s x+5", "odd-address"},
        {" dc.l 1.5", "float"},
        {" opt q+", "unknown-option"},
        {"m macro¦ endm¦m macro¦ endm", "macro-redefined"},
        {" movea.w d0,d1", "movea", devpac},
        {" ifeq 1¦ elif 1¦ endc", "elif", devpac},
        {" bra.s x¦x rts", "rewritten", vasm},
        {" lea 40000(a0),a0", "rewritten", vasm},
        {"x ds.b 40000¦ beq x", "rewritten", vasm},
    };
    for (const WarningCase& row : rows) check_warning(row.source, row.id, row.options);
    CHECK(assemble_m68k(" opt w-¦ moveq #200,d0").warnings.empty());
}
