// The bytes that each dialect emits. tests/data/dialects/DIALECT/ has a NAME.asm and a NAME.hex for each case; the
// original assemblers, where installed, are checked against the same files.
#include "tests/assembler/z80/assembling.hpp"
#include "tests/assembler/z80/opcodes.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct DialectCase {
    Path path;
    std::string source;
    std::string expected_hex;
};

std::vector<DialectCase> load_dialect_cases(std::string_view dialect) {
    std::vector<DialectCase> cases;
    for (const auto& entry : std::filesystem::directory_iterator(get_data_directory() / "dialects" / dialect)) {
        if (entry.path().extension() != ".asm") continue;
        std::string hex = read_text(Path(entry.path()).replace_extension(".hex"));
        std::erase_if(hex, [](char c) { return c == ' ' || c == '\n'; });
        cases.push_back({entry.path(), read_text(entry.path()), hex});
    }
    REQUIRE_FALSE(cases.empty());
    return cases;
}

std::string run_reference_assembler(std::string_view source, const std::string& command) {
    const TemporaryDirectory directory;
    directory.write("test.asm", source);
    const ProcessResult result = directory.run(command);
    return result.status == 0 ? to_hex(directory.read("test.bin")) : result.err;
}

/// Decodes a source from the table, which has the escapes `\n`, `\r`, `\\` and `\xHH`.
std::string unescape_source(std::string_view text) {
    std::string source;
    for (std::size_t position = 0; position < text.size(); ++position) {
        const char letter = text[position] == '\\' ? text[++position] : '\0';
        if (letter == 'x')
            source += static_cast<char>(std::stoi(std::string(text.substr((position += 2) - 1, 2)), nullptr, 16));
        if (letter != 'x') source += letter == 'n' ? '\n' : letter == 'r' ? '\r' : text[position];
    }
    return source + '\n';
}

bool is_error_text(const std::string& outcome) { return contains(outcome, "error: "); }

/// Returns whether `result` matches `cell`: ERR for any error, an error's `[id]`, `(empty)`, bytes, or a prefix and a
/// size such as `0304..(65536 bytes)`.
bool matches_cell(const std::string& cell, const std::string& result) {
    if (is_error_text(result)) return cell == "ERR" || (cell.starts_with('[') && contains(result, cell));
    const std::size_t prefix_size = cell.find("..(");
    if (prefix_size == std::string::npos) return result == (cell == "(empty)" ? "" : cell);
    return result.starts_with(cell.substr(0, prefix_size)) &&
           result.size() == 2 * std::stoul(cell.substr(prefix_size + 3));
}

/// Checks `result` against the recorded result of `dialect`'s own assembler, or against wick's recorded difference.
void check_recorded_result(const std::map<std::string, std::string>& row, const std::string& dialect,
                           const std::string& result) {
    const std::string& difference = row.at("wick as " + dialect);
    INFO(dialect << " gives " << result.substr(0, 200));
    CHECK(matches_cell(difference == "same" ? row.at(dialect) : difference, result));
}

}  // namespace

TEST_CASE("the sjasmplus dialect emits the expected bytes") {
    for (const DialectCase& example : load_dialect_cases("sjasmplus")) {
        INFO(example.path);
        CHECK(assemble_raw_hex(example.source, sjasmplus) == example.expected_hex);
    }
}

TEST_CASE("sjasmplus itself emits the expected bytes") {
    if (!has_optional_program("sjasmplus")) return;
    for (const DialectCase& example : load_dialect_cases("sjasmplus")) {
        INFO(example.path);
        CHECK(run_reference_assembler(example.source, "sjasmplus --raw=test.bin test.asm") == example.expected_hex);
    }
}

TEST_CASE("the pasmo dialect emits the expected bytes") {
    for (const DialectCase& example : load_dialect_cases("pasmo")) {
        INFO(example.path);
        CHECK(assemble_image_hex(example.source, pasmo) == example.expected_hex);
    }
}

TEST_CASE("pasmo itself emits the expected bytes") {
    if (!has_program("pasmo")) return;
    for (const DialectCase& example : load_dialect_cases("pasmo")) {
        INFO(example.path);
        CHECK(run_reference_assembler(example.source, "pasmo test.asm test.bin") == example.expected_hex);
    }
}

TEST_CASE("the options --syntax and -D apply to the pasmo dialect") {
    CHECK(assemble_image_hex("a1 nop\n_x jr _x\nb1 nop\n_x jr _x",
                             {.dialect = assembler::engine::Dialect::pasmo, .syntax_flags = "u"}) == "0018fe0018fe");
    CHECK(assemble_image_hex("Five equ 5\n db FIVE",
                             {.dialect = assembler::engine::Dialect::pasmo, .syntax_flags = "i"}) == "05");
    CHECK(assemble_image_hex(" ld a,(5)\n ld a,[5]",
                             {.dialect = assembler::engine::Dialect::pasmo, .syntax_flags = "B"}) == "3e053a0500");
    CHECK(assemble_image_hex(" dw X,Y", {.dialect = assembler::engine::Dialect::pasmo, .defines = {"X", "Y=$12"}}) ==
          "ffff1200");
}

