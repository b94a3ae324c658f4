#include "bench/st/chipset/line_shape.hpp"

#include <algorithm>

namespace wick::bench::st::chipset {

int LineShape::get_left_byte_count() const {
    static constexpr std::array bytes{0, 0, 2, 20, 26};
    return bytes[static_cast<std::size_t>(left)];
}

int LineShape::get_right_byte_count() const {
    static constexpr std::array bytes{54, 158, 160, 204, 226};
    return bytes[static_cast<std::size_t>(right)];
}

// A word is fetched every four cycles, and a 50 Hz line starts at cycle 56.
int LineShape::get_display_start() const { return 56 - 2 * get_left_byte_count(); }
int LineShape::get_display_end() const { return 56 + 2 * get_right_byte_count(); }

LineSamples::SamplePointSet LineSamples::get_points_from_cycle(int cycle, bool is_ste) {
    static constexpr auto make_table = [](std::array<int, sample_point_count> cycles) {
        std::array<SamplePointSet, 512> table{};
        for (int point = 0; point < sample_point_count; ++point) {
            for (int earlier_cycle = 0; earlier_cycle <= cycles[point]; ++earlier_cycle)
                table[earlier_cycle] |= static_cast<SamplePointSet>(1 << point);
        }
        return table;
    };
    // The cycle of each SamplePoint on a line of 512 cycles. The ST's are those of wake state 3. The STE samples the
    // display start 16 cycles earlier, to allow for the extra words of a scrolled line.
    static constexpr auto st_table = make_table({5, 5, 25, 29, 53, 57, 54, 55, 165, 373, 377, 463, 503, 503});
    static constexpr auto ste_table = make_table({3, 4, 24, 28, 36, 40, 55, 56, 164, 372, 376, 460, 500, 500});
    return (is_ste ? ste_table : st_table)[std::clamp(cycle, 0, 511)];
}

void LineSamples::set_mode(VideoMode mode, SamplePointSet points) {
    const u64 selected_sets = u64{1} << std::to_underlying(mode.get_rate()) * set_size |
                              u64{mode.resolution == Resolution::medium} << medium_resolution_shift;
    point_sets_ = (point_sets_ & ~(points * u64{0x0001'0001'0001'0001})) | points * selected_sets;
}

void LineSamples::switch_mode(VideoMode mode, int cycle, int length, bool is_ste) {
    constexpr SamplePointSet points_relative_to_end = 1 << sync_start | 1 << sync_end;
    set_mode(mode, static_cast<SamplePointSet>(
                       (get_points_from_cycle(cycle, is_ste) & ~points_relative_to_end) |
                       (get_points_from_cycle(cycle + 512 - length, is_ste) & points_relative_to_end)));
}

int LineSamples::compute_length() const {
    if (has_rate(RefreshRate::mono, start_fifty) && has_rate(RefreshRate::mono, length_late))
        return get_line_length(RefreshRate::mono);
    return get_line_length(has_rate(RefreshRate::hz_60, length_early) && !has_rate(RefreshRate::hz_50, length_late)
                               ? RefreshRate::hz_60
                               : RefreshRate::hz_50);
}

LeftEdge LineSamples::compute_left_edge(const LineShape& previous) const {
    if (previous.loses_sync) return LeftEdge::none;
    if (has_rate(RefreshRate::mono, start_mono) || previous.right == RightEdge::missed) return LeftEdge::open;
    if (has_rate(RefreshRate::mono, preload_mono)) return LeftEdge::short_open;
    if (has_rate(RefreshRate::mono, unblank_fifty) || has_rate(RefreshRate::mono, start_fifty)) return LeftEdge::none;
    if (has_rate(RefreshRate::hz_60, start_sixty)) return LeftEdge::early;
    return has_rate(RefreshRate::hz_50, start_fifty) ? LeftEdge::normal : LeftEdge::none;
}

RightEdge LineSamples::compute_right_edge() const {
    if (has_rate(RefreshRate::mono, stop_mono)) return RightEdge::middle;
    if (has_rate(RefreshRate::hz_60, stop_sixty)) return RightEdge::early;
    if (has_rate(RefreshRate::hz_50, stop_fifty)) return RightEdge::normal;
    return has_rate(RefreshRate::mono, sync_start) ? RightEdge::missed : RightEdge::open;
}

[[gnu::noinline, gnu::flatten]] LineShape LineSamples::compute_shape(const LineShape& previous) const {
    LineShape shape;
    shape.length = static_cast<i16>(compute_length());
    shape.left = compute_left_edge(previous);
    shape.right = shape.left == LeftEdge::none ? RightEdge::normal : compute_right_edge();
    shape.resolution = has_rate(RefreshRate::mono, stop_mono)                            ? Resolution::high
                       : (point_sets_ >> (medium_resolution_shift + stop_mono) & 1) != 0 ? Resolution::medium
                                                                                         : Resolution::low;
    shape.blanked = has_rate(RefreshRate::hz_60, unblank_fifty) && !has_rate(RefreshRate::hz_60, unblank_sixty);
    shape.loses_sync = shape.right != RightEdge::missed && !has_rate(RefreshRate::mono, stop_mono) &&
                       (has_rate(RefreshRate::mono, sync_start) || has_rate(RefreshRate::mono, sync_end));
    return shape;
}

}  // namespace wick::bench::st::chipset
