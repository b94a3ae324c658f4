#pragma once

#include <vector>

#include "assembler/isa/register_set.hpp"
#include "bench/debug/interrupt_tracker.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/debug/stack_tracker.hpp"
#include "bench/session/operands.hpp"

namespace wick::bench::testing {

/// Records what a call reads, executes and writes. Interrupt handlers are excluded.
class CallEffects final : public debug::Observer {
public:
    /// How the call accessed one byte of memory.
    struct Usage {
        bool is_input : 1 = false;  ///< read or executed before any write
        bool is_written : 1 = false;
        bool is_executed : 1 = false;
        bool is_instruction_start : 1 = false;
        bool is_written_by_program : 1 = false;  ///< by an instruction outside the ROM
        /// Written other than as part of the firmware's stack or of the stack of a trap handler.
        bool is_written_as_data : 1 = false;

        bool is_accessed() const { return is_input || is_written; }
    };

    /// How the call accessed IFF1 on the Z80, or the interrupt mask on the 68000, outside the ROM.
    struct InterruptControl {
        u32 writing_instruction_count = 0;
        bool is_read = false;
    };

    explicit CallEffects(Cpu cpu) : cpu_(cpu) {}

    /// Makes each call save the initial values of `registers`, which must outlive this object.
    void watch_registers(std::span<const session::Cell> registers) { watched_registers_ = registers; }
    u32 get_initial_value(std::size_t watched_index) const { return initial_values_[watched_index]; }

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void begin_run(const Machine& machine) override;
    void process_batch(const debug::StepBatch& batch, const Machine& machine) override;

    const std::vector<LinearAddress>& get_accessed_addresses() const { return accessed_addresses_; }
    const std::vector<LinearAddress>& get_written_addresses() const { return written_addresses_; }
    Usage get_usage(LinearAddress address) const { return usages_.get_value(address); }
    assembler::isa::RegisterSet get_written_registers() const { return written_registers_; }
    assembler::isa::RegisterSet get_read_registers() const { return read_registers_; }
    InterruptControl get_interrupt_control() const { return interrupt_control_; }
    /// Returns whether `address` is in the stack space that the call used and released.
    bool is_released_stack(LinearAddress address) const;
    /// Returns whether the call read any data outside its stack.
    bool has_read_memory() const;
    /// Returns the events of `log` that were not made by an interrupt handler, with clocks relative to the call.
    DeviceLog select_own_events(const DeviceLog& log) const;

private:
    /// The properties of a decoded instruction that this class uses.
    struct InstructionSummary {
        assembler::isa::RegisterSet reads, writes;
        u16 opcode = 0;  ///< the first two bytes, which detect that the code has been modified
        u8 size = 0;     ///< 0 until an instruction is decoded
        bool reads_interrupt_control = false;
        bool writes_interrupt_control = false;
    };
    struct ClockInterval {
        Cycles start = 0;
        Cycles end = 0;
    };

    Usage& record_access(LinearAddress address, AccessKind kind);
    void record_first_execution(LinearAddress pc, const Machine& machine);
    bool is_system_stack_write(const Step& step, u32 sp_before, LinearAddress address) const;

    Cpu cpu_;
    MemoryRange rom_;
    std::span<const session::Cell> watched_registers_;
    std::vector<u32> initial_values_;
    std::vector<LinearAddress> accessed_addresses_, written_addresses_;
    debug::SparseAddressMap<Usage> usages_;
    debug::SparseAddressMap<u32> summary_indices_;  ///< by PC; index 0 of `summaries_` is unused
    std::vector<InstructionSummary> summaries_{1};
    assembler::isa::RegisterSet read_registers_, written_registers_;
    InterruptControl interrupt_control_;

    debug::StackTracker stack_;
    LinearAddress stack_top_ = 0;
    std::optional<u32> trap_caller_sp_;         ///< SP before the last trap
    std::optional<u32> supervisor_stack_base_;  ///< SSP before the last trap from user mode
    debug::InterruptTracker interrupts_;
    Cycles start_clock_ = 0, clock_ = 0;
    std::vector<ClockInterval> handler_intervals_;
};

}  // namespace wick::bench::testing
