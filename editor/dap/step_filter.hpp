#pragma once

#include "editor/dap/line_table.hpp"
#include "editor/history/timeline.hpp"

namespace wick::editor::dap {

enum class Motion : u8 { run, step_in, step_over, step_out, step_back, run_back };

/// Where the debugger is stopped. At the first instruction of a macro, it can show the call or the macro's line.
struct Position {
    Cycles clock = 0;
    std::size_t call_level = 0;  ///< selects the line that is shown, as in LineTable::LineStart

    bool operator==(const Position&) const = default;
};

/// Selects the positions at which a step may end. Stepping in and stepping back have the same positions.
class StepFilter {
public:
    struct Options {
        Motion motion = Motion::step_in;
        bool is_by_instruction = false;
        Position origin;
        /// A position at which a step also ends, such as that of a pause within a line.
        Cycles extra_stop_clock = 0;
    };

    /// The machine of `timeline` must be at the origin.
    StepFilter(const LineTable& lines, const history::Timeline& timeline, const Options& options);

    /// Returns the position at which the step may end, if there is one at or within `step`. A step over or out must be
    /// given all steps from its origin on, in order.
    std::optional<Cycles> find_stop_clock(const history::ReplayedStep& step);

private:
    const LineTable& lines_;
    Options options_;
    bool follows_calls_;
    std::ptrdiff_t max_depth_;
    std::optional<LinearAddress> previous_pc_;  ///< the last instruction that was not within a skipped call
    std::optional<LineTable::MacroCall> skipped_macro_call_;
};

}  // namespace wick::editor::dap
