#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "bench/device_event.hpp"
#include "bench/st/chipset/address_map.hpp"
#include "bench/st/chipset/blitter.hpp"
#include "bench/st/chipset/board.hpp"
#include "bench/st/chipset/disk_port.hpp"
#include "bench/st/chipset/dma_sound.hpp"
#include "bench/st/chipset/glue.hpp"
#include "bench/st/chipset/mfp.hpp"
#include "bench/st/chipset/serial_ports.hpp"
#include "bench/st/chipset/shifter.hpp"
#include "bench/st/chipset/sound_port.hpp"

namespace wick::bench::st::chipset {

struct ChipsetOptions {
    bool is_ste = false;
    bool sixty_hertz = false;
    u8 resolution = 0;  ///< 0 low, 1 medium, 2 high (a monochrome monitor)
};

enum class Width : u8 { byte, word };

/// The result of one bus cycle to a hardware register.
struct BusReply {
    u16 value = 0;           ///< for a byte access, in the low 8 bits
    Cycles wait_states = 0;  ///< in addition to the 4 cycles of the access
    bool bus_error = false;
    /// Names the unsupported hardware that the access started, or is null. The chips continue as if no device were
    /// connected.
    const char* unsupported_feature = nullptr;
};

struct InterruptAcknowledgement {
    u8 vector;
    Cycles end;
};

/// All the hardware at $FF8000 and above. It is trivially copyable, so a copy is a snapshot.
///
/// Its time starts at 0 with a vertical blank and never decreases. The CPU's bus slots begin at multiples of 4 cycles.
/// The chips are not clocked cycle by cycle: each catches up when it is accessed, and only a change that can interrupt
/// the CPU is scheduled as an event.
class Chipset {
public:
    /// Creates the state after a reset, with the video mode of `options`: the screen at address 0, a black palette and
    /// no pending interrupt.
    explicit Chipset(const ChipsetOptions& options);
    /// Resets the devices, as the RESET instruction does.
    void reset(Cycles now, Board& board);

    /// Performs a bus cycle that starts at `now` and ends at `now + 4 + wait_states`. `address` has 24 bits and is at
    /// least $FF8000. Either call may change `get_next_event_time` and `is_blitter_active`.
    BusReply read(u32 address, Width width, Cycles now, Board& board);
    BusReply write(u32 address, Width width, u16 value, Cycles now, Board& board);
    /// Sets the start time of the current instruction. Call it before `read` and `write`, because the YM2149's wait
    /// states depend on the earlier accesses of the same instruction.
    void begin_instruction(Cycles start) { instruction_start_ = start; }
    /// Writes a palette register in a bus cycle that ends at `end`. Does not change the scheduled events.
    void set_colour(u32 address, u16 value, Cycles end, Board& board) {
        const unsigned index = address / 2 % 16;
        if (is_capturing_) return set_captured_colour(index, value, end, board);
        shifter_.set_colour(index, value);
    }
    u16 get_colour(u32 address) const { return shifter_.get_palette()[address / 2 % 16]; }
    template <typename Self>
    auto& get_sound_chip(this Self& self) {
        return self.sound_port_.chip;
    }
    /// Predicts further byte reads of `address`, directly after one and provided that nothing else is accessed and
    /// the blitter makes no transfer.
    ReadStability get_read_stability(u32 address) const;
    /// Sets `event.device` and `event.register_index` from the other fields, for an access that has just been made.
    void identify_device(DeviceEvent& event) const;
    /// Reads the byte at `address` with no side effect. Returns $FF if no register is there.
    u8 peek_byte(u32 address, Cycles now, Board& board) const;

