// Formats a profile as tables for a terminal.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/profiler/reports.hpp"
#include "bench/report/table.hpp"

namespace wick::bench::profiler {
namespace {

std::string format_nonzero(i64 number) { return number == 0 ? "" : format_number(number); }

/// Returns the source line `text` without its comment, with runs of whitespace collapsed, and truncated.
std::string abbreviate_source_line(std::string_view text) {
    constexpr std::size_t max_length = 40;
    std::string result;
    for (const char c : trim(text.substr(0, text.find(" ;")))) {
        if (!is_blank(c) || !result.ends_with(' ')) result += is_blank(c) ? ' ' : c;
    }
    return result.substr(0, max_length);
}

template <typename Item, typename CostGetter>
std::vector<const Item*> select_most_expensive(const std::vector<Item>& items, std::size_t count, CostGetter get_cost) {
    std::vector<const Item*> sorted;
    for (const Item& item : items) {
        if (get_cost(item).get_total_cycles() != 0) sorted.push_back(&item);
    }
    std::ranges::stable_sort(sorted, std::greater(), [&](const Item* item) { return get_cost(*item).busy; });
    sorted.resize(std::min(count, sorted.size()));
    return sorted;
}

std::string format_summary(const Profile& profile) {
    const Cost& total = profile.total;
    std::string text =
        fmt::format("{} cycles on the {}: {} busy ({}), of which {} {}; {} idle ({})\n",
                    format_number(total.get_total_cycles()), to_upper(to_name(profile.model)),
                    format_number(total.busy), report::format_percentage(total.busy, total.get_total_cycles()),
                    format_number(total.waits), get_wait_state_name(profile.model), format_number(total.idle),
                    report::format_percentage(total.idle, total.get_total_cycles()));
    if (profile.frame_count > 1) {
        const Profile::Frame& busiest = profile.frames[profile.busiest_frame_index];
        const Cycles busy = std::min(busiest.cost.busy, profile.cycles_per_frame);
        text += fmt::format("The busiest of {} frames is frame {}: {} of {} cycles ({})\n",
                            format_number(profile.frame_count), busiest.number, format_number(busy),
                            format_number(profile.cycles_per_frame),
                            report::format_percentage(busy, profile.cycles_per_frame));
    }
    return text;
}

report::Table make_routine_table(const Profile& profile, std::size_t row_count) {
    const Cycles total_cycles = profile.total.get_total_cycles();
    report::Table table({"routine", "own", "%", "inclusive", "%", get_wait_state_name(profile.model), "idle", "calls"});
    const auto add_row = [&](report::Table::Entry name, const Cost& own, const Profile::Routine* routine = nullptr) {
        table.add_row({std::move(name),
                       {format_number(own.busy)},
                       {report::format_percentage(own.busy, total_cycles), report::TextStyle::faint},
                       {routine ? format_number(routine->inclusive.busy) : ""},
                       {routine ? report::format_percentage(routine->inclusive.busy, total_cycles) : "",
                        report::TextStyle::faint},
                       {format_nonzero(own.waits)},
                       {format_nonzero(own.idle)},
                       {routine ? format_number(routine->calls) : ""}});
    };
    Cost remainder = profile.total;
    for (const Profile::Routine* routine :
         select_most_expensive(profile.routines, row_count, [](auto& item) { return item.own; })) {
        add_row({routine->writers.empty()
                     ? routine->name
                     : fmt::format("{} (written by {})", routine->name, fmt::join(routine->writers, ", "))},
                routine->own, routine);
        remainder = remainder - routine->own;
    }
    if (remainder.get_total_cycles() != 0) add_row({"the rest", report::TextStyle::faint}, remainder);
    add_row({"total", report::TextStyle::bold}, profile.total);
    return table;
}

report::Table make_line_table(const Profile& profile, const debug::SourceMap& map, std::size_t row_count) {
    report::Table table({"line", "cycles", "%", get_wait_state_name(profile.model), "idle", "runs"});
    const auto add_row = [&](const Cost& cost, const std::string& location, std::string_view text) {
        table.add_row(
            {{location + "  " + abbreviate_source_line(text)},
             {format_number(cost.busy)},
             {report::format_percentage(cost.busy, profile.total.get_total_cycles()), report::TextStyle::faint},
             {format_nonzero(cost.waits)},
             {format_nonzero(cost.idle)},
             {format_number(cost.instructions)}});
    };
    debug::SourceFileCache text(map);
    for (const Profile::Line* line :
         select_most_expensive(profile.lines, row_count, [](auto& item) { return item.own; })) {
        add_row(line->own, fmt::format("{}:{}", map.get_location(line->source).file, line->source.line),
                text.get_line_text(line->source));
    }
    if (profile.lines.empty()) {
        for (const auto* instruction :
             select_most_expensive(profile.instructions, row_count, [](auto& item) { return item.cost; })) {
            add_row(instruction->cost, map.format_symbolic_address(instruction->linear_address), instruction->text);
        }
    }
    return table;
}

}  // namespace

std::string format_profile_table(const Profile& profile, const debug::SourceMap& map, std::size_t row_count,
                                 bool use_colour) {
    return fmt::format("{}\n{}\n{}", format_summary(profile),
                       make_routine_table(profile, row_count).format_text("", use_colour),
                       make_line_table(profile, map, row_count).format_text("", use_colour));
}

}  // namespace wick::bench::profiler
