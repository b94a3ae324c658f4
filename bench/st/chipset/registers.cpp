// Performs the CPU's reads and writes of hardware registers, with their wait states.

#include <algorithm>
#include <numeric>

#include "bench/st/chipset/chipset.hpp"

namespace wick::bench::st::chipset {
namespace {

/// Offsets from $FF8200.
enum VideoRegister : u8 {
    base_high = 0x01,
    base_middle = 0x03,
    counter_high = 0x05,
    counter_middle = 0x07,
    counter_low = 0x09,
    sync_mode = 0x0A,
    base_low = 0x0D,
    line_offset = 0x0F,
    shift_mode = 0x60,
    shifter_only_mode = 0x61,
    scroll_without_prefetch = 0x64,
    scroll = 0x65,
};

/// Returns the bit position of an address byte whose register is `offset` bytes after that of the high byte.
constexpr unsigned get_address_shift(u32 offset) { return 16 - 4 * offset; }

/// Returns the wait for the next bus slot. The shifter is on the same bus as the RAM.
constexpr Cycles get_shifter_wait_states(Cycles now) { return -now & 3; }

constexpr Cycles get_acia_wait_states(Cycles now) { return get_e_clock_wait(now) + 6; }

constexpr bool has_word_registers(Region region) {
    return region == Region::palette || region == Region::blitter || region == Region::microwire ||
           region == Region::disk || region == Region::joypads || region == Region::light_pen;
}

constexpr bool is_byte_bus_error(Region region, u32 address) {
    return region == Region::unmapped || region == Region::disk || address == 0xFF9200;
}

constexpr bool is_bus_error(Region region, u32 address, Width width, bool is_ste) {
    if (width == Width::byte) return is_byte_bus_error(region, address);
    return region == Region::unmapped && decode_address(address + 1, is_ste) == Region::unmapped;
}

}  // namespace

[[gnu::flatten]] BusReply Chipset::read(u32 address, Width width, Cycles now, Board& board) {
    BusReply reply;
    const Region region = decode_address(address, is_ste_);
    if (is_bus_error(region, address, width, is_ste_) || (region == Region::light_pen && width == Width::byte)) {
        reply.value = 0xFFFF;
        reply.bus_error = true;
    } else if (has_word_registers(region)) {
        const u16 word = read_word(region, address & ~1U, now, board, reply);
        reply.value = width == Width::word ? word : (address & 1) != 0 ? word & 0xFF : word >> 8;
    } else {
        read_byte(region, address, now, board, reply);
        if (width == Width::word && region == Region::ym2149) {
            reply.value = static_cast<u16>(reply.value << 8 | 0xFF);
        } else if (width == Width::word) {
            read_byte(decode_address(address + 1, is_ste_), address + 1, now, board, reply);
        }
    }
    return reply;
}

[[gnu::flatten]] BusReply Chipset::write(u32 address, Width width, u16 value, Cycles now, Board& board) {
    BusReply reply;
    const Region region = decode_address(address, is_ste_);
    if (is_bus_error(region, address, width, is_ste_)) {
        reply.bus_error = true;
    } else if (has_word_registers(region)) {
        // The 68000 puts a byte on both halves of the bus.
        const u16 word = width == Width::word ? value : static_cast<u16>((value & 0xFF) * 0x101);
        const u16 lanes = width == Width::word ? 0xFFFF : (address & 1) != 0 ? 0x00FF : 0xFF00;
        write_word(region, address & ~1U, word, lanes, now, board, reply);
    } else if (width == Width::byte) {
        write_byte(region, address, static_cast<u8>(value), now, board, reply);
    } else {
        write_byte(region, address, static_cast<u8>(value >> 8), now, board, reply);
        // The YM2149 and the shifter's resolution are on the high half of the bus.
        if (region != Region::ym2149 && address != resolution_address)
            write_byte(decode_address(address + 1, is_ste_), address + 1, static_cast<u8>(value), now, board, reply);
    }
    return reply;
}

u8 Chipset::peek_byte(u32 address, Cycles now, Board& board) const {
    Chipset copy = *this;
    copy.is_capturing_ = false;
    const u16 word = copy.read(address & ~1U, Width::word, now, board).value;
    return static_cast<u8>((address & 1) != 0 ? word : word >> 8);
}

void Chipset::identify_device(DeviceEvent& event) const {
    Region region = decode_address(event.address, is_ste_);
    // An 8-bit device may decode only the odd byte of a word.
    if (event.size == 2 && region <= Region::constant_zeros) region = decode_address(event.address + 1, is_ste_);
    switch (region) {
    case Region::unmapped:
    case Region::constant_ones:
    case Region::constant_zeros: event.device = Device::unmapped; break;
    case Region::memory_control: event.device = Device::memory_controller; break;
    case Region::video:
    case Region::palette: event.device = Device::video; break;
    case Region::disk:
        event.device = Device::floppy;
        if ((event.address & 2) == 0) event.register_index = disk_port_.get_controller_register_index();
        break;
    case Region::disk_address: event.device = Device::floppy; break;
    case Region::ym2149:
        event.device = Device::psg;
        if (event.kind == AccessKind::read ? event.address % 4 == 0 : (event.address & 2) != 0) {
            event.register_index = sound_port_.chip.get_selected_index();
        }
        break;
    case Region::dma_sound:
    case Region::microwire: event.device = Device::dma_sound; break;
    case Region::blitter: event.device = Device::blitter; break;
    case Region::joypads:
    case Region::light_pen: event.device = Device::joystick; break;
    case Region::mfp: event.device = Device::mfp; break;
    case Region::acia: event.device = (event.address & 4) == 0 ? Device::keyboard_acia : Device::midi_acia; break;
    }
}

ReadStability Chipset::get_read_stability(u32 address) const {
    switch (decode_address(address, is_ste_)) {
    case Region::acia: return {serial_ports_.get_next_event_time(), std::lcm(4, e_clock_period)};
    case Region::video: return {glue_.is_fetching() ? 0 : glue_.get_end_of_identical_lines()};
    case Region::disk_address: return {disk_port_.get_next_event_time()};
    case Region::blitter: return {never};
    case Region::mfp: {
        const Cycles video_event_time =
            dma_sound_.is_playing() ? glue_.get_next_event_time() : glue_.get_earliest_edge_time(1);
        return {std::min({mfp_.get_stable_until((address & 0xFF) / 2), serial_ports_.get_next_event_time(),
                          video_event_time, glue_.get_next_vertical_blank(), disk_port_.get_next_event_time()})};
    }
    default: return {};
    }
}

/// Returns the time to which the ACIAs catch up. As in Hatari, it is the start of the current instruction. It is at
/// most 24 cycles ago, because host routines and the blitter do not set that start time.
Cycles Chipset::get_acia_time(Cycles now) const { return std::max(instruction_start_, now - 24); }

/// Reads one byte, and shifts it into the low end of `reply.value`.
void Chipset::read_byte(Region region, u32 address, Cycles now, Board& board, BusReply& reply) {
    const u32 offset = address & 0xFF;
    u8 value = 0xFF;
    switch (region) {
    case Region::constant_zeros: value = 0; break;
    case Region::memory_control: value = memory_control_; break;
    case Region::video: value = read_video(offset, now, board, reply); break;
    case Region::disk_address:
        value = static_cast<u8>(disk_port_.get_address() >> get_address_shift(offset - 9));
        break;
    case Region::ym2149:
        reply.wait_states += sound_port_.count_access(instruction_start_);
        if (offset % 4 == 0) value = sound_port_.chip.read_data();
        break;
    case Region::dma_sound:
        run_video(now, board);
        value = dma_sound_.read_register(offset);
        schedule_events();
        break;
    case Region::mfp:
        reply.wait_states = mfp_wait_states;
        run_chips(now + mfp_wait_states, board);
        value = mfp_.read_register(offset / 2, now + mfp_wait_states);
        break;
    case Region::acia:
        reply.wait_states = get_acia_wait_states(now);
        serial_ports_.catch_up(get_acia_time(now), mfp_);
        value = serial_ports_.read_register(offset / 2, now, mfp_);
        schedule_events();
        break;
    default: break;
    }
    reply.value = static_cast<u16>(reply.value << 8 | value);
}

void Chipset::write_byte(Region region, u32 address, u8 value, Cycles now, Board& board, BusReply& reply) {
    const u32 offset = address & 0xFF;
    switch (region) {
    case Region::memory_control: memory_control_ = value; return;
    case Region::disk_address: disk_port_.set_address(get_address_shift(offset - 9), value); return;
    case Region::ym2149:
        reply.wait_states = sound_port_.count_access(instruction_start_);
        (offset & 2) == 0 ? sound_port_.chip.select_register(value) : sound_port_.chip.write_data(value);
        if (const u8 index = sound_port_.chip.get_selected_index();
            is_logging_sound_ && (offset & 2) != 0 && index < sound_register::psg_count) {
            log_sound_write(index, sound_port_.chip.get_registers()[index], now + reply.wait_states + 4, board);
        }
        if (sound_port_.chip.get_selected_index() != chips::Ay38912::port_a_register) return;
        disk_port_.select_drive(sound_port_.chip.get_registers()[chips::Ay38912::port_a_register], now, mfp_, board);
        break;
    case Region::video: write_video(offset, value, now, board, reply); break;
    case Region::dma_sound:
        run_video(now + 4, board);
        dma_sound_.write_register(offset, value, now + 4, mfp_);
        break;
    case Region::mfp:
        reply.wait_states = mfp_wait_states;
        now += mfp_wait_states;
        run_chips(now, board);
        mfp_.write_register(offset / 2, value, now);
        if (mfp_.is_in_pulse_width_mode()) reply.unsupported_feature = "the MFP's pulse-width mode";
        glue_.set_counted_edge(mfp_.is_timer_b_edge_rising(), now);
        break;
    case Region::acia:
        reply.wait_states = get_acia_wait_states(now);
        serial_ports_.catch_up(get_acia_time(now), mfp_);
        reply.unsupported_feature = serial_ports_.write_register(
            offset / 2, value, offset % 4 == 0 ? now + reply.wait_states : get_acia_time(now), mfp_);
        break;
    default: return;
    }
    schedule_events();
}

u16 Chipset::read_word(Region region, u32 address, Cycles now, Board& board, BusReply& reply) {
    const u32 offset = address & 0xFF;
    switch (region) {
    case Region::palette: reply.wait_states = get_shifter_wait_states(now); return get_colour(address);
    case Region::blitter: return blitter_.read_register(offset);
    case Region::microwire:
        return offset == 0x22 ? microwire_.get_data(instruction_start_) : microwire_.get_mask(instruction_start_);
    case Region::disk: {
        if (offset == 4 && disk_port_.has_read_wait_states()) reply.wait_states = 4;
        const u16 value =
            offset == 6 ? disk_port_.read_status(now, mfp_, board) : disk_port_.read_data(now, mfp_, board);
        schedule_events();
        return value;
    }
    case Region::joypads: return 0xFFFF;
    default: return 0;
    }
}

void Chipset::write_word(Region region, u32 address, u16 value, u16 lanes, Cycles now, Board& board, BusReply& reply) {
    const u32 offset = address & 0xFF;
    switch (region) {
    case Region::palette:
        reply.wait_states = get_shifter_wait_states(now);
        set_colour(address, value, now + 4 + reply.wait_states, board);
        break;
    case Region::blitter: {
        const bool was_busy = blitter_.is_busy();
        if (!blitter_.write_register(offset, value, lanes, now + 4))
            reply.unsupported_feature = "a blit of more than 16 MB";
        // The MFP pin follows the busy bit, so it falls when the program pauses a blit.
        if (was_busy && !blitter_.is_busy()) {
            mfp_.set_pin(blitter_pin, false, now + 4);
            schedule_events();
        }
        break;
    }
    case Region::microwire:
        if (offset != 0x22) {
            microwire_.set_mask(value, now);
        } else if (const std::optional<u8> function = microwire_.start_transfer(value, now)) {
            log_sound_write(sound_register::mix + *function, microwire_.get_settings()[*function], now + 4, board);
        }
        break;
    case Region::disk:
        reply.wait_states = 4;
        if (offset == 6) {
            disk_port_.set_mode(value, now, mfp_, board);
        } else {
            reply.unsupported_feature = disk_port_.write_data(value, now, mfp_, board);
        }
        schedule_events();
        break;
    default: break;
    }
}

[[gnu::noinline]] void Chipset::log_sound_write(u8 index, u8 value, Cycles now, const Board& board) const {
    if (board.sound_log != nullptr)
        board.sound_log->add_write(now - board.sound_clock_origin, get_frame() - board.sound_frame_origin, index,
                                   value);
}

SoundRegisters Chipset::get_sound_registers() const {
    SoundRegisters registers{};
    std::copy_n(sound_port_.chip.get_registers().begin(), sound_register::psg_count, registers.begin());
    if (!is_ste_) return registers;
    std::ranges::copy(microwire_.get_settings(), &registers[sound_register::mix]);
    registers[sound_register::dma_mode] = dma_sound_.get_mode();
    return registers;
}

void Chipset::set_captured_colour(unsigned index, u16 value, Cycles end, Board& board) {
    run_video(end, board);
    shifter_.set_colour(index, value);
    if (!board.get_monitor().is_drawing()) return;
    board.get_monitor().change_colour(static_cast<int>(end - glue_.get_line_start()), index,
                                      shifter_.get_palette()[index]);
}

u8 Chipset::read_video(u32 offset, Cycles now, Board& board, BusReply& reply) {
    switch (offset) {
    case base_high:
    case base_middle: return static_cast<u8>(shifter_.get_base() >> get_address_shift(offset - base_high));
    case base_low: return static_cast<u8>(shifter_.get_base());
    case sync_mode: return glue_.get_mode().fifty_hertz ? 0xFE : 0xFC;
    case line_offset: return shifter_.get_line_offset();
    case shift_mode:
    case shifter_only_mode: {
        reply.wait_states = get_shifter_wait_states(now);
        const u8 value = shifter_.is_monochrome() ? static_cast<u8>(Resolution::high)
                                                  : shifter_.get_mode_register(offset == shifter_only_mode);
        return static_cast<u8>(value | (is_ste_ ? 0 : 0xFC));
    }
    case scroll_without_prefetch:
    case scroll:
        reply.wait_states = get_shifter_wait_states(now);
        return shifter_.get_scroll_register(offset == scroll);
    default:
        // A read returns the counter's value of one bus slot earlier.
        run_video(now - 4, board);
        return static_cast<u8>(shifter_.get_counter(glue_, now - 4) >> get_address_shift(offset - counter_high));
    }
}

void Chipset::write_video(u32 offset, u8 value, Cycles now, Board& board, BusReply& reply) {
    if (offset >= shift_mode) reply.wait_states = get_shifter_wait_states(now);
    // The GLUE has its own copy of the resolution, which is written without the shifter's wait states.
    const Cycles end = now + 4 + (offset == shift_mode ? 0 : reply.wait_states);
    run_video(end, board);
    const auto cycle = static_cast<int>(end - glue_.get_line_start());
    VideoMode mode = glue_.get_mode();
    switch (offset) {
    case base_high:
    case base_middle: shifter_.set_base(get_address_shift(offset - base_high), value); break;
    case base_low: shifter_.set_base(0, value); break;
    case line_offset: shifter_.set_line_offset(value, glue_, end); break;
    case scroll_without_prefetch:
    case scroll: shifter_.set_scroll(value, offset == scroll, glue_, end); break;
    case sync_mode:
        mode.fifty_hertz = is_fifty_hertz(value);
        glue_.set_mode(mode, end);
        break;
    case shifter_only_mode: shifter_.set_mode_register(value, true, cycle); break;
    case shift_mode:
        mode.resolution = to_resolution(value);
        shifter_.set_mode_register(value, false, cycle);
        shifter_.change_resolution(glue_.get_mode().resolution, mode.resolution, cycle);
        glue_.set_mode(mode, end);
        break;
    default:
        if (is_ste_) shifter_.set_counter(get_address_shift(offset - counter_high), value, glue_, end);
    }
    if (is_capturing_ && is_ste_) watch_displayed_ram(board);
}

}  // namespace wick::bench::st::chipset
