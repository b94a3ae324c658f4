#include "bench/sound/sound_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/range/iterator_range_core.hpp>
#include <boost/spirit/home/x3/numeric/int.hpp>
#include <boost/spirit/home/x3/numeric/uint.hpp>
#include <charconv>
#include <cstdlib>
#include <span>
#include <utility>

#include "assembler/parser/x3.hpp"
#include "bench/sound/diagnostic_ids.hpp"
#include "support/byte_order_mark.hpp"
#include "support/diagnostics.hpp"

namespace wick::bench::sound {
namespace {

namespace x3 = boost::spirit::x3;

struct StreamFormat {
    std::string_view name;
    u32 value_mask;
};

/// One stream for each of the SoundRegisters, and then one for the checksums of the DMA blocks.
constexpr u8 dma_stream_index = sound_register::count;
constexpr std::array<StreamFormat, dma_stream_index + 1> stream_formats{{
    {"al", 0xFF},     {"ah", 0x0F},    {"bl", 0xFF},   {"bh", 0x0F},   {"cl", 0xFF},         {"ch", 0x0F},
    {"np", 0x1F},     {"mx", 0xFF},    {"av", 0x1F},   {"bv", 0x1F},   {"cv", 0x1F},         {"el", 0xFF},
    {"eh", 0xFF},     {"es", 0x0F},    {"beep", 3},    {"mix", 3},     {"bass", 0x0F},       {"treble", 0x0F},
    {"master", 0x3F}, {"right", 0x1F}, {"left", 0x1F}, {"mode", 0x83}, {"dma", 0xFFFF'FFFF},
}};

}  // namespace

/// The last two values of a stream. A change back to `previous` is written without its value.
struct StreamHistory {
    u32 current = 0;
    u32 previous = 0;
    void add_value(u32 value) { previous = std::exchange(current, value); }
};
using StreamHistories = std::array<StreamHistory, stream_formats.size()>;

namespace {

StreamHistories make_histories(const SoundRegisters& registers) {
    StreamHistories histories{};
    for (std::size_t i = 0; i < registers.size(); ++i) histories[i] = {registers[i], registers[i]};
    return histories;
}

std::string format_position(const SoundTrack& track, i64 frame, Cycles clock) {
    return fmt::format("{}@{}", frame, clock - frame * track.cycles_per_frame);
}

/// Returns the header in three parts, of which only the second depends on the end of the recording.
std::array<std::string, 3> format_header(const SoundTrack& track) {
    std::string initial = "initial";
    for (std::size_t i = 0; i < track.initial_registers.size(); ++i) {
        if (const u8 value = track.initial_registers[i])
            initial += fmt::format(" {}={:x}", stream_formats[i].name, value);
    }
    return {fmt::format("wick-sound 1\nmachine {}\nframe-length {}\nstart {}\n", to_name(track.model),
                        track.cycles_per_frame, format_position(track, track.first_frame, track.start_clock)),
            fmt::format("end {}\n", format_position(track, track.last_frame, track.end_clock)), initial + '\n'};
}

bool consume_text(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

}  // namespace

/// Formats the lines of a track's frames. A passing test does this for every event, so it writes through a pointer,
/// without fmt.
class SoundFileWriter {
public:
    explicit SoundFileWriter(const SoundTrack& track)
        : cycles_per_frame_(track.cycles_per_frame), histories_(make_histories(track.initial_registers)) {}

    /// Calls `output` with the line of each frame, which may be empty, until it returns false. Returns false if it
    /// does.
    template <typename Output>
    bool write_lines(std::span<const SoundEvent> events, std::span<const DmaBlock> blocks, Output output) {
        while (!events.empty() || !blocks.empty()) {
            const u32 frame = std::min(events.empty() ? ~0U : events[0].frame, blocks.empty() ? ~0U : blocks[0].frame);
            if (!output(format_frame(frame, take_frame(events, frame), take_frame(blocks, frame)))) return false;
        }
        return true;
    }

private:
    /// Removes the leading items of `frame` from `items`, and returns them.
    template <typename Item>
    static std::span<Item> take_frame(std::span<Item>& items, u32 frame) {
        const auto end = std::ranges::find_if(items, [&](const Item& item) { return item.frame != frame; });
        const std::span<Item> frame_items(items.begin(), end);
        items = items.subspan(frame_items.size());
        return frame_items;
    }

