// Checks that the disassembly of a program assembles back to the same program.
#include <algorithm>
#include <random>

#include "assembler/assemble.hpp"
#include "assembler/disassembler/disassemble.hpp"
#include "linker/formats/bin.hpp"
#include "linker/formats/prg.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

namespace wick::test {
namespace {

linker::object::Program build_program(Cpu cpu, std::string_view text) {
    const assembler::engine::Assembly assembly = assembler::assemble("test", text, {.cpu = cpu});
    INFO(render_diagnostics(assembly.warnings));
    CHECK(assembly.warnings.empty());
    return linker::link_objects(assembly.object);
}

linker::object::Program reassemble_program(const linker::object::Program& program) {
    linker::object::Program reassembled;
    const std::string error = get_error_text(
        [&] { reassembled = build_program(program.cpu, assembler::disassembler::disassemble(program)); });
    INFO(error);
    REQUIRE(error.empty());
    return reassembled;
}

/// Returns `size` random bytes that include runs of one value and some text.
Bytes generate_random_bytes(std::mt19937& random, std::size_t size) {
    Bytes bytes;
    while (bytes.size() < size) {
        bytes.push_back(static_cast<u8>(random()));
        if (random() % 500 == 0) bytes.insert(bytes.end(), random() % 50, bytes.back() & 1);
        if (random() % 500 == 0) append(bytes, as_bytes("it's \"plain\" text; \\ or {not} so, * plain"));
    }
    bytes.resize(size);
    return bytes;
}

/// Returns symbols at random addresses in `segment`, some with duplicate or invalid names.
std::vector<linker::object::Symbol> generate_symbols(std::mt19937& random, const linker::object::Segment& segment,
                                                     bool relocatable) {
    std::vector<linker::object::Symbol> generated;
    for (const char* name : {"a", "hl", "nop", "d0", "sp", "end", "low", "go.w", "1st", "duplicate", "duplicate",
                             "start", "L0010", "a b", "rts"}) {
        generated.push_back({.name = name, .value = static_cast<i32>(segment.address + random() % (segment.size + 1))});
        if (relocatable) generated.back().section = segment.kind;
    }
    return generated;
}

TEST_CASE("any bytes assemble back from their disassembly") {
    const u32 seed = GENERATE(1U, 2U, 3U, 4U, 5U, 6U);
    std::mt19937 random(seed);
    for (const Cpu cpu : {Cpu::z80, Cpu::m68000}) {
        const Bytes bytes = generate_random_bytes(random, 6000 + seed);
        const auto origin =
            static_cast<u32>(std::array<std::size_t, 3>{0, 0x7000, (0x10000 - bytes.size()) & ~1U}[seed % 3]);
        linker::object::Program program = linker::formats::read_bin(bytes, cpu, origin);
        if (seed > 3) program.debug.symbols = generate_symbols(random, program.segments[0], false);
        const linker::object::Program reassembled = reassemble_program(program);
        CHECK((linker::formats::write_bin(reassembled) == bytes));
        CHECK(reassembled.entry == origin);
    }
}

TEST_CASE("any TOS program assembles back from its disassembly") {
    const u32 seed = GENERATE(1U, 2U, 3U, 4U, 5U, 6U);
    std::mt19937 random(seed);
    linker::object::Program program{
        .cpu = Cpu::m68000,
        .segments = {{0, no_bank, linker::object::SectionKind::code, 6000, generate_random_bytes(random, 6000)},
                     {6000, no_bank, linker::object::SectionKind::data, 1000, generate_random_bytes(random, 1000)},
                     {7000, no_bank, linker::object::SectionKind::bss, 500}},
        .relocatable = true,
        .tos_flags = seed % 3};
    for (linker::object::Segment& segment : std::span(program.segments).first(2)) {
        for (u32 offset = 2; offset + 4 <= segment.size; offset += static_cast<u32>(4 + random() % 40 * 2)) {
            store_be(&segment.bytes[offset], static_cast<u32>(random() % 8000 - 256), 4);
            program.relocations.push_back(segment.address + offset);
        }
    }
    if (seed > 2) program.debug.symbols = generate_symbols(random, program.segments[seed % 3], true);
    if (seed > 4) {
        for (linker::object::Symbol& symbol : program.debug.symbols) symbol.name = fmt::format("label_{}", random());
        program.debug.symbols.front().global = true;
        program.tos_symbols = linker::object::TosSymbols::long_names;
    }
    CHECK((linker::formats::write_prg(reassemble_program(program)) == linker::formats::write_prg(program)));
}

TEST_CASE("disassembly preserves banks and the entry point") {
    const linker::object::Program program{
        .segments = {{0x8000, no_bank, linker::object::SectionKind::code, 3, {0xC3, 0x00, 0xC0}},
                     {0xC000, 3, linker::object::SectionKind::code, 3, {0x00, 0x18, 0xFD}},
                     {0xC000, 4, linker::object::SectionKind::code, 1, {0xC9}}},
        .entry = 0xC001,
        .entry_bank = 3};
    const linker::object::Program reassembled = reassemble_program(program);
    CHECK(std::ranges::equal(reassembled.segments, program.segments,
                             [](const linker::object::Segment& a, const linker::object::Segment& b) {
                                 return a.address == b.address && a.bank == b.bank && a.bytes == b.bytes;
                             }));
    CHECK(reassembled.entry == 0xC001);
    CHECK(reassembled.entry_bank == 3);
}

TEST_CASE("the source has labels and cycle counts, and line information separates data from code") {
    const std::string text = assembler::disassembler::disassemble(build_program(
        Cpu::z80, " org $8000\ngo: ld hl,table\ncount equ $+1\n ld b,5\nwait: djnz wait\n ret\ntable: db 0,0\n"));
    CHECK(contains(text, "ld      hl,table                        ; 8000  210880    10\n"));
    CHECK(contains(text, "wait:\n        djnz    wait                            ; 8005  10fe      8-13\n"));
    CHECK(contains(text, "table:\n        db      $00,$00"));
}

}  // namespace
}  // namespace wick::test