    /// Returns the time before which a CPU with interrupt mask `mask` need not call `catch_up`. It is not in the future
    /// while an interrupt above `mask` is pending, and is never later than the start of the next frame.
    Cycles get_next_event_time(unsigned mask) const { return next_event_times_[mask >> 1]; }
    /// Advances the chips to `now`, between instructions. Returns the level of the interrupt to take (2, 4 or 6), or 0.
    unsigned catch_up(Cycles now, unsigned mask, Board& board);
    /// Performs the interrupt acknowledge cycle, which starts at `now`, after the CPU has pushed the first word. Four
    /// idle cycles follow it.
    InterruptAcknowledgement acknowledge_interrupt(unsigned level, Cycles now, Board& board);

    /// Returns whether the CPU must report each bus cycle and idle period, from the end of the current instruction.
    bool is_blitter_active() const { return blitter_.is_waiting_for_bus() || overlapped_cycles_ > 0; }
    /// Reports a CPU bus cycle that ended at `now`. Returns the time at which the CPU continues.
    Cycles report_cpu_access(Cycles now, Board& board) {
        overlapped_cycles_ = 0;
        blitter_.count_cpu_access(now);
        return now < blitter_.get_burst_start() ? now : run_blitter_after_access(now, board);
    }
    Blitter::CpuBusWindow get_cpu_bus_window() const { return blitter_.get_cpu_bus_window(); }
    void skip_cpu_accesses(int count) { blitter_.skip_cpu_accesses(count); }
    /// Reports `cycles` internal CPU cycles that start at `now`, and returns the time at which they end. Also call it
    /// with 0 cycles when the blitter has just become active.
    Cycles report_cpu_idle(Cycles now, Cycles cycles, Board& board);

    /// Returns the time from which the CPU must call `run_disk_dma` before its next instruction.
    Cycles get_disk_event_time() const { return disk_port_.get_next_event_time(); }
    /// Makes the disk transfers that are due at `now`. Returns the cycles for which they have taken the bus.
    Cycles run_disk_dma(Cycles now, Board& board);
    void change_disk(std::shared_ptr<const chips::FloppyDisk> disk, Cycles now, Board& board);

    /// Returns the frame number as of the last `catch_up`. A frame starts when the vertical blank interrupt is raised.
    i64 get_frame() const { return glue_.get_frame(); }
    Cycles get_frame_start() const { return glue_.get_frame_start(); }
    /// Returns the length of a frame in the current video mode.
    Cycles get_cycles_per_frame() const {
        return get_lines_per_frame(glue_.get_mode().get_rate()) * get_cycles_per_line();
    }
    Cycles get_cycles_per_line() const { return get_line_length(glue_.get_mode().get_rate()); }
    BeamPosition get_beam_position(Cycles now) const;
    /// Moves the beam to `cycle` cycles after the start of a frame, and clears pending video interrupts. Returns the
    /// time at which to continue, which is up to 2 cycles after `now` so that the beam stays aligned with the bus
    /// slots.
    Cycles seek_in_frame(Cycles cycle, Cycles now, Board& board);

    static std::span<const std::string_view> get_key_names() { return chipset::get_key_names(); }
    void set_key(std::size_t index, bool is_down, Cycles now);
    void move_mouse(int x_distance, int y_distance, Cycles now);

    SoundRegisters get_sound_registers() const;
    /// While sound is logged, each line end is an event if the DMA plays, so that it reads memory at the right time.
    void set_sound_logging(bool is_enabled) {
        if (std::exchange(is_logging_sound_, is_enabled) != is_enabled) schedule_events();
    }

