// Compares the memory that the two routines of `same_as` write.
#pragma once

#include <array>
#include <map>

#include "bench/testing/compared_routine.hpp"

namespace wick::bench::testing {

struct MemoryDifference {
    std::string message;
    std::optional<LinearAddress> tested_address;
};

class MemoryComparison {
public:
    /// Neither routine has been called yet.
    MemoryComparison(const Plan& plan, const ComparedRoutine& tested, const ComparedRoutine& reference);

    /// Compares the final contents of memory.
    std::optional<MemoryDifference> find_difference() const;
    /// Returns variations of the bytes that only one routine writes or initialises: first of those that neither routine
    /// reads, and then of the others, for which another value may be an invalid input.
    std::array<Variation, 2> find_unmatched_writes() const;
    /// Describes a difference that appears if `tested_address`, from `find_unmatched_writes`, holds `initial_value`.
    std::string describe_unmatched_write(LinearAddress tested_address, u8 initial_value) const;
    /// Returns whether either routine wrote a byte that `results` lists.
    bool has_written_results() const;

private:
    /// What a byte that a routine writes means to its caller.
    enum class ByteRole : u8 {
        result,
        scratch,        ///< a stack, the firmware's temporary values, or code that is patched and then executed
        private_state,  ///< a byte of the routine's own code that keeps a value for its next call
    };
    struct Side {
        const ComparedRoutine& routine;
        std::unique_ptr<Machine> initial_machine;
        MemoryRange code;
    };
    /// The initial and the final value of a byte of private state.
    struct StateChange {
        std::pair<u8, u8> values;
        LinearAddress address = 0;
    };

    static Side make_side(const ComparedRoutine& routine);
    const Side& get_other_side(const Side& side) const { return &side == &tested_ ? reference_ : tested_; }
    ByteRole classify_written_byte(const Side& writer, LinearAddress address) const;
    bool is_shared_code_byte(LinearAddress address) const;
    bool is_listed_result(LinearAddress tested_address) const;
    bool have_equal_bytes(LinearAddress tested_address, LinearAddress reference_address) const;
    MemoryDifference describe_difference(LinearAddress tested_address, LinearAddress reference_address) const;
    std::optional<MemoryDifference> find_listed_difference() const;
    std::optional<MemoryDifference> find_written_difference() const;
    std::optional<MemoryDifference> find_private_state_difference() const;

    const std::optional<std::vector<ResultRange>>& results_;
    Side tested_, reference_;
    std::vector<MemoryRange> input_ranges_;
    MemoryRange rom_;
    LinearAddress ram_end_;
    mutable std::map<LinearAddress, bool> shared_code_bytes_;  ///< the results of `is_shared_code_byte`
};

}  // namespace wick::bench::testing
