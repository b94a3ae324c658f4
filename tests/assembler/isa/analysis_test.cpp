// Tests the queries on decoded instructions, and polling loop detection.
#include "assembler/assemble.hpp"
#include "assembler/isa/analysis/decoder.hpp"
#include "assembler/isa/analysis/polling_loop.hpp"
#include "tests/harness/catch.hpp"

using namespace wick;

namespace {

constexpr u32 analysis_origin = 0x8000;

/// Assembles `statements`, which are separated by "|", after the label `top` at `analysis_origin`.
Bytes assemble_statements(Cpu cpu, std::string_view statements) {
    std::string source = fmt::format(" org {}\ntop:\n ", analysis_origin);
    for (const char character : statements) source += character == '|' ? "\n " : std::string(1, character);
    return assembler::assemble("test", source + '\n', {.cpu = cpu}).object.sections.back().bytes;
}

assembler::isa::Instruction decode_statement(Cpu cpu, std::string_view statement) {
    return assembler::isa::analysis::decode(cpu, assemble_statements(cpu, statement), analysis_origin);
}

bool is_polling_loop(Cpu cpu, std::string_view statements) {
    Bytes code = assemble_statements(cpu, statements);
    const auto code_size = static_cast<u32>(code.size());
    code.resize(code_size + 100);
    return assembler::isa::analysis::find_polling_loop(analysis_origin, [&](u32 offset) {
               return assembler::isa::analysis::decode(cpu, ByteView(code).subspan(offset), analysis_origin + offset);
           }) == code_size;
}

}  // namespace

TEST_CASE("read sets account for idioms and partial registers") {
    const std::tuple<Cpu, const char*, const char*> cases[] = {
        {Cpu::z80, "xor a", ""},
        {Cpu::z80, "and 0", ""},
        {Cpu::z80, "or $ff", ""},
        {Cpu::z80, "sbc a,a", "carry flag"},
        {Cpu::z80, "ld (ix+1),d", "d, ixl, ixh"},
        {Cpu::m68000, "eor.w d1,d1", ""},
        {Cpu::m68000, "andi.l #$ff,d0", "d0 bits 7-0"},
        {Cpu::m68000, "ext.w d2", "d2 bits 7-0"},
        {Cpu::m68000, "btst #9,d3", "d3 bits 15-8"},
        {Cpu::m68000, "tst.b (a1)", "a1 bits 7-0, a1 bits 15-8, a1 bits 23-16"},
    };
    for (const auto& [cpu, statement, expected] : cases) {
        INFO(statement);
        CHECK(assembler::isa::analysis::format_register_set(cpu, decode_statement(cpu, statement).reads) == expected);
    }
}

TEST_CASE("an operation compares equal only to an enumerator of its own CPU") {
    const assembler::isa::Instruction trap = decode_statement(Cpu::m68000, "trap #14");
    CHECK(
        trap.operation.is_one_of(assembler::isa::m68k::OperationCode::nop, assembler::isa::m68k::OperationCode::trap));
    CHECK(trap.operation.to_enum<assembler::isa::m68k::OperationCode>() == assembler::isa::m68k::OperationCode::trap);
    CHECK(!trap.operation.to_enum<assembler::isa::z80::Mnemonic>());
    CHECK(trap.operation != static_cast<assembler::isa::z80::Mnemonic>(assembler::isa::m68k::OperationCode::trap));
    CHECK(trap.operands[0].value == 14);
}

TEST_CASE("data-dependent time is distinguished from constant time") {
    CHECK(decode_statement(Cpu::m68000, "mulu d1,d0").has_data_dependent_time());
    CHECK(!decode_statement(Cpu::m68000, "mulu #5,d0").has_data_dependent_time());
    CHECK(decode_statement(Cpu::z80, "halt").has_data_dependent_time());
    CHECK(!decode_statement(Cpu::z80, "jp z,top").has_data_dependent_time());
}

TEST_CASE("a loop with no stores and no carried state is a polling loop") {
    for (const char* loop :
         {"jr top", "in a,(254)|and 1|jr nz,top", "in a,(254)|rra|jr c,top", "bit 5,(iy+1)|jr z,top",
          "bit 0,(hl)|jr z,top", "or (hl)|jr z,top", "ld a,(23672)|sub b|cp 3|jp c,top", "in a,(254)|rra|ret nc|jr top",
          "xor a|in a,(254)|cpl|and 31|jr z,top", "ld hl,(23672)|or a|sbc hl,de|jr z,top",
          "ld a,(hl)|cp 1|jr z,top+50|bit 1,(hl)|jr z,top"}) {
        INFO(loop);
        CHECK(is_polling_loop(Cpu::z80, loop));
    }
    for (const char* loop :
         {"tst.w (a0)|beq.s top", "cmp.l $466.w,d0|beq.s top", "move.b (a0),d0|sub.b d1,d0|bmi.s top",
          "move.w (a0),d0|lsr.w #2,d0|bcc.s top", "and.b (a0),d0|bne.s top"}) {
        INFO(loop);
        CHECK(is_polling_loop(Cpu::m68000, loop));
    }
}

TEST_CASE("a loop that counts, advances a pointer, stores or calls is not a polling loop") {
    for (const char* loop : {"djnz top", "dec de|ld a,d|or e|jr nz,top", "ld a,b|inc a|ld b,a|jr nz,top",
                             "ld a,(hl)|ld l,a|or a|jr nz,top", "xor (hl)|jr nz,top", "rra|jr c,top",
                             "ld (hl),a|jr top", "out (254),a|jr top", "halt|jr top", "call 0|jr top", "exx|jr top",
                             "ld a,b|jr z,$+4|ld b,0|inc b|jr nz,top"}) {
        INFO(loop);
        CHECK(!is_polling_loop(Cpu::z80, loop));
    }
    for (const char* loop : {"dbf d0,top", "tst.b (a0)+|bne.s top", "move.l (a0),a0|tst.w 4(a0)|bne.s top",
                             "move.b 0(a0,d0.w),d0|bne.s top", "tas (a0)|bne.s top"}) {
        INFO(loop);
        CHECK(!is_polling_loop(Cpu::m68000, loop));
    }
}
