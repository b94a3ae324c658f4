// The text format of expected sound, which docs/sound.md describes.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "bench/sound/track.hpp"
#include "support/files.hpp"

namespace wick::bench::sound {

Bytes format_sound_file(const SoundTrack& track);
/// Throws Error, located in `path`, at the first invalid line of `text`.
SoundTrack parse_sound_file(const Path& path, std::string_view text);

class SoundFileWriter;

/// Tests whether a recording formats to exactly the text of a file, in parts, so that its events need not be kept.
class SoundFileMatcher {
public:
    /// `text` must outlive the matcher. Only the start of `track` need be valid.
    SoundFileMatcher(std::string_view text, const SoundTrack& track);
    ~SoundFileMatcher();

    /// Returns whether the file continues with `events`, which are of whole frames that have no DMA block. After a
    /// mismatch, every call returns false.
    bool match_events(std::span<const SoundEvent> events) { return match_lines(events, {}); }
    /// Returns whether the file is that of the finished `track`, which has only the events that were not matched.
    bool match_end(const SoundTrack& track);

private:
    bool match_lines(std::span<const SoundEvent> events, std::span<const DmaBlock> blocks);

    std::unique_ptr<SoundFileWriter> writer_;
    std::string_view end_line_;
    std::string_view remaining_text_;
    bool has_mismatch_ = false;
};

}  // namespace wick::bench::sound