TEST_CASE("each dialect reassembles the disassembly of every opcode") {
    const OpcodeProgram all = disassemble_every_opcode();
    for (const assembler::engine::AssemblyOptions& options : {unnamed, sjasmplus, pasmo}) {
        const std::string hex = assemble_image_hex(all.text, options);
        INFO(hex.substr(0, 200));
        CHECK((hex == to_hex(all.bytes)));
    }
}

TEST_CASE("a cached statement is not reused after a define or macro changes its meaning") {
    std::string repeated_lines;
    for (int i = 0; i < 600; ++i) repeated_lines += " ld a,v\n";
    CHECK(
        assemble_image_hex("v equ 1\n" + repeated_lines + " define v 2\n ld a,v\n macro ld x,y\n db 9\n endm\n ld a,v")
            .ends_with("3e013e0209"));
}

TEST_CASE("pasmo's unambiguous spellings are accepted when no dialect is named") {
    CHECK(assemble_image_hex(
              "org 5\nLd A,&h10\n  here: Ld Hl,here\n  two equ 1$0\nif two ne 0\nxor a\nelse\nxor b\nendif") ==
          "3e10210700af");
    CHECK(assemble_image_hex(" proc\n local x\nx jr x\n endp\n irp v,1,2\n db v\n endm") == "18fe0102");
    CHECK(assemble_image_hex(" ld hl,De\nDe equ 5\nx equ 2\n db x!=3") == "210500ff");
    CHECK(assemble_image_hex(" db X,Y", {.defines = {"X", "Y=2"}}) == "0102");
}

TEST_CASE("default and variadic macro arguments work in every dialect") {
    const std::string_view source =
        "mm macro v,w=5,rest...\n db v,w\n irp each,rest\n db each\n endm\n endm\n mm 1\n mm 1,,3,4\n mm 1,2";
    for (const assembler::engine::AssemblyOptions& options : {unnamed, sjasmplus, pasmo})
        CHECK(assemble_image_hex(source, options) == "0105010503040102");
    CHECK(assemble_image_hex(" macro m x\n db x\n endm\nx equ 1\n m x+1") == "02");
}

TEST_CASE("each row of the comparison table gives its recorded result") {
    const Path table = get_data_directory() / "dialects/sjasmplus-vs-pasmo.tsv";
    for (const auto& row : read_table(table)) {
        const std::string& escaped_source = row.at(R"(source (\n = newline, \\ = one backslash))");
        const std::string source = unescape_source(escaped_source);
        const std::string as_sjasmplus = assemble_raw_hex(source, sjasmplus),
                          as_pasmo = assemble_image_hex(source, pasmo);
        INFO(escaped_source);
        check_recorded_result(row, "sjasmplus", as_sjasmplus);
        check_recorded_result(row, "pasmo", as_pasmo);

        // With no dialect named, the bytes must equal those of each dialect that accepts the source.
        const std::string actual = assemble_image_hex(source), sjasmplus_hex = assemble_image_hex(source, sjasmplus);
        if (row.at("verdict") == "SAME" && row.at("warned").empty()) CHECK(actual == as_pasmo);
        if (is_error_text(actual)) continue;
        CHECK((actual == sjasmplus_hex || is_error_text(sjasmplus_hex)));
        CHECK((actual == as_pasmo || is_error_text(as_pasmo)));
    }
}

TEST_CASE("operator precedence matches the recorded table") {
    const Path table = get_data_directory() / "dialects/sjasmplus-vs-pasmo-precedence.tsv";
    for (const auto& row : read_table(table)) {
        const std::string &first = row.at("op1"), &second = row.at("op2");
        const auto source = [&](std::string_view grouping) {
            std::string text;
            for (const auto& [a, b, c] :
                 {std::array{37, 5, 3}, {0, 1, 2}, {2, 1, 0}, {1, 3, 1}, {0, 0, 1}, {2, 2, 0}}) {
                const int divisor = second == "/" || second == "mod" ? c + 1 : c;
                text += grouping == "L"   ? fmt::format(" dw (({} {} {}) {} {}) & 255\n", a, first, b, second, divisor)
                        : grouping == "R" ? fmt::format(" dw ({} {} ({} {} {})) & 255\n", a, first, b, second, divisor)
                                          : fmt::format(" dw ({} {} {} {} {}) & 255\n", a, first, b, second, divisor);
            }
            return text;
        };
        INFO(first << " and " << second);
        const std::string actual = assemble_image_hex(source(""), sjasmplus),
                          pasmo_hex = assemble_image_hex(source(""), pasmo);
        CHECK(actual ==
              assemble_image_hex(source(row.at("sjasmplus groups a op1 b op2 c (L/R, ? = refused)")), sjasmplus));
        CHECK(pasmo_hex == assemble_image_hex(source(row.at("pasmo")), pasmo));
        CHECK(actual != pasmo_hex);
        CHECK(contains(assemble_image_hex(source("")), "[ambiguous-dialect]"));
    }
}
