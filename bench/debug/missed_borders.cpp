// A pulse is a switch to another mode and the switch back. For each pulse that opens no border, the surrounding lines
// are replayed with its switches moved by increasing distances, until a border opens. The cycles at which the borders
// open therefore come from the GLUE alone.
#include "bench/debug/missed_borders.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <ranges>

#include "bench/debug/scan_lines.hpp"
#include "support/message_format.hpp"

namespace wick::bench::debug {
namespace {

/// The largest distances, in cycles, that count as a miss. A vertical border is often missed by a whole line.
constexpr Cycles side_border_tolerance = 32;
constexpr Cycles vertical_border_tolerance = 512 + side_border_tolerance;
/// The lines on either side of a pulse that moving it can affect.
constexpr int affected_line_margin = 3;
/// The first line of an open top border, and of an open bottom border at 60 Hz and at 50 Hz.
constexpr std::array vertical_border_lines{34, 234, 263};
/// Sync scrolling shortens up to this many lines on purpose.
constexpr int max_sync_scroll_line_count = 16;

enum class Border : u8 { left, right, vertical };

bool is_border_open(const ScanLine& line, Border border) {
    switch (border) {
    case Border::left: return line.byte_count != 0 && line.shape.left >= st::chipset::LeftEdge::short_open;
    case Border::right: return line.byte_count != 0 && line.shape.right >= st::chipset::RightEdge::open;
    default: return line.is_displayed;
    }
}

/// Returns the first line on which `border` is open in `lines` and closed in `reference`.
std::optional<int> find_opened_line(std::span<const ScanLine> lines, std::span<const ScanLine> reference,
                                    Border border) {
    for (const auto& [line, reference_line] : std::views::zip(lines, reference)) {
        if (is_border_open(line, border) && !is_border_open(reference_line, border)) return line.number;
    }
    return std::nullopt;
}

std::ptrdiff_t count_missed_syncs(std::span<const ScanLine> lines) {
    return std::ranges::count_if(lines, [](const ScanLine& line) {
        return line.shape.right == st::chipset::RightEdge::missed || line.shape.loses_sync;
    });
}

std::string_view get_selected_mode_name(const ModeSwitch& mode_switch) {
    constexpr std::array<std::string_view, 3> names{"low resolution", "medium resolution", "high resolution"};
    if (mode_switch.is_resolution) return names[std::to_underlying(mode_switch.mode.resolution)];
    return mode_switch.mode.fifty_hertz ? "50 Hz" : "60 Hz";
}

struct Pulse {
    const ModeSwitch* start = nullptr;
    const ModeSwitch* end = nullptr;
    int start_line = 0;
    int end_line = 0;
    bool opens_border = false;
    bool changes_byte_count = false;
};

/// The cycles by which the two switches of a pulse are moved.
struct PulseShift {
    Cycles start = 0;
    Cycles end = 0;
};

struct Correction {
    const Pulse* pulse = nullptr;
    PulseShift shift;
    int opened_line = 0;
};

/// The pulses that one source line starts.
struct PulseStatistics {
    int count = 0;
    bool opens_border = false;
};

class MissedBorderFinder {
public:
    MissedBorderFinder(const RasterFrame& frame, const SourceMap& map)
        : frame_(frame), map_(map), lines_(replay_scan_lines(frame)) {}

