#pragma once

#include <array>

#include "support/bytes.hpp"

namespace wick::bench::chips {

/// The General Instrument AY-3-8912 sound generator, and Yamaha's compatible YM2149.
///
/// Emulated: the address latch, the 16 registers with their bit widths, and the value that a read returns.
/// Ay38912Generator is the rest of the chip.
/// Not emulated: on the YM2149, the I/O ports read back their registers even when they are inputs.
class Ay38912 {
public:
    enum class Variant : u8 { ay_3_8912, ym2149 };

    static constexpr u8 register_count = 16;
    static constexpr u8 mixer_register = 7;
    static constexpr u8 port_a_register = 14;
    using Registers = std::array<u8, register_count>;
    /// The bits that each register implements.
    static constexpr Registers register_masks{0xFF, 0x0F, 0xFF, 0x0F, 0xFF, 0x0F, 0x1F, 0xFF,
                                              0x1F, 0x1F, 0x1F, 0xFF, 0xFF, 0x0F, 0xFF, 0xFF};

    explicit constexpr Ay38912(Variant variant = Variant::ay_3_8912, const Registers& registers = {})
        : registers_(registers), variant_(variant) {}

    /// Latches the register address `index`. An index of 16 or more deselects the chip.
    void select_register(u8 index) {
        selected_index_ = index;
        data_latch_ = is_selected() ? registers_[index] : 0xFF;
    }
    u8 get_selected_index() const { return selected_index_; }
    bool is_selected() const { return selected_index_ < register_count; }

    /// Writes `value` to the selected register, which keeps only the bits that it implements.
    void write_data(u8 value) {
        if (!is_selected()) return;
        data_latch_ = value;
        registers_[selected_index_] = value & register_masks[selected_index_];
    }

    /// Reads the selected register. `port_a_pins` has a 0 for each pin of I/O port A that the machine holds low.
    /// After a write, the YM2149 returns all 8 written bits until a register is selected again.
    u8 read_data(u8 port_a_pins = 0xFF) const {
        if (variant_ == Variant::ym2149 || !is_selected()) return data_latch_;
        if (selected_index_ < port_a_register) return registers_[selected_index_];
        const u8 pins = selected_index_ == port_a_register ? port_a_pins : 0xFF;
        // Bits 6 and 7 of the mixer register make ports A and B outputs.
        const bool is_output = (registers_[mixer_register] >> (selected_index_ - 8) & 1) != 0;
        return is_output ? registers_[selected_index_] & pins : pins;
    }

    const Registers& get_registers() const { return registers_; }
    /// Sets a register without a bus access, so the selection does not change.
    void set_register(std::size_t index, u8 value) {
        registers_.at(index) = value & register_masks.at(index);
        if (index == selected_index_) data_latch_ = registers_[index];
    }

private:
    Registers registers_;
    Variant variant_;
    u8 selected_index_ = 0;
    u8 data_latch_ = 0;
};

}  // namespace wick::bench::chips
