// Compares the decoder's description of every 68000 opcode with what the core does.
#include "bench/cpu/m68k/core.hpp"
#include "tests/assembler/m68k/opcodes.hpp"
#include "tests/bench/cpu/effect_checker.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

using M68kRegisters = assembler::isa::m68k::Registers;

constexpr u32 m68k_code_address = 0x345670;
constexpr std::array<unsigned, M68kRegisters::sr.unit_count> status_bit_numbers{0, 1, 2, 3, 4, 8, 9, 10, 13, 15};

/// Supplies one instruction and the loaded bytes of an InitialState, and records the data accesses.
class EffectRecordingBus final : public bench::cpu::m68k::Bus {
public:
    EffectRecordingBus(bench::cpu::m68k::State& cpu, const assembler::isa::Instruction& instruction,
                       const InitialState& state, ExecutionResult& result)
        : cpu_(cpu), instruction_(instruction), state_(state), result_(result) {}

    u32 get_code_word(u32 address) const {
        const u32 offset = address - instruction_.address;
        return offset < instruction_.size ? load_be16(&instruction_.bytes[offset]) : 0;
    }

    u32 read(u32 address, bench::cpu::m68k::Size size, bench::cpu::m68k::AddressSpace space) override {
        run_idle_cycles(4);
        if (space == bench::cpu::m68k::AddressSpace::instruction) return get_code_word(address);
        const bool is_used =
            space == bench::cpu::m68k::AddressSpace::data || space == bench::cpu::m68k::AddressSpace::program;
        u32 value = 0;
        for (u32 i = 0; i < bench::cpu::m68k::get_byte_count(size); ++i) {
            record_access(is_used ? assembler::isa::AccessType::read : assembler::isa::AccessType::discarded_read,
                          address + i);
            value = value << 8 | state_.loaded_bytes[load_count_++ % state_.loaded_bytes.size()];
        }
        return value;
    }

    bool write(u32 address, bench::cpu::m68k::Size size, u16 value) override {
        run_idle_cycles(4);
        for (u32 i = 0; i < bench::cpu::m68k::get_byte_count(size); ++i)
            record_access(assembler::isa::AccessType::write, address + i);
        append_be(result_.stored_bytes, value, bench::cpu::m68k::get_byte_count(size));
        return true;
    }

    void run_idle_cycles(Cycles cycles) override { cpu_.clock.advance(cycles); }
    bench::cpu::m68k::Vector acknowledge_interrupt(unsigned /*level*/) override { return {}; }
    void reset_devices() override {}

private:
    void record_access(assembler::isa::AccessType type, u32 address) {
        result_.accesses.push_back({type, assembler::isa::AddressSpace::memory, address & 0xFFFFFF});
    }

    bench::cpu::m68k::State& cpu_;
    const assembler::isa::Instruction& instruction_;
    const InitialState& state_;
    ExecutionResult& result_;
    std::size_t load_count_ = 0;
};

ExecutionResult execute_on_68000(const assembler::isa::Instruction& instruction, const InitialState& state) {
    bench::cpu::m68k::State cpu;
    u32 status = 0;
    for (unsigned i = 0; i < status_bit_numbers.size(); ++i) {
        status |= u32{state.units[M68kRegisters::sr.first_unit + i]} << status_bit_numbers[i];
    }
    cpu.set_sr(status);
    for (std::size_t i = 0; i < 16; ++i) cpu.registers[i] = load_le32(&state.units[4 * i]);
    cpu.inactive_sp = load_le32(&state.units[M68kRegisters::inactive_sp.first_unit]);

    ExecutionResult result;
    EffectRecordingBus bus(cpu, instruction, state, result);
    cpu.irc_address = instruction.address + 2;
    cpu.ir = bus.get_code_word(instruction.address);
    cpu.irc = bus.get_code_word(cpu.irc_address);
    bench::cpu::m68k::step_instruction(cpu, bus);

    for (std::size_t i = 0; i < 16; ++i) store_le(&result.units[4 * i], cpu.registers[i], 4);
    store_le(&result.units[M68kRegisters::inactive_sp.first_unit], cpu.inactive_sp, 4);
    status = cpu.get_sr();
    for (unsigned i = 0; i < status_bit_numbers.size(); ++i) {
        result.units[M68kRegisters::sr.first_unit + i] = status >> status_bit_numbers[i] & 1;
    }
    result.pc = cpu.get_resume_address();
    result.cycles = cpu.clock.get_time();
    result.has_address_error = cpu.last_exception.vector == bench::cpu::m68k::Vector::address_error ||
                               cpu.activity == bench::cpu::m68k::Activity::halted;
    result.has_exception = result.has_address_error || cpu.last_exception.vector != bench::cpu::m68k::Vector{};
    return result;
}

/// Calls `check` with each opcode that is an instruction, and reports the failures that it returns.
void check_every_opcode(const std::function<std::string(u32 opcode, EffectChecker& checker)>& check) {
    EffectChecker checker(M68kRegisters::unit_count, M68kRegisters::sr, execute_on_68000);
    std::size_t instruction_count = 0, failure_count = 0;
    for (u32 opcode = 0; opcode < 0x10000; ++opcode) {
        if (!assembler::isa::m68k::decode(make_instruction_bytes(opcode, 0), m68k_code_address).is_legal) continue;
        ++instruction_count;
        const std::string failure = check(opcode, checker);
        if (!failure.empty() && ++failure_count <= 40) FAIL_CHECK(failure);
    }
    CHECK(instruction_count == 45816);
    CHECK(failure_count == 0);
}

}  // namespace

TEST_CASE("the decoded effects of every 68000 opcode match the core exactly") {
    check_every_opcode([](u32 opcode, EffectChecker& checker) {
        constexpr u8 operand_byte = 0x12;
        const assembler::isa::Instruction instruction =
            assembler::isa::m68k::decode(make_instruction_bytes(opcode, operand_byte * 0x101), m68k_code_address);
        // A branch to an odd address raises an address error, so its declared effects cannot be observed.
        if (instruction.target.value_or(0) % 2 != 0) return checker.find_undeclared_effect(instruction, 2);
        return checker.find_inexact_effect(instruction, 2, operand_byte);
    });
}

TEST_CASE("no 68000 opcode has an undeclared effect with random extension words") {
    std::minstd_rand random(1);
    check_every_opcode([&](u32 opcode, EffectChecker& checker) {
        Bytes bytes = make_instruction_bytes(opcode, 0);
        const u32 size = assembler::isa::m68k::decode(bytes, m68k_code_address).size;
        // The immediate forms have the most special cases, and few opcodes.
        const int sample_count = size == 2 ? 0 : opcode < 0x1000 || opcode >> 8 == 0x4E ? 6 : 1;
        std::string failure;
        for (int sample = 0; sample < sample_count && failure.empty(); ++sample) {
            for (u32 i = 2; i < size; ++i) {
                bytes[i] = std::array<u8, 4>{0, 0xFF, static_cast<u8>(random() >> 8),
                                             static_cast<u8>(random() >> 8 & 0xFE)}[random() % 4];
            }
            failure = checker.find_undeclared_effect(assembler::isa::m68k::decode(bytes, m68k_code_address), 2);
        }
        return failure;
    });
}

}  // namespace wick::test