    [[gnu::flatten]] std::string_view format_frame(u32 frame, std::span<const SoundEvent> events,
                                                   std::span<const DmaBlock> blocks) {
        constexpr std::size_t max_change_size = 64;
        line_.resize(std::max(line_.size(), (events.size() + blocks.size() + 1) * max_change_size));
        position_ = line_.data();
        write_number<10>(frame);
        char* const streams_start = position_;
        const Cycles frame_clock = frame * cycles_per_frame_;
        u32 remaining_mask = 0;
        for (const SoundEvent& event : events) remaining_mask |= 1U << event.register_index;
        for (; remaining_mask != 0; remaining_mask &= remaining_mask - 1) {
            begin_stream(static_cast<u8>(std::countr_zero(remaining_mask)), frame_clock);
            for (const SoundEvent& event : events) {
                if (event.register_index == stream_index_) write_change(event.clock, event.value);
            }
            finish_repeat();
        }
        begin_stream(dma_stream_index, frame_clock);
        for (const DmaBlock& block : blocks) {
            if (!block.is_partial) write_change(block.clock, block.checksum);
        }
        finish_repeat();
        if (position_ == streams_start) return {};
        *position_++ = '\n';
        return {line_.data(), position_};
    }

    void begin_stream(u8 index, Cycles frame_clock) {
        stream_index_ = index;
        clock_ = frame_clock;
        is_first_change_ = true;
    }

    void write_change(Cycles clock, u32 value) {
        StreamHistory& history = histories_[stream_index_];
        const Cycles interval = clock - std::exchange(clock_, clock);
        const bool is_toggle = !is_first_change_ && value == history.previous;
        history.add_value(value);
        if (is_toggle && repeat_count_ != 0 && interval == repeated_interval_)
            return static_cast<void>(++repeat_count_);
        finish_repeat();
        if (std::exchange(is_first_change_, false)) {
            *position_++ = ' ';
            for (const char c : stream_formats[stream_index_].name) *position_++ = c;
            *position_++ = '@';
        } else {
            *position_++ = '+';
        }
        write_number<10>(interval);
        if (is_toggle) {
            repeated_interval_ = interval;
            repeat_count_ = 1;
        } else {
            *position_++ = '=';
            write_number<16>(value);
        }
    }

    void finish_repeat() {
        const i64 count = std::exchange(repeat_count_, 0);
        if (count <= 1) return;
        *position_++ = '*';
        write_number<10>(count);
    }

    template <int Base>
    [[gnu::flatten]] void write_number(i64 number) {
        constexpr int max_digit_count = 20;
        position_ = std::to_chars(position_, position_ + max_digit_count, number, Base).ptr;
    }

    Cycles cycles_per_frame_;
    StreamHistories histories_;
    std::vector<char> line_;
    char* position_ = nullptr;
    u8 stream_index_ = 0;
    bool is_first_change_ = true;
    Cycles clock_ = 0;
    Cycles repeated_interval_ = 0;
    i64 repeat_count_ = 0;
};

namespace {

/// Receives the values that the grammar matches, and builds a track. Each method returns false for an invalid value.
class SoundTrackBuilder {
public:
    static constexpr i64 max_frame = 1 << 30;
    static constexpr Cycles max_cycles = Cycles{1} << 48;

