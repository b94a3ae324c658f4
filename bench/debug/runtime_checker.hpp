// Implements --check with shadow memory: one state for each byte, updated from the recorded steps and accesses.
#pragma once

#include "bench/debug/call_stack.hpp"
#include "bench/debug/check_cache.hpp"
#include "bench/debug/firmware_register_tracker.hpp"
#include "bench/debug/source_map.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/debug/stack_tracker.hpp"
#include "bench/debug/video_fault_detector.hpp"

namespace wick::bench::debug {

/// Detects uninitialized reads, writes to ROM, execution of data, a stack that overwrites code or is unbalanced at
/// exit, a wait for a disabled interrupt, use of a register that the firmware may have changed, and video faults. Code
/// in ROM is not checked.
class RuntimeChecker : public Observer {
public:
    /// `machine` must hold the loaded program, which has not run yet.
    RuntimeChecker(const SourceMap& map, const Machine& machine);

    /// Makes the checker examine every step and bus cycle, which gives the same findings more slowly. Call it before
    /// the first run.
    void disable_cache() { is_cache_enabled_ = false; }

    /// Marks `range` as initialized, after a write from outside the program.
    void mark_initialized(MemoryRange range);
    /// Save and restore the shadow memory, together with the machine's checkpoint. Both discard the findings.
    void save_checkpoint();
    void restore_checkpoint();

    DetailLevel get_detail_level() const override {
        return is_cache_enabled_ ? DetailLevel::addresses : DetailLevel::accesses;
    }
    void begin_run(const Machine& machine) override;
    void process_batch(const StepBatch& batch, const Machine& machine) override;
    void end_run(const Machine& machine, StopReason stop) override;

    bool is_clean() const { return findings_.empty(); }
    std::size_t get_finding_count() const { return findings_.size(); }
    /// Returns one error for each kind of fault on each source line, in order of occurrence.
    std::vector<Diagnostic> get_diagnostics() const;

private:
    /// The state of a byte. `executable_data` and `executable_binary` are bytes from a data directive and from INCBIN
    /// that have been accepted as code.
    enum class ByteState : u8 {
        as_loaded,
        uninitialized,
        initialized,
        opcode,
        operand,
        data,
        executable_data,
        executable_binary
    };
    /// The first instruction in another region is always checked. `binary` is INCBIN code, into which execution must
    /// not fall through.
    enum class CodeRegion : u8 { program, binary, rom };
    enum class FaultKind : u8 {
        uninitialized_read,
        rom_write,
        executes_data,
        stack_overwrites_code,
        invalid_return,
        unbalanced_exit,
        interrupt_deadlock,
        stale_register,
        snow,
        missing_stabiliser
    };

    struct Finding {
        FaultKind fault;
        LinearAddress pc;
        LinearAddress first_address;
        LinearAddress last_address;
        /// A byte count. For `executes_data`, 1 for data and 0 for uninitialized memory; for `stale_register`, the
        /// register unit; for `snow`, the value of I.
        i64 amount;
        i64 frame;
    };

    ByteState get_byte_state(LinearAddress linear_address) {
        const ByteState stored_state = byte_states_.get_value(linear_address);
        return stored_state != ByteState::as_loaded
                   ? stored_state
                   : byte_states_[linear_address] = compute_initial_state(linear_address);
    }
    ByteState compute_initial_state(LinearAddress linear_address) const;
    void set_byte_state(LinearAddress linear_address, ByteState state);
    static DiagnosticId get_diagnostic_id(const Finding& finding);
    bool is_suppressed(const Finding& finding);
    void record_finding(const Finding& finding);
    void check_execution(const Step& step, const Machine& machine);
    static bool is_zero_word(const Machine& machine, LinearAddress address);
    void check_for_zeros(const Step& step, const Machine& machine);
    void check_read(const Step& step, const MemoryAccess& access);
    void check_write(const Step& step, const MemoryAccess& access, u32 sp_before);
    void check_step(const StepBatch& batch, std::size_t index, std::span<const MemoryAccess> accesses,
                    const Machine& machine);
    void set_last_step(const StepBatch& batch, std::size_t index);
    void update_call_stack(const Step& step, u32 sp_before, LinearAddress next_pc);
    i32 get_excess_stack_bytes(u32 sp) const;
    void check_exit(const Machine& machine);
    bool is_intended_code(LinearAddress pc, const Machine& machine);
    Diagnostic to_diagnostic(const Finding& finding) const;

    // step_skipping.cpp
    void check_uncached_steps(const StepBatch& batch, const Machine& machine);
    std::size_t skip_cached_steps(const StepBatch& batch, std::size_t first, std::size_t end, const Machine& machine);
    void cache_instruction(LinearAddress pc, const Machine& machine);
    void cache_accesses(std::span<const MemoryAccess> accesses);
    u64 get_required_properties() const;

    const SourceMap* map_;
    SourceFileCache source_files_;
    MemoryRange rom_;
    LinearAddress ram_end_;
    std::vector<MemoryRange> initialised_;
    SparseAddressMap<ByteState> byte_states_;
    std::optional<std::vector<std::pair<LinearAddress, ByteState>>> undo_log_;

    FirmwareRegisterTracker registers_;
    VideoFaultDetector video_;
    StackTracker stack_;
    CallStack<CallRecord> calls_;
    i64 frame_ = 0;
    u32 final_sp_ = 0;  ///< SP after a balanced return from the program
    Step last_step_{};  ///< the last instruction outside the ROM
    i64 last_frame_ = 0;
    MemoryRange executed_zeros_;  ///< the latest consecutive instructions that are all zeros
    u32 sp_before_last_ = 0;
    std::array<i32, 3> excess_bytes_at_trap_{};  ///< the excess stack bytes at the last TRAP, for each of `tos_exits`
    bool is_sp_changed_by_system_ = false;     ///< a system call such as Super changed SP, so it is not checked at exit
    bool is_executing_data_ = false;           ///< executing data; only the entry into it is reported
    std::optional<Finding> unmatched_return_;  ///< a return that matched no call: a fault unless its target is code
    std::vector<Finding> findings_;

    CheckCache cache_;
    bool is_cache_enabled_ = true;
    CodeRegion region_ = CodeRegion::program;  ///< of the last instruction
};

}  // namespace wick::bench::debug
