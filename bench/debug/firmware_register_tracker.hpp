// Finds the instructions that use a register which a firmware call may have changed.
//
// When a call returns, the register units that its documentation leaves undefined become stale, and a write makes a
// unit valid again. Reading a stale unit is a use, except to save it, to exchange it or to set flags; the staleness
// then follows the value. The analysis is the same for the built-in firmware and for a ROM image.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "assembler/isa/instruction.hpp"
#include "bench/debug/observer.hpp"

namespace wick::bench::debug {

class FirmwareRegisterTracker {
public:
    /// Where a stale value came from.
    struct Origin {
        LinearAddress call_pc = 0;
        u8 unit = 0;                             ///< the register unit that the call may have changed
        std::optional<LinearAddress> first_use;  ///< the instruction that computed a flag from it, or saved it
    };

    explicit FirmwareRegisterTracker(const Machine& machine);

    void begin_run();
    /// Processes step `index` of `batch`. Returns the origin of a stale value that it uses, with `first_use` set.
    std::optional<Origin> track_step(const StepBatch& batch, std::size_t index, std::span<const MemoryAccess> accesses,
                                     const Machine& machine);

    // An instruction that uses no stale unit and accesses no saved register needs only `track_control_flow`.

    /// The size of a mask, in which each bit stands for one or more units.
    static constexpr unsigned mask_bits = 37;
    u64 compute_stale_mask() const { return to_mask(stale_.units); }
    /// Returns the mask of the units that the instruction at `pc` reads or writes.
    u64 compute_usage_mask(const Machine& machine, LinearAddress pc);
    bool is_saved_register_address(LinearAddress address) const;
    /// Returns whether `track_control_flow` may have an effect for `step`, which is followed by `next_pc`.
    bool is_frame_boundary(const Step& step, LinearAddress next_pc) const {
        if (step.kind == StepKind::subroutine_return) return !frames_.empty();
        return step.kind == StepKind::interrupt || (rom_.contains(next_pc) && !rom_.contains(step.pc));
    }
    void track_control_flow(const StepBatch& batch, std::size_t index, const Machine& machine);

    /// Returns the name of the register that contains `unit`.
    std::string get_register_name(unsigned unit) const;

private:
    using RegisterSet = assembler::isa::RegisterSet;

    struct StaleUnits {
        RegisterSet units;
        std::vector<Origin> origins;  ///< indexed by unit; empty until a unit is stale

        void add_units(RegisterSet added, const Origin& origin);
    };
    /// A firmware call or an interrupt that has not returned.
    struct Frame {
        StaleUnits stale;  ///< after the return
        bool is_interrupt;
        u32 sp;  ///< before the entry
    };
    /// Registers that were stored while some of their units were stale.
    struct SavedRegisters {
        MemoryRange range;
        RegisterSet registers;
        StaleUnits stale;
        LinearAddress pc;
        bool may_be_argument;  ///< pushed by a 68000 instruction other than MOVEM
    };

    const assembler::isa::Instruction& get_instruction(const Machine& machine, LinearAddress pc);
    RegisterSet get_undefined_units(const Machine& machine, LinearAddress pc, LinearAddress entry);
    std::optional<Origin> track_instruction(const assembler::isa::Instruction& instruction, LinearAddress pc,
                                            std::span<const MemoryAccess> accesses);
    RegisterSet propagate_units(const assembler::isa::Instruction& instruction, LinearAddress pc,
                                StaleUnits& next) const;
    void restore_saved_units(const assembler::isa::Instruction& instruction, std::span<const MemoryAccess> accesses);
    std::optional<Origin> find_stale_argument(std::span<const MemoryAccess> accesses) const;
    u64 to_mask(RegisterSet units) const;

    Cpu cpu_;
    MemoryRange rom_;
    StaleUnits stale_;
    std::vector<Frame> frames_;
    std::vector<SavedRegisters> saved_;
    std::unordered_map<LinearAddress, assembler::isa::Instruction> instructions_;
};

}  // namespace wick::bench::debug
