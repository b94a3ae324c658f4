#include "assembler/isa/m68k/decoder.hpp"
#include "bench/cpu/m68k/exception_entry.hpp"
#include "tests/bench/cpu/m68k/logging_bus.hpp"
#include "tests/harness/catch.hpp"

// Covers the cases that the public test vectors omit. Times and frames are those of Motorola's user's manual, and the
// order of the cycles is that of the vectors' other exceptions.
namespace wick::test {
namespace {

constexpr u32 code = 0x1000;

/// The handler of vector N is a NOP at $2000 + 16 N.
struct CpuFixture {
    explicit CpuFixture(std::vector<u16> words, u32 sr = 0x2000) {
        for (u32 vector = 2; vector < 48; ++vector) {
            store_word(4 * vector + 2, 0x2000 + 16 * vector);
            store_word(0x2000 + 16 * vector, 0x4E71);
        }
        words.resize(4, 0x4E71);
        for (u32 i = 0; i < words.size(); ++i) store_word(code + 2 * i, words[i]);
        state.get_sp() = 0x8000;
        state.get_usp() = 0x6000;
        state.set_sr(sr);
        state.irc_address = code + 2;
        state.ir = words[0];
        state.irc = words[1];
    }

    void store_word(u32 address, u32 word) {
        bus.memory[address] = static_cast<u8>(word >> 8);
        bus.memory[address + 1] = static_cast<u8>(word);
    }
    u32 read_stack_word(u32 offset) {
        return bus.memory[state.get_sp() + offset] << 8 | bus.memory[state.get_sp() + offset + 1];
    }
    u32 get_handler_vector() const { return (state.get_pc() - 0x2000) / 16; }

