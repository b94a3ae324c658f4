// The data that the scheduler's recorder, dependency analysis and planner exchange.
#pragma once

#include <string>
#include <vector>

#include "assembler/isa/analysis/cycle_clock.hpp"
#include "linker/object/object.hpp"
#include "support/diagnostic_id.hpp"

namespace wick::assembler::engine {

/// The code of one statement, which the scheduler never divides.
struct ScheduledStatement {
    Bytes code;
    linker::object::SourceLine source;
    bool reads_current_address = false;  ///< an operand uses `*` or `$`
    bool is_joined_to_next = false;      ///< a line between it and the next statement uses `*` or `$`
};

/// The template code that follows one SCHEDULE_AT, as assembled for one scan line.
struct TemplateSlot {
    Cycles cycle = -1;
    linker::object::SourceLine source;
    std::vector<ScheduledStatement> statements;
};

/// A SCHEDULE_START block, as one pass assembled it.
struct ScheduleInput {
    linker::object::SourceLine source;
    Cycles line_length = 0;
    i64 line_count = 0;  ///< 0 for as many lines as the work needs
    bool allows_absolute_jumps = true;
    isa::analysis::CycleClock initial_clock;
    std::size_t slots_per_line = 0;
    std::vector<TemplateSlot> slots;  ///< of whole lines, in order; any later line is taken to equal the last
    std::vector<ScheduledStatement> work;
};

/// Instructions that take an exact time, and change no register, flag or memory.
struct Padding {
    Cycles cycles = 0;
    Cycles nop_count = 0;
    /// Whether it ends with `exg d0,d0` (6 cycles) or with a `jp` to the next instruction (10 T-states).
    bool has_final_instruction = false;
    int branch_pair_count = 0;  ///< of `jr z,$+2` and `jr nz,$+2`, which together take 19 T-states

    bool operator==(const Padding&) const = default;
};

/// What precedes a template slot, or the end of the block.
struct ScheduleGap {
    std::size_t work_end = 0;  ///< the index after the last work statement before the padding
    Padding padding;

    bool operator==(const ScheduleGap&) const = default;
};

/// One gap for each slot of each line, and a last gap that ends the block.
using SchedulePlan = std::vector<ScheduleGap>;

/// Thrown if a block cannot be scheduled.
struct ScheduleError {
    DiagnosticId id;
    linker::object::SourceLine source;
    std::string message;
    linker::object::SourceLine note_source;
    std::string note;
};

}  // namespace wick::assembler::engine
