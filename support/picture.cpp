#include "support/picture.hpp"

#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>

#include "support/diagnostic_ids.hpp"
#include "support/diagnostics.hpp"
#include "support/limits.hpp"

namespace wick {
namespace {

constexpr png_uint_32 colour_format = std::endian::native == std::endian::little ? PNG_FORMAT_BGRA : PNG_FORMAT_ARGB;

/// Owns libpng's state for reading a file in memory. Its simplified interface cannot disable gamma correction.
class PngReader {
public:
    explicit PngReader(ByteView file) : unread_(file) {
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, record_error, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (info == nullptr) throw std::bad_alloc();
        png_set_read_fn(png, this, read_bytes);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

    /// Calls `action`, which must own no object with a destructor, and converts a libpng error to Error.
    template <typename Action>
    void call_libpng(Action action) {
        // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp)
        if (setjmp(png_jmpbuf(png)) != 0) fail(diag::invalid_png, "the file is not a valid PNG: {}", error_message_);
        action();
    }

    Bytes read_rows(std::size_t row_size, u32 row_count) {
        Bytes samples(row_size * row_count);
        std::vector<png_bytep> rows(row_count);
        for (u32 row = 0; row < row_count; ++row) rows[row] = &samples[row * row_size];
        call_libpng([&] { png_read_image(png, rows.data()); });
        return samples;
    }

    std::vector<Colour> read_palette() const {
        png_colorp colours = nullptr;
        png_bytep alphas = nullptr;
        int colour_count = 0, alpha_count = 0;
        png_get_PLTE(png, info, &colours, &colour_count);
        png_get_tRNS(png, info, &alphas, &alpha_count, nullptr);
        std::vector<Colour> palette;
        for (int index = 0; index < colour_count; ++index) {
            const u32 alpha = index < alpha_count ? alphas[index] : 0xFF;
            palette.push_back(alpha << 24 |
                              (make_rgb(colours[index].red, colours[index].green, colours[index].blue) & 0xFFFFFF));
        }
        return palette;
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    [[noreturn]] static void record_error(png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->error_message_ = message;
        png_longjmp(png, 1);
    }

    static void read_bytes(png_structp png, png_bytep destination, std::size_t size) {
        ByteView& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
        if (size > unread.size()) png_error(png, "read beyond end of data");
        std::ranges::copy(unread.first(size), destination);
        unread = unread.subspan(size);
    }

    ByteView unread_;
    std::string error_message_;
};

}  // namespace

Bytes encode_png(const Picture& picture) {
    png_image image{.version = PNG_IMAGE_VERSION, .width = picture.width, .height = picture.height};
    image.format = colour_format;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    Bytes png(size);
    if (png_image_write_to_memory(&image, png.data(), &size, 0, picture.pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error(fmt::format("cannot encode a PNG: {}", image.message));
    }
    png.resize(size);
    return png;
}

Picture decode_png(ByteView png, IndexedColours* indexed) {
    PngReader reader(png);
    reader.call_libpng([&] { png_read_info(reader.png, reader.info); });
    const u32 width = png_get_image_width(reader.png, reader.info),
              height = png_get_image_height(reader.png, reader.info);
    if (std::size_t{width} * height > limits::picture_pixels) {
        fail(diag::invalid_png, "the PNG is {} x {} pixels, which exceeds the limit of {} pixels", width, height,
             limits::picture_pixels);
    }
    Picture picture(width, height);
    if (indexed == nullptr || png_get_color_type(reader.png, reader.info) != PNG_COLOR_TYPE_PALETTE) {
        // No gamma correction is requested: the samples are hardware colour levels, whatever the file's colour space.
        png_set_expand(reader.png);
        png_set_scale_16(reader.png);
        png_set_gray_to_rgb(reader.png);
        png_set_add_alpha(reader.png, 0xFF, PNG_FILLER_AFTER);
        const Bytes samples = reader.read_rows(std::size_t{width} * 4, height);
        for (std::size_t index = 0; index < picture.pixels.size(); ++index)
            picture.pixels[index] = std::rotr(load_be32(&samples[index * 4]), 8);
        return picture;
    }
    indexed->palette = reader.read_palette();
    png_set_packing(reader.png);
    indexed->indices = reader.read_rows(width, height);
    for (std::size_t index = 0; index < picture.pixels.size(); ++index) {
        const u8 colour_index = indexed->indices[index];
        if (colour_index >= indexed->palette.size()) {
            fail(diag::invalid_png, "the PNG uses the colour index {}, but its palette has {} colours", colour_index,
                 indexed->palette.size());
        }
        picture.pixels[index] = indexed->palette[colour_index];
    }
    return picture;
}

}  // namespace wick
