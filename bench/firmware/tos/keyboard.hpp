#pragma once

#include "bench/firmware/tos/guest.hpp"

namespace wick::bench::firmware::tos {

/// Decodes the bytes from the keyboard processor into keys and packets. The key queue is in emulated RAM, where
/// programs can clear it.
class KeyboardDriver {
public:
    static void install_handlers(Guest& guest);
    static void restore_key_tables(Guest& guest);

    struct Packet {
        u32 address;
        u32 handler;
    };
    /// Processes one byte. Returns the packet that it completes, if any.
    std::optional<Packet> receive_byte(Guest& guest, u8 byte);

    static bool has_key(Guest& guest);
    /// Removes a key from the queue, and returns its scan code in the high word and its character in the low word.
    static u32 take_key(Guest& guest);

private:
    void begin_packet(Guest& guest, u8 header);

    u32 packet_ = 0;
    u32 write_address_ = 0;
    u32 remaining_count_ = 0;
    u32 vector_ = 0;
};

}  // namespace wick::bench::firmware::tos
