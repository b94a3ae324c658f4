// The ID and line of each diagnostic of the Z80 front end. The transcripts in tests/data/diagnostics/ pin the text.
#include "tests/assembler/z80/assembling.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct DiagnosticCase {
    std::string_view source;
    u32 line;
    std::string_view id;
};

// clang-format off
const auto unnamed_errors = std::to_array<DiagnosticCase>({
    {" nop\n ld de,-32+5", 2, "ambiguous-dialect"},
    {" db -2*3\nx equ 1<<2+1\n db x", 2, "ambiguous-dialect"},
    {" sub a,7", 1, "two-operands"},
    {" db 1,2\n org 1\n nop", 3, "overlap"},
    {" org 2\n nop\n org 0\n nop\n dw 1", 5, "overlap"},
    {" device zxspectrum128\n org $4000\n nop\n org $c000,5\n nop", 5, "overlap"},
    {" section one,at=8\n dw 0\n section two,at=9\n nop", 3, "z80-section"},
    {" ld a,256", 1, "truncated"},
    {" dw -65537", 1, "truncated"},
    {" dd \"abcde\"", 1, "truncated"},
    {" ds 2,1,2,3", 1, "truncated"},
    {" ds -1", 1, "negative"},
    {" org $ffff\n dw 0", 2, "past-top"},
    {" org $10000", 1, "truncated"},
    {" page 1", 1, "no-device"},
    {" disp 1\n disp 2", 2, "nested-disp"},
    {"xor a\nret", 2, "label"},
    {" if 0\nelse\n endif", 2, "label"},
    {" if 0\n else if 1\n endif", 2, "ignored"},
    {" db defined x", 1, "syntax-error"},
});

