// Compares the decoder's description of every Z80 opcode with what the core does.
#include "tests/assembler/z80/opcodes.hpp"
#include "tests/bench/cpu/effect_checker.hpp"
#include "tests/bench/cpu/z80/test_board.hpp"
#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

using Z80Registers = assembler::isa::z80::Registers;

constexpr u32 z80_code_address = 0x6B43;

/// Calls `visit(field, register, first bit)` for each part of `state` that has register units.
void visit_z80_registers(bench::cpu::z80::State& state, auto visit) {
    visit(state.f, Z80Registers::f, 0);
    visit(state.a, Z80Registers::a, 0);
    visit(state.shadow_af, Z80Registers::af_alternate.get_part(0, 8), 0);
    visit(state.shadow_af, Z80Registers::af_alternate.get_part(8), 8);
    // The core stores the high half of a pair first.
    for (unsigned i = 0; i < 6; ++i) {
        visit(state.byte_registers[i ^ 1], Z80Registers::bc_de_hl.get_part(i), 0);
        visit(state.shadow_registers[i ^ 1], Z80Registers::bc_de_hl_alternate.get_part(i), 0);
    }
    visit(state.byte_registers[bench::cpu::z80::IXL], Z80Registers::ixl, 0);
    visit(state.byte_registers[bench::cpu::z80::IXH], Z80Registers::ixh, 0);
    visit(state.byte_registers[bench::cpu::z80::IYL], Z80Registers::iyl, 0);
    visit(state.byte_registers[bench::cpu::z80::IYH], Z80Registers::iyh, 0);
    visit(state.sp, Z80Registers::sp, 0);
    visit(state.memptr, Z80Registers::memptr, 0);
    visit(state.i, Z80Registers::i, 0);
    visit(state.r, Z80Registers::r, 0);
    visit(state.iff1, Z80Registers::iff1, 0);
    visit(state.iff2, Z80Registers::iff2, 0);
    visit(state.interrupt_mode, Z80Registers::interrupt_mode, 0);
}

constexpr unsigned get_unit_width(assembler::isa::Register range) { return range.unit_count == 8 ? 1 : 8; }

ExecutionResult execute_on_z80(TestBoard& board, const assembler::isa::Instruction& instruction,
                               const InitialState& state) {
    board.cpu = {};
    board.cpu.pc = instruction.address;
    board.time = 0;
    board.trace.clear();
    board.uses_fast_path = true;  // leaves instruction fetches out of the trace
    visit_z80_registers(
        board.cpu, [&]<typename Field>(Field& field, assembler::isa::Register range, unsigned first_bit) {
            for (unsigned i = 0; i < range.unit_count; ++i) {
                const u32 bits = u32{state.units[range.first_unit + i]} << (first_bit + i * get_unit_width(range));
                field = static_cast<Field>(field | bits);
            }
        });

    ExecutionResult result;
    std::size_t load_count = 0;
    for (const ByteAccess& access : compute_declared_accesses(instruction, state.units)) {
        if (access.type != assembler::isa::AccessType::read || access.space != assembler::isa::AddressSpace::memory)
            continue;
        board.memory[access.address] = state.loaded_bytes[load_count++];
        // The checker skips a run with an address error, as it must one whose data overlaps its code.
        result.has_address_error |= access.address - instruction.address < instruction.size;
    }
    result.has_exception = result.has_address_error;
    board.port_value = state.loaded_bytes[0];
    std::ranges::copy(instruction.get_bytes(), board.memory.begin() + instruction.address);
    board.run(1);

    visit_z80_registers(board.cpu, [&](u32 field, assembler::isa::Register range, unsigned first_bit) {
        const unsigned width = get_unit_width(range);
        for (unsigned i = 0; i < range.unit_count; ++i) {
            result.units[range.first_unit + i] =
                static_cast<u8>(field >> (first_bit + i * width) & ((1U << width) - 1));
        }
    });
    // The refresh count is not a declared effect.
    const u8 old_r = state.units[Z80Registers::r.first_unit];
    const u32 fetch_count = assembler::isa::z80::has_prefix(instruction) ? 2 : 1;
    if (!instruction.writes.contains(Z80Registers::r) &&
        board.cpu.r == bench::cpu::z80::State::advance_refresh(old_r, fetch_count))
        result.units[Z80Registers::r.first_unit] = old_r;

    result.pc = board.cpu.pc;
    result.cycles = board.time;
    for (const BusCycle& cycle : board.trace) {
        if (cycle.kind == BusCycle::fetch || cycle.kind == BusCycle::idle) continue;
        const bool is_write = cycle.kind == BusCycle::write || cycle.kind == BusCycle::out;
        const bool is_port = cycle.kind == BusCycle::in || cycle.kind == BusCycle::out;
        result.accesses.push_back({is_write ? assembler::isa::AccessType::write : assembler::isa::AccessType::read,
                                   is_port ? assembler::isa::AddressSpace::port : assembler::isa::AddressSpace::memory,
                                   cycle.address});
        if (is_write) result.stored_bytes.push_back(static_cast<u8>(cycle.data));
    }
    return result;
}

}  // namespace

TEST_CASE("the decoded effects of every Z80 opcode match the core exactly") {
    TestBoard board;
    const assembler::isa::RegisterSet flag_units = Z80Registers::f | Z80Registers::af_alternate.get_part(0, 8) |
                                                   Z80Registers::iff1 | Z80Registers::iff2 |
                                                   Z80Registers::interrupt_mode;
    EffectChecker checker(Z80Registers::unit_count, flag_units, std::bind_front(execute_on_z80, std::ref(board)));
    std::size_t instruction_count = 0;
    for (Bytes bytes : make_opcode_samples()) {
        const assembler::isa::Instruction instruction = assembler::isa::z80::decode(bytes, z80_code_address);
        if (instruction.is_redundant_prefix) continue;
        ++instruction_count;
        CHECK_THAT(checker.find_inexact_effect(instruction, 24, bytes[1]), Catch::Matchers::Equals(""));
        // These immediate values change the sets of AND, OR and XOR.
        if (assembler::isa::z80::has_prefix(instruction) || instruction.size == 1) continue;
        for (const u8 operand : {u8{0x00}, u8{0xFF}}) {
            bytes[1] = operand;
            CHECK_THAT(checker.find_undeclared_effect(assembler::isa::z80::decode(bytes, z80_code_address), 24),
                       Catch::Matchers::Equals(""));
        }
    }
    CHECK(instruction_count == 252 + 256 + 256 + 2 * (85 + 256));
}

}  // namespace wick::test
