#include "bench/comparison/reports.hpp"

#include <algorithm>

#include "bench/report/json_values.hpp"
#include "bench/report/run_report.hpp"
#include "bench/report/test_report.hpp"
#include "support/message_format.hpp"

namespace wick::bench::comparison {
namespace {

using report::Json;
using report::Table;

std::string format_verdict(const Comparison& comparison) {
    if (!comparison.differences.empty())
        return fmt::format("{} differs from {}", comparison.new_build.path, comparison.old_build.path);
    return fmt::format("{} matches {} in {}", comparison.new_build.path, comparison.old_build.path,
                       format_count(comparison.compared_count, comparison.has_marker ? "lap" : "frame"));
}

std::string format_marked_cycles(Cycles cycles, bool includes_firmware) {
    return format_number(cycles) + (includes_firmware ? "*" : "");
}

/// Appends the old value, the new value and their difference. A missing value is shown as a dash.
void append_change(std::vector<Table::Entry>& row, std::optional<i64> old_value, std::optional<i64> new_value,
                   std::pair<bool, bool> includes_firmware = {}) {
    row.push_back({old_value ? format_marked_cycles(*old_value, includes_firmware.first) : "-"});
    row.push_back({new_value ? format_marked_cycles(*new_value, includes_firmware.second) : "-"});
    row.push_back(old_value && new_value ? report::format_change(*new_value - *old_value) : Table::Entry{});
}

Table make_routine_table(const Comparison& comparison) {
    Table table({"routine", "calls", "old cycles", "new cycles", "change", "old bytes", "new bytes", "change"});
    for (const RoutineChange& routine : comparison.routines) {
        if (!routine.has_changed()) continue;
        const RoutineCost before = routine.old_cost.value_or(RoutineCost{}),
                          after = routine.new_cost.value_or(RoutineCost{});
        std::vector<Table::Entry> row{{routine.name}, {format_number(after.call_count)}};
        if (before.call_count != after.call_count) row.back().text.insert(0, format_number(before.call_count) + " to ");
        append_change(row, routine.old_cost.transform(&RoutineCost::get_cycles_per_call),
                      routine.new_cost.transform(&RoutineCost::get_cycles_per_call),
                      {before.includes_firmware, after.includes_firmware});
        append_change(row, before.byte_count, after.byte_count);
        table.add_row(std::move(row));
    }
    const BuildSummary &before = comparison.old_build, &after = comparison.new_build;
    std::vector<Table::Entry> row{{"(all busy cycles)"}, {}};
    append_change(row, before.busy_cycles, after.busy_cycles, {before.includes_firmware, after.includes_firmware});
    row.resize(row.size() + 3);
    table.add_row(std::move(row));
    return table;
}

std::vector<std::string> list_footnotes(const Comparison& comparison) {
    std::vector<std::string> notes;
    if (comparison.routines.empty()) {
        notes.emplace_back("no routine has a label; write each build's symbols with 'wick asm --sym'");
    } else {
        const i64 changed_count = std::ranges::count_if(comparison.routines, &RoutineChange::has_changed);
        notes.push_back(fmt::format("{} of {} changed; cycles are the mean of a call", format_number(changed_count),
                                    format_count(std::ssize(comparison.routines), "executed routine")));
    }
    if (comparison.old_build.includes_firmware || comparison.new_build.includes_firmware)
        notes.emplace_back(report::firmware_note);
    return notes;
}

Json to_json_value(const std::optional<RoutineCost>& cost) {
    if (!cost) return nullptr;
    Json json{
        {"calls", cost->call_count}, {"cycles", cost->get_cycles_per_call()}, {"total_cycles", cost->total_cycles}};
    if (cost->byte_count) json["bytes"] = *cost->byte_count;
    if (cost->includes_firmware) json["includes_firmware"] = true;
    return json;
}

Json to_json_value(const BuildSummary& build) {
    Json json{{"program", report::sanitize_text(build.path)}, {"busy_cycles", build.busy_cycles}};
    if (build.includes_firmware) json["includes_firmware"] = true;
    return json;
}

}  // namespace

std::string format_comparison_text(const Comparison& comparison, bool use_colour) {
    std::string text = report::apply_style(
        report::sanitize_text(format_verdict(comparison)),
        comparison.differences.empty() ? report::TextStyle::success : report::TextStyle::failure, use_colour);
    text += "\n\n" + make_routine_table(comparison).format_text("  ", use_colour) + '\n';
    for (const std::string& note : list_footnotes(comparison))
        text += report::apply_style(note, report::TextStyle::faint, use_colour) + '\n';
    return text;
}

std::string format_comparison_markdown(const Comparison& comparison) {
    std::string text =
        fmt::format("## wick compare\n\n{} {}\n", comparison.differences.empty() ? ":white_check_mark:" : ":x:",
                    report::escape_markdown(format_verdict(comparison)));
    if (!comparison.differences.empty())
        text += '\n' + report::indent_lines(report::sanitize_text(render_diagnostics(comparison.differences)), "    ");
    text += '\n' + make_routine_table(comparison).format_markdown();
    for (const std::string& note : list_footnotes(comparison))
        text += fmt::format("\n{}\n", report::escape_markdown(note));
    return text;
}

std::string format_comparison_json(const Comparison& comparison) {
    Json json{{"version", 1},
              {"same", comparison.differences.empty()},
              {comparison.has_marker ? "laps" : "frames", comparison.compared_count},
              {"old", to_json_value(comparison.old_build)},
              {"new", to_json_value(comparison.new_build)},
              {"differences", report::make_diagnostics_json(comparison.differences)},
              {"routines", Json::array()}};
    for (const auto& [name, old_cost, new_cost] : comparison.routines) {
        Json routine{
            {"name", report::sanitize_text(name)}, {"old", to_json_value(old_cost)}, {"new", to_json_value(new_cost)}};
        if (old_cost && new_cost) {
            routine["cycles_change"] = new_cost->get_cycles_per_call() - old_cost->get_cycles_per_call();
            if (old_cost->byte_count && new_cost->byte_count)
                routine["bytes_change"] = i64{*new_cost->byte_count} - *old_cost->byte_count;
        }
        json["routines"].push_back(std::move(routine));
    }
    return report::dump_json(json);
}

}  // namespace wick::bench::comparison
