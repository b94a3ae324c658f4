// Differential test of an Instruction's declared effects against a CPU core, by perturbing random initial states.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <vector>

#include "assembler/isa/analysis/decoder.hpp"

namespace wick::test {

using UnitValues = std::array<u8, assembler::isa::m68k::Registers::unit_count>;

struct InitialState {
    UnitValues units{};
    std::array<u8, 66> loaded_bytes{};  ///< what the data reads return, in bus order
};

/// One byte of a data access.
struct ByteAccess {
    assembler::isa::AccessType type{};
    assembler::isa::AddressSpace space{};
    u32 address = 0;

    friend auto operator<=>(const ByteAccess&, const ByteAccess&) = default;
};

struct ExecutionResult {
    UnitValues units{};
    std::vector<ByteAccess> accesses;
    Bytes stored_bytes;
    u32 pc = 0;
    Cycles cycles = 0;
    bool has_exception = false;
    bool has_address_error = false;
};

/// Returns the bytes that `instruction` declares that it accesses when the registers hold `units`.
inline std::vector<ByteAccess> compute_declared_accesses(const assembler::isa::Instruction& instruction,
                                                         const UnitValues& units) {
    const auto get_value = [&](assembler::isa::Register range) {
        u32 value = 0;
        for (unsigned i = 0; i < range.unit_count; ++i) value |= u32{units[range.first_unit + i]} << 8 * i;
        return value;
    };
    std::vector<ByteAccess> accesses;
    for (const assembler::isa::DataAccess& access : instruction.accesses) {
        const assembler::isa::EffectiveAddress& address = access.address;
        const u32 base = get_value(address.base) << (address.mode == assembler::isa::AddressingMode::high_byte ? 8 : 0);
        const u32 index = get_value(address.index) + address.index_adjustment;
        const u32 start =
            base + (address.index.unit_count == 2 ? static_cast<i16>(index) : index) + address.displacement;
        const u32 mask = instruction.cpu == Cpu::z80 ? 0xFFFF : 0xFFFFFF;
        for (u32 i = 0; i < access.size; ++i) {
            accesses.push_back({access.type, access.space, (start + i * access.stride) & mask});
        }
    }
    return accesses;
}

class EffectChecker {
public:
    using Executor = std::function<ExecutionResult(const assembler::isa::Instruction&, const InitialState&)>;

    /// The units in `flag_units` hold one bit, and the others eight.
    EffectChecker(unsigned unit_count, assembler::isa::RegisterSet flag_units, Executor executor)
        : all_units_(assembler::isa::Register{0, static_cast<u8>(unit_count)}), execute_(std::move(executor)) {
        for (const unsigned unit : all_units_) masks_[unit] = flag_units.contains(to_set(unit)) ? 1 : 0xFF;
    }

    /// Returns the first effect that the core has and `instruction` does not declare, or "".
    std::string find_undeclared_effect(const assembler::isa::Instruction& instruction, int trial_count) {
        start_instruction(instruction);
        for (int trial = 0; trial < trial_count; ++trial) run_trial(all_units_);
        return failure_;
    }

    /// Also reports a unit in the read or write set that has no effect in any trial. `operand_byte` is the value of the
    /// instruction's operand bytes, which some comparisons need the registers to equal.
    std::string find_inexact_effect(const assembler::isa::Instruction& instruction, int min_trial_count,
                                    u8 operand_byte) {
        constexpr int max_trial_count = 20000;
        start_instruction(instruction);
        operand_byte_ = operand_byte;
        for (int trial = 0; trial < max_trial_count && failure_.empty(); ++trial) {
            run_trial(trial < min_trial_count ? all_units_ : unobserved_reads_);
            if (trial + 1 >= min_trial_count && (unobserved_reads_ | unobserved_writes_).empty()) break;
        }
        require_empty(unobserved_reads_, "declares a read that has no effect");
        require_empty(unobserved_writes_, "declares a write that changes nothing");
        return failure_;
    }

private:
    static assembler::isa::RegisterSet to_set(unsigned unit) { return assembler::isa::RegisterSet::from_unit(unit); }

