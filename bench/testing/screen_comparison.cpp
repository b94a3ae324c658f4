#include "bench/testing/screen_comparison.hpp"

#include <algorithm>

#include "bench/spectrum/video.hpp"
#include "bench/testing/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/message_format.hpp"

namespace wick::bench::testing {
namespace {

/// A view of a .scr file or a Degas file. The latter has a resolution word, 16 palette words and then the bitplanes.
class ScreenFile {
public:
    static constexpr u32 degas_header_size = 34;
    static constexpr u32 degas_size = degas_header_size + 32000;

    explicit ScreenFile(ByteView bytes) : bytes_(bytes) {}

    bool is_spectrum() const { return bytes_.size() == spectrum::screen_size; }
    u32 get_header_size() const { return is_spectrum() ? 0 : degas_header_size; }
    u32 get_resolution() const { return std::min<u32>(bytes_[1], 2); }
    u32 get_width() const { return is_spectrum() ? 256 : get_resolution() == 0 ? 320 : 640; }
    u32 get_height() const { return is_spectrum() ? 192 : get_resolution() == 2 ? 400 : 200; }
    u32 get_palette_entry(u32 index) const { return load_be16(&bytes_[2 + 2 * index]); }

    /// Returns the offset of the first byte of pixel (`x`, `y`) that differs in `other`, which has the same resolution.
    std::optional<u32> find_differing_byte(const ScreenFile& other, u32 x, u32 y) const {
        for (u32 plane = 0; plane < get_plane_count(); ++plane) {
            if (get_pixel_bit(x, y, plane) != other.get_pixel_bit(x, y, plane)) return get_byte_offset(x, y, plane);
        }
        const u32 cell = get_attribute_offset(x, y);
        return is_spectrum() && bytes_[cell] != other.bytes_[cell] ? std::optional(cell) : std::nullopt;
    }

    /// Returns all addresses that determine a pixel: `first_address`, and its attribute or its other bitplanes.
    std::vector<LinearAddress> get_pixel_addresses(LinearAddress first_address, LinearAddress screen_address) const {
        std::vector<LinearAddress> addresses;
        addresses.reserve(get_plane_count());
        for (u32 plane = 0; plane < get_plane_count(); ++plane) addresses.push_back(first_address + 2 * plane);
        const u32 third = (first_address - screen_address) >> 11, cell = (first_address - screen_address) & 0xFF;
        if (is_spectrum()) addresses.push_back(screen_address + spectrum::bitmap_size + 256 * third + cell);
        return addresses;
    }

    Picture render_picture() const {
        Picture picture(get_width(), get_height());
        for (u32 y = 0; y < get_height(); ++y) {
            for (u32 x = 0; x < get_width(); ++x)
                picture.get_pixel(x, y) = is_spectrum() ? get_spectrum_colour(x, y) : get_st_colour(x, y);
        }
        return picture;
    }

private:
    u32 get_plane_count() const { return is_spectrum() ? 1 : 4 >> get_resolution(); }
    static u32 get_attribute_offset(u32 x, u32 y) { return spectrum::get_attribute_offset(x / 8, y); }
    u32 get_byte_offset(u32 x, u32 y, u32 plane) const {
        if (is_spectrum()) return spectrum::get_bitmap_offset(x / 8, y);
        return degas_header_size + ((y * get_width() + x) / 16 * get_plane_count() + plane) * 2 + x / 8 % 2;
    }
    u32 get_pixel_bit(u32 x, u32 y, u32 plane) const { return bytes_[get_byte_offset(x, y, plane)] >> (7 - x % 8) & 1; }

    Colour get_spectrum_colour(u32 x, u32 y) const {
        const u32 cell = bytes_[get_attribute_offset(x, y)];
        const u32 colour = get_pixel_bit(x, y, 0) != 0 ? cell : cell >> 3;
        const u32 level = (cell & 0x40) != 0 ? 0xFF : 0xC0;
        return make_rgb((colour >> 1 & 1) * level, (colour >> 2 & 1) * level, (colour & 1) * level);
    }

    Colour get_st_colour(u32 x, u32 y) const {
        u32 index = 0;
        for (u32 plane = 0; plane < get_plane_count(); ++plane) index |= get_pixel_bit(x, y, plane) << plane;
        if (get_plane_count() == 1)
            return index == (get_palette_entry(0) & 1) ? make_rgb(0, 0, 0) : make_rgb(255, 255, 255);
        // On the STE, bit 3 of each colour component is the least significant bit.
        const auto get_level = [&](u32 shift) {
            return ((get_palette_entry(index) >> shift & 7) * 2 + (get_palette_entry(index) >> (shift + 3) & 1)) * 17;
        };
        return make_rgb(get_level(8), get_level(4), get_level(0));
    }

    ByteView bytes_;
};

/// The coordinates of the differing pixels, in row-major order.
struct PixelDifferences {
    std::vector<std::pair<u32, u32>> pixels;

    template <typename Differs>
    PixelDifferences(u32 width, u32 height, Differs is_different) {
        for (u32 y = 0; y < height; ++y) {
            for (u32 x = 0; x < width; ++x) {
                if (is_different(x, y)) pixels.emplace_back(x, y);
            }
        }
    }

