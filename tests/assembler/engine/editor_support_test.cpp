// The source provider, symbol references and partial results.
#include <algorithm>
#include <map>

#include "tests/assembler/engine/sources.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

namespace {

/// Serves files in the working directory from memory.
struct MemorySourceProvider final : assembler::engine::SourceProvider {
    Bytes read_contents(const Path& path) const override { return to_bytes(files.at(path)); }
    bool is_file(const Path& path) const override { return files.contains(path); }
    bool is_same_file(const Path& first, const Path& second) const override { return first == second; }
    std::vector<Path> list_directory(const Path& directory) const override {
        std::vector<Path> names;
        for (const auto& [path, text] : files) {
            if (path.parent_path() == directory) names.push_back(path.filename());
        }
        return names;
    }

    std::map<Path, std::string> files;
};

/// Returns "NAME@LINE:COLUMN " for each reference.
std::string format_references(const assembler::engine::Assembly& assembly) {
    std::string text;
    for (const assembler::engine::SymbolReference& reference : assembly.references) {
        text += fmt::format("{}@{}:{} ", reference.name, reference.source.line, reference.column);
    }
    return text;
}

bool has_symbol(const assembler::engine::Assembly& assembly, std::string_view name) {
    return std::ranges::contains(assembly.object.symbols, name, &linker::object::ObjectSymbol::name);
}

}  // namespace

TEST_CASE("the main source and included files are read through the source provider") {
    const std::string name = GENERATE("unsaved.asm", "unsaved.s");
    MemorySourceProvider provider;
    provider.files = {{name, " include part.i\n incbin DATA.BIN\n"},
                      {"part.i", expand_directive_placeholders(name, " BYTE 1,2\n")},
                      {"data.bin", "ab"}};
    const assembler::engine::Assembly assembly = assembler::assemble(Path(name), {.source_provider = &provider});
    CHECK(link_to_hex(assembly) == "01026162");
    CHECK(assembly.inputs == std::vector<Path>{name, "part.i", "data.bin"});
}

TEST_CASE("a file on disk is not visible through a source provider that lacks it") {
    const TemporaryDirectory scratch;
    scratch.write("part.i", " nop\n");
    const MemorySourceProvider provider;
    CHECK(get_error_id([&] {
              assembler::assemble(scratch / "a.asm", " include part.i\n", {.source_provider = &provider});
          }) == "unresolved-include");
}

TEST_CASE("references are recorded only on request, once for each position") {
    const std::string text =
        "one equ 1\n"
        "top nop : db one,later\n"
        ".loop djnz .loop\n"
        " rept 3\n"
        " db one+1\n"
        " endr\n"
        "put macro value\n"
        " db value\n"
        " endm\n"
        " put later\n"
        "later equ 2\n";
    CHECK(assembler::assemble("a.asm", text).references.empty());
    const assembler::engine::Assembly assembly = assembler::assemble("a.asm", text, {.record_references = true});
    CHECK(format_references(assembly) == "one@2:14 later@2:18 top.loop@3:12 one@5:5 later@8:0 ");
    CHECK(link_to_hex(assembly) == assemble_to_hex("a.asm", text));

    CHECK(format_references(assembler::assemble("a.s", "top bra next\nnext lea top(pc),a0\n",
                                                {.record_references = true})) == "next@1:9 top@2:10 ");
}

TEST_CASE("lines that share a cached statement have their own references") {
    const std::string name = GENERATE("a.asm", "a.s");
    std::string text = "top nop\n";
    for (int index = 0; index < 1000; ++index) text += name.ends_with(".s") ? " bra top\n" : " jp top\n";
    CHECK(assembler::assemble(name, text, {.record_references = true}).references.size() == 1000);
}

TEST_CASE("allow_errors returns the symbols and references of a source with errors") {
    const std::string name = GENERATE("a.asm", "a.s");
    const assembler::engine::Assembly assembly = assembler::assemble(
        name, expand_directive_placeholders(name, "first nop\n oops\n BYTE missing,0\nlast nop\n; wick: x=1\n"),
        {.record_references = true, .allow_errors = true});
    REQUIRE(assembly.errors.size() == 2);
    CHECK(assembly.errors[0].location.line == 2);
    CHECK(assembly.errors[1].id.name == "undefined-symbol");
    CHECK(assembly.warnings.size() == 1);
    CHECK(has_symbol(assembly, "first"));
    CHECK(has_symbol(assembly, "last"));
    CHECK(format_references(assembly).starts_with("missing@3:"));
    CHECK_FALSE(assembler::assemble(name, " nop\n", {.allow_errors = true}).has_errors());
}

TEST_CASE("allow_errors returns a result after a fatal error, and no output files") {
    const assembler::engine::Assembly unclosed =
        assembler::assemble("a.asm", " output a.bin\nfirst nop\nopen macro\n nop\n", {.allow_errors = true});
    REQUIRE(unclosed.has_errors());
    CHECK(unclosed.errors.back().id.name == "unclosed-block");
    CHECK(has_symbol(unclosed, "first"));
    CHECK(unclosed.outputs.empty());

    // The second pass ends before the section of `target` exists.
    const assembler::engine::Assembly stale = assembler::assemble(
        "a.s",
        " dc.l target\nalias equ target\n ifne flag\n rept 1\n endc\n data\n dc.w 0\n bss\ntarget ds.w 1\nflag equ 1\n",
        {.allow_errors = true});
    CHECK(stale.has_errors());

    CHECK(assembler::assemble("a.asm", std::string("\xFF\xFEn\0", 4), {.allow_errors = true}).has_errors());
}

TEST_CASE("allow_errors returns the symbols of a source whose dialect is ambiguous") {
    const assembler::engine::Assembly assembly =
        assembler::assemble("a.asm", "first dw -32+5\n", {.allow_errors = true});
    CHECK(assembly.has_errors());
    CHECK(has_symbol(assembly, "first"));
}
