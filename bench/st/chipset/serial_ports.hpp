#pragma once

#include "bench/chips/mc6850.hpp"
#include "bench/st/chipset/ikbd.hpp"
#include "bench/st/chipset/mfp.hpp"

namespace wick::bench::st::chipset {

/// The two ACIAs, whose interrupt outputs share MFP pin 4. The first is connected to the keyboard. The second is the
/// MIDI port, which has no device.
class SerialPorts {
public:
    /// Reads the register at $FFFC00 + 2 * `index`. Before a read or a write, `catch_up` must have been called with
    /// `now`.
    u8 read_register(unsigned index, Cycles now, Mfp& mfp);
    /// Writes a register. Returns the name of the unsupported keyboard command that `value` starts, or null.
    const char* write_register(unsigned index, u8 value, Cycles now, Mfp& mfp);

    /// Calls `action` with the Ikbd, and then updates the time of the next event.
    template <typename Action>
    void update_keyboard(Action action) {
        action(ikbd_);
        update_next_event_time();
    }

    Cycles get_next_event_time() const { return next_event_time_; }
    void catch_up(Cycles now, Mfp& mfp) {
        while (now >= next_event_time_) process_event(mfp);
    }

private:
    /// The ACIAs have a 500 kHz clock.
    using Acia = chips::Mc6850<16>;

    [[gnu::noinline]] void process_event(Mfp& mfp);
    void update_interrupt_line(Cycles now, Mfp& mfp);
    void update_next_event_time();

    Acia keyboard_;
    Acia midi_;
    Ikbd ikbd_;
    Cycles next_event_time_ = never;
};

}  // namespace wick::bench::st::chipset
