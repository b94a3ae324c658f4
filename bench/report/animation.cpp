#include "bench/report/animation.hpp"

#include <gif_lib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <deque>
#include <limits>
#include <stdexcept>
#include <unordered_map>

namespace wick::bench::report {
namespace {

/// In centiseconds. Browsers replace a shorter frame delay with a much longer one.
constexpr int min_delay = 2;
constexpr int max_delay = 0xFFFF;
constexpr u8 transparent_index = 0;
constexpr std::size_t max_palette_size = 256;

/// The part of a frame that differs from the one before.
struct Patch {
    u32 left = 0, top = 0, width = 1, height = 1;
    std::vector<Colour> palette{0};
    Bytes indices;
};

Picture scale_picture(const Picture& picture, u32 width, u32 height) {
    Picture result(width, height);
    for (u32 y = 0; y < height; ++y) {
        for (u32 x = 0; x < width; ++x) {
            result.get_pixel(x, y) = picture.get_pixel(x * picture.width / width, y * picture.height / height);
        }
    }
    return result;
}

int compute_colour_distance(Colour a, Colour b) {
    int sum = 0;
    for (const int shift : {0, 8, 16}) {
        const int difference = static_cast<int>(a >> shift & 0xFF) - static_cast<int>(b >> shift & 0xFF);
        sum += difference * difference;
    }
    return sum;
}

/// Fills `palette` and returns the index of each colour. Uses farthest-point selection: it repeatedly adds the colour
/// that is most distant from the palette. If the palette is full, each remaining colour maps to the nearest entry.
std::unordered_map<Colour, u8> choose_palette(const std::vector<Colour>& used_colours, std::vector<Colour>& palette) {
    std::unordered_map<Colour, u8> colour_indices;
    std::vector<int> distances(used_colours.size(), std::numeric_limits<int>::max());
    while (palette.size() < std::min(max_palette_size, used_colours.size() + 1)) {
        const Colour chosen = used_colours[std::ranges::max_element(distances) - distances.begin()];
        for (std::size_t i = 0; i < used_colours.size(); ++i) {
            if (compute_colour_distance(used_colours[i], chosen) >= distances[i]) continue;
            distances[i] = compute_colour_distance(used_colours[i], chosen);
            colour_indices[used_colours[i]] = static_cast<u8>(palette.size());
        }
        palette.push_back(chosen);
    }
    return colour_indices;
}

/// Returns the bounding rectangle of the pixels that differ between `previous` and `current`, which have equal sizes.
Patch make_patch(const Picture& previous, const Picture& current) {
    u32 left = current.width, right = 0, top = current.height, bottom = 0;
    std::vector<Colour> used_colours;
    for (u32 y = 0; y < current.height; ++y) {
        const Colour* row = &current.pixels[std::size_t{y} * current.width];
        const Colour* previous_row = &previous.pixels[std::size_t{y} * current.width];
        if (std::equal(row, row + current.width, previous_row)) continue;
        top = std::min(top, y);
        bottom = y;
        for (u32 x = 0; x < current.width; ++x) {
            if (row[x] == previous_row[x]) continue;
            left = std::min(left, x);
            right = std::max(right, x);
            if (!used_colours.empty() && used_colours.back() == row[x]) continue;
            const auto position = std::ranges::lower_bound(used_colours, row[x]);
            if (position == used_colours.end() || *position != row[x]) used_colours.insert(position, row[x]);
        }
    }
    if (used_colours.empty()) return {.indices = {transparent_index}};

    Patch patch{left, top, right - left + 1, bottom - top + 1};
    const std::unordered_map<Colour, u8> colour_indices = choose_palette(used_colours, patch.palette);
    patch.indices.reserve(std::size_t{patch.width} * patch.height);
    for (u32 y = top; y <= bottom; ++y) {
        for (u32 x = left; x <= right; ++x) {
            patch.indices.push_back(current.get_pixel(x, y) == previous.get_pixel(x, y)
                                        ? transparent_index
                                        : colour_indices.at(current.get_pixel(x, y)));
        }
    }
    return patch;
}

}  // namespace

class GifEncoder::GifWriter {
public:
    GifWriter(u32 width, u32 height) : file_(EGifOpen(&chunks_, append_output, nullptr), close_file) {
        check_status(file_ ? GIF_OK : GIF_ERROR);
        EGifSetGifVersion(file_.get(), true);
        check_status(EGifPutScreenDesc(file_.get(), static_cast<int>(width), static_cast<int>(height), 8, 0, nullptr));
        constexpr std::array<u8, 3> infinite_loop_block{1, 0, 0};
        check_status(EGifPutExtensionLeader(file_.get(), APPLICATION_EXT_FUNC_CODE));
        check_status(EGifPutExtensionBlock(file_.get(), 11, "NETSCAPE2.0"));
        check_status(EGifPutExtensionBlock(file_.get(), 3, infinite_loop_block.data()));
        check_status(EGifPutExtensionTrailer(file_.get()));
    }

