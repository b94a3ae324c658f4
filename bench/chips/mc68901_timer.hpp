#pragma once

#include <algorithm>
#include <array>

#include "bench/chips/timestamp.hpp"

namespace wick::bench::chips {

/// One of the MC68901's four timers. `CpuFrequency` and `TimerFrequency`, the MC68901's own crystal, are in hertz.
///
/// In delay mode the timer stores its next expiry time and does not count. That time has 8 fractional bits, because the
/// two frequencies need not have a simple ratio.
template <i64 CpuFrequency, i64 TimerFrequency>
class Mc68901Timer {
public:
    u8 get_control() const { return control_; }

    void set_control(u8 control, Cycles now) {
        if (control == control_) return;
        // The data sheet does not define the first expiry after the prescaler of a running timer changes. As in
        // Hatari, the timer continues from the count that was last read.
        if (control == 0 || control >= event_count_mode) read_data(now);
        // As in Hatari, a timer that is stopped during its last count is reloaded, and does not interrupt.
        if (control == 0 && get_prescaler() != 0 && get_remaining_ticks(now) < get_prescaler()) counter_ = data_;
        control_ = control;
        period_ = get_duration(data_);
        expiry_time_ = get_prescaler() == 0 ? never << 8 : (now << 8) + get_duration(counter_);
    }

    u8 read_data(Cycles now) {
        if (get_prescaler() != 0) {
            counter_ = static_cast<u8>(std::max<i64>(get_remaining_ticks(now) - 1, 0) / get_prescaler() + 1);
        }
        return counter_;
    }

    void write_data(u8 value) {
        data_ = value;
        period_ = get_duration(value);
        if (control_ == 0) counter_ = value;
    }

    /// Returns the time of the next expiry in delay mode, and `never` in the other modes.
    Cycles get_expiry_time() const { return (expiry_time_ + 255) >> 8; }

    /// Reloads the counter once for each expiry up to `now`. There must be at least one.
    void reload_counter(Cycles now) {
        const i64 overdue = (now << 8) - expiry_time_;
        expiry_time_ += overdue < period_ ? period_ : (overdue / period_ + 1) * period_;
    }

    bool is_in_pulse_width_mode() const { return control_ > event_count_mode; }
    bool is_counting_events() const { return control_ == event_count_mode; }
    int get_remaining_events() const { return counter_ == 0 ? 256 : counter_; }

    /// Decrements the counter. Returns whether the timer expired.
    bool count_event() {
        if (--counter_ != 0) return false;
        counter_ = data_;
        return true;
    }

private:
    static constexpr u8 event_count_mode = 8;

    /// Returns 0 unless the timer is in delay mode.
    int get_prescaler() const {
        static constexpr std::array prescalers{0, 4, 10, 16, 50, 64, 100, 200};
        return control_ < event_count_mode ? prescalers[control_] : 0;
    }

    /// Returns the time to count down from `count`, in 256ths of a CPU cycle.
    i64 get_duration(u8 count) const {
        return (i64{count == 0 ? 256 : count} * get_prescaler() << 8) * CpuFrequency / TimerFrequency;
    }

    i64 get_remaining_ticks(Cycles now) const {
        return (expiry_time_ - (now << 8)) * TimerFrequency / CpuFrequency >> 8;
    }

    i64 expiry_time_ = never << 8;
    i64 period_ = 0;
    u8 control_ = 0;
    u8 data_ = 0;
    u8 counter_ = 0;  ///< in delay mode, the value that was last read
};

}  // namespace wick::bench::chips
