#include "editor/player/overlay.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "editor/player/drawing.hpp"

namespace wick::editor::player {
namespace {

using bench::profiler::Profile;

constexpr int table_column_count = 38;

/// Converts between pixels of the map and times, which are `line * line_length + cycle`. Each row of the map starts in
/// the horizontal blank, so that the picture is in one piece.
struct MapGeometry {
    explicit MapGeometry(const Playback& playback) {
        const Picture& picture = playback.get_picture();
        bench::debug::RasterFrame frame = playback.get_timeline().frame;
        // A program may select high resolution for a moment to open a border, but the picture shows the monitor's mode.
        using bench::st::chipset::Resolution;
        constexpr u32 monochrome_height = 400;
        frame.initial_mode.resolution = picture.height == monochrome_height ? Resolution::high : Resolution::low;
        const bench::debug::PictureArea area = bench::debug::locate_picture(frame, picture);

        const int scale = get_display_scale(picture);
        cell_size = {get_size(picture).x * scale / static_cast<int>(area.cycle_count),
                     get_size(picture).y * scale / area.line_count};
        line_length = static_cast<int>(frame.get_cycles_per_line());
        line_count = frame.get_line_count();
        const int margin = (line_length - static_cast<int>(area.cycle_count)) / 2;
        first_time = (static_cast<int>(area.start) - margin) % line_length - line_length;
        picture_origin = locate_time(static_cast<int>(area.start));
        size = {line_length * cell_size.x, (line_count + 1) * cell_size.y};
    }

    Point locate_time(int time) const {
        return {(time - first_time) % line_length * cell_size.x, (time - first_time) / line_length * cell_size.y};
    }
    int get_time(Point position) const {
        return first_time + position.y / cell_size.y * line_length + position.x / cell_size.x;
    }

    Point cell_size;  ///< of one cycle
    int line_length;
    int line_count;
    int first_time;  ///< of the top left pixel; negative
    Point picture_origin;
    Point size;
};

Colour get_routine_colour(u32 routine) {
    // Steps of the golden ratio keep consecutive hues far apart. The closest hues are 5, 8 and 13 steps apart, so they
    // get different shades.
    constexpr std::array<std::pair<double, double>, 3> channel_ranges{{{64, 255}, {160, 255}, {64, 168}}};
    const auto [min_level, max_level] = channel_ranges[routine % channel_ranges.size()];
    const double hue = std::fmod(0.58 + routine * 0.618034, 1.0) * 6;
    const auto get_channel = [&](double channel_hue) {
        const double distance = std::abs(std::remainder(hue - channel_hue, 6.0));
        return static_cast<u32>(std::lerp(min_level, max_level, std::clamp(2 - distance, 0.0, 1.0)));
    };
    return make_rgb(get_channel(0), get_channel(2), get_channel(4));
}

void draw_spans(Picture& canvas, const MapGeometry& geometry, const FrameTimeline& timeline) {
    constexpr u32 opacity = 112;
    auto time = static_cast<int>(timeline.start);
    for (const Profile::RoutineCycles& span : timeline.spans) {
        const int end_time = time + static_cast<int>(span.cycles);
        while (span.routine != Profile::idle_routine && time < end_time) {
            const Point origin = geometry.locate_time(time);
            const int cycles = std::min(end_time - time, geometry.line_length - origin.x / geometry.cell_size.x);
            fill_rectangle(canvas, origin, {cycles * geometry.cell_size.x, geometry.cell_size.y},
                           get_routine_colour(span.routine), opacity);
            time += cycles;
        }
        time = end_time;
    }
}

/// Draws the rows of the table from top to bottom.
class TableWriter {
public:
    TableWriter(Picture& canvas, Point origin) : canvas_(canvas), origin_(origin) {}

    int count_free_rows() const { return (get_size(canvas_).y - origin_.y) / character_size.y; }

    /// Draws `name`, truncated if necessary, and `value` at the right edge.
    void draw_row(std::string_view name, std::string_view value, Colour colour = text_colour) {
        const std::size_t name_width = table_column_count - std::min<std::size_t>(value.size() + 1, table_column_count);
        draw_text(canvas_, origin_, fmt::format("{:<{}} {}", name.substr(0, name_width), name_width, value), colour);
        origin_.y += character_size.y + 2;
    }

    void draw_swatch(Colour colour) {
        fill_rectangle(canvas_, {origin_.x, origin_.y + 1}, {character_size.x + 4, character_size.y - 4}, colour);
    }

