// Decides whether two routines differ by running both from many complete machine states. It uses only the emulator,
// and none of the code that evaluates a test.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/session/operands.hpp"

namespace wick::test {

struct RoutineInput {
    std::string name;  ///< of a register
    std::vector<i64> values;
};

/// The parts of the final state in which a routine differs from the reference, in at least one run.
struct RoutineDifferences {
    bool in_registers = false;  ///< of the flags, only carry and zero
    bool in_memory_or_devices = false;
    bool in_results = false;
    bool in_expected_registers = false;

    bool is_everything() const { return in_registers && in_memory_or_devices && in_results && in_expected_registers; }
};

class BruteForceComparison {
public:
    /// A routine that takes longer than this has not returned.
    static constexpr Cycles cycle_limit = 20'000;

    /// `program` has the labels `reference`, `select_psg`, `code_start` and `code_end`.
    BruteForceComparison(const bench::session::LoadedProgram& program, std::vector<RoutineInput> inputs,
                         const std::vector<std::string>& results, const std::vector<std::string>& expected_registers);

    RoutineDifferences compare_routine(const std::string& label);

private:
    struct Outcome {
        bool has_returned = false;
        std::vector<u32> registers, results, expected_registers;
        std::map<LinearAddress, u8> changed_memory;
        std::vector<u32> devices;
    };

    u32 get_address(const std::string& label) const;
    void set_initial_state(std::size_t run_index);
    Outcome run_routine(u32 address, std::size_t run_index);
    std::vector<bench::session::Cell> find_cells(const std::vector<std::string>& names) const;

    bench::session::Session session_;
    bench::Machine& machine_;
    bench::Checkpoint checkpoint_;
    std::unique_ptr<bench::Machine> loaded_machine_;
    std::vector<RoutineInput> inputs_;
    std::vector<bench::session::Cell> input_cells_, registers_, randomized_, devices_, results_, expected_registers_;
    bench::MemoryRange code_, output_;
    u32 select_psg_;
    Bytes initial_output_;
    bench::Recording recording_{4096, true};
    std::vector<Outcome> reference_outcomes_;
};

}  // namespace wick::test
