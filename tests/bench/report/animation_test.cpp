#include "bench/report/animation.hpp"

#include <gif_lib.h>

#include "tests/bench/programs.hpp"

using namespace wick;
using namespace wick::test;

namespace {

struct DecodedFrame {
    Picture picture;
    int centiseconds;
};

/// Decodes the GIF at `path` into complete frames.
std::vector<DecodedFrame> decode_gif(const Path& path) {
    const auto close_file = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
    const std::unique_ptr<GifFileType, decltype(close_file)> file(DGifOpenFileName(path.c_str(), nullptr), close_file);
    REQUIRE(file);
    REQUIRE(DGifSlurp(file.get()) == GIF_OK);
    std::vector<DecodedFrame> frames;
    Picture canvas(file->SWidth, file->SHeight, 0);
    for (int i = 0; i < file->ImageCount; ++i) {
        GraphicsControlBlock control{};
        DGifSavedExtensionToGCB(file.get(), i, &control);
        const GifImageDesc& area = file->SavedImages[i].ImageDesc;
        for (int pixel = 0; pixel < area.Width * area.Height; ++pixel) {
            const int index = file->SavedImages[i].RasterBits[pixel];
            if (index == control.TransparentColor) continue;
            const GifColorType colour = area.ColorMap->Colors[index];
            canvas.get_pixel(area.Left + pixel % area.Width, area.Top + pixel / area.Width) =
                make_rgb(colour.Red, colour.Green, colour.Blue);
        }
        frames.push_back({canvas, control.DelayTime});
    }
    return frames;
}

}  // namespace

TEST_CASE("an animation preserves the duration of each picture") {
    const Picture first(20, 10, make_rgb(1, 2, 3));
    Picture second = first;
    second.get_pixel(5, 6) = make_rgb(0, 0, 0);
    second.get_pixel(9, 7) = make_rgb(200, 0, 0);
    bench::report::GifEncoder animation;
    for (const Picture& picture : {first, first, first, second, first}) animation.add_frame(picture, 0.02);

    const TemporaryDirectory directory;
    const std::vector<DecodedFrame> frames = decode_gif(directory.write("a.gif", animation.finish()));
    REQUIRE(frames.size() == 3);
    CHECK((frames[0].picture == first && frames[1].picture == second && frames[2].picture == first));
    CHECK(frames[0].centiseconds == 6);
    CHECK(frames[1].centiseconds == 2);
}

TEST_CASE("a frame with all 512 colours of an ST is quantised with an error of at most one level") {
    Picture picture(512, 1);
    for (u32 x = 0; x < 512; ++x) picture.get_pixel(x, 0) = make_rgb((x >> 6) * 34, (x >> 3 & 7) * 34, (x & 7) * 34);
    bench::report::GifEncoder animation;
    animation.add_frame(picture, 0.02);

    const TemporaryDirectory directory;
    const Picture decoded = decode_gif(directory.write("a.gif", animation.finish())).front().picture;
    int max_error = 0;
    for (u32 x = 0; x < 512; ++x) {
        for (const int shift : {0, 8, 16}) {
            const auto get_component = [&](const Picture& image) {
                return static_cast<int>(image.get_pixel(x, 0) >> shift & 0xFF);
            };
            max_error = std::max(max_error, std::abs(get_component(decoded) - get_component(picture)));
        }
    }
    CHECK(max_error == 34);
}

TEST_CASE("wick run --record records the same frames as screenshots, at the machine's speed") {
    const TemporaryDirectory directory;
    directory.write("p.asm",
                    " org $8000\n ei\nlap: halt\n ld hl,$5800\n inc (hl)\n ld a,(hl)\n out ($fe),a\n jr lap\n");
    check_output(directory.run("wick run p.asm --frames 12 --record a.gif --record-from 2"), 0);
    check_output(directory.run("wick run p.asm --frames 3 --screenshot first.png"), 0);
    check_output(directory.run("wick run p.asm --frames 12 --screenshot last.png"), 0);
    const std::vector<DecodedFrame> frames = decode_gif(directory / "a.gif");
    REQUIRE(frames.size() == 10);
    CHECK((frames.front().picture == decode_png(directory.read("first.png"))));
    CHECK((frames.back().picture == decode_png(directory.read("last.png"))));
    CHECK(frames.back().centiseconds == 2);
}
