#include "bench/st/chipset/blitter.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace wick::bench::st::chipset {
namespace {

enum BlitterRegister : u8 {
    source_step_x = 0x20,
    source_step_y = 0x22,
    source_high = 0x24,
    source_low = 0x26,
    first_mask = 0x28,
    middle_mask = 0x2A,
    last_mask = 0x2C,
    destination_step_x = 0x2E,
    destination_step_y = 0x30,
    destination_high = 0x32,
    destination_low = 0x34,
    x_count = 0x36,
    y_count = 0x38,
    operations = 0x3A,
    control_and_skew = 0x3C,
};

constexpr u32 address_mask = 0xFFFFFE;
constexpr u8 smudge_bit = 0x20;
constexpr u8 force_extra_read = 0x80;
constexpr u8 no_final_read = 0x40;

constexpr u32 decode_count(u16 value) { return value == 0 ? 0x10000 : value; }

constexpr u32 shift_into_buffer(u32 buffer, u16 word, i32 step) {
    return step < 0 ? buffer >> 16 | u32{word} << 16 : buffer << 16 | word;
}

constexpr AddressSpan make_address_span(u32 first, i32 step, u32 word_count) {
    const i64 last = first + i64{step} * (word_count - 1);
    return {std::min<i64>(first, last), std::max<i64>(first, last)};
}

/// Four adjacent words, with the first in the high bits.
using WordGroup = u64;
constexpr u32 group_word_count = 4;

WordGroup load_word_group(const u8* bytes) {
    static_assert(std::endian::native == std::endian::little);
    WordGroup group = 0;
    std::memcpy(&group, bytes, sizeof group);
    return std::byteswap(group);
}

void store_word_group(u8* bytes, WordGroup group) {
    group = std::byteswap(group);
    std::memcpy(bytes, &group, sizeof group);
}

}  // namespace

/// Computes the destination words. The operation registers are expanded into bit masks to avoid branches.
class Blitter::LogicUnit {
public:
    explicit LogicUnit(const Blitter& blitter)
        : halftone_(blitter.halftone_.data()),
          skew_(blitter.skew_ & 15),
          is_smudge_enabled_((blitter.control_ & smudge_bit) != 0),
          no_pattern_(~broadcast_bit(blitter.halftone_operation_, 0)),
          no_source_(~broadcast_bit(blitter.halftone_operation_, 1)),
          truth_table_{broadcast_bit(blitter.operation_, 0), broadcast_bit(blitter.operation_, 1),
                       broadcast_bit(blitter.operation_, 2), broadcast_bit(blitter.operation_, 3)} {}

    u16 compute_word(u32 source_buffer, u32 destination_word, u32 end_mask, unsigned halftone_line) const {
        const u32 skewed = source_buffer >> skew_;
        const u32 source =
            (halftone_[is_smudge_enabled_ ? skewed & 15 : halftone_line] | no_pattern_) & (skewed | no_source_);
        const u32 combined = select_bits(source, select_bits(destination_word, truth_table_[0], truth_table_[1]),
                                         select_bits(destination_word, truth_table_[2], truth_table_[3]));
        return static_cast<u16>(select_bits(end_mask, combined, destination_word));
    }

    unsigned get_skew() const { return skew_; }
    bool is_smudge_enabled() const { return is_smudge_enabled_; }