    void start_instruction(const assembler::isa::Instruction& instruction) {
        instruction_ = &instruction;
        unobserved_reads_ = instruction.reads;
        unobserved_writes_ = instruction.writes;
        failure_.clear();
    }

    void require(bool condition, std::string_view message) {
        if (condition || !failure_.empty()) return;
        failure_ = fmt::format("{} ({}) {}", assembler::isa::analysis::to_source_text(*instruction_),
                               to_hex(instruction_->get_bytes()), message);
    }

    void require_empty(assembler::isa::RegisterSet units, std::string_view message) {
        if (!units.empty())
            require(false, fmt::format("{}: {}", message,
                                       assembler::isa::analysis::format_register_set(instruction_->cpu, units)));
    }

    assembler::isa::RegisterSet find_differences(const UnitValues& left, const UnitValues& right) const {
        assembler::isa::RegisterSet differences;
        const u8 *left_values = left.data(), *right_values = right.data();
        for (unsigned unit = 0; unit < sizeof(UnitValues); ++unit) {
            if (left_values[unit] != right_values[unit]) differences |= to_set(unit);
        }
        return differences & all_units_;
    }

    u8 generate_byte() {
        const auto bits = static_cast<u32>(random_());
        // Carries, zero results and equal operands need values that a uniform distribution rarely gives.
        static constexpr std::array<u8, 8> boundary_values{0, 0, 1, 2, 0x80, 0xFC, 0xFE, 0xFF};
        return (bits & 0x100) != 0 ? boundary_values[bits % 8] : static_cast<u8>(bits);
    }

    /// Returns a state in which, usually, most bytes have the same value. Units that the instruction does not use are
    /// 0.
    InitialState generate_state() {
        const u8 fill = std::array<u8, 3>{0, 0xFF, operand_byte_}[random_() % 3];
        const u32 noise_period = std::array{1U, 3U, 8U}[random_() % 3];
        const auto generate = [&] { return random_() % noise_period == 0 ? generate_byte() : fill; };
        InitialState state;
        for (const unsigned unit : instruction_->reads | instruction_->writes) {
            state.units[unit] = masks_[unit] == 1 ? random_() >> 8 & 1 : generate();
        }
        // An increment changes the top byte of an address register only from these values.
        for (const assembler::isa::DataAccess& access : instruction_->accesses) {
            const assembler::isa::Register base = access.address.base;
            if (base.unit_count == 4 && random_() % 4 == 0)
                store_le(&state.units[base.first_unit], random_() % 2 == 0 ? 0xFFFFFFFE : 0xFFFFFFFF, 4);
        }
        std::generate_n(state.loaded_bytes.begin(), 8, generate);
        return state;
    }

    /// Runs one random state, and then perturbs each read unit that is in `perturbed_units`.
    void run_trial(assembler::isa::RegisterSet perturbed_units) {
        const InitialState state = generate_state();
        const ExecutionResult result = execute_(*instruction_, state);
        if (result.has_exception) {
            require(result.has_address_error || instruction_->may_trap || instruction_->is_privileged ||
                        instruction_->flow >= assembler::isa::ControlFlow::trap,
                    "raises an undeclared exception");
            return;
        }
        check_result(state, result);
        if (perturbed_units == all_units_) {
            check_unread_units(state, result);
            check_loaded_data(state, result);
        }
        for (const unsigned unit : perturbed_units & instruction_->reads) check_read_unit(state, result, unit);
    }

    void check_result(const InitialState& state, const ExecutionResult& result) {
        const assembler::isa::Instruction& instruction = *instruction_;
        const assembler::isa::RegisterSet changed = find_differences(state.units, result.units);
        require_empty(changed - instruction.writes, "has an undeclared write");
        unobserved_writes_ -= changed;

        const bool falls_through = result.pc == instruction.get_next_address();
        const bool is_transfer = instruction.flow != assembler::isa::ControlFlow::sequential;
        const bool is_taken = is_transfer && instruction.target.value_or(result.pc) == result.pc;
        require(is_taken || (falls_through && (!is_transfer || instruction.is_conditional)) ||
                    (instruction.repeats && result.pc == instruction.address),
                "continues at an undeclared address");
        // The 68000's range includes the ST's bus alignment, which tests/bench/st checks.
        require(instruction.cpu != Cpu::z80 || result.cycles == instruction.cycles.min ||
                    result.cycles == instruction.cycles.max,
                "takes an undeclared time");

        if (instruction.is_conditional && falls_through && result.accesses.empty()) return;
        require(std::ranges::is_permutation(result.accesses, compute_declared_accesses(instruction, state.units)),
                "does not make the declared accesses");
    }

