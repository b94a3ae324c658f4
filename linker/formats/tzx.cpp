// Follows "TZX format", revision 1.20.

#include "linker/formats/tzx.hpp"

#include <algorithm>
#include <utility>

#include "linker/formats/tzx_signal.hpp"

namespace wick::linker::formats {
namespace {

constexpr std::string_view tzx_signature = "ZXTape!\x1A";

/// The layout of a block: `fixed_size` bytes, a count of `count_size` bytes, and that many items of `item_size` bytes.
struct TzxBlockLayout {
    u8 fixed_size, count_size, item_size;
};

TzxBlockLayout get_block_layout(TzxBlockId id) {
    switch (std::to_underlying(id)) {
    case 0x10: return {2, 2, 1};   // standard data
    case 0x11: return {15, 3, 1};  // turbo data
    case 0x12: return {4, 0, 0};   // pure tone
    case 0x13: return {0, 1, 2};   // pulse sequence
    case 0x14: return {7, 3, 1};   // pure data
    case 0x15: return {5, 3, 1};   // direct recording
    case 0x20:                     // pause
    case 0x23:                     // jump
    case 0x24: return {2, 0, 0};   // loop start
    case 0x21: return {0, 1, 1};   // group start
    case 0x22:                     // group end
    case 0x25:                     // loop end
    case 0x27: return {0, 0, 0};   // return from sequence
    case 0x26: return {0, 2, 2};   // call sequence
    case 0x28: return {0, 2, 1};   // select
    case 0x30: return {0, 1, 1};   // text
    case 0x31: return {1, 1, 1};   // message
    case 0x32: return {0, 2, 1};   // archive info
    case 0x33: return {0, 1, 3};   // hardware
    case 0x34: return {8, 0, 0};   // emulation info
    case 0x35: return {16, 4, 1};  // custom info
    case 0x40: return {1, 3, 1};   // snapshot
    case 0x5A: return {9, 0, 0};   // the signature of an appended file
    default: return {0, 4, 1};     // the specification's rule for all other IDs
    }
}

TzxBlock read_block(ByteReader& reader, u32 number) {
    const std::size_t offset = reader.get_offset();
    const u8 code = reader.read_u8();
    const auto id = static_cast<TzxBlockId>(code);
    const std::string description = fmt::format("the block with ID ${:02X} from offset {}", code, offset);
    if (id == TzxBlockId::c64_data || id == TzxBlockId::c64_turbo_data)
        fail_at_offset(diag::unsupported_tape, offset,
                       "block ID ${:02X} is Commodore 64 data, which a Spectrum cannot load", code);
    ByteReader start = reader;
    const TzxBlockLayout layout = get_block_layout(id);
    reader.read_bytes(layout.fixed_size, description);
    const ByteView count = reader.read_bytes(layout.count_size, description);
    u64 size = 0;
    for (std::size_t i = 0; i < count.size(); ++i) size |= u64{count[i]} << 8 * i;
    size *= layout.item_size;
    reader.read_bytes(size, description);
    const ByteReader fields = start.read_region(layout.fixed_size + layout.count_size, "the block");
    return {id, number, offset, fields, start.read_region(size, "the block")};
}

/// Flattens the blocks into playback order by executing the jump, loop and call blocks.
class TzxSequencer {
public:
    explicit TzxSequencer(std::span<const TzxBlock> blocks) : blocks_(blocks), jump_counts_(blocks.size()) {}

    object::Tape flatten_blocks() {
        TzxSignalBuilder builder(std::ranges::contains(blocks_, TzxBlockId::direct_recording, &TzxBlock::id));
        while (next_index_ < blocks_.size()) {
            const TzxBlock& block = blocks_[next_index_++];
            builder.add_block(block);
            execute_control_block(block);
        }
        return builder.take_tape();
    }

private:
    void execute_control_block(TzxBlock block) {
        switch (block.id) {
        case TzxBlockId::jump:
            // A jump that is reached again, other than by a loop or a call, would repeat the tape forever.
            if (!call_ && loop_.remaining_count <= 0 && ++jump_counts_[next_index_ - 1] > 1) {
                next_index_ = blocks_.size();
            } else {
                jump_to_target(next_index_ - 1, block.fields.read_le16());
            }
            break;
        case TzxBlockId::loop_start: loop_ = {next_index_, block.fields.read_le16()}; break;
        case TzxBlockId::loop_end:
            if (--loop_.remaining_count > 0) next_index_ = loop_.start_index;
            break;
        case TzxBlockId::call_sequence: call_ = {next_index_ - 1, block.data, loop_}; [[fallthrough]];
        case TzxBlockId::return_from_sequence:
            if (!call_) fail_at_offset(diag::invalid_tape, block.offset, "a return block has no matching call block");
            if (call_->targets.get_remaining_size() != 0) {
                jump_to_target(call_->block_index, call_->targets.read_le16());
            } else {
                next_index_ = call_->block_index + 1;
                loop_ = call_->outer_loop;
                call_.reset();
            }
            break;
        default: break;
        }
    }

    /// Continues at the signed `displacement` from the jump or call block `block_index`.
    void jump_to_target(std::size_t block_index, u16 displacement) {
        const TzxBlock& block = blocks_[block_index];
        next_index_ = block_index + static_cast<std::size_t>(static_cast<i16>(displacement));
        if (next_index_ == block_index) fail_at_offset(diag::invalid_tape, block.offset, "a block jumps to itself");
        if (next_index_ > blocks_.size())
            fail_at_offset(diag::invalid_tape, block.offset, "a jump or call targets a block outside the tape");
    }

    struct Loop {
        std::size_t start_index = 0;
        int remaining_count = 0;
    };
    struct Call {
        std::size_t block_index;
        ByteReader targets;  ///< those that have not been called yet
        Loop outer_loop;
    };

    std::span<const TzxBlock> blocks_;
    std::size_t next_index_ = 0;
    std::vector<u8> jump_counts_;  ///< parallel to `blocks_`
    Loop loop_;
    std::optional<Call> call_;
};

}  // namespace

Bytes write_tzx(const object::Tape& tape, u8 minor_version) {
    constexpr u32 pause_ms = 1000;
    Bytes file = to_bytes(tzx_signature);
    file.insert(file.end(), {1, minor_version});
    for (const Bytes& block : tape.blocks) {
        file.push_back(std::to_underlying(TzxBlockId::standard_data));
        append_le(file, pause_ms, 2);
        append_le(file, static_cast<u32>(block.size()), 2);
        append(file, block);
    }
    return file;
}

object::Tape read_tzx(ByteView file) {
    ByteReader reader(file);
    reader.expect_signature(tzx_signature, "a TZX tape");
    const u8 major = reader.read_bytes(2, "the version")[0];
    if (major != 1)
        fail_at_offset(diag::unsupported_tape, tzx_signature.size(), "TZX version {} is not supported (expected 1)",
                       major);
    std::vector<TzxBlock> blocks;
    while (reader.get_remaining_size() != 0) {
        constexpr std::size_t max_block_count = 0x10000;
        if (blocks.size() == max_block_count)
            fail_at_offset(diag::unsupported_tape, reader.get_offset(), "the tape has more than {} blocks",
                           max_block_count);
        blocks.push_back(read_block(reader, static_cast<u32>(blocks.size() + 1)));
    }
    object::Tape tape = TzxSequencer(blocks).flatten_blocks();
    if (tape.signal.empty()) fail_at_offset(diag::truncated_file, file.size(), "the tape has no blocks");
    return tape;
}

}  // namespace wick::linker::formats
