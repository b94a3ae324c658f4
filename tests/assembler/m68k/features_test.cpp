// Tests the 68000 features that involve files, options, listings or objects.
#include <algorithm>

#include "support/picture.hpp"
#include "tests/assembler/m68k/assembling.hpp"
#include "tests/assembler/m68k/opcodes.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;
using namespace wick::test;

TEST_CASE("the text of every legal opcode word assembles back to its bytes") {
    std::string source;
    Bytes expected;
    for (const InstructionSample& sample : make_instruction_samples()) {
        source += '\t' + sample.text + '\n';
        append(expected, sample.bytes);
    }
    const assembler::engine::Assembly assembly =
        assembler::assemble("all.s", source, {.silenced_warnings = {"odd-address"}});
    const Bytes& bytes = assembly.object.sections.front().bytes;
    const auto [actual_byte, expected_byte] = std::ranges::mismatch(bytes, expected);
    INFO("the first difference is at byte " << actual_byte - bytes.begin());
    CHECK((actual_byte == bytes.end() && expected_byte == expected.end()));
}

TEST_CASE("a cached statement is not reused after EQUR or OPT changes its meaning") {
    const std::string padding(400, '\n');  // the statement cache is enabled only for long sources
    CHECK(assemble_to_hex(padding + "r equr d1¦ clr r¦r equr d2¦ clr r") == "42414242");
    CHECK(assemble_to_hex(padding + " add #1,d0¦ opt o+¦ add #1,d0¦ opt o-¦ add #1,d0") == "d07c00015240d07c0001");
    CHECK(assemble_to_hex(padding + "a nop¦.x bra.s .x¦b nop¦.x bra.s .x") == "4e7160fe4e7160fe");
    CHECK(assemble_to_hex(padding + " dc.w 0¦ addq #9,d0¦ addq #9,d0") ==
          "error value-out-of-range 402:8, error value-out-of-range 403:8");
}

TEST_CASE("the options --addi, --spaces, --no-opt and -D change the output") {
    assembler::engine::AssemblyOptions options = devpac;
    options.prefer_immediate_forms = true;
    CHECK(assemble_to_hex(" add.w #9,d0¦ cmp.b #1,d1¦ and #2,d2¦ or #2,d2¦ sub #2,d2¦ add.w #9,a0¦ add d0,d1",
                          options) == "064000090c010001024200020042000204420002d0fc0009d240");
    options = vasm;
    options.allow_operand_spaces = options.disable_optimisations = true;
    options.defines = {"ON", "SIZE=$10*2"};
    CHECK(assemble_to_hex(" opt o+¦ move.l #ON + SIZE , d0 ; note", options) == "203c00000021");
    options.defines = {"1x"};
    CHECK_THROWS_AS(assemble_m68k(" nop", options), UsageError);
}

TEST_CASE("a listing shows each rewrite") {
    assembler::engine::AssemblyOptions options = vasm;
    options.generate_listing = true;
    const std::string listing =
        assemble_m68k(" move.l #200,d1¦ add.l #0,a0¦ jsr x¦ lea x,a0¦ nolist¦ swap d0¦ list¦x rts", options).listing;
    CHECK(contains(listing, "move.l #200,d1  ; -> moveq #100,d1 / add.w d1,d1\n"));
    CHECK(contains(listing, "add.l #0,a0  ; -> removed\n"));
    CHECK(contains(listing, "jsr x  ; -> bsr.s x\n"));
    CHECK(contains(listing, "lea x,a0  ; -> lea x(pc),a0\n"));
    CHECK(contains(listing, "x rts\n"));
    CHECK(!contains(listing, "swap"));
}

TEST_CASE("messages are printed once") {
    CHECK(assemble_m68k(" echo \"size \",b-a¦a nop¦b printt one,\"t w o\"¦ printv 10¦ showoffset at").printed_text ==
          "size 2\none\nt w o\n$A 10 %1010\nat 2\n");
}