    /// Changes every unit outside the read set at once.
    void check_unread_units(InitialState state, const ExecutionResult& expected) {
        const assembler::isa::RegisterSet unread = all_units_ - instruction_->reads;
        for (const unsigned unit : unread) state.units[unit] ^= static_cast<u8>((random_() >> 8 | 1) & masks_[unit]);
        const ExecutionResult actual = execute_(*instruction_, state);
        require(!actual.has_exception && actual.pc == expected.pc && actual.cycles == expected.cycles &&
                    actual.accesses == expected.accesses && actual.stored_bytes == expected.stored_bytes,
                "has an access or control flow that depends on an unread unit");
        const assembler::isa::RegisterSet changed = find_differences(state.units, actual.units);
        require_empty(changed - instruction_->writes, "has an undeclared write");
        const assembler::isa::RegisterSet retained = unread - instruction_->get_definite_writes() - changed;
        require_empty(find_differences(expected.units, actual.units) - retained, "has an undeclared read that affects");
    }

    void check_loaded_data(InitialState state, const ExecutionResult& expected) {
        if (expected.accesses.empty()) return;
        std::ranges::generate(state.loaded_bytes, [&] { return generate_byte(); });
        compare_results(expected, execute_(*instruction_, state), {{}, instruction_->may_load()});
    }

    void check_read_unit(InitialState state, const ExecutionResult& expected, unsigned unit) {
        const u8 old_value = state.units[unit];
        while (state.units[unit] == old_value) state.units[unit] = generate_byte() & masks_[unit];
        if (compare_results(expected, execute_(*instruction_, state), to_set(unit))) unobserved_reads_ -= to_set(unit);
    }

    /// Checks that each difference between two runs is a declared consequence of `changed`. Returns whether any exists.
    bool compare_results(const ExecutionResult& expected, const ExecutionResult& actual,
                         assembler::isa::Inputs changed) {
        const assembler::isa::Instruction& instruction = *instruction_;
        const auto is_affected = [&](assembler::isa::Inputs inputs) {
            return inputs.registers.intersects(changed.registers) ||
                   (inputs.has_loaded_data && changed.has_loaded_data);
        };
        if (actual.has_address_error) return false;
        const bool control_differs =
            actual.has_exception || actual.pc != expected.pc || actual.cycles != expected.cycles;
        require(!control_differs || is_affected(instruction.control_inputs), "has an undeclared control input");
        if (actual.has_exception) return true;

        bool may_move_access = instruction.is_conditional && is_affected(instruction.control_inputs);
        bool may_change_data = may_move_access;
        for (const assembler::isa::DataAccess& access : instruction.accesses) {
            may_move_access |= is_affected(access.address.get_registers());
            may_change_data |= is_affected(access.stored_data);
        }
        const bool access_differs = actual.accesses != expected.accesses;
        const bool data_differs = actual.stored_bytes != expected.stored_bytes;
        require(!access_differs || may_move_access, "has an undeclared address input");
        require(!data_differs || may_change_data, "stores an undeclared input");

        const assembler::isa::RegisterSet differences =
            find_differences(expected.units, actual.units) - (changed.registers - instruction.writes);
        require_empty(differences - instruction.get_dependent_writes(changed), "has an undeclared dependency of");
        return control_differs || access_differs || data_differs || !differences.empty();
    }

    assembler::isa::RegisterSet all_units_;
    UnitValues masks_{};
    Executor execute_;
    std::minstd_rand random_{1};

    const assembler::isa::Instruction* instruction_ = nullptr;
    u8 operand_byte_ = 0;
    assembler::isa::RegisterSet unobserved_reads_;
    assembler::isa::RegisterSet unobserved_writes_;
    std::string failure_;
};

}  // namespace wick::test
