#pragma once

#include <array>
#include <initializer_list>
#include <optional>

#include "support/bytes.hpp"

namespace wick::bench::chips {

/// The NEC uPD765A floppy disk controller, with one drive that has no disk in it.
///
/// Emulated: the command and result phases of every command, and the "not ready" result of each that needs a disk.
/// Not emulated: disks, and the time that a command takes.
class Upd765 {
public:
    u8 read_status() const {
        constexpr u8 ready = 0x80, has_output = 0x40, busy = 0x10;
        return ready | (result_index_ < result_size_ ? has_output | busy : command_size_ != 0 ? busy : 0);
    }
    u8 read_data() { return result_index_ < result_size_ ? result_[result_index_++] : 0xFF; }
    void write_data(u8 value);

private:
    void execute_command();
    void set_result(std::initializer_list<u8> bytes);

    std::array<u8, 9> command_{};
    std::array<u8, 7> result_{};
    u8 command_size_ = 0;
    u8 result_size_ = 0;
    u8 result_index_ = 0;
    std::optional<u8> seek_status_;  ///< the ST0 that Sense Interrupt Status has not returned yet
};

}  // namespace wick::bench::chips
