#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "bench/chips/mc68901_timer.hpp"

namespace wick::bench::chips {

/// The Motorola MC68901 Multi-Function Peripheral (MFP). `CpuFrequency` and `TimerFrequency` are in hertz.
///
/// Emulated: the 16 prioritised interrupt channels, automatic and software end of interrupt, the 8 general-purpose pins
/// with edge detection, the four timers in delay mode, and Timers A and B in event count mode.
/// Not emulated: pulse width mode (`is_in_pulse_width_mode` reports its use), the timer output pins, the extra count
/// that a change of the active edge can cause in event count mode, and the USART, whose registers keep their values but
/// which transfers nothing and never interrupts.
///
/// The class is defined in the header so that a machine's bus code can inline it.
template <i64 CpuFrequency, i64 TimerFrequency>
class Mc68901 {
public:
    /// The cycles from an interrupt condition until the CPU sees the request.
    static constexpr Cycles request_delay = 4;

    /// `input_levels` has a bit for the initial level of each general-purpose pin.
    explicit Mc68901(u8 input_levels) : input_levels_(input_levels) {}

    /// Stops the timers, and clears all registers except the timers' data and the transmitter status.
    void reset(Cycles now) {
        expire_timers(now);
        for (Timer& timer : timers_) timer.set_control(0, now);
        Mc68901 cleared(input_levels_);
        cleared.timers_ = timers_;
        cleared.usart_registers_[tsr - scr] = usart_registers_[tsr - scr] & ~transmitter_enable;
        cleared.timer_a_input_ = timer_a_input_;
        *this = cleared;
    }

    /// Reads register `index`, from 0 to 23. `run_timers` must have been called with `now`.
    u8 read_register(unsigned index, Cycles now) {
        switch (index) {
        case gpip: return static_cast<u8>((output_levels_ & direction_) | (input_levels_ & ~direction_));
        case aer: return active_edge_;
        case ddr: return direction_;
        case iera:
        case ierb: return get_channel_byte(enabled_, index);
        case ipra:
        case iprb: return get_channel_byte(pending_, index);
        case isra:
        case isrb: return get_channel_byte(in_service_, index);
        case imra:
        case imrb: return get_channel_byte(unmasked_, index);
        case vr: return vector_;
        case tacr: return timers_[timer_a].get_control();
        case tbcr: return timers_[timer_b].get_control();
        case tcdcr: return static_cast<u8>(timers_[timer_c].get_control() << 4 | timers_[timer_d].get_control());
        case tadr:
        case tbdr:
        case tcdr:
        case tddr:
            if (now >= timers_[index - tadr].get_expiry_time()) expire_timers(now);
            return timers_[index - tadr].read_data(now);
        case rsr: return usart_registers_[rsr - scr] & ~buffer_flag;
        case tsr: return usart_registers_[tsr - scr] | buffer_flag;
        case udr: return 0;
        default: return usart_registers_[index - scr];
        }
    }

    /// Writes register `index` in a bus cycle that ends 4 cycles after `now`. `run_timers` must have been called with
    /// `now`.
    void write_register(unsigned index, u8 value, Cycles now) {
        const Cycles end_time = now + 4;
        if (index == iera || index == ierb || index >= tacr) expire_timers(now);
        switch (index) {
        case gpip: output_levels_ = value; return;
        case aer: {
            // The edge detector compares each pin with its bit in AER, so a change of that bit can also be an edge.
            const u8 previously_active = get_active_pins();
            active_edge_ = value;
            raise_pin_interrupts(previously_active, now);
            return;
        }
        case ddr: direction_ = value; return;
        case iera:
        case ierb:
            enabled_ = replace_channel_byte(enabled_, index, value);
            pending_ &= enabled_;
            update_next_expiry();
            break;
        case ipra:
        case iprb: pending_ &= replace_channel_byte(0xFFFF, index, value); break;
        case isra:
        case isrb: in_service_ &= replace_channel_byte(0xFFFF, index, value); break;
        case imra:
        case imrb:
            unmasked_ = replace_channel_byte(unmasked_, index, value);
            update_next_expiry();
            break;
        case vr:
            vector_ = value & 0xF8;
            if ((value & software_end_of_interrupt) == 0) in_service_ = 0;
            break;
        case tacr:
        case tbcr:
            if (index == tbcr && !is_timer_b_counting_events()) timer_b_start_time_ = end_time;
            timers_[index - tacr].set_control(value & 15, now);
            update_next_expiry();
            return;
        case tcdcr:
            timers_[timer_c].set_control(value >> 4 & 7, now);
            timers_[timer_d].set_control(value & 7, now);
            update_next_expiry();
            return;
        case tadr:
        case tbdr:
        case tcdr:
        case tddr: timers_[index - tadr].write_data(value); return;
        case udr: return;
        default: usart_registers_[index - scr] = value; return;
        }
        update_request(end_time);
    }