    std::vector<MissedBorder> find_misses() {
        find_pulses();
        std::map<std::string, PulseStatistics> statistics;
        for (Pulse& pulse : pulses_) {
            classify_pulse(pulse);
            PulseStatistics& source_statistics = statistics[get_source_key(pulse)];
            ++source_statistics.count;
            source_statistics.opens_border |= pulse.opens_border;
        }
        const auto shortened_line_count = std::ranges::count_if(
            pulses_, [](const Pulse& pulse) { return pulse.changes_byte_count && !pulse.opens_border; });

        std::vector<Correction> corrections;
        for (const Pulse& pulse : pulses_) {
            const PulseStatistics& source_statistics = statistics[get_source_key(pulse)];
            const bool is_sync_scroll = pulse.changes_byte_count && !source_statistics.opens_border &&
                                        shortened_line_count <= max_sync_scroll_line_count;
            if (pulse.opens_border) continue;
            std::optional<Correction> correction;
            if (!is_sync_scroll) {
                correction = find_correction(pulse, pulse.start->is_resolution ? Border::left : Border::right,
                                             side_border_tolerance);
            }
            if (!correction && source_statistics.count <= 2 && may_be_for_vertical_border(pulse))
                correction = find_correction(pulse, Border::vertical, vertical_border_tolerance);
            if (correction) corrections.push_back(*correction);
        }
        return summarize_corrections(corrections);
    }

private:
    void find_pulses() {
        std::array<Pulse, 2> open_pulses;
        for (const ScanLine& line : lines_) {
            for (const ModeSwitch& mode_switch : line.switches) {
                const bool is_other_mode = mode_switch.is_resolution
                                               ? mode_switch.mode.resolution == st::chipset::Resolution::high
                                               : mode_switch.mode.fifty_hertz != frame_.initial_mode.fifty_hertz;
                Pulse& pulse = open_pulses[mode_switch.is_resolution ? 1 : 0];
                if (!is_other_mode && pulse.start != nullptr)
                    pulses_.push_back({pulse.start, &mode_switch, pulse.start_line, line.number});
                pulse = {.start = is_other_mode ? &mode_switch : nullptr, .start_line = line.number};
            }
        }
    }

    std::string get_source_key(const Pulse& pulse) const {
        return map_.format_location(pulse.start->write->pc.value_or(0));
    }

    std::span<const ScanLine> get_affected_lines(const Pulse& pulse) const {
        const auto first = std::max(pulse.start_line - affected_line_margin, 0);
        const auto end = std::min<std::ptrdiff_t>(pulse.end_line + affected_line_margin + 1, std::ssize(lines_));
        return {lines_.begin() + first, lines_.begin() + end};
    }

    /// Replays `lines`, after calling `edit_switch` with a copy of each switch. It returns false to omit the switch.
    template <typename EditSwitch>
    static std::vector<ScanLine> replay_with_edits(std::span<const ScanLine> lines, EditSwitch edit_switch) {
        std::vector<ModeSwitch> switches;
        for (const ScanLine& line : lines) {
            for (ModeSwitch mode_switch : line.switches) {
                if (edit_switch(mode_switch)) switches.push_back(mode_switch);
            }
        }
        std::ranges::stable_sort(switches, {}, &ModeSwitch::time);
        return replay_scan_lines(lines.front().initial_state, switches, lines.size());
    }

    void classify_pulse(Pulse& pulse) const {
        const std::span<const ScanLine> lines = get_affected_lines(pulse);
        const std::vector<ScanLine> without_pulse = replay_with_edits(lines, [&](const ModeSwitch& mode_switch) {
            return mode_switch.write != pulse.start->write && mode_switch.write != pulse.end->write;
        });
        for (const Border border : {Border::left, Border::right, Border::vertical})
            pulse.opens_border |= find_opened_line(lines, without_pulse, border).has_value();
        pulse.changes_byte_count =
            !std::ranges::equal(lines, without_pulse, {}, &ScanLine::byte_count, &ScanLine::byte_count);
    }

    static bool may_be_for_vertical_border(const Pulse& pulse) {
        return !pulse.start->is_resolution && std::ranges::any_of(vertical_border_lines, [&](int line) {
            return std::min(std::abs(pulse.start_line - line), std::abs(pulse.end_line - line)) < affected_line_margin;
        });
    }