const auto sjasmplus_errors = std::to_array<DiagnosticCase>({
    // Lines and names
    {" nop\n /* open", 2, "unclosed-block"},
    {" 5", 1, "syntax-error"},
    {" nop 5", 1, "syntax-error"},
    {" rte", 1, "unknown-instruction"},
    {"1x nop", 1, "invalid-label"},
    {"x+y nop", 1, "invalid-label"},
    {"x+* nop", 1, "invalid-label"},
    {" equ 5", 1, "missing-label"},
    {"1 equ 5", 1, "invalid-label"},
    {" jr 1b", 1, "label-reference"},
    {"x equ 1\n db sizeof x", 2, "label-reference"},
    {" module", 1, "syntax-error"},
    {" module a.b", 1, "invalid-label"},
    {" endmodule", 1, "unmatched-directive"},
    {" dup 65\n module m\n edup", 2, "limit-exceeded"},
    {"x\n extern x", 2, "duplicate-symbol"},
    {" nextreg 1,2", 1, "unsupported-machine"},
    {" savecdt \"x\"", 1, "unsupported-machine"},
    {" ldh a,(1)", 1, "unsupported-machine"},
    {" device zxspectrumnext", 1, "unsupported-machine"},
    {" opt --zxnext", 1, "unsupported-machine"},
    // Instructions
    {" ld a", 1, "syntax-error"},
    {" bit 1", 1, "syntax-error"},
    {" ld (hl),(hl)", 1, "invalid-operand"},
    {" opt --syntax=b\n ld b,(5)", 2, "invalid-operand"},
    {" opt --nofakes\n ld hl,de", 2, "invalid-operand"},
    {" opt --syntax=fw\n ld hl,de ; fake\n ld hl,de", 3, "fake"},
    {" ld a,(ix+128)", 1, "value-out-of-range"},
    {" ld bc,(ix+127)", 1, "value-out-of-range"},
    {" set 8,a", 1, "value-out-of-range"},
    {" rst 1", 1, "value-out-of-range"},
    {" im 3", 1, "value-out-of-range"},
    {" out (c),1", 1, "value-out-of-range"},
    {" jr $+132", 1, "branch-out-of-range"},
    {" djnz $-127", 1, "branch-out-of-range"},
    // Data
    {" db \"a", 1, "unterminated-string"},
    {" db \"a\"..5", 1, "syntax-error"},
    {" db {0}", 1, "device-required"},
    {" device zxspectrum48\n db {$ffff}", 2, "value-out-of-range"},
    {" dw pair(real(1),2)", 1, "z80-data"},
    {" dg ##", 1, "z80-data"},
    {" dh 1", 1, "z80-data"},
    {" define A 1,1,1,1\n define B A,A,A,A\n define C B,B,B,B\n dp C,C,C,C", 4, "z80-data"},
    {" align 3", 1, "value-out-of-range"},
    {" align 2,256", 1, "value-out-of-range"},
    {" incbin", 1, "syntax-error"},
    {" output \"x\"\n db 1\n outend\n incbin \"x\",0,2", 4, "invalid-file-range"},
    {" output \"x\"\n db 1\n outend\n inchob \"x\"", 4, "trdos-directive"},
    {" emptytrd \"x\"\n inctrd \"x\",\"y.C\"", 2, "trdos-directive"},
    // Blocks, defines and macros
    {" assert 1=2, \"no\"", 1, "source-assertion"},
    {" .error too big", 1, "source-assertion"},
    {" display /x", 1, "syntax-error"},
    {" opt --what", 1, "syntax-option"},
    {" opt --syntax=z", 1, "syntax-option"},
    {" encoding \"x\"", 1, "syntax-option"},
    {" end $10000", 1, "value-out-of-range"},
    {" dup -1\n edup", 1, "value-out-of-range"},
    {" .(-1) nop", 1, "value-out-of-range"},
    {" .2 .2 .2 .2 .2 .2 .2 .2 .2 .2 nop", 1, "limit-exceeded"},
    {" while 1,5\n endw", 1, "limit-exceeded"},
    {" edup", 1, "unmatched-directive"},
    {" ifdef\n endif", 1, "syntax-error"},
    {" ifused\n endif", 1, "syntax-error"},
    {" define A\n define A", 2, "invalid-define"},
    {" define A\n defarray A 1", 2, "invalid-define"},
    {" defarray A", 1, "syntax-error"},
    {" defarray+ A 1", 1, "invalid-define"},
    {" defarray A 1\n db A[1]", 2, "value-out-of-range"},
    {" defarray A 1\n db A[0", 2, "invalid-define"},
    {" defarray A 1\n define B A[B]\n db B", 3, "limit-exceeded"},
    {" define A A+1\n db A", 2, "invalid-define"},
    {" macro m x\n m <x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x,x>\n endm\n m 1", 2, "limit-exceeded"},
    {" macro m\n endm\n macro m\n endm", 3, "duplicate-macro"},
    {" macro m x,x\n endm", 1, "z80-macro-parameter"},
    {" macro m x...,y\n endm", 1, "z80-macro-parameter"},
    {" macro m x,y\n endm\n m 1", 3, "invalid-macro-arguments"},
    {" macro m x,y\n endm\n m x=1,2", 3, "invalid-macro-arguments"},
    {" macro m x,y\n endm\n m x=1,x=2", 3, "invalid-macro-arguments"},
    {" macro m x,y\n endm\n m x=1", 3, "invalid-macro-arguments"},
    // Structures
    {" struct s\n byte", 1, "unclosed-block"},
    {" ends", 1, "unmatched-directive"},
    {" struct s\n nop\n ends", 2, "syntax-error"},
    {" struct s\n block 16000000\n block 16000000\n ends", 3, "limit-exceeded"},
    {" struct s\n text 1,{\"ab\"}\n ends", 2, "structure-value"},
    {" struct s\n byte\n ends\n s 1,2", 4, "structure-value"},
    {" struct s\n byte\n ends\n s {", 4, "unclosed-block"},
    // Memory
    {" device zx81", 1, "invalid-device"},
    {" device zxspectrum48,5", 1, "invalid-device"},
    {" device zxspectrum48\n org $ffff\n dw 0", 3, "past-top"},
    {" device zxspectrum128\n page 8", 2, "invalid-paging"},
    {" device zxspectrum128\n slot 5", 2, "invalid-paging"},
    {" device zxspectrum128\n mmu 2 1,0", 2, "invalid-paging"},
    {" device zxspectrum128\n mmu 2 e,2,$bfff\n dw 0", 3, "slot"},
    {" device zxspectrum128\n mmu 2 n,7,$bfff\n dw 0", 3, "slot"},
    {" ent", 1, "unmatched-directive"},
    {" section s\n disp 1", 2, "z80-section"},
    {" disp 1\n section s", 2, "z80-section"},
    {" section s\n ds -1", 2, "z80-section"},
    {" section s,odd", 1, "syntax-error"},
    {" section s\n section s,bank=1", 2, "z80-section"},
    {" section s,bss\n db 1", 2, "z80-section"},
    {" relocate_start", 1, "unclosed-block"},
    {" relocate_end", 1, "unmatched-directive"},
    {" relocate_start\n relocate_start", 2, "relocation-block"},
    {" relocate_start\n relocate_end\n relocate_start high", 3, "relocation-block"},
    // Files
    {" savebin \"x\",0,1", 1, "device-required"},
    {" device noslot64k\n savesna \"x\",0", 2, "device-required"},
    {" device zxspectrum48\n savesna \"x\"", 2, "save-directive"},
    {" device zxspectrum256\n page 9\n savesna \"x\",0", 3, "save-directive"},
    {" device zxspectrum48\n section s\n nop\n savebin \"x\",0", 4, "save-directive"},
    {" output \"x\"\n section s\n nop\n outend", 4, "output-directive"},
    {" device zxspectrum48\n savetap \"x\",basic,\"b\",0,1,20000", 2, "save-directive"},
    {" device zxspectrum48\n savetap \"x\",chars,\"b\",0,1,27", 2, "save-directive"},
    {" device zxspectrum48\n savetrd \"absent.trd\",\"a.C\",0,1", 2, "trdos-directive"},
    {" device zxspectrum48\n savetrd \"x\",\"a.C\",0,0", 2, "trdos-directive"},
    {" device zxspectrum48\n emptytrd \"x\"\n savetrd \"x\",&\"a.C\",0,1", 3, "trdos-directive"},
    {" device zxspectrum48\n emptytrd \"x\"\n .129 savetrd \"x\",\"a.C\",0,1", 3, "disk-full"},
    {" output \"folder/\"", 1, "output-directive"},
    {" output \"x\",q", 1, "syntax-error"},
    {" output \"x\"\n fpos -1", 2, "value-out-of-range"},
    {" output \"x\"\n size 1\n dw 0\n outend", 4, "output-directive"},
    {" dup 5000\n emptytap __COUNTER__\n edup", 2, "limit-exceeded"},
    {" hexout \"x\"\n hexout \"y\"", 2, "unclosed-block"},
    {" hexend", 1, "unmatched-directive"},
    {" bplist \"x\" other", 1, "syntax-error"},
    {" shellexec \"true\"", 1, "host-access"},
    // Lua
    {" lua\n x=1", 1, "unclosed-block"},
    {" endlua", 1, "unmatched-directive"},
    {" lua pass4\n endlua", 1, "syntax-error"},
    {" lua pass1\n\n x=nil+1\n endlua", 3, "lua-error"},
    {" lua allpass\n\n _pc('ld a')\n endlua", 3, "syntax-error"},
    {" lua\n sj.error('bad',5)\n endlua", 2, "lua-error"},
    {" lua\n sj.exit(3)\n endlua", 2, "lua-error"},
    {" lua\n sj.add_byte(1e20)\n endlua", 2, "lua-error"},
    {" lua\n sj.pass=1\n endlua", 2, "lua-error"},
    {" lua\n io.read()\n endlua", 1, "lua-error"},
    {" lua\n io.open('x','w')\n endlua", 2, "lua-error"},
    {" lua\n zx.trdimage_create('x')\n endlua", 2, "lua-error"},
    {" lua\n os.execute('true')\n endlua", 2, "lua-error"},
    {" lua\n io.popen('true')\n endlua", 2, "lua-error"},
    {" lua\n assert(load(string.dump(function() end)))\n endlua", 2, "lua-error"},
    {" lua\n x=string.rep('x',1<<29)\n endlua", 1, "limit-exceeded"},
    {" lua\n for i=1,20 do print(string.rep('x',1<<20)) end\n endlua", 2, "limit-exceeded"},
});

