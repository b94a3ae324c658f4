#pragma once

#include <vector>

#include "support/target.hpp"

namespace wick::bench {

enum class StepKind : u8 {
    plain,
    call,               ///< a call that was taken: CALL, RST, JSR, BSR
    subroutine_return,  ///< a return that was taken: RET, RETI, RETN, RTS, RTR, RTE
    trap,               ///< an instruction that ended in an exception handler, such as TRAP
    interrupt,          ///< the CPU's entry into an interrupt; `pc` is the interrupted instruction
    idle,               ///< waiting in the HALT or STOP at `pc`
};

/// One instruction, interrupt entry or idle period. Every cycle of a recorded run is in exactly one step.
struct Step {
    LinearAddress pc;
    u32 sp;  ///< the stack pointer after the step
    u32 cycles;
    u16 wait_cycles;  ///< the part of `cycles` lost to contention or bus alignment
    StepKind kind;

    bool is_instruction() const { return kind != StepKind::interrupt && kind != StepKind::idle; }
};

enum class AccessKind : u8 { read, write };

/// What makes an access. Host-side firmware counts as the CPU.
enum class BusMaster : u8 { cpu, blitter, disk_dma };

/// A data access to memory, ROM or memory-mapped hardware. Instruction fetches are not recorded. An access by another
/// bus master belongs to the step during which it is made.
struct MemoryAccess {
    LinearAddress address;
    u32 step_index;  ///< the index of its Step in the same Recording
    u16 value;
    u8 size;  ///< in bytes: 1 or 2, or 4 if the Recording merges accesses
    AccessKind kind : 1;
    BusMaster master : 7 = BusMaster::cpu;
};

/// The buffer that an observed CPU core appends to. Observers read it in batches, so the core needs no callbacks.
struct Recording {
    explicit Recording(std::size_t capacity, bool includes_accesses)
        : steps(capacity), records_accesses(includes_accesses) {}

    std::vector<Step> steps;  ///< the first `step_count` are valid; the run stops when it is nearly full
    std::size_t step_count = 0;
    bool records_accesses;
    bool merges_accesses = false;  ///< a longword may be one access, and `MemoryAccess::value` may be zero
    std::vector<MemoryAccess> accesses;
};

}  // namespace wick::bench
