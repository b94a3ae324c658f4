// Observers of memory writes.
#pragma once

#include "bench/debug/interrupt_tracker.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/debug/stack_tracker.hpp"

namespace wick::bench::debug {

struct MemoryWrite {
    LinearAddress linear_address = 0;
    LinearAddress pc = 0;  ///< the address of the writing instruction
    i64 frame = 0;
};

/// Records which instruction last wrote each byte.
class LastWriteTracker : public Observer {
public:
    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    std::optional<MemoryWrite> find_last_write(LinearAddress linear_address) const;

private:
    struct Writer {
        LinearAddress pc = 0;
        u32 frame_plus_one = 0;  ///< 0 if the byte was never written
    };
    SparseAddressMap<Writer> writers_;
};

/// The disallowed writes of one instruction.
struct StrayWrites {
    MemoryWrite first;
    u64 first_step_number = 0;
    LinearAddress lowest_address = first.linear_address;
    LinearAddress highest_address = first.linear_address;
};

/// Finds the writes outside the allowed ranges. Writes to the stack and writes by ROM code are always allowed.
class WriteRangeChecker : public Observer {
public:
    /// The number of writing instructions that are reported.
    static constexpr std::size_t max_violation_count = 10;

    /// If `checks_interrupt_handlers` is false, interrupt handlers may also write to any address.
    explicit WriteRangeChecker(bool checks_interrupt_handlers = true)
        : checks_interrupt_handlers_(checks_interrupt_handlers) {}

    /// Replaces the allowed ranges. It may be called between routine calls.
    void set_allowed_ranges(std::vector<MemoryRange> ranges) { allowed_ = std::move(ranges); }
    StackTracker& get_stack_tracker() { return stack_; }

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void begin_run(const Machine& machine) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;

    /// Returns the disallowed writes since the last `begin_run`, by instruction, in the order of their first writes.
    std::vector<StrayWrites> list_violations() const;

private:
    void check_write(const StrayWrites& write, u32 sp, bool is_in_handler, Cpu cpu);
    void append_stack_violations(std::vector<StrayWrites>& violations) const;

    bool checks_interrupt_handlers_;
    InterruptTracker interrupts_;
    std::vector<MemoryRange> allowed_;
    MemoryRange rom_;
    StackTracker stack_;
    u64 step_count_ = 0;
    std::vector<StrayWrites> violations_;

    // The state since SP was last loaded, while it may be either a stack pointer or a data pointer.
    u64 load_count_ = 0;
    bool has_moved_sp_ = false;                ///< outside interrupt handlers
    std::vector<StrayWrites> program_pushes_;  ///< allowed if SP proves to be a stack pointer
    std::vector<StrayWrites> handler_pushes_;  ///< also allowed if the interrupted code never moves SP
};

}  // namespace wick::bench::debug