const auto pasmo_errors = std::to_array<DiagnosticCase>({
    {"hl equ 1", 1, "invalid-label"},
    {" add b", 1, "not-in-pasmo"},
    {" ld a,(2)+3", 1, "not-in-pasmo"},
    {" push bc,de", 1, "not-in-pasmo"},
    {" dw $10000", 1, "not-in-pasmo"},
    {" db 2*-3", 1, "syntax-error"},
    {" proc", 1, "unclosed-block"},
    {" endp", 1, "unmatched-directive"},
    {" exitm", 1, "unmatched-directive"},
    {" .shift", 1, "unmatched-directive"},
});

const auto sjasmplus_warnings = std::to_array<DiagnosticCase>({
    {" cp a,1", 1, "two-operands"},
    {" db 300", 1, "truncated"},
    {" nop\n org 0\n nop", 3, "overlap"},
    {"ret", 1, "label"},
    {"x ld b,(x)", 1, "not-memory"},
    {" db \"\\x41\"", 1, "escape"},
    {" db 1.5", 1, "decimal"},
    {" undefine A", 1, "undefine"},
    {" output \"x\"\n nop\n org 5", 3, "fileorg"},
    {" opt pop", 1, "opt-pop"},
    {" struct s\n align 2\n ends\n nop\n s", 5, "misaligned"},
    {" relocate_start\nx dw x*2\n relocate_end", 2, "relunstable"},
    {" device zxspectrum128\n mmu 2 w,2,$bfff\n dw 0", 3, "slot"},
    {" device zxspectrum48\n savebin \"x\",$ffff,2", 2, "past-top"},
    {" device zxspectrum48\n org $5d58\n nop\n savesna \"x\",0", 4, "sna48"},
    {" lua\n sj.warning('mind')\n endlua", 2, "lua"},
});

