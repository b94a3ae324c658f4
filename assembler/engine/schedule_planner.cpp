// A greedy list scheduler. Each gap takes the longest run of work that ends where the template may be inserted, and
// that leaves a remainder which padding can fill exactly.
#include "assembler/engine/schedule_planner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <span>

#include "assembler/engine/diagnostic_ids.hpp"
#include "assembler/engine/schedule_dependencies.hpp"
#include "support/message_format.hpp"
#include "support/text.hpp"

namespace wick::assembler::engine {
namespace {

using isa::analysis::CycleClock;

constexpr Cycles nop_cycles = 4;

/// The padding must end at `target` exactly: after an instruction that ends between two bus slots, the next could pair
/// with it, or access a chip 2 cycles early.
std::optional<Padding> find_m68k_padding(const CycleClock& clock, Cycles target) {
    constexpr Cycles exg_cycles = 6;
    Padding padding{.cycles = target - clock.time.min};
    if (padding.cycles == 0) return padding;
    padding.has_final_instruction = target % nop_cycles != 0;
    const Cycles rest = target - clock.get_aligned_time().min - (padding.has_final_instruction ? exg_cycles : 0);
    padding.nop_count = rest / nop_cycles;
    return rest > 0 || (rest == 0 && padding.has_final_instruction) ? std::optional(padding) : std::nullopt;
}

std::optional<Padding> find_z80_padding(Cycles cycles, bool allows_absolute_jumps) {
    constexpr Cycles jump_cycles = 10, branch_pair_cycles = 19;
    for (int pair_count = 0; pair_count < nop_cycles; ++pair_count) {
        for (const bool has_jump : {false, allows_absolute_jumps}) {
            const Cycles rest = cycles - pair_count * branch_pair_cycles - (has_jump ? jump_cycles : 0);
            if (rest >= 0 && rest % nop_cycles == 0) return Padding{cycles, rest / nop_cycles, has_jump, pair_count};
        }
    }
    return std::nullopt;
}

void add_statement_time(CycleClock& clock, const ScheduledStatement& statement) {
    const Cycles start = clock.time.min;
    clock.add_code(statement.code);
    if (clock.time.min == clock.time.max) return;
    throw ScheduleError{diag::unschedulable_instruction, statement.source,
                        fmt::format("the statement takes {} to {} cycles, depending on data, so it cannot be scheduled",
                                    clock.time.min - start, clock.time.max - start)};
}

class SchedulePlanner {
public:
    explicit SchedulePlanner(const ScheduleInput& input)
        : input_(input), dependencies_(input), clock_(input.initial_clock) {}

    SchedulePlan make_plan() {
        // The template may differ from line to line, so one line without progress does not prove a failure.
        constexpr int max_stalled_line_count = 3;
        int stalled_line_count = 0;
        for (i64 line = 0;; ++line) {
            const std::size_t first_work_index = work_index_;
            plan_line(line);
            if (line + 1 < input_.line_count) continue;
            const Cycles end = (line + 1) * input_.line_length;
            const std::optional<FilledGap> last_gap = fill_gap(end);
            if (last_gap && last_gap->gap.work_end == input_.work.size()) {
                plan_.push_back(last_gap->gap);
                return std::move(plan_);
            }
            if (work_index_ == input_.work.size() || (!last_gap && input_.line_count != 0))
                fail_gap(end, input_.source, "the end of the last line");
            stalled_line_count = work_index_ == first_work_index ? stalled_line_count + 1 : 0;
            if (input_.line_count != 0) fail_remaining_work(last_gap->gap.work_end, false);
            if (stalled_line_count == max_stalled_line_count) fail_remaining_work(work_index_, true);
        }
    }

private:
    struct FilledGap {
        ScheduleGap gap;
        CycleClock clock;  ///< after the padding
    };

