#pragma once

#include "bench/spectrum/board.hpp"

namespace wick::bench::spectrum {

/// Gives host-side firmware access to memory and ports by CPU address. An access takes no cycles, and a write is
/// recorded as part of the next step.
class HostContext {
public:
    explicit HostContext(Board& target_board, Recording* recording = nullptr)
        : board(target_board), recording_(recording) {}

    u8 peek_byte(u32 address) const { return board.memory.load_byte(board.memory.get_address_offset(address)); }
    u32 peek_word(u32 address) const { return peek_byte(address) | peek_byte(address + 1) << 8; }

    void poke_byte(u32 address, u32 value) {
        address &= 0xFFFF;
        board.memory.store_byte(Memory::strip_flags(board.memory.map_write(address)), static_cast<u8>(value));
        if (recording_ == nullptr || !recording_->records_accesses) return;
        recording_->accesses.push_back(MemoryAccess{board.memory.to_linear(address),
                                                    static_cast<u32>(recording_->step_count), static_cast<u8>(value), 1,
                                                    AccessKind::write});
    }

    void poke_word(u32 address, u32 value) {
        poke_byte(address, value);
        poke_byte(address + 1, value >> 8);
    }

    void push_word(u32 value) {
        board.cpu.sp = (board.cpu.sp - 2) & 0xFFFF;
        poke_word(board.cpu.sp, value);
    }

    u32 read_port(u32 port) {
        const std::size_t first_event = get_event_count();
        const u32 value = board.read_io(port, board.frame_cycle).value;
        attribute_events(first_event);
        return value;
    }

    void write_port(u32 port, u8 value) {
        const std::size_t first_event = get_event_count();
        board.write_io(port, value, board.frame_cycle);
        attribute_events(first_event);
    }

    Board& board;

private:
    std::size_t get_event_count() const { return board.device_log != nullptr ? board.device_log->size() : 0; }

    /// Sets the time and the address of the current trap in the device events from index `first_event` onwards.
    void attribute_events(std::size_t first_event) const {
        for (std::size_t i = first_event; i < get_event_count(); ++i) {
            (*board.device_log)[i].clock = board.clock;
            (*board.device_log)[i].pc = board.memory.to_linear(board.cpu.pc);
        }
    }

    Recording* recording_;
};

}  // namespace wick::bench::spectrum