const auto pasmo_warnings = std::to_array<DiagnosticCase>({
    {" dw -1+2", 1, "precedence"},
    {" dw 70000", 1, "truncated"},
    {" db 300", 1, "truncated"},
    {" ld a,(ix+255)", 1, "truncated"},
    {" db \"\\e\"", 1, "escape"},
    {" rte", 1, "label"},
    {" db x\nx equ y\ny equ 5", 2, "forward-equ"},
    {" .warning mind", 1, "user"},
});
// clang-format on

/// Returns the errors and notes from assembling `source`, without the warnings.
std::vector<Diagnostic> collect_errors(std::string_view source,
                                       const assembler::engine::AssemblyOptions& options = unnamed) {
    try {
        assemble_test_source(source, options);
    } catch (const Error& error) {
        std::vector<Diagnostic> diagnostics = error.get_diagnostics();
        std::erase_if(diagnostics,
                      [](const Diagnostic& diagnostic) { return diagnostic.severity == Severity::warning; });
        return diagnostics;
    }
    return {};
}

void check_first_diagnostic(const std::vector<Diagnostic>& diagnostics, const DiagnosticCase& expected) {
    INFO(expected.source << "\ngives\n" << render_diagnostics(diagnostics).substr(0, 400));
    REQUIRE_FALSE(diagnostics.empty());
    CHECK(diagnostics.front().location.line == expected.line);
    CHECK(diagnostics.front().id.name == expected.id);
}

