#pragma once

#include <functional>
#include <vector>

#include "assembler/engine/schedule.hpp"

namespace wick::assembler::engine {

class Assembler;

/// Runs the SCHEDULE_ directives, which interleave a scan line's template with a stream of work.
///
/// The work is assembled as ordinary source. Between its lines, the scheduler assembles the padding and the template
/// that the previous pass planned, so labels, relocations and line information need no special handling. It plans
/// again from the emitted code, and requests another pass if the plan changes.
class Scheduler {
public:
    struct BlockOptions {
        Cycles line_length = 0;
        i64 line_count = 0;  ///< 0 for as many lines as the work needs
        bool allows_absolute_jumps = true;
        std::function<void(i64)> set_line_index;  ///< if set, it is called before each template slot runs
    };

    explicit Scheduler(Assembler& assembler) : assembler_(assembler) {}

    void begin_pass() { block_count_ = 0; }

    /// SCHEDULE_START: runs the lines up to SCHEDULE_END.
    void run_block(const BlockOptions& options);
    /// SCHEDULE_ASSUME: states that the 68000's address register `number` (0 to 7) holds `address` at the start.
    void assume_address(unsigned number, u32 address);
    /// SCHEDULE_AT
    void begin_slot(Cycles cycle);
    /// SCHEDULE_WORK
    void begin_work();
    /// SCHEDULE_END
    void end_block();

private:
    class Block;

    Block& get_block(std::string_view directive) const;

    Assembler& assembler_;
    Block* block_ = nullptr;
    std::vector<SchedulePlan> plans_;  ///< for each block, in the order of execution; preserved between passes
    std::size_t block_count_ = 0;
};

}  // namespace wick::assembler::engine