    /// Returns the shortest move of one or both switches of `pulse` that opens `border`.
    std::optional<Correction> find_correction(const Pulse& pulse, Border border, Cycles tolerance) const {
        const std::span<const ScanLine> lines = get_affected_lines(pulse);
        for (Cycles distance = 2; distance <= tolerance; distance += 2) {
            for (const PulseShift shift : {PulseShift{-distance, 0}, PulseShift{distance, 0}, PulseShift{0, distance},
                                           PulseShift{-distance, -distance}, PulseShift{distance, distance}}) {
                const Cycles start = pulse.start->time + shift.start;
                // A much longer pulse would have other effects, such as a shorter line.
                if (shift.end - shift.start > side_border_tolerance) continue;
                if (start < 0 || start >= pulse.end->time + shift.end) continue;
                const std::vector<ScanLine> shifted_lines = replay_with_edits(lines, [&](ModeSwitch& mode_switch) {
                    if (mode_switch.write == pulse.start->write) mode_switch.time += shift.start;
                    if (mode_switch.write == pulse.end->write) mode_switch.time += shift.end;
                    return true;
                });
                // A stabiliser that is moved into the horizontal sync also opens the next left border.
                if (count_missed_syncs(shifted_lines) > count_missed_syncs(lines)) continue;
                if (const std::optional<int> line = find_opened_line(shifted_lines, lines, border))
                    return Correction{&pulse, shift, *line};
            }
        }
        return std::nullopt;
    }

    std::vector<MissedBorder> summarize_corrections(std::vector<Correction>& corrections) const {
        if (corrections.empty()) return {};
        std::map<const DeviceEvent*, Cycles> shifts;
        for (const Correction& correction : corrections) {
            shifts[correction.pulse->start->write] = correction.shift.start;
            shifts[correction.pulse->end->write] = correction.shift.end;
        }
        const std::vector<ScanLine> corrected_lines = replay_with_edits(lines_, [&](ModeSwitch& mode_switch) {
            mode_switch.time += shifts[mode_switch.write];
            return true;
        });

        std::ranges::stable_sort(corrections, {}, &Correction::opened_line);
        std::vector<MissedBorder> misses;
        std::map<std::pair<std::string, Cycles>, std::size_t> miss_indexes;
        for (const auto& [pulse, shift, line] : corrections) {
            const ModeSwitch& mode_switch = shift.start != 0 ? *pulse->start : *pulse->end;
            const MissedBorder miss{.line = line,
                                    .byte_count = lines_[line].byte_count,
                                    .expected_byte_count = corrected_lines[line].byte_count,
                                    .pc = mode_switch.write->pc.value_or(0),
                                    .mode_name = get_selected_mode_name(mode_switch),
                                    .late_cycles = -(shift.start != 0 ? shift.start : shift.end)};
            if (miss.byte_count == miss.expected_byte_count) continue;
            const auto [entry, is_new] =
                miss_indexes.try_emplace({map_.format_location(miss.pc), miss.late_cycles}, misses.size());
            if (is_new) {
                misses.push_back(miss);
            } else {
                ++misses[entry->second].line_count;
            }
        }
        return misses;
    }

    const RasterFrame& frame_;
    const SourceMap& map_;
    std::vector<ScanLine> lines_;
    std::vector<Pulse> pulses_;
};

}  // namespace

std::vector<MissedBorder> find_missed_borders(const RasterFrame& frame, const SourceMap& map) {
    if (frame.initial_mode.resolution == st::chipset::Resolution::high) return {};
    return MissedBorderFinder(frame, map).find_misses();
}

std::string describe_missed_border(const MissedBorder& miss, const SourceMap& map) {
    return fmt::format(
        "line {}: {} bytes, expected {}; the switch to {} at {} is {} cycles {}{}", miss.line, miss.byte_count,
        miss.expected_byte_count, miss.mode_name, map.format_location(miss.pc), std::abs(miss.late_cycles),
        miss.late_cycles > 0 ? "late" : "early",
        miss.line_count > 1 ? fmt::format(" (also on {})", format_count(miss.line_count - 1, "more line")) : "");
}

}  // namespace wick::bench::debug
