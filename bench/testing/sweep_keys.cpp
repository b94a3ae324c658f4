#include "bench/testing/sweep_keys.hpp"

#include <limits>

#include "bench/session/operand_grammar.hpp"
#include "bench/session/run_limits.hpp"
#include "bench/testing/value_forms.hpp"
#include "bench/testing/value_parsers.hpp"

namespace wick::bench::testing {
namespace {

/// Parses `VALUE`, `FIRST..LAST` or `FIRST..LAST step N` as values for `cell`.
SweepAxis::Sequence parse_sweep_sequence(std::string_view text, const session::Cell& cell,
                                         const session::Session& session) {
    const session::SequenceSyntax syntax = session::parse_sequence_syntax(text);
    if (!syntax.last) session::reject_dashed_range(session, syntax.first);
    if (!syntax.last && syntax.step) {
        fail(diag::invalid_sweep,
             "'step' follows the single value '{}'; it requires a range, such as \"0..255 step 8\"", syntax.first);
    }
    const i64 first = session::parse_number(session, syntax.first);
    const i64 last = syntax.last ? session::parse_number(session, *syntax.last) : first;
    const i64 step = syntax.step ? session::parse_number(session, *syntax.step, 1, cell.get_mask()) : 1;
    session::check_value_fits(cell, first);
    session::check_value_fits(cell, last);
    if (last < first) fail(diag::invalid_sweep, "the range {}..{} is empty; write the lower value first", first, last);
    return {first, step, (last - first) / step + 1};
}

}  // namespace

void parse_at_cycle_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    Sweep& sweep = plan.sweep;
    const bool is_any_cycle = equals_ignoring_case(value.get_expression(), "any");
    const Cycles frame_cycles = session.get_machine().get_cycles_per_frame();
    sweep.first_start_cycle =
        is_any_cycle ? 0 : parse_integer_value(value, session, 0, frame_cycles - 1, session::Quantity::cycles);
    // The ST aligns the bus accesses of the CPU to multiples of 4 cycles.
    sweep.start_cycle_step = session.get_cpu() == Cpu::z80 ? 1 : 4;
    if (is_any_cycle) sweep.start_cycle_count = frame_cycles / sweep.start_cycle_step;
}

void parse_for_each_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    for (const TomlValue& entry : normalize_entries(value)) {
        SweepAxis axis{parse_entry_cell(entry, session)};
        for (const TomlValue& item : entry.get_elements()) {
            axis.add_sequence(item.locate_errors_at_value(
                [&] { return parse_sweep_sequence(item.get_expression(), axis.cell, session); }));
        }
        if (axis.value_count == 0) {
            entry.fail_at_value(diag::invalid_sweep, "the list of values for '{}' is empty", entry.key);
        }
        plan.sweep.axes.push_back(std::move(axis));
    }
}

void parse_sample_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    const i64 sample_size = parse_integer_value(value, session, 1, session::limits::max_sweep_calls);
    if (sample_size < plan.sweep.count_combinations()) plan.sweep.sample_size = sample_size;
}

void parse_seed_key(const TomlValue& value, const session::Session& session, Plan& plan) {
    plan.sweep.seed = parse_integer_value(value, session, 0, std::numeric_limits<i64>::max());
}

void check_sweep_size(const Plan& plan) {
    const TomlValue* for_each = plan.keys.find_entry("for_each");
    if (for_each == nullptr ||
        plan.sweep.count_inputs() <= session::limits::max_sweep_calls / plan.sweep.start_cycle_count)
        return;
    for_each->fail_at_value(diag::invalid_sweep,
                            "the sweep exceeds the limit of {} calls; add 'sample' to test a subset of its inputs",
                            format_number(session::limits::max_sweep_calls));
}

}  // namespace wick::bench::testing
