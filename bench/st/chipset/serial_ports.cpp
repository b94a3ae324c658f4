#include "bench/st/chipset/serial_ports.hpp"

#include <algorithm>

namespace wick::bench::st::chipset {

u8 SerialPorts::read_register(unsigned index, Cycles now, Mfp& mfp) {
    Acia& acia = index < 2 ? keyboard_ : midi_;
    if (index % 2 == 0) return acia.read_status();
    const u8 value = acia.read_data();
    update_interrupt_line(now, mfp);
    return value;
}

const char* SerialPorts::write_register(unsigned index, u8 value, Cycles now, Mfp& mfp) {
    Acia& acia = index < 2 ? keyboard_ : midi_;
    const char* unsupported_feature = nullptr;
    if (index % 2 == 0) {
        acia.write_control(value, now);
    } else {
        if (index < 2) {
            // The previous byte may still be in transit, and it determines whether `value` starts a command.
            Acia acia_copy = keyboard_;
            Ikbd ikbd = ikbd_;
            if (acia_copy.get_next_transmitter_time() != never) {
                if (const auto byte = acia_copy.step_transmitter()) ikbd.receive_byte(*byte, now);
            }
            unsupported_feature = ikbd.find_unsupported_command(value);
        }
        acia.write_data(value, now);
    }
    update_interrupt_line(now, mfp);
    return unsupported_feature;
}

void SerialPorts::process_event(Mfp& mfp) {
    const Cycles now = next_event_time_;
    if (now == keyboard_.get_next_transmitter_time()) {
        if (const auto byte = keyboard_.step_transmitter()) ikbd_.receive_byte(*byte, now);
    } else if (now == midi_.get_next_transmitter_time()) {
        midi_.step_transmitter();
    } else {
        keyboard_.receive_byte(ikbd_.take_output_byte(now));
    }
    update_interrupt_line(now, mfp);
}

void SerialPorts::update_interrupt_line(Cycles now, Mfp& mfp) {
    mfp.set_pin(acia_pin, !keyboard_.is_requesting_interrupt() && !midi_.is_requesting_interrupt(), now);
    update_next_event_time();
}

void SerialPorts::update_next_event_time() {
    next_event_time_ = std::min(keyboard_.get_next_transmitter_time(), midi_.get_next_transmitter_time());
    if (ikbd_.get_ready_time() != never)
        next_event_time_ = std::min(next_event_time_, keyboard_.get_arrival_time(ikbd_.get_ready_time()));
}

}  // namespace wick::bench::st::chipset
