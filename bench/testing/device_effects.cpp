#include "bench/testing/device_effects.hpp"

#include <fmt/core.h>

#include "bench/chips/ay_3_8912.hpp"
#include "bench/st/chipset/address_map.hpp"

namespace wick::bench::testing {
namespace {

// The values of DeviceRegister::id that are neither addresses nor indices.
enum PseudoRegister : u32 { ula_border, ula_sound_outputs, psg_previous_selection = 0x100, psg_selection };

class DeviceEventReducer {
public:
    explicit DeviceEventReducer(Model model) : model_(model) {}

    void add_event(const DeviceEvent& event) {
        kind_ = event.kind;
        if (event.device == Device::psg) {
            add_sound_chip_access(event);
        } else if (get_model_cpu(model_) == Cpu::z80) {
            if (event.kind == AccessKind::write) add_port_write(event);
        } else if (event.size == 2 || !st::chipset::is_palette(event.address)) {
            for (u32 i = 0; i < event.size; ++i)
                add_st_access(event.device, event.address + i, event.value >> 8 * (event.size - 1 - i) & 0xFF);
        } else if (event.kind == AccessKind::write) {
            // The 68000 puts a byte on both halves of the bus, and the palette stores both.
            add_st_access(event.device, event.address & ~1U, event.value);
            add_st_access(event.device, event.address | 1, event.value);
        }
    }

    DeviceEffects finish() {
        std::erase_if(effects_, [](const auto& entry) {
            const DeviceEffect& effect = entry.second;
            return effect.write_count == 0 || (effect.kind == Kind::final_value && effect.write_count > 1 &&
                                               effect.initial_value == effect.values.back());
        });
        return std::move(effects_);
    }

private:
    using Kind = DeviceEffect::Kind;

    void add_access(DeviceRegister target, Kind kind, u32 value) {
        DeviceEffect& effect = effects_[target];
        effect.kind = kind;
        if (kind_ == AccessKind::read) {
            if (effect.write_count == 0) effect.initial_value = value;
            return;
        }
        std::vector<u32>& values = effect.values;
        if (effect.write_count++ == 0 || kind == Kind::commands || (kind == Kind::changes && values.back() != value)) {
            values.push_back(value);
        } else {
            values.back() = kind == Kind::cleared_bits ? values.back() & value : value;
        }
    }

    void add_sound_chip_access(const DeviceEvent& event) {
        const auto value = static_cast<u8>(event.size == 2 ? event.value >> 8 : event.value);
        if (!event.register_index) {
            if (event.kind == AccessKind::read) return;
            has_selected_register_ = true;
            return add_access({Device::psg, psg_selection}, Kind::final_value, value);
        }
        // A selection is an effect only if no data access follows it, so registers may be written in any order.
        effects_.erase({Device::psg, psg_selection});
        if (!has_selected_register_) return add_access({Device::psg, psg_previous_selection}, Kind::commands, value);
        const u8 index = *event.register_index;
        if (index >= chips::Ay38912::register_count) return;
        // The I/O ports drive the printer strobe and the drive selection, whose pulses are observable.
        add_access({Device::psg, index}, index >= chips::Ay38912::port_a_register ? Kind::changes : Kind::final_value,
                   value & chips::Ay38912::register_masks[index]);
    }

    void add_port_write(const DeviceEvent& event) {
        const u32 port = event.address;
        if (event.device == Device::ula) {
            add_access({Device::ula, ula_border}, Kind::changes, event.value & 0x07U);
            add_access({Device::ula, ula_sound_outputs}, Kind::final_value, event.value & 0x18U);
        } else if (event.device == Device::paging) {
            const bool is_1ffd = model_ == Model::plus3 && (port & 0x4000) == 0;
            add_access({Device::paging, is_1ffd ? 0x1FFDU : 0x7FFDU}, Kind::final_value, event.value & 0x3FU);
        } else {
            // OUT (n),A puts its data in the high byte of the port, which only the ports $xxFD decode.
            add_access({event.device, (port & 0xFF) == 0xFD ? port : port & 0xFF}, Kind::commands, event.value);
        }
    }

    void add_st_access(Device device, u32 address, u32 value) {
        using st::chipset::Region;
        const bool is_ste = model_ == Model::ste;
        const u32 offset = address & 0xFF;
        Kind kind = Kind::final_value;
        switch (st::chipset::decode_address(address, is_ste)) {
        case Region::unmapped:
        case Region::constant_ones:
        case Region::constant_zeros: return;
        case Region::palette:
            value &= st::chipset::get_palette_bits(address, is_ste);
            kind = Kind::changes;
            break;
        case Region::video:
            if (offset == 0x0A || offset == 0x60) value &= 3;  // the frequency and the resolution
            kind = offset >= 0x05 && offset <= 0x09 ? Kind::commands : Kind::changes;  // the video counter advances
            break;
        case Region::mfp:
            if (offset >= 0x0B && offset <= 0x11) kind = Kind::cleared_bits;  // pending and in-service interrupts
            if (offset == 0x2F) kind = Kind::commands;                        // the serial data
            break;
        case Region::disk:
        case Region::microwire:
        case Region::acia: kind = Kind::commands; break;
        default: break;
        }
        add_access({device, address}, kind, value);
    }

    Model model_;
    AccessKind kind_ = AccessKind::write;  ///< of the current event
    bool has_selected_register_ = false;
    DeviceEffects effects_;
};

}  // namespace

std::string DeviceRegister::format_name(Cpu cpu) const {
    if (device == Device::psg) {
        if (id == psg_selection) return "the sound chip's register selection";
        if (id == psg_previous_selection) return "the sound chip register that was selected before the call";
        return fmt::format("register psg{}", id);
    }
    if (device == Device::ula) return id == ula_border ? "the border" : "the beeper and MIC outputs";
    return cpu == Cpu::z80 ? fmt::format("port ${:02X}", id) : fmt::format("the register at ${:06X}", id);
}

DeviceEffects reduce_device_events(const DeviceLog& events, Model model) {
    DeviceEventReducer reducer(model);
    for (const DeviceEvent& event : events) reducer.add_event(event);
    return reducer.finish();
}

}  // namespace wick::bench::testing