    void plan_line(i64 line) {
        if ((line + 1) * input_.line_length > max_schedule_cycles ||
            plan_.size() + input_.slots_per_line > max_schedule_slot_count) {
            throw ScheduleError{
                diag::limit_exceeded, input_.source,
                fmt::format("the schedule exceeds the limit of {} cycles or {} template slots",
                            format_number(max_schedule_cycles), format_number(max_schedule_slot_count))};
        }
        const std::size_t first_slot = std::min(plan_.size(), input_.slots.size() - input_.slots_per_line);
        for (const TemplateSlot& slot : std::span(input_.slots).subspan(first_slot, input_.slots_per_line)) {
            if (slot.statements.empty()) {
                plan_.push_back({.work_end = work_index_});
                continue;
            }
            const Cycles target = line * input_.line_length + slot.cycle;
            const std::optional<FilledGap> filled = fill_gap(target);
            if (!filled) fail_gap(target, slot.source, fmt::format("cycle {} of line {}", slot.cycle, line));
            plan_.push_back(filled->gap);
            work_index_ = filled->gap.work_end;
            clock_ = filled->clock;
            for (const ScheduledStatement& statement : slot.statements) add_statement_time(clock_, statement);
        }
    }

    /// Returns the gap from the current time to `target` that holds the most work, if any can be padded.
    std::optional<FilledGap> fill_gap(Cycles target) {
        longest_gap_ = std::max(longest_gap_, target - clock_.time.min);
        std::optional<FilledGap> best;
        CycleClock clock = clock_;
        for (std::size_t index = work_index_; clock.time.min <= target; ++index) {
            const std::optional<Padding> padding =
                clock.cpu == Cpu::m68000 ? find_m68k_padding(clock, target)
                                         : find_z80_padding(target - clock.time.min, input_.allows_absolute_jumps);
            if (padding && dependencies_.can_insert_before(index)) best = {{index, *padding}, clock};
            if (index == input_.work.size()) break;
            add_statement_time(clock, input_.work[index]);
        }
        if (best) best->clock.time = {target, target};
        return best;
    }

    [[noreturn]] void fail_gap(Cycles target, linker::object::SourceLine source, std::string_view position) const {
        const Cycles gap = target - clock_.time.min;
        throw ScheduleError{
            diag::schedule_timing, source,
            gap < 0 ? fmt::format("the template code before {} is {} too long", position, format_count(-gap, "cycle"))
                    : fmt::format("no padding or remaining work fills the gap of {} before {}; change the gap, or "
                                  "fill it in the template",
                                  format_count(gap, "cycle"), position)};
    }

    Cycles count_work_cycles(std::size_t first, std::size_t end) const {
        CycleClock clock = clock_;
        clock.time = {};
        for (std::size_t index = first; index < end; ++index) add_statement_time(clock, input_.work[index]);
        return clock.get_aligned_time().min;
    }

    /// Explains why the work from statement `first` on is left over. If `is_stalled`, more lines would not help.
    [[noreturn]] void fail_remaining_work(std::size_t first, bool is_stalled) const {
        std::size_t end = first + 1;
        while (!dependencies_.can_insert_before(end)) ++end;
        const Cycles cycles = count_work_cycles(first, end);
        const linker::object::SourceLine source = input_.work[first].source;
        if (!is_stalled && cycles <= longest_gap_) {
            throw ScheduleError{diag::schedule_timing, source,
                                fmt::format("the work does not fit in {}: {} cycles remain, from this statement on",
                                            format_count(input_.line_count, "line"),
                                            format_number(count_work_cycles(first, input_.work.size())))};
        }
        const std::string detail = fmt::format("{} cycles and fits in no gap with its padding (the longest is {})",
                                               format_number(cycles), format_number(longest_gap_));
        if (std::optional<ScheduleError> error =
                dependencies_.find_conflict(first + 1, "; the code that must stay together takes " + detail))
            throw *std::move(error);
        throw ScheduleError{diag::schedule_timing, source, "the statement takes " + detail};
    }

    const ScheduleInput& input_;
    ScheduleDependencies dependencies_;
    CycleClock clock_;
    std::size_t work_index_ = 0;
    Cycles longest_gap_ = 0;
    SchedulePlan plan_;
};

}  // namespace

SchedulePlan plan_schedule(const ScheduleInput& input) { return SchedulePlanner(input).make_plan(); }

}  // namespace wick::assembler::engine
