#include "bench/testing/frame_hashes.hpp"

#include <array>
#include <charconv>

#include "bench/testing/diagnostic_ids.hpp"
#include "support/byte_order_mark.hpp"
#include "support/stable_hash.hpp"

namespace wick::bench::testing {
namespace {

std::string format_file_header(FrameKind kind, int version) {
    return fmt::format("{} {}", kind == FrameKind::video ? "wick-frames" : "wick-marker-frames", version);
}

/// Computes the hash of version 1 files. Each step is a bijection, so changing one item always changes it.
template <typename Item>
u64 compute_version_1_hash(const std::vector<Item>& items) {
    const auto add_item = [](u64 lane, Item item) { return (lane ^ lane >> 32 ^ item) * 0x9E3779B97F4A7C15; };
    // Item i goes to lane i % 4. Separate variables keep the lanes in registers.
    u64 first = 0, second = 0, third = 0, fourth = 0;
    std::size_t index = 0;
    for (; index + 4 <= items.size(); index += 4) {
        first = add_item(first, items[index]);
        second = add_item(second, items[index + 1]);
        third = add_item(third, items[index + 2]);
        fourth = add_item(fourth, items[index + 3]);
    }
    std::array lanes{first, second, third, fourth};
    for (; index < items.size(); ++index) lanes[index % 4] = add_item(lanes[index % 4], items[index]);
    u64 hash = items.size();
    for (const u64 lane : lanes) hash = mix_bits(hash ^ lane);
    return hash;
}

bool parse_unsigned(std::string_view text, int base, u64& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
    return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

void add_frame_sampler(session::RunRequest& request, const std::optional<session::Address>& marker,
                       session::RunRequest::FrameCallback callback) {
    if (marker) {
        request.arrival_probes.push_back({*marker, std::move(callback)});
        return;
    }
    request.first_captured_frame = request.first_complete_frame;
    request.add_frame_callback(
        [first_frame = request.first_complete_frame, callback = std::move(callback)](const Machine& machine) {
            if (machine.get_frame() > first_frame) callback(machine);
        });
}

FrameHashes::FrameHashes(FrameKind kind, const Path& path, std::string_view text) : kind_(kind) {
    const std::string file_header = format_file_header(kind, latest_version);
    const bool has_pictures = kind == FrameKind::video;
    text = strip_byte_order_mark(text);
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    for (u32 number = 0; number == 0 || !text.empty();) {
        const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(line.size());
        if (text.starts_with('\r')) text.remove_prefix(1);
        if (text.starts_with('\n')) text.remove_prefix(1);
        const std::vector<std::string_view> words = split(trim(line), ' ');
        Frame frame;
        u64 index = 0;
        if (++number == 1) {
            if (trim(line) == format_file_header(kind, 1)) version_ = 1;
            if (trim(line) == format_file_header(kind, version_)) continue;
        } else if (words.size() == (has_pictures ? 3U : 2U) && parse_unsigned(words[0], 10, index) &&
                   index == frames_.size() && parse_unsigned(words[1], 16, frame.memory) &&
                   (!has_pictures || parse_unsigned(words[2], 16, frame.picture))) {
            frames_.push_back(frame);
            continue;
        }
        const std::string expected_text =
            number == 1 ? fmt::format("'{}'", file_header)
                        : fmt::format("frame {} and its {}", frames_.size(), has_pictures ? "two hashes" : "hash");
        throw Error(diag::invalid_expected_file, Location{path.string(), number},
                    fmt::format("expected {}; run 'wick test --update' to regenerate the file", expected_text));
    }
}

void FrameHashes::add_frame(const VideoInterface& video) {
    const Bytes screen = video.encode_screen_file();
    Frame frame{.memory = version_ == 1 ? compute_version_1_hash(screen) : hash_bytes(screen)};
    if (kind_ == FrameKind::video)
        frame.picture = version_ == 1 ? compute_version_1_hash(video.get_picture().pixels) : video.hash_picture();
    frames_.push_back(frame);
}

Bytes FrameHashes::serialize() const {
    const auto format_line = [&](std::size_t index, Frame frame) {
        return kind_ == FrameKind::video ? fmt::format("{} {:016x} {:016x}\n", index, frame.memory, frame.picture)
                                         : fmt::format("{} {:016x}\n", index, frame.memory);
    };
    Bytes bytes = to_bytes(fmt::format("{}\n", format_file_header(kind_, version_)));
    bytes.reserve(bytes.size() + frames_.size() * format_line(frames_.size(), {}).size());
    for (std::size_t i = 0; i < frames_.size(); ++i) append(bytes, as_bytes(format_line(i, frames_[i])));
    return bytes;
}

}  // namespace wick::bench::testing
