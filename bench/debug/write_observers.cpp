#include "bench/debug/write_observers.hpp"

#include <algorithm>
#include <utility>

#include "bench/debug/instruction.hpp"

namespace wick::bench::debug {
namespace {

/// Merges `writes` into the entry of its instruction in `list`, or appends it if the list has room.
void add_stray_writes(std::vector<StrayWrites>& list, const StrayWrites& writes) {
    const auto entry =
        std::ranges::find(list, writes.first.pc, [](const StrayWrites& other) { return other.first.pc; });
    if (entry != list.end()) {
        entry->lowest_address = std::min(entry->lowest_address, writes.lowest_address);
        entry->highest_address = std::max(entry->highest_address, writes.highest_address);
    } else if (list.size() < WriteRangeChecker::max_violation_count) {
        list.push_back(writes);
    }
}

}  // namespace

void LastWriteTracker::process_batch(const StepBatch& batch, const Machine& /*machine*/) {
    for (const MemoryAccess& access : batch.accesses) {
        if (access.kind != AccessKind::write) continue;
        const Writer writer{batch.steps[access.step_index].pc, static_cast<u32>(batch.frame + 1)};
        for (u32 i = 0; i < access.size; ++i) writers_[access.address + i] = writer;
    }
}

std::optional<MemoryWrite> LastWriteTracker::find_last_write(LinearAddress linear_address) const {
    const Writer writer = writers_.get_value(linear_address);
    if (writer.frame_plus_one == 0) return std::nullopt;
    return MemoryWrite{linear_address, writer.pc, writer.frame_plus_one - 1};
}

void WriteRangeChecker::begin_run(const Machine& machine) {
    rom_ = machine.get_rom_range();
    stack_.begin_run(machine);
    interrupts_ = {};
    violations_.clear();
    program_pushes_.clear();
    handler_pushes_.clear();
}

void WriteRangeChecker::append_stack_violations(std::vector<StrayWrites>& violations) const {
    for (const StrayWrites& push : program_pushes_) add_stray_writes(violations, push);
    if (!has_moved_sp_) return;
    for (const StrayWrites& push : handler_pushes_) add_stray_writes(violations, push);
}

std::vector<StrayWrites> WriteRangeChecker::list_violations() const {
    std::vector<StrayWrites> violations = violations_;
    append_stack_violations(violations);
    std::ranges::stable_sort(violations, {}, &StrayWrites::first_step_number);
    return violations;
}

void WriteRangeChecker::check_write(const StrayWrites& write, u32 sp, bool is_in_handler, Cpu cpu) {
    const LinearAddress address = write.first.linear_address;
    if (std::ranges::any_of(allowed_, [&](MemoryRange range) { return range.contains(address); })) return;
    // A routine may modify its own return address just above the stack base, as EX (SP),HL does.
    const i32 stack_size =
        stack_.get_depth(sp) + (stack_.is_confirmed_stack() ? static_cast<i32>(get_return_address_size(cpu)) : 0);
    if (!stack_.is_in_stack_range(sp, stack_size, address)) {
        add_stray_writes(violations_, write);
    } else if (!stack_.is_confirmed_stack()) {
        add_stray_writes(is_in_handler ? handler_pushes_ : program_pushes_, write);
    }
}

void WriteRangeChecker::process_batch(const StepBatch& batch, const Machine& machine) {
    const Cpu cpu = get_model_cpu(machine.get_model());
    batch.for_each_step([&](std::size_t index, std::span<const MemoryAccess> accesses) {
        const Step& step = batch.steps[index];
        const bool is_in_handler = interrupts_.is_in_handler(batch, index);
        ++step_count_;
        if (step.sp != batch.get_sp_before(index)) {
            stack_.track_step(step, batch.get_sp_before(index), machine);
            const bool was_loaded = std::exchange(load_count_, stack_.get_load_count()) != stack_.get_load_count();
            if (was_loaded) append_stack_violations(violations_);
            if (was_loaded || stack_.is_confirmed_stack()) {
                program_pushes_.clear();
                handler_pushes_.clear();
            }
            has_moved_sp_ = !was_loaded && (has_moved_sp_ || !is_in_handler);
        }
        if ((is_in_handler && !checks_interrupt_handlers_) || rom_.contains(step.pc)) return;
        for (const MemoryAccess& access : accesses) {
            for (u32 offset = 0; access.kind == AccessKind::write && offset < access.size; ++offset)
                check_write({{access.address + offset, step.pc, batch.frame}, step_count_}, step.sp, is_in_handler,
                            cpu);
        }
    });
}

}  // namespace wick::bench::debug
