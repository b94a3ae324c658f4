// Derives the borders and the length of a scan line from the video mode switches during it.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "support/bytes.hpp"

namespace wick::bench::st::chipset {

enum class Resolution : u8 { low, medium, high };
enum class RefreshRate : u8 { hz_50, hz_60, mono };

/// The values of the resolution register ($FF8260) and the sync mode register ($FF820A).
struct VideoMode {
    Resolution resolution = Resolution::low;
    bool fifty_hertz = true;

    RefreshRate get_rate() const {
        if (resolution == Resolution::high) return RefreshRate::mono;
        return fifty_hertz ? RefreshRate::hz_50 : RefreshRate::hz_60;
    }
    bool operator==(const VideoMode&) const = default;
};

/// Decode a value of the resolution register and of the sync mode register.
constexpr Resolution to_resolution(u8 value) { return static_cast<Resolution>(std::min(value & 3, 2)); }
constexpr bool is_fifty_hertz(u8 value) { return (value & 2) != 0; }

constexpr int get_line_length(RefreshRate rate) {
    return rate == RefreshRate::hz_50 ? 512 : rate == RefreshRate::hz_60 ? 508 : 224;
}

enum class LeftEdge : u8 {
    none,        ///< the display never starts
    normal,      ///< at 50 Hz
    early,       ///< at 60 Hz: 2 bytes more
    short_open,  ///< on the STE only: 20 bytes more
    open,        ///< in high resolution: 26 bytes more
};

enum class RightEdge : u8 {
    middle,  ///< in high resolution: 106 bytes fewer
    early,   ///< at 60 Hz: 2 bytes fewer
    normal,
    open,    ///< at the horizontal sync: 44 bytes more
    missed,  ///< the display continues into the next line: 66 bytes more
};

/// The length, borders and resolution of one scan line.
struct LineShape {
    i16 length = 512;
    LeftEdge left = LeftEdge::normal;
    RightEdge right = RightEdge::normal;
    Resolution resolution = Resolution::low;
    bool blanked = false;     ///< screen memory is fetched but not displayed
    bool loses_sync = false;  ///< the next line is empty and is not counted

    /// Returns the number of bytes fetched before the display start of a 50 Hz line. `get_right_byte_count` returns the
    /// rest.
    int get_left_byte_count() const;
    int get_right_byte_count() const;
    int get_byte_count() const { return left == LeftEdge::none ? 0 : get_left_byte_count() + get_right_byte_count(); }
    /// Returns the cycle of the line at which display enable rises. It falls at `get_display_end`.
    int get_display_start() const;
    int get_display_end() const;
};

/// The video mode at each sample point of one scan line.
///
/// The GLUE samples the mode only at a few fixed cycles. Each sample point starts or stops the display, blanking or
/// sync for one refresh rate, so a border opens if the mode has a different rate at each of that border's sample
/// points. Sample points that the beam has not reached hold the current mode.
class LineSamples {
public:
    LineSamples() = default;
    explicit LineSamples(VideoMode mode) { set_mode(mode, all_points); }

    /// Sets the sample points at and after `cycle` to `mode`, on a line of `length` cycles.
    void switch_mode(VideoMode mode, int cycle, int length, bool is_ste);
    LineShape compute_shape(const LineShape& previous) const;
    /// Returns a nonzero value that determines the result of `compute_shape`.
    u64 get_shape_key(const LineShape& previous) const {
        return point_sets_ | u64{previous.loses_sync} << sample_point_count |
               u64{previous.right == RightEdge::missed} << (sample_point_count + 1);
    }
    /// Returns the refresh rate that determines the top and bottom borders.
    RefreshRate get_vertical_rate() const {
        return has_rate(RefreshRate::mono, vertical)    ? RefreshRate::mono
               : has_rate(RefreshRate::hz_60, vertical) ? RefreshRate::hz_60
                                                        : RefreshRate::hz_50;
    }

private:
    enum SamplePoint : u8 {
        preload_mono,
        start_mono,
        unblank_sixty,
        unblank_fifty,
        start_sixty,
        start_fifty,
        length_early,
        length_late,
        stop_mono,
        stop_sixty,
        stop_fifty,
        sync_start,
        sync_end,
        vertical,
        sample_point_count
    };

    /// A bit for each SamplePoint.
    using SamplePointSet = u16;
    static constexpr unsigned set_size = 16;
    static_assert(sample_point_count + 2 <= set_size);
    static constexpr unsigned medium_resolution_shift = 3 * set_size;
    static constexpr SamplePointSet all_points = (1 << sample_point_count) - 1;

    static SamplePointSet get_points_from_cycle(int cycle, bool is_ste);
    void set_mode(VideoMode mode, SamplePointSet points);
    bool has_rate(RefreshRate rate, SamplePoint point) const {
        return (point_sets_ >> (std::to_underlying(rate) * set_size + point) & 1) != 0;
    }
    int compute_length() const;
    LeftEdge compute_left_edge(const LineShape& previous) const;
    RightEdge compute_right_edge() const;

    /// A SamplePointSet for each RefreshRate, and above them one for medium resolution.
    u64 point_sets_ = all_points;
};

/// Caches the shape after each mode switch of a line, because raster code repeats its switches on every line.
class ShapeCache {
public:
    void begin_line() { next_index_ = 0; }

    LineShape get_shape(const LineSamples& samples, const LineShape& previous) {
        Entry& entry = entries_[next_index_++ % entries_.size()];
        const u64 key = samples.get_shape_key(previous);
        if (entry.key != key) entry = {key, samples.compute_shape(previous)};
        return entry.shape;
    }

private:
    struct Entry {
        u64 key = 0;
        LineShape shape;
    };

    std::array<Entry, 8> entries_;
    unsigned next_index_ = 0;
};

}  // namespace wick::bench::st::chipset