    bool set_model(std::string_view name) {
        const std::optional model = parse_name<Model>(model_names, name);
        if (model) track.model = *model;
        return model.has_value();
    }
    bool set_frame_length(Cycles cycles) {
        track.cycles_per_frame = cycles;
        return cycles >= 1 << 14 && cycles <= 1 << 18;
    }
    bool set_frame(i64 frame) { return frame >= std::exchange(frame_, frame) && frame <= max_frame; }
    bool set_cycle(Cycles cycle) {
        if (cycle < -max_cycles || cycle > max_cycles) return false;
        clock_ = frame_ * track.cycles_per_frame + cycle;
        return true;
    }
    bool set_start(Cycles cycle) {
        if (!set_cycle(cycle)) return false;
        track.first_frame = frame_;
        track.start_clock = clock_;
        return true;
    }
    bool set_end(Cycles cycle) {
        if (!set_cycle(cycle)) return false;
        track.last_frame = std::exchange(frame_, track.first_frame);
        track.end_clock = clock_;
        return track.end_clock >= track.start_clock;
    }
    bool select_stream(std::string_view name) {
        stream_index_ =
            static_cast<u8>(std::ranges::find(stream_formats, name, &StreamFormat::name) - stream_formats.begin());
        return stream_index_ < stream_formats.size();
    }
    /// A line has at most one field for each stream.
    bool start_stream(std::string_view name) {
        return select_stream(name) && !std::exchange(line_has_stream_[stream_index_], true);
    }
    bool set_initial_value(u32 value) {
        if (stream_index_ == dma_stream_index || !is_valid_value(value)) return false;
        track.initial_registers[stream_index_] = static_cast<u8>(value);
        histories_ = make_histories(track.initial_registers);
        return true;
    }
    bool set_interval(Cycles interval) {
        interval_ = interval;
        return interval >= 0 && interval <= max_cycles;
    }
    bool add_change(u32 value) {
        clock_ += interval_;
        return add_value(value);
    }
    bool add_toggles(i64 count) {
        if (count < 1 || !check_event_limit(count)) return false;
        for (; count != 0; --count) {
            if (!add_change(histories_[stream_index_].previous)) return false;
        }
        return true;
    }
    bool add_value(u32 value) {
        const bool is_in_recording = clock_ >= track.start_clock - track.cycles_per_frame &&
                                     clock_ <= track.end_clock + track.cycles_per_frame && frame_ <= track.last_frame;
        if (!is_in_recording || !is_valid_value(value) || !check_event_limit(1)) return false;
        histories_[stream_index_].add_value(value);
        if (stream_index_ == dma_stream_index) {
            const bool is_ordered = track.dma_blocks.empty() || clock_ >= track.dma_blocks.back().clock;
            track.dma_blocks.push_back({clock_, static_cast<u32>(frame_), value});
            return is_ordered;
        }
        track.events.push_back({clock_, static_cast<u32>(frame_), stream_index_, static_cast<u8>(value)});
        return line_start_index_ == 0 || clock_ >= track.events[line_start_index_ - 1].clock;
    }
    /// Merges the events of the stream that has just ended with the earlier streams of its line.
    void finish_stream() {
        const auto first = track.events.begin();
        std::ranges::inplace_merge(first + line_start_index_, first + stream_start_index_, track.events.end(), {},
                                   &SoundEvent::clock);
        stream_start_index_ = std::ssize(track.events);
    }
    void finish_line() {
        line_start_index_ = std::ssize(track.events);
        line_has_stream_ = {};
    }

    SoundTrack track;
    bool exceeds_event_limit = false;

private:
    bool check_event_limit(i64 added_count) {
        const std::size_t count = std::max(track.events.size(), track.dma_blocks.size());
        exceeds_event_limit |= std::cmp_greater(added_count, limits::sound_events - count);
        return !exceeds_event_limit;
    }
    bool is_valid_value(u32 value) const { return (value & ~stream_formats[stream_index_].value_mask) == 0; }