    /// Draws a bar that is full when `cycles` reaches `limit`.
    void draw_bar(Cycles cycles, Cycles limit, Colour colour) {
        constexpr int width = table_column_count * character_size.x, height = 5;
        fill_rectangle(canvas_, origin_, {width, height}, dim_text_colour, 80);
        const auto filled_width = static_cast<int>(cycles >= limit ? width : width * cycles / limit);
        fill_rectangle(canvas_, origin_, {filled_width, height}, colour);
        origin_.y += height + 4;
    }

private:
    Picture& canvas_;
    Point origin_;
};

void draw_budgets(TableWriter& table, const Playback& playback) {
    constexpr int rows_per_budget = 3, reserved_row_count = 10;
    const std::span<const Budget> budgets = playback.get_budgets();
    const std::span<const BudgetReading> readings = playback.get_budget_readings();
    if (budgets.empty()) return;
    // Those that have been exceeded come first, in case not all fit.
    std::vector<std::size_t> indices;
    for (const bool is_exceeded : {true, false}) {
        for (std::size_t index = 0; index < budgets.size(); ++index) {
            if ((readings[index].timing.max > budgets[index].limit) == is_exceeded) indices.push_back(index);
        }
    }
    table.draw_row("budget", "latest / limit", dim_text_colour);
    for (std::size_t count = 0; count < indices.size(); ++count) {
        if (table.count_free_rows() < reserved_row_count + rows_per_budget) {
            table.draw_row(fmt::format("and {} more", indices.size() - count), "", dim_text_colour);
            break;
        }
        const auto& [section, limit] = budgets[indices[count]];
        const BudgetReading& reading = readings[indices[count]];
        const Cycles cycles = reading.latest_cycles.value_or(0);
        const std::string latest_text = reading.latest_cycles ? format_number(cycles) : "-";
        table.draw_row(section.name, fmt::format("{} / {}", latest_text, format_number(limit)));
        table.draw_bar(cycles, limit, cycles > limit ? failure_colour : pass_colour);
        if (reading.timing.count == 0) continue;
        table.draw_row(fmt::format("  worst {} in frame {}", format_number(reading.timing.max),
                                   format_number(reading.timing.worst_frame)),
                       "", reading.timing.max > limit ? failure_colour : dim_text_colour);
    }
    table.draw_row("", "");
}

void draw_routines(TableWriter& table, const Playback& playback, Cycles frame_cycles) {
    std::map<u32, Cycles> cycles_by_routine;
    for (const Profile::RoutineCycles& span : playback.get_timeline().spans)
        cycles_by_routine[span.routine] += span.cycles;
    const auto idle = cycles_by_routine.extract(Profile::idle_routine);
    const auto format_cycles = [&](Cycles cycles) {
        return fmt::format("{} {:5.1f}%", format_number(cycles),
                           100.0 * static_cast<double>(cycles) / static_cast<double>(frame_cycles));
    };
    table.draw_row("routine", "cycles  frame", dim_text_colour);
    table.draw_row("  (idle)", format_cycles(idle ? idle.mapped() : 0), dim_text_colour);

    std::vector<std::pair<u32, Cycles>> rows(cycles_by_routine.begin(), cycles_by_routine.end());
    std::ranges::stable_sort(rows, std::greater(), &std::pair<u32, Cycles>::second);
    for (const auto& [routine, cycles] : rows) {
        if (table.count_free_rows() == 0) break;
        table.draw_swatch(get_routine_colour(routine));
        table.draw_row(fmt::format("  {}", playback.get_routine_name(routine)), format_cycles(cycles));
    }
}

}  // namespace

void draw_overlay(Picture& canvas, const Playback& playback) {
    constexpr Colour blanking_colour = make_rgb(0x30, 0x30, 0x34);
    const MapGeometry geometry(playback);
    reset_canvas(canvas, {geometry.size.x + (table_column_count + 2) * character_size.x, geometry.size.y});
    fill_rectangle(canvas, {}, geometry.size, blanking_colour);
    draw_picture(canvas, geometry.picture_origin, playback.get_picture());
    draw_spans(canvas, geometry, playback.get_timeline());

    TableWriter table(canvas, {geometry.size.x + character_size.x, character_size.x});
    draw_budgets(table, playback);
    draw_routines(table, playback, Cycles{geometry.line_length} * geometry.line_count);
}

std::string describe_overlay_position(const Playback& playback, Point position) {
    const MapGeometry geometry(playback);
    if (position.x < 0 || position.y < 0 || position.x >= geometry.size.x || position.y >= geometry.size.y) return "";
    const int time = geometry.get_time(position);
    Cycles offset = time - playback.get_timeline().start;
    for (const Profile::RoutineCycles& span : playback.get_timeline().spans) {
        if (offset >= 0 && offset < span.cycles) {
            return fmt::format(
                "line {}, cycle {}: {}", time / geometry.line_length, time % geometry.line_length,
                span.routine == Profile::idle_routine ? "(idle)" : playback.get_routine_name(span.routine));
        }
        offset -= span.cycles;
    }
    return "";
}

}  // namespace wick::editor::player
