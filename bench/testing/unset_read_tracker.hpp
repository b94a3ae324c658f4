#pragma once

#include <array>
#include <unordered_map>

#include "assembler/isa/instruction.hpp"
#include "bench/debug/observer.hpp"
#include "bench/debug/sparse_address_map.hpp"
#include "bench/testing/unset_state.hpp"
#include "bench/testing/variation.hpp"

namespace wick::bench::testing {

/// How an instruction uses a value, in ascending order of significance.
enum class UnsetUse : u8 { exchange, copy, operand };

/// The first of the instructions that made the most significant use of the initial value of an unset byte or flag.
struct UnsetRead {
    BitFlip location;  ///< the mask has all of its unset bits
    LinearAddress pc = 0;
    UnsetUse use = UnsetUse::operand;
};

/// Finds the unset state that a call reads. Memory is always tracked. Registers are tracked on request, because that
/// decodes each instruction; their values are followed through copies between registers.
class UnsetReadTracker final : public debug::Observer {
public:
    /// `session` is in the state before the call, and is restored.
    UnsetReadTracker(const Plan& plan, session::Session& session) : state_(plan, session), cpu_(session.get_cpu()) {}

    const UnsetState& get_state() const { return state_; }
    void set_register_tracking(bool is_enabled) { is_tracking_registers_ = is_enabled; }

    DetailLevel get_detail_level() const override { return DetailLevel::accesses; }
    void begin_run(const Machine& machine) override;
    void process_batch(const debug::StepBatch& batch, const Machine& machine) override;

    const std::vector<UnsetRead>& get_memory_reads() const { return memory_reads_; }
    const std::vector<UnsetRead>& get_register_reads() const { return register_reads_; }
    /// Returns whether the last call read or wrote `address`, which must have unset bits.
    bool has_accessed(LinearAddress address) const { return access_stamps_.get_value(address) == call_stamp_; }

private:
    void record_access(LinearAddress address, AccessKind kind, LinearAddress pc);
    void track_registers(const assembler::isa::Instruction& instruction, LinearAddress pc);
    void record_register_read(const RegisterPart& part, LinearAddress pc, UnsetUse use);

    /// The stamp of a byte that is known to have no unset bits.
    static constexpr u32 set_stamp = ~u32{0};

    UnsetState state_;
    Cpu cpu_;
    MemoryRange rom_;
    u32 call_stamp_ = 0;
    debug::SparseAddressMap<u32> access_stamps_;  ///< the `call_stamp_` of the last call that accessed each byte
    std::vector<UnsetRead> memory_reads_;

    bool is_tracking_registers_ = false;
    i64 tracked_steps_left_ = 0;
    /// For each register unit, the unset part whose initial value it holds, or null.
    std::array<const RegisterPart*, 128> origins_{};
    std::unordered_map<LinearAddress, assembler::isa::Instruction> instructions_;
    std::vector<UnsetRead> register_reads_;
};

}  // namespace wick::bench::testing
