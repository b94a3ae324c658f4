#include "bench/st/chipset/monitor.hpp"

#include <algorithm>
#include <random>

#include "tests/harness/catch.hpp"

namespace wick::test {
namespace {

namespace chipset = bench::st::chipset;
using chipset::Resolution;

/// Four colours suffice for any resolution but high, which has the first two. The last two differ in the STE's low bit.
constexpr chipset::Palette test_palette{0x000, 0xFFF, 0x700, 0xF00};
constexpr std::array test_colours{make_rgb(0, 0, 0), make_rgb(0xFF, 0xFF, 0xFF), make_rgb(0xEE, 0, 0),
                                  make_rgb(0xFF, 0, 0)};

/// Returns the hash of `picture`, after drawing it on a new monitor with no scrolling and no palette write.
u64 redraw_and_hash(const Picture& picture) {
    const Resolution resolution = picture.width == 416   ? Resolution::low
                                  : picture.width == 832 ? Resolution::medium
                                                         : Resolution::high;
    const bool is_monochrome = resolution == Resolution::high;
    const u32 plane_count = 4U >> static_cast<u32>(resolution);
    chipset::Monitor monitor;
    monitor.begin_frame(is_monochrome, 0, test_palette);
    for (u32 y = 0; y < picture.height; y += resolution == Resolution::medium ? 2 : 1) {
        Bytes line(208);
        for (u32 x = 0; x < picture.width; ++x) {
            if (picture.get_pixel(x, y) == test_colours[0]) continue;
            const auto index = std::ranges::find(test_colours, picture.get_pixel(x, y)) - test_colours.begin();
            for (u32 plane = 0; plane < std::min(plane_count, 2U); ++plane)
                line[(x / 16 * plane_count + plane) * 2 + x / 8 % 2] |=
                    static_cast<u8>((index >> plane & 1) << (7 - x % 8));
        }
        monitor.draw_line({.left_byte_count = static_cast<i16>(is_monochrome ? 0 : 24),
                           .right_byte_count = static_cast<i16>(is_monochrome ? 80 : 184),
                           .resolution = resolution},
                          line);
    }
    monitor.end_frame();
    REQUIRE((monitor.render_picture() == picture));
    return monitor.hash_picture();
}

/// The inputs of the first rows of a frame.
class RandomFrame {
public:
    explicit RandomFrame(bool is_monochrome) : is_monochrome_(is_monochrome) {
        for (u8& byte : ram_) byte = static_cast<u8>(random_());
        for (u16& colour : palette_) colour = pick_colour();
        for (chipset::Scanline& line : lines_) line = make_scanline();
    }

    /// Changes one input, which may or may not change the picture.
    void mutate_input() {
        switch (random_() % 4) {
        case 0: ram_[random_() % ram_.size()] ^= static_cast<u8>(1 << random_() % 8); break;
        case 1: palette_[random_() % 16] = pick_colour(); break;
        case 2: lines_[random_() % lines_.size()] = make_scanline(); break;
        default: {
            std::array<PaletteWrite, 3>& writes = writes_[random_() % writes_.size()];
            writes[random_() % 3] = {static_cast<int>(random_() % 512), pick({0U, 0U, 1U, 3U, 6U, 15U}), pick_colour()};
            std::ranges::stable_sort(writes, {}, &PaletteWrite::cycle);
        }
        }
    }

    void draw_frame(chipset::Monitor& monitor) const {
        monitor.begin_frame(is_monochrome_, 35, palette_);
        for (std::size_t row = 0; row < lines_.size(); ++row) {
            for (const auto [cycle, index, colour] : writes_[row]) monitor.change_colour(cycle, index, colour);
            monitor.draw_line(lines_[row], ram_);
        }
        monitor.change_colour(0, 0, 0);
        monitor.end_frame();
    }

private:
    struct PaletteWrite {
        int cycle;
        unsigned index;
        u16 colour;
    };

    template <typename Value>
    Value pick(std::initializer_list<Value> values) {
        return values.begin()[random_() % values.size()];
    }
    u16 pick_colour() { return test_palette[random_() % test_colours.size()]; }

    chipset::Scanline make_scanline() {
        // Some lines extend beyond the RAM.
        chipset::Scanline line{.address = static_cast<u32>(random_() % 150 * 2),
                               .scroll = pick<u8>({0, 0, 1, 8, 15}),
                               .resolution = Resolution::high};
        line.right_byte_count = is_monochrome_ ? pick<i16>({0, 80}) : pick<i16>({0, 54, 158, 160, 204, 226});
        if (is_monochrome_) return line;
        line.left_byte_count = pick<i16>({0, 2, 8, 16, 24});
        line.shift = pick<i8>({0, 0, -10, -8, -4, 1, 5});
        line.lacks_prefetch = line.scroll != 0 && random_() % 2 == 0;
        line.reaches_edge = random_() % 2 == 0;
        line.resolution = random_() % 6 == 0 ? Resolution::medium : Resolution::low;
        return line;
    }

    std::mt19937 random_{1};
    bool is_monochrome_;
    std::array<u8, 400> ram_{};
    chipset::Palette palette_{};
    std::array<chipset::Scanline, 3> lines_;
    std::array<std::array<PaletteWrite, 3>, 3> writes_{};
};

}  // namespace

TEST_CASE("a frame's hash depends on all of its pixels and on nothing else") {
    const bool is_monochrome = GENERATE(false, true);
    RandomFrame frame(is_monochrome);
    // One monitor draws every frame, so that it uses its cache.
    chipset::Monitor monitor;
    Picture previous_picture;
    u64 previous_hash = 0;
    int equal_count = 0;
    const int frame_count = is_monochrome ? 60 : 300;
    for (int index = 0; index < frame_count; ++index) {
        CAPTURE(is_monochrome, index);
        frame.mutate_input();
        frame.draw_frame(monitor);
        Picture picture = monitor.render_picture();
        const u64 hash = monitor.hash_picture();
        REQUIRE(hash == redraw_and_hash(picture));
        REQUIRE((hash == previous_hash) == (picture == previous_picture));
        equal_count += hash == previous_hash;
        previous_picture = std::move(picture);
        previous_hash = hash;
    }
    CHECK(equal_count > frame_count / 10);
    CHECK(equal_count < frame_count * 9 / 10);
}

TEST_CASE("each position and colour of a single pixel has a different hash") {
    chipset::Monitor monitor;
    chipset::Palette palette{};
    for (u16 index = 0; index < 16; ++index) palette[index] = index;
    std::vector<u64> hashes;
    for (u32 bit = 0; bit < 208 * 8; ++bit) {
        Bytes line(208);
        line[bit / 8] = static_cast<u8>(1 << bit % 8);
        monitor.begin_frame(false, 0, palette);
        monitor.draw_line({.left_byte_count = 24, .right_byte_count = 184}, line);
        monitor.end_frame();
        hashes.push_back(monitor.hash_picture());
    }
    std::ranges::sort(hashes);
    CHECK(std::ranges::adjacent_find(hashes) == hashes.end());
}

}  // namespace wick::test