    const Shifter& get_shifter() const { return shifter_; }
    /// Returns the address of the 32,000 bytes of screen memory.
    u32 get_screen_base() const { return shifter_.get_base(); }
    /// Makes the present frame show the screen base, as if that had been set before the frame began.
    void reload_video_counter() { shifter_.reload_counter(); }
    /// Returns the screen as a Degas file: .pi1, .pi2 or .pi3, depending on the resolution.
    Bytes make_screen_file(ByteView ram) const;
    void set_capture(bool is_enabled, Cycles now, Board& board);
    /// Passes the range of RAM that the beam is about to fetch to `Board::watch_ram_writes`, if frames are captured.
    void watch_displayed_ram(Board& board) const;
    /// Keeps the old values of the `size` bytes at `address` in the current line, if it has fetched them by `now`.
    [[gnu::noinline]] void prepare_ram_write(u32 address, u32 size, Cycles now, Board& board);
    std::optional<Cycles> get_unstabilised_switch_time() const { return glue_.get_unstabilised_switch_time(); }
    bool is_capturing() const { return is_capturing_; }
    /// Returns the last completely captured frame. If there is none, renders the current screen memory and palette.
    Picture render_picture(ByteView ram, const Monitor& monitor) const;
    u64 hash_picture(ByteView ram, const Monitor& monitor) const;
    std::optional<u32> get_pixel_address(u32 x, u32 y, const Monitor& monitor) const;

private:
    // chipset.cpp: time and interrupts
    void run_video(Cycles now, Board& board) {
        if (now >= glue_.get_next_event_time()) advance_beam(now, board);
    }
    [[gnu::noinline]] void advance_beam(Cycles now, Board& board);
    void end_line(Board& board);
    void run_chips(Cycles now, Board& board) {
        run_video(now, board);
        run_peripherals(now, board);
    }
    /// Returns whether running the video up to `now` may do more than move the beam and request a horizontal blank.
    bool has_video_side_effects(Cycles now) const {
        return now >= glue_.get_next_vertical_blank() || is_capturing_ || dma_sound_.is_playing() ||
               mfp_.is_timer_b_counting_events();
    }
    void run_peripherals(Cycles now, Board& board) {
        mfp_.run_timers(now);
        serial_ports_.catch_up(now, mfp_);
        disk_port_.catch_up(now, mfp_, board);
    }
    [[gnu::noinline]] void schedule_events();
    bool reads_memory_each_line() const { return is_capturing_ || (is_logging_sound_ && dma_sound_.is_playing()); }
    Cycles get_next_mfp_request_time() const;
    Monitor draw_still_frame(ByteView ram) const;
    Cycles run_blitter(Board& board);
    Cycles run_blitter_after_access(Cycles now, Board& board);

    // registers.cpp
    Cycles get_acia_time(Cycles now) const;
    void read_byte(Region region, u32 address, Cycles now, Board& board, BusReply& reply);
    void write_byte(Region region, u32 address, u8 value, Cycles now, Board& board, BusReply& reply);
    u16 read_word(Region region, u32 address, Cycles now, Board& board, BusReply& reply);
    void write_word(Region region, u32 address, u16 value, u16 lanes, Cycles now, Board& board, BusReply& reply);
    void log_sound_write(u8 index, u8 value, Cycles now, const Board& board) const;
    void set_captured_colour(unsigned index, u16 value, Cycles end, Board& board);
    u8 read_video(u32 offset, Cycles now, Board& board, BusReply& reply);
    void write_video(u32 offset, u8 value, Cycles now, Board& board, BusReply& reply);

    std::array<Cycles, 4> next_event_times_{};
    Cycles instruction_start_ = 0;
    Cycles overlapped_cycles_ = 0;  ///< the CPU's next internal cycles that elapsed while the blitter had the bus
    bool is_entering_handler_ = false;
    bool is_ste_;
    bool is_capturing_ = false;
    bool is_logging_sound_ = false;
    bool horizontal_blank_pending_ = false;
    bool vertical_blank_pending_ = false;
    u8 memory_control_ = 0;

    Glue glue_;
    Shifter shifter_;
    Mfp mfp_{get_idle_mfp_pin_levels(is_ste_)};
    SerialPorts serial_ports_;
    SoundPort sound_port_;
    DiskPort disk_port_;
    DmaSound dma_sound_;
    Microwire microwire_;
    Blitter blitter_;
};

}  // namespace wick::bench::st::chipset