    std::string format_summary() const {
        return fmt::format("in {}, first at x={}, y={}", format_count(std::ssize(pixels), "pixel"),
                           pixels.front().first, pixels.front().second);
    }
};

/// Returns `picture` in dark grey, with the differing pixels in red and a crosshair at the first of them.
Picture highlight_differences(Picture picture, const PixelDifferences& differences) {
    for (Colour& colour : picture.pixels) {
        const u32 grey = ((colour >> 16 & 0xFF) + (colour >> 8 & 0xFF) + (colour & 0xFF)) / 12;
        colour = make_rgb(grey, grey, grey);
    }
    if (differences.pixels.empty()) return picture;
    constexpr Colour crosshair_colour = make_rgb(0, 110, 160);
    constexpr u32 crosshair_gap = 4;
    const auto [first_x, first_y] = differences.pixels.front();
    for (u32 x = 0; x < picture.width; ++x) {
        if (x + crosshair_gap < first_x || x > first_x + crosshair_gap)
            picture.get_pixel(x, first_y) = crosshair_colour;
    }
    for (u32 y = 0; y < picture.height; ++y) {
        if (y + crosshair_gap < first_y || y > first_y + crosshair_gap)
            picture.get_pixel(first_x, y) = crosshair_colour;
    }
    for (const auto& [x, y] : differences.pixels) picture.get_pixel(x, y) = make_rgb(255, 40, 40);
    return picture;
}

Picture make_difference_image(const Picture& expected, const Picture& actual, const PixelDifferences& differences) {
    constexpr u32 gap = 8;
    const Picture highlighted_picture = highlight_differences(actual, differences);
    Picture image(expected.width + 2 * actual.width + 4 * gap, std::max(expected.height, actual.height) + 2 * gap,
                  make_rgb(96, 96, 96));
    u32 left = gap;
    for (const Picture* panel : {&expected, &actual, &highlighted_picture}) {
        for (u32 y = 0; y < panel->height; ++y) {
            std::copy_n(&panel->pixels[std::size_t{y} * panel->width], panel->width, &image.get_pixel(left, gap + y));
        }
        left += panel->width + gap;
    }
    return image;
}

}  // namespace

std::optional<ScreenDifference> compare_screen_memory(const VideoInterface& video, ByteView expected, ByteView actual) {
    // Degas Elite appends 32 bytes of colour cycling data.
    constexpr std::size_t elite_size = ScreenFile::degas_size + 32;
    const ScreenFile actual_screen(actual);
    if (!actual_screen.is_spectrum() && expected.size() == elite_size)
        expected = expected.first(ScreenFile::degas_size);
    if (expected.size() != actual.size()) {
        fail(diag::invalid_expected_file, "the expected screen file has {}, but must have {}",
             format_count(std::ssize(expected), "byte"), format_number(std::ssize(actual)));
    }
    if (std::ranges::equal(expected, actual)) return std::nullopt;

    const ScreenFile expected_screen(expected);
    const bool has_same_dimensions =
        actual_screen.is_spectrum() || load_be16(actual.data()) == load_be16(expected.data());
    const PixelDifferences differences(actual_screen.get_width(), actual_screen.get_height(), [&](u32 x, u32 y) {
        return has_same_dimensions && actual_screen.find_differing_byte(expected_screen, x, y);
    });
    ScreenDifference difference{
        .image = make_difference_image(expected_screen.render_picture(), actual_screen.render_picture(), differences)};
    if (!has_same_dimensions) {
        difference.summary = fmt::format("in its resolution: {}, expected {}", actual[1], load_be16(expected.data()));
    } else if (differences.pixels.empty()) {
        u32 index = 0;
        while (actual_screen.get_palette_entry(index) == expected_screen.get_palette_entry(index)) ++index;
        difference.summary =
            fmt::format("in its palette: colour {} is ${:03X}, expected ${:03X}", index,
                        actual_screen.get_palette_entry(index), expected_screen.get_palette_entry(index));
    } else {
        const auto [x, y] = differences.pixels.front();
        const u32 offset = actual_screen.find_differing_byte(expected_screen, x, y).value_or(0);
        const bool is_attribute = actual_screen.is_spectrum() && offset >= spectrum::bitmap_size;
        difference.summary = fmt::format("{}: its {} is ${:02X}, expected ${:02X}", differences.format_summary(),
                                         is_attribute ? "attribute" : "byte", actual[offset], expected[offset]);
        difference.addresses = {video.get_screen_range().start + offset - actual_screen.get_header_size()};
    }
    return difference;
}

std::optional<ScreenDifference> compare_pictures(const VideoInterface& video, const Picture& expected,
                                                 const Picture& actual) {
    if (expected == actual) return std::nullopt;
    const bool has_same_dimensions = expected.width == actual.width && expected.height == actual.height;
    const PixelDifferences differences(actual.width, actual.height, [&](u32 x, u32 y) {
        return has_same_dimensions && expected.get_pixel(x, y) != actual.get_pixel(x, y);
    });
    ScreenDifference difference{.image = make_difference_image(expected, actual, differences)};
    if (!has_same_dimensions) {
        difference.summary = fmt::format("in its size: {} x {}, expected {} x {}", actual.width, actual.height,
                                         expected.width, expected.height);
        return difference;
    }
    const auto [x, y] = differences.pixels.front();
    if (const std::optional<LinearAddress> first_address = video.find_pixel_address(x, y)) {
        const Bytes file = video.encode_screen_file();
        difference.addresses = ScreenFile(file).get_pixel_addresses(*first_address, video.get_screen_range().start);
    }
    difference.first_pixel = {x, y, difference.addresses.empty()};
    difference.summary =
        fmt::format("{} of the picture, {}: #{:06X}, expected #{:06X}", differences.format_summary(),
                    difference.addresses.empty() ? "in the border" : "in coordinates that include the border",
                    actual.get_pixel(x, y) & 0xFFFFFF, expected.get_pixel(x, y) & 0xFFFFFF);
    return difference;
}

}  // namespace wick::bench::testing
