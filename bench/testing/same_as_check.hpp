#pragma once

#include "bench/testing/hardware_comparison.hpp"
#include "bench/testing/memory_comparison.hpp"
#include "bench/testing/opcode_patch_check.hpp"
#include "bench/testing/verdict.hpp"

namespace wick::bench::testing {

constexpr std::string_view results_hint =
    R"(to ignore temporary values, list the results to compare, as in results = ["a", "buffer:32"])";

/// Calls the reference routine of `same_as` with the inputs of the tested routine, and compares their effects.
class SameAsCheck {
public:
    /// The tested routine runs on `tested_fixture`, which has not made a call yet.
    SameAsCheck(const Plan& plan, TestFixture& tested_fixture);

    void call_reference(const CallInput& input);
    /// Compares the last calls of both routines. Returns false if they did not stop for the same reason.
    bool compare_results(const CallInput& input, Verdict& verdict);

    /// Returns the variations that reveal a write which only one routine made in its last call.
    std::array<Variation, 2> find_unmatched_writes() const { return memory_.find_unmatched_writes(); }
    Diagnostic explain_unmatched_write(LinearAddress address, u8 initial_value) const;
    /// Returns whether either routine has written anything that `results` lists, in any call so far.
    bool has_written_results() const { return has_written_results_; }

    TestFixture& get_reference_fixture() { return *reference_fixture_; }
    const TestFixture& get_reference_fixture() const { return *reference_fixture_; }
    /// Returns the plan that has the inputs of the reference routine.
    const Plan& get_reference_plan() const;
    std::optional<LinearAddress> find_tested_address(LinearAddress reference_address) const {
        return reference_.find_counterpart(reference_address);
    }

private:
    std::unique_ptr<TestFixture> make_reference_fixture(const TestFixture& tested_fixture) const;
    Diagnostic make_failure(std::string_view message) const;
    /// `register_index` is an index into ReferenceRoutine::registers.
    bool is_equivalent_across_builds(std::size_t register_index, u32 actual, u32 expected) const;
    void compare_registers(Verdict& verdict) const;
    void compare_stack_pointers(Verdict& verdict) const;
    void compare_memory(Verdict& verdict) const;
    void check_opcode_patches(Verdict& verdict);
    void compare_hardware(Verdict& verdict) const;

    const Plan& plan_;
    const ReferenceRoutine& settings_;
    std::unique_ptr<TestFixture> reference_fixture_;
    ComparedRoutine tested_, reference_;
    MemoryComparison memory_;
    HardwareComparison hardware_;
    OpcodePatchCheck opcode_patches_;
    bool is_sp_listed_;                         ///< SP is one of ReferenceRoutine::registers
    assembler::isa::RegisterSet result_units_;  ///< of the registers in `results`
    bool has_written_results_ = false;
    Variation translated_variation_;
};

}  // namespace wick::bench::testing
