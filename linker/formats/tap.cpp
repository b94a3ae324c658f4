// A .tap is a sequence of blocks, each preceded by its length as a little-endian word.

#include "linker/formats/tap.hpp"

#include "linker/formats/byte_reader.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::size_t header_block_size = 19;
constexpr std::size_t tape_name_size = 10;

}  // namespace

u8 compute_tape_checksum(ByteView bytes) {
    u8 sum = 0;
    for (const u8 byte : bytes) sum ^= byte;
    return sum;
}

Bytes make_tape_block(u8 flag, ByteView data) {
    constexpr std::size_t max_data_size = 0xFFFF - 2;
    if (data.size() > max_data_size)
        fail(diag::format_limitation, "a tape block holds at most {} bytes, but the data has {}", max_data_size,
             data.size());
    Bytes block{flag};
    append(block, data);
    block.push_back(compute_tape_checksum(block));
    return block;
}

Bytes make_tape_block(const TapeHeader& header) {
    Bytes data{static_cast<u8>(header.type)};
    append_padded(data, header.name, tape_name_size, ' ');
    for (const u16 word : {header.length, header.parameter1, header.parameter2}) append_le(data, word, 2);
    return make_tape_block(tape_header_flag, data);
}

void add_tape_file(object::Tape& tape, TapeHeader header, ByteView data) {
    header.length = static_cast<u16>(data.size());
    tape.blocks.push_back(make_tape_block(header));
    tape.blocks.push_back(make_tape_block(tape_data_flag, data));
}

std::optional<TapeHeader> parse_tape_header(ByteView block) {
    if (block.size() != header_block_size || block[0] != tape_header_flag) return std::nullopt;
    if (block[1] > static_cast<u8>(TapeFileType::code)) return std::nullopt;
    return TapeHeader{static_cast<TapeFileType>(block[1]), strip_padding(block.subspan(2, tape_name_size)),
                      load_le16(&block[12]), load_le16(&block[14]), load_le16(&block[16])};
}

void check_tape_files(const object::Tape& tape) {
    for (std::size_t i = 0; i < tape.blocks.size(); ++i) {
        const std::optional<TapeHeader> header = parse_tape_header(tape.blocks[i]);
        if (!header) continue;
        if (i + 1 == tape.blocks.size())
            fail(diag::truncated_file, "the tape is truncated after the header of '{}'", header->name);
        for (const std::size_t index : {i, i + 1}) {
            const ByteView block = tape.blocks[index];
            if (compute_tape_checksum(block) == 0) continue;
            fail(diag::invalid_tape, "data block {} has the checksum ${:02X}, but the checksum of its bytes is ${:02X}",
                 index + 1, block.back(), compute_tape_checksum(block.first(block.size() - 1)));
        }
    }
}

TapeBlockTiming get_standard_timing(ByteView block) {
    constexpr u32 header_pilot_count = 8063;
    return !block.empty() && block[0] < 0x80 ? TapeBlockTiming{.pilot_count = header_pilot_count} : TapeBlockTiming{};
}

void add_block_signal(object::Tape& tape, u32 index, const TapeBlockTiming& timing, u32 block_number) {
    using Kind = object::TapeSegment::Kind;
    constexpr TapeBlockTiming standard;
    const bool is_standard = timing.pilot_length == standard.pilot_length &&
                             timing.zero_length == standard.zero_length && timing.one_length == standard.one_length;
    const auto add_tone = [&](u32 count, u32 length) {
        if (count != 0 && length != 0)
            tape.signal.push_back({Kind::tone, is_standard, count, length, 0, 0, block_number});
    };
    add_tone(timing.pilot_count, timing.pilot_length);
    add_tone(1, timing.first_sync_length);
    add_tone(1, timing.second_sync_length);
    const auto size = static_cast<u32>(tape.blocks[index].size());
    if (size == 0) return;
    const u32 bit_count = (size - 1) * 8 + std::min(timing.last_byte_bit_count, 8U);
    tape.signal.push_back(
        {Kind::data, is_standard, 2 * bit_count, timing.zero_length, timing.one_length, index, block_number});
}

void add_pause(object::Tape& tape, u32 milliseconds, u32 block_number) {
    if (milliseconds == 0) return;
    tape.signal.push_back({.kind = object::TapeSegment::Kind::pause,
                           .pulse_count = 2,
                           .pulse_length = milliseconds * tape_cycles_per_millisecond,
                           .block_number = block_number});
}

void add_standard_signal(object::Tape& tape) {
    if (!tape.signal.empty()) return;
    for (u32 index = 0; index < tape.blocks.size(); ++index) {
        add_block_signal(tape, index, get_standard_timing(tape.blocks[index]), index + 1);
        add_pause(tape, 1000, index + 1);
    }
}

Bytes write_tap(const object::Tape& tape) {
    Bytes file;
    for (const Bytes& block : tape.blocks) {
        append_le(file, static_cast<u32>(block.size()), 2);
        append(file, block);
    }
    return file;
}

object::Tape read_tap(ByteView file) {
    object::Tape tape;
    for (ByteReader reader(file); reader.get_remaining_size() != 0;) {
        const u16 size = reader.read_le16("a block's length");
        const ByteView block = reader.read_bytes(size, "a block");
        if (!block.empty()) tape.blocks.emplace_back(block.begin(), block.end());
    }
    if (tape.blocks.empty()) fail_at_offset(diag::truncated_file, file.size(), "the tape has no blocks");
    return tape;
}

}  // namespace wick::linker::formats
