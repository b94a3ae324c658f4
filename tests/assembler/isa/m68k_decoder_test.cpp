#include "assembler/isa/analysis/decoder.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/harness.hpp"

using namespace wick;

namespace {

Bytes parse_hex(std::string_view hex) { return from_hex(hex).value_or(Bytes{}); }

std::string format_cycle_range(std::string_view hex) {
    const assembler::isa::CycleRange range = assembler::isa::m68k::count_static_cycles(parse_hex(hex));
    return range.min == range.max ? std::to_string(range.min) : fmt::format("{}..{}", range.min, range.max);
}

}  // namespace

TEST_CASE("instructions are formatted in Motorola syntax") {
    const std::pair<const char*, const char*> rows[] = {
        {"7eff", "moveq #-1,d7"},
        {"48e7 fffe", "movem.l d0-d7/a0-a6,-(sp)"},
        {"4cdf 0503", "movem.l (sp)+,d0-d1/a0/a2"},
        {"31fc 0777 8240", "move.w #$777,$ffff8240.w"},
        {"4ef9 0000 0070", "jmp $70"},
        {"51c8 fffe", "dbf d0,*"},
        {"66fa", "bne.s *-4"},
        {"303b 9806", "move.w *+8(pc,a1.l),d0"},
        {"0108 0000", "movep.w 0(a0),d0"},
        {"46fc 2700", "move #$2700,sr"},
        {"103c ffff", "dc.w $103c,$ffff"},
        {"48e7 0000", "dc.w $48e7,$0000"},
        {"a00a", "dc.w $a00a"},
        {"4ef9 0000", "dc.w $4ef9"},
        {"4e", "dc.b $4e"},
    };
    for (const auto& [hex, text] : rows)
        CHECK(assembler::isa::analysis::to_source_text(assembler::isa::m68k::decode(parse_hex(hex), 0x1000)) == text);
}

TEST_CASE("decoding determines targets, and formatting symbolizes address fields") {
    const assembler::isa::Instruction branch = assembler::isa::m68k::decode(parse_hex("6700 0010"), 0x1000);
    CHECK(branch.is_conditional_branch());
    CHECK(branch.target == 0x1012U);
    CHECK(assembler::isa::m68k::decode(parse_hex("4eba fffe"), 0x1000).target == 0x1000U);
    CHECK(!assembler::isa::m68k::decode(parse_hex("4efb 0002"), 0x1000).target);
    CHECK(assembler::isa::m68k::decode(parse_hex("4e75"), 0).is_return());

    const auto symbolizer = [](const assembler::isa::AddressField& field) {
        return fmt::format("v{:x}_at{:x}", field.value, field.field_address);
    };
    CHECK(assembler::isa::analysis::to_source_text(
              assembler::isa::m68k::decode(parse_hex("23fc 00000012 00000034"), 0x100), symbolizer) ==
          "move.l #v12_at102,v34_at106");
    CHECK(assembler::isa::analysis::to_source_text(assembler::isa::m68k::decode(parse_hex("4cfa 0001 0010"), 0x100),
                                                   symbolizer) == "movem.l v114_at104(pc),d0");
}

TEST_CASE("static cycle counts include the ST's bus alignment") {
    CHECK(format_cycle_range("4e71") == "4");
    CHECK(format_cycle_range("c342") == "8");                 // exg: 6, and the wait that follows
    CHECK(format_cycle_range("c342 3620") == "16");           // exg pairs with move.w -(a0),d3
    CHECK(format_cycle_range("c342 3610") == "16");           // but not with move.w (a0),d3
    CHECK(format_cycle_range("c342 c342") == "16");           // nor with itself
    CHECK(format_cycle_range("31b0 0000 0000") == "28");      // move.w 0(a0,d0.w),0(a0,d0.w): 24, and two waits
    CHECK(format_cycle_range("4cd8 00ff") == "76");           // movem.l (a0)+,d0-d7
    CHECK(format_cycle_range("c0fc 00ff") == "60");           // mulu #255,d0: 42 + 2 * 8, and a wait
    CHECK(format_cycle_range("c0c1") == "40..72");            // mulu d1,d0
    CHECK(format_cycle_range("e368") == "8..132");            // lsl.w d1,d0
    CHECK(format_cycle_range("6602") == "8..12");             // bne.s
    CHECK(format_cycle_range("c342 51c8 fffc") == "16..20");  // exg pairs with a dbf that loops
    CHECK(format_cycle_range("50c0") == "8");                 // st d0
    CHECK(format_cycle_range("51c0") == "4");                 // sf d0
}