void check_errors(std::span<const DiagnosticCase> cases, const assembler::engine::AssemblyOptions& options) {
    for (const DiagnosticCase& expected : cases)
        check_first_diagnostic(collect_errors(expected.source, options), expected);
}

void check_warnings(std::span<const DiagnosticCase> cases, const assembler::engine::AssemblyOptions& options) {
    for (const DiagnosticCase& expected : cases)
        check_first_diagnostic(assemble_test_source(expected.source, options).warnings, expected);
}

/// Returns whether the errors for `source` end with the note that suggests the pasmo dialect, which has no location.
bool has_pasmo_hint(std::string_view source) {
    const std::vector<Diagnostic> diagnostics = collect_errors(source);
    REQUIRE_FALSE(diagnostics.empty());
    return diagnostics.back().severity == Severity::note;
}

}  // namespace

TEST_CASE("errors with no dialect named") { check_errors(unnamed_errors, unnamed); }
TEST_CASE("errors in sjasmplus's dialect") { check_errors(sjasmplus_errors, sjasmplus); }
TEST_CASE("errors in pasmo's dialect") { check_errors(pasmo_errors, pasmo); }
TEST_CASE("warnings in sjasmplus's dialect") { check_warnings(sjasmplus_warnings, sjasmplus); }
TEST_CASE("warnings in pasmo's dialect") { check_warnings(pasmo_warnings, pasmo); }

TEST_CASE("range errors state the offending value") {
    const auto [source, expected] = GENERATE(table<std::string, std::string>({
        {" jr $+132", "3 bytes too far ahead"},
        {" djnz $-127", "1 byte too far back"},
        {" ld bc,(ix+127)", "not 128"},
        {" dw -65537", "-65537 does not fit in a word"},
        {" .2 .2 .2 .2 .2 .2 .2 .2 .2 .2 nop", "limit of 8"},
        {" while 1,5\n endw", "limit of 5"},
    }));
    INFO(source);
    CHECK(contains(render_diagnostics(collect_errors(source)), expected));
}

TEST_CASE("errors in options") {
    CHECK(contains(assemble_image_hex("", {.syntax_flags = "z"}), "[syntax-option]"));
    CHECK(contains(assemble_image_hex("", {.defines = {"=1"}}), "[invalid-define-option]"));
    CHECK(contains(assemble_image_hex("", {.dialect = assembler::engine::Dialect::pasmo, .defines = {"X=("}}),
                   "[syntax-error]"));
    CHECK(contains(assemble_image_hex(" public x", {.is_object_output = true}), "[undefined-symbol]"));
}

TEST_CASE("pasmo is suggested only for a source that it accepts as intended") {
    CHECK(has_pasmo_hint(" db defined x"));
    // pasmo would read the misspelt instruction as a label.
    CHECK_FALSE(has_pasmo_hint(" rte"));
    // The error for a quirk already has a remedy.
    CHECK_FALSE(has_pasmo_hint(" ld a,256"));
}

TEST_CASE("the pasmo suggestion does not depend on the names in the error message") {
    // The error quotes the text after `defined`.
    for (const std::string_view name : {"bound", "limit"}) CHECK(has_pasmo_hint(fmt::format(" db defined {}", name)));
}

TEST_CASE("with allow_errors, a dialect ambiguity is returned instead of thrown") {
    const assembler::engine::Assembly assembly = assemble_test_source(" ld de,-32+5", {.allow_errors = true});
    REQUIRE(assembly.errors.size() == 1);
    CHECK(assembly.errors.front().id.name == "ambiguous-dialect");
}

TEST_CASE("only the warnings that sjasmplus has count in _WARNINGS") {
    CHECK(assemble_raw_hex(" sub a,b\n db _WARNINGS,256\n db _WARNINGS", sjasmplus) == "9790000001");
}
