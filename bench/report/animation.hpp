#pragma once

#include <memory>

#include "support/picture.hpp"

namespace wick::bench::report {

/// Encodes a looping GIF incrementally. Each frame stores only the pixels that differ from the previous frame.
class GifEncoder {
public:
    GifEncoder();
    GifEncoder(const GifEncoder&) = delete;
    GifEncoder& operator=(const GifEncoder&) = delete;
    ~GifEncoder();

    /// Appends `picture` with a duration of `seconds`. It is scaled to the size of the first picture.
    void add_frame(Picture picture, double seconds);
    bool empty() const { return pending_picture_.pixels.empty(); }
    /// Returns the GIF file. Call it once, after adding at least one frame.
    Bytes finish();

private:
    class GifWriter;

    void flush_frame(int centiseconds);

    std::unique_ptr<GifWriter> writer_;
    Picture encoded_picture_;          ///< the result of decoding the frames that have been encoded
    Picture pending_picture_;          ///< buffered until its duration is known
    double pending_centiseconds_ = 0;  ///< the time that is not yet assigned to a frame
};

}  // namespace wick::bench::report
