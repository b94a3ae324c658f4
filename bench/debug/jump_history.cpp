#include "bench/debug/jump_history.hpp"

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {

void JumpHistory::process_batch(const StepBatch& batch, const Machine& machine) {
    // A forward jump within the maximum instruction size is indistinguishable from sequential execution, and is
    // omitted.
    const u32 max_instruction_size = assembler::isa::get_max_instruction_size(get_model_cpu(machine.get_model()));

    for (std::size_t i = 0; i < batch.steps.size(); ++i) {
        const Step& step = batch.steps[i];
        const LinearAddress to = batch.get_pc_after(i);
        if (step.kind == StepKind::idle || (step.kind == StepKind::plain && to - step.pc <= max_instruction_size))
            continue;
        if (!jumps_.empty() && jumps_.back().from == step.pc && jumps_.back().to == to) {
            ++jumps_.back().repeat_count;
            continue;
        }
        jumps_.push_back({step.pc, to, step.kind});
        if (jumps_.size() > capacity_) jumps_.pop_front();
    }
}

}  // namespace wick::bench::debug
