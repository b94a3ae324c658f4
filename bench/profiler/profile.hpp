// The result of profiling a run, as plain data.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "linker/object/object.hpp"

namespace wick::bench::profiler {

/// Every cycle is either busy or idle.
struct Cost {
    Cycles busy = 0;
    Cycles waits = 0;  ///< the part of `busy` lost to contention or bus alignment
    Cycles idle = 0;   ///< in HALT, STOP or a polling loop
    i64 instructions = 0;

    Cycles get_total_cycles() const { return busy + idle; }
    Cost& operator+=(const Cost& other) {
        busy += other.busy;
        waits += other.waits;
        idle += other.idle;
        instructions += other.instructions;
        return *this;
    }
    Cost operator-(const Cost& other) const {
        return {busy - other.busy, waits - other.waits, idle - other.idle, instructions - other.instructions};
    }
};

/// Which frames a profile retains. Only the frames grow with the length of the run.
enum class FrameRetention : u8 {
    busiest,
    all,
    all_with_timelines,  ///< all frames, with their per-routine cycles and timelines
};

/// The distribution of a run's cycles. Routines are identified by their index in `routines`.
struct Profile {
    /// The code from one label to the next, ignoring local labels and the labels of inner loops.
    struct Routine {
        std::string name;
        LinearAddress linear_address = 0;
        linker::object::SourceLine source;
        Cost own;
        Cost inclusive;  ///< includes the routines that it calls, jumps to or falls into, but not interrupts
        i64 calls = 0;   ///< includes interrupts and jumps from other routines
        bool handles_interrupts = false;
        bool has_label = false;
        bool is_rom = false;
        i64 first_frame = 0;               ///< the frame of its first entry, or an earlier one
        std::vector<std::string> writers;  ///< if it has no label, the routines that wrote its first instruction
    };

    struct Instruction {
        LinearAddress linear_address = 0;
        u32 routine = 0;
        linker::object::SourceLine source;
        linker::object::SourceLine expansion;  ///< the macro call, if the instruction is in a macro
        Cost cost;
        std::string text;  ///< the disassembly, if there is no source line
    };

    /// The calls, or jumps, from one instruction to one routine.
    struct CallEdge {
        LinearAddress site = 0;
        u32 caller = 0;
        u32 callee = 0;
        bool is_jump = false;
        linker::object::SourceLine source;     ///< of the instruction at `site`
        linker::object::SourceLine expansion;  ///< its macro call, if any
        i64 calls = 0;
        Cost cost;  ///< for recursion, only the outermost call is counted
    };

    struct Line {
        linker::object::SourceLine source;
        Cost own;
        Cost expanded;      ///< the cost of the macros that this line invokes
        Cycles called = 0;  ///< the busy cycles of the routines that this line calls
    };

    static constexpr u32 idle_routine = ~u32{0};
    struct RoutineCycles {
        u32 routine = 0;
        u32 cycles = 0;
    };

    struct Frame {
        i64 number = 0;
        Cycles start = 0;  ///< the cycle of its first step, counted from the frame interrupt
        Cost cost;
        std::vector<RoutineCycles> shares;    ///< each routine's busy cycles
        std::vector<RoutineCycles> timeline;  ///< in execution order; retained for the first frames and the busiest
    };

    Model model = Model::spectrum48;
    Cycles cycles_per_frame = 0;
    Cycles cycles_per_line = 0;
    Cost total;
    bool includes_firmware = false;  ///< the routine "(ROM)" is built-in firmware, whose timing is not the real ROM's
    std::vector<Routine> routines;
    std::vector<Instruction> instructions;  ///< sorted by linear address; overlays share addresses
    std::vector<CallEdge> edges;
    std::vector<Line> lines;  ///< every line with code, executed or not, sorted by file and line
    i64 frame_count = 0;
    std::deque<Frame> frames;             ///< see FrameRetention
    std::size_t busiest_frame_index = 0;  ///< the index in `frames` of the first frame with the most busy cycles
};

/// Returns the usual term for the wait states of `model`.
constexpr std::string_view get_wait_state_name(Model model) {
    return get_model_cpu(model) == Cpu::z80 ? "contention" : "alignment";
}

}  // namespace wick::bench::profiler
