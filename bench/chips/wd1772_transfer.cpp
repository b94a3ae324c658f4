// The WD1772's search for ID fields, and the data transfers of its type II and III commands.
#include <utility>

#include "bench/chips/wd1772.hpp"

namespace wick::bench::chips {
namespace {

constexpr u8 multiple_sectors_bit = 0x10, expected_side_bit = 0x08, compare_side_bit = 0x02, deleted_mark_bit = 0x01;
// These are in byte times, from the flowcharts. The datasheets' text allows longer for the first byte.
/// Write Sector requests its first byte this long after the ID field.
constexpr u32 data_request_delay = 2;
constexpr u32 write_track_timeout = 3;
constexpr u32 get_write_sector_timeout(Wd1772::Variant variant) { return variant == Wd1772::Variant::wd1772 ? 9 : 8; }

}  // namespace

const FloppyTrack& Wd1772::get_track(const DiskSlot& slot) const {
    static const FloppyTrack no_signal;
    return is_rotating(slot) ? slot.disk->get_track(cylinder_, side_) : no_signal;
}

/// A byte takes 32 microseconds at double density.
Cycles Wd1772::get_byte_time(const DiskSlot& slot) const {
    return Cycles{millisecond_} * 32 / 1000 / (slot.disk ? slot.disk->get_density() : 1);
}

void Wd1772::begin_disk_access(Cycles now, const DiskSlot& slot) {
    index_count_ = 0;
    if (!is_track_command()) return find_next_id(now, slot);
    if (is_writing()) return request_first_byte(now, slot);
    enter_phase(Phase::waiting_for_index, never);
}

/// Schedules `check_id` for the end of the next ID field, or for the end of its address mark in Read Address.
void Wd1772::find_next_id(Cycles now, const DiskSlot& slot) {
    const FloppyTrack& track = get_track(slot);
    if (track.empty()) return enter_phase(Phase::searching, never);
    const Cycles byte_time = get_byte_time(slot);
    const Cycles angle = now % revolution_;
    const auto next =
        std::ranges::find_if(track, [&](const FloppySector& sector) { return sector.id_offset * byte_time > angle; });
    sector_index_ = next == track.end() ? 0 : static_cast<u32>(next - track.begin());
    const FloppySector& sector = track[sector_index_];
    const u32 end_offset = is_read_address() ? sector.id_offset + address_mark_size : sector.get_id_end();
    enter_phase(Phase::searching, now - angle + (next == track.end() ? revolution_ : 0) + end_offset * byte_time);
}

void Wd1772::check_id(Cycles now, const DiskSlot& slot) {
    const FloppySector& sector = get_track(slot)[sector_index_];
    const Cycles byte_time = get_byte_time(slot);
    if (is_read_address()) {
        sector_ = sector.cylinder;
        if (sector.has_id_crc_error) flags_ |= crc_error_flag;
        return begin_transfer(Phase::reading, now + byte_time, sector.id_offset + address_mark_size,
                              sector_id_size + field_crc_size, slot);
    }
    const bool is_other_side = variant_ == Variant::wd1793 && (command_ & compare_side_bit) != 0 &&
                               ((sector.side & 1) != 0) != ((command_ & expected_side_bit) != 0);
    if (sector.cylinder != track_ || (!is_type_1() && (sector.number != sector_ || is_other_side))) {
        // The WD1793 ends a verification at the first valid ID field, and the WD1772 keeps searching.
        if (is_type_1() && variant_ == Variant::wd1793 && !sector.has_id_crc_error)
            return finish_command(not_found_flag);
        return find_next_id(now, slot);
    }
    flags_ = (flags_ & lost_data_flag) | (sector.has_id_crc_error ? crc_error_flag : 0);
    if (sector.has_id_crc_error) return find_next_id(now, slot);
    if (is_type_1()) return enter_phase(Phase::finishing, now + completion_delay);
    if (is_writing()) {
        has_data_crc_error_ = false;
        return begin_transfer(Phase::delaying_data_request, now + data_request_delay * byte_time, 0, sector.get_size(),
                              slot);
    }
    if (sector.data.empty()) return find_next_id(now, slot);
    if (sector.is_deleted) flags_ |= deleted_flag;
    has_data_crc_error_ = sector.has_data_crc_error;
    begin_transfer(Phase::reading, now + (sector.data_offset + 1 - sector.get_id_end()) * byte_time, sector.data_offset,
                   sector.get_size(), slot);
}

void Wd1772::begin_transfer(Phase phase, Cycles first_byte_time, u32 offset, u32 size, const DiskSlot& slot) {
    byte_time_ = static_cast<i32>(get_byte_time(slot));
    offset_ = offset;
    remaining_size_ = size;
    enter_phase(phase, first_byte_time);
}

void Wd1772::begin_track_transfer(Cycles now, const DiskSlot& slot) {
    const Cycles byte_time = get_byte_time(slot);
    const auto size = static_cast<u32>(revolution_ / byte_time);
    if (!is_writing()) return begin_transfer(Phase::reading, now + byte_time, 0, size, slot);
    begin_transfer(Phase::writing, now, 0, size, slot);
}

void Wd1772::read_byte(Cycles now, const DiskSlot& slot) {
    if (std::exchange(is_data_requested_, true)) flags_ |= lost_data_flag;
    const FloppyTrack& track = get_track(slot);
    // Most bytes are in the sector that was found, which avoids a search of the track.
    const FloppySector* const sector = sector_index_ < track.size() ? &track[sector_index_] : nullptr;
    data_ = sector != nullptr && offset_ - sector->data_offset < sector->data.size()
                ? sector->data[offset_ - sector->data_offset]
                : read_track_byte(track, offset_);
    advance_transfer(now, 1);
}

void Wd1772::request_first_byte(Cycles now, const DiskSlot& slot) {
    is_data_requested_ = true;
    const u32 timeout = is_track_command() ? write_track_timeout : get_write_sector_timeout(variant_);
    enter_phase(Phase::awaiting_first_byte, now + timeout * get_byte_time(slot));
}

void Wd1772::check_first_byte(Cycles now, DiskSlot& slot) {
    if (is_data_requested_) return finish_command(lost_data_flag);
    slot.write_buffer.clear();
    if (is_track_command()) return enter_phase(Phase::waiting_for_index, never);
    const u32 distance = id_to_data_distance - data_request_delay - get_write_sector_timeout(variant_);
    enter_phase(Phase::writing, now + Cycles{distance} * byte_time_);
}

void Wd1772::write_byte(Cycles now, DiskSlot& slot) {
    if (is_data_requested_) flags_ |= lost_data_flag;
    const u8 value = is_data_requested_ ? 0 : data_;
    slot.write_buffer.push_back(value);
    advance_transfer(now, is_track_command() && value == write_crc_code ? field_crc_size : 1);
    is_data_requested_ = phase_ == Phase::writing;
    if (phase_ == Phase::finishing) commit_write(slot);
}

/// Schedules the event that follows the transfer of `byte_count` bytes at `now`.
void Wd1772::advance_transfer(Cycles now, u32 byte_count) {
    offset_ += byte_count;
    remaining_size_ -= std::min(remaining_size_, byte_count);
    if (remaining_size_ != 0) {
        timer_ = now + Cycles{byte_count} * byte_time_;
    } else if (is_sector_command()) {
        enter_phase(Phase::closing_sector, now + Cycles{field_crc_size + (is_writing() ? 1 : 0)} * byte_time_);
    } else {
        // The WD1793's owner polls DRQ and INTRQ together, and must see the last byte before the interrupt.
        enter_phase(Phase::finishing, now + (variant_ == Variant::wd1793 ? byte_time_ : completion_delay));
    }
}

void Wd1772::close_sector(Cycles now, DiskSlot& slot) {
    if (is_writing()) commit_write(slot);
    if (has_data_crc_error_) return finish_command(crc_error_flag);
    if ((command_ & multiple_sectors_bit) == 0) return enter_phase(Phase::finishing, now + completion_delay);
    ++sector_;
    begin_disk_access(now, slot);
}

/// Stores the write buffer on the disk. An incomplete sector has a CRC error, and an incomplete track loses the rest.
void Wd1772::commit_write(DiskSlot& slot) {
    const Bytes bytes = std::exchange(slot.write_buffer, {});
    if (!is_rotating(slot)) return;
    if (is_track_command()) return slot.write_track(cylinder_, side_, format_track(bytes));
    FloppyTrack track = get_track(slot);
    if (sector_index_ >= track.size()) return;
    FloppySector& sector = track[sector_index_];
    sector.data_offset = sector.get_id_end() + id_to_data_distance;
    sector.data.resize(sector.get_size());
    std::copy_n(bytes.begin(), std::min(bytes.size(), sector.data.size()), sector.data.begin());
    sector.is_deleted = (command_ & deleted_mark_bit) != 0;
    sector.has_data_crc_error = bytes.size() != sector.data.size();
    slot.write_track(cylinder_, side_, std::move(track));
}

}  // namespace wick::bench::chips