    StreamHistories histories_{};
    std::array<bool, stream_formats.size()> line_has_stream_{};
    std::ptrdiff_t line_start_index_ = 0, stream_start_index_ = 0;
    i64 frame_ = 0;
    Cycles clock_ = 0, interval_ = 0;
    u8 stream_index_ = 0;
};

constexpr bool is_name_char(char c) { return is_letter(c) || is_digit(c); }

/// Parses all of `text` into `builder`. Throws x3::expectation_failure at the first error.
void parse_sound_text(std::string_view text, SoundTrackBuilder& builder) {
    using assembler::parser::make_rule;
    using Builder = SoundTrackBuilder;
    const auto call = [&builder]<typename Value>(bool (Builder::*method)(Value)) {
        return [&builder, method](const auto& context) {
            const auto& attribute = x3::_attr(context);
            if constexpr (std::is_same_v<Value, std::string_view>) {
                x3::_pass(context) = (builder.*method)({attribute.begin(), attribute.end()});
            } else {
                x3::_pass(context) = (builder.*method)(attribute);
            }
        };
    };
    const auto space = +assembler::parser::blank_char;
    const auto line_end = make_rule("the end of the line", +(*assembler::parser::blank_char >> x3::eol) |
                                                               (*assembler::parser::blank_char >> x3::eoi));
    const auto name = x3::raw[+assembler::parser::CharClassParser<is_name_char>()];
    const auto number = x3::int_parser<i64>();
    const auto value = x3::uint_parser<u32, 16>();
    const auto frame = number[call(&Builder::set_frame)];
    const auto stream_name = name[call(&Builder::select_stream)];

    const auto version = make_rule("'wick-sound 1'", x3::lit("wick-sound 1") >> line_end);
    const auto machine = make_rule("'machine NAME'", "machine" >> space >> name[call(&Builder::set_model)] >> line_end);
    const auto frame_length = make_rule(
        "'frame-length CYCLES'", "frame-length" >> space >> number[call(&Builder::set_frame_length)] >> line_end);
    const auto start = make_rule("'start FRAME@CYCLE'",
                                 "start" >> space >> frame >> '@' >> number[call(&Builder::set_start)] >> line_end);
    const auto end =
        make_rule("'end FRAME@CYCLE'", "end" >> space >> frame >> '@' >> number[call(&Builder::set_end)] >> line_end);
    const auto initial =
        make_rule("'initial' and a list of REGISTER=VALUE",
                  "initial" >> *(space >> stream_name >> '=' >> value[call(&Builder::set_initial_value)]) >> line_end);

    const auto change =
        make_rule("an interval within the recording, and '=VALUE', '*COUNT' or neither",
                  number[call(&Builder::set_interval)] >>
                      (('=' >> value[call(&Builder::add_change)]) | ('*' >> number[call(&Builder::add_toggles)]) |
                       (!(x3::lit('=') | '*') >> x3::attr(i64{1})[call(&Builder::add_toggles)])));
    const auto first_change =
        make_rule("REGISTER@CYCLE=VALUE, with a time within the recording and a value that fits",
                  name[call(&Builder::start_stream)] >> '@' >> number[call(&Builder::set_cycle)] >> '=' >>
                      value[call(&Builder::add_value)]);
    const auto stream = (x3::eps > first_change > *('+' > change))[([&builder] { builder.finish_stream(); })];
    const auto frame_line =
        (x3::eps > make_rule("a frame number, in ascending order", frame) > *(space >> !(x3::eol | x3::eoi) >> stream) >
         line_end)[([&builder] { builder.finish_line(); })];

    const auto file = x3::eps > version > machine > frame_length > start > end > initial >
                      *(!(*assembler::parser::blank_char >> x3::eoi) >> frame_line);
    const char* position = text.data();
    file.parse(position, position + text.size(), x3::unused, x3::unused, x3::unused);
}

}  // namespace

Bytes format_sound_file(const SoundTrack& track) {
    Bytes file;
    const auto append_text = [&](std::string_view text) {
        append(file, as_bytes(text));
        return true;
    };
    std::ranges::for_each(format_header(track), append_text);
    SoundFileWriter(track).write_lines(track.events, track.dma_blocks, append_text);
    return file;
}

SoundFileMatcher::SoundFileMatcher(std::string_view text, const SoundTrack& track)
    : writer_(std::make_unique<SoundFileWriter>(track)), remaining_text_(text) {
    const auto [start, end, initial] = format_header(track);
    has_mismatch_ = !consume_text(remaining_text_, start);
    end_line_ = remaining_text_.substr(0, remaining_text_.find('\n') + 1);
    remaining_text_.remove_prefix(end_line_.size());
    has_mismatch_ |= !consume_text(remaining_text_, initial);
}

SoundFileMatcher::~SoundFileMatcher() = default;

bool SoundFileMatcher::match_lines(std::span<const SoundEvent> events, std::span<const DmaBlock> blocks) {
    const auto match_line = [&](std::string_view line) { return consume_text(remaining_text_, line); };
    has_mismatch_ = has_mismatch_ || !writer_->write_lines(events, blocks, match_line);
    return !has_mismatch_;
}

bool SoundFileMatcher::match_end(const SoundTrack& track) {
    return match_lines(track.events, track.dma_blocks) && remaining_text_.empty() &&
           end_line_ == format_header(track)[1];
}

SoundTrack parse_sound_file(const Path& path, std::string_view text) {
    text = strip_byte_order_mark(text);
    SoundTrackBuilder builder;
    try {
        parse_sound_text(text, builder);
    } catch (const x3::expectation_failure<const char*>& failure) {
        const auto line = static_cast<u32>(std::count(text.data(), failure.where(), '\n') + 1);
        if (builder.exceeds_event_limit) {
            throw Error(diag::sound_limit, Location{path.string(), line},
                        fmt::format("the sound exceeds the limit of {} changes", format_number(limits::sound_events)));
        }
        throw Error(diag::invalid_sound_file, Location{path.string(), line},
                    fmt::format("expected {}; run 'wick test --update' to regenerate the file", failure.which()));
    }
    return std::move(builder.track);
}

}  // namespace wick::bench::sound