    /// Returns a faster equivalent of `compute_word` for one line without smudge. Each result bit then depends on one
    /// source bit and one destination bit, so four results determine the function. It takes the source after
    /// the skew, and works on one word or on a WordGroup.
    auto make_line_function(u32 end_mask, unsigned halftone_line) const {
        const auto compute_sample = [&](u32 source, u32 destination_word) {
            return compute_word(source, destination_word, end_mask, halftone_line) * WordGroup{0x0001'0001'0001'0001};
        };
        const WordGroup constant_term = compute_sample(0, 0);
        const WordGroup source_term = compute_sample(~0U, 0) ^ constant_term;
        const WordGroup destination_term = compute_sample(0, ~0U) ^ constant_term;
        const WordGroup product_term = compute_sample(~0U, ~0U) ^ source_term ^ destination_term ^ constant_term;
        return [=](WordGroup source, WordGroup destination) {
            return constant_term ^ (destination & destination_term) ^
                   (source & (source_term ^ (destination & product_term)));
        };
    }

private:
    static u32 broadcast_bit(u8 value, unsigned number) { return -(u32{value} >> number & 1); }
    static u32 select_bits(u32 selector, u32 if_set, u32 if_clear) {
        return if_clear ^ (selector & (if_set ^ if_clear));
    }

    const u16* halftone_;
    unsigned skew_;
    bool is_smudge_enabled_;
    u32 no_pattern_;
    u32 no_source_;
    std::array<u32, 4> truth_table_;
};

u16 Blitter::read_register(unsigned offset) const {
    switch (offset) {
    case source_step_x: return source_step_x_;
    case source_step_y: return source_step_y_;
    case source_high: return static_cast<u16>(source_ >> 16);
    case source_low: return static_cast<u16>(source_);
    case first_mask:
    case middle_mask:
    case last_mask: return end_masks_[(offset - first_mask) / 2];
    case destination_step_x: return destination_step_x_;
    case destination_step_y: return destination_step_y_;
    case destination_high: return static_cast<u16>(destination_ >> 16);
    case destination_low: return static_cast<u16>(destination_);
    case x_count: return static_cast<u16>(remaining_words_);
    case y_count: return static_cast<u16>(remaining_lines_);
    case operations: return static_cast<u16>(halftone_operation_ << 8 | operation_);
    case control_and_skew: return static_cast<u16>(control_ << 8 | skew_);
    default: return halftone_[offset / 2];
    }
}

bool Blitter::write_register(unsigned offset, u16 value, u16 lanes, Cycles end) {
    if (phase_ == Phase::running || (offset < operations && lanes != 0xFFFF)) return true;
    value = static_cast<u16>((value & lanes) | (read_register(offset) & ~lanes));
    const auto step = static_cast<i16>(value & ~1);
    switch (offset) {
    case source_step_x: source_step_x_ = step; break;
    case source_step_y: source_step_y_ = step; break;
    case source_high: source_ = (u32{value} << 16 | (source_ & 0xFFFF)) & address_mask; break;
    case source_low: source_ = ((source_ & 0xFF0000) | value) & address_mask; break;
    case first_mask:
    case middle_mask:
    case last_mask: end_masks_[(offset - first_mask) / 2] = value; break;
    case destination_step_x: destination_step_x_ = step; break;
    case destination_step_y: destination_step_y_ = step; break;
    case destination_high: destination_ = (u32{value} << 16 | (destination_ & 0xFFFF)) & address_mask; break;
    case destination_low: destination_ = ((destination_ & 0xFF0000) | value) & address_mask; break;
    case x_count: width_ = remaining_words_ = decode_count(value); break;
    case y_count: remaining_lines_ = decode_count(value); break;
    case operations:
        halftone_operation_ = value >> 8 & 3;
        operation_ = value & 15;
        break;
    case control_and_skew:
        skew_ = static_cast<u8>(value & (force_extra_read | no_final_read | 15));
        return lanes < 0x100 || write_control(static_cast<u8>(value >> 8), end);
    default: halftone_[offset / 2] = value;
    }
    if (is_waiting_for_bus() && u64{width_} * remaining_lines_ > address_mask / 2) return write_control(control_, end);
    return true;
}

bool Blitter::write_control(u8 value, Cycles end) {
    control_ = value & 0xEF;
    if (!is_busy()) {
        if (phase_ != Phase::idle) phase_ = Phase::paused;
        return true;
    }
    if (width_ == 0) width_ = remaining_words_ = decode_count(0);
    const bool is_too_large = u64{width_} * remaining_lines_ > address_mask / 2;
    if (remaining_lines_ == 0 || is_too_large) {
        control_ &= ~(busy_bit | hog_bit) & 0xFF;
        phase_ = Phase::idle;
        return !is_too_large;
    }
    if (phase_ == Phase::idle) step_ = Step::extra_source;
    request_bus(end);
    return true;
}

void Blitter::request_bus(Cycles now) {
    phase_ = Phase::requesting;
    request_time_ = now;
    access_count_ = 0;
}

void Blitter::begin_burst() { phase_ = Phase::running; }

[[gnu::flatten]] bool Blitter::transfer_burst(Cycles& now, Cycles pause_time, Board& board) {
    const bool is_hog_mode = (control_ & hog_bit) != 0;
    const LogicUnit logic(*this);
    while (remaining_lines_ != 0 && (is_hog_mode || access_count_ < accesses_per_burst)) {
        if (now >= pause_time) return false;
        const bool in_middle = step_ == Step::extra_source && remaining_words_ != width_ && remaining_words_ > 2;
        const Cycles access_limit =
            std::min((pause_time - now) / 4, is_hog_mode ? never : accesses_per_burst - access_count_);
        if (!in_middle || !transfer_middle_words(now, access_limit, logic, board)) perform_access(now, logic, board);
    }
    return true;
}

void Blitter::end_burst() {
    access_count_ = 0;
    phase_ = remaining_lines_ == 0 ? Phase::idle : Phase::yielding;
    if (remaining_lines_ == 0) control_ &= ~(busy_bit | hog_bit) & 0xFF;
}

// The operation is a truth table: bit 3 is the result for source 0 and destination 0, and bit 0 for both 1.
bool Blitter::needs_source_read() const {
    const bool depends_on_source = operation_ >> 2 != (operation_ & 3);
    return depends_on_source &&
           (halftone_operation_ >= 2 || (halftone_operation_ == 1 && (control_ & smudge_bit) != 0));
}

u16 Blitter::get_end_mask() const { return end_masks_[remaining_words_ == width_ ? 0 : remaining_words_ == 1 ? 2 : 1]; }

bool Blitter::needs_destination_read() const {
    return ((operation_ ^ operation_ >> 1) & 5) != 0 || get_end_mask() != 0xFFFF;
}

u16 Blitter::read_word(u32 address, Cycles& now, Board& board) {
    bus_word_ = board.read_dma_word(address, now);
    now += 4;
    ++access_count_;
    return bus_word_;
}

void Blitter::shift_source_buffer(u16 word) {
    source_buffer_ = shift_into_buffer(source_buffer_, word, source_step_x_);
}

// Transfers, in one batch, words that are between the first word and the last two words of a line, using at most
// `access_limit` accesses. Returns false if there is none, or if they are not all in RAM.
bool Blitter::transfer_middle_words(Cycles& now, Cycles access_limit, const LogicUnit& logic, Board& board) {
    const bool with_source = needs_source_read();
    const bool with_destination = needs_destination_read();
    const int word_accesses = 1 + int{with_source} + int{with_destination};
    const auto word_count = static_cast<u32>(std::min<Cycles>(remaining_words_ - 2, access_limit / word_accesses));
    if (word_count == 0) return false;
    const i32 source_step = with_source ? source_step_x_ : 0;
    const i32 destination_step = destination_step_x_;
    const AddressSpan written = make_address_span(destination_, destination_step, word_count);
    const std::span<u8> ram =
        board.get_dma_ram(with_source ? make_address_span(source_, source_step, word_count) : written, written);
    if (ram.empty()) return false;
    board.record_blitter_batch(
        {source_, source_step, destination_, destination_step, word_count, with_source, with_destination});

    // These are local copies, because the compiler would have to reload members after every store to `ram`.
    const u16 mask = get_end_mask();
    const unsigned line = get_halftone_line();
    u32 source = source_, destination = destination_, buffer = source_buffer_;
    u32 remaining_count = word_count;
    u16 word = 0;
    const auto transfer_words = [&](auto result, bool reads_source, i32 shift_direction) {
        for (; remaining_count != 0; --remaining_count, source += source_step, destination += destination_step) {
            if (reads_source) buffer = shift_into_buffer(buffer, load_be16(&ram[source]), shift_direction);
            word = result(buffer, load_be16(&ram[destination]));
            store_be(&ram[destination], word, 2);
        }
    };
    if (logic.is_smudge_enabled()) {
        transfer_words(
            [&](u32 source_buffer, u32 destination_word) {
                return logic.compute_word(source_buffer, destination_word, mask, line);
            },
            with_source, source_step);
    } else {
        const auto combine = logic.make_line_function(mask, line);
        const unsigned skew = logic.get_skew();
        // A group is read before it is written, so its source must not depend on its own results.
        const bool is_source_groupable = source_step == 2 && destination - source >= sizeof(WordGroup);
        if (destination_step == 2 && (!with_source || is_source_groupable)) {
            for (; remaining_count >= group_word_count; remaining_count -= group_word_count) {
                WordGroup skewed = 0;
                if (with_source) {
                    const WordGroup words = load_word_group(&ram[source]);
                    skewed = WordGroup{buffer} << 48 << (16 - skew) | words >> skew;
                    buffer = static_cast<u32>(words);
                    source += sizeof(WordGroup);
                }
                const WordGroup results = combine(skewed, load_word_group(&ram[destination]));
                store_word_group(&ram[destination], results);
                word = static_cast<u16>(results);
                destination += sizeof(WordGroup);
            }
        }
        const auto compute_word = [&](u32 source_buffer, u32 destination_word) {
            return static_cast<u16>(combine(source_buffer >> skew, destination_word));
        };
        if (with_source && source_step >= 0) {
            // Constant arguments remove the branches from the most common loop.
            transfer_words(compute_word, /*reads_source=*/true, 1);
        } else {
            transfer_words(compute_word, with_source, source_step);
        }
    }
    source_ = source & address_mask;
    destination_ = destination & address_mask;
    source_buffer_ = buffer;
    bus_word_ = word;
    remaining_words_ -= word_count;
    access_count_ += static_cast<int>(word_count) * word_accesses;
    now += Cycles{4} * word_count * word_accesses;
    return true;
}

// Performs one bus access.
void Blitter::perform_access(Cycles& now, const LogicUnit& logic, Board& board) {
    const bool skips_final_read = (skew_ & no_final_read) != 0;
    switch (step_) {
    case Step::extra_source:
        if (remaining_words_ == width_ && (skew_ & force_extra_read) != 0 && needs_source_read()) {
            shift_source_buffer(read_word(source_, now, board));
            source_ = (source_ + source_step_x_) & address_mask;
            step_ = Step::source;
            return;
        }
        [[fallthrough]];
    case Step::source:
        if (needs_source_read() && !(skips_final_read && remaining_words_ == 1 && width_ > 1)) {
            shift_source_buffer(read_word(source_, now, board));
            const bool last = remaining_words_ == 1 || (skips_final_read && remaining_words_ == 2);
            source_ = (source_ + (last ? source_step_y_ : source_step_x_)) & address_mask;
            step_ = Step::destination;
            return;
        }
        [[fallthrough]];
    case Step::destination:
        if (needs_destination_read()) {
            destination_word_ = read_word(destination_, now, board);
            step_ = Step::write;
            return;
        }
        [[fallthrough]];
    case Step::write: break;
    }
    // With NFSR, the source buffer shifts in the word that is on the bus, both before and after the write.
    const bool is_read_skipped = skips_final_read && remaining_words_ == 1;
    if (is_read_skipped) shift_source_buffer(bus_word_);
    bus_word_ = logic.compute_word(source_buffer_, destination_word_, get_end_mask(), get_halftone_line());
    board.write_dma_word(destination_, bus_word_, now);
    now += 4;
    ++access_count_;
    if (is_read_skipped) shift_source_buffer(bus_word_);
    advance_to_next_word();
}

void Blitter::advance_to_next_word() {
    step_ = Step::extra_source;
    const bool line_done = --remaining_words_ == 0;
    destination_ = (destination_ + (line_done ? destination_step_y_ : destination_step_x_)) & address_mask;
    if (!line_done) return;
    remaining_words_ = width_;
    --remaining_lines_;
    const int line = control_ + (destination_step_y_ < 0 ? -1 : 1);
    control_ = static_cast<u8>((control_ & 0xF0) | (line & 15));
}

}  // namespace wick::bench::st::chipset