TEST_CASE("END sets the entry point, except for a relocatable label in a named dialect") {
    CHECK(assemble_m68k(" nop¦go rts¦ end go").object.entry.value_or(linker::object::ObjectSymbol{}).value == 2);
    CHECK(assemble_m68k(" org $100¦ nop¦go rts¦ end go", devpac)
              .object.entry.value_or(linker::object::ObjectSymbol{})
              .value == 0x102);
    CHECK(!assemble_m68k(" nop¦go rts¦ end go", devpac).object.entry);
    CHECK(!assemble_m68k(" nop¦go rts¦ end go home").object.entry);
}

TEST_CASE("an object keeps its sections' names, and its imports and exports") {
    assembler::engine::AssemblyOptions options = vasm;
    options.is_object_output = true;
    const linker::object::Object object =
        assemble_m68k(" xref put¦ xdef a¦ weak w¦ comm c,6¦ section fast¦a jsr put¦b:: rts¦w rts¦own rts", options)
            .object;
    CHECK(object.sections.back().name == "fast");
    std::string symbols;
    for (const linker::object::ObjectSymbol& symbol : object.symbols) {
        symbols += symbol.name + (symbol.kind == linker::object::SymbolKind::undefined ? "<"
                                  : symbol.weak                                        ? "?"
                                  : symbol.global                                      ? ">"
                                                                                       : "");
        symbols += ' ';
    }
    CHECK(symbols == "put< a> w? c? b> own ");
}

TEST_CASE("an import must fit a field that the CPU sign-extends") {
    assembler::engine::AssemblyOptions options = unnamed_dialect;
    options.is_object_output = true;
    const auto can_link = [&](std::string_view instruction, std::string_view value) {
        const std::array objects{assemble_m68k(instruction, options).object,
                                 assemble_m68k(fmt::format(" xdef x¦x equ {}", value), options).object};
        return get_error_text([&] { linker::link_objects(objects); }).empty();
    };
    CHECK(can_link(" clr x.w", "$ffff9000"));
    CHECK(!can_link(" clr x.w", "$9000"));
    CHECK(!can_link(" clr x(a0)", "$9000"));
    CHECK(!can_link(" clr x(a0,d0)", "$90"));
    CHECK(can_link(" move.w #x,d0", "$9000"));
}

TEST_CASE("symbols are in vasm's order") {
    std::string names;
    for (const linker::object::ObjectSymbol& symbol :
         assemble_m68k(" ifnd z¦a equ b¦ endc¦c bra.w d¦b nop¦d nop¦z nop").object.symbols) {
        names += symbol.name;
    }
    CHECK(names == "bacdz");
}

TEST_CASE("INCBIN, INCDIR and INCPNG read files") {
    const TemporaryDirectory scratch;
    scratch.write("data/five.bin", Bytes{1, 2, 3, 4, 5});
    Picture picture(16, 1);
    picture.get_pixel(15, 0) = make_rgb(255, 0, 0);
    scratch.write("dot.png", encode_png(picture));
    const auto assemble_file_to_hex = [&](std::string_view source) {
        std::string hex;
        const std::string error_id = get_error_id([&] {
            hex = to_hex(
                assembler::assemble(scratch.write("main.s", expand_line_breaks(source))).object.sections.front().bytes);
        });
        return hex + error_id;
    };
    CHECK(assemble_file_to_hex(" incdir data¦ incbin five.bin¦ incbin <five.bin>,3¦ incbin 'five.bin',1,2") ==
          "010203040504050203");
    CHECK(assemble_file_to_hex(" incbin data/five.bin,6") == "invalid-file-range");
    CHECK(assemble_file_to_hex(" incpng dot.png¦ incpng \"dot.png\",PLANES1") == "00010000000000000001");
    CHECK(assemble_file_to_hex(" incpng dot.png,palette").starts_with("00000700"));
}