    /// Returns the time before which register `index` keeps its value, provided that no input changes.
    Cycles get_stable_until(unsigned index) const {
        const bool is_running_timer =
            index >= tadr && index <= tddr && timers_[index - tadr].get_expiry_time() != never;
        return is_running_timer ? 0 : next_expiry_time_;
    }

    /// Raises the interrupts of the timers in delay mode that have expired by `now`.
    void run_timers(Cycles now) {
        if (now >= next_expiry_time_) expire_timers(now);
    }

    /// Sets the level of general-purpose input `pin`, from 0 to 7. Returns whether the level has changed.
    bool set_pin(unsigned pin, bool is_high, Cycles now) {
        const u8 bit = static_cast<u8>(1 << pin);
        if (((input_levels_ & bit) != 0) == is_high) return false;
        const u8 previously_active = get_active_pins();
        input_levels_ ^= bit;
        raise_pin_interrupts(previously_active, now);
        return true;
    }

    /// Sets the level of the TAI pin. In event count mode, Timer A counts its active edges.
    void set_timer_a_input(bool is_high, Cycles now) {
        const bool is_active_edge = is_high != timer_a_input_ && is_high == ((active_edge_ & 0x10) != 0);
        timer_a_input_ = is_high;
        if (is_active_edge) count_event(timer_a, now);
    }

    /// Signals an active edge on the TBI pin. The caller selects the edge by `is_timer_b_edge_rising`.
    void signal_timer_b_edge(Cycles now) {
        if (now > timer_b_start_time_) count_event(timer_b, now);
    }

    bool is_in_pulse_width_mode() const {
        return timers_[timer_a].is_in_pulse_width_mode() || timers_[timer_b].is_in_pulse_width_mode();
    }
    bool is_timer_b_counting_events() const { return timers_[timer_b].is_counting_events(); }
    bool is_timer_b_edge_rising() const { return (active_edge_ & 0x08) != 0; }

    /// Returns the number of TBI edges until Timer B interrupts, or 0 if they cannot cause an interrupt.
    int get_timer_b_edges_to_interrupt() const {
        return can_events_interrupt(timer_b) ? timers_[timer_b].get_remaining_events() : 0;
    }
    bool can_pin_interrupt(unsigned pin) const { return can_interrupt(pin_channels[pin]); }
    bool can_timer_a_input_interrupt() const { return can_events_interrupt(timer_a); }

    /// Returns the time at which the CPU sees the current interrupt request. It is at least `never` if there is none.
    Cycles get_request_time() const { return raise_time_ + request_delay; }
    /// Returns the earlier of that time and the time of the next request that a timer in delay mode may make.
    Cycles get_next_request_time() const { return std::min(raise_time_, next_unmasked_expiry_time_) + request_delay; }

    /// Acknowledges the request with the highest priority, and returns its vector number.
    u8 acknowledge_interrupt(Cycles now) {
        const unsigned requests = pending_ & eligible_;
        if (requests == 0) return spurious_vector;
        const int channel = static_cast<int>(std::bit_width(requests)) - 1;
        const u16 bit = static_cast<u16>(1 << channel);
        pending_ ^= bit;
        if ((vector_ & software_end_of_interrupt) != 0) in_service_ |= bit;
        update_request(now);
        return static_cast<u8>((vector_ & 0xF0) | channel);
    }

private:
    using Timer = Mc68901Timer<CpuFrequency, TimerFrequency>;
    enum TimerIndex : u8 { timer_a, timer_b, timer_c, timer_d };

    /// The names are those of the data sheet.
    // clang-format off
    enum RegisterIndex : u8 {
        gpip, aer, ddr, iera, ierb, ipra, iprb, isra, isrb, imra, imrb, vr,
        tacr, tbcr, tcdcr, tadr, tbdr, tcdr, tddr, scr, ucr, rsr, tsr, udr,
    };
    // clang-format on

