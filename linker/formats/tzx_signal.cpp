#include "linker/formats/tzx_signal.hpp"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "linker/formats/deflate.hpp"
#include "support/limits.hpp"

namespace wick::linker::formats {
namespace {

using object::TapeEdge;
using SegmentKind = object::TapeSegment::Kind;

/// Reads the definitions of `symbol_count` symbols, of at most `max_pulse_count` pulses each.
std::vector<std::vector<object::TapePulse>> read_tzx_symbols(ByteReader& reader, u32 symbol_count,
                                                             u32 max_pulse_count) {
    std::vector<std::vector<object::TapePulse>> symbols(symbol_count);
    for (std::vector<object::TapePulse>& pulses : symbols) {
        const auto first_edge = static_cast<TapeEdge>(reader.read_u8("a symbol") & 3);
        const ByteView lengths = reader.read_bytes(u64{max_pulse_count} * 2, "a symbol");
        for (std::size_t i = 0; i < lengths.size() && load_le16(&lengths[i]) != 0; i += 2)
            pulses.push_back({load_le16(&lengths[i]), i == 0 ? first_edge : TapeEdge::toggle});
    }
    return symbols;
}

}  // namespace

void TzxSignalBuilder::count_size(std::size_t size) {
    unpacked_size_ += size;
    if (unpacked_size_ <= limits::unpacked_size) return;
    fail_at_offset(diag::unpacked_size_limit, block_offset_,
                   "the tape's signal, with its loops and jumps, exceeds the unpacked size limit of {} MiB",
                   limits::unpacked_size >> 20);
}

void TzxSignalBuilder::add_segment(object::TapeSegment segment) {
    count_size(sizeof segment + segment.pulse_count / 16);
    segment.block_number = block_number_;
    tape_.signal.push_back(segment);
}

void TzxSignalBuilder::add_pulse(object::TapePulse pulse) {
    count_size(2);
    if (tape_.signal.empty() || tape_.signal.back().kind != SegmentKind::pulses ||
        tape_.signal.back().block_number != block_number_)
        add_segment({.kind = SegmentKind::pulses, .index = static_cast<u32>(tape_.pulses.size())});
    ++tape_.signal.back().pulse_count;
    tape_.pulses.push_back(pulse);
}

/// In a long series of pauses and stops, each is merged with the last of its kind, because a deck searches the series.
void TzxSignalBuilder::add_silence(SegmentKind kind, u32 milliseconds) {
    constexpr std::size_t max_series_length = 16;
    constexpr u32 max_pause_length = 0x7FFF'FFFF;
    if (kind != SegmentKind::stop_48k) set_level_after_pause();
    count_size(sizeof(object::TapeSegment));
    auto series = tape_.signal | std::views::reverse |
                  std::views::take_while([](const auto& segment) { return segment.kind >= SegmentKind::pause; });
    const auto last = std::ranges::find(series, kind, &object::TapeSegment::kind);
    if (last != series.end() && std::cmp_greater_equal(std::ranges::distance(series), max_series_length)) {
        last->pulse_length =
            std::min(last->pulse_length + milliseconds * tape_cycles_per_millisecond, max_pause_length);
    } else if (kind == SegmentKind::pause) {
        formats::add_pause(tape_, milliseconds, block_number_);
    } else {
        add_segment({.kind = kind});
    }
}

void TzxSignalBuilder::add_pause(u32 milliseconds) {
    if (milliseconds != 0) add_silence(SegmentKind::pause, milliseconds);
}

void TzxSignalBuilder::set_level_after_pause() {
    next_edge_ = has_direct_recording_ ? TapeEdge::low : TapeEdge::toggle;
}

/// The next pulse toggles the level, so this precedes it with a pulse of no length at the opposite level.
void TzxSignalBuilder::apply_next_edge() {
    const TapeEdge edge = std::exchange(next_edge_, TapeEdge::toggle);
    if (edge == TapeEdge::toggle) return;
    add_pulse({0, edge == TapeEdge::none ? TapeEdge::toggle : edge == TapeEdge::low ? TapeEdge::high : TapeEdge::low});
}

void TzxSignalBuilder::add_data(ByteView data, const TapeBlockTiming& timing, u32 pause_milliseconds) {
    count_size(data.size() + 4 * sizeof(object::TapeSegment) + timing.pilot_count / 16);
    const std::size_t first_index = tape_.signal.size();
    apply_next_edge();
    tape_.blocks.emplace_back(data.begin(), data.end());
    add_block_signal(tape_, static_cast<u32>(tape_.blocks.size() - 1), timing, block_number_);
    if (first_index < tape_.signal.size()) tape_.signal[first_index].is_standard = tape_.signal.back().is_standard;
    if (data.empty()) tape_.blocks.pop_back();
    add_pause(pause_milliseconds);
}

void TzxSignalBuilder::add_block(TzxBlock block) {
    block_offset_ = block.offset;
    block_number_ = block.number;
    count_size(1);
    ByteReader& fields = block.fields;
    switch (block.id) {
    case TzxBlockId::standard_data: {
        const ByteView data = block.data.read_remaining();
        return add_data(data, get_standard_timing(data), fields.read_le16());
    }
    case TzxBlockId::turbo_data: {
        const TapeBlockTiming timing{fields.read_le16(), fields.read_le16(), fields.read_le16(), fields.read_le16(),
                                     fields.read_le16(), fields.read_le16(), fields.read_u8()};
        return add_data(block.data.read_remaining(), timing, fields.read_le16());
    }
    case TzxBlockId::pure_data: {
        const TapeBlockTiming timing{0, 0, 0, fields.read_le16(), fields.read_le16(), 0, fields.read_u8()};
        return add_data(block.data.read_remaining(), timing, fields.read_le16());
    }
    case TzxBlockId::pure_tone: {
        apply_next_edge();
        const u32 length = fields.read_le16();
        return add_segment({.pulse_count = fields.read_le16(), .pulse_length = length});
    }
    case TzxBlockId::pulse_sequence:
        apply_next_edge();
        while (block.data.get_remaining_size() != 0) add_pulse({block.data.read_le16()});
        return;
    case TzxBlockId::direct_recording: return add_direct_recording(block);
    case TzxBlockId::csw_recording: return add_csw_recording(block.data);
    case TzxBlockId::generalised_data: return add_generalised_data(block.data);
    case TzxBlockId::pause: {
        const u32 milliseconds = fields.read_le16();
        return add_silence(milliseconds != 0 ? SegmentKind::pause : SegmentKind::stop, milliseconds);
    }
    case TzxBlockId::stop_48k: return add_silence(SegmentKind::stop_48k);
    case TzxBlockId::signal_level:
        next_edge_ = block.data.read_u8("the signal level") != 0 ? TapeEdge::high : TapeEdge::low;
        return;
    default: return;
    }
}

void TzxSignalBuilder::add_direct_recording(TzxBlock& block) {
    const u32 sample_length = block.fields.read_le16(), pause_milliseconds = block.fields.read_le16();
    const u32 last_byte_bit_count = std::min<u32>(block.fields.read_u8(), 8);
    const ByteView samples = block.data.read_remaining();
    count_size(samples.size());
    const std::size_t sample_count = samples.empty() ? 0 : (samples.size() - 1) * 8 + last_byte_bit_count;
    const auto is_high = [&](std::size_t index) { return (samples[index / 8] << index % 8 & 0x80) != 0; };
    for (std::size_t start = 0, end = 0; start < sample_count; start = end) {
        // The bound on the run keeps its length within 32 bits.
        while (end < sample_count && end - start < 0x10000 && is_high(end) == is_high(start)) ++end;
        add_pulse({static_cast<u32>(end - start) * sample_length, is_high(start) ? TapeEdge::high : TapeEdge::low});
        next_edge_ = TapeEdge::none;
    }
    add_pause(pause_milliseconds);
}

void TzxSignalBuilder::add_csw_recording(ByteReader& reader) {
    constexpr u8 rle = 1, zlib_rle = 2;
    const u32 pause_milliseconds = reader.read_le16();
    const ByteView rate_bytes = reader.read_bytes(3, "the sampling rate");
    const u64 sample_rate = load_le16(rate_bytes.data()) | u32{rate_bytes[2]} << 16;
    const u8 compression = reader.read_u8();
    reader.skip_bytes(4);
    if (sample_rate == 0 || (compression != rle && compression != zlib_rle)) {
        fail_at_offset(diag::invalid_tape, block_offset_,
                       "the CSW block has the sampling rate {} and the compression type {}; expected a positive rate "
                       "and type 1 or 2",
                       sample_rate, compression);
    }
    const std::size_t offset = reader.get_offset();
    const ByteView stored = reader.read_remaining();
    const Bytes runs = compression == zlib_rle ? decompress_bytes(stored, DeflateContainer::zlib, offset)
                                               : Bytes(stored.begin(), stored.end());
    count_size(stored.size());
    apply_next_edge();
    // Each pulse carries the rounding error of the previous one, so that the error does not accumulate.
    u64 remainder = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        u64 sample_count = runs[i];
        if (sample_count == 0) {
            if (i + 4 >= runs.size())
                fail_at_offset(diag::invalid_tape, block_offset_, "the last pulse of the CSW block is truncated");
            sample_count = load_le32(&runs[i + 1]);
            i += 4;
        }
        const u64 scaled = sample_count * 1000 * tape_cycles_per_millisecond + remainder;
        remainder = scaled % sample_rate;
        add_pulse({static_cast<u32>(std::min<u64>(scaled / sample_rate, 0xFFFF'FFFF))});
        next_edge_ = TapeEdge::none;
    }
    add_pause(pause_milliseconds);
}

void TzxSignalBuilder::add_symbol(const SymbolTable& symbols, u32 index) {
    count_size(1);
    if (index >= symbols.size()) {
        fail_at_offset(diag::invalid_tape, block_offset_,
                       "symbol {} of the generalised data block is out of range (the symbol count is {})", index,
                       symbols.size());
    }
    for (const object::TapePulse pulse : symbols[index]) add_pulse(pulse);
}

void TzxSignalBuilder::add_generalised_data(ByteReader& reader) {
    struct Stream {
        u32 length, max_pulse_count, symbol_count;
    };
    const auto read_stream = [&] {
        return Stream{reader.read_le32(), reader.read_u8(), ((reader.read_u8() - 1U) & 0xFF) + 1};
    };
    count_size(reader.get_remaining_size());
    // A symbol's flags are relative to the level itself.
    if (const TapeEdge edge = std::exchange(next_edge_, TapeEdge::toggle); edge >= TapeEdge::low) add_pulse({0, edge});
    const u32 pause_milliseconds = reader.read_le16();
    const Stream pilot = read_stream(), data = read_stream();
    if (pilot.length != 0) {
        const SymbolTable symbols = read_tzx_symbols(reader, pilot.symbol_count, pilot.max_pulse_count);
        for (u32 entry = 0; entry < pilot.length; ++entry) {
            const u32 index = reader.read_u8("the pilot stream");
            for (u32 count = reader.read_le16("the pilot stream"); count > 0; --count) add_symbol(symbols, index);
        }
    }
    if (data.length != 0) {
        const SymbolTable symbols = read_tzx_symbols(reader, data.symbol_count, data.max_pulse_count);
        const auto symbol_bit_count = static_cast<u64>(std::bit_width(data.symbol_count - 1));
        const ByteView bits = reader.read_bytes((symbol_bit_count * data.length + 7) / 8, "the data stream");
        for (u64 entry = 0; entry < data.length; ++entry) {
            u32 index = 0;
            for (u64 bit = entry * symbol_bit_count; bit < (entry + 1) * symbol_bit_count; ++bit)
                index = index << 1 | (bits[bit / 8] >> (7 - bit % 8) & 1);
            add_symbol(symbols, index);
        }
    }
    add_pause(pause_milliseconds);
}

}  // namespace wick::linker::formats