    bench::cpu::m68k::State state;
    LoggingBus bus{state};
};

}  // namespace

TEST_CASE("an interrupt takes 44 cycles, and is acknowledged after the first word is stacked") {
    CpuFixture fixture({0x4E71}, 0x8115);
    bench::cpu::m68k::take_interrupt(fixture.state, fixture.bus, 4);
    CHECK(fixture.bus.log ==
          "6:w5@7ffe=1000 10:ack4 18:w5@7ffa=8115 22:w5@7ffc=0000 26:r5@70=0000 30:r5@72=21c0 34:r6@21c0=4e71 "
          "40:r6@21c2=0000 ");
    CHECK(fixture.state.clock.get_time() == 44);
    CHECK(fixture.state.get_sr() == 0x2415);
    CHECK(fixture.state.get_usp() == 0x6000);
}

TEST_CASE("STOP waits, and an interrupt handler returns to the next instruction") {
    CpuFixture fixture({0x4E72, 0x2300});
    bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
    CHECK(fixture.state.activity == bench::cpu::m68k::Activity::stopped);
    bench::cpu::m68k::take_interrupt(fixture.state, fixture.bus, 6);
    CHECK(fixture.state.activity == bench::cpu::m68k::Activity::running);
    CHECK(fixture.read_stack_word(0) == 0x2300);
    CHECK(fixture.read_stack_word(4) == code + 4);
}

TEST_CASE("a trace follows each instruction that starts with the trace bit set and is executed") {
    struct Case {
        const char* name;
        std::vector<u16> words;
        u32 sr;
        std::optional<u32> stacked_pc;
    };
    const Case cases[] = {
        {"NOP", {0x4E71}, 0xA000, code + 2},
        {"setting the trace bit", {0x46FC, 0xA000}, 0x2000, std::nullopt},
        {"clearing the trace bit", {0x46FC, 0x2000}, 0xA000, code + 4},
        {"TRAP, on entering its handler", {0x4E40}, 0xA000, 0x2000 + 16 * 32},
        {"STOP, which then does not wait", {0x4E72, 0x2000}, 0xA000, code + 4},
        {"an illegal instruction", {0x4AFC}, 0xA000, std::nullopt},
        {"a privilege violation", {0x4E70}, 0x8000, std::nullopt},
        {"an address error", {0x4A78, 0x0001}, 0xA000, std::nullopt},
    };
    for (const Case& test : cases) {
        INFO(test.name);
        CpuFixture fixture(test.words, test.sr);
        bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
        REQUIRE(fixture.state.is_trace_pending == test.stacked_pc.has_value());
        if (!test.stacked_pc) continue;
        const Cycles before = fixture.state.clock.get_time();
        bench::cpu::m68k::take_trace(fixture.state, fixture.bus);
        CHECK(fixture.state.clock.get_time() - before == 34);
        CHECK(fixture.get_handler_vector() == 9);
        CHECK(fixture.read_stack_word(4) == test.stacked_pc);
        CHECK_FALSE(fixture.state.tracing);
        CHECK(fixture.state.activity == bench::cpu::m68k::Activity::running);
    }
}

TEST_CASE("a bus error stacks the access that failed") {
    CpuFixture fixture({0x2080}, 0x0000);  // move.l d0,(a0)
    fixture.state.get_address_register(0) = 0x123456;
    fixture.bus.bus_error_address = 0x123458;
    bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
    CHECK(fixture.get_handler_vector() == 2);
    CHECK(fixture.state.get_sp() == 0x8000 - 14);
    CHECK((fixture.read_stack_word(0) & 0x1F) == 0x01);  // a write to user data
    CHECK(fixture.read_stack_word(2) == 0x0012);
    CHECK(fixture.read_stack_word(4) == 0x3458);
    CHECK(fixture.read_stack_word(6) == 0x2080);
    CHECK(fixture.read_stack_word(12) == code + 4);
}

TEST_CASE("a division by zero takes 38 cycles and preserves the dividend") {
    CpuFixture fixture({GENERATE(u16{0x80C1}, u16{0x81C1})}, 0x2001);
    fixture.state.get_data_register(0) = 0x12345678;
    bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
    CHECK(fixture.get_handler_vector() == 5);
    CHECK(fixture.state.clock.get_time() == 38);
    CHECK(fixture.state.get_data_register(0) == 0x12345678);
    CHECK(fixture.read_stack_word(4) == code + 2);
    CHECK_FALSE(fixture.state.flags.carry);
}

TEST_CASE("an odd handler address causes an address error, and a double fault halts the CPU") {
    CpuFixture fixture({0x4E40});
    SECTION("odd handler") {
        fixture.store_word(4 * 32 + 2, 0x3001);
        bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
        CHECK(fixture.get_handler_vector() == 3);
        CHECK(fixture.state.activity == bench::cpu::m68k::Activity::running);
    }
    SECTION("odd stack") {
        fixture.state.get_sp() = 0x8001;
        bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
        CHECK(fixture.state.activity == bench::cpu::m68k::Activity::halted);
    }
}

TEST_CASE("the core and the disassembler reject the same opcodes") {
    CpuFixture fixture({});
    const bench::cpu::m68k::State start = fixture.state;
    std::vector<u32> disagreements;
    for (u32 opcode = 0; opcode <= 0xFFFF; ++opcode) {
        fixture.state = start;
        fixture.state.ir = opcode;
        fixture.state.irc = 0;
        fixture.bus.log.clear();
        bench::cpu::m68k::step_instruction(fixture.state, fixture.bus);
        const bench::cpu::m68k::Vector raised_vector = fixture.state.last_exception.vector;
        const bool is_rejected = raised_vector == bench::cpu::m68k::Vector::illegal_instruction ||
                                 raised_vector == bench::cpu::m68k::Vector::line_a ||
                                 raised_vector == bench::cpu::m68k::Vector::line_f;
        std::array<u8, 10> bytes{};
        store_be(bytes.data(), opcode, 2);
        const bool is_instruction = opcode != 0x4AFC && assembler::isa::m68k::decode(bytes, 0).is_legal;
        if (is_rejected == is_instruction) disagreements.push_back(opcode);
    }
    CAPTURE(disagreements);
    CHECK(disagreements.empty());
}

}  // namespace wick::test
