#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "bench/chips/timestamp.hpp"

namespace wick::bench::chips {

/// The Motorola MC6850 ACIA, an asynchronous serial port. `ClockPeriod` is the period of its transmit and receive clock
/// in CPU cycles.
///
/// Emulated: the status, control and data registers, master reset, the clock dividers, both interrupts, receiver
/// overrun, and the transfer time of a byte. A byte is transferred whole, at the time of its last bit.
/// Not emulated: word formats (every frame has 10 bits), parity and framing errors, break, and the RTS, CTS and DCD
/// lines.
template <Cycles ClockPeriod>
class Mc6850 {
public:
    u8 read_status() {
        was_status_read_ = true;
        return static_cast<u8>((is_receiver_full_ ? 0x01 : 0) | (is_transmitter_empty() ? 0x02 : 0) |
                               (has_overrun_ ? 0x20 : 0) | (is_requesting_interrupt() ? 0x80 : 0));
    }

    u8 read_data() {
        is_receiver_full_ = false;
        if (std::exchange(was_status_read_, false)) has_overrun_ = false;
        has_overrun_ |= std::exchange(has_lost_byte_, false);
        return receive_register_;
    }

    void write_control(u8 value, Cycles now) {
        constexpr unsigned master_reset = 3;
        static constexpr std::array<Cycles, 3> divisors{1, 16, 64};
        const unsigned divisor_index = value & 3;
        if (divisor_index == master_reset) {
            load_time_ = never;
            is_shifting_ = is_receiver_full_ = has_lost_byte_ = has_overrun_ = false;
        } else if (divisor_index != (control_ & 3U)) {
            bit_period_ = ClockPeriod * divisors[divisor_index];
            clock_origin_ = now;
        }
        control_ = value;
    }

    void write_data(u8 value, Cycles now) {
        transmit_register_ = value;
        load_time_ = get_next_bit_time(is_shifting_ ? std::max(now, shift_end_time_) : now);
    }

    bool is_requesting_interrupt() const {
        return ((control_ & 0x80) != 0 && (is_receiver_full_ || has_lost_byte_)) ||
               ((control_ & 0x60) == 0x20 && is_transmitter_empty());
    }

    /// Returns the time at which the transmitter next loads or empties its shift register, or `never`.
    Cycles get_next_transmitter_time() const { return is_shifting_ ? shift_end_time_ : load_time_; }

    /// Advances the transmitter to that time. Returns the byte that it has finished sending, if any.
    std::optional<u8> step_transmitter() {
        if (std::exchange(is_shifting_, !is_shifting_)) return shift_register_;
        shift_register_ = transmit_register_;
        shift_end_time_ = std::exchange(load_time_, never) + 9 * bit_period_;
        return std::nullopt;
    }

    /// Returns the time at which a byte has been received, if the remote device has it ready at `ready_time`.
    Cycles get_arrival_time(Cycles ready_time) const { return get_next_bit_time(ready_time) + 9 * bit_period_; }

    void receive_byte(u8 value) {
        if (std::exchange(is_receiver_full_, true)) {
            has_lost_byte_ = true;
        } else {
            receive_register_ = value;
        }
    }

private:
    bool is_transmitter_empty() const { return load_time_ == never; }
    Cycles get_next_bit_time(Cycles time) const { return time + bit_period_ - (time - clock_origin_) % bit_period_; }

    Cycles clock_origin_ = 0;
    Cycles bit_period_ = ClockPeriod * 64;
    Cycles load_time_ = never;  ///< when the transmit register moves to the shift register; `never` if it is empty
    Cycles shift_end_time_ = 0;
    u8 control_ = 0;
    u8 transmit_register_ = 0;
    u8 shift_register_ = 0;
    u8 receive_register_ = 0;
    bool is_shifting_ = false;
    bool is_receiver_full_ = false;
    bool has_lost_byte_ = false;  ///< sets the overrun bit after the preceding byte has been read
    bool has_overrun_ = false;
    bool was_status_read_ = false;
};

}  // namespace wick::bench::chips
