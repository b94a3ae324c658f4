// The commands and status bits are those of NEC's uPD765A datasheet.
#include "bench/chips/upd765.hpp"

#include <algorithm>
#include <utility>

namespace wick::bench::chips {
namespace {

enum class Upd765Command : u8 {
    read_track = 0x02,
    specify = 0x03,
    sense_drive_status = 0x04,
    write_data = 0x05,
    read_data = 0x06,
    recalibrate = 0x07,
    sense_interrupt_status = 0x08,
    write_deleted_data = 0x09,
    read_id = 0x0A,
    read_deleted_data = 0x0C,
    format_track = 0x0D,
    seek = 0x0F,
    scan_equal = 0x11,
    scan_low_or_equal = 0x19,
    scan_high_or_equal = 0x1D,
};

constexpr Upd765Command decode_upd765_command(u8 first_byte) { return static_cast<Upd765Command>(first_byte & 0x1F); }

constexpr unsigned get_parameter_count(Upd765Command command) {
    using enum Upd765Command;
    switch (command) {
    case sense_drive_status:
    case recalibrate:
    case read_id: return 1;
    case specify:
    case seek: return 2;
    case format_track: return 5;
    case read_track:
    case write_data:
    case read_data:
    case write_deleted_data:
    case read_deleted_data:
    case scan_equal:
    case scan_low_or_equal:
    case scan_high_or_equal: return 8;
    default: return 0;
    }
}

}  // namespace

void Upd765::write_data(u8 value) {
    if (result_index_ < result_size_) return;
    command_[command_size_++] = value;
    if (command_size_ <= get_parameter_count(decode_upd765_command(command_[0]))) return;
    execute_command();
    command_ = {};
    command_size_ = 0;
}

void Upd765::execute_command() {
    constexpr u8 invalid_command = 0x80, abnormal_termination = 0x40, seek_end = 0x20, not_ready = 0x08;
    constexpr u8 write_protected = 0x40, on_track_zero = 0x10;
    const u8 head_and_unit = command_[1] & 7;
    const u8 failure = abnormal_termination | not_ready | head_and_unit;
    switch (const Upd765Command command = decode_upd765_command(command_[0])) {
    case Upd765Command::specify: return;
    case Upd765Command::sense_drive_status:
        // The +3 decodes only the low bit of the unit number, and has no drive B.
        return set_result(
            {static_cast<u8>(head_and_unit | (head_and_unit % 2 == 0 ? write_protected | on_track_zero : 0))});
    case Upd765Command::recalibrate:
    case Upd765Command::seek: seek_status_ = failure | seek_end; return;
    case Upd765Command::sense_interrupt_status:
        if (const std::optional<u8> status = std::exchange(seek_status_, std::nullopt)) return set_result({*status, 0});
        return set_result({invalid_command});
    default:
        if (get_parameter_count(command) == 0) return set_result({invalid_command});
        return set_result({failure, 0, 0, command_[2], command_[3], command_[4], command_[5]});
    }
}

void Upd765::set_result(std::initializer_list<u8> bytes) {
    std::ranges::copy(bytes, result_.begin());
    result_size_ = static_cast<u8>(bytes.size());
    result_index_ = 0;
}

}  // namespace wick::bench::chips