    void write_frame(Patch patch, int centiseconds) {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, transparent_index};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check_status(EGifPutExtension(file_.get(), GRAPHICS_EXT_FUNC_CODE, 4, extension.data()));

        std::vector<GifColorType> colours(std::max<std::size_t>(std::bit_ceil(patch.palette.size()), 2));
        std::ranges::transform(patch.palette, colours.begin(), [](Colour colour) {
            return GifColorType{static_cast<u8>(colour >> 16), static_cast<u8>(colour >> 8), static_cast<u8>(colour)};
        });
        const ColorMapObject map{static_cast<int>(colours.size()), std::countr_zero(colours.size()), false,
                                 colours.data()};
        check_status(EGifPutImageDesc(file_.get(), static_cast<int>(patch.left), static_cast<int>(patch.top),
                                      static_cast<int>(patch.width), static_cast<int>(patch.height), false, &map));
        check_status(EGifPutLine(file_.get(), patch.indices.data(), static_cast<int>(patch.indices.size())));
    }

    Bytes finish() {
        file_.reset();
        Bytes bytes;
        bytes.reserve(chunks_.size() * chunk_size);
        for (; !chunks_.empty(); chunks_.pop_front()) append(bytes, chunks_.front());
        return bytes;
    }

private:
    /// The output is stored in chunks, because reallocating a single buffer would double the peak memory use.
    using Chunks = std::deque<Bytes>;
    static constexpr std::size_t chunk_size = std::size_t{256} << 10;

    static int append_output(GifFileType* file, const GifByteType* data, int size) {
        Chunks& chunks = *static_cast<Chunks*>(file->UserData);
        const ByteView bytes(data, static_cast<std::size_t>(size));
        if (chunks.empty() || chunks.back().size() + bytes.size() > chunk_size)
            chunks.emplace_back().reserve(chunk_size);
        append(chunks.back(), bytes);
        return size;
    }
    static void close_file(GifFileType* file) { EGifCloseFile(file, nullptr); }
    static void check_status(int status) {
        if (status != GIF_OK) throw std::logic_error("giflib failed to encode a frame in memory");
    }

    Chunks chunks_;
    std::unique_ptr<GifFileType, void (*)(GifFileType*)> file_;
};

GifEncoder::GifEncoder() = default;
GifEncoder::~GifEncoder() = default;

void GifEncoder::add_frame(Picture picture, double seconds) {
    if (empty()) {
        writer_ = std::make_unique<GifWriter>(picture.width, picture.height);
        encoded_picture_ = Picture(picture.width, picture.height, 0);
    } else if (picture.width != encoded_picture_.width || picture.height != encoded_picture_.height) {
        picture = scale_picture(picture, encoded_picture_.width, encoded_picture_.height);
    }
    // Above 50 frames per second, a frame shorter than `min_delay` is dropped and its time is added to the next.
    const auto centiseconds = static_cast<int>(std::lround(pending_centiseconds_));
    if (centiseconds >= max_delay - min_delay || (centiseconds >= min_delay && picture != pending_picture_)) {
        flush_frame(centiseconds);
    }
    pending_picture_ = std::move(picture);
    pending_centiseconds_ += seconds * 100;
}

void GifEncoder::flush_frame(int centiseconds) {
    writer_->write_frame(make_patch(encoded_picture_, pending_picture_), centiseconds);
    encoded_picture_ = pending_picture_;
    pending_centiseconds_ -= centiseconds;
}

Bytes GifEncoder::finish() {
    flush_frame(std::max(static_cast<int>(std::lround(pending_centiseconds_)), min_delay));
    return writer_->finish();
}

}  // namespace wick::bench::report