    static constexpr std::array<u8, 4> timer_channels{13, 8, 5, 4};
    static constexpr std::array<u8, 8> pin_channels{0, 1, 2, 3, 6, 7, 14, 15};
    static constexpr u8 software_end_of_interrupt = 0x08;
    static constexpr u8 buffer_flag = 0x80;
    static constexpr u8 transmitter_enable = 0x01;
    static constexpr u8 spurious_vector = 24;

    /// Returns the first channel of register `index`. An A register has an odd index and holds channels 8 to 15.
    static constexpr unsigned get_first_channel(unsigned index) { return index % 2 * 8; }
    static constexpr u8 get_channel_byte(u16 channels, unsigned index) {
        return static_cast<u8>(channels >> get_first_channel(index));
    }
    static constexpr u16 replace_channel_byte(u16 channels, unsigned index, u8 value) {
        const unsigned shift = get_first_channel(index);
        return static_cast<u16>((channels & ~(0xFF << shift)) | value << shift);
    }

    bool can_interrupt(unsigned channel) const { return (eligible_ >> channel & 1) != 0; }
    bool can_events_interrupt(TimerIndex timer) const {
        return timers_[timer].is_counting_events() && can_interrupt(timer_channels[timer]);
    }

    /// Returns a bit for each pin whose level is the one that its active edge leads to.
    u8 get_active_pins() const { return static_cast<u8>(~(input_levels_ ^ active_edge_)); }

    void count_event(TimerIndex timer, Cycles now) {
        if (timers_[timer].is_counting_events() && timers_[timer].count_event()) {
            raise_interrupt(timer_channels[timer], now);
        }
    }

    void raise_interrupt(unsigned channel, Cycles now) {
        pending_ |= static_cast<u16>(enabled_ & 1 << channel);
        if (can_interrupt(channel)) raise_time_ = std::min(raise_time_, now);
    }

    void raise_pin_interrupts(u8 previously_active, Cycles now) {
        const unsigned edges = get_active_pins() & ~previously_active & ~direction_;
        for (unsigned pin = 0; pin < 8; ++pin) {
            if ((edges >> pin & 1) != 0) raise_interrupt(pin_channels[pin], now);
        }
    }

    void update_request(Cycles now) {
        eligible_ = static_cast<u16>(enabled_ & unmasked_ & 0xFFFF << std::bit_width(in_service_));
        raise_time_ = (pending_ & eligible_) == 0 ? never : std::min(raise_time_, now);
    }

    [[gnu::noinline]] void expire_timers(Cycles now) {
#pragma GCC unroll 4
        for (std::size_t i = 0; i < timers_.size(); ++i) {
            if (timers_[i].get_expiry_time() > now) continue;
            raise_interrupt(timer_channels[i], timers_[i].get_expiry_time());
            timers_[i].reload_counter(now);
        }
        update_next_expiry();
    }

    void update_next_expiry() {
        next_expiry_time_ = next_unmasked_expiry_time_ = never;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < timers_.size(); ++i) {
            const unsigned bit = enabled_ & 1U << timer_channels[i];
            const Cycles time = timers_[i].get_expiry_time();
            if (bit != 0) next_expiry_time_ = std::min(next_expiry_time_, time);
            if ((bit & unmasked_) != 0) next_unmasked_expiry_time_ = std::min(next_unmasked_expiry_time_, time);
        }
    }

    std::array<Timer, 4> timers_;
    Cycles next_expiry_time_ = never;  ///< of the enabled timers; the others catch up when they are accessed
    Cycles next_unmasked_expiry_time_ = never;
    Cycles raise_time_ = never;
    Cycles timer_b_start_time_ = 0;  ///< Timer B ignores edges up to the end of the write that starts it

    // Each of these masks has a bit for each channel.
    u16 enabled_ = 0;
    u16 pending_ = 0;
    u16 in_service_ = 0;
    u16 unmasked_ = 0;
    u16 eligible_ = 0;  ///< enabled, unmasked, and of higher priority than every channel in service

    u8 input_levels_;
    u8 output_levels_ = 0;
    u8 active_edge_ = 0;
    u8 direction_ = 0;
    u8 vector_ = 0;
    bool timer_a_input_ = false;
    std::array<u8, 4> usart_registers_{};
};

}  // namespace wick::bench::chips
