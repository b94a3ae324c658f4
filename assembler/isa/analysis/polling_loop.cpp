// Detects loop-carried state by taint propagation. The registers that the loop changes are tainted, and the taint is
// propagated through one iteration after another. If it disappears, the registers are a function of the values that the
// loop reads and of loop invariants. If it persists, a register depends on its own earlier value, as a counter does.
#include "assembler/isa/analysis/polling_loop.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace wick::assembler::isa::analysis {
namespace {

constexpr std::size_t max_loop_instructions = 8;

bool is_allowed_in_polling_loop(const Instruction& instruction) {
    if (!instruction.is_legal || instruction.may_store()) return false;
    if (instruction.waits_for_interrupt || instruction.resets_devices) return false;
    return !instruction.may_affect_control_flow() || instruction.is_branch() ||
           (instruction.is_return() && instruction.is_conditional);
}

/// Returns the registers that `instruction` writes, except by masking, which reaches a fixed point at once.
RegisterSet get_changing_writes(const Instruction& instruction) {
    RegisterSet changing, masked;
    for (const Dependency& dependency : instruction.dependencies) {
        (dependency.kind == DependencyKind::masking ? masked : changing) |= dependency.outputs;
    }
    return changing - masked;
}

/// Returns the outputs of `instruction` that depend on `tainted`. A value from a port counts as external input whatever
/// its address, because IN A,(n) always has the old value of A in its address.
RegisterSet get_tainted_writes(const Instruction& instruction, RegisterSet tainted) {
    const bool is_load_tainted = instruction.get_load_address_registers(AddressSpace::memory).intersects(tainted);
    return instruction.get_dependent_writes({tainted, is_load_tainted});
}

/// Returns whether `instruction` updates one of `candidates` from its own value, as an increment does.
bool has_self_dependency(const Instruction& instruction, RegisterSet candidates) {
    for (const unsigned unit : get_changing_writes(instruction) & instruction.reads & candidates) {
        const RegisterSet member = RegisterSet::from_unit(unit);
        if (get_tainted_writes(instruction, member).contains(member)) return true;
    }
    return false;
}

/// `body` ends with the branch to the start of the loop, which is taken. Its other branches are not taken.
bool has_carried_state(std::span<const Instruction> body) {
    RegisterSet tainted;
    for (const Instruction& instruction : body) tainted |= get_changing_writes(instruction);
    // Without a cycle, a chain of dependencies crosses the end of the loop at most once for each instruction.
    for (std::size_t iteration = 0; iteration <= body.size(); ++iteration) {
        for (const Instruction& instruction : body) {
            const bool is_skipped = instruction.is_branch() && &instruction != &body.back();
            const RegisterSet preserved =
                instruction.is_branch() && !is_skipped ? RegisterSet() : instruction.conditional_writes;
            const RegisterSet written = get_tainted_writes(instruction, tainted);
            tainted = (tainted - (instruction.writes - preserved)) | (is_skipped ? written - preserved : written);
        }
        if (tainted.empty()) return false;
    }
    return true;
}

}  // namespace

std::optional<u32> find_polling_loop(u32 address, const std::function<Instruction(u32 offset)>& decode_instruction) {
    std::vector<Instruction> body;
    RegisterSet written;
    u32 size = 0;
    for (std::size_t count = 0; count < max_loop_instructions; ++count) {
        const Instruction instruction = decode_instruction(size);
        size += instruction.size;
        if (!is_allowed_in_polling_loop(instruction)) break;
        // A conditional return has no effect in an iteration that continues.
        if (instruction.is_return()) continue;
        // This test rejects most ordinary code after one or two instructions.
        if (has_self_dependency(instruction, instruction.writes - written)) break;
        written |= instruction.writes;
        body.push_back(instruction);

        if (instruction.target == address) {
            const bool has_inner_branch = std::ranges::any_of(body, [&](const Instruction& other) {
                return other.target && *other.target != address && *other.target - address < size;
            });
            if (has_inner_branch || has_carried_state(body)) break;
            return size;
        }
        if (instruction.is_barrier()) break;
    }
    return std::nullopt;
}

}  // namespace wick::assembler::isa::analysis
