#pragma once

#include <deque>
#include <optional>
#include <string_view>

#include "bench/session/run.hpp"
#include "support/files.hpp"

namespace wick::bench::testing {

enum class FrameKind : u8 {
    video,   ///< a video frame, with its screen memory at the end and its video output
    marker,  ///< an arrival at the frame marker, with screen memory only
};

/// Makes `request` call `callback` at each arrival at `marker`, or without a marker after each completely captured
/// frame.
void add_frame_sampler(session::RunRequest& request, const std::optional<session::Address>& marker,
                       session::RunRequest::FrameCallback callback);

/// The hashes of the consecutive frames of a run.
class FrameHashes {
public:
    struct Frame {
        u64 memory = 0;
        u64 picture = 0;  ///< 0 for FrameKind::marker
        bool operator==(const Frame&) const = default;
    };

    /// The version of the hash functions. Version 1 renders each picture, and is only for comparison with stored files.
    static constexpr int latest_version = 2;

    explicit FrameHashes(FrameKind kind, int version = latest_version) : kind_(kind), version_(version) {}
    /// Parses `text` in the format of `serialize`. Throws Error at the first invalid line.
    FrameHashes(FrameKind kind, const Path& path, std::string_view text);

    /// Adds the present frame. Call it from the callback of `add_frame_sampler`.
    void add_frame(const VideoInterface& video);
    FrameKind get_kind() const { return kind_; }
    int get_version() const { return version_; }
    const std::deque<Frame>& get_frames() const { return frames_; }
    Bytes serialize() const;

private:
    FrameKind kind_;
    int version_ = latest_version;
    std::deque<Frame> frames_;
};

}  // namespace wick::bench::testing
