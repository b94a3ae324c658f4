#pragma once

#include <set>

#include "assembler/isa/instruction.hpp"

namespace wick::assembler::isa::analysis {

/// Finds the end of a routine: the first label that its code neither falls through to nor branches to on a condition.
/// It must be given the routine's instructions and data in address order.
class RoutineBoundary {
public:
    void add_instruction(const Instruction& instruction) {
        if (instruction.is_conditional_branch() && instruction.target) branch_targets_.insert(*instruction.target);
        falls_through_ = !instruction.is_barrier();
    }
    void add_data() { falls_through_ = false; }
    /// Returns whether the routine ends at a label at `address`, which follows all that has been added.
    bool is_end_label(u32 address) const { return !falls_through_ && !branch_targets_.contains(address); }

private:
    std::set<u32> branch_targets_;
    bool falls_through_ = true;
};

}  // namespace wick::assembler::isa::analysis
